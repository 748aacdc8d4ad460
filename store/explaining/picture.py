"""An explanation as one picture: the coloured units, a bar for each group, and the nearest measured polymers."""

import io
import math
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
from matplotlib import colormaps, rc_context
from matplotlib.figure import Figure, SubFigure
from matplotlib.image import imread

from unipoly.chem.drawing import Mark, marked_png, structure_png
from unipoly.chem.polymer import Polymer
from unipoly.explaining.contrasts import Contrast, grouped_units
from unipoly.support.files import atomic_path
from unipoly_store.schemas.differences import is_difference

_WIDTH, _UNIT_HEIGHT, _BAR_HEIGHT, _NEAREST_HEIGHT = 9.0, 2.9, 0.3, 2.2  # In inches.
_MOST_BARS, _MOST_NEAREST, _UNITS_IN_ROW = 24, 4, 3
_FAINT = "#5d6875"


def save_explanation(polymer: Polymer, pairs: Sequence[Contrast], table: pa.Table, path: Path, celsius: bool) -> None:
    """``pairs`` are those of the table's rows. Red raises the prediction and blue lowers it."""
    rows = table.to_pylist()
    whole, rows = rows[0], rows[: len(pairs)]
    sizes = [math.log10(row["factor"]) if "factor" in row else row["contribution"] for row in rows]
    reach = max(map(abs, sizes), default=0.0) or 1.0
    colours = [colormaps["RdBu_r"](0.5 + math.copysign(0.06 + 0.2 * abs(size) / reach, size))[:3] for size in sizes]
    nearest = (whole.get("evidence") or [])[:_MOST_NEAREST]
    heights = [_UNIT_HEIGHT * math.ceil(len(polymer.components) / _UNITS_IN_ROW)]
    heights += [0.9 + _BAR_HEIGHT * min(len(rows), _MOST_BARS)] * bool(rows) + [_NEAREST_HEIGHT] * bool(nearest)
    in_celsius = celsius and whole["unit"] == "K" and not is_difference(whole["property"])
    shift, unit = (273.15, "°C") if in_celsius else (0.0, whole["unit"] or "")
    with rc_context({"text.parse_math": False, "svg.fonttype": "none", "font.size": 10}):
        figure = Figure(figsize=(_WIDTH, sum(heights) + 0.6), layout="constrained")
        parts = list(figure.subfigures(len(heights), 1, height_ratios=heights, squeeze=False)[:, 0])
        figure.suptitle(_title(whole, shift, unit))
        _draw_units(parts[0], polymer, pairs, colours)
        if rows:
            _draw_bars(parts[1], rows, pairs, sizes, colours, len(polymer.components) > 1)
        if nearest:
            _draw_nearest(parts[-1], nearest, shift, unit)
        with atomic_path(path) as temporary:
            figure.savefig(temporary, dpi=200)


def _title(whole: dict[str, Any], shift: float, unit: str) -> str:
    value, lower, upper = (f"{whole[name] - shift:.3g}" for name in ("value", "lower", "upper"))
    notes = [f"head: {whole['head']}", *["out of domain"] * (not whole["in_domain"]), whole.get("conditions")]
    headline = f"Predicted {whole['property']}: {value} {unit} (90% interval {lower} to {upper})"
    return f"{headline}\n{textwrap.fill('; '.join(filter(None, notes)), 90)}"


def _show(axes: Any, png: bytes) -> None:
    axes.imshow(imread(io.BytesIO(png)))
    axes.set_axis_off()


def _draw_units(part: SubFigure, polymer: Polymer, pairs: Sequence[Contrast], colours: Sequence[Any]) -> None:
    units = grouped_units(polymer)
    across = min(len(units), _UNITS_IN_ROW)
    for position, (unit, component) in enumerate(zip(units, polymer.components, strict=True)):
        marks = [
            Mark(atoms, colour, str(number))
            for number, (pair, colour) in enumerate(zip(pairs, colours, strict=True), 1)
            for atoms in (pair.sites if pair.unit == position else ())
        ]
        axes = part.add_subplot(math.ceil(len(units) / across), across, position + 1)
        _show(axes, marked_png(unit.smiles, "n", marks, (round(80 * _WIDTH / across), round(80 * _UNIT_HEIGHT)), 3))
        if units[1:]:
            share = component.mole_fraction if polymer.basis == "mol" else component.mass_fraction
            axes.set_title(f"{_letter(position)}: {100 * (share or 0):.3g} {polymer.basis}%", size=10)


def _letter(position: int) -> str:
    return chr(ord("A") + position)


def _draw_bars(
    part: SubFigure,
    rows: Sequence[dict[str, Any]],
    pairs: Sequence[Contrast],
    sizes: Sequence[float],
    colours: Sequence[Any],
    has_units: bool,
) -> None:
    shown = sorted(sorted(range(len(rows)), key=lambda at: -abs(sizes[at]))[:_MOST_BARS])
    axes, labels, texts = part.add_subplot(), [], []
    for at in shown:
        row, letter = rows[at], _letter(pairs[at].unit)
        name = f"{row['group']}, {row['place']}{f' of {letter}' * has_units}" if pairs[at].sites else f"unit {letter}"
        labels.append(f"{at + 1}. {name}" + f" (each of {row['count']})" * (row["count"] > 1))
        texts.append(f"×{row['factor']:.2g}" if "factor" in row else f"{row['contribution']:+.3g}")
    hatches = ["" if rows[at]["both_in_domain"] else "///" for at in shown]
    bars = axes.barh(
        labels, [sizes[at] for at in shown], color=[colours[at] for at in shown], hatch=hatches, ec="white"
    )
    axes.bar_label(bars, texts, padding=3)
    axes.axvline(0, color=_FAINT, linewidth=0.8)
    axes.use_sticky_edges = False
    axes.margins(x=0.12)
    axes.invert_yaxis()
    axes.spines[["top", "right", "left"]].set_visible(False)
    axes.tick_params(axis="y", length=0)
    unit = "log10 of the ratio" if "factor" in rows[0] else rows[0]["unit"]
    caption = "Prediction with the group, less that without it" + f" ({unit})" * bool(unit)
    axes.set_xlabel(caption + ".\nHatched: one of the two is out of domain." * any(hatches), color=_FAINT)


def _draw_nearest(part: SubFigure, nearest: Sequence[dict[str, Any]], shift: float, unit: str) -> None:
    part.suptitle("Nearest measured polymers", size=10, weight="bold")
    for place, each in enumerate(nearest, 1):
        axes = part.add_subplot(1, len(nearest), place)
        _show(axes, structure_png(each["smiles"], 3))
        value = f"{each['value'] - shift:.4g} {unit}, similarity {each['similarity']:.2f}"
        lines = [" ".join(text.split()) for text in (each["name"], value, each["conditions"]) if text]
        cut = (line if len(line) <= 40 else f"{line[:39]}…" for line in lines)
        axes.set_title("\n".join(cut), size=9)
