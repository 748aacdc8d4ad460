"""Featurising a stream of polymers. A unit or junction is computed once, however many copolymers hold it."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, groupby

from cachetools import LRUCache

from unipoly.errors import StructureError
from unipoly.featurise import featurise_batch
from unipoly.featurise.mixtures import Mixture
from unipoly.featurise.workers import featurise_all
from unipoly.records import Job, Record, has_several_units
from unipoly.support.batching import batched, is_short
from unipoly.support.pool import FEW

WINDOW = 2048  # The missing pieces of this many jobs go to the workers together.
OnFailure = Callable[[Job, StructureError], None]

_pieces: LRUCache[Job, Record] = LRUCache(10_000)  # About 60 MB.
_pieces_lock = threading.Lock()


def featurise_many(
    jobs: Iterable[Job], workers: int | None = None, on_failure: OnFailure | None = None
) -> Iterator[Record]:
    """Yield each job's record, in order. One that RDKit fails on is passed to ``on_failure`` and skipped, or raises.

    With ``on_failure``, RDKit always runs in workers, so that no crash can end the job.
    """
    windows = batched(jobs, WINDOW)
    for mixed, run in groupby(windows, lambda window: any(has_several_units(job.smiles) for job in window)):
        if mixed:
            for window in run:
                yield from _with_mixtures(window, workers, on_failure)
        else:
            yield from _homopolymers(chain.from_iterable(run), workers, on_failure)


def _homopolymers(jobs: Iterator[Job], workers: int | None, on_failure: OnFailure | None) -> Iterator[Record]:
    short, jobs = is_short(jobs, FEW)
    if short and on_failure is None:
        return iter(featurise_batch(list(jobs)))
    return featurise_all(jobs, workers, on_failure=on_failure)


def _with_mixtures(jobs: Sequence[Job], workers: int | None, on_failure: OnFailure | None) -> Iterator[Record]:
    items = [Mixture.of(job) if has_several_units(job.smiles) else job for job in jobs]
    wanted = dict.fromkeys(piece for item in items if isinstance(item, Mixture) for piece in item.pieces)
    with _pieces_lock:
        pieces = {piece: _pieces[piece] for piece in wanted if piece in _pieces}
    missing = [piece for piece in wanted if piece not in pieces]
    work = [*missing, *(item for item in items if isinstance(item, Job))]
    errors: dict[str, StructureError] = {}
    note = on_failure and (lambda job, error: errors.update({job.smiles: error}))
    computed = list(_homopolymers(iter(work), workers, note))
    sound = iter(record for record in computed if record.smiles not in errors)
    pieces |= {piece: next(sound) for piece in missing if piece.smiles not in errors}
    with _pieces_lock:
        _pieces.update(pieces)
    for job, item in zip(jobs, items, strict=True):
        parts = item.pieces if isinstance(item, Mixture) else [job]
        if on_failure and (failed := [errors[part.smiles] for part in parts if part.smiles in errors]):
            on_failure(job, failed[0])
        else:
            yield item.record(pieces.__getitem__) if isinstance(item, Mixture) else next(sound)
