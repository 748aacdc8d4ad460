"""Running a network over many items, in batches of like size."""

from collections import deque
from collections.abc import Callable, Sequence

import numpy as np

from unipoly.embedding.placement import Runner
from unipoly.errors import UnipolyError
from unipoly.models.inputs import Arrays
from unipoly.models.reader import group_by_size


def run_batched(
    run: Runner,
    items: Sequence[Arrays],
    collate: Callable[[Sequence[Arrays]], Arrays],
    sizes: Sequence[int],
    budget: int,
) -> list[np.ndarray]:
    """Return each output of ``run`` with a row for each item, in order. A batch that does not fit is halved."""
    waiting = deque(group_by_size(sizes, budget))
    order: list[int] = []
    outputs = []
    while waiting:
        rows = waiting.popleft()
        try:
            outputs.append(run(collate([items[row] for row in rows])))
            order += rows
        except MemoryError as error:
            if len(rows) == 1:
                raise UnipolyError(f"One polymer does not fit in memory ({error}). Try --device cpu.") from error
            waiting.extendleft([rows[len(rows) // 2 :], rows[: len(rows) // 2]])
    restore = np.argsort(order)
    return [np.concatenate(parts)[restore] for parts in zip(*outputs, strict=True)]
