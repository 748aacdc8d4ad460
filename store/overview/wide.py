"""One wide row for each polymer: what ``--where`` filters on and ``--show`` picks from."""

import itertools
from collections.abc import Collection, Sequence

import pyarrow as pa

from unipoly.errors import UnipolyError
from unipoly_store.learning.stored import fresh_properties
from unipoly_store.overview.session import session
from unipoly_store.schemas.properties import BUILTIN
from unipoly_store.storage.state import State
from unipoly_store.views.definitions import identifier
from unipoly_store.views.interrupt import interruptible
from unipoly_store.views.wide import POLYMER_COLUMNS, VARIES, prediction_columns, property_columns, wide_joins

_MOST_SHOWN = 4
_ROWS_PER_CALL = 5_000  # Loading this many costs about as much as one call that loads its own few.
_MAX_ROWS_IN_MEMORY = 2_000_000


def matching_ids(state: State, where: str) -> pa.Array:
    """The polymers for which a ``--where`` holds."""
    from unipoly_store.views.where.condition import Where
    from unipoly_store.views.where.stored import polymers_where

    condition = Where(where)
    _require_predictions(state, condition.words)
    with session(state, query=where) as connection, polymers_where(connection, state, condition) as rows:
        return interruptible(connection, rows.to_arrow_table)[0].unique()


def details(state: State, ids: Sequence[str | None], shown: Sequence[str]) -> pa.Table:
    """``polymer_id``, ``smiles``, ``name`` and the ``shown`` columns for each id, with units as field metadata.

    Where any of a property's medians is over several conditions, ``PROPERTY_varies_with`` follows it and names them.
    """
    if not _worth_loading_all(state, len(ids)):
        table, row_of = _load(state, shown, {polymer_id for polymer_id in ids if polymer_id})
    else:
        table, row_of = state.cached(("overview", *shown), lambda: _load(state, shown, None))
    table = table.take(pa.array([row_of.get(polymer_id) for polymer_id in ids], pa.int64()))
    unused = (name for name in table.column_names if name.endswith(VARIES) and name not in shown)
    return table.drop_columns([name for name in unused if table[name].null_count == table.num_rows])


def _worth_loading_all(state: State, wanted: int) -> bool:
    """Count a call. Once calls have cost as much as loading every row would, it is cheaper to keep those in memory."""
    calls, rows = next(state.cached("calls", itertools.count)), state.count("polymers")
    return rows <= _MAX_ROWS_IN_MEMORY and (wanted >= rows or calls >= 2 + rows // _ROWS_PER_CALL)


def shown_columns(state: State, show: Sequence[str] | None) -> list[str]:
    """Check the user's choice. By default: the built-in properties that have values, or else a few others."""
    if show is None:
        return state.cached("shown", lambda: _columns_of(state, _default_columns(state)))
    other = {*POLYMER_COLUMNS, *state.space.descriptor_names, *prediction_columns(state), *property_columns(state)}
    wanted = [name.strip().lower() for name in show if name.strip().lower() not in ("polymer_id", "smiles", "name")]
    return list(dict.fromkeys(name if name in other else state.find_property(name).name for name in wanted))


def _default_columns(state: State) -> list[str]:
    measured = state.properties_in("reports")
    custom = list(state.catalog.custom_properties)
    built_in = [name for name in BUILTIN if name in measured]
    return (built_in + custom if len(custom) <= _MOST_SHOWN else built_in or custom)[:_MOST_SHOWN]


def measured_columns(state: State) -> list[str]:
    """The column of each property that has values."""
    return _columns_of(state, state.properties_in("reports"))


def _columns_of(state: State, properties: Collection[str]) -> list[str]:
    return [name for name, entry in property_columns(state).items() if entry.name in properties]


def _has_settings(state: State) -> bool:
    reports = state.dataset("reports")
    return state.cached("has settings", lambda: reports is not None and reports.count_rows("setting != '[]'") > 0)


def _require_predictions(state: State, columns: Collection[str]) -> None:
    names = {name for alias, (name, _) in prediction_columns(state).items() if alias in columns}
    for name in sorted(names and names - set(fresh_properties(state))):
        fix = f"unipoly-store predict --property {name} --all"
        if name in state.properties_in("predictions"):
            raise UnipolyError(f"The predictions of {name} are out of date. Train it again, then run: {fix}")
        raise UnipolyError(f"No {name} is predicted yet. Run: {fix}")


def _load(state: State, shown: Sequence[str], ids: set[str] | None) -> tuple[pa.Table, dict[str | None, int]]:
    properties = property_columns(state)
    beside = ([name, name + VARIES] if name in properties and _has_settings(state) else [name] for name in shown)
    shown = [name for names in beside for name in names]
    _require_predictions(state, shown)
    joins, views = wide_joins(state, shown)
    with session(state, "polymers", *views, ids=ids) as connection:
        columns = ", ".join(map(identifier, ["polymer_id", "smiles", "name", *shown]))
        table = connection.sql(f"SELECT {columns} FROM polymers{joins}").to_arrow_table().combine_chunks()
    predicted = {alias: state.catalog.properties[name] for alias, (name, _) in prediction_columns(state).items()}
    fields = []
    for field in table.schema:
        entry = properties.get(field.name) or predicted.get(field.name)
        has_unit = entry is not None and entry.unit and pa.types.is_floating(field.type)
        fields.append(field.with_metadata({"unit": entry.unit}) if entry and has_unit else field)
    row_of = {polymer_id: row for row, polymer_id in enumerate(table["polymer_id"].to_pylist())}
    return table.cast(pa.schema(fields)), row_of
