"""Every class that a saved head may hold, by kind.

A file names a part by its kind and version, so a class may move or be renamed if its line here follows it. When its
fields change, append an upgrade, which turns the fields of the version before into the new ones and so raises the
version. A kind is never removed, and never given another meaning.
"""

from collections.abc import Callable
from dataclasses import dataclass
from pkgutil import resolve_name
from typing import Any

Fields = dict[str, Any]


@dataclass(frozen=True)
class Part:
    """A dataclass, by an import path below ``unipoly``. It is imported only when a file holds it."""

    path: str
    upgrades: tuple[Callable[[Fields], Fields], ...] = ()

    @property
    def version(self) -> int:
        return len(self.upgrades) + 1

    def build(self, version: int, fields: Fields) -> object:
        """The part that was saved with these fields."""
        for upgrade in self.upgrades[version - 1 :]:
            fields = upgrade(fields)
        return resolve_name(f"unipoly.{self.path}")(**fields)


PARTS = {
    "target": Part("labels.target:Target"),
    "estimator": Part("heads.estimator:Estimator"),
    "regressor": Part("heads.estimator:Regressor"),
    "scaling": Part("heads.features.design:Scaling"),
    "column scaler": Part("heads.features.scalers:ColumnScaler"),
    "vector scaler": Part("heads.features.scalers:VectorScaler"),
    "design": Part("heads.features.design:Design"),
    "condition scaling": Part("heads.features.conditions.scaling:ConditionScaling"),
    "number coder": Part("heads.features.conditions.numbers:NumberCoder"),
    "category coder": Part("heads.features.conditions.categories:CategoryCoder"),
    "molecule coder": Part("heads.features.conditions.molecules:MoleculeCoder"),
    "vocabulary": Part("heads.features.tanimoto:Vocabulary"),
    "prints": Part("heads.features.tanimoto:Prints"),
    "blend": Part("heads.kinds.blend:Blend"),
    "ruled blend": Part("heads.kinds.blend:RuledBlend"),
    "mixing rules": Part("heads.kinds.mixing:MixingRules"),
    "rule": Part("heads.kinds.mixing:Rule"),
    "mixtures": Part("heads.kinds.mixing.terms:Mixtures"),
    "sequence networks": Part("heads.kinds.sequence:SequenceNetworks"),
    "remainder": Part("heads.kinds.sequence.remainder:Remainder"),
    "fusion networks": Part("heads.kinds.fusion:FusionNetworks"),
    "gaussian process": Part("heads.kinds.gp:GaussianProcess"),
    "region": Part("heads.kinds.gp:Region"),
    "kernel": Part("heads.kinds.kernel:Kernel"),
    "networks": Part("heads.kinds.mlp:Networks"),
    "trees": Part("heads.kinds.trees:Trees"),
    "gaussian": Part("heads.known.gaussian:Gaussian"),
    "helper": Part("heads.known.helped:Helper"),
    "helped estimator": Part("heads.known.helped:HelpedEstimator"),
    "committee": Part("heads.kinds.gp:Committee"),
    "product kernel": Part("heads.series.product:ProductKernel"),
    "curves": Part("heads.series.curves:Curves"),
    "compositions": Part("heads.uncertainty.compositions:Compositions"),
    "difficulty": Part("heads.uncertainty.difficulty:Difficulty"),
    "rarity": Part("heads.uncertainty.rarity:Rarity"),
    "scope": Part("heads.uncertainty.scope:Scope"),
    "calibration": Part("heads.uncertainty.conformal:Calibration"),
    "domain": Part("heads.uncertainty.domain:Domain"),
}
_KINDS = {f"unipoly.{part.path}": kind for kind, part in PARTS.items()}


def kind_of(part: object) -> str:
    """The kind under which a part is saved. Raises ``KeyError`` for a class that is not registered."""
    return _KINDS[f"{type(part).__module__}:{type(part).__name__}"]
