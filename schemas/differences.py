"""Telling a difference of temperatures from a temperature. 5 °C is 278.15 K, but a shift of 5 °C is one of 5 K."""

import re
from functools import lru_cache

ZERO_CELSIUS = 273.15  # In K.

# Phrases that say where a temperature was read: "tg_tan_delta", "phase_change_temperature", "t_at_modulus_drop".
_LANDMARK = re.compile(
    r"\btan ?(delta|d)\b|\bsupercooling point\b"
    r"|\b(phase|colou?r|weight|mass|modulus|viscosity|volume|slope|baseline|cp|capacity) "
    r"(change|drop|rise|increase|decrease|reduction|shift)\b"
)
# These make a difference wherever they stand.
_ALWAYS = re.compile(
    r"\b(delta(t[a-z]*)?|dt[mcd]?|diff|difference|minus(?! \d)|std|stdev|stddev|sd|se|sem|sigma|dev|deviation|err|error"
    r"|unc|uncertainty|precision|tolerance|residual|mae|mad|rmse|rmsd|iqr|fwhm|hysteresis|contribution"
    r"|(super|under|sub) ?cool(ing)?|super ?heat(ing)?|wlf c2|(vft|vtf|vogel) b)s?\d*\b"
    r"|\b(temp|temperature|calibration) offset\b|^c2( |$)"
    r"|^(t tg|tm tg|tm tc|tm0 tc|td tm|td tg|tcc? tg|tx tg)$"  # The header "Tm - Tc", less its sign.
)
# These do too, but "reduction_temperature" and "drop_point" are temperatures, unlike "drop_in_melting_point".
_CHANGE = re.compile(
    r"\b(shift|depression|elevation|increase|decrease|increment|rise|drop|change|reduction|gain|lag|bias|variation"
    r"|(half|band)?width|breadth|broadness|broadening|spread|span|gap)s?\b(?! (temp|temperature|point)\b)"
)
# An interval's size is a difference. Its ends are temperatures, and so is a range in which a material is used.
_INTERVAL = re.compile(r"\b(range|window|interval|ci\d*)\b")
_PLACE = re.compile(
    r"\b(min|minimum|max|maximum|low|lower|lo|high|upper|hi|start|end|onset|endset|from|to|limit|mid|midpoint"
    r"|cent(re|er)|service|operating|working|use)\b"
)


@lru_cache(maxsize=4096)
def is_difference(name: str) -> bool:
    """Whether a snake-cased name stands for a difference, a spread or an error, which converts without an offset.

    >>> [is_difference(name) for name in ("delta_tg", "tg_std", "supercooling", "tg_tan_delta", "tg_range_start")]
    [True, True, True, False, False]
    """
    words = _LANDMARK.sub("landmark", name.lower().replace("_", " "))
    is_interval = _INTERVAL.search(words) and not _PLACE.search(words)
    return bool(is_interval or _ALWAYS.search(words) or _CHANGE.search(words))
