"""Cross-validation results as tables."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow as pa

from unipoly.labels.scores import beats_the_mean, score
from unipoly.labels.target import Target
from unipoly_store.learning.labels import Labels
from unipoly_store.learning.saved import skill_in_words

if TYPE_CHECKING:
    from unipoly.heads.head import Prediction
    from unipoly.heads.validation.folds import FoldEstimates

BASELINE = "baseline"
SCORES = pa.schema(
    [
        *((name, pa.string()) for name in ("property", "head")),
        ("n", pa.int64()),
        *((name, pa.float64()) for name in ("r2", "r2_std", "mae", "rmse")),
        *((name, pa.string()) for name in ("unit", "split", "inputs")),
        ("coverage", pa.float64()),
        *((name, pa.string()) for name in ("scale", "skill")),
    ]
)


def predicted_columns(prediction: "Prediction") -> dict[str, Any]:
    """``value``, ``lower``, ``upper`` and ``in_domain``, and the ``forecast`` that they come from."""
    return prediction.columns() | {"forecast": prediction.forecast}


def helper_names(names: Sequence[str], measured: np.ndarray) -> list[str]:
    """For each polymer, the helpers that it has, or "none"."""
    return [",".join(np.array(names)[present]) or "none" for present in ~np.isnan(measured)]


def held_out_table(
    labels: Labels, folds: Sequence["FoldEstimates"], helpers: Sequence[str] | None, slips: np.ndarray
) -> pa.Table:
    """A row for each label but the ``slips``, split and kind of inputs. ``helpers`` is from ``helper_names``."""
    parts = []
    for fold in folds:
        size = len(fold.rows)
        for inputs, prediction in fold.predictions.items():
            columns = {
                "polymer_id": [labels.ids[row] for row in fold.rows],
                "split": [fold.split] * size,
                "fold": [fold.number] * size,
                "inputs": [inputs] * size,
                "helpers": pa.array([helpers and helpers[row] for row in fold.rows], pa.string()),
                "measured": labels.values[fold.rows],
                **prediction.columns(),
                BASELINE: pa.nulls(size, pa.float64()) if fold.baseline is None else fold.baseline,
            }
            parts.append(pa.table(columns).filter(~np.isin(fold.rows, slips)))
    return pa.concat_tables(parts) if parts else pa.table({})


def no_scores(target: Target, head: str, uses_helpers: bool, has_skill: bool) -> pa.Table:
    """The one row of a head that was not cross-validated."""
    from unipoly.heads.validation.folds import KNOWN

    name = f"{head}+{KNOWN}" if uses_helpers else head
    return pa.Table.from_pylist([_described(target, has_skill) | {"head": name, "n": 0}], SCORES)


def score_table(target: Target, head: str, held_out: pa.Table) -> pa.Table:
    """Score each split: the head under each kind of inputs, then the baseline."""
    columns = {name: held_out[name].to_numpy() for name in held_out.column_names}
    covered = (columns["lower"] <= columns["measured"]) & (columns["measured"] <= columns["upper"])
    rows = []
    for described, chosen in _groups(head, columns):
        is_baseline = described["head"] == BASELINE
        measured = target.to_model_scale(columns["measured"][chosen])
        predicted = _on_scale(target, columns[BASELINE if is_baseline else "value"][chosen], measured)
        groups = np.arange(len(measured)) if described["split"] == "conditions" else columns["polymer_id"][chosen]
        has_skill = beats_the_mean(measured, predicted - measured, groups)
        scores = asdict(score(measured, predicted, columns["fold"][chosen]))
        coverage = None if is_baseline else covered[chosen].mean()
        rows.append(_described(target, has_skill) | {"coverage": coverage, **described, **scores})
    return pa.Table.from_pylist(rows, SCORES)


def _on_scale(target: Target, values: np.ndarray, measured: np.ndarray) -> np.ndarray:
    """A fold that chose a linear scale may predict zero, which a logarithm scores as the lowest label."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.nan_to_num(target.to_model_scale(values), nan=measured.min(), neginf=measured.min())


def _described(target: Target, has_skill: bool) -> dict[str, Any]:
    skill = skill_in_words(has_skill)
    return {"property": target.name, "unit": target.error_unit, "scale": target.scale, "skill": skill}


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
