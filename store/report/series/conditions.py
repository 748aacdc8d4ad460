"""Series in which one polymer is measured along a condition, such as temperature or Mn."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from unipoly_store.learning.candidates import Candidate
from unipoly_store.report.measurements import condition_items
from unipoly_store.report.properties import spans_decades
from unipoly_store.report.series.lines import CHAIN_LENGTHS, FEWEST_STEPS, MEDIANS, Line, Point, Series, part_lines
from unipoly_store.schemas.conditions import CONDITIONS
from unipoly_store.schemas.settings import decode_setting
from unipoly_store.storage.state import State
from unipoly_store.vectors.rows import canonical_text
from unipoly_store.views.connection import connect

_STEPS = 16

# Each property keeps the polymers that have the most sets of conditions.
_QUERY = f"""
WITH exact AS (FROM ({MEDIANS}) WHERE setting != '[]'), varied AS (
    SELECT property, polymer_id FROM exact GROUP BY property, polymer_id
    HAVING count(DISTINCT setting) >= {FEWEST_STEPS}
    QUALIFY row_number() OVER (PARTITION BY property ORDER BY count(DISTINCT setting) DESC, polymer_id) <= $most
)
SELECT property, polymer_id, smiles, key, value, n, setting,
       polymer_id NOT IN (SELECT polymer_id FROM stored_components WHERE mass_fraction IS NULL) AS has_shares
FROM varied JOIN exact USING (property, polymer_id)
JOIN (SELECT polymer_id, smiles, key FROM stored_polymers) USING (polymer_id) ORDER BY ALL
"""


def condition_series(state: State, most: int) -> Iterator[Series]:
    """A series for each number that varies, for up to ``most`` polymers of each property."""
    with connect(state, "components", "property_stats") as connection:
        rows = connection.sql(_QUERY, params={"most": most}).fetchall()
    groups = defaultdict(list)
    for name, polymer_id, smiles, key, value, n, text, has_shares in rows:
        reason = None if has_shares else "Its shares are unknown."
        polymer = Candidate(smiles, smiles, canonical_text(smiles, key), polymer_id, reason=reason)
        setting = decode_setting(text)
        for each in setting:
            if each.number is not None:
                point = Point(polymer_id, each.number, value, n, setting)
                groups[name, polymer, each._replace(number=None)].append(point)
    for (name, polymer, along), points in groups.items():
        lines, others = part_lines(points, CHAIN_LENGTHS if along.name in CHAIN_LENGTHS else [along.name])
        if lines:
            log = _is_logarithmic(along.name, np.array([point.x for point in points]))
            axis = condition_items((along,))[0] | {"log": log}
            sweep = partial(_sweep, polymer, log)
            yield Series(name, {"id": polymer.polymer_id}, axis, lines, others, sweep, along.name)


def _is_logarithmic(name: str, values: np.ndarray) -> bool:
    by_nature = name in CONDITIONS and CONDITIONS[name].forms[0] == "log" and values.max() > 5 * values.min()
    return bool(values.min() > 0 and (by_nature or spans_decades(values)))


def _sweep(polymer: Candidate, log: bool, line: Line) -> tuple[list[float], list[Candidate]]:
    """Over the measured range. The numbers that go with this one, as Mw goes with Mn, are interpolated."""
    measured = [point.x for point in line.points]
    steps = (np.geomspace if log else np.linspace)(min(measured), max(measured), _STEPS).tolist()
    free = line.free()
    settings = (
        (*line.held, *(each._replace(number=float(np.interp(step, xs, values))) for each, xs, values in free))
        for step in steps
    )
    return steps, [replace(polymer, setting=setting) for setting in settings]
