"""The proofreader finds faults that a changed template plants."""

import re

import pytest

from derive.records import replace
from derive.rendering.templating import Theme
from derive.resources import bundled
from tests.proofreading.papers import of_file, proofread

SHEET = """
seed: 1
problems:
  - model: burglary
    text: >-
      A house has an alarm that goes off in a burglary, and sometimes in an earthquake. Two
      neighbours have promised to call when they hear it.
    parts:
      - independent(B; E)
      - P(b | j)
      - {text: Pick., choices: [periodic, transient, absorbing], answer: C}
"""


@pytest.fixture
def papers(tmp_path):
    (tmp_path / "sheet.yaml").write_text(SHEET)
    return lambda layout="homework": of_file(tmp_path / "sheet.yaml", layout, ids="A")


@pytest.fixture
def planted(tmp_path):
    def theme(template, old, new):
        source = (bundled("templates") / template).read_text("utf-8")
        assert old in source
        own = tmp_path / "templates" / template
        own.parent.mkdir(parents=True)
        own.write_text(source.replace(old, new), "utf-8")
        return Theme(tmp_path / "templates")

    return theme


def test_the_sheet_itself_has_no_fault(papers):
    assert proofread(papers() + papers("exam"), ["typst"]) == []


@pytest.mark.pdflatex
def test_a_label_that_is_nearer_the_next_circle(papers, planted):
    """In a \\vbox, an option's text gets the indent of its part."""
    theme = planted("latex/canvas_commands.tex", r"\setbox2=\hbox", r"\setbox2=\vbox")
    found = "\n".join(proofread(papers(), theme=theme))
    assert "latex, page 1: the label 'yes' at (88, " in found
    assert "is nearer another mark than its own" in found
    assert "is not in one place in the two engines" in found and "typst," not in found


@pytest.mark.pdflatex
def test_a_cover_that_one_engine_sets_lower(papers, planted):
    theme = planted("latex/exam.tex", "<< body >>", "\\vskip3bp\n<< body >>")
    assert "page 1: the engines put a box at" in "\n".join(proofread(papers("exam"), theme=theme))


@pytest.mark.parametrize(
    ("template", "old", "new", "complaint"),
    [
        ("preamble", "leading: 0.24em", "leading: -0.8em", r"'\w' overlaps '\w'"),
        ("canvas", "dx: x * 1pt", "dx: x * 0.5pt", "a line overlaps"),
        ("canvas", "dx: x * 1pt", "dx: x * 1pt + 70pt", "leaves the text's area"),
        ("canvas", "text(<< each.size >>pt", "text(5pt", "too small to read"),
        ("canvas", "for each in outlines", "for each in outlines[1:]", "places to answer in"),
        ("canvas", "for each in texts", "for each in texts[:2]", r"label 'C\. +\w+' .* missing"),
        ("tabular", "for row in section", "for row in section[:3]", "number 0.001 is missing"),
        ("tabular", "<< cell >>", '<< cell | nested | replace("94", "49") | markup >>', "0.94 is"),
    ],
)
def test_other_faults(papers, planted, template, old, new, complaint):
    found = proofread(papers(), ["typst"], planted(f"typst/{template}.typ", old, new))
    assert re.search(complaint, "\n".join(found)), found


def test_a_model_entry_that_the_wording_leaves_out(papers):
    (paper,) = papers()
    blocks = tuple(x for x in paper.document.blocks if type(x).__name__ != "Gallery")
    found = proofread([replace(paper, document=replace(paper.document, blocks=blocks))], ["typst"])
    assert "sheet A, typst, the entry 47/50 of the model of 'burglary' is missing" in found
