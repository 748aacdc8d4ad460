"""Built-in estimates: the shipped teachers' values, with 90% intervals and a domain. They need no store and no labels.

An interval is calibrated on a source of measurements that the teachers were trained without, and widens with novelty.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from safetensors import safe_open
from safetensors.numpy import save
from scipy import sparse

from unipoly.chem.statement import ALTERNATING, HOMOPOLYMER
from unipoly.embedding.embedder import SHIPPED
from unipoly.heads.estimator import Estimates
from unipoly.heads.features.inputs import KEY_SPACE, stack_counts
from unipoly.heads.features.tanimoto import Prints, Vocabulary, nearest
from unipoly.heads.uncertainty.conformal import Calibration
from unipoly.heads.uncertainty.domain import NEIGHBOURS, elements_of
from unipoly.knowledge.pieces import Pieces
from unipoly.knowledge.teachers import Teachers
from unipoly.labels.polymers import makeup
from unipoly.records import Features

FILE = "estimates.safetensors"
ONE_PHASE = (HOMOPOLYMER, "random", ALTERNATING)
"""The kinds that have one Tg. The others may separate into phases, each with its own."""


@dataclass(frozen=True)
class Reach:
    """How far one subject's estimates can be trusted."""

    calibration: Calibration
    limit: float  # The highest novelty that is in domain.
    elements: list[str]  # Those that many of its labelled structures have.
    kinds: list[str] | None  # The kinds of polymer for which the mean of the pieces holds. None for all.


@dataclass(frozen=True)
class BuiltIn:
    """Teachers, with the structures that they had labels for, but none of the labels."""

    teachers: Teachers
    counts: sparse.csr_array  # float32 [structures, KEY_SPACE]
    labelled: dict[str, np.ndarray]  # By subject: the positions of its structures.
    reaches: dict[str, Reach]

    def estimate(self, records: Sequence[Features], names: Sequence[str]) -> list[Estimates]:
        """Estimate each of these subjects. A polymer of several units has the mean width of its pieces."""
        values, pieces, results = self.teachers(records), Pieces(records), []
        counts = stack_counts([piece.counts for piece in pieces.records])
        kinds = [makeup(record.smiles).kind for record in records]
        elements = [elements_of(piece.smiles) for piece in pieces.records]
        for name in names:
            reach, novelty = self.reaches[name], _novelty(*self._taught[name], counts)
            is_foreign = np.array([not found.issubset(reach.elements) for found in elements])
            inside = (pieces.mean(novelty) <= reach.limit) & (pieces.mean(is_foreign) == 0)
            inside &= np.isin(kinds, reach.kinds or kinds)
            widths = pieces.mean(reach.calibration.half_widths(np.where(is_foreign, 1.0, novelty)))
            value = values[:, self.teachers.names.index(name)].astype(float)
            results.append(Estimates(value, widths, inside, pieces.mean(novelty)))
        return results

    @cached_property
    def _taught(self) -> dict[str, tuple[Vocabulary, Prints]]:
        return {name: _encoded(self.counts[rows]) for name, rows in self.labelled.items()}

    @classmethod
    def shipped(cls) -> Self:
        teachers = Teachers.load(SHIPPED / "compact")
        assert teachers
        with safe_open(SHIPPED / FILE, "numpy") as file:
            keys, values, starts = map(file.get_tensor, ("keys", "values", "starts"))
            said = json.loads(file.metadata()["reaches"])
            labelled = {name: file.get_tensor(name) for name in said}
        counts = sparse.csr_array((values.astype(np.float32), keys, starts), (len(starts) - 1, KEY_SPACE))
        reaches = {
            name: Reach(**each | {"calibration": Calibration(**each["calibration"])}) for name, each in said.items()
        }
        return cls(teachers, counts, labelled, reaches)

    def save(self, folder: Path) -> None:
        """Write all but the teachers."""
        keys, values = self.counts.indices.astype(np.uint32), self.counts.data.astype(np.float16)
        said = {"reaches": json.dumps({name: asdict(reach) for name, reach in self.reaches.items()})}
        arrays = {"keys": keys, "values": values, "starts": self.counts.indptr, **self.labelled}
        (folder / FILE).write_bytes(save(arrays, said))


def novelty_among(known: sparse.csr_array, counts: sparse.csr_array) -> np.ndarray:
    """One minus the mean similarity to the nearest ``known`` structures, [counts]. A polymer itself is skipped."""
    return _novelty(*_encoded(known), counts)


def _encoded(known: sparse.csr_array) -> tuple[Vocabulary, Prints]:
    return (vocabulary := Vocabulary.of(known)), vocabulary.encode(known)


def _novelty(vocabulary: Vocabulary, known: Prints, counts: sparse.csr_array) -> np.ndarray:
    similarities = nearest(vocabulary.encode(counts), known, NEIGHBOURS + 1)[1]
    is_itself = similarities[:, :1] > 0.999
    return 1 - np.where(is_itself, similarities[:, 1:], similarities[:, :-1]).mean(axis=1)
