"""One wide row for each polymer: what ``--where`` filters on and ``--show`` picks from."""

import itertools
import re
from collections.abc import Sequence

import pyarrow as pa

from unipoly.errors import UnipolyError
from unipoly_store.schemas.properties import BUILTIN
from unipoly_store.storage.state import State
from unipoly_store.views.connection import connect, user_sql
from unipoly_store.views.definitions import identifier, literal
from unipoly_store.views.embed import add_embed_function

_POLYMER_COLUMNS = ("names", "polymer_class", "formula", "caption", "caption_source", "spellings", "has_geometry")
_PREDICTED = {"": "value", "_lower": "lower", "_upper": "upper", "_in_domain": "in_domain"}
_MOST_SHOWN = 4
_ROWS_PER_CALL = 5_000  # Loading this many costs about as much as one call that loads its own few.
_MAX_ROWS_IN_MEMORY = 2_000_000


def matching_ids(state: State, where: str) -> pa.Array:
    """The polymers for which an SQL condition holds. It may name any column here, or query any view."""
    with connect(state) as connection, user_sql("--where"):
        add_embed_function(connection, state)
        rows = connection.sql(_overview_sql(state, where)[0]).filter(where)
        return rows.select("polymer_id").to_arrow_table()[0].combine_chunks()


def details(state: State, ids: Sequence[str | None], shown: Sequence[str]) -> pa.Table:
    """``polymer_id``, ``smiles``, ``name`` and the ``shown`` columns for each id, with units as field metadata."""
    if not _worth_loading_all(state, len(ids)):
        table, row_of = _load(state, shown, {polymer_id for polymer_id in ids if polymer_id})
    else:
        table, row_of = state.cached(("overview", *shown), lambda: _load(state, shown, None))
    return table.take(pa.array([row_of.get(polymer_id) for polymer_id in ids], pa.int64()))


def _worth_loading_all(state: State, wanted: int) -> bool:
    """Count a call. Once calls have cost as much as loading every row would, it is cheaper to keep those in memory."""
    calls, rows = next(state.cached("calls", itertools.count)), state.count("polymers")
    return rows <= _MAX_ROWS_IN_MEMORY and (wanted >= rows or calls >= 2 + rows // _ROWS_PER_CALL)


def shown_columns(state: State, show: Sequence[str] | None) -> list[str]:
    """Check the user's choice. By default: the built-in properties that have values, or else a few others."""
    if show is None:
        return state.cached("shown", lambda: _default_columns(state))
    other = {*_POLYMER_COLUMNS, *state.space.descriptor_names, *_predicted_columns(state)}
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
    words = set(re.findall(r"\w+", mentions.lower())) - set(state.catalog.properties)
    joins = {"properties": "properties"}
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


def _require_predictions(state: State, names: set[str]) -> None:
    for name in names - state.properties_in("predictions"):
        raise UnipolyError(f"No {name} is predicted yet. Run: unipoly-store predict --property {name} --all")


def _load(state: State, shown: Sequence[str], ids: set[str] | None) -> tuple[pa.Table, dict[str | None, int]]:
    query, views = _overview_sql(state, " ".join(shown))
    with connect(state, *views, ids=ids) as connection:
        columns = ", ".join(map(identifier, ["polymer_id", "smiles", "name", *shown]))
        table = connection.sql(f"SELECT {columns} {query}").to_arrow_table().combine_chunks()
    properties, predicted = state.catalog.properties, _predicted_columns(state)
    fields = []
    for field in table.schema:
        entry = properties.get(predicted[field.name][0] if field.name in predicted else field.name)
        has_unit = entry is not None and entry.unit and pa.types.is_floating(field.type)
        fields.append(field.with_metadata({"unit": entry.unit}) if entry and has_unit else field)
    row_of = {polymer_id: row for row, polymer_id in enumerate(table["polymer_id"].to_pylist())}
    return table.cast(pa.schema(fields)), row_of
