"""What the report shows of each trained head: its scores, its held-out predictions and its worst misses."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from unipoly_store.learning import saved
from unipoly_store.report.measurements import Item
from unipoly_store.report.polymers import describe
from unipoly_store.report.weights import input_weights
from unipoly_store.storage.state import State

_MOST_POINTS = 3000
_MISSES = 8
_PLOTTED = ["polymer_id", "measured", "value", "lower", "upper", "in_domain"]


def head_items(state: State) -> list[Item]:
    """An unscored or unusable head has no held-out points and no weights."""
    items, cards = [], saved.read_cards(state)
    for card in cards:
        item: Item = {
            "property": card.property,
            "head": card.head,
            "default": card is [each for each in cards if each.property == card.property][-1],
            "where": card.where,
            "conditions": [each["name"] for each in card.conditions],
            "scores": [score for score in card.scores if score["n"]],
            "stale": state.cached(("stale", card.name()), lambda card=card: saved.staleness(state, card)),
        }
        if item["scores"] and not saved.unusable(state, card):
            item["log"] = state.catalog.properties[card.property].log
            item |= _held_out(state, card, item["log"]) | {"weights": input_weights(state, card)}
        items.append(item)
    return items


def _held_out(state: State, card: saved.HeadCard, log: bool) -> Item:
    """The rows behind the first score: an even sample to plot, and the worst miss of each of the worst polymers."""
    score, rows = card.scores[0], saved.held_out(state, card)
    rows = rows.filter((pc.field("split") == score["split"]) & (pc.field("inputs") == score["inputs"]))
    rows = rows.select(_PLOTTED).sort_by("polymer_id")
    measured, value = rows["measured"].to_numpy(), rows["value"].to_numpy()
    worst_first = rows.take(np.argsort(-np.abs(np.log(value / measured) if log else value - measured)))
    firsts = np.unique(worst_first["polymer_id"].to_numpy(), return_index=True)[1]
    misses = worst_first.take(np.sort(firsts)[:_MISSES])
    plotted = rows.take(np.unique(np.linspace(0, len(rows) - 1, _MOST_POINTS, dtype=int)))
    return {"points": _titled(state, plotted).to_pydict(), "misses": _titled(state, misses).to_pylist()}


def _titled(state: State, rows: pa.Table) -> pa.Table:
    ids = rows["polymer_id"].to_pylist()
    polymers = describe(state, ids)
    titles = [polymers[each]["title"] if each in polymers else "a removed polymer" for each in ids]
    return rows.append_column("title", pa.array(titles, pa.string()))
