"""All of a head's conditions as blocks of scaled columns."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from unipoly.heads.features.conditions.categories import CategoryCoder
from unipoly.heads.features.conditions.molecules import MoleculeCoder
from unipoly.heads.features.conditions.numbers import NumberCoder
from unipoly.heads.features.inputs import Inputs
from unipoly.heads.features.scalers import FURTHEST
from unipoly.labels.conditions import Variable
from unipoly.labels.polymers import number_distinct

Coder = NumberCoder | CategoryCoder | MoleculeCoder


@dataclass(frozen=True)
class ConditionScaling:
    """A coder for each condition, learned from the training rows."""

    coders: list[Coder] = field(default_factory=list)

    @classmethod
    def of(cls, inputs: Inputs, variables: Sequence[Variable]) -> "ConditionScaling":
        """Learn how to code these conditions."""
        return cls([_coder(inputs, variable) for variable in variables])

    @property
    def variables(self) -> tuple[Variable, ...]:
        """The conditions, as they were given."""
        return tuple(coder.variable for coder in self.coders)

    @property
    def typical(self) -> dict[str, float | str | None]:
        """What stands in for each condition where it is unset."""
        return {coder.name: coder.typical for coder in self.coders}

    def __call__(self, inputs: Inputs) -> list[np.ndarray]:
        """A block [rows, columns] for each condition that varied in training, then one for each molecule's contact."""
        blocks = [coder(column_of(inputs, coder.variable)) for coder in self.coders]
        molecules = [coder for coder in self.coders if isinstance(coder, MoleculeCoder)]
        blocks += [coder.contact(column_of(inputs, coder.variable), inputs.smiles) for coder in molecules]
        return [block for block in blocks if block.shape[1]]

    def numbers(self, inputs: Inputs) -> list[np.ndarray]:
        """A block [rows, forms] for each condition that is a number."""
        coders = [coder for coder in self.coders if isinstance(coder, NumberCoder)]
        return [coder.in_forms(column_of(inputs, coder.variable)).clip(-FURTHEST, FURTHEST) for coder in coders]

    def series(self, inputs: Inputs) -> np.ndarray:
        """Number the sets of rows that differ in nothing but numbers, int [rows]."""
        columns = [column_of(inputs, coder.variable) for coder in self.coders if not isinstance(coder, NumberCoder)]
        return number_distinct(list(zip(inputs.smiles, *columns, strict=True)))[0]

    def judge(self, inputs: Inputs) -> tuple[np.ndarray, np.ndarray]:
        """How far outside training each row's conditions are, as a share of their range, and whether all are inside."""
        squares, inside = np.zeros(len(inputs)), np.ones(len(inputs), dtype=bool)
        for excess, is_inside in (coder.judge(column_of(inputs, coder.variable)) for coder in self.coders):
            squares, inside = squares + excess**2, inside & is_inside
        return np.sqrt(squares), inside


def _coder(inputs: Inputs, variable: Variable) -> Coder:
    column = column_of(inputs, variable)
    if variable.type == "molecule":
        return MoleculeCoder.of(variable, column, inputs.smiles)
    return NumberCoder.of(variable, column) if variable.type == "number" else CategoryCoder.of(variable, column)


def column_of(inputs: Inputs, variable: Variable) -> np.ndarray:
    """The values of a condition, [rows]. One that is not among the inputs is unset in every row."""
    column = inputs.conditions.get(variable.name, np.full(len(inputs), None))
    return np.asarray(column, dtype=float if variable.type == "number" else object)
