"""The baseline that every score stands beside: boosted trees on plain Morgan bits, and the conditions as given."""

import numpy as np

from unipoly.heads.estimator import HeadRecipe
from unipoly.heads.features.conditions.categories import by_frequency, indicators
from unipoly.heads.features.conditions.scaling import column_of
from unipoly.heads.features.inputs import Inputs
from unipoly.heads.kinds import trees
from unipoly.labels.polymers import number_distinct
from unipoly.labels.target import centre_and_spread

# Half the rounds at twice the rate, with ordinary splits, which are best for bits and keep the baseline quick.
SETTINGS = trees.SETTINGS | {"extra_trees": False, "feature_fraction": 0.3, "learning_rate": 0.16}


def predict_baseline(recipe: HeadRecipe, inputs: Inputs, targets: np.ndarray, new: Inputs) -> np.ndarray:
    """Learn from the "morgan" block and the recipe's conditions, and predict the rows ``new``."""
    centre, spread = centre_and_spread(targets)
    booster = trees.boost(
        _table(recipe, inputs, inputs), (targets - centre) / spread, recipe.seed, SETTINGS, effort=0.5
    )
    return np.asarray(booster.predict(_table(recipe, inputs, new), num_threads=1)) * spread + centre


def _table(recipe: HeadRecipe, trained: Inputs, inputs: Inputs) -> np.ndarray:
    """The polymer's bits, each number, a flag for each trained category or molecule, and each molecule's bits."""
    blocks = [inputs.blocks["morgan"]]
    for variable in recipe.conditions:
        column = column_of(inputs, variable)
        if variable.type == "number":
            blocks.append(column[:, None])
            continue
        blocks.append(indicators(column, by_frequency(column_of(trained, variable))))
        if variable.type == "molecule":
            from unipoly.heads.features.conditions.structure import molecule_bits  # It loads RDKit.

            which, firsts = number_distinct(column)
            blocks.append(np.array([molecule_bits(text or "") for text in column[firsts]])[which])
    return np.hstack(blocks, dtype=np.float32)
