"""Choosing between a property's own scale and its logarithm."""

from dataclasses import replace

import numpy as np

from unipoly.heads.vetting.probe import Probe
from unipoly.labels.target import Target

WIDE_MIDDLE, FAR_TAIL = 5.0, 10.0  # Ratios: of the ninth decile to the first, and of the highest label to the median.
MOST_ZEROS = 0.2  # With more, zero is a state of its own, such as amorphous, and not the foot of a scale.
LEAST_GAIN = 0.1  # In log likelihood for each label.


def best_scale(target: Target, values: np.ndarray, rows: np.ndarray, probe: Probe, asked: str) -> Target:
    """The scale for ``values`` at ``rows``. Unless another is ``asked`` for, a logarithmic property stays so.

    Labels that have no logarithm are linear whatever is asked, since those of one fold may be so.
    Labels that span a wide range are learned as logarithms if that makes the probe's leave-one-out errors more likely.
    These are taken as Laplace, and the likelihood is that of the values themselves, as in Box and Cox (1964).
    """
    labels = values[rows]
    is_positive = labels.min() >= 0 and labels.max() > 0
    if asked == "linear" or not is_positive:
        return replace(target, log=False)
    logarithmic = replace(target, log=True, offset=0.0 if labels.min() else float(np.quantile(labels[labels > 0], 0.1)))
    if asked == "log" or target.log:
        return logarithmic
    low, middle, high = np.quantile(labels, [0.1, 0.5, 0.9])
    if (high < WIDE_MIDDLE * low and labels.max() < FAR_TAIL * middle) or np.mean(labels == 0) > MOST_ZEROS:
        return target
    sample, logarithms = probe.sample(rows), np.log(values.clip(labels.min()) + logarithmic.offset)
    plain, logged = (np.abs(each[sample] - probe.expected(each, rows, sample)).mean() for each in (values, logarithms))
    return logarithmic if plain > logged * np.exp(logarithms[sample].mean() + LEAST_GAIN) else target
