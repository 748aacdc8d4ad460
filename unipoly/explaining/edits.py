"""The least change that takes one group out of a unit and leaves the chemistry of the others as it was."""

from dataclasses import dataclass

from rdkit import Chem, rdBase

from unipoly.chem.parsing import strip_labels
from unipoly.explaining.groups import Bond, Group, GroupedUnit

_END = 85  # Astatine stands in for the chain's ends while other dummies come and go.
_FILLERS = {"H": "[H][{0}*]", "CH3": "C[{0}*]", "CH2": "[{0}*]C[{1}*]", "CH2CH2": "[{0}*]CC[{1}*]"}

Swap = tuple[tuple[Bond, ...], str | None]
"""The bonds at which a part is cut out, and what takes its place. With None, its two neighbours are joined."""


@dataclass(frozen=True)
class Edit:
    """Two units that differ by one group. ``having`` is the unit itself, unless the group's branches had to go too."""

    having: str
    lacking: str
    change: str


def edit_out(unit: GroupedUnit, group: Group) -> Edit | None:
    """An end group gives way to H, and the neighbours of a link are joined. None where the chain branches.

    Where that would make new chemistry, such as an acid of an ester or a peroxide of two ethers, a carbon stays.
    """
    if group.in_backbone and len(unit.ends) > 2:
        return None
    keeps_branch = not group.in_backbone and len(group.branches) == 1
    link = group.through + group.branches * keeps_branch
    bared = [] if keeps_branch else [_cap(unit, (outer, inner)) for inner, outer in group.branches]
    having = _swapped(unit, bared) if bared else unit.smiles
    note = ", once its substituents are off" * bool(bared)
    if len(link) == 1:
        swap = _cap(unit, link[0])
        return Edit(having, _swapped(unit, [swap]), f"replaced by {swap[1]}{note}")
    is_all = any(unit.across(outer) in group.atoms for _, outer in link)
    if not is_all and not all(unit.is_functional(outer) for _, outer in link):
        return Edit(having, _swapped(unit, [(link, None)]), f"cut out{note}")
    if [unit.mol.GetAtomWithIdx(atom).GetSymbol() for atom in group.atoms] == ["C"]:
        return Edit(_swapped(unit, [(link, "CH2CH2")]), having, f"a second one put in{note}")
    return Edit(having, _swapped(unit, [(link, "CH2")]), f"replaced by CH2{note}")


def _cap(unit: GroupedUnit, bond: Bond) -> Swap:
    return (bond,), "CH3" if unit.is_functional(bond[1]) else "H"


def _swapped(unit: GroupedUnit, swaps: list[Swap]) -> str:
    """The unit's SMILES after these swaps. RDKit's cutting and zipping carry the stereochemistry over."""
    mol = Chem.RWMol(unit.mol)
    for end in unit.ends:
        mol.GetAtomWithIdx(end).SetAtomicNum(_END)
    bonds: list[int] = []
    labels, fillers, staying = [], [], set(unit.ends)
    for cuts, filler in swaps:
        numbers = [10 + len(bonds) + (place if filler else 0) for place in range(len(cuts))]
        bonds += [mol.GetBondBetweenAtoms(*cut).GetIdx() for cut in cuts]
        labels += [(number, number) for number in numbers]
        fillers += [Chem.MolFromSmiles(_FILLERS[filler].format(*numbers), sanitize=False)] if filler else []
        staying |= {outer for _, outer in cuts}
    atoms: list[tuple[int, ...]] = []
    cut = Chem.FragmentOnBonds(mol, bonds, dummyLabels=labels)
    parts = Chem.GetMolFrags(cut, asMols=True, sanitizeFrags=False, fragsMolAtomMapping=atoms)
    kept = [part for part, own in zip(parts, atoms, strict=True) if staying.intersection(own)]
    whole = Chem.RWMol()
    for part in (*kept, *fillers):
        whole.InsertMol(part)
    options = Chem.MolzipParams()
    options.label = Chem.MolzipLabel.Isotope
    with rdBase.BlockLogs():
        zipped = Chem.molzip(whole, options)
    for atom in zipped.GetAtoms():
        if atom.GetAtomicNum() == _END and atom.GetDegree() == 1:
            atom.SetAtomicNum(0)
    zipped.UpdatePropertyCache(strict=False)
    ions = [part for part, own in zip(parts, atoms, strict=True) if max(own) < mol.GetNumAtoms()]
    needed = _balancing(ions, Chem.GetFormalCharge(zipped))
    return strip_labels(".".join(Chem.MolToSmiles(part) for part in (zipped, *needed)))


def _balancing(ions: list[Chem.Mol], charge: int) -> list[Chem.Mol]:
    """An ionic group takes its counter-ion with it."""
    kept = []
    for ion in ions:
        if (own := Chem.GetFormalCharge(ion)) * charge < 0 or not own:
            kept.append(ion)
            charge += own
    return kept
