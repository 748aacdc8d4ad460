"""``--where`` for the rows of a result, whose polymers need not be stored."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unipoly.errors import UnipolyError
from unipoly.records import Job, has_several_units
from unipoly_store.learning.asked import Needs
from unipoly_store.learning.candidates import Candidate
from unipoly_store.learning.conditions import condition_of
from unipoly_store.learning.stored import fresh_properties
from unipoly_store.reading.cells.quantities import read_quantity, split_quantity
from unipoly_store.reading.cells.text import is_missing, shorten
from unipoly_store.reading.headers.parsing import parse_header
from unipoly_store.reading.rows import is_own
from unipoly_store.schemas.properties import Property
from unipoly_store.storage.state import State
from unipoly_store.views.connection import connect, sandbox
from unipoly_store.views.definitions import identifier
from unipoly_store.views.functions import add_embed_function
from unipoly_store.views.interrupt import interruptible
from unipoly_store.views.where import vocabulary as names
from unipoly_store.views.where.condition import AS_NUMBER, Where
from unipoly_store.views.where.vocabulary import Meaning, Vocabulary
from unipoly_store.views.wide import property_columns, wide_joins

logger = logging.getLogger(__name__)

_ROW = "row of the result"
_OF_CANDIDATES = ("input", "smiles", "name", "polymer_id", "source_row", "reason")


class CandidateFilter:
    """Says which rows of a result meet a condition. ``needs`` are those of the source that predicts.

    A name is first a column of the result, then a condition that the heads read, then one of the user's own columns,
    and then what it is in ``search``. What follows from the structure is computed for a polymer that is not stored.
    """

    def __init__(self, state: State, where: str, needs: Sequence[Needs], workers: int | None = None) -> None:
        self._state, self._where, self._needs, self._workers = state, Where(where), needs, workers
        self._warned: set[str] = set()

    def __call__(self, rows: pa.Table, candidates: Sequence[Candidate]) -> np.ndarray:
        """A mask over ``rows``, each of which is of one of the ``candidates``. With no rows, it only finds mistakes."""
        state, words = self._state, self._where.words
        vocabulary, places = self._vocabulary(rows.schema)
        columns = {name: rows[place] for name, place in places.items() if name in words or name == "property"}
        for name in set(vocabulary.among(words, names.RESULT)) - columns.keys():
            kind = pa.int64() if name == "source_row" else pa.string()
            columns[name] = pa.array([getattr(candidate, name) for candidate in candidates], kind)
        columns |= {name: self._condition(name, candidates) for name in vocabulary.among(words, names.CONDITION)}
        for name in self._where.texts_as_numbers(vocabulary):
            columns[name + AS_NUMBER] = self._numbers(rows.field(places[name]).name, columns[name])
        if wanted := vocabulary.among(words, names.POLYMER, names.MEASURED, names.DESCRIPTOR):
            columns |= self._of_polymers(wanted, candidates)
            self._warn_of_measured(vocabulary, candidates)
        with connect(state) if self._where.has_subquery or "similarity" in words else sandbox() as connection:
            add_embed_function(connection, state)
            if "predictions" in words:
                connection.execute("SET VARIABLE fresh = ?", [fresh_properties(state)])
            with self._where.sql(vocabulary) as condition:
                kept = connection.from_arrow(pa.table({_ROW: np.arange(len(rows)), **columns})).filter(condition)
                found = interruptible(connection, kept.select(identifier(_ROW)).to_arrow_table)[0]
        return np.isin(np.arange(len(rows)), found.to_numpy())

    def _vocabulary(self, schema: pa.Schema) -> tuple[Vocabulary, dict[str, int]]:
        """The names, and the place in ``schema`` of those that it holds."""
        state, vocabulary = self._state, Vocabulary()
        places = {field.name.lower(): at for at, field in enumerate(schema) if not is_own(field)}
        units = {field.name: (field.metadata or {}).get(b"unit", b"").decode() for field in schema}
        predicted = [Property(need.property, units.get(f"predicted_{need.property}")) for need in self._needs]
        wide = {name: meaning for name, meaning in names.prediction_names(predicted).items() if name in places}
        valued = Meaning(names.RESULT, by_property=tuple(predicted))
        for name in [name for name in (*places, *_OF_CANDIDATES) if name not in wide]:
            vocabulary.add({name: valued if name in ("value", "lower", "upper") else Meaning(names.RESULT)})
        vocabulary.add(wide)
        for variable in (each for need in self._needs for each in need.variables if each.name == condition_of(each)):
            meaning = Meaning(names.CONDITION, variable.name, variable.unit, variable.type != "number")
            vocabulary.add({variable.name: meaning})
        for at, field in enumerate(schema):
            if is_own(field) and (name := field.name.lower()) not in vocabulary.names:
                places[name] = at
                vocabulary.add({name: _own_meaning(field) if name in self._where.words else Meaning(names.OWN)})
        vocabulary.add(names.polymer_names())
        measured = state.cached("measured", lambda: state.properties_in("reports"))
        columns = property_columns(state)
        vocabulary.add(names.measured_names({name: each for name, each in columns.items() if each.name in measured}))
        vocabulary.add(dict.fromkeys(self._descriptor_names(), Meaning(names.DESCRIPTOR)))
        for name in columns:
            vocabulary.rule_out([name], f"no {name} is measured. Its prediction is predicted_{name}")
        vocabulary.rule_out(names.prediction_names(columns.values()), "that property is not predicted. Ask for it too")
        long_names = ("property", "value", "unit", "lower", "upper", "in_domain", "head")
        vocabulary.rule_out(long_names, "a row holds several properties. Write predicted_tg, predicted_tg_lower or so")
        vocabulary.rule_out(names.MEASUREMENT_COLUMNS, "it describes a measurement, and these rows are predictions")
        vocabulary.rule_out(names.condition_names(), "no head that is used here learned from that condition")
        return vocabulary, places

    def _descriptor_names(self) -> Sequence[str]:
        if self._state.catalog.active_space:
            return self._state.space.descriptor_names
        from unipoly.chem.descriptors.named import DESCRIPTOR_NAMES

        return DESCRIPTOR_NAMES

    def _condition(self, name: str, candidates: Sequence[Candidate]) -> pa.Array:
        """The value that was used: the candidate's own, or else the typical one."""
        need, variable = next((need, each) for need in self._needs for each in need.variables if each.name == name)
        values = [need.used(candidate)[need.variables.index(variable)] for candidate in candidates]
        return pa.array(values, pa.float64() if variable.type == "number" else pa.string(), from_pandas=True)

    def _of_polymers(self, wanted: Sequence[str], candidates: Sequence[Candidate]) -> dict[str, pa.Array]:
        ids = pa.array([candidate.polymer_id for candidate in candidates], pa.string())
        joins, views = wide_joins(self._state, wanted)
        with connect(self._state, "polymers", *views, ids=set(ids.drop_null().to_pylist())) as connection:
            every = connection.sql(f"FROM polymers{joins}")  # Without a store, it has no descriptors.
            held = [name for name in every.columns if name in ("polymer_id", *wanted)]
            stored = every.select(", ".join(map(identifier, held))).to_arrow_table()
        stored = stored.take(pc.index_in(ids, stored["polymer_id"].combine_chunks()))
        columns = dict(zip(stored.column_names[1:], stored.columns[1:], strict=True))
        new = [None if each.polymer_id or each.reason else each.key for each in candidates]
        facts = self._computed(list(dict.fromkeys(filter(None, new))), wanted)
        for name in wanted:
            values = [facts.get(key or "", {}).get(name) for key in new]
            if name not in columns:
                columns[name] = pa.array(values, pa.float32())
            elif any(value is not None for value in values):
                columns[name] = pc.if_else(ids.is_valid(), columns[name], pa.array(values, columns[name].type))
        return columns

    def _computed(self, keys: Sequence[str], wanted: Sequence[str]) -> dict[str, dict[str, Any]]:
        """What ``polymers`` and ``descriptors`` would say of these polymers."""
        from unipoly.chem.notations.registry import read_polymer
        from unipoly.featurise.features import features_of
        from unipoly.featurise.many import featurise_many

        facts: dict[str, dict[str, Any]] = {key: {} for key in keys}
        if "kind" in wanted:
            facts = {key: {"kind": read_polymer(key).kind if has_several_units(key) else "homopolymer"} for key in keys}
        if descriptors := [name for name in self._descriptor_names() if name in wanted]:
            for key, features in zip(keys, features_of(keys, self._workers), strict=True):
                facts[key] |= zip(descriptors, features.descriptors.select(descriptors).tolist(), strict=True)
        if {"formula", "polymer_class", "polymer_classes", "caption", "has_geometry"} & set(wanted):
            jobs = (Job.only(key, caption="caption" in wanted, conformer="has_geometry" in wanted) for key in keys)
            for key, record in zip(keys, featurise_many(jobs, self._workers), strict=True):
                said = {name: getattr(record, name) for name in ("formula", "polymer_class", "caption", "has_geometry")}
                facts[key] |= said | {"polymer_classes": list(filter(None, [record.polymer_class]))}
        return facts

    def _warn_of_measured(self, vocabulary: Vocabulary, candidates: Sequence[Candidate]) -> None:
        predicted = {need.property for need in self._needs}
        both = predicted.intersection(vocabulary.among(self._where.words, names.MEASURED))
        if both and any(not (each.polymer_id or each.reason) for each in candidates):
            name = min(both)
            self._warn(name, f"is the measured value, which new polymers lack. The prediction is predicted_{name}.")

    def _numbers(self, header: str, texts: pa.ChunkedArray) -> pa.Array:
        """A column of the user's that is text, for a comparison with a number: 1.50 and 2,5 are numbers."""
        numbers = {}
        for text in filter(None, texts.unique().to_pylist()):
            with suppress(UnipolyError):
                number, unit = split_quantity(text, header)
                numbers[text] = number if unit is None else read_quantity(text, header, parse_header(header).unit)
            if text not in numbers and not is_missing(text):
                self._warn(header, f"has cells that are no number, such as {shorten(text)}. They meet no comparison.")
        return pa.array(map(numbers.get, texts.to_pylist()), pa.float64())

    def _warn(self, name: str, message: str) -> None:
        if name not in self._warned:
            logger.warning("In --where, %s %s", name, message)
        self._warned.add(name)


def _own_meaning(field: pa.Field) -> Meaning:
    """A column of the user's is in the unit that its header states."""
    header = parse_header(field.name)
    is_text = pa.types.is_string(field.type) or pa.types.is_large_string(field.type)
    return Meaning(names.OWN, header.name, None if header.log else header.unit, is_text)
