"""Screening candidates against wants."""

import logging
import math
from collections.abc import Sequence
from functools import partial
from typing import Unpack

import pyarrow as pa

from unipoly.errors import UnipolyError
from unipoly.support.progress import Progress, silent
from unipoly_store.deciding.options import Options, Texts
from unipoly_store.reading.formats.frames import Data
from unipoly_store.storage.database import Database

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

    >>> store.screen("candidates.csv", want=["tg > 200 C", "fluorine-free"], minimize="density", top=50)
    >>> store.screen(mix="styrene, n-butyl acrylate", want="tg = 20 C ± 5")
    """
    from unipoly_store.deciding.result import screen_table
    from unipoly_store.deciding.shortlist import Shortlist, survivors
    from unipoly_store.deciding.stream import open_sieve, stream
    from unipoly_store.deciding.tally import Tally

    if top is not None and top < 1:
        raise UnipolyError(f"--top is {top}. Ask for at least one row.")
    sieve, shortlist, tally = open_sieve(store, want, maximize, minimize, options), Shortlist(top), Tally()
    for kept in stream(sieve, partial(survivors, sieve), file, options, tally, progress):
        shortlist.add(kept)
    best, ranks = shortlist.ranked()
    if len(best):
        said = f"Every want is met by {shortlist.count:,} of {tally.readable:,} candidates."
        said += f" These are the best {len(best):,}." * (len(best) < shortlist.count)
    else:
        said = f"No candidate meets every want. {tally.why_none()}"
        is_near = any(shortfall < _NEAR for shortfall, _ in tally.misses)
        has_range = any(math.isfinite(each.high - each.low) for each in sieve.goal.wants)
        said += "\nA smaller --step may come nearer." * (options.get("mix") is not None and is_near and has_range)
    logger.log(logging.INFO if len(best) else logging.WARNING, "%s", said)
    return screen_table(sieve, best, ranks, said)
