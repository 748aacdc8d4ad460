"""From labels in their stored unit to a head that predicts in it."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from unipoly.errors import UnipolyError
from unipoly.heads.estimator import Estimates, HeadRecipe, Predictor
from unipoly.heads.features.inputs import Inputs
from unipoly.heads.known.helped import fit_helped
from unipoly.heads.vetting import Vetted, vet
from unipoly.heads.vetting.probe import Probe
from unipoly.labels.forecast import Forecast
from unipoly.labels.target import Target


@dataclass(frozen=True)
class Prediction:
    """What a head says of some rows."""

    forecast: Forecast
    in_domain: np.ndarray

    @classmethod
    def of(cls, target: Target, estimates: Estimates) -> Self:
        """From estimates on the scale of ``target``."""
        return cls(Forecast(target, estimates.value, estimates.half_width), estimates.in_domain)

    def columns(self) -> dict[str, np.ndarray]:
        """``value``, ``lower``, ``upper`` and ``in_domain``, in the stored unit."""
        return self.forecast.interval() | {"in_domain": self.in_domain}


@dataclass(frozen=True)
class Head:
    """A predictor, with the scale on which it learned."""

    target: Target
    predictor: Predictor

    def predict(self, inputs: Inputs) -> Prediction:
        """Predict these rows."""
        return Prediction.of(self.target, self.predictor.predict(inputs))


@dataclass(frozen=True)
class Problem:
    """Labelled rows, and how to learn from them."""

    recipe: HeadRecipe
    target: Target
    inputs: Inputs  # After ``with_known``, if helpers are to be used.
    values: np.ndarray  # float [rows]: in the stored unit
    bare: Inputs | None = None  # For text features: the same polymers, captioned from their SMILES alone.

    def take(self, rows: np.ndarray) -> "Problem":
        """The problem of these rows, which knows nothing of the others."""
        return Problem(self.recipe, self.target, self.inputs.take(rows), self.values[rows])

    @cached_property
    def vetted(self) -> Vetted:
        """The scale, bounds and slips of these labels."""
        probe = Probe(self.inputs, self.recipe.features, self.recipe.conditions)
        return vet(self.target, self.values, probe, self.recipe.scale, self.recipe.keep_slips)

    def check(self) -> None:
        """Refuse labels that cannot be learned as asked. The folds of those that pass can all be fitted."""
        name, vetted = self.target.name, self.vetted
        if self.recipe.scale == "log" and not vetted.target.log:
            raise UnipolyError(f"{name} has negative values, so it has no log scale. Leave out --scale.")
        if len(vetted.slips) and np.ptp(self.values[vetted.kept]) == 0:
            raise UnipolyError(
                f"All labels of {name} are equal but for likely slips. Run 'check' to see those, or give --keep-slips."
            )

    def fit(self, curves: bool = True) -> Head:
        """Fit to the rows that are no slips. ``curves`` serve only polymers that are among them."""
        target, kept = self.vetted.target, self.vetted.kept
        recipe = replace(self.recipe, prior=None, between_labs=0.0) if target.log else self.recipe
        fit = partial(fit_helped, recipe) if "measured" in self.inputs.blocks else recipe.fit
        return Head(target, fit(self.inputs.take(kept), target.to_model_scale(self.values[kept]), curves))
