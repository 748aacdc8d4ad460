"""Cross-validation results as tables."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from unipoly.labels.forecast import Forecast
from unipoly.labels.scores import score
from unipoly.labels.target import Target
from unipoly_store.learning.labels import Labels

if TYPE_CHECKING:
    from unipoly.heads.estimator import Estimates
    from unipoly.heads.validation.folds import FoldEstimates

BASELINE = "baseline"
SCORES = pa.schema(
    [
        *((name, pa.string()) for name in ("property", "head")),
        ("n", pa.int64()),
        *((name, pa.float64()) for name in ("r2", "r2_std", "mae", "rmse")),
        *((name, pa.string()) for name in ("unit", "split", "inputs")),
        ("coverage", pa.float64()),
    ]
)


def interval_columns(target: Target, estimates: "Estimates") -> dict[str, np.ndarray]:
    """``value``, ``lower``, ``upper`` and ``in_domain``, in the stored unit."""
    return Forecast(target, estimates.value, estimates.half_width).interval() | {"in_domain": estimates.in_domain}


def predicted_columns(target: Target, estimates: "Estimates") -> dict[str, Any]:
    """``interval_columns``, and the ``forecast`` that they come from."""
    return interval_columns(target, estimates) | {"forecast": Forecast(target, estimates.value, estimates.half_width)}


def helper_names(names: Sequence[str], measured: np.ndarray) -> list[str]:
    """For each polymer, the helpers that it has, or "none"."""
    return [",".join(np.array(names)[present]) or "none" for present in ~np.isnan(measured)]


def held_out_table(labels: Labels, folds: Sequence["FoldEstimates"], helpers: Sequence[str] | None) -> pa.Table:
    """A row for each polymer, split and kind of inputs. ``helpers`` is the result of ``helper_names``."""
    parts = []
    for fold in folds:
        size = len(fold.rows)
        for inputs, estimates in fold.estimates.items():
            columns = {
                "polymer_id": [labels.ids[row] for row in fold.rows],
                "split": [fold.split] * size,
                "fold": [fold.number] * size,
                "inputs": [inputs] * size,
                "helpers": pa.array([helpers and helpers[row] for row in fold.rows], pa.string()),
                "measured": labels.values[fold.rows],
                **interval_columns(labels.target, estimates),
                BASELINE: pa.nulls(size, pa.float64())
                if fold.baseline is None
                else labels.target.to_stored_unit(fold.baseline),
            }
            parts.append(pa.table(columns))
    return pa.concat_tables(parts) if parts else pa.table({})


def no_scores(target: Target, head: str, uses_helpers: bool) -> pa.Table:
    """The one row of a head that was not cross-validated."""
    from unipoly.heads.validation.folds import KNOWN

    name = f"{head}+{KNOWN}" if uses_helpers else head
    return pa.Table.from_pylist([{"property": target.name, "head": name, "n": 0, "unit": target.error_unit}], SCORES)


def score_table(target: Target, head: str, held_out: pa.Table) -> pa.Table:
    """Score each split: the head under each kind of inputs, then the baseline."""
    columns = {name: held_out[name].to_numpy() for name in held_out.column_names}
    covered = (columns["lower"] <= columns["measured"]) & (columns["measured"] <= columns["upper"])
    rows = []
    for described, chosen in _groups(head, columns):
        is_baseline = described["head"] == BASELINE
        measured = target.to_model_scale(columns["measured"][chosen])
        predicted = target.to_model_scale(columns[BASELINE if is_baseline else "value"][chosen])
        scores = asdict(score(measured, predicted, columns["fold"][chosen]))
        coverage = None if is_baseline else covered[chosen].mean()
        rows.append({"property": target.name, "unit": target.error_unit, "coverage": coverage, **described, **scores})
    return pa.Table.from_pylist(rows, SCORES)


def _groups(head: str, columns: dict[str, np.ndarray]) -> Iterator[tuple[dict[str, Any], np.ndarray]]:
    """Each group of held-out rows that gets a score, with the fields that describe it."""
    from unipoly.heads.validation.folds import KNOWN

    for split in dict.fromkeys(columns["split"]):
        for inputs in dict.fromkeys(columns["inputs"]):
            chosen = (columns["split"] == split) & (columns["inputs"] == inputs)
            name = f"{head}+{KNOWN}" if inputs == KNOWN else head
            yield {"head": name, "split": split, "inputs": inputs}, chosen
            if inputs == KNOWN:
                for helpers, members in _by_helpers(columns["helpers"], chosen):
                    yield {"head": name, "split": split, "inputs": f"{KNOWN}: {helpers}"}, members
        if not np.isnan(columns[BASELINE][chosen]).any():
            yield {"head": BASELINE, "split": split, "inputs": "morgan"}, chosen


def _by_helpers(helpers: np.ndarray, chosen: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    """Split rows by the helpers present, commonest first. Sets too rare to score are put together."""
    from unipoly.heads.known.helped import LEAST_OVERLAP

    names, sizes = np.unique(helpers[chosen], return_counts=True)
    rest = chosen.copy()
    for index in np.argsort(-sizes, kind="stable"):
        if sizes[index] >= LEAST_OVERLAP or names[index] == "none":
            yield names[index], chosen & (helpers == names[index])
            rest &= helpers != names[index]
    if rest.any():
        yield "rarer sets", rest
