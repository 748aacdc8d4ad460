"""Conditions as plain columns of a feature matrix, the same for the training rows and for new ones."""

import logging
from collections import Counter
from collections.abc import Sequence

import numpy as np

from unipoly.labels.conditions import Variable
from unipoly_store.learning.asked import Needs
from unipoly_store.learning.conditions import Value, as_columns

logger = logging.getLogger(__name__)


class ConditionColumns:
    """A number as it is, and a column of ones and zeros for each value that any other condition had in training."""

    def __init__(self, variables: Sequence[Variable], trained: Sequence[tuple[Value, ...]]) -> None:
        self.variables, self._trained = tuple(variables), as_columns(trained, variables)

    def __call__(self, conditions: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        columns = {}
        for name, column in conditions.items():
            if column.dtype != object:
                columns[name] = column.astype(np.float32)
                continue
            texts = sorted(set(self._trained[name]) - {None})
            columns |= {f"{name}={text}": (column == text).astype(np.float32) for text in texts}
            if unseen := sorted(set(column) - {None, *texts}):
                logger.warning("No training row has %s=%s, so its columns for %s are all zero.", name, unseen[0], name)
        return columns

    def needs(self, subject: str) -> Needs:
        """What a model of these columns reads. A number's typical value is its median, a category's its commonest."""
        typical: dict[str, Value] = {}
        for variable in self.variables:
            column = self._trained[variable.name]
            if variable.type == "number":
                typical[variable.name] = float(np.nanmedian(column))
            elif variable.type == "category":
                typical[variable.name] = Counter(filter(None, column)).most_common(1)[0][0]
        optional = [
            each.name for each in self.variables if each.type == "molecule" and None in self._trained[each.name]
        ]
        return Needs(subject, self.variables, typical, optional)
