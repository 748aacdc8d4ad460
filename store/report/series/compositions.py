"""Series in which the shares of two units vary, with their homopolymers at the ends."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

import numpy as np

from unipoly.chem.notations.registry import read_polymer
from unipoly.chem.polymer import compose
from unipoly.chem.statement import ALTERNATING, BLEND, Statement
from unipoly_store.learning.candidates import Candidate
from unipoly_store.report.polymers import line_name
from unipoly_store.report.series.lines import CHAIN_LENGTHS, FEWEST_STEPS, MEDIANS, Line, Point, Series, part_lines
from unipoly_store.schemas.settings import decode_setting
from unipoly_store.storage.state import State
from unipoly_store.views.connection import connect

_SHARES = np.linspace(0, 100, 21).tolist()

# ``share`` is the mass fraction of the second unit. Each property keeps the pairs with the most compositions.
_QUERY = f"""
WITH exact AS ({MEDIANS}), pairs AS (
    SELECT polymer_id, min(smiles) AS first, max(smiles) AS second, arg_max(mass_fraction, smiles) AS share
    FROM stored_components WHERE mass_fraction IS NOT NULL GROUP BY polymer_id HAVING count(*) = 2
), mixed AS (
    FROM pairs JOIN exact USING (polymer_id) JOIN (SELECT polymer_id, kind, smiles FROM polymers) USING (polymer_id)
    WHERE kind != '{ALTERNATING}'
), series AS (
    SELECT property, kind, first, second, min(smiles) AS example FROM mixed GROUP BY property, kind, first, second
    QUALIFY row_number() OVER (PARTITION BY property ORDER BY count(DISTINCT share) DESC, min(smiles)) <= $most
), ends AS (
    SELECT property, kind, first, second, 0.0 AS share, first AS key FROM series
    UNION ALL SELECT property, kind, first, second, 1.0, second FROM series
)
SELECT property, example, second, polymer_id, share, value, n, setting FROM series JOIN (
    SELECT property, kind, first, second, polymer_id, share, value, n, setting FROM mixed UNION ALL BY NAME
    SELECT property, kind, first, second, polymer_id, share::DOUBLE AS share, value, n, setting
    FROM ends JOIN (SELECT polymer_id, key FROM stored_polymers) USING (key) JOIN exact USING (polymer_id, property)
) USING (property, kind, first, second) ORDER BY ALL
"""


def composition_series(state: State, most: int) -> Iterator[Series]:
    """Up to ``most`` series for each property. Shares are in the basis in which the copolymers were stated."""
    if not state.count("components"):
        return
    with connect(state, "polymers", "components", "property_stats") as connection:
        rows = connection.sql(_QUERY, params={"most": most}).fetchall()
    groups = defaultdict(list)
    for name, example, second, polymer_id, share, value, n, setting in rows:
        groups[name, example, second].append(Point(polymer_id, share, value, n, decode_setting(setting)))
    for (name, example, second), points in groups.items():
        if len(points) >= FEWEST_STEPS and (series := _series(name, example, second, points)):
            yield series


def _series(name: str, example: str, second: str, points: list[Point]) -> Series | None:
    polymer = read_polymer(example)
    parts = sorted(polymer.components, key=lambda each: each.smiles == second)
    by_mole = polymer.basis == "mol"
    first_weight, second_weight = ((each.mass_fraction or 1) / (each.mole_fraction or 1) for each in parts)
    ratio = second_weight / first_weight if by_mole else 1.0
    points = [point._replace(x=round(100 * point.x / (point.x + ratio * (1 - point.x)), 4)) for point in points]
    lines, others = part_lines(points, CHAIN_LENGTHS)
    if not lines:
        return None
    names = [line_name(each.smiles) for each in parts]
    title = f"{names[0]} + {names[1]} ({polymer.kind}{'' if polymer.kind == BLEND else ' copolymer'})"
    axis = {"name": f"share of {names[1]}", "unit": f"{polymer.basis}%", "log": False}
    mixture = partial(
        Statement, tuple(each.counted for each in parts), whole=100, basis=polymer.basis, kind=polymer.kind
    )
    return Series(name, {"title": title}, axis, lines, others, partial(_sweep, mixture))


def _sweep(mixture: partial[Statement], line: Line) -> tuple[list[float], list[Candidate]]:
    polymers, setting = (compose(mixture((100 - share, share))) for share in _SHARES), line.usual()
    return _SHARES, [Candidate(each.key, each.key, each.key, setting=setting) for each in polymers]
