"""Scaling of features, learned from the training rows alone."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from unipoly.heads.features.conditions.scaling import ConditionScaling
from unipoly.heads.features.inputs import Inputs
from unipoly.heads.features.names import MODALITY_VECTORS
from unipoly.heads.features.scalers import ColumnScaler, VectorScaler
from unipoly.heads.features.tanimoto import Prints, Vocabulary
from unipoly.labels.conditions import Variable
from unipoly.labels.polymers import has_copolymers, number_distinct
from unipoly.models.modalities import VECTORS
from unipoly.records import Descriptors

FURTHEST = 10.0  # Scaled values of new polymers are clipped here.
COMPOSITION = "composition"


@dataclass(frozen=True)
class Design:
    """What a head reads. A row is a polymer under one set of conditions."""

    dense: np.ndarray  # float32 [rows, columns]: scaled
    groups: np.ndarray  # int [columns]: the feature or condition that each column came from
    prints: Prints | None  # None unless counts are among the features.
    modalities: dict[str, np.ndarray]  # The chosen modality vectors as stored, NaN where absent.
    polymers: np.ndarray | None = None  # Each row's ``Inputs.smiles``. None in a design that is saved.
    varying: int = 0  # How many of the last dense columns depend on the conditions.

    def __len__(self) -> int:
        return len(self.dense)

    def take(self, rows: np.ndarray | slice) -> "Design":
        """The rows at these positions."""
        return replace(
            self,
            dense=self.dense[rows],
            prints=self.prints and self.prints.take(rows),
            modalities={name: block[rows] for name, block in self.modalities.items()},
            polymers=None if self.polymers is None else self.polymers[rows],
        )

    @property
    def conditions(self) -> np.ndarray:
        """The dense columns that depend on the conditions, [rows, varying]."""
        return self.dense[:, self.dense.shape[1] - self.varying :]

    def table(self) -> np.ndarray:
        """One matrix, for heads that need one: the dense columns, then the counts of frequent environments."""
        return np.hstack([self.dense, 4 * self.prints.frequent]) if self.prints else self.dense


@dataclass(frozen=True)
class Scaling:
    """Everything learned from the training inputs that turns any inputs into a design."""

    scalers: dict[str, ColumnScaler | VectorScaler]
    vocabulary: Vocabulary | None
    composition: list[str] = field(default_factory=list)  # The names of its columns, if there were copolymers.
    conditions: ConditionScaling = field(default_factory=ConditionScaling)

    @classmethod
    def of(cls, inputs: Inputs, features: Sequence[str], variables: Sequence[Variable] = ()) -> "Scaling":
        """Learn how to scale these features and conditions. A polymer counts once, however many rows it has."""
        polymers = inputs.distinct()
        scalers = {
            name: (VectorScaler if name in VECTORS else ColumnScaler).of(polymers.blocks[name])
            for name in features
            if name != "counts"
        }
        composition = []
        if has_copolymers(polymers.smiles):
            columns = _composition(polymers.smiles)
            composition, scalers[COMPOSITION] = list(columns.names), ColumnScaler.of(columns.values)
        vocabulary = Vocabulary.of(polymers.counts) if "counts" in features else None
        return cls(scalers, vocabulary, composition, ConditionScaling.of(inputs, variables))

    def __call__(self, inputs: Inputs) -> Design:
        if self.composition:
            which, firsts = number_distinct(inputs.smiles)
            columns = _composition(inputs.smiles[firsts]).select(self.composition)
            inputs = inputs.with_blocks({COMPOSITION: columns[which]})
        conditions = self.conditions(inputs)
        blocks = [scaler(inputs.blocks[name]) for name, scaler in self.scalers.items()]
        blocks += [np.zeros((len(inputs), 1)), *conditions]  # The zeros, so that a design is never empty.
        return Design(
            dense=np.hstack(blocks, dtype=np.float32).clip(-FURTHEST, FURTHEST),
            groups=np.repeat(np.arange(len(blocks)), [block.shape[1] for block in blocks]),
            prints=self.vocabulary.encode(inputs.counts) if self.vocabulary else None,
            modalities={name: inputs.blocks[name] for name in self.scalers if name in MODALITY_VECTORS},
            polymers=inputs.smiles,
            varying=sum(block.shape[1] for block in conditions),
        )


def _composition(keys: np.ndarray) -> Descriptors:
    from unipoly.heads.features.composition.columns import composition_columns  # It loads RDKit.

    return composition_columns(keys)
