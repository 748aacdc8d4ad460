"""From forecasts and labels to beliefs: what ``suggest`` and its benchmark share."""

from dataclasses import dataclass

import numpy as np

from unipoly.deciding.batches import Belief
from unipoly.deciding.process import Posterior, Process
from unipoly.heads.features.inputs import Inputs
from unipoly.heads.features.prior import agreeing_prior
from unipoly.labels.forecast import Forecast
from unipoly.models.modalities import KNOWLEDGE

SHORTLIST = 500  # The most hopeful candidates, among which a batch is chosen.
MOST_MEASURED = 500


@dataclass(frozen=True)
class Measured:
    """The polymers that have one property."""

    rows: np.ndarray  # In the inputs.
    count: int  # Of all of them, since ``rows`` may be a sample.
    values: np.ndarray | None = None  # In the stored unit. None where the structure alone does not set them.
    prior: int | None = None  # The column of the knowledge that estimates this very property.


def hoped_cost(forecast: Forecast, sign: int) -> np.ndarray:
    """For the shortlist, where less is better: half way from the prediction to the good end of its interval."""
    return -sign * forecast.centre - forecast.half_width / 2


def belief(
    process: Process, inputs: Inputs, candidates: np.ndarray, forecast: Forecast, measured: Measured, sign: int
) -> Belief:
    """Of the rows ``candidates`` of the inputs, for which the head gave this ``forecast``."""
    if measured.values is None or not sign:
        return Belief.of(forecast, process.posterior(measured.rows, None, candidates), measured.count, sign, False)
    labels, start = forecast.target.to_model_scale(measured.values), np.zeros(len(inputs))
    if not forecast.target.log and agreeing_prior(inputs.take(measured.rows), labels, measured.prior) is not None:
        start = inputs.blocks[KNOWLEDGE][:, measured.prior].astype(float)
    found = process.posterior(measured.rows, labels - start[measured.rows], candidates)
    return Belief.of(forecast, Posterior(found.mean + start[candidates], found.covariance), measured.count, sign, True)
