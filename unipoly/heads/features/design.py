"""Scaling of features, learned from the training rows alone."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from unipoly.heads.features.conditions.scaling import ConditionScaling
from unipoly.heads.features.inputs import Inputs
from unipoly.heads.features.names import MODALITY_VECTORS
from unipoly.heads.features.scalers import FURTHEST, ColumnScaler, VectorScaler
from unipoly.heads.features.tanimoto import Prints, Vocabulary
from unipoly.labels.conditions import Variable
from unipoly.labels.polymers import has_copolymers, number_distinct, polymer_marks
from unipoly.models.modalities import KNOWLEDGE, VECTORS
from unipoly.records import Descriptors

COPIED_WIDTH = 20  # Columns that each condition adds to a table, unless one copy is wider.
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
    marks: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))  # ``polymer_marks``, if any columns vary.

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
            marks=self.marks[rows] if self.varying else self.marks,
        )

    @property
    def conditions(self) -> np.ndarray:
        """The dense columns that depend on the conditions, [rows, varying]."""
        return self.dense[:, self.dense.shape[1] - self.varying :]

    def table(self) -> np.ndarray:
        """One matrix, for heads that need one: the dense columns, then the counts of frequent environments.

        Copies of the conditions follow. Their few columns would else be lost among the polymer's hundreds, to trees
        that sample columns and to networks that start with equal weights.
        """
        parts = [self.dense, 4 * self.prints.frequent] if self.prints else [self.dense]
        if self.varying:
            widths = np.bincount(self.groups)[self.groups[-self.varying :]]
            parts.append(np.repeat(self.conditions, np.maximum(COPIED_WIDTH // widths, 1), axis=1))
        return np.hstack(parts) if len(parts) > 1 else self.dense


@dataclass(frozen=True)
class Scaling:
    """Everything learned from the training inputs that turns any inputs into a design."""

    scalers: dict[str, ColumnScaler | VectorScaler]
    vocabulary: Vocabulary | None
    composition: list[str] = field(default_factory=list)  # The names of its columns, if there were copolymers.
    conditions: ConditionScaling = field(default_factory=ConditionScaling)
    slopes: np.ndarray | None = None  # Of the labels by ``conditions.numbers``, if they follow a law.
    prior: int | None = None  # The column of the knowledge that estimates the labels, if the head starts from it.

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
            marks=polymer_marks(inputs.smiles if conditions else inputs.smiles[:0]),
        )

    def trend(self, inputs: Inputs) -> np.ndarray | float:
        """The part of each label that the prior and the law explain, [rows]."""
        prior = 0.0 if self.prior is None else inputs.blocks[KNOWLEDGE][:, self.prior].astype(float)
        return prior + (0.0 if self.slopes is None else np.hstack(self.conditions.numbers(inputs)) @ self.slopes)


def _composition(keys: np.ndarray) -> Descriptors:
    from unipoly.heads.features.composition.columns import composition_columns  # It loads RDKit.

    return composition_columns(keys)
