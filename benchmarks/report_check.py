"""Time how soon reports open and answer in headless Chromium, with no network. Needs playwright and a Chromium.

    python benchmarks/report_check.py before.html after.html --find polystyrene

The pages take turns, each in a new browser, and may be of different releases. Each must hold a polymer called FIND.
CPU time is that of all the browser's processes. A console error or a request fails the run.
"""

import argparse
import shutil
import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import psutil
from playwright.sync_api import Page, sync_playwright

OFFLINE = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]
PAINTED = "new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))"
PATIENCE = 120_000


def browser_cpu() -> float:
    total = 0.0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:2]) if "chrom" in process.name() else 0
    return total


def steps(page: Page, path: Path, name: str) -> dict[str, Callable[[], object]]:
    def open_page() -> None:
        page.goto(path.absolute().as_uri())
        page.wait_for_selector("body[data-ready]")

    def find() -> None:
        page.fill("#find", name)
        page.wait_for_selector("#panel .name")

    def recolour() -> None:
        page.select_option("#colour", index=page.locator("#colour option").count() - 1)

    return {"open": open_page, "find": find, "recolour": recolour}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("reports", type=Path, nargs="+")
    parser.add_argument("--find", required=True)
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    problems: list[object] = []
    costs = defaultdict(list)
    with sync_playwright() as playwright:
        for path in arguments.reports * arguments.repeats:
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
            page = browser.new_context(offline=True, viewport={"width": 1360, "height": 940}).new_page()
            page.set_default_timeout(PATIENCE)
            page.on("console", lambda message: message.type == "error" and problems.append(message.text))
            page.on("pageerror", lambda error: problems.append(error))
            page.on("request", lambda request: request.url.startswith("http") and problems.append(request.url))
            page.wait_for_timeout(1000)  # The browser's own start is not the page's.
            for step, action in steps(page, path, arguments.find).items():
                start, cpu = time.perf_counter(), browser_cpu()
                action()
                page.evaluate(PAINTED)
                costs[path, step].append((time.perf_counter() - start, browser_cpu() - cpu))
            browser.close()
    for (path, step), runs in costs.items():
        seconds, cpu = map(statistics.median, zip(*runs, strict=True))
        print(f"{path.name:24}{path.stat().st_size / 1e6:6.1f} MB  {step:10}{seconds:6.2f} s{cpu:6.2f} s of CPU")
    raise SystemExit(f"Errors or requests: {problems}" if problems else 0)


if __name__ == "__main__":
    main()
