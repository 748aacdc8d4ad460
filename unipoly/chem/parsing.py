"""From a user's text to an RDKit molecule that is known to be a repeat unit."""

import itertools
import re

from rdkit import Chem, rdBase

from unipoly.chem.notations.placeholders import NON_ELEMENT, metal_pair, star_metals
from unipoly.errors import StructureError

MAX_HEAVY_ATOMS = 1000
MAX_CHARACTERS = 20_000

_END = re.compile(r"\[\d*\*(?::\d+)?\]|\*")
_ATOM_MAP = re.compile(r":\d+\]")
_HEAVY_ATOM = re.compile(r"\[(?!\d*(?:\*|H[\]+:-]))[^\]]*\]|Cl|Br|[BCNOPSFIbcnops]")
_MARK = re.compile(r"[@/\\]|\[(?:\d+[^\d*]|H|#1)")
_STRAY = re.compile(r"[^!-~]")  # RDKit stops reading at a space or a non-ASCII sign, and keeps what it has.
_DUMMY = Chem.MolFromSmarts("[#0]")
_VINYL = Chem.MolFromSmarts("[$([CX3H2]),$([CX3](F)F)]=[CX3]")


def parse_unit(text: str, marked: bool = True) -> tuple[Chem.Mol, tuple[int, ...]]:
    """Parse a repeat unit, and return it with the indices of its ``*`` atoms.

    The two ends of a linear unit become isotopes 1 and 2. RDKit would otherwise take them for the same substituent,
    and drop stereocentres that are real in the chain, as in ``*C[C@H](C)C*``. If the text is not ``marked`` (see
    ``is_marked``), they stay plain.
    """
    text = text.strip()
    _check_text(text)
    plain, count = _END.subn("*", _ATOM_MAP.sub("]", text))
    if marked and count == 2:
        labels = itertools.count(1)
        plain = _END.sub(lambda _: f"[{next(labels)}*]", plain)
    with rdBase.BlockLogs():
        mol = Chem.MolFromSmiles(plain) if marked and is_marked(text) else _parse_flat(plain)
        if mol is None:
            raise StructureError(f"{shorten(text)} is not valid SMILES: {_diagnose(plain)}. Correct the structure.")
    ends = find_ends(mol)
    _check_ends(mol, ends, text)
    return mol, ends


def is_marked(smiles: str) -> bool:
    """Whether the text has stereochemistry, an isotope or a hydrogen atom. Any other is read and written faster."""
    return _MARK.search(smiles) is not None


def _parse_flat(smiles: str) -> Chem.Mol | None:
    """A third quicker than the default, which also looks for stereocentres and for hydrogens to remove."""
    mol = Chem.MolFromSmiles(smiles, sanitize=False)
    return None if mol is None or Chem.SanitizeMol(mol, catchErrors=True) else mol


def find_ends(mol: Chem.Mol) -> tuple[int, ...]:
    """The indices of the ``*`` atoms, in ascending order."""
    return tuple(sorted(index for (index,) in mol.GetSubstructMatches(_DUMMY, maxMatches=MAX_CHARACTERS)))


def strip_labels(smiles: str) -> str:
    """Write every end as a plain ``*``."""
    return _END.sub("*", smiles)


def _check_text(text: str) -> None:
    if not text:
        raise StructureError("The structure is empty. Give a repeat unit such as *CC(*)C.", "no structure")
    too_long = len(text) > MAX_CHARACTERS
    if too_long or (len(text) > MAX_HEAVY_ATOMS and len(_HEAVY_ATOM.findall(text)) > MAX_HEAVY_ATOMS):
        limit = f"{MAX_CHARACTERS:,} characters" if too_long else f"{MAX_HEAVY_ATOMS:,} heavy atoms"
        raise StructureError(f"{shorten(text)} has over {limit}. Give a single repeat unit.", "too large")
    if text.count("*") >= 4 and sum(part.count("*") >= 2 for part in re.split(r"[\s,;|]+", text)) > 1:
        raise _several_units(text)
    if stray := _STRAY.search(text):
        raise StructureError(
            f"{shorten(text)} is not valid SMILES: it has {stray.group()!r} at position {stray.end()}. Remove it."
        )


def _check_ends(mol: Chem.Mol, ends: tuple[int, ...], text: str) -> None:
    if len(ends) < 2:
        found = "only one end" if ends else "no ends"
        fix = "Mark both ends, as in *CCO*"
        if metals := metal_pair(text):
            fix = f"If {metals[0]} marks its ends, write {shorten(star_metals(text, metals))}"
        elif not ends and (unit := _vinyl_repeat_unit(mol)):
            fix = f"If this is the monomer, its repeat unit is {unit}"
        raise StructureError(f"{shorten(text)} has {found}: a repeat unit needs two *. {fix}", "not a repeat unit")
    if "." in text and sum(not set(part).isdisjoint(ends) for part in Chem.GetMolFrags(mol)) > 1:
        raise _several_units(text)
    atoms = [mol.GetAtomWithIdx(end) for end in ends]
    if any(atom.GetDegree() != 1 for atom in atoms) or mol.GetNumHeavyAtoms() == 0:
        raise StructureError(f"In {shorten(text)}, each * must be bonded to exactly one atom.", "not a repeat unit")
    if len(ends) == 2 and atoms[0].GetTotalValence() != atoms[1].GetTotalValence():
        raise StructureError(
            f"The two ends of {shorten(text)} differ in bond order, so they cannot join. Use the same bond for both.",
            "not a repeat unit",
        )


def _several_units(text: str) -> StructureError:
    return StructureError(
        f"{shorten(text)} has * in several molecules, where one repeat unit is needed. "
        "Write a copolymer as *CC* 30 mol% + *CC(*)C 70 mol%.",
        "several units",
    )


def _vinyl_repeat_unit(monomer: Chem.Mol) -> str | None:
    """The unit made by opening the monomer's C=C bond, if it has exactly one that could polymerise."""
    matches = monomer.GetSubstructMatches(_VINYL)
    if len(matches) != 1:
        return None
    unit = Chem.RWMol(monomer)
    unit.GetBondBetweenAtoms(*matches[0]).SetBondType(Chem.BondType.SINGLE)
    for carbon in matches[0]:
        unit.AddBond(carbon, unit.AddAtom(Chem.Atom(0)), Chem.BondType.SINGLE)
    return Chem.MolToSmiles(unit)


def _diagnose(smiles: str) -> str:
    raw = Chem.MolFromSmiles(smiles, sanitize=False)
    if raw is None and (variable := NON_ELEMENT.search(smiles)):
        return f"{variable[0]} is no element, and is read as an end only in pairs"
    if raw is None:
        return "a ring or bracket is left open, or a symbol is unknown"
    problems = Chem.DetectChemistryProblems(raw)
    return " ".join(problems[0].Message().split()).rstrip(".") if problems else "RDKit cannot read it"


def shorten(text: str) -> str:
    text = " ".join(text.split())
    return f"'{text}'" if len(text) <= 80 else f"'{text[:60]}…'"
