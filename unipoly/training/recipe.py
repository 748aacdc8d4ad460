"""The settings that pretraining and finetuning share."""

from dataclasses import dataclass, replace
from typing import Any, TypeVar

from unipoly.errors import UnipolyError


@dataclass(frozen=True)
class TrainingRecipe:
    """The settings of a run. ``warmup`` is a share of the steps, and ``learning_rate`` the peak."""

    epochs: int
    batch_size: int
    learning_rate: float
    warmup: float = 0.0
    weight_decay: float = 0.0
    seed: int = 0


AnyRecipe = TypeVar("AnyRecipe", bound=TrainingRecipe)


def override(recipe: AnyRecipe, **settings: Any) -> AnyRecipe:
    """Return ``recipe`` with each of the user's settings that is not None."""
    recipe = replace(recipe, **{name: value for name, value in settings.items() if value is not None})
    if recipe.epochs < 1 or recipe.batch_size < 2 or not recipe.learning_rate > 0 or not 0 <= recipe.seed < 2**30:
        raise UnipolyError(
            "A setting is out of range. Give 1 or more epochs, a batch of 2 or more, a learning rate above 0 "
            "and a seed from 0 to 1,000,000,000."
        )
    return recipe
