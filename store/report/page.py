"""Putting the report's data, style and scripts into one file."""

import base64
import gzip
import hashlib
import json
from collections.abc import Sequence
from html import escape
from importlib.resources import files
from string import Template
from typing import Any

from unipoly.support.batching import batched

# They run as one script, in this order.
_SCRIPTS = (
    *("common/dom", "common/data", "common/quantities", "common/measurements"),
    *("chart/axes", "chart/marks", "chart/gestures", "chart/chart", "chart/colours"),
    *("finder/smiles", "finder/chains", "finder/matching", "finder/finder"),
    *("explorer/filters", "explorer/colouring", "explorer/clouds", "explorer/download", "explorer/card"),
    *("sections/series", "sections/properties", "sections/parity", "sections/heads", "sections/findings"),
    "start",
)
_PACK_SIZE = 100


def render(title: str, data: dict[str, Any], cards: Sequence[Any]) -> str:
    """The page. The ``cards`` are most of its size, so they are in packs that it unzips only when it needs them.

    Every ``<`` in the data is escaped, so no name can end the element that holds it, and only our script may run.
    """
    script = "\n".join(['"use strict";', *(_asset(f"{name}.js") for name in _SCRIPTS)])
    packs = (gzip.compress(_json(pack).encode(), compresslevel=3, mtime=0) for pack in batched(cards, _PACK_SIZE))
    return Template(_asset("report.html")).substitute(
        title=escape(title),
        style=_asset("report.css"),
        data=_json(data | {"pack_size": _PACK_SIZE}).replace("<", "\\u003c"),
        packs="\n".join(f'<script class="pack" type="text/plain">{_base64(pack)}</script>' for pack in packs),
        script=script,
        script_hash=_base64(hashlib.sha256(script.encode()).digest()),
    )


def _asset(name: str) -> str:
    return (files("unipoly_store.report") / "assets").joinpath(*name.split("/")).read_text(encoding="utf-8")


def _json(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"), allow_nan=False)


def _base64(content: bytes) -> str:
    return base64.b64encode(content).decode()
