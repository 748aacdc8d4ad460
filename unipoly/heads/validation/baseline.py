"""The baseline that every score stands beside: boosted trees on plain Morgan bits."""

import numpy as np

from unipoly.heads.kinds import trees
from unipoly.labels.target import centre_and_spread

# Half the rounds at twice the rate, with ordinary splits, which are best for bits and keep the baseline quick.
SETTINGS = trees.SETTINGS | {"extra_trees": False, "feature_fraction": 0.3, "learning_rate": 0.16}


def predict_baseline(bits: np.ndarray, targets: np.ndarray, new_bits: np.ndarray, seed: int) -> np.ndarray:
    """Learn from ``bits`` [rows, columns], and predict ``new_bits``."""
    centre, spread = centre_and_spread(targets)
    booster = trees.boost(bits.astype(np.float32), (targets - centre) / spread, seed, SETTINGS, effort=0.5)
    return np.asarray(booster.predict(new_bits.astype(np.float32), num_threads=1)) * spread + centre
