"""Documents as Typst, for the embedded engine. Text is always a string there, never markup."""

from functools import lru_cache

from derive.notation import measure
from derive.notation.escaping import typst_string
from derive.notation.formulas import Formula, Letters, Numeral, Words
from derive.notation.targets import to_typst
from derive.rendering.inlines import LineBreak, Text
from derive.rendering.templating import Theme, template_errors
from derive.rendering.writers.printing.laid_out import InlineMath, Page, Run
from derive.rendering.writers.printing.markup import Markup, PrintWriter, number

_WIDEST_UNBROKEN = {"∣": 16, "=": 11, "≈": 11}  # ems, of a formula with this sign


def typst_source(page: Page, theme: Theme) -> str:
    writer = _writer(theme)
    with template_errors(theme):
        body = Markup(writer.body(page))
    return writer.page(page, body=body)


class _TypstWriter(PrintWriter):
    """A plain string comes out as a Typst string, and prose as content without its brackets."""

    folder = "typst"
    suffix = "typ"

    def text(self, text: str) -> str:
        return typst_string(text)

    def formula(self, formula: Formula) -> str:
        return to_typst(formula)

    def run(self, run: Run) -> str:
        if isinstance(run, Text):
            return "#" + _styled(run)
        if isinstance(run, InlineMath):
            if run.scale == 1 and (text := _upright_text(run.formula)):
                return "#" + typst_string(text)  # looks the same, and is quicker
            math = to_typst(run.formula).strip()
            if run.display:
                math = f"#box(inset: (y: 2.5pt), $display({math})$)"
            elif _stays_whole(run.formula, math):
                math = f"#box(${math}$)"
            else:
                math = f"${math}$"
            return math if run.scale == 1 else f"#shrunk({number(run.scale, 3)})[{math}]"
        return "#linebreak()" if isinstance(run, LineBreak) else "#box()"


def _stays_whole(formula: Formula, math: str) -> bool:
    """Or Typst would end a line inside P(a | b), or between a short name and its value."""
    widest = max((ems for sign, ems in _WIDEST_UNBROKEN.items() if sign in math), default=0)
    return measure.width(formula, display=False) <= widest if widest else False


def _upright_text(formula: Formula) -> str | None:
    if isinstance(formula, Letters):
        return formula.text if formula.face == "upright" else None
    return formula.text if isinstance(formula, Numeral | Words) else None


def _styled(text: Text) -> str:
    source = typst_string(text.text)
    for function, wanted in (("code", text.code), ("emph", text.italic), ("strong", text.bold)):
        if wanted:
            source = f"{function}({source})"
    return source if text.tone == "plain" else f"text(fill: {text.tone}, {source})"


@lru_cache(maxsize=16)
def _writer(theme: Theme) -> _TypstWriter:
    return _TypstWriter(theme, theme.logo.name if theme.logo else "")
