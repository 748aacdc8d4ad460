"""From records to a model's batches. Numpy only."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pkgutil import resolve_name

import numpy as np

from unipoly.models.config import ModelConfig
from unipoly.models.inputs import Arrays, Input
from unipoly.models.registry import KINDS, SOURCES
from unipoly.records import Record


@dataclass(frozen=True)
class Mixed:
    """One modality of a polymer of several units. Its vector is the mean of these items' vectors by ``shares``."""

    items: list[Arrays]
    shares: list[float]


Sample = dict[str, Arrays | Mixed]
"""One polymer's prepared inputs, by modality. A modality that it lacks has no entry."""

PADDED_GROUP_TOKENS = 2048


@dataclass(frozen=True)
class Batch:
    """Collated samples. Each modality's distinct items are in ``groups``: the arrays of a few at a time.

    ``mixing`` has three aligned arrays for each modality: a sample's row, one of its items, and that item's share.
    """

    size: int
    groups: dict[str, list[Arrays]]
    mixing: dict[str, tuple[np.ndarray, np.ndarray, np.ndarray]]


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
            parts = [parts_of(record, modality) for record in records]
            sources = {id(part): SOURCES[modality](part) for each in parts for part, _ in each}
            prepared = self.inputs[modality].prepare(list(sources.values())) if sources else []
            item_of = dict(zip(sources, prepared, strict=True))
            for sample, each in zip(samples, parts, strict=True):
                if items := [item_of[id(part)] for part, _ in each]:
                    sample[modality] = items[0] if len(items) == 1 else Mixed(items, [share for _, share in each])
        return samples

    def collate(self, samples: Sequence[Sample]) -> Batch:
        """Make one training batch. Sequences are grouped by length inside it, so that little is padding."""
        groups, mixing = {}, {}
        for modality, reader in self.inputs.items():
            entries = [(row, *pair) for row, sample in enumerate(samples) for pair in _items(sample.get(modality))]
            items = list({id(item): item for _, item, _ in entries}.values())
            budget = PADDED_GROUP_TOKENS if reader.padded else np.inf
            if items:
                parts = list(group_by_size([reader.size(item) for item in items], budget))
                groups[modality] = [reader.collate([items[i] for i in part]) for part in parts]
                place = {id(items[i]): number for number, i in enumerate(chain.from_iterable(parts))}
                rows, used, shares = zip(*entries, strict=True)
                numbers = np.array([place[id(item)] for item in used])
                mixing[modality] = np.array(rows), numbers, np.array(shares, np.float32)
        return Batch(len(samples), groups, mixing)


def parts_of(record: Record, modality: str) -> list[tuple[Record, float]]:
    """The records whose vectors make up a polymer's, with their shares. Empty if it lacks the modality."""
    if modality == "geometry" and not record.has_geometry:
        return []
    if modality == "text" or not record.pieces:
        return [(record, 1.0)]
    shares = ((piece.record, piece.unit_share if modality == "geometry" else piece.share) for piece in record.pieces)
    return [(part, share) for part, share in shares if share]


def _items(held: Arrays | Mixed | None) -> list[tuple[Arrays, float]]:
    if isinstance(held, Mixed):
        return list(zip(held.items, held.shares, strict=True))
    return [] if held is None else [(held, 1.0)]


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
