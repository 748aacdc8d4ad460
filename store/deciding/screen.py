"""Screening candidates against wants."""

import logging
import math
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import pyarrow as pa

from unipoly.errors import UnipolyError
from unipoly.support.cluster import workers_on
from unipoly.support.pool import warm_up_for
from unipoly.support.progress import Progress, silent
from unipoly_store.deciding.options import Options, Texts
from unipoly_store.reading.formats.frames import Data
from unipoly_store.storage.database import Database

if TYPE_CHECKING:
    from unipoly_store.deciding.shortlist import Shortlist
    from unipoly_store.deciding.sieve import Sieve
    from unipoly_store.deciding.tally import Tally

logger = logging.getLogger(__name__)

_NEAR = 0.05  # As a share of the limit that is missed.


def screen(
    store: Database,
    file: Data | Sequence[str] | None = None,
    *,
    want: Texts = None,
    maximize: Texts = None,
    minimize: Texts = None,
    top: int | None = None,
    exhaustive: bool = False,
    ray: str | None = None,
    progress: Progress = silent,
    **options: Unpack[Options],
) -> pa.Table:
    """A row for each candidate that is predicted to meet every ``want``, best first. Values are in stored units.

    The candidates are the rows of a ``file`` or table, or a list of structures; or the compositions of a ``mix`` of
    monomers, every ``step`` percent; or what known reactions make of a list of ``monomers``; or else the store.
    A row has the input columns, ``smiles``, ``predicted_P`` with ``_lower``, ``_upper`` and ``_in_domain`` for each
    property, ``probability`` that all wants hold, ``pareto`` among those that meet them, and ``sa_score``.

    The order is by ``pareto``, which follows ``maximize`` and ``minimize``, and then by ``probability``. Unreadable
    candidates are logged. The other ``options`` are those of the command.

    In a long file, a quick first model drops the candidates that clearly miss a want, unless it is ``exhaustive``.
    An interrupted run goes on when the same call is made again. ``ray`` is a cluster for the RDKit work.

    >>> store.screen("candidates.csv", want=["tg > 200 C", "fluorine-free"], minimize="density", top=50)
    >>> store.screen(mix="styrene, n-butyl acrylate", want="tg = 20 C ± 5")
    """
    if top is not None and top < 1:
        raise UnipolyError(f"--top is {top}. Ask for at least one row.")
    if ray is None:
        warm_up_for(file, options.get("workers"))
    from unipoly_store.deciding.checkpoint import checkpoint_folder
    from unipoly_store.deciding.stream import open_sieve

    sieve = open_sieve(store, want, maximize, minimize, options)
    with workers_on(ray), checkpoint_folder(sieve, {"file": file, "top": top, "exhaustive": exhaustive}) as folder:
        return _result(sieve, *_screened(sieve, file, top, exhaustive, folder, progress))


def _screened(
    sieve: "Sieve",
    file: Data | Sequence[str] | None,
    top: int | None,
    exhaustive: bool,
    folder: Path | None,
    progress: Progress,
) -> tuple["Shortlist", "Tally"]:
    from unipoly_store.deciding.checkpoint import Checkpoint
    from unipoly_store.deciding.pool import open_pool
    from unipoly_store.deciding.shortcut import shortcut_for
    from unipoly_store.deciding.shortlist import Shortlist, survivors
    from unipoly_store.deciding.stream import sifted, stream
    from unipoly_store.deciding.tally import Tally

    pool, shortcut = open_pool(sieve.state, file, sieve.reads_conditions, sieve.options), None
    if not exhaustive:
        pool, shortcut = shortcut_for(sieve, pool)
    tally = Tally(sieve.options.get("rejects") is not None)
    checkpoint = Checkpoint(folder, sieve, tally, shortcut)
    shortlist = checkpoint.restore(Shortlist(top))
    pool = pool.after(tally.seen)
    parts = shortcut(pool.rows) if shortcut and pool.rows else sifted(sieve, partial(survivors, sieve), pool)
    for kept in stream(sieve, parts, pool.total, tally, progress):
        shortlist.add(kept)
        checkpoint.add(kept)
    return shortlist, tally


def _result(sieve: "Sieve", shortlist: "Shortlist", tally: "Tally") -> pa.Table:
    from unipoly_store.deciding.result import screen_table

    best, ranks = shortlist.ranked()
    if len(best):
        said = f"Every want is met by {shortlist.count:,} of {tally.readable:,} candidates."
        said += f" These are the best {len(best):,}." * (len(best) < shortlist.count)
    else:
        said = f"No candidate meets every want. {tally.why_none()}"
        is_near = any(shortfall < _NEAR for shortfall, _ in tally.misses)
        has_range = any(math.isfinite(each.high - each.low) for each in sieve.goal.wants)
        said += "\nA smaller --step may come nearer." * (sieve.options.get("mix") is not None and is_near and has_range)
    if tally.dropped:
        said += f"\n{tally.shortcut_in_words()}"
    logger.log(logging.INFO if len(best) else logging.WARNING, "%s", said)
    return screen_table(sieve, best, ranks, said)
