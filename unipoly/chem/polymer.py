"""A polymer of one repeat unit or of several, and its identity.

Identity is the kind, with each unit's canonical SMILES and its mass fraction to three decimals. So the order, spelling
and cut of the units, and the basis of their shares, do not matter.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from rdkit.Chem import rdMolDescriptors

from unipoly.chem.identity import canonical_smiles
from unipoly.chem.parsing import parse_unit, strip_labels
from unipoly.chem.statement import ALTERNATING, BAD_SHARES, HOMOPOLYMER, KINDS, RANDOM, Basis, Statement
from unipoly.errors import StructureError

MOST_UNITS = 20
TOLERANCE = 0.02  # Shares whose sum is this near the whole are normalised.
_PARTS = 1000


@dataclass(frozen=True)
class Component:
    """One unit of a polymer. The fractions are None where the shares are unknown."""

    smiles: str  # Canonical: that of its homopolymer.
    counted: str  # The unit that ``mole_fraction`` counts: ``*CC*`` for ethylene, although ``smiles`` is ``*C*``.
    mole_fraction: float | None
    mass_fraction: float | None
    parts: int | None  # Of 1,000 by mass. Identity, vectors and captions depend on this and on no other share.


@dataclass(frozen=True)
class Polymer:
    """The components are in a canonical order, the heaviest share first."""

    kind: str
    components: tuple[Component, ...]
    basis: Basis = "mol"  # That in which ``line`` gives the shares.

    @property
    def has_shares(self) -> bool:
        return self.components[0].parts is not None

    @cached_property
    def key(self) -> str:
        """The one text of this polymer, however it was stated. For a homopolymer it is the canonical SMILES."""
        shares = [f"{(each.parts or 0) / 10:g} wt%" for each in self.components]
        return self._written([each.smiles for each in self.components], shares)

    @cached_property
    def line(self) -> str:
        """The polymer for people to read, in the basis in which it was stated. It reads back as the same polymer."""
        if self.kind == HOMOPOLYMER or not self.has_shares:
            return self.key
        by_mole = self.basis == "mol"
        units = [each.counted if by_mole else each.smiles for each in self.components]
        exact = [100 * ((each.mole_fraction if by_mole else each.mass_fraction) or 0) for each in self.components]
        for digits in (4, 6, 9, 15):
            shown = [float(f"{share:.{digits}g}") for share in exact]
            if compose(Statement(tuple(units), tuple(shown), None, self.basis, self.kind)).key == self.key:
                return self._written(units, [f"{share:.15g} {self.basis}%" for share in shown])
        return self.key

    def _written(self, units: Sequence[str], shares: Sequence[str]) -> str:
        if self.kind == HOMOPOLYMER:
            return units[0]
        parts = [f"{unit} {share}" for unit, share in zip(units, shares, strict=True)] if self.has_shares else units
        return ("" if self.kind == RANDOM else f"{self.kind}: ") + " + ".join(parts)


def compose(statement: Statement) -> Polymer:
    """The polymer that was stated, or ``StructureError``. Several units of no stated kind are a random copolymer.

    Zero shares drop out and equal units merge. If one unit is left, the polymer is its homopolymer.
    """
    if len(statement.units) == 1 and not statement.shares:
        return homopolymer(canonical_smiles(statement.units[0]))
    shares, basis = _complete(statement), statement.basis
    present = [(unit, share) for unit, share in zip(statement.units, shares, strict=True) if share != 0]
    check_unit_count(len(present))
    units = [_unit(text) for text, _ in present]
    first = {unit.smiles: unit for unit in reversed(units)}
    if len(first) == 1:
        return homopolymer(units[0].smiles)
    kind = _checked_kind(statement.kind or RANDOM)
    if not statement.shares:
        if kind != ALTERNATING or len(units) != 2:
            return Polymer(kind, tuple(Component(smiles, smiles, None, None, None) for smiles in sorted(first)))
        basis = "mol"  # Two units that alternate are equal in number.
    if basis is None:
        raise StructureError("It is unclear whether its shares are by moles or by mass. Write mol% or wt%.", BAD_SHARES)
    masses = dict.fromkeys(sorted(first), 0.0)
    for unit, (_, share) in zip(units, present, strict=True):
        masses[unit.smiles] += share * (unit.weight if basis == "mol" else 1.0)
    return Polymer(kind, _components([first[smiles] for smiles in masses], list(masses.values())), basis)


def check_unit_count(count: int) -> None:
    if count > MOST_UNITS:
        raise StructureError(f"It has {count} units, and a polymer may have {MOST_UNITS}.", "too many units")


def homopolymer(canonical: str) -> Polymer:
    return Polymer(HOMOPOLYMER, (Component(canonical, canonical, 1.0, 1.0, _PARTS),))


@dataclass(frozen=True)
class _Unit:
    smiles: str
    counted: str
    weight: float  # Of the counted unit, in g/mol.


@lru_cache(maxsize=20_000)
def _unit(text: str) -> _Unit:
    """A series of copolymers repeats few units, so each is parsed once."""
    smiles, written = canonical_smiles(text), strip_labels(text.strip())
    weight, least = (rdMolDescriptors._CalcMolWt(parse_unit(each, marked=False)[0]) for each in (written, smiles))
    return _Unit(smiles, written if weight > 1.5 * least else smiles, least * round(weight / least))


def _checked_kind(kind: str) -> str:
    if kind == HOMOPOLYMER:
        raise StructureError("It is called a homopolymer, but has several units. Correct one or the other.", "bad kind")
    if kind not in KINDS:
        raise StructureError(f"There is no kind '{kind}'. Choose from {', '.join(KINDS[1:])}.", "bad kind")
    return kind


def _complete(statement: Statement) -> list[float]:
    """Every unit's share, on any common scale. Unknown shares count as equal."""
    shares, whole = statement.shares or (1.0,) * len(statement.units), statement.whole
    given = [share for share in shares if share is not None]
    listed = f"Its shares ({', '.join(f'{share:g}' for share in given[:MOST_UNITS])})"
    missing = len(statement.units) - len(given)
    if len(shares) != len(statement.units) or missing > (whole is not None):
        raise StructureError(f"{listed} do not match its {len(statement.units)} units. Give one for each.", BAD_SHARES)
    if not all(0 <= share < math.inf for share in given):
        raise StructureError(f"{listed} must not be negative. Correct them.", BAD_SHARES)
    rest = max(round((whole or 0) - math.fsum(given), 9), 0.0) if missing else 0.0
    total = math.fsum(given) + rest
    if total == 0 or (statement.shares and whole is not None and abs(total / whole - 1) > TOLERANCE + 1e-9):
        wanted = f", not {whole:g}" if whole else ""
        raise StructureError(f"{listed} add up to {total:g}{wanted}. Correct them.", BAD_SHARES)
    return [rest if share is None else share for share in shares]


def _components(units: Sequence[_Unit], masses: Sequence[float]) -> tuple[Component, ...]:
    """Round each mass fraction on its own, a trace upwards. The largest takes up what keeps their sum whole."""
    moles = [mass / unit.weight for unit, mass in zip(units, masses, strict=True)]
    fractions = [[float(f"{part / math.fsum(parts):.12g}") for part in parts] for parts in (moles, masses)]
    parts = [max(math.floor(round(fraction * _PARTS, 6) + 0.5), 1) for fraction in fractions[1]]
    parts[parts.index(max(parts))] += _PARTS - sum(parts)
    shares = zip(units, fractions[0], fractions[1], parts, strict=True)
    found = (Component(unit.smiles, unit.counted, mole, mass, part) for unit, mole, mass, part in shares)
    return tuple(sorted(found, key=lambda each: (-(each.parts or 0), each.smiles)))
