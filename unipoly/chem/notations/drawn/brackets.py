"""Which brackets of a drawing are its repeat units, and what they say of kind and shares."""

import re
from dataclasses import dataclass

from rdkit import Chem

from unipoly.chem.statement import ALTERNATING, BAD_NOTATION, BLEND, BLOCK, GRAFT, RANDOM, UNSUPPORTED, Basis
from unipoly.errors import StructureError

_UNIT_TYPES = {"SRU", "MON", "MER", "COP", "GRA", "CRO", "MOD", "ANY", "COM", "MIX", "FOR"}
_KINDS = {"ALT": ALTERNATING, "RAN": RANDOM, "BLO": BLOCK, "GRA": GRAFT, "MIX": BLEND, "FOR": BLEND}
_NUMBER = re.compile(r"(?:[a-z] ?= ?)?(\d+(?:\.\d+)?|\.\d+)n? ?(mol|wt)?\.? ?(%)?", re.IGNORECASE)
_SHORT_RUN = 20  # Up to here, a whole number abbreviates a run of atoms, as in (CH2)11.


@dataclass(frozen=True)
class Bracket:
    atoms: frozenset[int]
    crossing: tuple[tuple[int, int], ...]  # The inner and outer atom of each bond that it cuts.
    type: str
    kind: str | None
    label: str
    head_to_head: bool

    @property
    def number(self) -> float | None:
        found = _NUMBER.fullmatch(self.label)
        return float(found[1]) if found else None

    @property
    def count(self) -> int | None:
        """The label, if it is a whole number of repeats."""
        return int(self.number) if self.number and self.number.is_integer() and "%" not in self.label else None

    @property
    def is_short_run(self) -> bool:
        return (self.count or _SHORT_RUN + 1) <= _SHORT_RUN


@dataclass(frozen=True)
class Layout:
    units: list[Bracket]
    runs: list[Bracket]  # Brackets inside units, which repeat their atoms a stated number of times.
    kind: str | None


def read_layout(mol: Chem.Mol) -> Layout:
    """The layout has no units if the drawing has no repeat-unit brackets."""
    drawn = [_bracket(mol, group) for group in Chem.GetMolSubstanceGroups(mol)]
    brackets = [each for each in drawn if each.type in _UNIT_TYPES and each.atoms]
    brackets = brackets or [each for each in drawn if each.type == "GEN" and len(each.crossing) == 2]
    # Of two brackets around the same atoms, the one that names a kind is the outer.
    brackets.sort(key=lambda each: (-len(each.atoms), each.kind is None))
    layout, kinds = Layout([], [], None), set[str]()
    for bracket, inner in _outermost(brackets):
        _collect(mol, bracket, inner, layout, kinds)
    if len(kinds) > 1:
        raise StructureError(
            f"Its brackets are {' and '.join(sorted(kinds))}, and a polymer has one kind.", UNSUPPORTED
        )
    units = [each for each in layout.units if each.crossing or _stars(mol, each.atoms)]
    if not units and brackets and not _stars(mol, frozenset(range(mol.GetNumAtoms()))):
        raise StructureError(
            "Its brackets cut no bond, so they hold a monomer or a molecule. Draw the repeat unit.", "not a repeat unit"
        )
    if any(each.number is None for each in units):
        units = [each for each in units if not _is_end_group(mol, each)]
    return Layout(sorted(units, key=lambda each: min(each.atoms)), layout.runs, next(iter(kinds), None))


def read_shares(units: list[Bracket]) -> tuple[tuple[float, ...], float | None, Basis | None]:
    """The shares, their whole and their basis. Subscripts count units, and say nothing unless all are numbers."""
    labels = [found for each in units if (found := _NUMBER.fullmatch(each.label))]
    bases = {found[2].lower() for found in labels if found[2]}
    if len(labels) < len(units) or len(bases) > 1:
        return (), None, None
    shares = tuple(float(found[1]) for found in labels)
    whole = 100.0 if any(found[3] for found in labels) else 1.0 if max(shares) < 1 else None
    return shares, whole, "wt" if "wt" in bases else "mol"


def _bracket(mol: Chem.Mol, group: Chem.SubstanceGroup) -> Bracket:
    def stated(key: str) -> str:
        return str(group.GetProp(key)).strip() if group.HasProp(key) else ""

    atoms = frozenset(group.GetAtoms())
    pairs = ((index, other.GetIdx()) for index in sorted(atoms) for other in mol.GetAtomWithIdx(index).GetNeighbors())
    crossing = tuple(pair for pair in pairs if pair[1] not in atoms)
    kind = _KINDS.get(stated("SUBTYPE").upper()[:3]) or _KINDS.get(stated("TYPE"))
    return Bracket(atoms, crossing, stated("TYPE"), kind, stated("LABEL"), stated("CONNECT").upper() == "HH")


def _outermost(brackets: list[Bracket]) -> list[tuple[Bracket, list[Bracket]]]:
    """Each bracket that lies in no other, with all that lie in it. The largest come first."""
    found: list[tuple[Bracket, list[Bracket]]] = []
    for bracket in brackets:
        outer = next((each for each in found if each[0].atoms & bracket.atoms), None)
        if outer is None:
            found.append((bracket, []))
        elif bracket.atoms <= outer[0].atoms:
            outer[1].append(bracket)
        else:
            raise StructureError("Two of its brackets overlap. Put one inside the other, or apart.", BAD_NOTATION)
    return found


def _collect(mol: Chem.Mol, bracket: Bracket, inner: list[Bracket], layout: Layout, kinds: set[str]) -> None:
    """A bracket that holds nothing but brackets groups units. Any other is a unit."""
    kinds.update(filter(None, [bracket.kind]))
    children = _outermost(inner)
    own = bracket.atoms.difference(*(child.atoms for child, _ in children))
    has_own_atoms = any(mol.GetAtomWithIdx(at).GetAtomicNum() > 1 and mol.GetAtomWithIdx(at).GetDegree() for at in own)
    is_exact = bracket.type == "SRU" and all(each.is_short_run for each in inner)
    if children and not is_exact and (not has_own_atoms or bracket.kind in (BLOCK, BLEND)):
        for child, within in children:
            _collect(mol, child, within, layout, kinds)
        return
    if any(each.count is None or len(each.crossing) != 2 or each.head_to_head for each in inner):
        raise StructureError(
            "Its repeat unit holds a bracket of unstated length. Label the inner bracket with a whole number.",
            UNSUPPORTED,
        )
    if any(within for _, within in children):
        raise StructureError("Its brackets are nested three deep. Draw the innermost out.", UNSUPPORTED)
    layout.units.append(bracket)
    layout.runs.extend(inner)


def _is_end_group(mol: Chem.Mol, bracket: Bracket) -> bool:
    """Beside a bracket of open length, (CH2)11 or (CF2)7 is a tail or a linker."""
    return (
        bracket.is_short_run and len({inner for inner, _ in bracket.crossing}) == 1 and not _stars(mol, bracket.atoms)
    )


def _stars(mol: Chem.Mol, atoms: frozenset[int]) -> int:
    return sum(mol.GetAtomWithIdx(at).GetAtomicNum() == 0 for at in atoms)
