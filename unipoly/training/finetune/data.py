"""Labelled polymers for finetuning."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from unipoly.errors import UnipolyError
from unipoly.labels.target import Target
from unipoly.models.reader import Reader, Sample
from unipoly.records import Record
from unipoly.support.batching import batched
from unipoly.support.progress import Progress

FEWEST_LABELS = 30
READ_AT_ONCE = 256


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
