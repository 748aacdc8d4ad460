"""One property's cells in a table, as the survey found them."""

from collections import Counter
from dataclasses import dataclass

from unipoly.errors import UnipolyError
from unipoly_store.reading.cells.spellings import standard_spelling
from unipoly_store.reading.cells.text import is_missing, shorten
from unipoly_store.reading.cells.units import is_unit
from unipoly_store.reading.headers.parsing import Header
from unipoly_store.reading.values.measure import NumberStyle
from unipoly_store.reading.values.survey import Tally


@dataclass
class Series:
    """One property's cells: a column, or the rows of a long table with one label.

    ``tallies`` is keyed by the entry in the unit column, which is "" where there is none. Resolving settles the name
    and the logarithm in ``header``.
    """

    place: str
    label: str
    header: Header
    tallies: dict[str, Tally]
    style: NumberStyle
    has_pid: bool

    @property
    def name(self) -> str:
        """The property's name."""
        return self.header.name

    @property
    def column(self) -> Header:
        """The header of the column that holds the cells."""
        return next(iter(self.tallies.values())).column

    @property
    def has_numbers(self) -> bool:
        """Whether any cell holds a value."""
        return any(tally.numbers for tally in self.tallies.values())

    def entries(self) -> set[str]:
        """The different units in the unit column beside numbers, with "" for none."""
        return {
            "" if is_missing(entry) else standard_spelling(entry) for entry, tally in self.tallies.items() if tally.bare
        }

    def unlabelled(self) -> list[Tally]:
        """The tallies of rows with numbers for which neither the cell nor a unit column gives a unit."""
        return [tally for entry, tally in self.tallies.items() if is_missing(entry) and tally.bare]

    def row_units(self) -> Counter[str]:
        """How many values each unit in the unit column or the cells covers."""
        units: Counter[str] = Counter()
        for entry, tally in self.tallies.items():
            units.update({unit: count for unit, count in tally.units.items() if is_unit(unit)})
            if tally.bare and not is_missing(entry):
                units[entry] += tally.bare
        return units

    def refuse(self, problem: str) -> UnipolyError:
        """An error about this series."""
        return UnipolyError(f"{self.place}: {shorten(self.label)} {problem}")
