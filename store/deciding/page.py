"""A result of ``screen`` or ``suggest`` as one web page that needs no network."""

from html import escape
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

import pyarrow as pa

from unipoly.support.files import atomic_path
from unipoly_store.deciding.layout import (
    OUT_OF_DOMAIN,
    in_words,
    percent,
    summary_of,
    telling_inputs,
    telling_results,
    unit_of,
)

MOST_CARDS = 200
_LONGEST_CELL = 500


def save_page(table: pa.Table, path: str | Path) -> None:
    """Write the goal, the trade-off plot, and a card with the structure of each of the best candidates."""
    from unipoly_store.deciding.plot import MOST_POINTS, trade_off

    summary, inputs = summary_of(table), telling_inputs(table)
    goal = [*summary["wants"]]
    goal += [
        f"{'high' if up > 0 else 'low'} {name.removeprefix('predicted_')}" for name, up in summary["directions"].items()
    ]
    heads = "; ".join(f"{name} by {head}" for name, head in summary["heads"].items())
    notes = [f"Predicted: {heads}. Brackets and bars are 90% intervals."]
    if table.num_rows > MOST_CARDS:
        notes.append(f"The first {MOST_CARDS} are drawn, and {min(table.num_rows, MOST_POINTS):,} are plotted.")
    rows = table.slice(0, MOST_CARDS).to_pylist()
    page = Template((files("unipoly_store.deciding") / "page.html").read_text(encoding="utf-8")).substitute(
        title=escape(summary["title"]),
        goal="".join(f"<li>{escape(text)}</li>" for text in goal),
        said=escape(summary["said"]),
        notes=escape(" ".join(notes)),
        plot=f"<section>{trade_off(table)}</section>" if rows else "",
        cards="".join(_card(table, inputs, number, row) for number, row in enumerate(rows, 1)),
    )
    with atomic_path(path) as temporary:
        temporary.write_text(page, encoding="utf-8")


def _card(table: pa.Table, inputs: list[str], number: int, row: dict[str, Any]) -> str:
    from unipoly.chem.drawing import structure_svg

    summary, facts = summary_of(table), []
    for name in summary["heads"]:
        flag = "" if row[f"predicted_{name}_in_domain"] else f' <span class="flag">{OUT_OF_DOMAIN}</span>'
        facts.append(
            (name, f"<b>{escape(in_words(row, name))}</b> {escape(unit_of(table, f'predicted_{name}'))}{flag}")
        )
    for name in (*telling_results(table), *inputs):
        if (value := row[name]) is not None:
            text = f"{value:.4g} {unit_of(table, name)}" if isinstance(value, float) else str(value)[:_LONGEST_CELL]
            facts.append((name, escape(percent(value) if name == "probability" else text)))
    listed = "".join(f"<dt>{escape(name)}</dt><dd>{text}</dd>" for name, text in facts)
    return (
        f'<article id="row-{number}"><h2>{number}</h2>{structure_svg(row["smiles"])}<dl>{listed}</dl>'
        f'<p class="smiles">{escape(row["smiles"])}</p></article>'
    )
