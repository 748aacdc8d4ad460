"""Drawing many structures while the rest of the report is worked out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from unipoly.chem.drawing import structure_svg
from unipoly.support.batching import batched
from unipoly.support.pool import Failure, Workers
from unipoly.support.progress import Progress

_FEW = 300  # These are drawn sooner than workers start.
_BATCH_SIZE = 100


@contextmanager
def drawing(smiles: Iterable[str], progress: Progress) -> Iterator[Callable[[], dict[str, str]]]:
    """Start on the distinct structures, and give a function that waits for their SVG. One that fails has none."""
    distinct = list(dict.fromkeys(smiles))
    if len(distinct) <= _FEW:
        yield lambda: dict(zip(distinct, _draw(distinct), strict=True))
        return
    with Workers(None, len(distinct) // _FEW) as workers:
        tasks = [workers.start(_draw, batch) for batch in batched(distinct, _BATCH_SIZE)]

        def wait() -> dict[str, str]:
            pictures: list[str] = []
            for task in tasks:
                pictures += ["" if isinstance(each, Failure) else each for each in workers.finish(task)]
                progress("Drawing structures", len(pictures), len(distinct))
            return dict(zip(distinct, pictures, strict=True))

        yield wait


def _draw(smiles: Sequence[str]) -> list[str]:
    return list(map(structure_svg, smiles))
