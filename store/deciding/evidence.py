"""What the store knows besides a prediction: how its heads err together, and which candidates are measured."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from unipoly.deciding.chances import error_correlation
from unipoly_store.learning import saved
from unipoly_store.learning.labels import read_labels
from unipoly_store.storage.state import State


def held_out_correlation(state: State, cards: Sequence[saved.HeadCard | None]) -> np.ndarray:
    """The correlation of these heads' cross-validation errors. One that has none counts as independent."""
    return error_correlation([_errors(state, card) for card in cards])


def measured_columns(state: State, names: Sequence[str], ids: Sequence[str | None]) -> dict[pa.Field, pa.Array]:
    """``measured_P``, the median in the store, for each property that any of these polymers has."""
    columns = {}
    for entry in (state.catalog.properties[name] for name in names if any(ids)):
        values = read_labels(state, entry).aligned([(polymer_id, ()) for polymer_id in ids])
        if not np.isnan(values).all():
            field = pa.field(f"measured_{entry.name}", pa.float64(), metadata={"unit": entry.unit or ""})
            columns[field] = pa.array(values, from_pandas=True)
    return columns


def _errors(state: State, card: saved.HeadCard | None) -> dict[str, float]:
    """By polymer, its error on the first split, as a share of the interval's reach on that side."""
    if card is None or not (table := saved.held_out(state, card)).num_rows:
        return {}
    rows = {name: table[name].to_numpy() for name in table.column_names}
    error = rows["measured"] - rows["value"]
    reach = np.where(error > 0, rows["upper"] - rows["value"], rows["value"] - rows["lower"])
    chosen = (rows["split"] == rows["split"][0]) & (rows["inputs"] == rows["inputs"][0]) & (reach > 0)
    return dict(zip(rows["polymer_id"][chosen], error[chosen] / reach[chosen], strict=True))
