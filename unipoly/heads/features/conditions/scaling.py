"""All of a head's conditions as blocks of scaled columns."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from unipoly.heads.features.conditions.categories import CategoryCoder
from unipoly.heads.features.conditions.molecules import MoleculeCoder
from unipoly.heads.features.conditions.numbers import NumberCoder
from unipoly.heads.features.inputs import Inputs
from unipoly.labels.conditions import Variable

Coder = NumberCoder | CategoryCoder | MoleculeCoder
CODERS: dict[str, type[Coder]] = {"number": NumberCoder, "category": CategoryCoder, "molecule": MoleculeCoder}


@dataclass(frozen=True)
class ConditionScaling:
    """A coder for each condition, learned from the training rows."""

    coders: list[Coder] = field(default_factory=list)

    @classmethod
    def of(cls, inputs: Inputs, variables: Sequence[Variable]) -> "ConditionScaling":
        """Learn how to code these conditions."""
        return cls([CODERS[variable.type].of(variable, _column(inputs, variable)) for variable in variables])

    @property
    def variables(self) -> tuple[Variable, ...]:
        """The conditions, as they were given."""
        return tuple(coder.variable for coder in self.coders)

    @property
    def typical(self) -> dict[str, float | str | None]:
        """What stands in for each condition where it is unset."""
        return {coder.name: coder.typical for coder in self.coders}

    def __call__(self, inputs: Inputs) -> list[np.ndarray]:
        """A block [rows, columns] for each condition that varied in training."""
        blocks = [coder(_column(inputs, coder.variable)) for coder in self.coders]
        return [block for block in blocks if block.shape[1]]


def _column(inputs: Inputs, variable: Variable) -> np.ndarray:
    """A condition that is not among the inputs is unset in every row."""
    column = inputs.conditions.get(variable.name, np.full(len(inputs), None))
    return np.asarray(column, dtype=float if variable.type == "number" else object)
