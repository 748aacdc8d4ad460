"""A lab's store with its reports, and a real browser to open them in."""

import os
import random
import shutil
from types import SimpleNamespace

import pytest

from unipoly_store import PolymerStore

# Without these, Chromium calls its makers as it starts.
OFFLINE = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
DESKTOP = {"viewport": {"width": 1400, "height": 900}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
MARKUP = "</script><img src=x onerror=alert(1)>"
FILES = {
    "series.csv": [
        "smiles,Tg (K)",
        *(f"*CC* {100 - share} mol% + *CC(*)OC(C)=O {share} mol%,{200 + share}" for share in (20, 40, 60, 80)),
    ],
    "fractions.csv": [
        "smiles,Tg (K),Mn (g/mol),Mw (g/mol)",
        *(f"*CC(*)(C)C(=O)OC,{380 - 2e5 / mn},{mn},{mn * 1.2}" for mn in (4000, 10_000, 40_000, 200_000)),
    ],
    "warm.csv": [
        "smiles,Modulus (MPa),Temperature (K)",
        *(f"*CC(*)C,{1500 - 10 * warmer},{293.15 + warmer}" for warmer in (0, 20, 40)),
    ],
    "odd.csv": [
        "smiles,name,abbreviation,Tg (K),Tg shift (K),method,reference",
        f"*CC(*)c1ccccc1,{MARKUP},,500.15,5,{MARKUP},{MARKUP}",
        f"*CC(*)c1ccccc1,,,380.15,,{MARKUP},",
        "*CC(*)C1CCCCC1,Poly(vinylcyclohexane),Twin,,,,",
        "*CC(*)CCCCCCCCCCC,Twin,,,,,",
        '*CC(*)CCCCCCCCCCCCC,"=1+1,""x""",,,,,',
        "*CC(*)C(=O)OCCCCCCC,Mistyped,,1900.15,,,",
        f"{MARKUP},bad,,300,,,",
    ],
}


@pytest.fixture(scope="session")
def lab(example_store, tmp_path_factory):
    """``store`` with a head and its ``page`` in °C.

    ``sampled`` is a page in K of a copy in which that head is stale, and a second has no skill.
    """
    folder = tmp_path_factory.mktemp("lab")
    store = PolymerStore(shutil.copytree(example_store.path, folder / "lab.lancedb"))
    units = example_store.sql("SELECT smiles FROM polymers ORDER BY polymer_id LIMIT 40")["smiles"].to_pylist()
    noise = [f"{unit},,{10 ** random.Random(unit).uniform(-3, 3)}" for unit in units]
    for name, lines in (FILES | {"later.csv": ["smiles,Tg (K),noise (MPa)", "*CC(*)C,250,", *noise]}).items():
        (folder / name).write_text("\n".join(lines), encoding="utf-8")
    store.ingest([folder / name for name in FILES], workers=1)
    scores = store.train("tg", head="gp", cv=2, conditions="mn")
    changed = PolymerStore(shutil.copytree(store.path, folder / "changed.lancedb"))
    changed.ingest(folder / "later.csv")
    changed.train("noise", head="gp", cv=2, compare=False)
    return SimpleNamespace(
        store=store,
        scores=scores,
        markup=MARKUP,
        page=store.report(folder / "lab.html", celsius=True),
        sampled=changed.report(folder / "sampled.html", sample=30),
    )


@pytest.fixture(scope="module")
def browser():
    """For a module only, since Playwright holds the thread's event loop."""
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if path is None:
        give_up = pytest.fail if os.environ.get("UNIPOLY_REQUIRE_BROWSER") else pytest.skip
        give_up("There is no Chromium on the PATH.")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=OFFLINE)


@pytest.fixture
def visit(browser):
    """Opens a file. The test fails if the page has an error, opens a dialog or asks for anything."""
    problems, contexts = [], []

    def open_page(path, phone=False, ready="body[data-ready]"):
        contexts.append(browser.new_context(offline=True, **(PHONE if phone else DESKTOP)))
        page = contexts[-1].new_page()
        page.on("pageerror", problems.append)
        page.on("dialog", problems.append)
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("request", lambda request: request.url == path.as_uri() or problems.append(request.url))
        page.goto(path.as_uri())
        page.wait_for_selector(ready)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []
