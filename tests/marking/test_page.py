"""The marking page, in headless Chromium and through plain requests."""

import html
import re
import subprocess
import sys
from fractions import Fraction
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import pytest
from PIL import Image
from playwright.sync_api import expect

import derive
from derive.api import grading
from derive.assignments.grading.record import Attachment, Milestone, PartMark, Stray, WrongStep
from derive.records import replace

pytestmark = pytest.mark.xdist_group("browser")

HOSTILE = "<img src=x onerror=\"document.title='run'\"><script>document.title='run'</script>{{7*7}}"


@pytest.fixture
def tabs(browser):
    """Opens an address in a new tab. No script may fail."""
    context, errors = browser.new_context(), []

    def open_(address):
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(address)
        return page

    yield open_
    context.close()
    assert not errors


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        page.wait_for_selector("body:not([aria-busy])")


def shows(page, name, label):
    expect(page.locator(".student h1")).to_contain_text(name)
    expect(page.locator("nav [aria-current]")).to_contain_text(label)


def test_a_class_is_marked_from_the_keyboard_to_the_gradebook(course, tabs):
    with derive.mark(course.scores, marker="ana") as marking:
        page = tabs(marking.address)
        shows(page, "Bo", "1a")
        expect(page.locator(".typed")).to_have_text("a bit under a third")
        expect(page.locator(".right")).to_contain_text("0.284")
        expect(page.locator(".mistakes")).to_contain_text("0.0005922")
        expect(page.locator(".milestones")).to_contain_text("0.001492")
        press(page, "s")
        expect(page.locator("#solution")).to_contain_text("Solution")
        press(page, "v", *"0.000592")
        expect(page.locator("#preview")).to_contain_text("0 of 4. It gives the joint")
        press(page, "Escape", "2")
        shows(page, "Ada", "1b")
        expect(page.locator(".key")).to_contain_text("Names the base rate")
        press(page, "c", *"Good.", "Enter", "4")
        shows(page, "Bo", "1b")
        press(page, "u")
        shows(page, "Ada", "1b")
        press(page, "c", *"Fine.")
        page.reload()
        press(page, "f")
        press(page, "r", *"Vague", "Tab", "3", "Enter", "a")
        shows(page, "Cy", "1b")
        press(page, "r")
        page.get_by_label("Points off for: Vague").fill("3.5")
        press(page, "Enter", "q", "Shift+A", "Enter")
        expect(page.locator("h1")).to_contain_text("Nothing is left")
        expect(page.locator("table")).to_contain_text("2× Vague")
        page.get_by_role("navigation").get_by_text("1a").click()
        shows(page, "Ada", "1a")
        press(page, "e")
        expect(page.get_by_role("row", name="Bo")).to_contain_text("ana 0.000592 Gives the joint")
        press(page, "o", "Enter")
        expect(page.locator("#notice")).to_contain_text("3 of 3 totals are final")
        assert course.rows() == ["007,4,5,9", "012,2,1.5,3.5", "34,0,1.5,1.5"]
    assert course.rows("scores-canvas.csv")[1:] == ["Ada,,007,,,9", "Bo,,012,,,3.5", "Cy,,34,,,1.5"]
    assert "Marker: Vague (-3.5)\n  Marker: Fine." in course.feedback("34")
    assert "Marker: Fine." in course.feedback("007") and "Good" not in course.feedback("007")


def test_the_digits_of_one_number_never_mark_two_students(course, tabs):
    course.edit(course.key, '"points":5', '"points":10')
    course.grade()
    with derive.mark(course.scores) as marking:
        page = tabs(marking.address + "answer?part=1b&student=007")
        press(page, *"10", "Enter", *"2.5")
        shows(page, "Cy", "1b")
        expect(page.locator("#notice")).to_contain_text("Press U")
        press(page, "u", "p", *"25", "Enter")
        expect(page.locator("#notice")).to_contain_text("out of 10")
        press(page, "Backspace", *".5", "Enter")
    assert course.rows() == ["007,4,10,14", "012,,2.5,", "34,0,,"]


def test_a_second_tab_is_shown_the_mark_that_it_would_overwrite(course, tabs):
    with derive.mark(course.scores, marker="ana") as marking:
        first, second = tabs(marking.address), tabs(marking.address)
        press(first, "3")
        press(second, "1")
        expect(second.locator("#notice")).to_contain_text("ana has marked it meanwhile")
        expect(second.locator(".given")).to_contain_text("3 of 4")
    assert marking.close().scores["012"]["1a"] == 3


def test_a_killed_server_loses_no_mark_and_the_page_says_so(course, tabs):
    command = [sys.executable, "-m", "derive", "mark", course.scores, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            page = tabs(server.stdout.readline().split()[-1])
            press(page, "3")
        finally:
            server.kill()
    press(page, "5")
    expect(page.locator("#notice")).to_contain_text("Not done: derive mark is not running")
    shows(page, "Ada", "1b")
    course.grade()
    assert course.rows() == ["007,4,,", "012,3,,", "34,0,,"]


@pytest.fixture
def mixed(course, monkeypatch):
    """A record as hand-ins and scans fill it. Cy's answer is the stray, once that is placed."""
    Image.new("L", (60, 20), 255).save(course.folder / "box.png")
    (course.folder / "work.html").write_text(HOSTILE)
    box, working = (Attachment(course.folder / "box.png", r, "1") for r in ("answer", "working"))
    file = Attachment(course.folder / "work.html", "file", "2")
    from_sheet = grading._record

    def record(key, source, files, placements, *options):
        read = from_sheet(key, source, files, placements, *options)
        first, second = key.variants[0].parts
        work = PartMark(
            first,
            HOSTILE,
            None,
            doubt=HOSTILE,
            work=f"x = 1\n\n{HOSTILE}",
            first_line=7,
            attachments=(box, working, file),
            suggested=Fraction(3, 2),
            milestones=(Milestone("the joint", "0.000592", Fraction(3, 2), True),),
            wrong_step=WrongStep(9, "2 + 2 = 5", "The sum is 4."),
        )
        empty = PartMark(second, "", None, doubt="empty", attachments=(box,), looks_empty=True)
        ada, bo, cy = (replace(s, marks=(s.marks[0], empty)) for s in read.scores)
        bo = replace(bo, name=HOSTILE, marks=(work, empty))
        scores = (ada, bo, cy) if "page" in placements else (ada, bo)
        stray = Stray("page", "its code is torn.", (box,), ("34",), asks_page=True)
        return replace(read, scores=scores, strays=(stray,))

    monkeypatch.setattr(grading, "_record", record)
    course.grade()
    return course


def test_strays_work_pictures_and_empty_boxes(mixed, tabs):
    with derive.mark(mixed.scores) as marking:
        page = tabs(marking.address)
        press(page, "1")
        expect(page.locator("#notice")).to_contain_text("say which page")
        press(page, "p", "2", "Escape", "1")
        shows(page, HOSTILE, "1a")
        expect(page.locator(".typed")).to_have_text(HOSTILE)
        expect(page.locator(".wrong[value='9']")).to_contain_text(HOSTILE)
        expect(page.locator(".milestones")).to_contain_text("the joint 0.000592")
        expect(page.locator("img:visible")).to_have_js_property("naturalWidth", 60)
        press(page, "w")
        expect(page.locator("img:visible")).to_have_count(2)
        link = page.get_by_text("Open work.html").get_attribute("href")
        assert "attachment" in ask(marking.address + link).getheader("Content-Disposition")
        page.locator("#comment").fill(HOSTILE)
        press(page, "Enter", "Enter")
        page.get_by_label("Cy").uncheck()
        press(page, "Enter")
        shows(page, "Cy", "1b")
        press(page, "h")
        assert page.title() == "Marking Quiz"
    assert mixed.rows() == ["007,4,0,4", "012,1.5,0,1.5", "34,0,2.5,2.5"]
    assert "First wrong step: 2 + 2 = 5" in mixed.feedback("012")


def ask(address, form=None, **headers):
    parts = urlsplit(address)
    connection = HTTPConnection(parts.netloc)
    headers["Content-Type"] = "application/x-www-form-urlencoded"
    method, body = ("POST", urlencode(form)) if form else ("GET", None)
    connection.request(method, f"{parts.path}?{parts.query}", body, headers)
    response = connection.getresponse()
    response.text = response.read().decode()
    connection.close()
    return response


def test_the_page_answers_no_other_site(course):
    with derive.mark(course.scores) as marking:
        own = marking.address.rsplit("/", 2)[0]
        assert own.startswith("http://127.0.0.1:")
        shown = marking.address + "answer?part=1a&student=012"
        state = html.unescape(re.search(r'name="state" value="(.*?)"', ask(shown).text)[1])
        form = {"part": "1a", "student": "012", "state": state, "given": "4"}
        refused = [
            ask(f"{own}/"),
            ask(f"{own}/guess/class"),
            ask(f"{own}/guess/mark", form, Origin=own),
            ask(shown, Host="other.test"),
            ask(shown, Origin="http://other.test"),
            ask(marking.address + "mark", form),
            ask(marking.address + "mark", form, Origin="http://other.test"),
            ask(marking.address + "mark", form, Origin="http://other.test", Host="other.test"),
        ]
        assert {response.status for response in refused} == {403}
        assert ask(marking.address + "file?part=1a&student=012&number=../key.json").status == 404
        assert not course.marks.exists()
        assert ask(marking.address + "mark", form, Origin=own).status == 200
        with pytest.raises(derive.InputError, match="not free"):
            derive.mark(course.scores, port=urlsplit(own).port)
    assert course.rows()[1] == "012,4,,"


def test_scores_that_were_not_graded_here_are_refused(command):
    done = command("mark", "scores.csv")
    assert done.status == 2 and "Run `derive grade` first" in done.err
