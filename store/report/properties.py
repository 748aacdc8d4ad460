"""Each property's scale and histogram over the whole store, and its medians for the polymers on the map."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unipoly_store.report.measurements import Item
from unipoly_store.schemas.differences import is_difference
from unipoly_store.schemas.properties import Property
from unipoly_store.storage.state import State
from unipoly_store.views.connection import connect

_MOSTLY_POSITIVE = 0.9


def property_items(state: State, ids: Sequence[str], predicted: Sequence[str]) -> list[Item]:
    """Each property that is measured or ``predicted``. ``rows`` are positions in ``ids``, beside their ``values``."""
    with connect(state, "property_stats") as connection:
        query = "SELECT polymer_id, property, median, varies_with FROM property_stats ORDER BY polymer_id"
        medians = connection.sql(query).to_arrow_table()
    medians = medians.append_column("row", pc.index_in(medians["polymer_id"], pa.array(ids, pa.string())))
    shown = state.properties_in("reports") | set(predicted)
    return [
        _item(entry, medians.filter(pc.field("property") == name))
        for name, entry in state.catalog.properties.items()
        if name in shown
    ]


def spans_decades(values: np.ndarray) -> bool:
    """Whether a linear scale would crowd most values into one end: nine in ten spread over more than two decades."""
    positive = values[values > 0]
    if len(positive) < 2 or len(positive) < _MOSTLY_POSITIVE * len(values) or values.min() < 0:
        return False
    low, high = np.quantile(positive, [0.05, 0.95], method="nearest")
    return bool(high > 100 * low)


def _item(entry: Property, medians: pa.Table) -> Item:
    values, mapped = medians["median"].to_numpy(), medians.filter(pc.field("row").is_valid())
    log = entry.log or spans_decades(values)
    varying = mapped.filter(pc.field("varies_with").is_valid())
    return {
        "name": entry.name,
        "unit": entry.unit,
        "log": log,
        "difference": is_difference(entry.name),
        "rows": mapped["row"].to_pylist(),
        "values": mapped["median"].to_pylist(),
        "varies": dict(zip(varying["row"].to_pylist(), varying["varies_with"].to_pylist(), strict=True)),
        "histogram": _histogram(values, log) if len(values) else None,
    }


def _histogram(values: np.ndarray, log: bool) -> Item:
    """``edges`` are in the stored unit. A log scale has no place for zeros, so ``counts`` may add up to under ``n``."""
    placed = np.log10(values[values > 0]) if log else values
    low, high = placed.min(), placed.max()
    margin = 0.0 if high - low > 1e-9 * abs(high) else abs(high) / 100 or 0.5
    counts, edges = np.histogram(placed, int(np.clip(1.5 * np.sqrt(len(placed)), 5, 50)), (low - margin, high + margin))
    return {
        "n": len(values),
        "median": float(np.median(values)),
        "counts": counts.tolist(),
        "edges": (10**edges if log else edges).tolist(),
    }
