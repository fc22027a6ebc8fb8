"""LaTeX that needs only amsmath and amssymb, spaced as a person would type it."""

import re
from functools import lru_cache
from typing import assert_never

from derive.notation import formulas as f
from derive.notation.escaping import escape_latex
from derive.notation.signs import (
    FUNCTIONS,
    LATEX_BY_CHARACTER,
    SIGN_BY_CHARACTER,
    STRIKE,
    takes_limits,
)

_FACES = {
    "italic": "mathit",
    "upright": "mathrm",
    "bold": "mathbf",
    "blackboard": "mathbb",
    "calligraphic": "mathcal",
}
_TEXT_FACES = {"italic": "textit", "bold": "textbf"}
_GAPS = {0: "", -3: r"\!", 3: r"\,", 4: r"\:", 5: r"\;", 6: "\\ ", 18: r"\quad", 36: r"\qquad"}
_WIDE_ACCENTS = {"bar": "overline", "hat": "widehat", "tilde": "widetilde", "vec": "overrightarrow"}
_GRIDS = {("(", ")"): "pmatrix", ("[", "]"): "bmatrix", ("|", "|"): "vmatrix", ("{", ""): "cases"}
_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+$")
_SPACED = ("relation", "binary")
_NO_OPERAND = (*_SPACED, "punctuation", "opening", "large", "function")


@lru_cache(maxsize=8192)
def to_latex(formula: f.Formula) -> str:
    match formula:
        case f.Operator():
            return _operator(formula.text, formula.role)
        case f.Letters():
            return _letters(formula.text, formula.face)
        case f.Row():
            return _row(f.spread(formula))
        case f.Numeral(text):
            return text.replace(",", "{,}").replace("%", r"\%").replace("−", "-")
        case f.Words(text):
            return rf"\text{{{escape_latex(text)}}}"
        case f.Gap(ems):
            return _GAPS.get(round(ems * 18), rf"\hspace{{{ems:.2f}em}}")
        case f.Fraction(numerator, denominator, small):
            return rf"\{'t' * small}frac{{{to_latex(numerator)}}}{{{to_latex(denominator)}}}"
        case f.Root(body):
            return rf"\sqrt{{{to_latex(body)}}}"
        case f.Scripts():
            return _scripts(formula)
        case f.Accent(mark, body):
            narrow = isinstance(body, f.Letters) and len(body.text) == 1
            return rf"\{mark if narrow else _WIDE_ACCENTS.get(mark, mark)}{{{to_latex(body)}}}"
        case f.Captioned():
            return _captioned(formula)
        case f.Fenced():
            return _fenced(formula)
        case f.MathGrid():
            return _grid(formula, "matrix")
    assert_never(formula)


def _letters(text: str, face: f.Face) -> str:
    if text in LATEX_BY_CHARACTER:
        command = LATEX_BY_CHARACTER[text]
        return rf"\boldsymbol{{{command}}}" if face == "bold" else command
    if not (text.isascii() and text.isalnum()):
        return rf"\text{{\{_TEXT_FACES.get(face, 'textup')}{{{escape_latex(text)}}}}}"
    return text if face == "italic" and len(text) == 1 else rf"\{_FACES[face]}{{{text}}}"


def _operator(text: str, role: f.Role) -> str:
    operator = f.Operator(text, role)
    if role == "function":
        star = "*" if takes_limits(operator) else ""
        name = text if text.isascii() and text.isalnum() else to_latex(f.Words(text))
        return f"\\{text}" if text in FUNCTIONS else rf"\operatorname{star}{{{name}}}"
    if text.endswith(STRIKE):
        return r"\not" + _sign(text.removesuffix(STRIKE))
    usual = SIGN_BY_CHARACTER.get(text, operator).role
    if usual in ("relation", "binary", "punctuation") and role == "ordinary":
        return f"{{{_sign(text)}}}"
    return _sign(text)


def _sign(text: str) -> str:
    if text in LATEX_BY_CHARACTER:
        return LATEX_BY_CHARACTER[text]
    if text in SIGN_BY_CHARACTER:
        return f"\\{text}" if text in "{}%$#&_" else text
    return to_latex(f.Words(text))


def _row(items: list[f.Formula]) -> str:
    parts: list[str] = []
    before: f.Role | None = None  # of the last item that is not a gap
    is_first = True
    for item in items:
        text, role = to_latex(item), f.role_of(item)
        if role == "binary" and is_first:
            text = "{}" + text  # or TeX would space it as a sign
        elif role == "prefix" and text in "+-" and not is_first and before not in _NO_OPERAND:
            text = f"{{{text}}}"
        if parts and text and _needs_space(parts[-1], before, item, role):
            parts.append(" ")
        if text:
            parts.append(text)
        if not isinstance(item, f.Gap):
            before, is_first = role, False
    return "".join(parts)


def _needs_space(written: str, before: f.Role | None, item: f.Formula, role: f.Role | None) -> bool:
    if role in ("punctuation", "closing"):
        return False
    if role in _SPACED or before in _SPACED:
        return ":" not in (written, getattr(item, "text", ""))
    if before in ("punctuation", "large"):
        return True
    opens = role == "opening" or isinstance(item, (f.Fenced, f.Gap))
    return not opens and bool(_ENDS_IN_COMMAND.search(written))


def _scripts(scripts: f.Scripts) -> str:
    text = to_latex(scripts.base)
    last = f.spread(scripts.base)[-1:]
    if not last or isinstance(last[0], f.Scripts | f.Gap):
        text = f"{{{text}}}"
    for mark, script in (("_", scripts.below), ("^", scripts.above)):
        if script is not None:
            text += f"{mark}{{{to_latex(script)}}}"
    return text


def _captioned(captioned: f.Captioned) -> str:
    body, caption = to_latex(captioned.body), to_latex(captioned.caption)
    side, script = ("over", "^") if captioned.is_above else ("under", "_")
    if captioned.has_brace:
        return rf"{{\{side}brace{{{body}}}{script}{{{caption}}}}}"
    return rf"\{side}set{{{caption}}}{{{body}}}"


def _fenced(fenced: f.Fenced) -> str:
    opening, body, closing = fenced.opening, fenced.body, fenced.closing
    if isinstance(body, f.MathGrid) and body.is_binomial:
        return r"\binom" + "".join(f"{{{to_latex(cell)}}}" for (cell,) in body.rows)
    if isinstance(body, f.MathGrid) and (environment := _GRIDS.get((opening, closing))):
        is_too_wide = environment == "cases" and any(len(cells) > 2 for cells in body.rows)
        if not is_too_wide:
            return _grid(body, environment)
    left, right = (_sign(bracket) if bracket else "" for bracket in (opening, closing))
    if f.is_tall(body):
        return rf"\left{left or '.'} {to_latex(body)} \right{right or '.'}"
    return f"{left}{' ' if left[-1:].isalpha() else ''}{to_latex(body)}{right}"


def _grid(grid: f.MathGrid, environment: str) -> str:
    tall = any(f.is_tall(cell) for cells in grid.rows for cell in cells)
    lines = (" & ".join(map(to_latex, cells)) for cells in grid.rows)
    body = (r" \\[0.4em] " if tall else r" \\ ").join(lines)
    columns = max(map(len, grid.rows), default=0)
    # amsmath's matrices stop at ten columns.
    if columns > 10:
        body = rf"\begin{{array}}{{@{{}}*{{{columns}}}{{c}}@{{}}}} {body} \end{{array}}"
    return rf"\begin{{{environment}}} {body} \end{{{environment}}}"
