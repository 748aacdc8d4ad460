"""Stored features as arrays: for the user's own models, and for ours."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from unipoly.errors import UnipolyError
from unipoly.heads.features.names import DEFAULT_FEATURES, feature_list
from unipoly_store.learning.labels import read_labels
from unipoly_store.storage.database import Database
from unipoly_store.storage.state import State
from unipoly_store.vectors.rows import counts, matrix

if TYPE_CHECKING:
    from unipoly.heads.features.inputs import Inputs

FOLDED_COUNTS = 2048


@dataclass(frozen=True)
class FeatureSet:
    """Arrays that are aligned row by row."""

    X: np.ndarray  # float32 [polymers, columns]
    y: np.ndarray  # [polymers] for one property's name, [polymers, properties] for a list. In stored units.
    ids: list[str]
    smiles: list[str]
    columns: list[str]  # The name of each column of X.


def features(
    store: Database,
    properties: str | Sequence[str] = (),
    features: str | Sequence[str] = DEFAULT_FEATURES,
    *,
    where: str | None = None,
    snapshot: str | None = None,
) -> FeatureSet:
    """Give ``X``, ``y`` and ``ids`` for training a model of your own. Nothing is computed or scaled.

    The rows are the polymers that have at least one of ``properties``, or all polymers if none is named. ``y`` holds
    the median of the measurements that ``where`` picks, NaN where there is none. ``counts`` is folded to 2,048 columns,
    and ``geometry_vec`` is NaN for a polymer without a conformer.
    """
    state, names = store.read(snapshot), feature_list(features)
    wanted = [properties] if isinstance(properties, str) else list(properties)
    if where and not wanted:
        raise UnipolyError("'where' picks measurements, so it needs a property. Name one.")
    labels = [read_labels(state, state.find_property(name), where) for name in wanted]
    ids = list(dict.fromkeys(polymer_id for one in labels for polymer_id in one.ids))
    ids = ids if wanted else sorted(state.table("polymers", ["polymer_id"])["polymer_id"].to_pylist())
    if not ids:
        raise UnipolyError("No polymer matches. 'unipoly-store info' counts each property's polymers.")
    inputs = stored_inputs(state, ids, names)
    blocks = {name: _folded(inputs) if name == "counts" else inputs.blocks[name] for name in names}
    columns = [
        state.space.descriptor_names[index] if name == "descriptors" else f"{name}_{index}"
        for name, block in blocks.items()
        for index in range(block.shape[1])
    ]
    values = np.array([one.aligned(ids) for one in labels]).reshape(len(labels), len(ids)).T
    table = np.hstack(list(blocks.values()), dtype=np.float32)
    return FeatureSet(table, values[:, 0] if isinstance(properties, str) else values, ids, list(inputs.smiles), columns)


def stored_inputs(state: State, ids: Sequence[str], names: Sequence[str]) -> "Inputs":
    """What heads read of these stored polymers."""
    smiles = state.rows("polymers", ids, ["smiles"])["smiles"].to_pylist()
    return as_inputs(state.rows("embeddings", ids, columns_for(names)), smiles, names)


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
