"""A picture of held-out predictions against measurements."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from unipoly.errors import UnipolyError
from unipoly.labels.target import Target
from unipoly.support.files import atomic_path

SUFFIXES = (".png", ".svg", ".pdf")


def check_plot_path(path: Path) -> None:
    """Refuse before training, rather than after it."""
    if path.suffix.lower() not in SUFFIXES:
        raise UnipolyError(f"Cannot tell a picture format from '{path.name}'. End it in {', '.join(SUFFIXES)}.")
    if not path.expanduser().parent.is_dir():
        raise UnipolyError(f"There is no folder {path.parent} for the plot. Create it, or write somewhere else.")


def save_parity_plot(path: Path, scored: Sequence[tuple[Target, pa.Table, pa.Table]]) -> None:
    """Draw a row for each property's held-out rows and scores: a panel for each split, for its first score's inputs."""
    from matplotlib.figure import Figure

    rows = [scores.filter(pc.field("inputs") == scores["inputs"][0]).to_pylist() for _, _, scores in scored]
    width = max(map(len, rows))
    figure = Figure(figsize=(4.8 * width, 4.8 * len(rows)), layout="constrained")
    for number, ((target, held_out, _), panels) in enumerate(zip(scored, rows, strict=True)):
        for place, panel in enumerate(panels):
            shown = (pc.field("inputs") == panel["inputs"]) & (pc.field("split") == panel["split"])
            _draw(
                figure.add_subplot(len(rows), width, number * width + place + 1), target, held_out.filter(shown), panel
            )
    with atomic_path(path) as temporary:
        figure.savefig(temporary, dpi=200 if len(rows) == 1 else 100)


def _draw(axes: Any, target: Target, rows: pa.Table, scored: dict[str, Any]) -> None:
    measured, predicted, in_domain = (rows[name].to_numpy() for name in ("measured", "value", "in_domain"))
    style = {
        "s": 14 if len(measured) < 1000 else 5,
        "alpha": 0.7,
        "linewidths": 0,
        "rasterized": len(measured) > 10_000,
    }
    axes.scatter(measured[in_domain], predicted[in_domain], color="#0072b2", label="in domain", **style)
    axes.scatter(
        measured[~in_domain], predicted[~in_domain], color="#d55e00", marker="^", label="out of domain", **style
    )
    ends = [min(measured.min(), predicted.min()), max(measured.max(), predicted.max())]
    axes.plot(ends, ends, color="grey", linewidth=0.8)
    if target.offset:
        axes.set_xscale("symlog", linthresh=target.offset)
        axes.set_yscale("symlog", linthresh=target.offset)
    elif target.log:
        axes.set(xscale="log", yscale="log")
    quantity = f"{target.name} ({target.unit})" if target.unit else target.name
    axes.set_xlabel(f"Measured {quantity}", parse_math=False)
    axes.set_ylabel(f"Predicted {quantity}, held out", parse_math=False)
    r2 = "" if scored["r2"] is None else f"R² {scored['r2']:.3f}, "
    title = f"{scored['head']}, {scored['split']} split, n = {scored['n']:,}"
    axes.set_title(f"{title}\n{r2}MAE {scored['mae']:.3g} {scored['unit'] or ''}", fontsize=10, parse_math=False)
    axes.set_aspect("equal")
    axes.legend(frameon=False, loc="upper left")
