"""The tables that ``screen`` and ``suggest`` give."""

import json
import logging
import math
from collections.abc import Mapping

import numpy as np
import pyarrow as pa

from unipoly.deciding.accessibility import sa_scores
from unipoly_store.deciding.evidence import measured_columns
from unipoly_store.deciding.layout import SUMMARY
from unipoly_store.deciding.shortlist import Survivors
from unipoly_store.deciding.sieve import Sieve
from unipoly_store.deciding.wants import SA_SCORE
from unipoly_store.learning.built_in import BUILT_IN
from unipoly_store.learning.saved import HeadCard
from unipoly_store.learning.wide import predicted_names
from unipoly_store.reading.plans.own_columns import beside

logger = logging.getLogger(__name__)

Added = Mapping[pa.Field, object]


def screen_table(sieve: Sieve, best: Survivors, ranks: np.ndarray, said: str) -> pa.Table:
    """The result of ``screen``. ``measured_P`` follows where the store has values that no condition tells apart."""
    if outside := len(best) - int(best.facts["in_domain"].to_numpy().sum()):
        logger.warning(
            "%s of these %s out of domain: unlike what the model learned from. --in-domain leaves such ones out.",
            f"{outside:,}",
            "is" if outside == 1 else "are",
        )
    plain = [need.property for need in sieve.source.needs if not need.variables]
    added = {pa.field("probability", pa.float64()): best.facts["probability"], pa.field("pareto", pa.int64()): ranks}
    return result_table(
        sieve,
        best,
        added,
        measured_columns(sieve.state, plain, best.facts["polymer_id"].to_pylist()),
        "Shortlist",
        said,
    )


def result_table(sieve: Sieve, rows: Survivors, before: Added, after: Added, title: str, said: str) -> pa.Table:
    """The input columns, the predictions, ``before``, the accessibility, ``after`` and the conditions."""
    scores = {pa.field(SA_SCORE, pa.float64()): sa_scores(rows.facts["key"].to_pylist(), sieve.options.get("workers"))}
    conditions = {pa.field("conditions", pa.string()): rows.facts["conditions"]} if sieve.reads_conditions else {}
    table = rows.columns
    for field, values in {**before, **scores, **after, **conditions}.items():
        table = table.append_column(field, pa.array(values, field.type))
    table = beside(rows.own, table)
    goal, properties = sieve.goal, sieve.source.properties
    named = {name: predicted_names(name)["value"] for name in properties} | {SA_SCORE: SA_SCORE}
    named |= {name: table.column_names[rows.own.column_names.index(header)] for name, header in sieve.headers.items()}
    summary = {
        "title": title,
        "said": said,
        "wants": [*(want.text for want in goal.wants), *sieve.rules, *filter(None, [sieve.options.get("where")])],
        "directions": {named[name]: sign for name, sign in goal.directions.items()},
        "limits": {named[name]: [end for end in goal.limits(name) if math.isfinite(end)] for name in goal.names},
        "heads": {name: _head_in_words(sieve.cards.get(name)) for name in properties},
        "units": {named[name]: sieve.state.catalog.properties[name].unit for name in properties},
        "inputs": rows.own.num_columns,
    }
    return table.replace_schema_metadata({SUMMARY: json.dumps(summary)})


def _head_in_words(card: HeadCard | None) -> str:
    if card is None:
        return f"the {BUILT_IN} estimate"
    return f"the head {card.head}, from {card.polymers:,} polymers" + ", which has no skill" * (not card.has_skill)
