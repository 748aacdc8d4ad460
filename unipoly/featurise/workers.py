"""The records of a stream of repeat units, from worker processes."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from unipoly.errors import StructureError
from unipoly.featurise import featurise_batch
from unipoly.records import Job, Record
from unipoly.support.batching import batched, read_ahead
from unipoly.support.pool import TIMEOUT, Failure, Workers, worker_count

logger = logging.getLogger(__name__)

BATCH_SIZE = 32
BATCHES_AHEAD = 16  # Enough work to keep the workers busy while the model runs.


def featurise_all(
    jobs: Iterable[Job],
    workers: int | None = None,
    *,
    on_failure: Callable[[Job, StructureError], None] | None = None,
    function: Callable[[Sequence[Job]], list[Record]] = featurise_batch,
    timeout: float = TIMEOUT,
) -> Iterator[Record]:
    """Yield each job's record, in order, from ``workers`` processes (default: one for each CPU).

    A batch that fails is redone one polymer at a time, and a polymer that fails alone is redone without its
    conformer. If even that fails, it is passed to ``on_failure`` and skipped, or raises where there is none.
    """
    batches = batched(jobs, BATCH_SIZE)
    first = list(islice(batches, worker_count(workers)))
    with Workers(workers, len(first), timeout) as pool:
        tasks = (pool.start(function, batch) for batch in chain(first, batches))
        for task in read_ahead(tasks, max(BATCHES_AHEAD, 3 * pool.count)):
            for job, result in zip(task.items, pool.finish(task), strict=True):
                record = (
                    pool.alone(function, replace(job, make_conformer=False)) if isinstance(result, Failure) else result
                )
                if not isinstance(record, Failure):
                    if record is not result:
                        logger.warning("No conformer for %s: RDKit failed or took too long.", job.smiles)
                    yield record
                elif on_failure:
                    on_failure(job, record.error(job.smiles))
                else:
                    raise record.error(job.smiles)
