"""Taking a store's contents to other programs."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa

from unipoly.errors import UnipolyError
from unipoly.support.files import atomic_path
from unipoly_store.export.tables import heading, table_writer, write_table, write_workbook
from unipoly_store.overview.session import session
from unipoly_store.overview.wide import details, matching_ids, measured_columns
from unipoly_store.schemas.tables import VECTOR_COLUMNS
from unipoly_store.storage.database import Database
from unipoly_store.storage.state import State
from unipoly_store.vectors.rows import matrix, stored_jobs
from unipoly_store.views.definitions import view_definitions

_USE_SQL = "write a query with 'unipoly-store sql --output FILE'"


def export(
    store: Database,
    output: str | Path,
    *,
    view: str | None = None,
    vectors: Sequence[str] | None = None,
    where: str | None = None,
    snapshot: str | None = None,
) -> int:
    """Write polymers to a file, atomically, and return the number of rows. The suffix chooses the format.

    - ``.parquet``, ``.csv``, ``.tsv``, ``.json``, ``.xlsx``: each polymer with its names, property medians and any
      ``vectors``. A workbook also gets sheets of measurements and predictions, and of any conditions and components.
      With ``view``, they hold that SQL view instead, and ``vectors`` are those of each row's polymer.
    - ``.npz``: ``polymer_id``, ``smiles`` and a matrix for each of ``vectors`` (default: all).
    - ``.npy``: one matrix (default: fused). Its rows are those of any other export of the same polymers.
    - ``.sdf``: the conformers, with names and properties. Those of several units stand side by side in one record.

    ``where`` picks polymers as in ``search``.
    """
    state, path = store.read(snapshot), Path(output)
    suffix = path.suffix.lower()
    if unknown := set(vectors or ()) - set(VECTOR_COLUMNS):
        raise UnipolyError(f"There is no vector '{unknown.pop()}'. Choose from {', '.join(VECTOR_COLUMNS)}.")
    vectors = list(dict.fromkeys(vectors or ()))
    if vectors and suffix == ".sdf":
        raise UnipolyError("A .sdf file holds no vectors. Leave --vectors out, or write a .npz or .parquet file.")
    if where and view == "rejects":
        raise UnipolyError(f"--where picks polymers, and rejects belong to none. Leave it out, or {_USE_SQL}.")
    ids = state.table("polymers", ["polymer_id"])[0].to_pylist()
    if where:
        wanted = set(matching_ids(state, where).to_pylist())
        ids = [polymer_id for polymer_id in ids if polymer_id in wanted]
    if view is not None:
        table = _view(state, view, ids if where else None)
        write_table(_view_with_vectors(state, view, table, vectors) if vectors else table, path)
        return table.num_rows
    with atomic_path(path) as temporary:
        if suffix in (".npy", ".npz"):
            _write_arrays(state, ids, vectors, temporary)
        elif suffix == ".sdf":
            from unipoly_store.export.conformers import write_conformers

            return write_conformers(_polymers(state, ids, ()), stored_jobs(state, ids), temporary)
        elif suffix == ".xlsx":
            others = {name: _view(state, name, ids) for name in ("measurements", "predictions", "conditions")}
            others |= {"components": _view(state, "components", ids)} if state.count("components") else {}
            if not others["conditions"].num_rows:
                del others["conditions"]
            write_workbook({"polymers": _polymers(state, ids, vectors)} | others, temporary)
        else:
            table = _polymers(state, ids, vectors)
            # Parquet keeps units as metadata. In a text file they must be in the header to survive.
            named = table.rename_columns([heading(field) for field in table.schema])
            table_writer(path)(named if suffix in (".csv", ".tsv") else table, temporary)
    return len(ids)


def _view(state: State, view: str, ids: Sequence[str] | None) -> pa.Table:
    views = view_definitions(state.catalog)
    if view not in views:
        raise UnipolyError(f"There is no view '{view}'. Choose from {', '.join(views)}.")
    with session(state, view, ids=ids) as connection:
        return connection.table(view).to_arrow_table()


def _view_with_vectors(state: State, view: str, table: pa.Table, vectors: Sequence[str]) -> pa.Table:
    if "polymer_id" not in table.column_names:
        raise UnipolyError(
            f"The view {view} names no polymers, so it has no vectors. Leave --vectors out, or {_USE_SQL}."
        )
    others = [name for name in table.column_names if name not in VECTOR_COLUMNS]
    return _with_vectors(state, table.select(others), vectors)


def _polymers(state: State, ids: Sequence[str], vectors: Sequence[str]) -> pa.Table:
    kind = ["kind"] if state.count("components") else []
    table = details(state, ids, [*kind, "polymer_class", "formula", *measured_columns(state)])
    return _with_vectors(state, table, vectors)


def _with_vectors(state: State, table: pa.Table, vectors: Sequence[str]) -> pa.Table:
    for name in vectors:
        table = table.append_column(name, state.rows("embeddings", table["polymer_id"].to_pylist(), [name])[0])
    return table


def _write_arrays(state: State, ids: Sequence[str], vectors: Sequence[str], path: Path) -> None:
    single = path.suffix.lower() == ".npy"
    names = vectors or (["fused"] if single else VECTOR_COLUMNS)
    if single and len(names) > 1:
        raise UnipolyError("A .npy file holds one matrix. Name one vector, or write a .npz file.")
    arrays = {name: matrix(state.rows("embeddings", ids, [name])[0]) for name in names}
    with path.open("wb") as file:
        if single:
            np.save(file, arrays[names[0]])
        else:
            smiles = state.rows("polymers", ids, ["smiles"])[0].to_pylist()
            labels = {"polymer_id": np.array(ids, str), "smiles": np.array(smiles, str)}
            np.savez(file, allow_pickle=False, **labels, **arrays)
