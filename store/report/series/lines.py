"""Series, and the lines within them: points that differ in one thing only."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from unipoly_store.learning.candidates import Candidate
from unipoly_store.report.measurements import Item
from unipoly_store.schemas.settings import ConditionValue, Setting
from unipoly_store.views.definitions import DISTINCT_VALUES, IS_EXACT, MEDIAN

CHAIN_LENGTHS = ("mn", "mw", "molar_mass", "dp", "dispersity")
"""These differ between any two samples, and go together. So they part no lines along a share or along each other."""

FEWEST_STEPS = 3
MOST_LINES = 12
MEDIANS = f"""
SELECT polymer_id, property, setting, {MEDIAN} AS value, count(*) AS n
FROM {DISTINCT_VALUES} JOIN stored_properties USING (property) WHERE {IS_EXACT}
GROUP BY polymer_id, property, setting, log
"""


class Point(NamedTuple):
    """The median of a polymer's ``n`` exact values under one set of conditions."""

    polymer_id: str
    x: float
    value: float
    n: int
    setting: Setting


class Line(NamedTuple):
    """Points with the conditions that they all share."""

    held: Setting
    points: list[Point]

    def usual(self) -> Setting:
        """The held conditions, and the median of each other number."""
        return (*self.held, *(each._replace(number=float(np.median(values))) for each, _, values in self.free()))

    def free(self) -> list[tuple[ConditionValue, list[float], list[float]]]:
        """Each number that is not held, with the ``x`` of the points that state it and their values, in order of x."""
        stated = defaultdict(list)
        for point in sorted(self.points, key=lambda point: point.x):
            for each in point.setting:
                if each.number is not None and each not in self.held:
                    stated[each._replace(number=None)].append((point.x, each.number))
        return [(each, [x for x, _ in pairs], [value for _, value in pairs]) for each, pairs in stated.items()]


@dataclass(frozen=True)
class Series:
    """``axis`` describes x as a quantity. ``sweep`` gives the x of a line's curve, and what to predict at each."""

    property: str
    subject: Item  # A ``title``, or the ``id`` of its polymer.
    axis: Item
    lines: list[Line]
    others: list[Point]  # Under conditions that too few points share.
    sweep: Callable[[Line], tuple[list[float], list[Candidate]]]
    condition: str | None = None  # What x is, unless it is a share.


def part_lines(points: Sequence[Point], free: Sequence[str]) -> tuple[list[Line], list[Point]]:
    """Group points that agree in all conditions but ``free``. Returns the longest lines, and the points left over.

    There are no lines unless one has ``FEWEST_STEPS`` values of x.
    """
    groups = defaultdict(list)
    for point in points:
        groups[tuple(each for each in point.setting if each.name not in free or each.number is None)].append(point)
    steps = {held: len({point.x for point in group}) for held, group in groups.items()}
    if max(steps.values()) < FEWEST_STEPS:
        return [], list(points)
    longest = [held for held in sorted(groups, key=lambda held: -steps[held]) if steps[held] > 1][:MOST_LINES]
    longest.sort(key=lambda held: [(each.text or "", each.name, each.number or 0) for each in held])
    others = [point for held, group in groups.items() if held not in longest for point in group]
    return [Line(held, groups[held]) for held in longest], others
