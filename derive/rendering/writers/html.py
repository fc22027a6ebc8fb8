"""Blocks as HTML: a whole page, or a fragment for a notebook or a course site."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import zip_longest
from mimetypes import guess_type
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from jinja2 import Environment, StrictUndefined
from markupsafe import Markup, escape
from msgspec import Struct

from derive.errors import InputError, Location
from derive.notation.breaking import AlignedLine, break_chains, break_inline
from derive.notation.formulas import EquationChain, Formula, Row
from derive.notation.targets import to_latex, to_mathml
from derive.placeholders.environment import compiled_templates
from derive.records import replace
from derive.rendering.blocks import AnswerBoxes, Block, Document, Equations, Figure, PartBlock
from derive.rendering.inlines import Inline, Line, Math, Text
from derive.rendering.templating import PLAIN, Theme, loader, template_errors
from derive.rendering.writers.svg import PIXELS_PER_POINT, legal_characters, svg_address, write_svg
from derive.rendering.writers.web_math import displayed_latex

# Browsers do not break MathML, so it is broken here: once for a desk, and once for a phone.
_WIDE_EMS, _NARROW_EMS = 38, 17

_LOGO_ALONE = '#set page(width: auto, height: auto, margin: 0pt, fill: none)\n#image("logo.pdf")'
_MATH_DELIMITER = re.compile(r"\\(?=[(\[]|begin|ref|eqref)|\$")
_CLINGING = re.compile(r"[,.;:?!)’”]*")


def write_html(document: Document, theme: Theme = PLAIN) -> str:
    """A page that needs no other file and no network."""
    logo = _logo_address(theme.logo) if theme.logo else None
    document = replace(document, blocks=tuple(_without_boxes(document.blocks)))
    return _render("html/page.html", theme, _Medium(), document=document, logo=logo)


def html_fragment(
    blocks: Iterable[Block],
    theme: Theme = PLAIN,
    *,
    math: Literal["mathml", "latex"] = "mathml",
    image_source: Callable[[Figure], str] | None = None,
) -> str:
    r"""HTML to put inside someone else's page, in that page's font and colours.

    `math="latex"` is for course sites, which typeset `\(…\)` themselves and strip style sheets
    and SVG: styles are then inline, and figures are images. `image_source` gives the address of
    a figure's image; without it, the address holds the SVG.
    """
    latex = math == "latex"
    medium = _Medium(latex, image_source or (svg_address if latex else None))
    shown = tuple(_without_boxes(blocks))
    return _render("html/fragment.html", theme, medium, blocks=shown).strip()


def render_html(template: str, theme: Theme = PLAIN, **facts: object) -> str:
    """Fills another template, which can show blocks with the macros of `html/blocks.html`."""
    return _render(template, theme, _Medium(), **facts)


def _without_boxes(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, AnswerBoxes):
            yield from block.as_text()
        elif isinstance(block, PartBlock):
            yield replace(block, blocks=tuple(_without_boxes(block.blocks)))
        else:
            yield block


class _Medium(Struct, frozen=True):
    """What the templates know as `medium`: the markup of text, math and figures."""

    latex: bool = False
    image_source: Callable[[Figure], str] | None = None

    def text(self, text: str) -> Markup:
        if not self.latex:
            return escape(text)
        # MathJax does not look for a delimiter across elements.
        return Markup(_MATH_DELIMITER.sub(r"<span>\g<0></span>", str(escape(text))))

    def css_text(self, text: str) -> str:
        """For the inside of a string in a style sheet."""
        return "".join(c if c.isalnum() else f"\\{ord(c):06x}" for c in text)

    def runs(self, line: Line) -> Iterator[tuple[Inline, str]]:
        """Each inline, and for math the punctuation that must stay on its line."""
        taken = 0
        for inline, following in zip_longest(line, line[1:]):
            if isinstance(inline, Text) and taken:
                inline = Text(inline.text[taken:], tone=inline.tone)
            clinging = ""
            if isinstance(inline, Math) and isinstance(following, Text) and not self.latex:
                is_plain = not (following.bold or following.italic or following.code)
                if is_plain and (match := _CLINGING.match(following.text)):
                    clinging = match[0]
            taken = len(clinging)
            yield inline, clinging

    def inline_math(self, formula: Formula) -> list[Markup]:
        """Pieces between which a line may break."""
        if self.latex:
            return [escape(rf"\({to_latex(formula)}\)")]
        return [_mathml(piece) for piece in break_inline(formula, _NARROW_EMS)]

    def whole_math(self, formula: Formula) -> list[Markup]:
        return self.inline_math(formula) if self.latex else [_mathml(formula)]

    def displayed_math(self, formula: Formula) -> Markup:
        return _mathml(formula, ' displaystyle="true"')

    def displayed_latex(self, equations: Equations) -> str:
        return rf"\[{displayed_latex(equations)}\]".replace("\n", " ")

    def layouts(self, equations: Equations) -> dict[str, list[AlignedLine]]:
        """The lines, by the class of the screens on which they show."""
        chains, numbered = equations.chains, equations.numbered
        wide = break_chains(chains, _WIDE_EMS - 2 * numbered, numbered)
        beside, above = (
            break_chains(layout, _NARROW_EMS - 2 * numbered, numbered)
            for layout in (chains, _with_left_sides_above(chains))
        )
        narrow = min(beside, above, key=len)
        return {"any": wide} if wide == narrow else {"wide": wide, "narrow": narrow}

    def svg(self, figure: Figure) -> Markup:
        return Markup(write_svg(figure))

    def pixels(self, points: float) -> int:
        return round(points * PIXELS_PER_POINT)


def _with_left_sides_above(chains: Iterable[EquationChain]) -> list[EquationChain]:
    halves = ((EquationChain(chain.left), EquationChain(Row(()), chain.links)) for chain in chains)
    return [half for left, rest in halves for half in ((left, rest) if rest.links else (left,))]


def _mathml(formula: Formula, attributes: str = "") -> Markup:
    return Markup(f"<math{attributes}>{to_mathml(formula)}</math>")


def _render(name: str, theme: Theme, medium: _Medium, /, **context: object) -> str:
    with template_errors(theme):
        template = _environment(theme.folder, theme.edition).get_template(name)
        return legal_characters(template.render(medium=medium, **context))


@lru_cache(maxsize=16)
def _environment(folder: Path | None, edition: int) -> Environment:
    environment = Environment(
        loader=loader(Theme(folder)),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        bytecode_cache=None if folder else compiled_templates([Path(__file__)]),
    )
    environment.filters["kind"] = lambda item: type(item).__name__.removesuffix("Block")
    return environment


def _logo_address(logo: Path) -> str:
    try:
        picture = logo.read_bytes()
    except OSError as error:
        cause = f"the logo cannot be read: {error.strerror}."
        raise InputError(cause, Location(str(logo))) from None
    kind = guess_type(logo)[0]
    if kind == "application/pdf":
        kind, picture = "image/svg+xml", _first_page_as_svg(picture, Location(str(logo)))
    return f"data:{kind};base64,{b64encode(picture).decode()}"


@lru_cache(maxsize=4)
def _first_page_as_svg(pdf: bytes, location: Location) -> bytes:
    """A browser shows no PDF as an image."""
    import typst

    try:
        with TemporaryDirectory() as folder:
            Path(folder, "logo.pdf").write_bytes(pdf)
            (source := Path(folder, "logo.typ")).write_text(_LOGO_ALONE)
            return typst.compile(source, format="svg", ignore_system_fonts=True)
    except typst.TypstError as error:
        raise InputError(f"the logo cannot be read: {error}.", location) from None
