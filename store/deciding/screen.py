"""Screening candidates against wants, as a stream of chunks."""

import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

import pyarrow as pa

from unipoly.errors import UnipolyError
from unipoly.support.progress import Progress, silent
from unipoly_store.reading.formats.frames import Data
from unipoly_store.storage.catalog import Catalog
from unipoly_store.storage.database import Database
from unipoly_store.storage.state import State

if TYPE_CHECKING:
    from unipoly_store.deciding.pool import PoolOptions
    from unipoly_store.deciding.wants import Texts

logger = logging.getLogger(__name__)


def screen(
    store: Database,
    file: Data | Sequence[str] | None = None,
    *,
    want: "Texts" = None,
    maximize: "Texts" = None,
    minimize: "Texts" = None,
    top: int | None = None,
    in_domain: bool = False,
    without: "Texts" = None,
    contains: "Texts" = None,
    has_unit: "Texts" = None,
    property: "Texts" = None,
    at: Mapping[str, str | float] | None = None,
    head: str | None = None,
    rejects: str | Path | None = None,
    strict_units: bool = False,
    device: str = "auto",
    workers: int | None = None,
    progress: Progress = silent,
    **pool: Unpack["PoolOptions"],
) -> pa.Table:
    """A row for each candidate that is predicted to meet every ``want``, best first. Values are in stored units.

    The candidates are the rows of a ``file`` or table, or a list of structures; or the compositions of a ``mix`` of
    monomers, every ``step`` percent; or what known reactions make of a list of ``monomers``; or else the store.
    A row has the input columns, ``smiles``, ``predicted_P`` with ``_lower``, ``_upper`` and ``_in_domain`` for each
    property, ``probability`` that all wants hold, ``pareto`` among those that meet them, and ``sa_score``.

    The order is by ``pareto``, which follows ``maximize`` and ``minimize``, and then by ``probability``. ``property``
    names more to predict. Unreadable candidates are logged, and all are written to the file ``rejects`` if it is given.
    A bare temperature in a want is in K, but is refused where °C is likelier, or with ``strict_units``.

    >>> store.screen("candidates.csv", want=["tg > 200 C", "fluorine-free"], minimize="density", top=50)
    >>> store.screen(mix="styrene, n-butyl acrylate", want="tg = 20 C ± 5")
    """
    from unipoly_store.deciding.pool import open_pool
    from unipoly_store.deciding.result import screen_table
    from unipoly_store.deciding.rules import structure_rules
    from unipoly_store.deciding.shortlist import Shortlist, Survivors, survivors
    from unipoly_store.deciding.sieve import Sieve
    from unipoly_store.deciding.tally import Tally
    from unipoly_store.deciding.wants import listed, read_goal
    from unipoly_store.export.tables import table_writer

    if top is not None and top < 1:
        raise UnipolyError(f"--top is {top}. Ask for at least one row.")
    if rejects is not None:
        table_writer(rejects)
    state = store.read() if store.exists else State(store.path, Catalog())
    goal, ruled_out = read_goal(state, want, maximize, minimize, strict_units)
    rules = structure_rules(contains, has_unit, [*ruled_out, *listed(without)])
    sieve = Sieve(state, goal, rules, listed(property), at, head, device, workers)
    chunks, total = open_pool(state, file, sieve.reads_conditions, pool)
    shortlist, tally = Shortlist(top), Tally(keeps_all=rejects is not None)
    progress("Screening", 0, total)
    for chunk in chunks:
        shortlist.add(Survivors.none(chunk.own.schema, sieve))
        counts = Tally()
        for predicted in sieve(chunk, counts):
            shortlist.add(survivors(sieve, predicted, in_domain, counts))
        tally.add(counts)
        progress("Screening", tally.seen, total)
    tally.report_rejects(rejects)
    best, ranks = shortlist.ranked()
    if len(best):
        said = f"Every want is met by {shortlist.count:,} of {tally.readable:,} candidates."
        said += f" These are the best {len(best):,}." * (len(best) < shortlist.count)
    else:
        said = f"No candidate meets every want. {tally.why_none()}"
        said += "\nA smaller --step may come nearer." * (pool.get("mix") is not None and bool(tally.misses))
    logger.log(logging.INFO if len(best) else logging.WARNING, "%s", said)
    return screen_table(sieve, best, ranks, said)
