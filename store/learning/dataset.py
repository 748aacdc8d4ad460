"""Stored features as arrays: for the user's own models, and for ours."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Unpack

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unipoly.errors import UnipolyError
from unipoly.heads.features.names import EMBEDDED_FEATURES, feature_list
from unipoly.models.modalities import KNOWLEDGE
from unipoly_store.learning.asked import Asked
from unipoly_store.learning.candidates import Candidate, file_candidates, require_readable, typed_candidates
from unipoly_store.learning.conditions import Value, as_columns
from unipoly_store.learning.labels import Labels, read_labels
from unipoly_store.learning.plain_conditions import ConditionColumns
from unipoly_store.learning.variables import Choice, choose_variables
from unipoly_store.reading.formats.frames import Data, texts_or_file
from unipoly_store.reading.listing import ReadingOptions
from unipoly_store.schemas.properties import Property
from unipoly_store.storage.database import Database
from unipoly_store.storage.state import State
from unipoly_store.vectors.compute import vectors_for
from unipoly_store.vectors.rows import canonical_texts, matrix

if TYPE_CHECKING:
    from unipoly.heads.features.inputs import Inputs

FOLDED_COUNTS = 2048


@dataclass(frozen=True)
class FeatureSet:
    """Arrays that are aligned row by row."""

    X: np.ndarray  # float32 [rows, columns]
    y: np.ndarray  # [rows] for one property's name, [rows, properties] for a list. In stored units.
    ids: list[str | None]  # None for a polymer that is not stored.
    smiles: list[str]
    columns: list[str]  # The name of each column of X.
    conditions: dict[str, np.ndarray]  # Those that tell rows apart: numbers in stored units, categories and SMILES.


def features(
    store: Database,
    properties: str | Sequence[str] = (),
    features: str | Sequence[str] = EMBEDDED_FEATURES,
    *,
    smiles: str | Sequence[str] | Data | None = None,
    at: Mapping[str, str | float] | None = None,
    where: str | None = None,
    conditions: Choice = "auto",
    snapshot: str | None = None,
    device: str = "auto",
    workers: int | None = None,
    **reading: Unpack[ReadingOptions],
) -> FeatureSet:
    """Give ``X``, ``y`` and ``ids`` for training a model of your own. Nothing is scaled.

    The rows are the polymers that have at least one of ``properties``, or all polymers if none is named. ``y`` holds
    the median of the measurements that ``where`` picks, NaN where there is none. ``counts`` is folded to 2,048 columns,
    and ``geometry_vec`` is NaN for a polymer without a conformer.

    Where a polymer was measured under several conditions, it has a row for each, and the conditions are the last
    columns of ``X``. Split such rows by ``ids``. ``conditions`` may instead name some, or be "none".

    To apply your model, repeat the call with ``smiles``: texts, a table or a ``Path``. ``X`` then has the same columns,
    and a row for each of these polymers, stored or new. Their conditions are found as in ``predict``, with ``at``.
    """
    state = store.read(snapshot)
    names = feature_list(features, state.space.subjects)
    wanted = [properties] if isinstance(properties, str) else list(properties)
    if where and not wanted:
        raise UnipolyError("'where' picks measurements, so it needs a property. Name one.")
    if smiles is None and (stray := [*["at"] * bool(at), *reading]):
        raise UnipolyError(f"'{stray[0]}' can only go with 'smiles'. Leave it out.")
    entries = [state.find_property(name) for name in wanted]
    labels = _labels(state, entries, where, conditions)
    trained = list(dict.fromkeys(sample for one in labels for sample in one.samples))
    if not (trained if wanted else state.count("polymers")):
        raise UnipolyError("No polymer matches. 'unipoly-store info' counts each property's polymers.")
    plain = ConditionColumns(labels[0].variables if labels else (), [values for _, values in trained])

    samples: Sequence[tuple[str | None, tuple[Value, ...]]]
    if smiles is None:
        every = [] if wanted else sorted(state.table("polymers", ["polymer_id"])[0].to_pylist())
        samples = stored = trained or [(each, ()) for each in every]
        ids = [polymer_id for polymer_id, _ in stored]
        inputs, lines = stored_inputs(state, ids, names), state.rows("polymers", ids, ["smiles"])[0].to_pylist()
    else:
        needs = plain.needs(", ".join(entry.name for entry in entries))
        candidates = Asked(at or {}, [needs])(_candidates(state, smiles, bool(needs.variables), reading))
        keys, lines = require_readable(candidates), [candidate.smiles for candidate in candidates]
        samples = [(candidate.polymer_id, needs.used(candidate)) for candidate in candidates]
        inputs = as_inputs(vectors_for(state, keys, columns_for(names), device=device, workers=workers), keys, names)

    stated = as_columns([values for _, values in samples], plain.variables)
    table, columns = _matrix(state, inputs, names, plain(stated))
    values = np.array([one.aligned(samples) for one in labels]).reshape(len(labels), len(samples)).T
    found = [polymer_id for polymer_id, _ in samples]
    return FeatureSet(table, values[:, 0] if isinstance(properties, str) else values, found, lines, columns, stated)


def _candidates(
    state: State, smiles: str | Sequence[str] | Data, conditions: bool, reading: ReadingOptions
) -> list[Candidate]:
    texts, file = texts_or_file(smiles, None)
    if file is not None:
        chunks = file_candidates(state, file, conditions, reading)
    else:
        chunks = typed_candidates(state, [] if texts is None else texts)
    if not (candidates := [candidate for chunk in chunks for candidate in chunk]):
        raise UnipolyError("'smiles' is empty. Give at least one repeat unit.")
    return candidates


def _matrix(
    state: State, inputs: "Inputs", names: Sequence[str], conditions: Mapping[str, np.ndarray]
) -> tuple[np.ndarray, list[str]]:
    """``X``, and the name of each of its columns."""
    blocks = {name: _folded(inputs) if name == "counts" else inputs.blocks[name] for name in names}
    named = {
        "descriptors": state.space.descriptor_names,
        KNOWLEDGE: [f"taught_{each}" for each in state.space.subjects],
    }
    columns = [
        named[name][index] if name in named else f"{name}_{index}"
        for name, block in blocks.items()
        for index in range(block.shape[1])
    ]
    table = np.column_stack([*blocks.values(), *conditions.values()]).astype(np.float32, copy=False)
    return table, [*columns, *conditions]


def _labels(state: State, entries: Sequence[Property], where: str | None, choice: Choice) -> list[Labels]:
    variables = choose_variables(state, entries, where, choice)
    labels = [read_labels(state, entry, where, variables) for entry in entries]
    if variables and choice == "auto" and all(len(set(one.ids)) == len(one.ids) for one in labels):
        return [read_labels(state, entry, where) for entry in entries]
    return labels


def stored_inputs(state: State, ids: Sequence[str], names: Sequence[str]) -> "Inputs":
    """What heads read of these stored polymers, which may repeat."""
    row_of = {polymer_id: row for row, polymer_id in enumerate(dict.fromkeys(ids))}
    smiles = canonical_texts(state.rows("polymers", list(row_of), ["smiles", "key"]))
    inputs = as_inputs(state.rows("embeddings", list(row_of), columns_for(names)), smiles, names)
    return inputs if len(row_of) == len(ids) else inputs.take(np.array([row_of[polymer_id] for polymer_id in ids]))


def columns_for(names: Sequence[str]) -> list[str]:
    """The columns of the embeddings table that hold these features."""
    return ["count_keys", "count_values", *("bits" if name == "morgan" else name for name in names if name != "counts")]


def as_inputs(rows: pa.Table, smiles: Sequence[str], names: Sequence[str]) -> "Inputs":
    """Turn rows that have ``columns_for(names)`` into what heads read."""
    from scipy import sparse

    from unipoly.heads.features.inputs import KEY_SPACE, Inputs

    blocks = {
        name: np.unpackbits(matrix(rows["bits"]), axis=1) if name == "morgan" else matrix(rows[name])
        for name in names
        if name != "counts"
    }
    keys, values = (pc.list_flatten(rows[name]).to_numpy() for name in ("count_keys", "count_values"))
    starts = np.cumsum([0, *pc.list_value_length(rows["count_keys"]).to_pylist()])
    counts = sparse.csr_array((values.astype(np.float32), keys.astype(np.int64), starts), (len(rows), KEY_SPACE))
    return Inputs(np.array(smiles, dtype=object), counts, blocks)


def _folded(inputs: "Inputs") -> np.ndarray:
    entries = inputs.counts.tocoo()
    folded = np.zeros((len(inputs), FOLDED_COUNTS), np.float32)
    np.add.at(folded, (entries.row, entries.col % FOLDED_COUNTS), entries.data)
    return folded
