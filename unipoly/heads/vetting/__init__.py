"""Looking labels over before a fit: which are slips, what bounds they keep, and on which scale they are learned."""

from dataclasses import dataclass

import numpy as np

from unipoly.heads.vetting.probe import Probe
from unipoly.heads.vetting.scales import best_scale
from unipoly.heads.vetting.slips import Suspects
from unipoly.labels.bounds import likely_bounds
from unipoly.labels.target import Target


@dataclass(frozen=True)
class Vetted:
    """What a set of labels says of itself."""

    target: Target  # With its bounds and scale.
    kept: np.ndarray  # int: the rows that are learned from
    slips: np.ndarray  # int [slips]: the rows that are set aside
    expected: np.ndarray  # float [slips]: what the other labels suggest for each, in the stored unit


def vet(target: Target, values: np.ndarray, probe: Probe, scale: str = "auto", keep_slips: bool = False) -> Vetted:
    """Judge ``values``, which are in the stored unit. Slips are told on the scale of the labels beyond doubt."""
    everything = np.arange(len(values))
    suspects = Suspects.none(values) if keep_slips else Suspects.of(target, values, probe)
    chosen = best_scale(target, values, np.delete(everything, suspects.rows), probe, scale)
    is_slip = suspects.confirmed(chosen, probe)
    kept = np.delete(everything, suspects.rows[is_slip])
    if not is_slip.all():
        chosen = best_scale(target, values, kept, probe, scale)
    chosen = chosen.bounded(likely_bounds(chosen, values[kept], tolerance=0), values[kept])
    return Vetted(chosen, kept, suspects.rows[is_slip], suspects.expected[is_slip])
