"""From records to a model's batches. Numpy only."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pkgutil import resolve_name

import numpy as np

from unipoly.models.config import ModelConfig
from unipoly.models.inputs import Arrays, Input
from unipoly.models.registry import KINDS, SOURCES
from unipoly.records import Record

Sample = dict[str, Arrays]
"""One polymer's prepared inputs, by modality. A modality that it lacks has no entry."""

PADDED_GROUP_TOKENS = 2048


@dataclass(frozen=True)
class Batch:
    """Collated samples. Each modality is a list of groups: the rows of some samples, and their arrays."""

    size: int
    groups: dict[str, list[tuple[np.ndarray, Arrays]]]


class Reader:
    """Prepares and collates the inputs of one model. ``device`` is where a frozen text encoder runs."""

    def __init__(self, config: ModelConfig, device: str = "cpu", threads: int | None = None) -> None:
        self.inputs: dict[str, Input] = {
            modality: resolve_name(KINDS[encoder.kind].input)(config, modality, device, threads)
            for modality, encoder in config.encoders.items()
        }

    def read(self, records: Sequence[Record], modalities: Collection[str] | None = None) -> list[Sample]:
        """Prepare each record, for ``modalities`` or for all of the model's."""
        samples: list[Sample] = [{} for _ in records]
        for modality in self.inputs if modalities is None else modalities:
            sources = {row: source for row, source in enumerate(map(SOURCES[modality], records)) if source is not None}
            if sources:
                for row, item in zip(sources, self.inputs[modality].prepare(list(sources.values())), strict=True):
                    samples[row][modality] = item
        return samples

    def collate(self, samples: Sequence[Sample]) -> Batch:
        """Make one training batch. Sequences are grouped by length inside it, so that little is padding."""
        groups = {}
        for modality, reader in self.inputs.items():
            rows = np.array([row for row, sample in enumerate(samples) if modality in sample])
            items = [samples[row][modality] for row in rows]
            budget = PADDED_GROUP_TOKENS if reader.padded else np.inf
            if items:
                parts = group_by_size([reader.size(item) for item in items], budget)
                groups[modality] = [(rows[part], reader.collate([items[i] for i in part])) for part in parts]
        return Batch(len(samples), groups)


def group_by_size(sizes: Sequence[int], budget: float) -> Iterator[list[int]]:
    """Yield indices in order of size, in groups whose count times largest size stays within ``budget``."""
    group: list[int] = []
    for index in sorted(range(len(sizes)), key=sizes.__getitem__):
        if group and (len(group) + 1) * sizes[index] > budget:
            yield group
            group = []
        group.append(index)
    if group:
        yield group
