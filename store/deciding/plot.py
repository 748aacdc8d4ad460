"""The trade-off plot of a shortlist."""

from html import escape
from typing import Any

import pyarrow as pa

from unipoly_store.deciding.layout import OUT_OF_DOMAIN, in_words, summary_of, telling_inputs, unit_of

MOST_POINTS = 5000
_MOST_WITH_BARS = 40
_ACCENT, _FRONT, _FAINT = "#1f6fb2", "#c8561b", "#5d6875"
_ON_CLICK = """document.getElementById('{plot_id}').on('plotly_click', event => {
  const card = document.getElementById('row-' + event.points[0].customdata);
  if (card) location.hash = card.id;
});"""


def trade_off(table: pa.Table) -> str:
    """An HTML fragment with its script. A click on a point leads to that candidate's card."""
    import plotly.graph_objects as go

    summary, table = summary_of(table), table.slice(0, MOST_POINTS)
    rows, (y, x) = table.to_pylist(), _axes(table)
    figure = go.Figure()
    has_front = len(summary["directions"]) > 1 and "pareto" in table.column_names
    groups: dict[tuple[bool, bool], list[int]] = {}
    for place, row in enumerate(rows):
        inside = all(row[f"predicted_{name}_in_domain"] for name in summary["heads"])
        groups.setdefault((row["pareto"] == 1 if has_front else place == 0, inside), []).append(place)
    for (leads, inside), places in sorted(groups.items()):
        colour, chosen = _FRONT if leads else _ACCENT, [rows[place] for place in places]
        label = ("Pareto front" if has_front else "first") if leads else "others"
        figure.add_scatter(
            name=label if inside else f"{label}, {OUT_OF_DOMAIN}",
            mode="markers",
            marker={"color": colour, "size": 10 if leads else 7, "symbol": "circle" if inside else "circle-open"},
            opacity=1 if leads else 0.7,
            customdata=[place + 1 for place in places],
            hovertext=[_hover(table, place, rows[place]) for place in places],
            hoverinfo="text",
            x=[row[x] for row in chosen],
            y=[row[y] for row in chosen],
            error_x=_bars(chosen, x) if leads or len(rows) <= _MOST_WITH_BARS else None,
            error_y=_bars(chosen, y) if leads or len(rows) <= _MOST_WITH_BARS else None,
        )
    for column, add_line, axis in ((x, figure.add_vline, "xaxis"), (y, figure.add_hline, "yaxis")):
        unit, values = unit_of(table, column), [row[column] for row in rows if isinstance(row[column], int | float)]
        is_wide = bool(values) and 0 < 1000 * min(values) < max(values)
        for limit in [] if is_wide else summary["limits"].get(column, []):
            add_line(limit - 273.15 * _is_shifted(table, column), line={"dash": "dash", "color": _FAINT, "width": 1})
        title = column.replace("predicted_", "predicted ") + (f" ({unit})" if unit else "")
        figure.layout[axis].update(title=escape(title), type="log" if is_wide else "linear", zeroline=False)
    figure.update_layout(
        template="plotly_white",
        showlegend=True,
        legend={"orientation": "h", "y": 1, "yanchor": "bottom"},
        margin={"l": 50, "r": 8, "t": 8, "b": 45},
        dragmode=False,
    )
    config = {"displayModeBar": False, "responsive": True}
    return str(figure.to_html(config=config, full_html=False, default_height="420px", post_script=_ON_CLICK))


def _axes(table: pa.Table) -> list[str]:
    """The two columns that matter most: objectives, then wants, then a mixture's first share, then the others."""
    summary = summary_of(table)
    shares = [name for name in telling_inputs(table) if name.endswith("%)") and table[name].type == pa.float64()]
    others = [*(f"predicted_{name}" for name in summary["heads"]), "sa_score"]
    return list(dict.fromkeys([*summary["directions"], *summary["limits"], *shares, *others]))[:2]


def _is_shifted(table: pa.Table, column: str) -> bool:
    """Whether a column that is stored in K is shown in °C."""
    return unit_of(table, column) == "°C" and summary_of(table)["units"].get(column) == "K"


def _bars(rows: list[dict[str, Any]], column: str) -> dict[str, Any] | None:
    if f"{column}_upper" not in rows[0] or len(rows) > _MOST_WITH_BARS:
        return None
    return {
        "array": [row[f"{column}_upper"] - row[column] for row in rows],
        "arrayminus": [row[column] - row[f"{column}_lower"] for row in rows],
        "color": "#c3cbd4",
        "thickness": 1,
        "width": 0,
    }


def _hover(table: pa.Table, place: int, row: dict[str, Any]) -> str:
    lines = [f"{place + 1}. {row['smiles'][:40]}{'…' * (len(row['smiles']) > 40)}"]
    lines += [f"{name}: {in_words(row, name)}" for name in summary_of(table)["heads"]]
    return "<br>".join(escape(line, quote=False) for line in lines)
