"""Conversion between units. Pint is asked once for each pair of spellings, and only when they differ."""

import math
import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from unipoly_store.reading.cells.logarithms import is_bare_logarithm, split_logarithm
from unipoly_store.reading.cells.spellings import pint_expression, standard_spelling
from unipoly_store.reading.cells.text import plain_signs

# Known units that convert to nothing but themselves.
_UNCONVERTED = re.compile(r"(shore|rockwell) ?[a-z]|phr|(mol|vol)%|(ohms?|Ω)/(sq|□)|gpu|a\.u\.", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Conversion:
    """``scale * x + offset``, where x is the value, or 10^(from_log × value) if the file gives logarithms."""

    scale: float = 1.0
    offset: float = 0.0
    from_log: float = 0.0

    def value(self, number: float) -> float:
        """The converted number, without the noise of binary arithmetic: -60.5 °C is exactly 212.65 K."""
        if self.from_log:
            power = self.from_log * number
            number = 10.0**power if power < 308 else math.inf
        elif self.scale == 1.0 and self.offset == 0.0:
            return number
        return float(f"{self.scale * number + self.offset:.13g}")

    def error(self, error: float, number: float) -> float:
        """The converted ± figure of ``number``, to first order."""
        slope = math.log(10) * self.from_log * self.value(number) if self.from_log else self.scale
        return float(f"{abs(slope) * error:.13g}")

    @property
    def reverses(self) -> bool:
        """Whether a larger number gives a smaller value, as under -log10."""
        return self.from_log < 0 or self.scale < 0


def is_unit(text: str) -> bool:
    """Whether the text spells a known unit."""
    if not 0 < len(text) < 80:
        return False
    if is_bare_logarithm(text):
        return True
    linear = split_logarithm(text)[1]
    return bool(_UNCONVERTED.fullmatch(standard_spelling(linear))) or pint_expression(linear) is not None


@lru_cache(maxsize=4096)
def conversion(source: str, target: str, difference: bool = False) -> Conversion | None:
    """How to turn values in ``source`` into ``target``, or None if it cannot be done.

    An unknown unit converts only to itself. A ``difference`` of temperatures takes no offset.
    """
    (source_log, source), (target_log, target) = split_logarithm(source), split_logarithm(target)
    line = _line(source, target)
    if line is None or (target_log and not source_log):
        return None
    scale, offset = line
    if target_log:
        return None if offset else Conversion(source_log / target_log, math.log10(scale) / target_log)
    return Conversion(scale, 0.0 if difference else offset, source_log)


def _line(source: str, target: str) -> tuple[float, float] | None:
    """Scale and offset between two linear units."""
    given, wanted = pint_expression(source), pint_expression(target)
    if given is None or wanted is None:
        return (1.0, 0.0) if given == wanted and _letters(source) == _letters(target) else None
    if given == wanted:
        return 1.0, 0.0
    registry = _registry()
    (given_size, given_root), (wanted_size, wanted_root) = (registry.get_root_units(u[1]) for u in (given, wanted))
    # Root units, unlike dimensions, tell an angle from a percentage.
    if given_root != wanted_root:
        turning = registry.Unit("radian / second")
        if given_root == turning and re.fullmatch(r"\(.?Hz\)\*\*1", wanted[1]):  # A cycle is 2π radians.
            return given[0] * given_size / (wanted[0] * wanted_size * math.tau), 0.0
        return None
    offset = registry.Quantity(0.0, given[1]).to(wanted[1]).magnitude / wanted[0]
    return float(f"{given[0] * given_size / (wanted[0] * wanted_size):.15g}"), float(f"{offset:.13g}")


def _letters(unit: str) -> tuple[str, list[str]]:
    """What two spellings of an unknown unit share: their letters, and the case of any that may be milli or mega."""
    text = plain_signs(standard_spelling(unit))
    prefixes = re.findall(r"(?<![^\W\d_])[mM](?=[^\W\d_])(?!(?i:ol|in))", text)
    return re.sub(r"[ ^*·.()]", "", text).lower(), prefixes


@cache
def _registry() -> Any:
    import pint

    registry: Any = pint.UnitRegistry()
    registry.define("cc_stp = mol / 22413.97")
    registry.define("barrer = 1e-10 * cc_stp * cm / (cm ** 2 * s * cmHg)")
    return registry
