"""Screening a long file with a quick first model, which spares most candidates their identity and their features."""

from collections import Counter, deque
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np

from unipoly.deciding.student import design
from unipoly.deciding.triage import Triage
from unipoly.featurise.naming import Stated
from unipoly.featurise.sketches import Sketch, sketch_batch
from unipoly.labels.forecast import Forecast
from unipoly.support.batching import batched, is_short
from unipoly.support.pool import Task, Workers, blas_beside_workers
from unipoly_store.deciding.pool import Pool, named_chunks
from unipoly_store.deciding.shortlist import Survivors, survivors
from unipoly_store.deciding.sieve import Predicted, Sieve
from unipoly_store.deciding.stream import ahead, sift
from unipoly_store.deciding.tally import Tally
from unipoly_store.learning.candidates import CHUNK_SIZE, Unnamed

SHORT = 5000
WINDOW = 8192
_BATCH = 256
_SMALLEST_CHUNK = 128


def shortcut_for(sieve: Sieve, pool: Pool) -> tuple[Pool, "Shortcut | None"]:
    """The same pool, and a shortcut if there is a want to miss and the file is long enough to repay it.

    There is none where a head reads measured values or captions, which a stored polymer's structure does not show.
    """
    source = sieve.source
    is_blind = source.uses_helpers or any(card.reads_text() for card in source.cards)
    if pool.rows is None or is_blind or not sieve.wants_of(source.properties):
        return pool, None
    short, rows = is_short(pool.rows, SHORT)
    return Pool(rows), None if short else Shortcut(sieve)


class Shortcut:
    """Settles the rows of a file, a window at a time. ``triage`` is all that it carries from one to the next."""

    def __init__(self, sieve: Sieve) -> None:
        self._sieve = sieve
        self._names = list(dict.fromkeys(want.name for want in sieve.wants_of(sieve.source.properties)))
        self.triage = Triage.new(len(self._names))

    def __call__(self, rows: Iterator[Unnamed]) -> Iterator[tuple[Survivors, Tally]]:
        with Workers(self._sieve.options.get("workers")) as pool, blas_beside_workers():
            reader = _Reader(rows, pool)
            while window := reader.window():
                yield self._settle(window, reader)

    def _settle(self, window: Sequence[tuple[Unnamed, object]], reader: "_Reader") -> tuple[Survivors, Tally]:
        judged, sketches, others = [], [], []
        for row, sketch in window:
            if isinstance(sketch, Sketch) and not (row[0].setting and self._sieve.reads_conditions):
                judged.append(row)
                sketches.append(sketch)
            else:
                others.append(row)
        tally, audit, parts = Tally(keeps_all=True), Tally(), []

        def in_full(rows: Sequence[Unnamed], is_audit: bool = False) -> np.ndarray:
            found: dict[int, np.ndarray] = {}

            def pick(predicted: Predicted, counts: Tally) -> Survivors:
                places = (each.place for each in predicted.chunk.candidates)
                found.update(zip(places, self._values(predicted), strict=True))
                return survivors(self._sieve, predicted, counts)

            size = min(max(len(rows) // 3 + 1, _SMALLEST_CHUNK), CHUNK_SIZE)
            for chunk in ahead(self._sieve, named_chunks(self._sieve.state, rows, self._sieve.options, size)):
                reader.advance(2)  # The workers have this to do while the heads and the student are at work.
                kept, counts = sift(self._sieve, pick, chunk)
                parts.append(kept)
                tally.add(counts)
                if is_audit:
                    audit.add(counts)
                    tally.audited, tally.overlooked = tally.audited + len(chunk), tally.overlooked + len(kept)
            unknown = np.full(len(self._names), np.nan)
            return np.reshape([found.get(each.place, unknown) for each, _ in rows], (len(rows), len(unknown)))

        def ask(positions: np.ndarray, is_audit: bool) -> np.ndarray:
            return in_full([judged[each] for each in positions], is_audit)

        in_full(others)
        dropped = len(self.triage.settle(design(sketches), ask, judged[0][0].place)) if judged else 0
        # The audit is a random sample of the dropped, so it tells what they would have failed.
        removed = Counter({text: round(count * dropped / audit.seen) for text, count in audit.removed.items()})
        tally.add(Tally(seen=dropped, dropped=dropped, removed=removed))
        kept = Survivors.joined(parts)
        return kept.take(kept.facts["place"].to_numpy().argsort()), tally

    def _values(self, predicted: Predicted) -> np.ndarray:
        """On the models' own scales, [rows, properties]. Only a forecast tells what these scales are."""
        forecasts = {name: predicted.forecasts[name] for name in self._names}
        limits = [_on_scale(each, np.array(self._sieve.goal.limits(name))) for name, each in forecasts.items()]
        self.triage.limits = np.column_stack(limits)
        return np.column_stack([each.centre for each in forecasts.values()])


def _on_scale(forecast: Forecast, limits: np.ndarray) -> np.ndarray:
    """A limit at or past a bound of the property rules nothing out here, and is left to the full model."""
    least, most = forecast.target.possible
    with np.errstate(all="ignore"):
        scaled = forecast.target.to_model_value(limits)
    return np.where((least < limits) & (limits < most) & np.isfinite(scaled), scaled, [-np.inf, np.inf])


class _Reader:
    """Has the next window sketched bit by bit, when the workers would otherwise wait."""

    def __init__(self, rows: Iterator[Unnamed], pool: Workers) -> None:
        self._batches, self._pool = batched(rows, _BATCH), pool
        self._started: deque[tuple[list[Unnamed], Task[Stated, Sketch | None]]] = deque()

    def advance(self, batches: int) -> None:
        for batch in islice(self._batches, min(batches, WINDOW // _BATCH - len(self._started))):
            self._started.append((batch, self._pool.start(sketch_batch, [stated for _, stated in batch])))

    def window(self) -> list[tuple[Unnamed, object]]:
        """The next rows, each with its sketch if it has one."""
        self.advance(WINDOW)
        started, self._started = self._started, deque()
        self.advance(2)
        return [pair for batch, task in started for pair in zip(batch, self._pool.finish(task), strict=True)]
