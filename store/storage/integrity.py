"""Finding out whether a table is whole."""

from collections.abc import Callable

import lance
import numpy as np
import pyarrow as pa

from unipoly_store.schemas.tables import VECTOR_COLUMNS
from unipoly_store.storage.disk.checksums import fault, faults, recorded
from unipoly_store.storage.disk.tables import INDEX_FOLDER, listed_versions, manifest_name, mirror_path, version_files
from unipoly_store.storage.errors import REPAIR, RESTORE, DamageError, first_line, is_failure
from unipoly_store.storage.state import State, one_of


def table_damage(state: State, name: str) -> DamageError | None:
    """Compare a table's files with their checksums, and read all of its rows and indexes."""
    folder = state.table_folder(name)
    if found := faulty_files(state, name):
        lost = [file for file in found if not file.startswith(INDEX_FOLDER) and not has_spare(state, name, file)]
        lost = [] if optimized_version(state, name) else lost
        file = next(iter(lost or found))
        cause = f"{(folder / file).relative_to(state.path)} {found[file]}"
        return DamageError(state.path, name, cause, RESTORE if lost else REPAIR)
    if failed := failure(lambda: _read_rows(_open(state, name))):
        return DamageError(state.path, name, f"its rows cannot be read ({failed})", RESTORE)
    if failed := failure(lambda: _ask_indexes(_open(state, name))):
        return DamageError(state.path, name, f"its index cannot be read ({failed})", REPAIR)
    return None


def faulty_files(state: State, name: str) -> dict[str, str]:
    """What is wrong with each of a table's files that is not as it was written."""
    folder = state.table_folder(name)
    found = faults(folder, [manifest_name(state.catalog.tables[name])])
    if not found:
        failure(lambda: found.update(faults(folder, version_files(folder, _open(state, name)))))
    return found


def has_spare(state: State, name: str, file: str) -> bool:
    """Whether the table that LanceDB sees still has this file as it was written."""
    expected = recorded(state.table_folder(name)).get(file)
    return expected is not None and not fault(mirror_path(state.path, name) / file, expected)


def optimized_version(state: State, name: str) -> int | None:
    """In format 1, LanceDB's ``optimize`` replaces a table's version by a later one. That one, if it has."""
    named, versions = state.catalog.tables[name], listed_versions(state.table_folder(name))
    replaced = state.catalog.format_version == 1 and named not in versions and max(versions, default=0) > named
    return versions[-1] if replaced else None


def failure(read: Callable[[], object]) -> str | None:
    """Why reading fails, if it does."""
    try:
        read()
    except BaseException as error:
        if not is_failure(error) or isinstance(error, MemoryError | PermissionError):
            raise
        return first_line(error)
    return None


def _open(state: State, name: str) -> lance.LanceDataset:
    """Afresh, so that nothing comes from a cache."""
    return lance.dataset(state.table_folder(name), version=state.catalog.tables[name])


def _read_rows(dataset: lance.LanceDataset) -> None:
    for batch in dataset.to_batches(batch_size=4096, batch_readahead=2):
        for column in set(VECTOR_COLUMNS) & set(batch.schema.names):
            if not np.isfinite(batch[column].flatten().to_numpy(zero_copy_only=False)).all():
                raise ValueError(f"{column} holds values that are not numbers")


def _ask_indexes(dataset: lance.LanceDataset) -> None:
    for column in (index.field_names[0] for index in dataset.describe_indices()):
        kind = dataset.schema.field(column).type
        if pa.types.is_fixed_size_list(kind):
            request = {"column": column, "q": np.ones(kind.list_size, np.float32), "k": 1}
            dataset.to_table(["_distance"], nearest=request)
        elif pa.types.is_string(kind):
            dataset.count_rows(one_of(column, dataset.head(1, columns=[column])[0].drop_null().to_pylist()))
