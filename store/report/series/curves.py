"""Every series as the page reads it, with its head's curves."""

from collections import defaultdict
from collections.abc import Sequence

from unipoly.support.progress import Progress
from unipoly_store.report.measurements import Item, condition_items
from unipoly_store.report.polymers import describe
from unipoly_store.report.predicting import DefaultHead
from unipoly_store.report.series.compositions import composition_series
from unipoly_store.report.series.conditions import condition_series
from unipoly_store.report.series.lines import Point, Series
from unipoly_store.schemas.settings import Setting
from unipoly_store.storage.state import State

MOST_SUBJECTS = 200


def series_items(state: State, predictors: dict[str, DefaultHead], progress: Progress) -> list[Item]:
    """For each property, the series of up to ``MOST_SUBJECTS`` pairs of units, and of as many polymers."""
    found = [*composition_series(state, MOST_SUBJECTS), *condition_series(state, MOST_SUBJECTS)]
    polymers = describe(state, [series.subject["id"] for series in found if "id" in series.subject])
    items, batches = [], defaultdict(list)
    for series in found:
        lines = [
            {"held": condition_items(line.held), "points": _points(line.points, line.held)} for line in series.lines
        ]
        predictor = predictors.get(series.property)
        item = {
            "property": series.property,
            "title": series.subject.get("title") or polymers[series.subject["id"]]["title"],
            "condition": series.condition,
            "axis": series.axis,
            "lines": lines,
            "others": _points(series.others, ()),
            "no_curve": predictor.refusal(series.condition) if predictor else _untrained(series.property),
        }
        items.append(item)
        if not item["no_curve"]:
            batches[series.property, series.condition is None].append((series, item))
    for done, ((name, _), batch) in enumerate(batches.items()):
        progress("Predicting along series", done, len(batches))
        _add_curves(predictors[name], batch)
    return items


def _untrained(name: str) -> str:
    return f"{name} has no head. Run: unipoly-store train --property {name}"


def _points(points: Sequence[Point], held: Setting) -> list[Item]:
    return [
        {"id": point.polymer_id, "x": point.x, "value": point.value, "n": point.n}
        | {"conditions": condition_items(tuple(each for each in point.setting if each not in held))}
        for point in points
    ]


def _add_curves(predictor: DefaultHead, batch: Sequence[tuple[Series, Item]]) -> None:
    """Predict all lines in one call. One that cannot be predicted gives its series the reason."""
    sweeps = [
        (item, drawn, *series.sweep(line))
        for series, item in batch
        for line, drawn in zip(series.lines, item["lines"], strict=True)
    ]
    results = iter(predictor([candidate for *_, candidates in sweeps for candidate in candidates]))
    for item, drawn, steps, _ in sweeps:
        own = [next(results) for _ in steps]
        if reason := next((each["reason"] for each in own if "reason" in each), None):
            item["no_curve"] = reason
            continue
        drawn["curve"] = {name: [each[name] for each in own] for name in ("value", "lower", "upper", "in_domain")}
        drawn["curve"] |= {"x": steps, "typical": [each for each in own[0]["conditions"] if each["typical"]]}
