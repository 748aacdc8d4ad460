"""One HTML page about a whole store."""

from pathlib import Path

from unipoly.errors import UnipolyError
from unipoly.support.files import atomic_path
from unipoly.support.progress import Progress, silent
from unipoly_store.storage.database import Database

MOST_MAPPED = 10_000


def report(
    store: Database,
    output: str | Path = "report.html",
    *,
    sample: int = MOST_MAPPED,
    celsius: bool = False,
    progress: Progress = silent,
) -> Path:
    """Write a self-contained page that works offline, and return its path.

    It has a map of the embedding space, each property's distribution, each head's parity plot and weights, and the
    data's conflicts and rejects. A store of over ``sample`` polymers is sampled for the map, and the page says so.

    >>> store.report("report.html", celsius=True)
    """
    from unipoly_store.report import sections
    from unipoly_store.report.heads import head_sections
    from unipoly_store.report.page import render
    from unipoly_store.report.points import map_points, packed_structures

    path = Path(output).expanduser()
    if path.suffix.lower() not in (".html", ".htm"):
        raise UnipolyError(f"The report is a web page, so '{path.name}' is no name for it. End the name in .html.")
    if sample < 1:
        raise UnipolyError(f"--sample is {sample}. Give at least 1.")
    state = store.read()
    if not state.count("polymers"):
        raise UnipolyError(f"The store at {store.path} has no polymers to report on. Run: unipoly-store ingest FILE")
    with atomic_path(path) as temporary:
        progress("Laying out the map", 0, None)
        medians = sections.medians(state)
        points = map_points(state, medians, sample)
        data = {
            "summary": sections.summary(state) | {"celsius": celsius},
            "polymers": points,
            "structures": packed_structures([point["smiles"] for point in points], progress),
            "properties": sections.distributions(state, medians),
            "heads": head_sections(state),
            "conflicts": sections.conflicts(store),
            "rejects": sections.rejects(state),
        }
        temporary.write_text(render(store.path.name, data), encoding="utf-8")
    return path
