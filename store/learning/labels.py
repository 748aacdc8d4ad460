"""Labels: the median of the chosen measurements of each polymer, under each set of conditions."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
from duckdb import DuckDBPyRelation

from unipoly.labels.conditions import Variable
from unipoly.labels.target import Target
from unipoly_store.learning.conditions import Value, values_in
from unipoly_store.schemas.properties import Property
from unipoly_store.schemas.settings import decode_setting
from unipoly_store.storage.state import State
from unipoly_store.views.connection import Connection, connect, user_sql
from unipoly_store.views.definitions import DISTINCT_VALUES, IS_EXACT, MEDIAN, literal
from unipoly_store.views.interrupt import interruptible

Sample = tuple[str, tuple[Value, ...]]
"""A polymer's id, and its value of each variable."""

_CHOSEN = """
CREATE TABLE chosen AS FROM offered ANTI JOIN (FROM stored_components WHERE mass_fraction IS NULL) USING (polymer_id)
"""
_MEDIANS = f"""
SELECT polymer_id, state, median FROM (
    SELECT polymer_id, state, {MEDIAN} AS median
    FROM chosen JOIN states USING (setting) JOIN stored_properties USING (property) GROUP BY polymer_id, state, log
) JOIN (
    SELECT polymer_id, state, min((source_id, coalesce(sheet, ''), source_row)) AS place
    FROM stored_reports JOIN states USING (setting) WHERE property = $1 GROUP BY ALL
) USING (polymer_id, state) ORDER BY place, polymer_id, state
"""


@dataclass(frozen=True)
class Labels:
    """One property's labels, in the order in which the files gave them. With no variables, each polymer has one."""

    target: Target
    variables: tuple[Variable, ...]
    samples: list[Sample]
    values: np.ndarray  # In the stored unit.

    @cached_property
    def ids(self) -> list[str]:
        """Each label's polymer."""
        return [polymer_id for polymer_id, _ in self.samples]

    def aligned(self, samples: Sequence[tuple[str | None, tuple[Value, ...]]]) -> np.ndarray:
        """The value of each sample, NaN where it has none."""
        return np.array([self._value_of.get(sample, np.nan) for sample in samples])

    @cached_property
    def _value_of(self) -> dict[tuple[str | None, tuple[Value, ...]], float]:
        return dict(zip(self.samples, self.values.tolist(), strict=True))

    def version(self) -> str:
        """A hash that changes with any polymer, condition, value or unit, and not with their order."""
        lines = (f"{name}{state or ''} {value:.10g}" for (name, state), value in self._value_of.items())
        return digest([repr((self.target.unit, self.target.log)), *sorted(lines)])


def read_labels(state: State, entry: Property, where: str | None = None, variables: Sequence[Variable] = ()) -> Labels:
    """A label for each polymer and each set of values of ``variables``. Other conditions are not told apart."""
    with chosen_measurements(state, entry, where) as connection:
        settings = [
            setting for (setting,) in connection.sql("SELECT DISTINCT setting FROM chosen ORDER BY 1").fetchall()
        ]
        stated = [values_in(decode_setting(setting), variables) if variables else () for setting in settings]
        number_of = {values: number for number, values in enumerate(dict.fromkeys(stated))}
        columns = {
            "setting": pa.array(settings, pa.string()),
            "state": pa.array(map(number_of.get, stated), pa.int64()),
        }
        connection.register("states", pa.table(columns))
        rows = connection.sql(_MEDIANS, params=[entry.name]).to_arrow_table()
    samples = zip(
        rows["polymer_id"].to_pylist(), map(list(number_of).__getitem__, rows["state"].to_pylist()), strict=True
    )
    return Labels(target_of(entry), tuple(variables), list(samples), rows["median"].to_numpy())


@contextmanager
def chosen_measurements(state: State, entry: Property, where: str | None) -> Iterator[Connection]:
    """A connection whose table ``chosen`` has a property's measurements that can be learned from.

    Bounds such as ``>300`` are left out, and so are copolymers of unknown shares.
    """
    with connect(state, *([] if where else ["property_stats", "components"])) as connection:
        with _offered(connection, state, entry, where) as offered:
            offered.select("polymer_id, property, value, setting").create_view("offered")
            interruptible(connection, lambda: connection.execute(_CHOSEN))
        yield connection


@contextmanager
def _offered(connection: Connection, state: State, entry: Property, where: str | None) -> Iterator[DuckDBPyRelation]:
    if where:
        from unipoly_store.views.where.condition import Where
        from unipoly_store.views.where.stored import measurements_where

        with measurements_where(connection, state, entry, Where(where)) as rows:
            yield rows
    else:
        with user_sql("Reading the labels"):
            yield connection.sql(f"FROM {DISTINCT_VALUES} WHERE property = {literal(entry.name)} AND {IS_EXACT}")


def label_matrix(properties: Sequence[Labels], samples: Sequence[tuple[str | None, tuple[Value, ...]]]) -> np.ndarray:
    """Each sample's labels on the model's scale, [samples, properties]. NaN where it has none."""
    return np.column_stack([labels.target.to_model_scale(labels.aligned(samples)) for labels in properties])


def target_of(entry: Property) -> Target:
    """A stored property, as models learn it."""
    return Target(entry.name, entry.unit, entry.log, entry.possible)


def digest(lines: Sequence[str]) -> str:
    """A short hash of some text."""
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:16]
