import re
from base64 import b64decode
from html.parser import HTMLParser
from xml.etree import ElementTree

import pikepdf
import pytest

from derive.errors import InputError
from derive.rendering.templating import Theme
from derive.rendering.writers.html import html_fragment, write_html
from derive.rendering.writers.svg import write_svg
from tests.rendering.writers.screen_samples import AWKWARD, BLOCKS, DOCUMENT, FIGURE


class Page(HTMLParser):
    """Reads HTML, and insists that its tags balance."""

    def __init__(self, html):
        super().__init__()
        self.elements, self.texts, self._open = [], [], []
        self.feed(html)
        assert not self._open

    def handle_starttag(self, tag, attributes):
        self.elements.append((tag, dict(attributes)))
        if tag not in ("meta", "link", "img", "br"):
            self._open.append(tag)

    def handle_endtag(self, tag):
        assert self._open.pop() == tag

    def handle_data(self, text):
        self.texts.append(text)

    def all(self, name):
        return [attributes for tag, attributes in self.elements if tag == name]


def test_a_page_stands_alone():
    page = Page(write_html(DOCUMENT))
    addresses = [a[key] for _, a in page.elements for key in ("src", "href") if key in a]
    assert all(address.startswith("data:") for address in addresses)
    assert page.all("math") and not page.all("script")
    assert [svg["aria-label"] for svg in page.all("svg")] == [AWKWARD]


def test_text_stays_text():
    page = Page(write_html(DOCUMENT))
    assert not page.all("b")
    # The tab, title, name, heading, paragraph, two cells, code, and the figure's title and label.
    assert "".join(page.texts).count(AWKWARD) == 10


def test_a_long_sum_is_broken_for_both_a_desk_and_a_phone():
    wide, narrow = html_fragment(BLOCKS[4:5]).split('derive-equations derive-narrow"')
    assert 3 < wide.count("<math") < narrow.count("<math")
    assert wide.count("<mn>") == narrow.count("<mn>") == 30


def test_a_notebook_fragment_styles_only_itself():
    html = html_fragment(BLOCKS)
    selectors = re.findall(r"^\s*([^@{}\n]+) \{", html.split("</style>")[0], re.MULTILINE)
    assert selectors and all(re.match(r"(div)?\.derive\b", selector) for selector in selectors)


def test_a_course_site_gets_latex_images_and_inline_styles():
    html = html_fragment(BLOCKS, math="latex", image_source=lambda figure: "files/a&b.png")
    page = Page(html)
    assert not any(page.all(tag) for tag in ("style", "math", "svg"))
    assert "".join(page.texts).count(AWKWARD) == 5
    assert not any("class" in attributes for _, attributes in page.elements)
    assert [(img["src"], img["alt"]) for img in page.all("img")] == [("files/a&b.png", AWKWARD)]
    assert set(re.findall(r"\\\(.*?\\\)", "\n".join(page.texts))) == {r"\(x_{1}\)"}
    assert r"s &= 1000 + 1001 && \text{(1)} \\ &= t && \text{(2)}" in "".join(page.texts)


def embedded_logo(path):
    (image,) = Page(write_html(DOCUMENT, Theme(logo=path))).all("img")
    kind, content = image["src"].split(";base64,")
    return kind, b64decode(content)


def test_a_logo_is_embedded(tmp_path):
    (tmp_path / "logo.PNG").write_bytes(b"picture")
    assert embedded_logo(tmp_path / "logo.PNG") == ("data:image/png", b"picture")


def test_a_pdf_logo_becomes_svg(tmp_path):
    pdf = pikepdf.new()
    pdf.add_blank_page(page_size=(80, 40))
    pdf.save(tmp_path / "our logo.pdf")
    kind, content = embedded_logo(tmp_path / "our logo.pdf")
    assert kind == "data:image/svg+xml"
    assert ElementTree.fromstring(content).get("viewBox") == "0 0 80 40"


def test_a_missing_logo_is_bad_input(tmp_path):
    with pytest.raises(InputError, match=r"logo\.png: the logo cannot be read"):
        write_html(DOCUMENT, Theme(logo=tmp_path / "logo.png"))


def test_an_own_page_extends_the_built_in_one(tmp_path):
    (tmp_path / "html").mkdir()
    (tmp_path / "html/page.html").write_text(
        '{% extends "built-in/html/page.html" %}{% block header %}Ours{% endblock %}'
    )
    page = Page(write_html(DOCUMENT, Theme(tmp_path)))
    assert page.all("table") and not page.all("h1")
    assert "Ours" in "".join(page.texts)


def test_svg_turns_y_downwards_and_lowers_subscripts():
    svg = ElementTree.fromstring(write_svg(FIGURE))
    assert svg.get("viewBox") == "0 -50 100 50"
    assert svg.find("{*}ellipse").get("cy") == "-10"
    assert svg.find("{*}path").get("d") == "M0 0L10 -10C20 -20 30 -20 40 -10"
    spans = [(span.text, span.get("dy")) for span in svg.find("{*}text")]
    assert spans == [("x", None), ("1", "2"), (AWKWARD, "-2")]
