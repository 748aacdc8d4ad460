"""What the report shows of each trained head: its held-out predictions, and how much it leans on each input."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow.compute as pc

from unipoly.heads.features.inputs import Inputs
from unipoly.heads.known.helped import with_known
from unipoly_store.learning import saved
from unipoly_store.learning.dataset import stored_inputs
from unipoly_store.learning.labels import helper_matrix, read_labels
from unipoly_store.overview.wide import details
from unipoly_store.storage.state import State

_MOST_POINTS = 3000
_MOST_SHUFFLED = 200


def _parity(state: State, card: saved.HeadCard) -> dict[str, Any]:
    """The held-out predictions behind the head's first score. The lowest ids are a fair sample of a large set."""
    score, rows = card.scores[0], saved.held_out(state, card)
    rows = rows.filter((pc.field("split") == score["split"]) & (pc.field("inputs") == score["inputs"]))
    rows = rows.sort_by("polymer_id")[:_MOST_POINTS]
    named = details(state, rows["polymer_id"].to_pylist(), []).to_pylist()
    labels = [row["name"] or row["smiles"] or "a removed polymer" for row in named]
    return rows.select(["measured", "value", "in_domain"]).to_pydict() | {"labels": labels}


def _shuffled(inputs: Inputs, feature: str, order: np.ndarray) -> Inputs:
    if feature == "counts":
        return replace(inputs, counts=inputs.counts[order])
    return inputs.with_blocks({feature: inputs.blocks[feature][order]})


def _weights(state: State, card: saved.HeadCard) -> dict[str, float]:
    """Each feature's share of how far predictions move when features are shuffled between polymers, one at a time.

    Unlike attention weights, this means the same for every kind of head.
    """
    fitted = saved.load_fitted(state, card)
    present = state.table("polymers", ["polymer_id"], ids=set(fitted.ids))[0].to_pylist()
    ids = sorted(present)[:_MOST_SHUFFLED]
    if len(ids) < 2:
        return {}
    inputs = saved.as_trained(state, card, stored_inputs(state, ids, card.features))
    if card.helpers:
        helpers = [read_labels(state, state.catalog.properties[name]) for name in card.helpers]
        inputs = with_known(inputs, fitted.helpers, helper_matrix(helpers, ids))
    intact, order = fitted.predictor.predict(inputs).value, np.roll(np.arange(len(ids)), 1)
    shifts = {
        feature: float(np.abs(fitted.predictor.predict(_shuffled(inputs, feature, order)).value - intact).mean())
        for feature in card.features
    }
    return {feature: shift / (sum(shifts.values()) or 1.0) for feature, shift in shifts.items()}


def head_sections(state: State) -> list[dict[str, Any]]:
    """For each head its score, staleness, parity points and weights. An unscored or unusable one has no plots."""
    sections = []
    for card in saved.read_cards(state):
        section = {**card.scores[0], "head": card.head, "stale": saved.staleness(state, card)}
        if section["n"] and not saved.unusable(state, card):
            section |= {"parity": _parity(state, card), "weights": _weights(state, card)}
        sections.append(section)
    return sections
