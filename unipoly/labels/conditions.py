"""A condition as models see it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np


@dataclass(frozen=True)
class Variable:
    """Something that a label depends on besides the polymer.

    Its column is float with NaN where it is unknown for a number, and otherwise objects with None. A molecule is its
    canonical SMILES, or just a name if its structure is not known. ``forms`` are the functions of a number in which
    properties tend to be linear: "linear", "log" and "reciprocal".
    """

    name: str
    type: Literal["number", "category", "molecule"]
    unit: str | None = None
    forms: tuple[str, ...] = ("linear",)


def optional_molecules(variables: Sequence[Variable], columns: Mapping[str, np.ndarray]) -> list[str]:
    """The second molecules that some rows have none of."""
    return [each.name for each in variables if each.type == "molecule" and None in set(columns[each.name])]
