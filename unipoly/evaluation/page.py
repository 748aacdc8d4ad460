"""An evaluation as one HTML page that needs no network."""

import math
from collections.abc import Iterator, Sequence
from html import escape

import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

from unipoly.evaluation import plots
from unipoly.evaluation.job import Evaluation
from unipoly.evaluation.tables import ModelScore
from unipoly.labels.target import Target

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Uni-Poly evaluation</title>
<style>
  body { font: 15px/1.5 system-ui, sans-serif; color: #222; max-width: 52rem; margin: 2rem auto; padding: 0 1rem; }
  h2 { font-size: 1.15rem; margin: 2.5rem 0 .25rem; }
  p { color: #555; margin: 0 0 .75rem; }
  table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
  th, td { border-bottom: 1px solid #ddd; padding: .25rem .6rem; text-align: right; }
  th:first-child, td:first-child { text-align: left; }
</style>"""


def evaluation_page(evaluation: Evaluation, targets: Sequence[Target], summary: str) -> str:
    """Return the page. ``summary`` is a line of plain text that says what was run."""
    parts = [_HEAD, f"<script>{get_plotlyjs()}</script>", f"<h1>Uni-Poly evaluation</h1><p>{escape(summary)}</p>"]
    for target in targets:
        parts += _tables(evaluation, target)
    parts += [
        _heading("Fig. 1: caption lengths", "All captions in the store."),
        _plot(plots.lengths_plot(evaluation.caption_lengths)),
        _heading("Fig. 2: commonest words", "All captions in the store, less function words."),
        _plot(plots.words_plot(evaluation.caption_words)),
    ]
    for target in targets:
        note = "In the text encoder's last layer, over held-out captions. A frozen encoder is not led by the property."
        tokens = [row for row in evaluation.token_attention if row.property == target.name]
        parts += [
            _heading(f"Fig. 4: tokens with most attention, {target.name}", note),
            _plot(plots.tokens_plot(tokens)),
        ]
    note = "Mean pooling weights of held-out polymers. Table 1 is the better test of what a modality adds."
    parts += [_heading("Fig. 5: weight of each modality", note), _plot(plots.weights_plot(evaluation.modality_weights))]
    return "\n".join([*parts, "</html>\n"])


def _tables(evaluation: Evaluation, target: Target) -> Iterator[str]:
    note = "Mean ± SD over the folds." + (f" Errors are in {target.error_unit}." if target.error_unit else "")
    for number, title, plot in ((1, "modalities", plots.scores_plot), (2, "ablations", plots.ablations_plot)):
        if scores := [row for row in evaluation.scores if (row.property, row.table) == (target.name, number)]:
            yield _heading(f"Table {number}: {title}, {target.name}", note)
            yield _table(scores)
            yield _plot(plot(scores))


def _table(scores: Sequence[ModelScore]) -> str:
    decimals = max(0, 2 - math.floor(math.log10(min(row.mae for row in scores) or 1)))  # Three figures of the best MAE.
    rows = ["<tr><th>Model<th>Polymers<th>R²<th>MAE<th>RMSE<th>Change in R²"]
    for row in scores:
        cells = (
            escape(row.model),
            f"{row.n:,}",
            f"{_number(row.r2, '.3f')} ± {_number(row.r2_std, '.3f')}",
            f"{row.mae:.{decimals}f} ± {row.mae_std:.{decimals}f}",
            f"{row.rmse:.{decimals}f} ± {row.rmse_std:.{decimals}f}",
            _number(row.r2_change, "+.3f"),
        )
        rows.append("<tr>" + "".join(f"<td>{cell}" for cell in cells))
    return f"<table>{''.join(rows)}</table>"


def _number(value: float | None, style: str) -> str:
    return "–" if value is None else format(value, style)


def _heading(title: str, note: str) -> str:
    return f"<h2>{escape(title)}</h2><p>{escape(note)}</p>"


def _plot(figure: go.Figure) -> str:
    return figure.to_html(full_html=False, include_plotlyjs=False, config={"displaylogo": False})
