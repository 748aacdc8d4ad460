"""The known polymers that a name, trade name or abbreviation stands for."""

import itertools
import re
from functools import cache, lru_cache
from typing import NamedTuple

from unipoly.chem.identity import canonical_smiles
from unipoly.errors import StructureError
from unipoly.library.polymers import KnownPolymer, all_polymers, known_polymer
from unipoly.library.spelling import fold, squeeze
from unipoly.library.tables import index_by

_LONGEST_NAME = 300
_CLASSES = {
    "pa": "polyamides",
    "paek": "poly(aryl ether ketone)s",
    "pai": "poly(amide imide)s",
    "par": "polyarylates",
    "pha": "polyhydroxyalkanoates",
    "pi": "polyimides",
    "ppa": "polyphthalamides",
    "pu": "polyurethanes",
    "pur": "polyurethanes",
}
_POLY = re.compile(r"poly\s*[(\[{](.+)[)\]}]|poly[- ]?(.{5,})", re.IGNORECASE)
_JOINT = re.compile(r"\s*[-‐‑–/]\s*")

_Index = dict[str, list[KnownPolymer]]


class Meanings(NamedTuple):
    """What a text stands for. A near miss stands for nothing."""

    polymers: tuple[KnownPolymer, ...] = ()
    whole_class: str | None = None
    """A class of polymers that goes by this abbreviation too."""
    loosely: tuple[KnownPolymer, ...] = ()
    """Polymers that are called so in loose speech only."""

    @property
    def is_ambiguous(self) -> bool:
        return len(self.polymers) > 1 or self.whole_class is not None


def find_meanings(text: str) -> Meanings:
    """Case, spaces and punctuation do not matter, except that an abbreviation in its exact case wins.

    A polymer is also found by its monomers in any of their names: "poly(MMA)", "ODA/6FDA".
    """
    text = text.strip()
    return _find(text) if len(text) <= _LONGEST_NAME else Meanings()


@lru_cache(maxsize=4096)
def _find(text: str) -> Meanings:
    key = _fold(text)
    proper = _by_abbreviation().get(squeeze(text)) or _by_name().get(key) or _by_monomers(text)
    return Meanings(tuple(proper), _CLASSES.get(key), tuple(_by_loose_name().get(key, ())))


def _fold(name: str) -> str:
    return fold(name).replace("/", "")


@cache
def _by_abbreviation() -> _Index:
    """With letter case as written."""
    return index_by(all_polymers(), lambda polymer: map(squeeze, polymer.abbreviations))


@cache
def _by_name() -> _Index:
    return index_by(
        all_polymers(), lambda polymer: map(_fold, (*polymer.names, *polymer.abbreviations, polymer.structure_name))
    )


@cache
def _by_loose_name() -> _Index:
    return index_by(all_polymers(), lambda polymer: map(_fold, polymer.loose_names))


def _by_monomers(text: str) -> list[KnownPolymer]:
    """For "poly" before one monomer, or for the two monomers of a step-growth polymer with a dash or slash between."""
    readings: list[tuple[str, ...]] = [(text[: at.start()], text[at.end() :]) for at in _JOINT.finditer(text)]
    if match := _POLY.fullmatch(text):
        readings.append((match[1] or match[2],))
    if not readings:
        return []
    from unipoly.library.monomers import find_monomers

    choices = (choice for names in readings for choice in itertools.product(*map(find_monomers, names)))
    units = dict.fromkeys(unit for choice in choices for unit in _units([monomer.smiles for monomer in choice]))
    return [polymer for unit in units if (polymer := known_polymer(unit))]


def _units(monomers: list[str]) -> list[str]:
    """The canonical unit that holds all these monomers, once for each way in which they can react."""
    from unipoly.chem.polymerisation.reactions import AmbiguousMonomer, polymerise

    try:
        products = polymerise(monomers)
    except AmbiguousMonomer as error:
        return list(map(canonical_smiles, error.choices.values())) if len(monomers) == 1 else []
    except StructureError:
        return []
    return [canonical_smiles(product.unit) for product in products if len(product.monomers) == len(monomers)]
