"""Open a report in headless Chromium with no network, use it, and save screenshots.

    python benchmarks/report_check.py report.html --name '<b>PS</b>' --screenshots shots

Needs playwright and a Chromium on the PATH. The report must hold a polymer called NAME, which must show as typed.
"""

import argparse
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

_WHERE_ON_SCREEN = """name => {
    const map = document.getElementById("map"), {xaxis, yaxis} = map._fullLayout, box = map.getBoundingClientRect();
    const {x, y} = report.polymers.find(polymer => polymer.name === name);
    return [box.left + xaxis._offset + xaxis.l2p(x), box.top + yaxis._offset + yaxis.l2p(y)];
}"""
_X_RANGE = "() => { const [low, high] = document.getElementById('map')._fullLayout.xaxis.range; return high - low; }"


@contextmanager
def timed(step: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    print(f"{step}: {time.perf_counter() - start:.2f} s")


def use_map(page: Page, name: str, shots: Path) -> None:
    """Zoom in on the named polymer, hover over it, click it and a neighbour, then recolour the map."""
    page.screenshot(path=shots / "opened.png")
    width = page.evaluate(_X_RANGE)
    page.mouse.move(*page.evaluate(_WHERE_ON_SCREEN, name))
    for _ in range(5):
        page.mouse.wheel(0, -100)
        page.wait_for_timeout(200)
    page.wait_for_function(f"() => ({_X_RANGE})() < {width}")
    page.mouse.move(5, 5)
    with timed("hover"):
        page.mouse.move(*page.evaluate(_WHERE_ON_SCREEN, name))
        expect(page.locator("#tooltip .name")).to_have_text(name)
    expect(page.locator("#tooltip svg")).to_be_visible()
    with timed("click"):
        page.mouse.click(*page.evaluate(_WHERE_ON_SCREEN, name))
        expect(page.locator("#panel > .name")).to_have_text(name)
    page.screenshot(path=shots / "clicked.png")
    neighbour = page.locator(".neighbour .name").first
    neighbour_name = neighbour.inner_text()
    neighbour.click()
    expect(page.locator("#panel > .name")).to_have_text(neighbour_name)
    page.fill("#find", name)
    expect(page.locator("#panel > .name")).to_have_text(name)
    page.click("#map [data-title='Autoscale']")
    if page.locator("#colour option").count() > 1:
        with timed("colour by a property"):
            page.select_option("#colour", index=1)
            expect(page.locator("#map .colorbar")).to_be_attached()
    page.check("#celsius")
    page.screenshot(path=shots / "coloured.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("report", type=Path)
    parser.add_argument("--name", required=True)
    parser.add_argument("--screenshots", type=Path, required=True)
    arguments = parser.parse_args()
    arguments.screenshots.mkdir(exist_ok=True)
    problems: list[str] = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_context(offline=True, viewport={"width": 1360, "height": 940}).new_page()
        page.on("console", lambda message: problems.append(message.text) if message.type == "error" else None)
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("request", lambda request: problems.append(request.url) if request.url.startswith("http") else None)
        try:
            with timed("open"):
                page.goto(arguments.report.absolute().as_uri())
                page.wait_for_selector("body[data-ready]")
            use_map(page, arguments.name, arguments.screenshots)
            for section in ("properties", "heads", "conflicts", "rejects"):
                page.locator(f"#{section}").scroll_into_view_if_needed()
                page.wait_for_timeout(1000)
                page.locator(f"#{section}").screenshot(path=arguments.screenshots / f"{section}.png")
        finally:
            print(f"console errors and network requests: {problems or 'none'}")
    raise SystemExit(bool(problems))


if __name__ == "__main__":
    main()
