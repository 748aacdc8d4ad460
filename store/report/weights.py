"""How much a head leans on each of its inputs."""

from dataclasses import replace

import numpy as np

from unipoly.heads.features.inputs import Inputs
from unipoly.heads.known.helped import with_known
from unipoly_store.learning import saved
from unipoly_store.learning.dataset import stored_inputs
from unipoly_store.learning.known import measured_values
from unipoly_store.learning.labels import read_labels
from unipoly_store.storage.state import State

_MOST_SHUFFLED = 200


def _shuffled(inputs: Inputs, feature: str, order: np.ndarray) -> Inputs:
    if feature == "counts":
        return replace(inputs, counts=inputs.counts[order])
    return inputs.with_blocks({feature: inputs.blocks[feature][order]})


def input_weights(state: State, card: saved.HeadCard, fitted: saved.FittedHead) -> dict[str, float]:
    """Each feature's share of how far predictions move when features are shuffled between polymers, one at a time.

    Unlike attention weights, this means the same for every kind of head.
    """
    present = state.table("polymers", ["polymer_id"], ids=set(fitted.ids))[0].to_pylist()
    ids = sorted(present)[:_MOST_SHUFFLED]
    if len(ids) < 2:
        return {}
    inputs = saved.as_trained(state, card, stored_inputs(state, ids, card.features))
    if card.helpers:
        helpers = [read_labels(state, state.catalog.properties[name]) for name in card.helpers]
        inputs = with_known(inputs, fitted.helpers, measured_values(helpers, ids))
    intact, order = fitted.predictor.predict(inputs).value, np.roll(np.arange(len(ids)), 1)
    shifts = {
        feature: float(np.abs(fitted.predictor.predict(_shuffled(inputs, feature, order)).value - intact).mean())
        for feature in card.features
    }
    return {feature: shift / (sum(shifts.values()) or 1.0) for feature, shift in shifts.items()}
