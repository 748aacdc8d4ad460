"""Stored features as arrays: for the user's own models, and for ours."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from unipoly.errors import UnipolyError
from unipoly.heads.features.names import EMBEDDED_FEATURES, feature_list
from unipoly.models.modalities import KNOWLEDGE
from unipoly_store.learning.conditions import as_columns
from unipoly_store.learning.labels import Labels, read_labels
from unipoly_store.learning.variables import Choice, choose_variables
from unipoly_store.schemas.properties import Property
from unipoly_store.storage.database import Database
from unipoly_store.storage.state import State
from unipoly_store.vectors.rows import canonical_texts, counts, matrix

if TYPE_CHECKING:
    from unipoly.heads.features.inputs import Inputs

FOLDED_COUNTS = 2048


@dataclass(frozen=True)
class FeatureSet:
    """Arrays that are aligned row by row."""

    X: np.ndarray  # float32 [rows, columns]
    y: np.ndarray  # [rows] for one property's name, [rows, properties] for a list. In stored units.
    ids: list[str]
    smiles: list[str]
    columns: list[str]  # The name of each column of X.
    conditions: dict[str, np.ndarray]  # Those that tell rows apart: numbers in stored units, categories and SMILES.


def features(
    store: Database,
    properties: str | Sequence[str] = (),
    features: str | Sequence[str] = EMBEDDED_FEATURES,
    *,
    where: str | None = None,
    conditions: Choice = "auto",
    snapshot: str | None = None,
) -> FeatureSet:
    """Give ``X``, ``y`` and ``ids`` for training a model of your own. Nothing is computed or scaled.

    The rows are the polymers that have at least one of ``properties``, or all polymers if none is named. ``y`` holds
    the median of the measurements that ``where`` picks, NaN where there is none. ``counts`` is folded to 2,048 columns,
    and ``geometry_vec`` is NaN for a polymer without a conformer.

    Where a polymer was measured under several conditions, it has a row for each, and the conditions are the last
    columns of ``X``. Split such rows by ``ids``. ``conditions`` may instead name some, or be "none".
    """
    state = store.read(snapshot)
    names = feature_list(features, state.space.subjects)
    wanted = [properties] if isinstance(properties, str) else list(properties)
    if where and not wanted:
        raise UnipolyError("'where' picks measurements, so it needs a property. Name one.")
    entries = [state.find_property(name) for name in wanted]
    labels = _labels(state, entries, where, conditions)
    variables = labels[0].variables if labels else ()
    samples = list(dict.fromkeys(sample for one in labels for sample in one.samples))
    samples = (
        samples if wanted else [(each, ()) for each in sorted(state.table("polymers", ["polymer_id"])[0].to_pylist())]
    )
    if not samples:
        raise UnipolyError("No polymer matches. 'unipoly-store info' counts each property's polymers.")

    ids = [polymer_id for polymer_id, _ in samples]
    inputs, stated = stored_inputs(state, ids, names), as_columns([values for _, values in samples], variables)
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
    plain = _plain_columns(stated)
    table = np.column_stack([*blocks.values(), *plain.values()]).astype(np.float32, copy=False)
    values = np.array([one.aligned(samples) for one in labels]).reshape(len(labels), len(ids)).T
    smiles = state.rows("polymers", ids, ["smiles"])[0].to_pylist()
    return FeatureSet(
        table, values[:, 0] if isinstance(properties, str) else values, ids, smiles, [*columns, *plain], stated
    )


def _labels(state: State, entries: Sequence[Property], where: str | None, choice: Choice) -> list[Labels]:
    variables = choose_variables(state, entries, where, choice)
    labels = [read_labels(state, entry, where, variables) for entry in entries]
    if variables and choice == "auto" and all(len(set(one.ids)) == len(one.ids) for one in labels):
        return [read_labels(state, entry, where) for entry in entries]
    return labels


def _plain_columns(conditions: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """A number as it is, and a column of ones and zeros for each value of any other condition."""
    columns = {}
    for name, column in conditions.items():
        if column.dtype != object:
            columns[name] = column.astype(np.float32)
        else:
            columns |= {f"{name}={text}": (column == text).astype(np.float32) for text in sorted(set(column) - {None})}
    return columns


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
    from unipoly.heads.features.inputs import Inputs, stack_counts

    blocks = {
        name: np.unpackbits(matrix(rows["bits"]), axis=1) if name == "morgan" else matrix(rows[name])
        for name in names
        if name != "counts"
    }
    return Inputs(np.array(smiles, dtype=object), stack_counts(counts(rows)), blocks)


def _folded(inputs: "Inputs") -> np.ndarray:
    entries = inputs.counts.tocoo()
    folded = np.zeros((len(inputs), FOLDED_COUNTS), np.float32)
    np.add.at(folded, (entries.row, entries.col % FOLDED_COUNTS), entries.data)
    return folded
