"""Documents as LaTeX that an instructor can edit, and that compiles in one pass."""

import re
from collections.abc import Sequence
from functools import lru_cache

from anyascii import anyascii

from derive.assignments.own_latex.preamble import for_pdflatex
from derive.notation.escaping import escape_latex
from derive.notation.formulas import Formula
from derive.notation.targets import to_latex
from derive.rendering.blocks import Block, Document
from derive.rendering.inlines import LineBreak, Text
from derive.rendering.templating import PLAIN, Theme, template_errors
from derive.rendering.writers.printing.flows import flow
from derive.rendering.writers.printing.laid_out import InlineMath, Page, Run
from derive.rendering.writers.printing.layout import lay_out, text_area
from derive.rendering.writers.printing.markup import Markup, PrintWriter, number

# What pdfLaTeX sets beyond ASCII with the T1 and TS1 encodings: most Latin letters, some signs.
_SETTABLE = frozenset(map(chr, range(0xA0, 0x17F))) - set("ĦħĸĿŀŉŦŧ") | set(
    "ȘșȚțẞƒ‐‑‒–—‘’‚“”„†‡•…‰‹›€№™←↑→↓"
)


def write_latex(document: Document, theme: Theme = PLAIN) -> str:
    return latex_source(lay_out(document), theme)


def latex_fragment(blocks: Sequence[Block]) -> str:
    """The blocks alone. They use the commands that `templates/latex/preamble.tex` defines."""
    return _writer(PLAIN).markup(flow(blocks, text_area("letter"))) + "\n"


def latex_source(page: Page, theme: Theme) -> str:
    writer = _writer(theme)
    with template_errors(theme):
        body = Markup(writer.body(page))
        if r"\begin{canvas}" in body:
            # These stand in the body, since an instructor's own preamble.tex may lack them.
            body = Markup(f"{writer.render('canvas_commands')}\n\n{body}")
    names = (page.course, page.title, page.subtitle, page.student, page.variant)
    stand_ins = {
        Markup(f"{ord(character):04X}"): anyascii(character) or "?"
        for character in beyond_pdflatex(body + "".join(map(writer.prose, names)))
    }
    return writer.page(page, body=body, preamble=writer.preamble, stand_ins=stand_ins)


def logo_name(theme: Theme) -> str:
    """The file that a source prints as its logo, if it finds it in its own folder."""
    return f"logo{theme.logo.suffix.lower()}" if theme.logo else ""


def beyond_pdflatex(source: str) -> list[str]:
    """The characters of some LaTeX that pdfLaTeX has no glyph for."""
    return sorted(c for c in set(re.findall("[^\0-\x7f]", source)) if c not in _SETTABLE)


class _LatexWriter(PrintWriter):
    folder = "latex"
    suffix = "tex"

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, Markup(logo_name(theme)))
        latex, kept = for_pdflatex(theme.preamble) if theme.preamble else ("", [])
        names = Markup(",".join(kept))
        self.preamble = Markup(latex and self.render("guarded", latex=Markup(latex), kept=names))

    def text(self, text: str) -> str:
        return escape_latex(text)

    def formula(self, formula: Formula) -> str:
        return to_latex(formula)

    def run(self, run: Run) -> str:
        if isinstance(run, Text):
            return _styled(run)
        if isinstance(run, InlineMath):
            style = r"\displaystyle " if run.display else ""
            math = f"${style}{to_latex(run.formula) or '{}'}$"
            return math if run.scale == 1 else rf"\scalebox{{{number(run.scale, 3)}}}{{{math}}}"
        return r"\nextline{}" if isinstance(run, LineBreak) else r"\allowbreak{}"


def _styled(text: Text) -> str:
    source = escape_latex(text.text)
    for command, wanted in (("texttt", text.code), ("textit", text.italic), ("textbf", text.bold)):
        if wanted:
            source = rf"\{command}{{{source}}}"
    if text.tone == "plain":
        return source
    space = " " if source.startswith(" ") else ""  # \textcolor would swallow it
    return rf"{space}\textcolor{{{text.tone}}}{{{source.lstrip(' ')}}}"


@lru_cache(maxsize=16)
def _writer(theme: Theme) -> _LatexWriter:
    return _LatexWriter(theme)
