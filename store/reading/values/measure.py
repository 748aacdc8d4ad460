"""Turning one property's cells into readings in its stored unit."""

import math
from dataclasses import dataclass, field

from unipoly_store.reading.cells.conditions import add_condition, note_conditions
from unipoly_store.reading.cells.logarithms import log_name, split_logarithm
from unipoly_store.reading.cells.numbers import AMBIGUOUS, PLAIN_NUMBER, CellError, Figure, mark_evidence, parse_cell
from unipoly_store.reading.cells.text import shorten
from unipoly_store.reading.cells.units import Conversion, conversion, is_unit
from unipoly_store.reading.formats.sheet import Typed
from unipoly_store.reading.headers.parsing import TEMPERATURE_NAME
from unipoly_store.reading.rows import Reading
from unipoly_store.reading.values.survey import own_unit
from unipoly_store.schemas.differences import is_difference
from unipoly_store.schemas.properties import BUILTIN, Property

IMPOSSIBLE = "impossible value"
_REVERSED = {">": "<", ">=": "<=", "<": ">", "<=": ">="}
_ABSOLUTE_ZERO = {"K": 0.0, "°C": -273.15, "°F": -459.67}
_PLACEHOLDERS = (-999.0, -9999.0, -99999.0)


@dataclass(frozen=True)
class NumberStyle:
    """The ways to take "1,234" and "1.234": False for a decimal mark, True for thousands, both if it is not known."""

    comma: tuple[bool, ...] = (False, True)
    point: tuple[bool, ...] = (False,)

    @classmethod
    def shown_by(cls, column: set[str], table: set[str]) -> "NumberStyle":
        """The style that a column's ``mark_evidence`` shows, or the whole table's if the column shows none."""
        marks = column if column & {".", ","} else table
        if "," not in marks:
            return cls(comma=(True,)) if "." in marks else cls()
        if "." in marks:
            return cls(point=(False, True) if "group." in marks else (False,))
        # People who write decimal commas also paste numbers with points, so only 1.234,5 proves that points group.
        return cls(comma=(False,), point=(True,) if "group." in marks else (False, True))


@dataclass
class Measure:
    """Reads the cells that share a property and a default ``unit``.

    Where the cells are logarithms, ``from_log`` gives their decades, and ``kept_log`` too if they are stored as such.
    """

    prop: Property
    unit: str | None
    style: NumberStyle
    from_log: float = 0.0
    conditions: dict[str, str] = field(default_factory=dict)
    kept_log: float = 0.0
    _direct: Conversion | None = field(init=False)
    _possible: tuple[float, float] = field(init=False)

    def __post_init__(self) -> None:
        self._direct = self.converter(self.unit) if self.style.point == (False,) else None
        self._possible = self.prop.possible
        if (
            self.prop.name not in BUILTIN
            and TEMPERATURE_NAME.fullmatch(self.prop.name)
            and not is_difference(self.prop.name)
        ):
            self._possible = (_ABSOLUTE_ZERO.get(self.prop.unit or "", -math.inf), math.inf)

    def converter(self, unit: str | None) -> Conversion | None:
        """The conversion from ``unit`` to the stored one, or None if there is none."""
        if unit is None:
            return None if self.prop.unit else Conversion(from_log=0.0 if self.kept_log else self.from_log)
        if self.prop.unit is None:
            return None
        if self.from_log:
            unit = f"{log_name(self.from_log)}({split_logarithm(unit)[1] or '-'})"
        stored = f"{log_name(self.kept_log)}({self.prop.unit or '-'})" if self.kept_log else self.prop.unit
        return conversion(unit, stored, is_difference(self.prop.name))

    def read(self, cell: str, conditions: dict[str, str], error_cell: str = "") -> Reading:
        """The reading in a cell that is not missing, or ``CellError``. ``error_cell`` is from a ± column."""
        if self.conditions:
            conditions = _merged(conditions, self.conditions)
        if self._direct is not None and not error_cell and PLAIN_NUMBER.fullmatch(cell):
            value = self._stored(float(cell), self._direct)
            return Reading(self.prop.name, value, None, str(cell), self.unit, None, conditions)
        readings, failure = [], None
        for grouped in self._ways(cell):
            try:
                readings.append(self._reading(cell, parse_cell(cell, grouped), conditions, error_cell))
            except CellError as error:
                failure = failure or error
        if failure is not None and not readings:
            raise failure
        if readings[0] != readings[-1]:
            raise CellError(
                AMBIGUOUS,
                "has a separator that may mark decimals or thousands, and the file does not show which; "
                "write it without a thousands separator, or with one more decimal",
            )
        return readings[0]

    def _ways(self, cell: str) -> tuple[bool, ...]:
        if isinstance(cell, Typed) or ("," not in cell and "，" not in cell and self.style.point == (False,)):
            return (False,)
        marks = mark_evidence(cell)
        if "?," in marks:
            return self.style.comma
        return self.style.point if "?." in marks else (False,)

    def _reading(self, cell: str, figure: Figure, conditions: dict[str, str], error_cell: str) -> Reading:
        stated = own_unit(figure)
        unit = self.unit if stated is None else stated
        converter = self.converter(unit)
        if converter is None:
            raise self._unit_error(unit)
        value = self._stored(figure.value, converter)
        if figure.high is not None:
            high = self._stored(figure.high, converter)
            middle = math.sqrt(value) * math.sqrt(high) if self.prop.log or converter.from_log else (value + high) / 2
            value = float(f"{middle:.13g}")
        for note in figure.notes:
            if note != stated:
                conditions = _merged(conditions, note_conditions(note))
        error = figure.error
        if error is None and error_cell:
            error = self._error(error_cell)
            conditions = conditions if error is not None else _merged(conditions, {"error": error_cell})
        error = None if error is None else converter.error(error, figure.value)
        qualifier = _REVERSED.get(figure.qualifier or "", figure.qualifier) if converter.reverses else figure.qualifier
        return Reading(self.prop.name, value, qualifier, str(cell), unit, error, conditions)

    def _error(self, cell: str) -> float | None:
        """The number in a ± column's cell, if it holds a bare number that reads in one way."""
        if PLAIN_NUMBER.fullmatch(cell) and self.style.point == (False,):
            return abs(float(cell))
        ways = self._ways(cell)
        try:
            figure = parse_cell(cell.removeprefix("±"), ways[0])
        except CellError:
            return None
        return abs(figure.value) if len(ways) == 1 and figure == Figure(figure.value) else None

    def _stored(self, number: float, converter: Conversion) -> float:
        value = converter.value(number)
        low, high = self._possible
        if not low < value < high:
            side = f"above {low:g}" if value <= low else f"below {high:g}"
            limit = f"{side} {self.prop.unit or ''}".strip()
            raise CellError(IMPOSSIBLE, f"is physically impossible: {self.prop.name} must be {limit}")
        if self.prop.log and value <= 0:
            raise CellError(IMPOSSIBLE, f"is not positive, as the logarithmic property {self.prop.name} must be")
        if number in _PLACEHOLDERS:
            raise CellError(IMPOSSIBLE, "is a usual placeholder for a missing value; leave the cell empty")
        return value

    def _unit_error(self, unit: str | None) -> CellError:
        name, stored = self.prop.name, self.prop.unit
        if unit is None:
            return CellError("no unit", f"has no unit; give one with --unit {name}=UNIT")
        if not is_unit(unit):
            return CellError("unknown unit", f"comes with {shorten(unit)}, which is not a known unit of {name}")
        target = f"{name}'s {stored}" if stored else f"{name}, which has no unit"
        return CellError("wrong unit", f"is in {unit}, which does not convert to {target}")


def _merged(conditions: dict[str, str], more: dict[str, str]) -> dict[str, str]:
    merged = dict(conditions)
    for name, value in more.items():
        add_condition(merged, name, value)
    return merged
