import re
import subprocess

import pytest

from derive.rendering import blocks as b
from derive.rendering.writers.latex import latex_fragment, write_latex
from tests import hard_pages as hard
from tests.pages import pdf_text


def compiled(source, folder):
    (folder / "a.tex").write_text(source, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "a.tex"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return pdf_text((folder / "a.pdf").read_bytes())


def test_a_boxed_answer_is_a_plain_align_inside_an_environment():
    source = latex_fragment([b.Boxed((hard.equation(hard.number(0.5), hard.fraction(1, 2)),))])
    assert re.sub(r"\[\d+bp\]", "", source).splitlines() == [
        r"\begin{answer}",
        r"  \begin{align*}",
        r"    0.5 &= \frac{1}{2}",
        r"  \end{align*}",
        r"\end{answer}",
    ]


def test_a_long_sum_has_a_source_line_for_each_printed_line():
    lines = latex_fragment([hard.equation(hard.chance("a"), hard.long_sum(12))]).splitlines()[1:-1]
    assert len(lines) > 2
    assert all(line.count("&") == 1 for line in lines)
    assert [line.endswith(r" \\") for line in lines] == [True] * (len(lines) - 1) + [False]


@pytest.mark.pdflatex
def test_the_source_compiles_on_its_own_in_one_pass(tmp_path):
    text = compiled(write_latex(hard.homework(student="Łukasz O'Neil")), tmp_path)
    assert "Name: Łukasz O'Neil" in text
    assert "Rerun" not in (tmp_path / "a.log").read_text(errors="replace")


@pytest.mark.pdflatex
def test_a_name_beyond_pdflatex_gets_a_readable_stand_in(tmp_path):
    source = write_latex(b.Document("T", (), student="Trương Иванов"))
    assert "Trương Иванов" in source
    assert "Name: Truong Ivanov" in compiled(source, tmp_path)
