"""The label of each polymer: the median of its chosen measurements."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from unipoly.labels.target import Target
from unipoly_store.schemas.properties import Property
from unipoly_store.storage.state import State
from unipoly_store.views.connection import connect, user_sql
from unipoly_store.views.definitions import literal, property_stats_sql

_FIRST_REPORTS = """
SELECT polymer_id, min((source_id, coalesce(sheet, ''), source_row)) AS place FROM stored_reports
WHERE property = {name} GROUP BY polymer_id
"""


@dataclass(frozen=True)
class Labels:
    """One property's labels, in the order in which the files gave them."""

    target: Target
    ids: list[str]
    values: np.ndarray  # In the stored unit.

    def targets(self) -> np.ndarray:
        """The values on the scale on which they are modelled."""
        return self.target.to_model_scale(self.values)

    def aligned(self, ids: Sequence[str | None]) -> np.ndarray:
        """The value of each of ``ids``, NaN where it has none."""
        return np.array([self._value_of.get(polymer_id, np.nan) for polymer_id in ids])

    @cached_property
    def _value_of(self) -> dict[str | None, float]:
        return dict(zip(self.ids, self.values.tolist(), strict=True))

    def version(self) -> str:
        """A hash that changes with any polymer, value or unit, and not with their order."""
        pairs = sorted(f"{polymer_id} {value:.10g}" for polymer_id, value in zip(self.ids, self.values, strict=True))
        return digest([repr((self.target.unit, self.target.log)), *pairs])


def read_labels(state: State, entry: Property, where: str | None = None) -> Labels:
    """Bounds such as ``>300`` are left out. ``where`` may name any column of ``measurements`` or ``polymers``."""
    name = literal(entry.name)
    with connect(state, *([] if where else ["property_stats"])) as connection, user_sql("--where"):
        stats = "property_stats"
        if where:
            offered = connection.sql(f"FROM measurements JOIN polymers USING (polymer_id) WHERE property = {name}")
            offered.filter(where).create_view("chosen")
            stats = f"({property_stats_sql('chosen')})"
        rows = connection.sql(
            f"SELECT polymer_id, median FROM {stats} JOIN ({_FIRST_REPORTS.format(name=name)}) USING (polymer_id) "
            f"WHERE property = {name} ORDER BY place, polymer_id"
        ).to_arrow_table()
    return Labels(target_of(entry), rows["polymer_id"].to_pylist(), rows["median"].to_numpy())


def label_matrix(properties: Sequence[Labels], ids: Sequence[str | None]) -> np.ndarray:
    """Each polymer's labels on the model's scale, [polymers, properties]. NaN where it has none."""
    return np.column_stack([labels.target.to_model_scale(labels.aligned(ids)) for labels in properties])


def target_of(entry: Property) -> Target:
    """A stored property, as models learn it."""
    return Target(entry.name, entry.unit, entry.log, entry.possible)


def digest(lines: Sequence[str]) -> str:
    """A short hash of some text."""
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:16]
