"""Networks that have learned open labels, and give a value of each such property for any polymer. Numpy only.

There are five members, each blind to a fifth of all polymers. A polymer that was among the labels is served by the
member that is blind to it, so its own label never reaches its features. Any other gets the mean of all five.
"""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from unipoly.knowledge.pieces import Pieces
from unipoly.models.config import DescriptorScale
from unipoly.models.folder import TEACHERS, not_a_model
from unipoly.models.inputs import fold_counts
from unipoly.records import Counts, Features
from unipoly.support.files import atomic_path

MEMBERS = 5
BUCKETS = 1024
NEVER_TAUGHT = -1
LEAST_SHARE = 0.25  # Of its usual value, for a subject whose reciprocal is taken.


class Subject(NamedTuple):
    """A property that the teachers learned. A network's output is its z-score."""

    name: str
    unit: str
    centre: float
    spread: float
    harmonic: bool = False  # Whether its reciprocals mix, as for Tg (Fox, 1956) and density.


@dataclass(frozen=True)
class Teachers:
    """Perceptrons with SiLU activations, over scaled descriptors and folded Morgan counts."""

    subjects: list[Subject]
    scale: DescriptorScale
    layers: list[np.ndarray]  # float32 [members, inputs + 1, outputs] each. The last row is the bias.
    taught: np.ndarray  # uint64 [polymers]: the ``mark`` of each polymer that had a label

    @property
    def names(self) -> list[str]:
        return [subject.name for subject in self.subjects]

    def __call__(self, records: Sequence[Features]) -> np.ndarray:
        """Each subject's value in its unit, float32 [records, subjects].

        A polymer of several units has the mean of its pieces' values, by share of heavy atoms.
        """
        pieces = Pieces(records)
        powers = np.array([-1 if subject.harmonic else 1 for subject in self.subjects])
        return (pieces.mean(self._of_homopolymers(pieces.records) ** powers) ** powers).astype(np.float32)

    def blind_members(self, counts: Sequence[Counts]) -> np.ndarray:
        """The member that serves each homopolymer, or ``NEVER_TAUGHT``: int [polymers]."""
        marks = np.array([mark(each) for each in counts], np.uint64)
        return np.where(np.isin(marks, self.taught), (marks % MEMBERS).astype(int), NEVER_TAUGHT)

    def _of_homopolymers(self, records: Sequence[Features]) -> np.ndarray:
        states = network_inputs(records, self.scale)
        for depth, layer in enumerate(self.layers):
            states = states * (0.5 + 0.5 * np.tanh(states / 2)) if depth else states
            states = states @ layer[:, :-1] + layer[:, -1:]
        members = self.blind_members([record.counts for record in records])
        scores = states.mean(axis=0)
        scores[members != NEVER_TAUGHT] = states[members[members != NEVER_TAUGHT], members != NEVER_TAUGHT]
        values = scores * [each.spread for each in self.subjects] + [each.centre for each in self.subjects]
        return values.clip([each.centre * LEAST_SHARE if each.harmonic else -np.inf for each in self.subjects])

    @classmethod
    def load(cls, folder: Path) -> Self | None:
        """The teachers in a model's folder. None for a model that has none."""
        if not (folder / TEACHERS).exists():
            return None
        try:
            with safe_open(folder / TEACHERS, "numpy") as file:
                said = json.loads(file.metadata()["teachers"])
                layers = [file.get_tensor(f"layer {depth}").astype(np.float32) for depth in range(said["layers"])]
                subjects = [Subject(*each) for each in said["subjects"]]
                return cls(subjects, DescriptorScale(**said["scale"]), layers, file.get_tensor("taught"))
        except (OSError, SafetensorError, ValueError, TypeError, KeyError) as error:
            raise not_a_model(folder, TEACHERS) from error

    def save(self, folder: Path) -> None:
        """Write them into a model's folder, with float16 weights."""
        arrays = {f"layer {depth}": layer.astype(np.float16) for depth, layer in enumerate(self.layers)}
        said = {"subjects": self.subjects, "scale": asdict(self.scale), "layers": len(self.layers)}
        with atomic_path(folder / TEACHERS) as partial:
            partial.write_bytes(save(arrays | {"taught": self.taught}, {"teachers": json.dumps(said)}))


def mark(counts: Counts) -> int:
    """A hash of the environments in a chain. Stereoisomers share it, so that neither's label reaches the other."""
    return int.from_bytes(hashlib.blake2b(counts.keys.astype("<u4").tobytes(), digest_size=8).digest())


def network_inputs(records: Sequence[Features], scale: DescriptorScale) -> np.ndarray:
    """float32 [homopolymers, descriptors + ``BUCKETS``]. The counts get a length like that of the descriptors."""
    counts = fold_counts([record.counts for record in records], BUCKETS)
    return np.hstack([scale.apply([record.descriptors for record in records]), 8 * counts])
