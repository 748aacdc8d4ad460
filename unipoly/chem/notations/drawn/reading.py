"""From a drawing to a statement."""

from rdkit import Chem, rdBase

from unipoly.chem.identity import canonical_smiles
from unipoly.chem.notations.drawn.atoms import make_ends
from unipoly.chem.notations.drawn.brackets import Layout, read_layout, read_shares
from unipoly.chem.notations.drawn.cutting import cut_units
from unipoly.chem.notations.fragments import split_units
from unipoly.chem.parsing import MAX_HEAVY_ATOMS
from unipoly.chem.polymer import MOST_UNITS
from unipoly.chem.statement import ALTERNATING, BAD_NOTATION, UNSUPPORTED, Statement
from unipoly.errors import StructureError

_MOST_GROUPS = 5 * MOST_UNITS


def read_drawing(drawn: Chem.Mol, notation: str, relative: bool = False) -> Statement:
    """What an unsanitised molecule says. With ``relative`` and no stereo groups, it is racemic."""
    groups = len(Chem.GetMolSubstanceGroups(drawn)) + len(drawn.GetStereoGroups())
    if drawn.GetNumHeavyAtoms() > MAX_HEAVY_ATOMS or groups > _MOST_GROUPS:
        limits = f"{MAX_HEAVY_ATOMS:,} heavy atoms or {_MOST_GROUPS} brackets and stereo groups"
        raise StructureError(f"It has over {limits}. Give a single repeat unit.", "too large")
    if drawn.HasProp("_molLinkNodes"):
        raise StructureError("It has a link node, which stands for several structures. Draw one.", UNSUPPORTED)
    with rdBase.BlockLogs():
        try:
            return _read(Chem.RWMol(drawn), notation, relative)
        except Chem.MolSanitizeException as error:
            raise StructureError(f"It is no valid structure: {str(error).rstrip('.')}. Correct it.") from None


def _read(mol: Chem.RWMol, notation: str, relative: bool) -> Statement:
    groups = _stereo_groups(mol, relative)
    mol.SetStereoGroups([])
    mol.RemoveAllConformers()
    make_ends(mol)
    layout = read_layout(mol)
    Chem.ClearMolSubstanceGroups(mol)
    Chem.SanitizeMol(mol)
    Chem.SetBondStereoFromDirections(mol)
    Chem.SetDoubleBondNeighborDirections(mol)
    for centres, is_racemic in groups:
        _settle(mol, layout, centres, is_racemic)
    units = _units(mol, layout)
    if len(layout.units) < 2:
        degree = layout.units[0].count if layout.units else None
        if layout.kind and len(units) == 1 and layout.units and layout.kind != ALTERNATING:
            raise StructureError(
                f"Its one bracket is marked {layout.kind}. Put a bracket around each of its units.", BAD_NOTATION
            )
        return Statement(units, kind=layout.kind if len(units) > 1 else None, notation=notation, degree=degree)
    if len(units) != len(layout.units):
        raise StructureError("One of its brackets holds several units. Give each its own.", BAD_NOTATION)
    shares, whole, basis = read_shares(layout.units)
    if basis == "mol" and any(each.head_to_head for each in layout.units):  # Such a unit was written out as a pair.
        shares = tuple(share / (1 + each.head_to_head) for share, each in zip(shares, layout.units, strict=True))
        whole = None
    return Statement(units, shares, whole, basis, layout.kind, notation)


def _units(mol: Chem.Mol, layout: Layout) -> tuple[str, ...]:
    return tuple(unit for text in cut_units(mol, layout) for unit in split_units(text))


def _stereo_groups(mol: Chem.Mol, relative: bool) -> list[tuple[list[int], bool]]:
    """The centres of each group whose handedness is not stated, and whether both hands are present."""
    if relative and not mol.GetStereoGroups():
        return [([atom.GetIdx() for atom in mol.GetAtoms() if atom.GetChiralTag()], True)]
    return [
        ([atom.GetIdx() for atom in group.GetAtoms()], group.GetGroupType() == Chem.StereoGroupType.STEREO_AND)
        for group in mol.GetStereoGroups()
        if group.GetGroupType() != Chem.StereoGroupType.STEREO_ABSOLUTE
    ]


def _settle(mol: Chem.RWMol, layout: Layout, centres: list[int], is_racemic: bool) -> None:
    """Keep a group's marks only if they are true of the polymer whichever hand it has.

    A lone racemic centre has either hand in each unit, so its chain is atactic.
    """
    if len(centres) > 1 or not is_racemic:
        mirrored = Chem.Mol(mol)
        for centre in centres:
            mirrored.GetAtomWithIdx(centre).InvertChirality()
        drawn, other = (sorted(map(canonical_smiles, _units(each, layout))) for each in (mol, mirrored))
        if drawn == other:
            return
    if not is_racemic:
        raise StructureError(
            "Its 'or' stereo group says that it is one of two enantiomers, but not which. "
            "Remove the group to store it as drawn, or the stereo marks to leave that open.",
            "unknown enantiomer",
        )
    for centre in centres:
        mol.GetAtomWithIdx(centre).SetChiralTag(Chem.ChiralType.CHI_UNSPECIFIED)
