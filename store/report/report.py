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

    It has a map of the polymers with a card for each, any two properties against each other, series along compositions
    and conditions, each head's scores and worst misses, and the data's conflicts and rejects. A store of over
    ``sample`` polymers is sampled for the map, and the page says so.

    >>> store.report("report.html", celsius=True)
    """
    from unipoly_store.report.contents import gather
    from unipoly_store.report.page import render

    path = Path(output).expanduser()
    if path.suffix.lower() not in (".html", ".htm"):
        raise UnipolyError(f"The report is a web page, so '{path.name}' is no name for it. End the name in .html.")
    if sample < 1:
        raise UnipolyError(f"--sample is {sample}. Give at least 1.")
    state = store.read()
    if not state.count("polymers"):
        raise UnipolyError(f"The store at {store.path} has no polymers to report on. Run: unipoly-store ingest FILE")
    with atomic_path(path) as temporary:
        data, cards = gather(state, sample, progress)
        temporary.write_text(render(store.path.name, data | {"celsius": celsius}, cards), encoding="utf-8")
    return path
