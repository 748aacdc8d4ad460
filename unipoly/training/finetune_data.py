"""Labelled polymers for finetuning, and their division into training, validation, calibration and test sets."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from unipoly.batching import batched
from unipoly.errors import UnipolyError
from unipoly.models.reader import Reader, Sample
from unipoly.progress import Progress
from unipoly.records import Record

TRAINING, VALIDATION, CALIBRATION, TEST = "training", "validation", "calibration", "test"
HELD_OUT_SHARE = 0.1
FEWEST_LABELS = 30
FEWEST_TRAINING = 10
LIMITS = {
    TEST: (4, np.inf),
    CALIBRATION: (9, 500),  # A 90% conformal interval needs nine errors, and gains little beyond a few hundred.
    VALIDATION: (4, 1000),
}
"""The fewest and the most labels of a property in each set that is kept from training."""
READ_AT_ONCE = 256


@dataclass(frozen=True)
class Target:
    """A property. With ``log``, it is learned and scored as log10 of the value in ``unit``."""

    name: str
    unit: str | None = None
    log: bool = False
    possible: tuple[float, float] = (-np.inf, np.inf)  # In ``unit``. Predictions are kept within it.

    @property
    def error_unit(self) -> str | None:
        """The unit of its MAE and RMSE."""
        return f"log10 {self.unit or ''}".strip() if self.log else self.unit


@dataclass(frozen=True)
class Dataset:
    """Polymers and their labels."""

    records: Sequence[Record]
    targets: Sequence[Target]
    labels: np.ndarray  # float [polymers, targets]: log10 where the target says so, NaN where there is no label
    bare_texts: Sequence[str]  # Each polymer's caption from its SMILES alone, which is all that a new candidate has.

    def digest(self) -> str:
        """A hash of the structures, captions and labels, by which a resumed run knows its data."""
        content = repr((self.targets, [(record.smiles, record.text) for record in self.records])).encode()
        return hashlib.sha256(content + self.labels.tobytes()).hexdigest()[:16]

    def unseen(self, trained_on: Collection[str]) -> np.ndarray:
        """Which polymers a model has never learned a label from, so that they can be held out. Bool [polymers].

        Refuses a property that has too few of them, or whose labels are all equal.
        """
        seen = frozenset(trained_on)
        unseen = np.array([record.smiles not in seen for record in self.records], dtype=bool)
        for target, column in zip(self.targets, self.labels.T, strict=True):
            values = column[unseen & np.isfinite(column)]
            if len(values) < FEWEST_LABELS:
                which = "" if unseen.all() else " that this model has not trained on"
                fix = "Ingest more, or use `train`." if unseen.all() else "Start from a pretrained --model instead."
                raise UnipolyError(
                    f"Training end to end needs {FEWEST_LABELS} polymers with {target.name}, "
                    f"and there are {len(values)}{which}. {fix}"
                )
            if np.ptp(values) == 0:
                raise UnipolyError(f"Every polymer has the same {target.name}. Choose a property that varies.")
        return unseen

    def read(self, reader: Reader, progress: Progress) -> list[Sample]:
        """Prepare every polymer's inputs."""
        samples: list[Sample] = []
        for chunk in batched(self.records, READ_AT_ONCE):
            samples += reader.read(chunk)
            progress("Preparing inputs", len(samples), len(self.records))
        return samples

    def bare_records(self, rows: np.ndarray) -> list[Record]:
        """These polymers as a new candidate would be."""
        return [replace(self.records[row], text=self.bare_texts[row]) for row in rows]


def held_out_size(role: str, labels: int) -> int:
    """How many of a property's ``labels`` go into the set ``role``."""
    return int(np.clip(round(labels * HELD_OUT_SHARE), *LIMITS[role]))


def assign_roles(dataset: Dataset, unseen: np.ndarray, seed: int) -> np.ndarray:
    """Give each polymer one role for all its properties, so that no label of a test polymer is ever trained on.

    Properties fill their sets from the rarest up, each sparing the polymers of the rarer ones while it can. Only
    ``unseen`` polymers are held out. Returns str objects [polymers].
    """
    labelled = np.isfinite(dataset.labels)
    roles = np.full(len(labelled), TRAINING, dtype=object)
    order = np.random.default_rng(seed).permutation(len(labelled))
    of_rarer = np.zeros(len(labelled), dtype=bool)
    for column in np.argsort(labelled.sum(axis=0), kind="stable"):
        eligible = labelled[:, column] & unseen
        order = order[np.argsort(of_rarer[order], kind="stable")]
        for role in LIMITS:
            missing = held_out_size(role, eligible.sum()) - (eligible & (roles == role)).sum()
            free = order[(eligible & (roles == TRAINING))[order]]
            roles[free[: max(missing, 0)]] = role
        of_rarer |= eligible
    for target, count in zip(dataset.targets, labelled[roles == TRAINING].sum(axis=0), strict=True):
        if count < FEWEST_TRAINING:
            raise UnipolyError(f"Only {count} labels of {target.name} are left to train on. Finetune it on its own.")
    return roles
