"""The nearest measured polymers, for a prediction that no head of the store made."""

from typing import Any

from unipoly.heads.features.tanimoto import Vocabulary, nearest
from unipoly_store.learning.dataset import as_inputs, columns_for, stored_inputs
from unipoly_store.learning.labels import read_labels
from unipoly_store.storage.state import State
from unipoly_store.vectors.compute import vectors_for
from unipoly_store.views.connection import connect


def nearest_measured(state: State, name: str, key: str, count: int) -> list[dict[str, Any]]:
    """As ``evidence`` of ``predict``, among all stored polymers that have the property."""
    if name not in state.properties_in("reports"):
        return []
    entry = state.catalog.properties[name]
    if not (labels := read_labels(state, entry)).ids:
        return []
    known = stored_inputs(state, labels.ids, [])
    query, vocabulary = as_inputs(vectors_for(state, [key], columns_for([])), [key], []), Vocabulary.of(known.counts)
    (rows,), (similarities,) = nearest(vocabulary.encode(query.counts), vocabulary.encode(known.counts), count)
    with connect(state, "polymers", ids={labels.ids[row] for row in rows}) as connection:
        found = connection.sql("SELECT polymer_id, smiles, name FROM polymers").to_arrow_table().to_pylist()
    described = {each.pop("polymer_id"): each for each in found}
    return [
        described[labels.ids[row]]
        | {"similarity": round(similarity, 4), "value": labels.values[row], "unit": entry.unit}
        for row, similarity in zip(rows, similarities.tolist(), strict=True)
    ]
