"""The stored polymers and measurements that meet a condition."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager

import duckdb
import pyarrow as pa

from unipoly_store.schemas.properties import Property
from unipoly_store.schemas.settings import Setting, decode_setting
from unipoly_store.storage.state import State
from unipoly_store.views.connection import Connection
from unipoly_store.views.definitions import IS_EXACT, MEASUREMENTS_WITH_SETTINGS, identifier, literal
from unipoly_store.views.functions import add_embed_function
from unipoly_store.views.where import vocabulary as names
from unipoly_store.views.where.condition import Where
from unipoly_store.views.where.vocabulary import Meaning, Vocabulary
from unipoly_store.views.wide import property_columns, wide_joins

_OF_POLYMERS = (names.MEASURED, names.DESCRIPTOR)
_SETTING = "stored setting"  # With a space, as a user's condition or property may be called "setting".
_CIRCULAR = "predictions rest on the measurements that it would pick"


@contextmanager
def polymers_where(connection: Connection, state: State, where: Where) -> Iterator[duckdb.DuckDBPyRelation]:
    """The ids of the polymers that meet it. Where it speaks of a measurement, any one of the polymer's will do."""
    properties, vocabulary = list(state.catalog.properties.values()), Vocabulary()
    _add_polymer(vocabulary, state)
    vocabulary.add(names.prediction_names(properties))
    vocabulary.add(names.measurement_names(properties))
    _add_conditions(vocabulary, state, where)
    vocabulary.rule_out(names.RESULT_COLUMNS, "it is a column of the result of predict. Write predicted_tg_lower or so")
    query = "FROM polymers" + wide_joins(state, vocabulary.among(where.words, *_OF_POLYMERS, names.PREDICTED))[0]
    if wanted := vocabulary.among(where.words, names.MEASUREMENT, names.CONDITION):
        columns = ", ".join(map(identifier, {"polymer_id", "property", *wanted}))
        query += (
            f" LEFT JOIN (SELECT {columns} {_measurements(connection, state, vocabulary, where)}) USING (polymer_id)"
        )
    add_embed_function(connection, state)
    with where.sql(vocabulary) as condition:
        yield connection.sql(query).filter(condition).select("polymer_id")


@contextmanager
def measurements_where(
    connection: Connection, state: State, entry: Property, where: Where
) -> Iterator[duckdb.DuckDBPyRelation]:
    """``polymer_id``, ``property``, ``value`` and ``setting`` of the property's exact measurements that meet it."""
    vocabulary = Vocabulary()
    vocabulary.add(names.measurement_names(_alike(state, entry)))
    _add_polymer(vocabulary, state)
    _add_conditions(vocabulary, state, where)
    predicted = [*names.prediction_names(state.catalog.properties.values()), *names.RESULT_COLUMNS, "predictions"]
    vocabulary.rule_out(predicted, _CIRCULAR)
    if "predictions" in where.words - vocabulary.names.keys():
        raise vocabulary.unknown("predictions")
    joins = wide_joins(state, vocabulary.among(where.words, *_OF_POLYMERS))[0]
    query = f"{_measurements(connection, state, vocabulary, where)} JOIN polymers USING (polymer_id){joins}"
    add_embed_function(connection, state)
    with where.sql(vocabulary) as condition:
        rows = connection.sql(f"{query} WHERE property = {literal(entry.name)} AND {IS_EXACT}").filter(condition)
        yield rows.select(f"polymer_id, property, value, {identifier(_SETTING)} AS setting")


def _alike(state: State, entry: Property) -> list[Property]:
    """This property first. One condition may serve several, so a unit that fits another is no mistake."""
    return [entry, *(other for other in state.catalog.properties.values() if other.name != entry.name)]


def _add_polymer(vocabulary: Vocabulary, state: State) -> None:
    vocabulary.add(names.polymer_names())
    vocabulary.add(names.measured_names(property_columns(state)))
    vocabulary.add(dict.fromkeys(state.space.descriptor_names, Meaning(names.DESCRIPTOR)))


def _add_conditions(vocabulary: Vocabulary, state: State, where: Where) -> None:
    """A condition that the registry gives no unit is read in the one that most of its settings have."""
    known = names.condition_names()
    if where.words - vocabulary.names.keys():
        stated = Counter((each.name, each.unit, each.text is not None) for s in _settings(state).values() for each in s)
        for (name, unit, is_text), _ in stated.most_common():
            is_fixed = name in known and known[name].unit is not None
            vocabulary.add({name: known[name] if is_fixed else Meaning(names.CONDITION, name, unit, is_text)})
    vocabulary.add(known)


def _settings(state: State) -> dict[str, Setting]:
    def read() -> dict[str, Setting]:
        return {text: decode_setting(text) for text in state.table("reports", ["setting"])[0].unique().to_pylist()}

    return state.cached("settings", read)


def _measurements(connection: Connection, state: State, vocabulary: Vocabulary, where: Where) -> str:
    """A FROM clause with a row for each measurement, and a column for each condition that is named."""
    rows = f"FROM (SELECT * RENAME (setting AS {identifier(_SETTING)}) FROM ({MEASUREMENTS_WITH_SETTINGS}))"
    if not (wanted := vocabulary.among(where.words, names.CONDITION)):
        return rows
    settings = _settings(state)
    columns = {name: condition_column(settings.values(), vocabulary.names[name]) for name in wanted}
    connection.register("named_conditions", pa.table({_SETTING: pa.array(settings, pa.string()), **columns}))
    return f"{rows} JOIN named_conditions USING ({identifier(_SETTING)})"


def condition_column(settings: Collection[Setting], meaning: Meaning) -> pa.Array:
    """What each setting says of one condition. Null where it says nothing, or says it in another unit."""
    stated = (next((each for each in setting if each.name == meaning.subject), None) for setting in settings)
    if meaning.is_text:
        return pa.array([each and each.text for each in stated], pa.string())
    return pa.array([each.number if each and each.unit == meaning.unit else None for each in stated], pa.float64())
