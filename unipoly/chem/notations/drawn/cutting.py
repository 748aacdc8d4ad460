"""Cutting the repeat units out of a drawing. End groups stay behind, and counter-ions come along."""

from rdkit import Chem

from unipoly.chem.notations.drawn.atoms import check_definite
from unipoly.chem.notations.drawn.brackets import Bracket, Layout
from unipoly.chem.notations.fragments import with_counter_ions
from unipoly.chem.parsing import MAX_HEAVY_ATOMS, find_ends, parse_unit, strip_labels
from unipoly.chem.splice import join, repeat, split
from unipoly.chem.statement import BAD_NOTATION, UNSUPPORTED
from unipoly.errors import StructureError

_ORIGIN = "drawn_index"  # Follows an atom of the drawing through cuts and copies. A new end has none.


def cut_units(mol: Chem.Mol, layout: Layout) -> tuple[str, ...]:
    """The SMILES of each unit. Without brackets, the drawing is one text whose ends are its ``*``."""
    if not layout.units:
        check_definite(list(mol.GetAtoms()), has_ends=False)
        return (_write(mol),)
    mol = Chem.Mol(mol)
    for atom in mol.GetAtoms():
        atom.SetIntProp(_ORIGIN, atom.GetIdx())
    Chem.Kekulize(mol, clearAromaticFlags=True)
    for pair in (pair for each in layout.units + layout.runs for pair in each.crossing):
        mol.GetBondBetweenAtoms(*pair).SetStereo(Chem.BondStereo.STEREONONE)  # It is that of a bond to an end group.
    _check_surroundings(mol, layout.units)
    units = [_unit(mol, bracket, layout.runs) for bracket in layout.units]
    units = with_counter_ions(units, _loose_molecules(mol, layout.units))
    return tuple(
        _head_to_head(unit) if each.head_to_head else unit for unit, each in zip(units, layout.units, strict=True)
    )


def _unit(mol: Chem.Mol, bracket: Bracket, runs: list[Bracket]) -> str:
    check_definite([mol.GetAtomWithIdx(at) for at in bracket.atoms], has_ends=len(bracket.crossing) >= 2)
    unit = _combined([each for each in split(mol, bracket.crossing, True) if _origins(each).keys() & bracket.atoms])
    for run in runs:
        if run.atoms <= bracket.atoms:
            unit = _lengthened(unit, run)
    return _write(unit)


def _lengthened(unit: Chem.Mol, run: Bracket) -> Chem.Mol:
    """The unit with the run's atoms as many times as its label says."""
    count = run.count or 1
    if count * len(run.atoms) > 3 * MAX_HEAVY_ATOMS:
        raise StructureError(f"Its repeat unit has over {MAX_HEAVY_ATOMS:,} heavy atoms.", "too large")
    for end in find_ends(unit):
        unit.GetAtomWithIdx(end).SetIsotope(0)
    inside = [atom for atom in unit.GetAtoms() if _origin(atom) in run.atoms]
    crossing = [(one, other) for one in inside for other in one.GetNeighbors() if _origin(other) not in run.atoms]
    (head, before), (tail, after) = ((one.GetIdx(), other.GetIdx()) for one, other in crossing)
    pieces = []
    for piece in split(unit, [(before, head), (tail, after)], True):
        is_run = bool(_origins(piece).keys() & run.atoms)
        if is_run and len(ends := find_ends(piece)) == 2:
            piece = repeat(piece, (ends[0], ends[1]), count, True)
        for end in map(piece.GetAtomWithIdx, find_ends(piece)):
            if end.GetIsotope():  # The run's end 1 meets the end 2 before it, and its end 2 the end 1 after it.
                end.SetAtomMapNum(end.GetIsotope() if is_run else 3 - end.GetIsotope())
        pieces.append(piece)
    return Chem.molzip(_combined(pieces))


def _head_to_head(smiles: str) -> str:
    """Two units, tail to tail. Repeating that pair joins them head to head."""
    unit, ends = parse_unit(smiles)
    if len(ends) != 2:
        raise StructureError("Only a unit with two ends can be read as head to head. Draw both units.", UNSUPPORTED)
    return _write(join(unit, ends[1], unit, ends[1], True))


def _check_surroundings(mol: Chem.Mol, brackets: list[Bracket]) -> None:
    """What is outside the brackets must be end groups, and no part of the repeating chain."""
    inside = frozenset().union(*(each.atoms for each in brackets))
    cuts = {tuple(sorted(pair)) for each in brackets for pair in each.crossing}
    outside = [_origins(each) for each in split(mol, [(one, other) for one, other in cuts], False)]
    outside = [atoms for atoms in outside if not atoms.keys() & inside]
    stars = [sum(element == 0 for element in atoms.values()) for atoms in outside]
    has_groups = any(element > 1 for atoms in outside for element in atoms.values() if len(atoms) > 1)
    if max(stars, default=0) >= 2 or (sum(stars) >= 2 and has_groups and all(each.is_short_run for each in brackets)):
        raise StructureError(
            "Its * mark one repeat unit, and its brackets another. Put brackets around the whole unit as well.",
            BAD_NOTATION,
        )
    for bracket in brackets:
        leads = [outer in inside or mol.GetAtomWithIdx(outer).GetAtomicNum() == 0 for _, outer in bracket.crossing]
        if len(leads) % 2 and len(leads) > 1 and not all(leads):
            raise StructureError(
                f"A bracket cuts {len(leads)} bonds. Put side groups inside it, and a * on each branch.", BAD_NOTATION
            )


def _loose_molecules(mol: Chem.Mol, brackets: list[Bracket]) -> list[str]:
    inside = frozenset().union(*(each.atoms for each in brackets))
    pieces = Chem.GetMolFrags(mol, asMols=True, sanitizeFrags=False)
    return [_write(piece) for piece in pieces if not _origins(piece).keys() & inside]


def _origin(atom: Chem.Atom) -> int:
    return int(atom.GetIntProp(_ORIGIN)) if atom.HasProp(_ORIGIN) else -1


def _origins(piece: Chem.Mol) -> dict[int, int]:
    """The atomic number of each of the drawing's atoms in the piece."""
    return {_origin(atom): atom.GetAtomicNum() for atom in piece.GetAtoms() if atom.HasProp(_ORIGIN)}


def _combined(pieces: list[Chem.Mol]) -> Chem.Mol:
    whole = Chem.RWMol()
    for piece in pieces:
        whole.InsertMol(piece)
    return whole


def _write(mol: Chem.Mol) -> str:
    """The ends differ while it is written, or RDKit would drop a stereocentre that lies midway between them."""
    mol = Chem.Mol(mol)
    for number, end in enumerate(find_ends(mol), start=1):
        mol.GetAtomWithIdx(end).SetIsotope(number)
    for atom in mol.GetAtoms():
        atom.SetAtomMapNum(0)
    Chem.SanitizeMol(mol)
    return strip_labels(Chem.MolToSmiles(Chem.RemoveHs(mol)))
