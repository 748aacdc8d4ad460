"""One plot for each of the paper's tables and figures."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from unipoly.evaluation.captions import LengthCount, WordCount
from unipoly.evaluation.tables import ModalityWeight, ModelScore
from unipoly.evaluation.tokens import TokenAttention
from unipoly.evaluation.variants import FULL

BLUE, ORANGE = "#3b6ea5", "#d9822b"
WORDS_SHOWN = 30


def scores_plot(scores: Sequence[ModelScore]) -> go.Figure:
    """Table 1 for one property: R² and its standard deviation over the folds."""
    points = go.Scatter(
        x=[row.r2 for row in scores],
        y=[row.model for row in scores],
        error_x={"array": [row.r2_std for row in scores], "color": "#999"},
        mode="markers",
        marker={"size": 11, "color": [ORANGE if row.model == FULL.name else BLUE for row in scores]},
    )
    return _ranked(points, "R², mean ± SD over the folds")


def ablations_plot(scores: Sequence[ModelScore]) -> go.Figure:
    """Table 2 for one property: how R² changes without each part."""
    return _bars([row.model for row in scores], [row.r2_change for row in scores], "Change in R² from the full model")


def lengths_plot(lengths: Sequence[LengthCount]) -> go.Figure:
    """Fig. 1."""
    bars = go.Bar(x=[row.words for row in lengths], y=[row.share for row in lengths], marker_color=BLUE)
    return _figure(bars, 320, xaxis_title="Words in a caption", yaxis_title="Share of captions")


def words_plot(words: Sequence[WordCount]) -> go.Figure:
    """Fig. 2, as bars, which are easier to compare than the words of a cloud."""
    shown = words[:WORDS_SHOWN]
    return _bars([row.word for row in shown], [row.occurrences for row in shown], "Occurrences")


def tokens_plot(tokens: Sequence[TokenAttention]) -> go.Figure:
    """Fig. 4 for one property."""
    title = "Mean attention (1 is an even share)"
    return _bars([row.token for row in tokens], [row.attention for row in tokens], title)


def weights_plot(weights: Sequence[ModalityWeight]) -> go.Figure:
    """Fig. 5."""
    properties = [row.property for row in weights]
    cells = go.Heatmap(
        x=[row.modality for row in weights],
        y=properties,
        z=[row.weight for row in weights],
        zmin=0,
        zmax=max((row.weight for row in weights), default=1),
        colorscale="Blues",
        texttemplate="%{z:.2f}",
        showscale=False,
        xgap=2,
        ygap=2,
    )
    return _figure(cells, 80 + 50 * len(set(properties)), yaxis={"type": "category", "autorange": "reversed"})


def _bars(names: list[str], values: Sequence[float | None], title: str) -> go.Figure:
    return _ranked(go.Bar(x=values, y=names, orientation="h", marker_color=BLUE), title)


def _ranked(trace: Any, title: str) -> go.Figure:
    """A plot with one named row for each item, the first at the top."""
    rows = {"type": "category", "autorange": "reversed", "dtick": 1, "ticksuffix": " "}
    return _figure(trace, 110 + 22 * len(trace.y), xaxis_title=title, yaxis=rows)


def _figure(trace: Any, height: int, **layout: Any) -> go.Figure:
    margin = {"l": 10, "r": 10, "t": 20, "b": 10}
    return go.Figure(trace).update_layout(template="plotly_white", height=height, margin=margin, **layout)
