"""The ways in which a monomer can react, the rules that find them, and the question when there are several."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum

from rdkit import Chem

from unipoly.chem.polymerisation.editing import find, react, with_end
from unipoly.errors import StructureError


class AmbiguousMonomer(StructureError):
    """A monomer with several meanings or ways to react. ``choices`` maps a label to the SMILES that it gives."""

    def __init__(self, monomer: str, choices: Mapping[str, str]) -> None:
        listed = " or ".join(f"'{label}' ({smiles})" for label, smiles in choices.items())
        super().__init__(f"The monomer '{monomer}' can be read as {listed}. Say which.", "ambiguous monomer")
        self.monomer, self.choices = monomer, dict(choices)

    def __reduce__(self) -> tuple[type, tuple[str, dict[str, str]]]:
        return type(self), (self.monomer, self.choices)


class Rank(IntEnum):
    """How readily a group polymerises. A monomer's usual ways are those of the first rank that it has."""

    SPECIAL = 0
    """A narrow rule that overrides a wider one."""
    READY = 1
    """Conjugated and polar double bonds, dienes and norbornenes."""
    DIALLYL = 2
    STRAINED = 3
    """Rings that open easily."""
    PLAIN = 4
    """Olefins, allyl groups and monomers that condense with themselves."""
    SLOW = 5
    COMONOMER = 6
    """Enters a chain only beside a partner of the same mechanism."""


@dataclass(frozen=True)
class Way:
    """One repeat unit that a monomer can give. Monomers with the same ``mechanism`` grow in one chain."""

    label: str
    unit: str
    route: str
    mechanism: str = "step growth"
    rank: Rank = Rank.PLAIN


@dataclass(frozen=True)
class Rule:
    """A reaction that turns one monomer into one repeat unit."""

    label: str
    route: str
    mechanism: str
    rank: Rank
    smarts: str
    """Makes both ends; or makes one, written ``[*]``, and must then fit at exactly two places."""
    branches: str = ""
    """A group that would go on to react if the unit still had it. The default is the rule's own."""

    def apply(self, monomer: Chem.Mol) -> list[Chem.Mol]:
        places = len(find(monomer, self.smarts))
        if "[*]" not in self.smarts:
            return react(monomer, self.smarts) if places else []
        if places != 2:
            return []
        return react(react(monomer, with_end(self.smarts, 1))[0], with_end(self.smarts, 2))

    def is_linear(self, unit: Chem.Mol) -> bool:
        return not find(unit, self.branches or self.smarts)


def choose(monomer: str, offered: Sequence[Way], label: str | None = None) -> Way:
    """The way with this label, or the only one. Raises ``AmbiguousMonomer`` otherwise."""
    fitting = [way for way in offered if label is None or way.label == label.strip().lower()]
    if len(fitting) != 1:
        raise AmbiguousMonomer(monomer, {way.label: way.unit for way in offered})
    return fitting[0]
