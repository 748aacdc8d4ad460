"""Step growth: two monomers with two groups each, or one monomer that has a group of either side."""

import itertools
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from rdkit import Chem

from unipoly.chem.polymerisation import groups
from unipoly.chem.polymerisation.editing import find, join, molecule, react, with_end, write_unit
from unipoly.chem.polymerisation.groups import ACCEPTORS, DONORS, LINKS, STAND_INS, Group, StandIn
from unipoly.chem.polymerisation.ways import Way

BOUND_ACID = "[Cl,Br;X1;H1]"
_SELF_CONDENSING = (
    groups.ACID,
    groups.ESTER,
    groups.ACID_HALIDE,
    groups.ANHYDRIDE,
    groups.ACTIVATED_HALIDE,
    groups.ARYL_BROMIDE,
    groups.ARYL_CHLORIDE,
)


def sites(mol: Chem.Mol, among: Collection[Group], needed: int = 2) -> list[Group]:
    """A group for each place that reacts: the readiest rank, then further ranks until there are ``needed``."""
    found: list[Group] = []
    taken: set[int] = set()
    for rank in sorted({group.rank for group in among}):
        if len(found) >= needed:
            break
        places = [(g, atoms) for g in among if g.rank == rank for atoms in find(mol, g.residue)]
        found += [group for group, atoms in places if taken.isdisjoint(atoms)]
        taken.update(atom for _, atoms in places for atom in atoms)
    return found


def self_condensation(mol: Chem.Mol) -> Way | None:
    """The unit of an AB monomer, such as a hydroxy acid or an amino acid."""
    mol = _free_base(mol)
    donors, acceptors = _reacting(mol, mol, DONORS, _SELF_CONDENSING, needed=1)
    link = LINKS.get((donors[0], acceptors[0])) if len(donors) == len(acceptors) == 1 else None
    if link is None:
        return None
    unit = _convert(mol, [(link.donor, 1), (link.acceptor, 2)])
    return None if unit is None else Way("condensation", write_unit(unit), link.route)


@lru_cache(maxsize=16384)
def pair_ways(donor: str, acceptor: str) -> tuple[Way, ...]:
    """The units that two monomers can make, with the first as the nucleophile. Empty if they make no linear chain."""
    one, other = _free_base(molecule(donor)), _free_base(molecule(acceptor))
    for (left, first), (right, second) in itertools.product(_forms(one, other), list(_forms(other, one))):
        stand_ins = [stand_in for stand_in in (first, second) if stand_in]
        way = _condense(left, right, DONORS)
        if way is None or any(way.route not in stand_in.routes for stand_in in stand_ins):
            continue
        # From an acid chloride, the open poly(hydroxy amide) is isolated as often as the ring-closed polymer.
        if "benzoxazole" in way.route and find(right, groups.ACID_HALIDE.residue):
            amide = _condense(left, right, [group for group in DONORS if group not in groups.AZOLES])
            return (way, amide) if amide else (way,)
        return (replace(way, route=next((s.route for s in stand_ins if s.route), way.route)),)
    return ()


def _free_base(mol: Chem.Mol) -> Chem.Mol:
    """An amine that is sold as its hydrochloride condenses without the acid."""
    return Chem.DeleteSubstructs(mol, Chem.MolFromSmarts(BOUND_ACID)) if find(mol, BOUND_ACID) else mol


def _forms(mol: Chem.Mol, partner: Chem.Mol) -> Iterator[tuple[Chem.Mol, StandIn | None]]:
    yield mol, None
    for stand_in in STAND_INS:
        if find(mol, stand_in.pattern) and find(partner, stand_in.partner):
            form = molecule(stand_in.smiles) if stand_in.smiles else react(mol, stand_in.pattern)[0]
            if not find(form, stand_in.pattern):
                yield form, stand_in


def _reacting(
    left: Chem.Mol, right: Chem.Mol, donors: Sequence[Group], acceptors: Sequence[Group], needed: int
) -> tuple[list[Group], list[Group]]:
    """The sites of each side, counting only groups for which the other side has a partner."""
    donors = [group for group in donors if find(left, group.residue)]
    acceptors = [group for group in acceptors if donors and find(right, group.residue)]
    giving = sites(left, [d for d in donors if any((d, a) in LINKS for a in acceptors)], needed)
    return giving, sites(right, [a for a in acceptors if any((d, a) in LINKS for d in giving)], needed)


def _condense(left: Chem.Mol, right: Chem.Mol, among: Sequence[Group]) -> Way | None:
    donors, acceptors = _reacting(left, right, among, ACCEPTORS, needed=2)
    if (
        len(donors) != 2
        or len(acceptors) != 2
        or any(pair not in LINKS for pair in itertools.product(donors, acceptors))
    ):
        return None
    if _competes(left, right, donors, acceptors):
        return None
    outer, inner = (LINKS[pair] for pair in zip(donors, acceptors, strict=True))
    head = _convert(left, [(outer.donor, 1), (inner.donor, 3)])
    tail = _convert(right, [(outer.acceptor, 2), (inner.acceptor, 3)])
    if head is None or tail is None:
        return None
    route = _route({outer.route, inner.route})
    if route == "polyurethane" and find(right, groups.PHOSGENE):
        route = "polyurea"
    return Way(route, write_unit(join(head, tail)), route)


def _competes(left: Chem.Mol, right: Chem.Mol, donors: list[Group], acceptors: list[Group]) -> bool:
    """Whether either monomer also has a group of the other side that is as reactive, so that the chain would branch."""
    slowest_donor, slowest_acceptor = donors[-1], acceptors[-1]
    rivals = [(left, a) for a in ACCEPTORS if a.rank <= slowest_acceptor.rank and (donors[0], a) in LINKS]
    rivals += [(right, d) for d in DONORS if d.rank <= slowest_donor.rank and (d, acceptors[0]) in LINKS]
    return any(find(mol, group.residue) for mol, group in rivals)


def _convert(mol: Chem.Mol, steps: list[tuple[str, int]]) -> Chem.Mol | None:
    for smarts, end in steps:
        if not (products := react(mol, with_end(smarts, end))):
            return None
        mol = products[0]
    return mol


def _route(routes: set[str]) -> str:
    """One name for the two links of a unit, such as poly(amide-imide)."""
    links = {route.removeprefix("poly").strip("()"): route for route in routes}
    longest = max(links, key=len)
    if all(longest.endswith(link) for link in links):
        return links[longest]
    return f"poly({'-'.join(sorted(links))})"
