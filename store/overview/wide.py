"""One wide row for each polymer: what ``--where`` filters on and ``--show`` picks from."""

import itertools
import re
from collections.abc import Sequence

import pyarrow as pa

from unipoly.errors import UnipolyError
from unipoly_store.learning.stored import fresh_properties
from unipoly_store.overview.embed import add_embed_function
from unipoly_store.overview.session import session
from unipoly_store.schemas.properties import BUILTIN
from unipoly_store.storage.state import State
from unipoly_store.views.connection import user_sql
from unipoly_store.views.definitions import identifier, literal
from unipoly_store.views.interrupt import interruptible

_POLYMER_COLUMNS = (
    "names",
    "polymer_class",
    "formula",
    "caption",
    "caption_source",
    "spellings",
    "has_geometry",
    "kind",
    "polymer_classes",
)
_PREDICTED = {"": "value", "_lower": "lower", "_upper": "upper", "_in_domain": "in_domain"}
_VARIES = "_varies_with"
_MOST_SHOWN = 4
_ROWS_PER_CALL = 5_000  # Loading this many costs about as much as one call that loads its own few.
_MAX_ROWS_IN_MEMORY = 2_000_000


def matching_ids(state: State, where: str) -> pa.Array:
    """The polymers for which an SQL condition holds. It may name any column here, or query any view."""
    with session(state, query=where) as connection, user_sql("--where"):
        add_embed_function(connection, state)
        rows = connection.sql(_overview_sql(state, where)[0]).filter(where)
        return interruptible(connection, rows.select("polymer_id").to_arrow_table)[0].combine_chunks()


def details(state: State, ids: Sequence[str | None], shown: Sequence[str]) -> pa.Table:
    """``polymer_id``, ``smiles``, ``name`` and the ``shown`` columns for each id, with units as field metadata.

    Where any of a property's medians is over several conditions, ``PROPERTY_varies_with`` follows it and names them.
    """
    if not _worth_loading_all(state, len(ids)):
        table, row_of = _load(state, shown, {polymer_id for polymer_id in ids if polymer_id})
    else:
        table, row_of = state.cached(("overview", *shown), lambda: _load(state, shown, None))
    table = table.take(pa.array([row_of.get(polymer_id) for polymer_id in ids], pa.int64()))
    unused = (name for name in table.column_names if name.endswith(_VARIES) and name not in shown)
    return table.drop_columns([name for name in unused if table[name].null_count == table.num_rows])


def _worth_loading_all(state: State, wanted: int) -> bool:
    """Count a call. Once calls have cost as much as loading every row would, it is cheaper to keep those in memory."""
    calls, rows = next(state.cached("calls", itertools.count)), state.count("polymers")
    return rows <= _MAX_ROWS_IN_MEMORY and (wanted >= rows or calls >= 2 + rows // _ROWS_PER_CALL)


def shown_columns(state: State, show: Sequence[str] | None) -> list[str]:
    """Check the user's choice. By default: the built-in properties that have values, or else a few others."""
    if show is None:
        return state.cached("shown", lambda: [_own_name(state, name) for name in _default_columns(state)])
    other = {
        *_POLYMER_COLUMNS,
        *state.space.descriptor_names,
        *_predicted_columns(state),
        *(_own_name(state, name) for name in state.catalog.properties),
    }
    wanted = [name.strip().lower() for name in show if name.strip().lower() not in ("polymer_id", "smiles", "name")]
    return list(dict.fromkeys(name if name in other else state.find_property(name).name for name in wanted))


def _default_columns(state: State) -> list[str]:
    measured = state.properties_in("reports")
    custom = list(state.catalog.custom_properties)
    built_in = [name for name in BUILTIN if name in measured]
    return (built_in + custom if len(custom) <= _MOST_SHOWN else built_in or custom)[:_MOST_SHOWN]


def _predicted_columns(state: State) -> dict[str, tuple[str, str]]:
    """``predicted_tg``, ``predicted_tg_lower`` and so on, each with its property and its column in ``predictions``."""
    return {
        f"predicted_{name}{suffix}": (name, column)
        for name in state.catalog.properties
        for suffix, column in _PREDICTED.items()
    }


def _overview_sql(state: State, mentions: str) -> tuple[str, list[str]]:
    """The query and its views. Descriptors and predictions are joined only where they are mentioned."""
    own = {name: _own_name(state, name) for name in state.catalog.properties}
    words = set(re.findall(r"\w+", mentions.lower())) - set(own.values())
    medians = ", ".join(f"{identifier(name)} AS {identifier(alias)}" for name, alias in own.items())
    joins = {"properties": f"(SELECT polymer_id, {medians} FROM properties)"}
    if varying := [name for name, alias in own.items() if alias + _VARIES in words]:
        lists = ", ".join(
            f"any_value(varies_with) FILTER (property = {literal(name)}) AS {identifier(own[name] + _VARIES)}"
            for name in varying
        )
        joins["property_stats"] = f"(SELECT polymer_id, {lists} FROM property_stats GROUP BY polymer_id)"
    if descriptors := [name for name in state.space.descriptor_names if name in words]:
        joins["descriptors"] = f"(SELECT polymer_id, {', '.join(map(identifier, descriptors))} FROM descriptors)"
    predicted = {name: origin for name, origin in _predicted_columns(state).items() if name in words}
    if predicted:
        _require_predictions(state, {name for name, _ in predicted.values()})
        columns = ", ".join(
            f"any_value({column}) FILTER (property = {literal(name)}) AS {identifier(alias)}"
            for alias, (name, column) in predicted.items()
        )
        joins["predictions"] = f"(SELECT polymer_id, {columns} FROM predictions GROUP BY polymer_id)"
    query = "FROM polymers" + "".join(f" LEFT JOIN {relation} USING (polymer_id)" for relation in joins.values())
    return query, ["polymers", *joins]


def _own_name(state: State, name: str) -> str:
    """A property's column. A user's own ``predicted_tg`` gives way to the predictions of a head for ``tg``."""
    if not name.startswith("predicted_") or name not in _predicted_columns(state):
        return name
    target = _predicted_columns(state)[name][0]
    has_head = any(head.startswith(f"{target}:") for head in state.catalog.heads)
    return f"{name}_value" if has_head or target in state.properties_in("predictions") else name


def measured_columns(state: State) -> list[str]:
    """The column of each property that has values."""
    measured = state.properties_in("reports")
    return [_own_name(state, name) for name in state.catalog.properties if name in measured]


def _has_settings(state: State) -> bool:
    reports = state.dataset("reports")
    return state.cached("has settings", lambda: reports is not None and reports.count_rows("setting != '[]'") > 0)


def _require_predictions(state: State, names: set[str]) -> None:
    for name in names - set(fresh_properties(state)):
        fix = f"unipoly-store predict --property {name} --all"
        if name in state.properties_in("predictions"):
            raise UnipolyError(f"The predictions of {name} are out of date. Train it again, then run: {fix}")
        raise UnipolyError(f"No {name} is predicted yet. Run: {fix}")


def _load(state: State, shown: Sequence[str], ids: set[str] | None) -> tuple[pa.Table, dict[str | None, int]]:
    properties = {_own_name(state, name): entry for name, entry in state.catalog.properties.items()}
    beside = ([name, name + _VARIES] if name in properties and _has_settings(state) else [name] for name in shown)
    shown = [name for names in beside for name in names]
    query, views = _overview_sql(state, " ".join(shown))
    with session(state, *views, ids=ids) as connection:
        columns = ", ".join(map(identifier, ["polymer_id", "smiles", "name", *shown]))
        table = connection.sql(f"SELECT {columns} {query}").to_arrow_table().combine_chunks()
    predicted = {alias: state.catalog.properties[name] for alias, (name, _) in _predicted_columns(state).items()}
    fields = []
    for field in table.schema:
        entry = properties.get(field.name) or predicted.get(field.name)
        has_unit = entry is not None and entry.unit and pa.types.is_floating(field.type)
        fields.append(field.with_metadata({"unit": entry.unit}) if entry and has_unit else field)
    row_of = {polymer_id: row for row, polymer_id in enumerate(table["polymer_id"].to_pylist())}
    return table.cast(pa.schema(fields)), row_of
