"""What heads and teachers read of a polymer: its counts and descriptors, with no graph, conformer or caption.

The last few thousand units are remembered. So a unit or junction is computed once, however many copolymers and heads
need it, and ``featurised_ahead`` can have the workers compute what will be asked for next.
"""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import TypeVar

import numpy as np
from cachetools import LRUCache, TTLCache

from unipoly.chem.chain import Chain
from unipoly.chem.descriptors.named import describe
from unipoly.chem.fingerprint import chain_counts
from unipoly.chem.notations.registry import read_polymer
from unipoly.chem.sequences import piece_shares
from unipoly.errors import StructureError
from unipoly.featurise.mixtures import mean_features
from unipoly.records import Counts, Descriptors, Features, has_several_units
from unipoly.support.batching import batched, is_short, read_ahead
from unipoly.support.pool import FEW, Failure, Task, Workers, blas_beside_workers

Chunk = TypeVar("Chunk")

BATCH_SIZE = 128
CHUNKS_AHEAD = 3

_known: LRUCache[str, Features] = LRUCache(16_384)  # About 40 MB.
_failed: TTLCache[str, Failure] = TTLCache(1024, ttl=600)  # So that a search for the culprit does not meet it again.
_lock = threading.Lock()


@dataclass(frozen=True)
class FeatureBatch:
    """The features of some units as the few arrays that pass between processes. Iterating gives each unit's."""

    smiles: list[str]
    counts: Counts  # Of all units, end to end.
    bounds: list[int]  # Where each unit's counts start, and where the last end.
    descriptors: Descriptors  # [units, names]

    @classmethod
    def of(cls, chains: Sequence[Chain]) -> "FeatureBatch":
        counts = list(map(chain_counts, chains))
        joined = Counts(
            np.concatenate([each.keys for each in counts]), np.concatenate([each.values for each in counts])
        )
        bounds = np.cumsum([0, *(len(each.keys) for each in counts)]).tolist()
        return cls([each.smiles for each in chains], joined, bounds, describe(chains))

    def __iter__(self) -> Iterator[Features]:
        for smiles, (start, stop), row in zip(self.smiles, pairwise(self.bounds), self.descriptors.values, strict=True):
            counts = Counts(self.counts.keys[start:stop], self.counts.values[start:stop])
            yield Features(smiles, counts, Descriptors(self.descriptors.names, row))


def unit_features(units: Sequence[str]) -> FeatureBatch:
    """Compute the features of one or more canonical units, in this process."""
    return FeatureBatch.of(list(map(Chain, units)))


def features_of(keys: Sequence[str], workers: int | None = None) -> list[Features]:
    """The features of each ``Polymer.key``. Raises ``StructureError`` for one that RDKit fails on."""
    units = dict.fromkeys(unit for key in keys for unit in _units(key))
    with _lock:
        found: dict[str, Features | Failure] = {unit: _known[unit] for unit in units if unit in _known}
        found |= {unit: failure for unit, failure in _failed.items() if unit in units}
    missing = [unit for unit in units if unit not in found]
    if len(missing) > FEW:
        batches = list(batched(missing, BATCH_SIZE))
        with Workers(workers, len(batches)) as pool:
            for task in [pool.start(unit_features, batch) for batch in batches]:
                found |= _remember(task.items, pool.finish(task))
    elif missing:
        found |= _remember(missing, unit_features(missing))

    def of_unit(unit: str) -> Features:
        if isinstance(result := found[unit], Failure):
            raise result.error(unit)
        return result

    return [
        mean_features(key, [(of_unit(unit), share) for unit, share in _shares(key).items()])
        if has_several_units(key)
        else of_unit(key)
        for key in keys
    ]


def featurised_ahead(
    chunks: Iterable[Chunk], keys_of: Callable[[Chunk], Iterable[str]], workers: int | None = None
) -> Iterator[Chunk]:
    """Pass chunks on once ``features_of`` knows their keys. While the caller is at work, so are the workers."""
    short, chunks = is_short(chunks, 1)
    if short:
        yield from chunks
        return
    started: set[str] = set()

    def start(chunk: Chunk) -> tuple[Chunk, list[Task[str, Features]]]:
        units: dict[str, None] = {}
        for key in keys_of(chunk):
            with suppress(StructureError):  # It is raised again when its features are asked for.
                units |= dict.fromkeys(_units(key))
        with _lock:
            new = [unit for unit in units if unit not in started and _known.get(unit) is None]
        started.update(new)
        return chunk, [pool.start(unit_features, batch) for batch in batched(new, BATCH_SIZE)]

    with Workers(workers) as pool, blas_beside_workers():
        for chunk, tasks in read_ahead(map(start, chunks), max(CHUNKS_AHEAD, pool.count // 4)):
            for task in tasks:
                started.difference_update(_remember(task.items, pool.finish(task)))
            yield chunk


def _remember(units: Sequence[str], results: Iterable[Features | Failure]) -> dict[str, Features | Failure]:
    found = dict(zip(units, results, strict=True))
    with _lock:
        for unit, result in found.items():
            if isinstance(result, Failure):
                _failed[unit] = result
            else:
                _known[unit] = result
    return found


def _units(key: str) -> Iterable[str]:
    return _shares(key) if has_several_units(key) else (key,)


@lru_cache(maxsize=8192)
def _shares(key: str) -> dict[str, float]:
    return {piece: share for piece, share in piece_shares(read_polymer(key)).items() if share}
