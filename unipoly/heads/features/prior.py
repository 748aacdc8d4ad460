"""Starting a head from the teachers' estimate of its own property, so that it learns only a correction."""

import numpy as np

from unipoly.heads.features.inputs import Inputs
from unipoly.labels.polymers import number_distinct
from unipoly.models.modalities import KNOWLEDGE

MOST_POLYMERS = 400  # More labels know better, and then the estimate is just one feature.
SLOPE_DOUBT = 0.3  # The prior standard deviation of the slope of labels against estimates, about one.
LEAST_SLOPE = 0.5
USUAL_ERROR = 0.08  # Of an estimate, relative to its value.


def agreeing_prior(inputs: Inputs, targets: np.ndarray, column: int | None) -> int | None:
    """``column`` of the knowledge, if the labels are few and do not contradict it.

    They do if the posterior mean of their slope against the estimates, (Sxy/σ² + 1/τ²) / (Sxx/σ² + 1/τ²), is under
    ``LEAST_SLOPE``. τ is ``SLOPE_DOUBT``. σ is the scatter about the line, but at least an estimate's usual error,
    since a family that spans less than that cannot contradict it.
    """
    if column is None:
        return None
    polymers, firsts = number_distinct(inputs.smiles)
    if len(firsts) > MOST_POLYMERS:
        return None
    estimates = inputs.blocks[KNOWLEDGE][firsts, column].astype(float)
    labels = np.bincount(polymers, targets) / np.bincount(polymers)
    x, y = estimates - estimates.mean(), labels - labels.mean()
    scatter = np.mean((y - x * (x @ y) / (x @ x + 1e-12)) ** 2)
    weight = max(scatter, (USUAL_ERROR * estimates.mean()) ** 2) / SLOPE_DOUBT**2
    return column if (x @ y + weight) / (x @ x + weight) >= LEAST_SLOPE else None
