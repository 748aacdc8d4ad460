"""A consistent, read-only view of every table."""

import itertools
import json
import secrets
from collections.abc import Callable, Collection, Hashable, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

import lance
import pyarrow as pa
import pyarrow.compute as pc

from unipoly.errors import UnipolyError
from unipoly_store.schemas.heads import CARD_FILE
from unipoly_store.schemas.properties import Property
from unipoly_store.schemas.tables import SCHEMAS, embeddings_schema
from unipoly_store.storage.catalog import Catalog, Space
from unipoly_store.storage.disk.tables import table_path
from unipoly_store.storage.errors import ScanError, first_line
from unipoly_store.storage.formats.registry import steps_from
from unipoly_store.storage.models import model_damage, model_path

T = TypeVar("T")

_COLD_LOOKUPS = 8
_ROWS_PER_LOOKUP = 10_000  # A larger table must be asked more often before loading its positions pays.
_MOST_POSITIONS = 2_000_000


class State:
    """The store as one catalog describes it. Later writes do not change what it returns.

    A store of an older format reads as if it were of the present one. The table name ``embeddings`` stands for the
    active model's table.
    """

    def __init__(self, path: Path, catalog: Catalog) -> None:
        self.path, self.catalog = path, catalog
        self._steps = steps_from(catalog.format_version)
        self._memo: dict[Hashable, Any] = {}

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Keep something that is derived from this state for as long as the state is in use."""
        if key not in self._memo:
            self._memo[key] = compute()
        return self._memo[key]

    @property
    def space(self) -> Space:
        """The active model's vector space."""
        if self.catalog.active_space is None:
            raise UnipolyError(f"The store at {self.path} has no polymers yet. Run: unipoly-store ingest FILE")
        return self.catalog.spaces[self.catalog.active_space]

    def model_folder(self, space: Space | None = None) -> Path:
        """The store's own copy of a space's model. A damaged one is refused, as it would give other vectors."""
        space = space or self.space
        if ("whole model", space.model_id) not in self._memo and (damage := model_damage(self.path, space)):
            raise damage
        return self.cached(("whole model", space.model_id), lambda: model_path(self.path, space.model_id))

    def table_folder(self, name: str) -> Path:
        return table_path(self.path, self.table_name(name), self.catalog.format_version)

    def head_folder(self, name: str) -> Path:
        return self.path / "heads" / self.catalog.heads[name]

    def head_card(self, name: str) -> dict[str, Any]:
        """A head's card, in the present format."""
        card = json.loads((self.head_folder(name) / CARD_FILE).read_bytes())
        for step in self._steps:
            card = step.head_card(card, self.catalog)
        return card

    def find_property(self, name: str) -> Property:
        """The property of this name or alias, in any letter case."""
        known = self.catalog.properties
        wanted = "_".join(name.lower().replace("-", " ").split())
        for entry in known.values():
            if wanted == entry.name or wanted in entry.aliases:
                return entry
        close = get_close_matches(wanted, known, n=3)
        fix = f"Did you mean {' or '.join(close)}?" if close else "'unipoly-store info' lists them."
        raise UnipolyError(f"The store has no property '{name}'. {fix}")

    def table_name(self, name: str) -> str:
        return self.space.table if name == "embeddings" and self.catalog.active_space else name

    def dataset(self, name: str) -> lance.LanceDataset | None:
        """The Lance dataset at this state's version, or None if nothing was ever written to it."""
        name = self.table_name(name)
        if name not in self.catalog.tables:
            return None
        return self.cached(("dataset", name), lambda: self._open(name))

    def is_outdated(self, name: str) -> bool:
        """Whether a later format has changed this table."""
        return any(name in step.tables for step in self._steps)

    def _open(self, name: str) -> lance.LanceDataset:
        """An outdated table is upgraded in memory, so that reading never writes."""
        try:
            dataset = lance.dataset(self.table_folder(name), version=self.catalog.tables[name])
            if not self.is_outdated(name):
                return dataset
            rows = dataset.to_table()
        except (OSError, ValueError) as error:
            raise ScanError(f"Could not open the table {name} in {self.path}: {first_line(error)}.") from error
        for step in self._steps:
            rows = step.tables[name](rows) if name in step.tables else rows
        return lance.write_dataset(rows, f"memory://{secrets.token_hex(8)}")

    def count(self, name: str) -> int:
        dataset = self.dataset(name)
        return 0 if dataset is None else self.cached(("count", name), dataset.count_rows)

    def table(self, name: str, columns: Sequence[str] | None = None, *, ids: Collection[str] | None = None) -> pa.Table:
        """Read a table, or its rows for the polymers ``ids``, in no set order."""
        dataset = self.dataset(name)
        if dataset is None:
            empty = SCHEMAS.get(name, embeddings_schema(1, 1)).empty_table()
            return empty.select(columns) if columns else empty
        return read_rows(dataset, columns, "polymer_id", ids)

    def properties_in(self, name: str) -> set[str]:
        """The properties that have rows in ``reports`` or ``predictions``."""
        return set(self.table(name, ["property"])["property"].unique().to_pylist())

    def rows(self, name: str, ids: Sequence[str], columns: Sequence[str] | None = None) -> pa.Table:
        """From a table with one row for each polymer, the rows for ``ids`` in that order."""
        needed = list(dict.fromkeys(["polymer_id", *columns])) if columns else None
        found = self.lookup(name, "polymer_id", set(ids), needed)
        aligned = found.take(pc.index_in(pa.array(ids, pa.string()), found["polymer_id"].combine_chunks()))
        return aligned.select(columns) if columns else aligned

    def lookup(self, name: str, key: str, values: Collection[str], columns: Sequence[str] | None) -> pa.Table:
        """The rows with these values of a unique column. Once asked often, it keeps each row's position in memory."""
        dataset = self.dataset(name)
        if dataset is None:
            return self.table(name, columns)
        calls, size = next(self.cached(("lookups", name, key), itertools.count)), self.count(name)
        if calls < _COLD_LOOKUPS + size // _ROWS_PER_LOOKUP or size > _MOST_POSITIONS:
            return read_rows(dataset, columns, key, values)
        position = self.cached(("positions", name, key), lambda: _positions(dataset, key))
        rows = pa.array(sorted(position[value] for value in values if value in position), pa.int64())
        return dataset.take(rows, list(columns) if columns else None)


def _positions(dataset: lance.LanceDataset, key: str) -> dict[str, int]:
    return {value: row for row, value in enumerate(dataset.to_table([key])[0].to_pylist())}


def read_rows(
    dataset: lance.LanceDataset, columns: Sequence[str] | None, key: str, values: Collection[str] | None
) -> pa.Table:
    """The rows whose ``key`` is one of ``values``, or all of them."""
    selection = list(columns) if columns else None
    if values is None:
        return dataset.to_table(selection)
    if len(values) <= 100 + dataset.count_rows() // 200:  # A longer list is quicker to match by hashing.
        return dataset.to_table(selection, filter=one_of(key, values))
    wanted = pc.is_in(dataset.to_table([key])[key], pa.array(list(values), pa.string()))
    return dataset.take(pc.indices_nonzero(wanted), selection)


def one_of(column: str, values: Collection[str]) -> pc.Expression:
    """A Lance filter in which quotes and backslashes stay text."""
    return pc.field(column).isin(pa.array(list(values), pa.string())) if values else pc.scalar(False)
