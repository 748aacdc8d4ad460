"""The arrays that the compact fingerprint encoder reads. Numpy only."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from unipoly.knowledge.teachers import Teachers
from unipoly.models.folder import TEACHERS, not_a_model
from unipoly.models.inputs import Arrays, Input, fold_counts, stack
from unipoly.records import Counts, Record

FURTHEST = 4.0  # Standard deviations, so that no far extrapolation of a teacher dominates a vector.


class CountsInput(Input):
    """Folded Morgan counts of the infinite chain, its scaled descriptors, and the z-scores of the model's subjects."""

    def prepare(self, sources: Sequence[Record]) -> list[Arrays]:
        columns = {"descriptors": self.config.descriptors.apply([record.descriptors for record in sources])}
        if self.config.subjects:
            columns["knowledge"] = self._knowledge(sources)
        return [
            {"keys": record.counts.keys, "values": record.counts.values}
            | {name: column[row] for name, column in columns.items()}
            for row, record in enumerate(sources)
        ]

    def collate(self, items: Sequence[Arrays]) -> Arrays:
        dense = [dict(item) for item in items]
        counts = [Counts(item.pop("keys"), item.pop("values")) for item in dense]
        return {"counts": fold_counts(counts, self.options["buckets"])} | stack(dense)

    def _knowledge(self, records: Sequence[Record]) -> np.ndarray:
        """float32 [records, subjects]. Zeros until the model is saved with its teachers, so in all of pretraining."""
        if self._teachers is None:
            return np.zeros((len(records), len(self.config.subjects)), np.float32)
        centres, spreads = np.array([(each.centre, each.spread) for each in self._teachers.subjects], np.float32).T
        return ((self._teachers(records) - centres) / spreads).clip(-FURTHEST, FURTHEST)

    @cached_property
    def _teachers(self) -> Teachers | None:
        if (folder := self.config.folder) is None:
            return None
        teachers = Teachers.load(folder)
        if teachers is None or teachers.names != list(self.config.subjects):
            raise not_a_model(folder, TEACHERS)
        return teachers
