"""Which condition a header or key names, and how its cells are written."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from unipoly_store.reading.cells.text import plain_signs, snake_case
from unipoly_store.reading.cells.units import is_unit
from unipoly_store.reading.conditions.units import MOLAR_MASSES, amount_unit, stored_number
from unipoly_store.reading.headers.parsing import parse_header
from unipoly_store.schemas.conditions import CONDITIONS, Condition, find_condition

_LOG = re.compile(r"(?:log[ _]?10|log|lg|(?P<natural>ln))(?:[ _]*[(\[](?P<inner>[^()]+)[)\]]|[ _]*(?:of )?)", re.I)
_RECIPROCAL = re.compile(r"(1|1000|10\^3) ?/ ?T(?:emp\w*)?(?: ?[(\[/,].*)?", re.IGNORECASE)
_POWER = re.compile(r"[x×*/·]? ?10 ?(?:\^ ?\(?[-+]?|-)(\d)\)?|[x×] ?10(\d)(?!\d)")
_LOGGED = (*MOLAR_MASSES, "dp", "frequency", "shear_rate", "strain_rate", "time", "molality", "concentration")
_LONGEST_HEADER = 200


@dataclass(frozen=True)
class Spelling:
    """How cells give the condition ``name``. ``unit`` is that of a bare number, once ``form`` is undone.

    The number is ``factor * cell``, ``factor ** cell`` or ``factor / cell``. ``smiles`` says whether a text that is
    both a name and a SMILES, as CO is, is the latter. ``grouped`` says whether 1,234 is a thousand.
    """

    name: str
    unit: str | None = None
    form: Literal["linear", "log", "reciprocal"] = "linear"
    factor: float = 1.0
    smiles: bool | None = None
    grouped: bool | None = None

    @property
    def condition(self) -> Condition | None:
        return CONDITIONS.get(self.name)


@lru_cache(maxsize=4096)
def spell_header(header: str) -> Spelling:
    """Read "Temp(C)", "pressure_bar", "Mn ×10⁻³", "log Mw" or "salt (wt%)". An unregistered name is kept.

    >>> spell_header("Solvent (wt%)")
    Spelling(name='solvent_amount', unit='wt%', form='linear', factor=1.0, smiles=None, grouped=None)
    """
    text = plain_signs(header[:_LONGEST_HEADER])
    if match := _RECIPROCAL.fullmatch(text):
        return Spelling("temperature", "K", "reciprocal", 1.0 if match[1] == "1" else 1000.0)
    if match := _LOG.match(text):
        inner = _linear(f"{match['inner'] or ''} {text[match.end() :]}".strip())
        if inner.name in _LOGGED or (inner.name == "pressure" and "press" in text.lower()):
            return replace(inner, form="log", factor=2.718281828459045 if match["natural"] else 10.0)
    if match := _POWER.search(text):
        # "Mn × 10⁻³" and "Mn (10³ g/mol)" mean the same: the other sign would give no polymer.
        inner = _linear(re.sub(r"[(\[] *[)\]]", "", text.replace(match[0], " ")).strip())
        if inner.name in MOLAR_MASSES:
            return replace(inner, unit=inner.unit or "g/mol", factor=10.0 ** int(match[1] or match[2]))
    return _linear(text)


def _linear(text: str) -> Spelling:
    header = parse_header(text)
    says_smiles = "smiles" in text.lower() or None
    condition, unit = find_condition(header.name), header.unit
    if condition is None:
        condition, unit = _with_trailing_unit(header.name, unit)
    if condition is None:
        return Spelling(header.name, amount_unit(text) or unit, smiles=says_smiles)
    if condition.type == "molecule" and (amount_unit(text) or unit == "%" or _is_concentration(unit)):
        condition = CONDITIONS[f"{condition.name}_amount"]
    if condition.type != "number":
        return Spelling(condition.name, smiles=says_smiles)
    if condition.unit is None:
        unit = amount_unit(text) or unit
    elif unit is None and "%" in text:
        unit = "%"
    if unit is not None and condition.unit is not None and stored_number(condition.name, 1.0, unit) is None:
        # "P (Barrer)" is no pressure. The words in "Mn (PS standards)" are no unit.
        return Spelling(snake_case(text), unit) if unit and is_unit(unit) else Spelling(condition.name)
    return Spelling(condition.name, unit)


def _is_concentration(unit: str | None) -> bool:
    return unit is not None and (stored_number("salt_amount", 1.0, unit) or (0, ""))[1] in ("mol/L", "mol/kg", "g/L")


def _with_trailing_unit(name: str, unit: str | None) -> tuple[Condition | None, str | None]:
    """The condition in a name that ends in its unit, such as "pressure_bar", "freq_hz" or "tempC"."""
    words = snake_case(name).split("_")
    splits = [("_".join(words[:at]), words[at:]) for at in range(len(words) - 1, 0, -1)][:3]
    splits += [(name[:-1], [name[-1]])] if re.fullmatch("temp(erature)?[ckf]", name) else []
    for stem, rest in splits if unit is None else ():
        condition = find_condition(stem)
        if condition is None or not condition.unit or (stem in ("t", "p") and rest not in (["k"], ["bar"], ["atm"])):
            continue
        typed = "/".join(word for word in rest if word not in ("per", "in", "deg"))
        if typed not in ("min", "m") or condition.name == "time":
            typed = {"s/1": "1/s", "pct": "%"}.get(typed, typed)
            if typed and stored_number(condition.name, 1.0, typed):
                return condition, typed
    return None, unit
