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
    """A dataclass, by an import path below ``unipoly.heads``. It is imported only when a file holds it."""

    path: str
    upgrades: tuple[Callable[[Fields], Fields], ...] = ()

    @property
    def version(self) -> int:
        return len(self.upgrades) + 1

    def build(self, version: int, fields: Fields) -> object:
        """The part that was saved with these fields."""
        for upgrade in self.upgrades[version - 1 :]:
            fields = upgrade(fields)
        return resolve_name(f"unipoly.heads.{self.path}")(**fields)


PARTS = {
    "estimator": Part("estimator:Estimator"),
    "regressor": Part("estimator:Regressor"),
    "scaling": Part("features.design:Scaling"),
    "column scaler": Part("features.scalers:ColumnScaler"),
    "vector scaler": Part("features.scalers:VectorScaler"),
    "design": Part("features.design:Design"),
    "condition scaling": Part("features.conditions.scaling:ConditionScaling"),
    "number coder": Part("features.conditions.numbers:NumberCoder"),
    "category coder": Part("features.conditions.categories:CategoryCoder"),
    "molecule coder": Part("features.conditions.molecules:MoleculeCoder"),
    "vocabulary": Part("features.tanimoto:Vocabulary"),
    "prints": Part("features.tanimoto:Prints"),
    "blend": Part("kinds.blend:Blend"),
    "ruled blend": Part("kinds.blend:RuledBlend"),
    "mixing rules": Part("kinds.mixing:MixingRules"),
    "rule": Part("kinds.mixing:Rule"),
    "mixtures": Part("kinds.mixing.terms:Mixtures"),
    "sequence networks": Part("kinds.sequence:SequenceNetworks"),
    "remainder": Part("kinds.sequence.remainder:Remainder"),
    "fusion networks": Part("kinds.fusion:FusionNetworks"),
    "gaussian process": Part("kinds.gp:GaussianProcess"),
    "region": Part("kinds.gp:Region"),
    "kernel": Part("kinds.kernel:Kernel"),
    "networks": Part("kinds.mlp:Networks"),
    "trees": Part("kinds.trees:Trees"),
    "gaussian": Part("known.gaussian:Gaussian"),
    "helper": Part("known.helped:Helper"),
    "helped estimator": Part("known.helped:HelpedEstimator"),
    "committee": Part("kinds.gp:Committee"),
    "product kernel": Part("series.product:ProductKernel"),
    "curves": Part("series.curves:Curves"),
    "compositions": Part("uncertainty.compositions:Compositions"),
    "rarity": Part("uncertainty.rarity:Rarity"),
    "scope": Part("uncertainty.scope:Scope"),
    "calibration": Part("uncertainty.conformal:Calibration"),
    "domain": Part("uncertainty.domain:Domain"),
}
_KINDS = {f"unipoly.heads.{part.path}": kind for kind, part in PARTS.items()}


def kind_of(part: object) -> str:
    """The kind under which a part is saved. Raises ``KeyError`` for a class that is not registered."""
    return _KINDS[f"{type(part).__module__}:{type(part).__name__}"]
