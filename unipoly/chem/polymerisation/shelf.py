"""Every polymer that one monomer of a list gives by itself, or that two give by step growth."""

from collections.abc import Iterator, Sequence

from unipoly.chem.polymerisation.addition import ADDITION
from unipoly.chem.polymerisation.editing import find, molecule
from unipoly.chem.polymerisation.groups import ACCEPTORS, DONORS, STAND_INS, Group
from unipoly.chem.polymerisation.reactions import Product
from unipoly.chem.polymerisation.reactivity import reactivity
from unipoly.chem.polymerisation.steps import pair_ways
from unipoly.chem.polymerisation.ways import Way
from unipoly.errors import UnipolyError

MOST_PAIRS = 1_000_000


def shelf_products(monomers: Sequence[str]) -> Iterator[Product]:
    """The products of these SMILES. One with several usual ways gives each.

    >>> [(each.route, each.monomers) for each in shelf_products(["OCCO", "OC(=O)CCC(=O)O", "NCCN"])]
    [('polyester', (0, 1)), ('polyamide', (2, 1))]
    """
    found = [reactivity(smiles) for smiles in monomers]
    donors, acceptors = (
        [place for place, each in enumerate(found) if _may_link(each.smiles, side)] for side in (DONORS, ACCEPTORS)
    )
    if len(donors) * len(acceptors) > MOST_PAIRS:
        raise UnipolyError(
            f"These monomers make {len(donors) * len(acceptors):,} pairs, and {MOST_PAIRS:,} can be tried. "
            "Give a shorter list."
        )
    for place, monomer in enumerate(found):
        yield from (Product(way.unit, _route(way, len(monomer.usual) > 1), (place,)) for way in monomer.usual)
    adds = [any(way.mechanism == ADDITION for way in each.usual) for each in found]
    for donor in donors:
        for acceptor in acceptors:
            if found[donor].smiles != found[acceptor].smiles and not (adds[donor] and adds[acceptor]):
                ways = pair_ways(found[donor].smiles, found[acceptor].smiles)
                yield from (Product(way.unit, way.route, (donor, acceptor)) for way in ways)


def _may_link(smiles: str, side: Sequence[Group]) -> bool:
    """A quick test that spares most pairs: it has two groups of this side, or stands in for a monomer that has."""
    if "*" in smiles:
        return False
    mol = molecule(smiles)
    return sum(len(find(mol, group.residue)) for group in side) > 1 or any(find(mol, s.pattern) for s in STAND_INS)


def _route(way: Way, has_others: bool) -> str:
    return f"{way.route} ({way.label})" if has_others and way.label not in way.route else way.route
