"""Cutting and joining repeat units without changing their stereochemistry.

RDKit stores a chiral tag relative to the order of an atom's bonds, and double-bond geometry relative to two named
neighbours. Both go wrong when a bond is replaced, so every edit here goes through ``_rewire``, which carries them over.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rdkit import Chem

TETRAHEDRAL = (Chem.ChiralType.CHI_TETRAHEDRAL_CW, Chem.ChiralType.CHI_TETRAHEDRAL_CCW)
CIS = (Chem.BondStereo.STEREOZ, Chem.BondStereo.STEREOCIS)
TRANS = (Chem.BondStereo.STEREOE, Chem.BondStereo.STEREOTRANS)

Pair = tuple[int, int]


class _Port(NamedTuple):
    """An atom, and the neighbour that it gives up for a new bond: none for a new ``*``."""

    atom: int
    leaving: int | None


def recut(mol: Chem.Mol, path: Sequence[int], position: int, stereo: bool) -> Chem.Mol:
    """The same chain, cut between ``path[position]`` and the next atom. ``path`` runs from one ``*`` to the other."""
    first, head, tail, last = path[0], path[1], path[-2], path[-1]
    before, after = path[position], path[position + 1]
    edited = Chem.RWMol(mol)
    links = [
        (_Port(tail, last), _Port(head, first)),
        (_Port(before, after), _Port(last, None)),
        (_Port(after, before), _Port(first, None)),
    ]
    _rewire(edited, links, stereo)
    return edited


def split(mol: Chem.Mol, bonds: Iterable[Pair], stereo: bool) -> tuple[Chem.Mol, ...]:
    """Cut each bond ``(before, after)``. ``before`` gets an end labelled 2, and ``after`` one labelled 1."""
    edited = Chem.RWMol(mol)
    links = []
    for before, after in bonds:
        for atom, other, label in ((before, after, 2), (after, before, 1)):
            end = Chem.Atom(0)
            end.SetIsotope(label)
            links.append((_Port(atom, other), _Port(edited.AddAtom(end), None)))
    _rewire(edited, links, stereo)
    return Chem.GetMolFrags(edited, asMols=True, sanitizeFrags=False)


def repeat(unit: Chem.Mol, ends: Pair, count: int, stereo: bool) -> Chem.Mol:
    """Join ``count`` copies head to tail. Atoms keep their order, copy by copy, and the two ``*`` come last.

    ``ends`` are in ascending order.
    """
    size = unit.GetNumAtoms()
    first, last = ends
    head, tail = (unit.GetAtomWithIdx(end).GetNeighbors()[0].GetIdx() for end in ends)
    chain = Chem.RWMol(unit)
    links = []
    for start in range(size, count * size, size):
        chain.InsertMol(unit)
        links.append((_Port(start - size + tail, start - size + last), _Port(start + head, start + first)))
    _rewire(chain, links, stereo)
    chain.BeginBatchEdit()
    for start in range(size, count * size, size):
        chain.RemoveAtom(start - size + last)
        chain.RemoveAtom(start + first)
    chain.CommitBatchEdit()
    total = chain.GetNumAtoms()
    outer = [first, total - size + last]
    joined = Chem.RenumberAtoms(chain, [index for index in range(total) if index not in outer] + outer)
    Chem.SanitizeMol(joined)
    if stereo:
        Chem.AssignStereochemistry(joined, cleanIt=True, force=True)
    return joined


def join(first: Chem.Mol, first_end: int, second: Chem.Mol, second_end: int, stereo: bool) -> Chem.Mol:
    """Join two units in place of one ``*`` of each. The ends that are left are labelled 1 and 2."""
    chain = Chem.RWMol(first)
    chain.InsertMol(second)
    ends = (first_end, first.GetNumAtoms() + second_end)
    one, other = (_Port(chain.GetAtomWithIdx(end).GetNeighbors()[0].GetIdx(), end) for end in ends)
    _rewire(chain, [(one, other)], stereo)
    for end in reversed(ends):
        chain.RemoveAtom(end)
    for label, end in enumerate((atom for atom in chain.GetAtoms() if atom.GetAtomicNum() == 0), start=1):
        end.SetIsotope(label)
    Chem.SanitizeMol(chain)
    if stereo:
        Chem.AssignStereochemistry(chain, cleanIt=True, force=True)
    return chain


def _rewire(mol: Chem.RWMol, links: Sequence[tuple[_Port, _Port]], stereo: bool) -> None:
    """Bond each pair of ports in place of the bonds that they give up."""
    replaced = {
        (port.atom, port.leaving): other.atom
        for link in links
        for port, other in (link, link[::-1])
        if port.leaving is not None
    }
    orders = [mol.GetBondBetweenAtoms(*port).GetBondType() for port, _ in links]
    centres = _centres(mol, replaced) if stereo else {}
    double_bonds = _double_bonds(mol, replaced) if stereo else []
    for atom, leaving in replaced:
        mol.RemoveBond(atom, leaving)
    for (one, other), order in zip(links, orders, strict=True):
        mol.AddBond(one.atom, other.atom, order)
    if stereo:
        _restore(mol, centres, double_bonds)


def _neighbours(atom: Chem.Atom) -> list[int]:
    return [bond.GetOtherAtomIdx(atom.GetIdx()) for bond in atom.GetBonds()]


def _centres(mol: Chem.Mol, replaced: dict[Pair, int]) -> dict[int, list[int]]:
    """For each stereocentre that is touched, its future neighbours in the order that its tag assumes."""
    atoms = {index: mol.GetAtomWithIdx(index) for index, _ in replaced}
    return {
        index: [replaced.get((index, other), other) for other in _neighbours(atom)]
        for index, atom in atoms.items()
        if atom.GetChiralTag() in TETRAHEDRAL
    }


def _double_bonds(mol: Chem.Mol, replaced: dict[Pair, int]) -> list[tuple[Pair, Pair, bool]]:
    """Each double bond of known geometry: its atoms, its future reference atoms and whether those are cis."""
    found = []
    for bond in mol.GetBonds():
        if bond.GetStereo() in CIS + TRANS:
            begin, end = bond.GetBeginAtomIdx(), bond.GetEndAtomIdx()
            left, right = bond.GetStereoAtoms()
            references = replaced.get((begin, left), left), replaced.get((end, right), right)
            found.append(((begin, end), references, bond.GetStereo() in CIS))
    return found


def _restore(mol: Chem.RWMol, centres: dict[int, list[int]], double_bonds: list[tuple[Pair, Pair, bool]]) -> None:
    for index, expected in centres.items():
        atom = mol.GetAtomWithIdx(index)
        order = [expected.index(other) for other in _neighbours(atom)]
        if sum(earlier > later for i, earlier in enumerate(order) for later in order[i + 1 :]) % 2:
            atom.InvertChirality()
    if not double_bonds:
        return
    for bond in mol.GetBonds():
        bond.SetBondDir(Chem.BondDir.NONE)
    for atoms, references, cis in double_bonds:
        bond = mol.GetBondBetweenAtoms(*atoms)
        bond.SetStereoAtoms(*references)
        bond.SetStereo(Chem.BondStereo.STEREOCIS if cis else Chem.BondStereo.STEREOTRANS)
    Chem.SetDoubleBondNeighborDirections(mol)
