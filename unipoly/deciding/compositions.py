"""Even grids of compositions."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise


def grid(sides: Sequence[int], steps: int) -> Iterator[tuple[float, ...]]:
    """Each way to share 100% in ``steps`` equal parts among the members of each side. ``sides`` are their sizes.

    >>> list(grid([2, 1], 2))
    [(100.0, 0.0, 100.0), (50.0, 50.0, 100.0), (0.0, 100.0, 100.0)]
    """
    if not sides:
        yield ()
        return
    for cuts in combinations(range(steps + sides[0] - 1), sides[0] - 1):
        parts = [after - before - 1 for before, after in pairwise((-1, *cuts, steps + sides[0] - 1))]
        for rest in grid(sides[1:], steps):
            yield (*(round(100 * part / steps, 9) for part in reversed(parts)), *rest)


def grid_size(sides: Sequence[int], steps: int) -> int:
    """How many compositions ``grid`` gives."""
    return math.prod(math.comb(steps + size - 1, size - 1) for size in sides)
