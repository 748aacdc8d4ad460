"""From stored settings to the columns that models read, and back to words."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from unipoly.labels.conditions import Variable
from unipoly_store.schemas.settings import ConditionValue, Setting

Value = float | str | None


def condition_of(variable: Variable) -> str:
    """Its condition's name. Where a condition comes in units that do not convert, each rarer one is ``name (unit)``."""
    return variable.name.partition(" (")[0]


def holds(variable: Variable, stated: ConditionValue) -> bool:
    """Whether a stated condition is a value of this variable."""
    if stated.name != condition_of(variable):
        return False
    return stated.number is None if variable.type != "number" else stated.text is None and stated.unit == variable.unit


def values_in(setting: Setting, variables: Sequence[Variable]) -> tuple[Value, ...]:
    """What a setting gives each variable, None where it says nothing."""
    found = ([each for each in setting if holds(variable, each)] for variable in variables)
    return tuple((each[0].number if each[0].text is None else each[0].text) if each else None for each in found)


def as_columns(rows: Sequence[tuple[Value, ...]], variables: Sequence[Variable]) -> dict[str, np.ndarray]:
    """``Inputs.conditions`` for rows of ``values_in``."""
    return {
        variable.name: np.array([row[place] for row in rows], float if variable.type == "number" else object)
        for place, variable in enumerate(variables)
    }


def in_words(row: Sequence[Value], variables: Sequence[Variable], typical: Mapping[str, Value] | None = None) -> str:
    """Such as "temperature=298.15 K; mn=50000 g/mol (typical)". Without ``typical``, what is unset is left out."""
    parts = []
    for variable, given in zip(variables, row, strict=True):
        value = (typical or {}).get(variable.name) if given is None else given
        if value is not None and not (isinstance(value, float) and math.isnan(value)):
            text = value if isinstance(value, str) else f"{value:.6g} {variable.unit or ''}".strip()
            parts.append(f"{condition_of(variable)}={text}" + (" (typical)" if given is None else ""))
        elif typical is not None and variable.type == "molecule":
            parts.append(f"{variable.name}=none")
    return "; ".join(parts)
