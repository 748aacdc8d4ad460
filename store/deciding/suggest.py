"""Choosing the next experiments."""

import logging
from collections.abc import Sequence
from typing import Unpack

import pyarrow as pa

from unipoly.errors import UnipolyError
from unipoly.support.progress import Progress, silent
from unipoly_store.deciding.options import Options, Texts
from unipoly_store.reading.formats.frames import Data
from unipoly_store.storage.database import Database

logger = logging.getLogger(__name__)

MOST_SUGGESTED = 400


def suggest(
    store: Database,
    file: Data | Sequence[str] | None = None,
    *,
    want: Texts = None,
    maximize: Texts = None,
    minimize: Texts = None,
    n: int = 8,
    progress: Progress = silent,
    **options: Unpack[Options],
) -> pa.Table:
    """The ``n`` unmeasured candidates that are most worth measuring next, as a varied batch, each with its ``reason``.

    The candidates, the goal and the ``options`` are as in ``screen``, but a want is weighed by its probability and
    need not be predicted to hold. With no goal, the batch is the one that most reduces the doubt about all candidates.

    >>> store.suggest("candidates.csv", maximize="tg", n=8)
    """
    import numpy as np

    from unipoly.deciding.planning import SHORTLIST
    from unipoly_store.deciding.batch import chosen_batch
    from unipoly_store.deciding.hopefuls import Hopefuls
    from unipoly_store.deciding.pool import open_pool
    from unipoly_store.deciding.result import result_table
    from unipoly_store.deciding.shortlist import Shortlist
    from unipoly_store.deciding.stream import open_sieve, sifted, stream
    from unipoly_store.deciding.tally import Tally

    if not 1 <= n <= MOST_SUGGESTED:
        raise UnipolyError(f"-n is {n}. Ask for 1 to {MOST_SUGGESTED} experiments. 'screen' gives longer lists.")
    sieve, tally = open_sieve(store, want, maximize, minimize, options), Tally(options.get("rejects") is not None)
    pool = open_pool(sieve.state, file, sieve.reads_conditions, options)
    hopefuls, shortlist = Hopefuls(sieve), Shortlist(max(SHORTLIST, 2 * n))
    for kept in stream(sieve, sifted(sieve, hopefuls, pool), pool.total, tally, progress):
        shortlist.add(kept)
    short = shortlist.ranked()[0]
    batch, reasons = chosen_batch(sieve, short, hopefuls.lead, n, shortlist.count) if len(short) else (short, [])
    said = f"Chose {len(batch):,} of {shortlist.count:,} unmeasured candidates."
    if not len(batch):
        said = f"No candidate is left to suggest. {tally.why_none()}"
    elif hopefuls.has_wants and np.max(batch.facts["probability"]) < 0.05:
        said += " None is likely to meet the wants: try other candidates."
    logger.log(logging.INFO if len(batch) else logging.WARNING, "%s", said)
    added = {pa.field("probability", pa.float64()): batch.facts["probability"]} if hopefuls.has_wants else {}
    return result_table(sieve, batch, added, {pa.field("reason", pa.string()): reasons}, "Next experiments", said)
