"""Naming what is damaged in a store: for ``check``, and in place of whatever a library raises on a damaged file."""

import errno
import functools
import inspect
import os
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, TypeVar

from unipoly.errors import UnipolyError
from unipoly.support.extras import naming_what_to_install
from unipoly_store.storage.database import Database
from unipoly_store.storage.disk.checksums import faults
from unipoly_store.storage.errors import DamageError, ScanError, is_failure
from unipoly_store.storage.integrity import failure, table_damage
from unipoly_store.storage.mirror import mirror_damage
from unipoly_store.storage.models import model_damage
from unipoly_store.storage.snapshot_files import snapshot_catalogs, snapshot_damage
from unipoly_store.storage.state import State

Store = TypeVar("Store", bound=type[Database])


def naming_damage(store_class: Store) -> Store:
    """Have every method that this class defines raise a ``DamageError`` where it fails because of damage.

    Where it fails for lack of an optional library, it names that.
    """
    for name, method in list(vars(store_class).items()):
        if inspect.isfunction(method):
            setattr(store_class, name, _naming_damage(method))
    return store_class


def _naming_damage(method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def guarded(store: Database, *arguments: Any, **options: Any) -> Any:
        try:
            with naming_what_to_install():
                return method(store, *arguments, **options)
        except BaseException as error:
            if _may_be_damage(error, store) and (damage := _cause(error, store.read(options.get("snapshot")))):
                raise damage from error
            if isinstance(error, ScanError):
                raise UnipolyError(f"{error} Try again, or run 'unipoly-store check'.") from error
            raise

    return guarded


def _may_be_damage(error: BaseException, store: Database) -> bool:
    if (
        isinstance(error, OSError)
        and isinstance(error.filename, str)
        and store.path not in Path(error.filename).parents
    ):
        return False
    explained = isinstance(error, UnipolyError | MemoryError | PermissionError | BrokenPipeError)
    return is_failure(error) and not explained and os.strerror(errno.ENOSPC) not in str(error) and store.exists


def _cause(error: BaseException, state: State) -> DamageError | None:
    """The damage that an error points to, or else any. The tables that it names are read first."""
    names = sorted(state.catalog.tables, key=lambda name: name not in str(error))
    tables = (table_damage(state, name) for name in names)
    models = (model_damage(state.path, space) for space in state.catalog.spaces.values())
    heads = (_head_damage(state, name) for name in state.catalog.heads)
    return next(filter(None, chain(tables, models, heads)), None)


def all_damage(store: Database) -> Iterator[DamageError]:
    """Read every byte that the catalog refers to, and verify the files of each snapshot."""
    try:
        state = store.read()
    except DamageError as damage:
        yield damage
        return
    found = [table_damage(state, name) or mirror_damage(state, name) for name in state.catalog.tables]
    found += [_head_damage(state, name) for name in state.catalog.heads]
    found += [model_damage(state.path, space) for space in state.catalog.spaces.values()]
    yield from filter(None, found)
    for file, catalog in snapshot_catalogs(state).items():
        if catalog is None:
            yield snapshot_damage(state.path, file.stem)
        elif cause := next(_snapshot_faults(State(state.path, catalog), state), None):
            yield snapshot_damage(state.path, file.stem, cause)


def _snapshot_faults(saved: State, present: State) -> Iterator[str]:
    """What is wrong in the parts that a snapshot does not share with the present state."""
    for name, version in saved.catalog.tables.items():
        if version != present.catalog.tables.get(name) and (damage := table_damage(saved, name)):
            yield f"in its table {name}, {damage.cause}"
    for name, folder in saved.catalog.heads.items():
        if folder != present.catalog.heads.get(name) and (damage := _head_damage(saved, name)):
            yield f"in its head {name}, {damage.cause}"


def _head_damage(state: State, name: str) -> DamageError | None:
    folder = state.head_folder(name)
    causes = [f"{(folder / file).relative_to(state.path)} {fault}" for file, fault in faults(folder).items()]
    if not causes and failure(lambda: _read_head(state, name)):
        causes = [f"{folder.relative_to(state.path)} cannot be read"]
    return DamageError(state.path, f"head {name}", causes[0], "Train it again to replace it.") if causes else None


def _read_head(state: State, name: str) -> None:
    from unipoly_store.learning.saved import held_out, load_fitted, read_card

    card = read_card(state, name)
    load_fitted(state, card)
    held_out(state, card)
