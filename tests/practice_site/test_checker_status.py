"""The page while the checker loads, fails or is absent, in a browser."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

import derive
from tests.practice_site.hosting import hosted
from tests.practice_site.visiting import marks

pytestmark = pytest.mark.xdist_group("browser")


def test_the_problem_shows_while_the_checker_loads_and_if_it_cannot(new_page, site):
    page = new_page
    with hosted(site) as host:  # Playwright's own routes may miss a worker's first requests
        host.lacks = "runtime/libraries.bin"
        page.goto(f"{host.address}#1")
        expect(page.get_by_role("progressbar")).to_be_visible()
        expect(page.locator(".statement table")).to_have_count(5)
        part = page.locator("#part-1a")
        part.get_by_role("textbox").fill("0.284")
        part.get_by_role("textbox").press("Enter")

        host.admits_it.set()
        expect(page.locator("#status")).to_contain_text("404 for runtime/libraries.bin")
        expect(part.locator(".verdict")).to_contain_text("could not be loaded")
        part.locator(".more").click()
        expect(part.locator(".hints > li")).to_have_count(1)


def test_a_runaway_check_is_stopped_and_loses_no_typing(new_page, address):
    """The checker's limits leave no known runaway, so this worker is given one."""
    page = new_page
    worker = (Path(derive.__file__).parent / "practice_site/web/worker.js").read_text("utf-8")
    endless = (
        "const usual = self.onmessage;"
        "self.onmessage = (m) => { while (m.data.check?.work?.includes('forever')); usual(m); };"
    )
    page.context.route(
        "**/worker.js",
        lambda route: route.fulfill(body=worker + endless, content_type="text/javascript"),
    )
    page.goto(f"{address}#1")
    assert marks(page, "P(b) = 0.001") == [[1, "correct"]]
    page.clock.install()
    work = page.get_by_role("textbox", name="Your working")
    work.fill("P(b) = 0.001 forever")
    page.clock.run_for(1_000)
    page.clock.run_for(20_000)
    expect(page.locator(".summary")).to_contain_text("stopped after 20 seconds")
    expect(work).to_have_value("P(b) = 0.001 forever")
    assert marks(page, "P(b) = 0.002") == [[1, "wrong"]]
