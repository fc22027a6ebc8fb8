"""What tests ask of printed pages. Reading a PDF needs poppler-utils."""

import html
import io
import re
import shutil
import subprocess

import pikepdf
import pytest

from derive.rendering.engines.pdflatex import run_batches
from derive.rendering.templating import Theme
from derive.rendering.writers.latex import write_latex
from derive.rendering.writers.printing.layout import text_area

_WORD = re.compile(r'<word xMin="(.*?)" yMin="(.*?)" xMax="(.*?)" yMax="(.*?)">(.*?)</word>')
_SLACK = 2.5  # points: an italic letter leans out of its box
_TOP = 45  # points: a tall bracket's font box reaches above its ink


def _pdftotext(pdf, *options):
    if not shutil.which("pdftotext"):
        pytest.skip("pdftotext (poppler-utils) is not installed")
    command = ["pdftotext", "-enc", "UTF-8", *options, "-", "-"]
    return subprocess.run(command, input=pdf, capture_output=True, check=True).stdout.decode()


def pdf_text(pdf):
    """The text as it is laid out, with a form feed after each page."""
    return _pdftotext(pdf, "-layout")


def page_texts(pdf):
    return pdf_text(pdf).split("\f")[:-1]


def page_count(pdf):
    with pikepdf.open(io.BytesIO(pdf)) as opened:
        return len(opened.pages)


def word_widths(pdf):
    words = _WORD.findall(_pdftotext(pdf, "-bbox"))
    return {html.unescape(text): float(right) - float(left) for left, _, right, _, text in words}


def word_feet(pdf):
    words = _WORD.findall(_pdftotext(pdf, "-bbox"))
    return {html.unescape(text): float(foot) for *_, foot, text in words}


def overfull_lines(documents):
    """pdfLaTeX's complaints about boxes that are too wide or too tall, and about lost glyphs."""
    sources = [write_latex(document) for document in documents]
    found = []
    for indexes, run in run_batches(sources, Theme()):
        logs = run.log.split("derive-pages:")
        for index, log in zip(indexes, logs, strict=False):
            complaints = re.findall(r"^(?:Overfull|Missing character).*\n?.*", log, re.MULTILINE)
            found += [f"document {index}: {complaint}" for complaint in complaints]
    return found


def ink_in_margins(pdf):
    """Words that stand in a margin, other than the footer's."""
    found = []
    for number, page in enumerate(_pdftotext(pdf, "-bbox").split("<page ")[1:], 1):
        width, height = map(float, re.match(r'width="(.*?)" height="(.*?)"', page).groups())
        area = text_area("letter" if width > 600 else "a4")
        side, bottom = (width - area.width) / 2, (height + area.height) / 2
        words = [(*map(float, word[:4]), html.unescape(word[4])) for word in _WORD.findall(page)]
        footer = [top for _, top, _, _, text in words if text == "Page" and top > bottom]
        for left, top, right, low, text in words:
            in_footer = any(abs(top - line) < 6 for line in footer)
            beside = left < side - _SLACK or right > width - side + _SLACK
            if beside or low < _TOP or (top > bottom + _SLACK and not in_footer):
                found.append(f"page {number}: '{text}' at ({left:.0f}, {top:.0f})")
    return found
