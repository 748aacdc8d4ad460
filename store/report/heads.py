"""What the report shows of each trained head: its scores, its held-out predictions and its worst misses."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unipoly.errors import UnipolyError
from unipoly.labels.target import Target
from unipoly_store.learning import saved
from unipoly_store.learning.defaults import default_heads
from unipoly_store.report.measurements import Item
from unipoly_store.report.polymers import describe
from unipoly_store.report.weights import input_weights
from unipoly_store.storage.state import State

_MOST_POINTS = 3000
_MISSES = 8
_PLOTTED = ["polymer_id", "measured", "value", "lower", "upper", "in_domain"]


def head_items(state: State) -> list[Item]:
    """By property, the default first. An unscored or unusable head has no held-out points and no weights."""
    defaults, items = default_heads(state), []
    for card in saved.read_cards(state):
        default = defaults[card.property]
        item: Item = {name: getattr(card, name) for name in ("property", "head", "kind", "where", "has_skill")} | {
            "default": default.why if default.card.head == card.head else None,
            "conditions": [each["name"] for each in card.conditions],
            "needs": [
                each.name for each in card.variables() if each.type == "molecule" and each.name not in card.optional
            ],
            "log": card.scores[0]["scale"] == "log10",
            "scores": [score for score in card.scores if score["n"]],
            "slips": card.slips,
            "stale": saved.staleness(state, card),
        }
        if item["scores"] and not saved.unusable(state, card):
            try:
                fitted = saved.load_fitted(state, card)
            except UnipolyError as error:
                item["damage"] = str(error)
            else:
                item |= _held_out(state, card, fitted.target) | {"weights": input_weights(state, card, fitted)}
                item["shift"] = fitted.target.offset
        items.append(item)
    return sorted(items, key=lambda item: (list(defaults).index(item["property"]), not item["default"]))


def _held_out(state: State, card: saved.HeadCard, target: Target) -> Item:
    """The rows behind the first score: an even sample to plot, and the worst miss of each of the worst polymers."""
    score, rows = card.scores[0], saved.held_out(state, card)
    rows = rows.filter((pc.field("split") == score["split"]) & (pc.field("inputs") == score["inputs"]))
    rows = rows.select(_PLOTTED).sort_by("polymer_id")
    with np.errstate(divide="ignore", invalid="ignore"):  # A fold on a linear scale may predict zero or less.
        measured, value = (target.to_model_scale(rows[name].to_numpy()) for name in ("measured", "value"))
    worst_first = rows.take(np.argsort(-np.nan_to_num(np.abs(value - measured), nan=np.inf)))
    firsts = np.unique(worst_first["polymer_id"].to_numpy(), return_index=True)[1]
    misses = worst_first.take(np.sort(firsts)[:_MISSES])
    plotted = rows.take(np.unique(np.linspace(0, len(rows) - 1, _MOST_POINTS, dtype=int)))
    return {"points": _titled(state, plotted).to_pydict(), "misses": _titled(state, misses).to_pylist()}


def _titled(state: State, rows: pa.Table) -> pa.Table:
    ids = rows["polymer_id"].to_pylist()
    polymers = describe(state, ids)
    titles = [polymers[each]["title"] if each in polymers else "a removed polymer" for each in ids]
    return rows.append_column("title", pa.array(titles, pa.string()))
