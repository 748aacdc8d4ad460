"""Large stores for timing, derived from a small real one. Ingesting a million polymers would take hours."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unipoly_store.api import PolymerStore
from unipoly_store.vectors.rows import matrix

NEIGHBOURS = 10


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


class Variants:
    """Makes new vectors that are spread as real ones are.

    Each starts at a real vector, moves part of the way to one of its neighbours, and adds part of the difference
    between two other neighbouring polymers, as if a building block had been swapped.
    """

    def __init__(self, real: np.ndarray) -> None:
        self.real = unit(real)
        self.random = np.random.default_rng(0)
        ranked = (np.argpartition(-(self.real @ row), NEIGHBOURS + 1)[: NEIGHBOURS + 1].copy() for row in self.real)
        self.neighbours = np.array([rows[rows != own][:NEIGHBOURS] for own, rows in enumerate(ranked)])

    def draw(self) -> np.ndarray:
        """Return one variant of each real vector."""
        own = np.arange(len(self.real))
        return unit(self.real + self._step(own) - self._step(self.random.permutation(own)))

    def _step(self, rows: np.ndarray) -> np.ndarray:
        towards = self.neighbours[rows, self.random.integers(NEIGHBOURS, size=len(rows))]
        return self.random.random((len(rows), 1), np.float32) * (self.real[towards] - self.real[rows])


def enlarge(source: Path, target: Path, size: int, *, vectors_only: bool) -> PolymerStore:
    """Copy a store and repeat its polymers under new ids until it holds ``size``. The copies have no measurements.

    With ``vectors_only``, the copies get varied ``fused`` vectors, and no other vector, caption or conformer is kept.
    """
    shutil.rmtree(target, ignore_errors=True)
    store = PolymerStore(shutil.copytree(source, target))
    with store.write() as transaction:
        ids = transaction.state.table("polymers", ["polymer_id"])[0].to_pylist()
        tables = {name: transaction.state.rows(name, ids) for name in ("polymers", "entries", "embeddings")}
        variants = None
        if vectors_only:
            tables["embeddings"] = tables["embeddings"].select(["polymer_id", "fused"])
            variants = Variants(matrix(tables["embeddings"]["fused"]))
            for name in ("caption", "atomic_numbers", "positions"):
                tables["polymers"] = _with(tables["polymers"], name, pa.nulls(len(ids)))
        for name, table in tables.items():
            batches = _copies(table, size, variants if name == "embeddings" else None)
            transaction.overwrite(name, pa.RecordBatchReader.from_batches(table.schema, batches))
    return store


def _copies(table: pa.Table, size: int, variants: Variants | None) -> Iterator[pa.RecordBatch]:
    yield from table.to_batches()
    for start in range(len(table), size, len(table)):
        copy = table
        for name in {"polymer_id", "key"} & set(table.column_names):
            copy = _with(copy, name, pc.binary_join_element_wise(table[name], str(start), "-"))
        if variants is not None:
            vectors = variants.draw()
            copy = _with(copy, "fused", pa.FixedSizeListArray.from_arrays(vectors.ravel(), vectors.shape[1]))
        yield from copy[: size - start].to_batches()


def _with(table: pa.Table, name: str, values: pa.Array) -> pa.Table:
    field = table.schema.field(name)
    return table.set_column(table.column_names.index(name), field, values.cast(field.type))
