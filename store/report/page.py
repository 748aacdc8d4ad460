"""Put the report's data, style and scripts into one file."""

import json
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from plotly.offline import get_plotlyjs

_SCRIPTS = ("common.js", "map.js", "sections.js")


def _asset(name: str) -> str:
    return (files("unipoly_store.report") / "assets" / name).read_text(encoding="utf-8")


def render(title: str, data: dict[str, Any]) -> str:
    """The page. Every ``<`` in the data is escaped, so no name can end the element that holds it."""
    return Template(_asset("report.html")).substitute(
        title=escape(title),
        style=_asset("report.css"),
        data=json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
        plotly=get_plotlyjs(),
        script="\n".join(map(_asset, _SCRIPTS)),
    )
