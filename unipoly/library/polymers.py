"""Known polymers by structure, from the model-compiled table ``polymers.csv``. Its values are never measurements."""

import string
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import NamedTuple

import rdkit

from unipoly.chem.identity import IDENTITY_VERSION, canonical_smiles
from unipoly.errors import StructureError
from unipoly.library.tables import index_by, read_table, split_cell

CANONICAL_UNDER = (2, "2026.09.3")
"""The identity version and the RDKit version under which the table's SMILES are canonical."""

UNITS = {"tg": "K", "tm": "K", "td": "K", "density": "g/cm³", "refractive_index": ""}
"""The typical values, in the order of the table's columns."""

_ONLY_HEAVY_ATOMS = str.maketrans("", "", string.digits + string.punctuation + "H")


class KnownPolymer(NamedTuple):
    """A polymer of one repeat unit that has been made."""

    family: str
    name: str
    abbreviations: tuple[str, ...]
    smiles: str
    monomers: tuple[str, ...]
    """The names, in the monomer table, of what polymerises to this unit. Empty where no rule makes it."""
    way: str
    """How the first monomer reacts, where it has several ways."""
    structure_name: str
    synonyms: tuple[str, ...]
    trade_names: tuple[str, ...]
    loose_names: tuple[str, ...]
    """Names that properly belong to another structure, as "PLA" does beside poly(L-lactic acid)."""
    uses: tuple[str, ...]
    character: str
    values: Mapping[str, float]
    """Typical values in ``UNITS``, for the usual form of the polymer at a high molar mass. Unknown ones are absent."""
    well_known: bool

    @property
    def names(self) -> tuple[str, ...]:
        """The main name, the synonyms and the trade names."""
        return self.name, *self.synonyms, *self.trade_names

    @property
    def key(self) -> str:
        """The canonical SMILES under the installed RDKit."""
        return self.smiles if (IDENTITY_VERSION, rdkit.__version__) == CANONICAL_UNDER else _canonical(self.smiles)


@cache
def all_polymers() -> tuple[KnownPolymer, ...]:
    """Every row of the table."""
    return tuple(map(_polymer, read_table("polymers.csv")))


def _polymer(row: list[str]) -> KnownPolymer:
    family, name, short, smiles, monomers, way, structure_name, synonyms, trade, loose, uses, character, *rest = row
    *numbers, well_known = rest
    return KnownPolymer(
        family,
        name,
        split_cell(short),
        smiles,
        split_cell(monomers),
        way,
        structure_name,
        split_cell(synonyms),
        split_cell(trade),
        split_cell(loose),
        split_cell(uses),
        character,
        {prop: float(number) for prop, number in zip(UNITS, numbers, strict=True) if number},
        bool(well_known),
    )


def known_polymer(smiles: str) -> KnownPolymer | None:
    """The row for a polymer's smallest repeat unit, in any cut and spelling. None for any other text.

    RDKit is asked only where the text differs from the table's and a row has the same heavy atoms.
    """
    isomers = _by_atoms().get(_atoms(smiles), [])
    if same := [polymer for polymer in isomers if polymer.smiles == smiles]:
        return same[0]
    try:
        return next((polymer for polymer in isomers if polymer.key == _canonical(smiles)), None)
    except StructureError:
        return None


@cache
def _by_atoms() -> dict[str, list[KnownPolymer]]:
    return index_by(all_polymers(), lambda polymer: [_atoms(polymer.smiles)])


def _atoms(smiles: str) -> str:
    """The letters of the heavy atoms, sorted: the same for every spelling of a unit."""
    return "".join(sorted(smiles.upper().translate(_ONLY_HEAVY_ATOMS)))


_canonical = lru_cache(maxsize=4096)(canonical_smiles)
