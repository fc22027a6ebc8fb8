"""The practice site in headless Chromium: its download, its start, and a check beside the command.

    python benchmarks/practice_site.py

The site is served from this computer, so the start leaves out the time of a real download.
A visit's size is all that the host sends, with no compression of its own, until the browser has
what it needs to work offline.
"""

import shutil
import subprocess
import sys
import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

from playwright.sync_api import Page, sync_playwright

import derive

ASSIGNMENT = """problems:
  - {model: burglary, parts: ["P(B=true | J=true, M=true)"]}
  - {type: naive-bayes}
  - {type: hmm-filtering}
"""
WORK = """P(j, a, b, ~e) = P(b) P(~e) P(a | b, ~e) P(j | a)
= 0.001 * 0.998 * 0.95 * 0.9
= 0.00085329"""
REPEATS = 9
# Playwright's own waits look only every half second.
APPEARED = """(selector) => new Promise((resolve) => {
  const look = () => document.querySelector(selector) && resolve();
  new MutationObserver(look).observe(document.body, { subtree: true, attributes: true });
  look();
})"""


class Host(SimpleHTTPRequestHandler):
    sent: list[int] = []

    def copyfile(self, source: Any, outputfile: Any) -> None:
        self.sent.append(len(content := source.read()))
        outputfile.write(content)

    def log_message(self, format: str, *args: object) -> None:
        """Prints nothing."""


def bytes_of_visit(page: Page) -> int:
    page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    return sum(Host.sent)


def seconds_to_mark(page: Page, answer: str) -> float:
    page.locator("#part-1a input").fill(answer)
    start = perf_counter()
    page.locator("#part-1a input").press("Enter")
    page.evaluate(APPEARED, "#part-1a .verdict:is([data-outcome=right], [data-outcome=wrong])")
    return perf_counter() - start


def seconds_to_check(page: Page, work: str) -> float:
    """From the last key, so with the pause for which the page waits."""
    page.locator("aside textarea").fill(work)
    start = perf_counter()
    page.evaluate(APPEARED, ".steps[aria-busy=false] .step")
    return perf_counter() - start


def seconds_of_command(work: Path) -> float:
    start = perf_counter()
    words = [sys.executable, "-m", "derive", "check", "burglary", str(work)]
    subprocess.run(words, capture_output=True, check=False)
    return perf_counter() - start


def seconds_to_first(page: Page, address: str, mark: Callable[[Page], float]) -> float:
    """From asking for the page, by a student who has the text ready to paste."""
    Host.sent.clear()
    start = perf_counter()
    page.goto(address)
    mark(page)
    return perf_counter() - start


def main() -> None:
    first_answer = partial(seconds_to_mark, answer="0.284")
    first_working = partial(seconds_to_check, work=WORK)
    times = defaultdict[str, list[float]](list)
    sizes = {}
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        (source := Path(scratch, "hw.yaml")).write_text(ASSIGNMENT)
        (work := Path(scratch, "work.txt")).write_text(WORK)
        site = derive.practice(source, variants=30, output=Path(scratch, "site"), reveal="all")
        server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Host, directory=str(site)))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}/#1"
        launch = partial(playwright.chromium.launch, executable_path=shutil.which("chromium"))
        for _ in range(REPEATS):  # in turns, so that a busy moment slows each alike
            times["derive check"].append(seconds_of_command(work))
            with closing(launch()) as browser:
                page = browser.new_page()
                times["first working"].append(seconds_to_first(page, address, first_working))
            with closing(launch()) as browser:
                page = browser.new_page()
                times["first answer"].append(seconds_to_first(page, address, first_answer))
                seconds_to_check(page, WORK)
                times["later working"].append(seconds_to_check(page, WORK + "\n= 0.00085"))
                times["later answer"].append(seconds_to_mark(page, "0.3"))
                sizes["first visit"] = bytes_of_visit(page)
                page.evaluate("localStorage.clear()")
                page.goto("about:blank")
                times["on return"].append(seconds_to_first(page, address, first_answer))
                sizes["second visit"] = bytes_of_visit(page)
    for name, size in sizes.items():
        print(f"{name:<14}{size / 1e6:6.2f} MB")
    for name, seconds in times.items():
        ratio = median(seconds) / median(times["derive check"])
        print(f"{name:<14}{median(seconds):6.2f} s {ratio:5.1f} times the command")


if __name__ == "__main__":
    main()
