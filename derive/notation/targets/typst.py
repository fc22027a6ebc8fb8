"""Typst mathematics. Every ASCII sign is escaped, so that none is read as markup or shorthand."""

import re
from functools import lru_cache
from typing import assert_never

from derive.notation import formulas as f
from derive.notation.escaping import typst_string
from derive.notation.signs import GREEK, SIGN_BY_CHARACTER, STRIKE, takes_limits

_FACES = {
    "italic": "italic({})",
    "upright": "upright({})",
    "bold": "bold(upright({}))",
    "blackboard": "bb({})",
    "calligraphic": "cal({})",
}
_ACCENTS = {"bar": "overline", "hat": "hat", "tilde": "tilde", "vec": "arrow", "dot": "dot"}
_GREEK_LETTERS = frozenset(GREEK.values())
_BRACKETS = frozenset("⟨⟩⌊⌋⌈⌉‖")
_STRING = re.compile(r'(?!op|class)(\w+\()*("|#text)')
_NUMBER = re.compile(r"[0-9]+(\.[0-9]+)?")
# Signs that Typst, left to itself, would space differently from TeX.
_RECLASSED = frozenset("⊥|‖/!?.%@#&$_")


@lru_cache(maxsize=8192)
def to_typst(formula: f.Formula) -> str:
    match formula:
        case f.Operator():
            return _operator(formula.text, formula.role)
        case f.Letters():
            return _letters(formula.text, formula.face)
        case f.Row():
            return _row(f.spread(formula))
        case f.Numeral(text):
            return text if _NUMBER.fullmatch(text) else typst_string(text)
        case f.Words(text):
            return f"upright({typst_string(text)})"
        case f.Gap(ems):
            return f"#h({ems:.3f}em)" if ems else ""
        case f.Fraction(numerator, denominator):
            fraction = f"frac({_argument(numerator)}, {_argument(denominator)})"
            return f"inline({fraction})" if formula.small else fraction
        case f.Root(body):
            return f"sqrt({_argument(body)})"
        case f.Scripts(base, below, above):
            scripts = (f", {k}: {_argument(s)}" for k, s in (("b", below), ("t", above)) if s)
            return f"attach({_argument(base)}{''.join(scripts)})"
        case f.Accent(mark, body):
            short_bar = mark == "bar" and isinstance(body, f.Letters) and len(body.text) == 1
            return f"{'macron' if short_bar else _ACCENTS[mark]}({_argument(body)})"
        case f.Captioned(body, caption, is_above, has_brace):
            side, script = ("over", "t") if is_above else ("under", "b")
            if has_brace:
                return f"{side}brace({_argument(body)}, {_argument(caption)})"
            return f"attach(limits({_argument(body)}), {script}: {_argument(caption)})"
        case f.Fenced(opening, body, closing):
            return _fenced(opening, body, closing)
        case f.MathGrid():
            return _grid(formula, "center")
    assert_never(formula)


def _argument(formula: f.Formula) -> str:
    return to_typst(formula) or '""'


def _sign(text: str) -> str:
    if len(text) > 1 or (text.isalnum() and text.isascii()):
        return typst_string(text)
    return f"\\{text}" if text and (text.isascii() or text in _BRACKETS) else text


def _letters(text: str, face: f.Face) -> str:
    if text in _GREEK_LETTERS or (len(text) == 1 and text.isascii() and text.isalpha()):
        return text if face == "italic" else _FACES[face].format(text)
    if face == "italic":  # a name is a word: the math font would space it as a product of letters
        return f'upright(#text(font: "New Computer Modern", style: "italic", {typst_string(text)}))'
    return _FACES[face].format(typst_string(text))


@lru_cache(maxsize=1024)
def _operator(text: str, role: f.Role) -> str:
    operator = f.Operator(text, role)
    if role == "function":
        return f"op({typst_string(text)}{', limits: #true' if takes_limits(operator) else ''})"
    if text.endswith(STRIKE):
        struck = _sign(text.removesuffix(STRIKE))
        return f'class("relation", cancel({struck}, angle: #25deg, length: #0.95em))'
    if SIGN_BY_CHARACTER.get(text) == operator and text not in _RECLASSED and role != "prefix":
        return _sign(text)
    return f'class("{"normal" if role in ("prefix", "ordinary") else role}", {_sign(text)})'


def _row(items: list[f.Formula]) -> str:
    parts = [to_typst(item) for item in items]
    for place, item in enumerate(items):
        if isinstance(item, f.Operator) and item.role == "binary":
            parts[place] = f'class("binary", {parts[place]})'  # or it would be spaced as a sign
        if not isinstance(item, f.Gap):
            break
    parts = [part for part in parts if part]
    return "".join([*parts[:1], *map(_after, parts, parts[1:])])


@lru_cache(maxsize=4096)
def _after(before: str, part: str) -> str:
    """Typst prints a space that stands next to a string, and ignores any other."""
    if not (_STRING.match(before) or _STRING.match(part)):
        return " " + part
    return "#h(0em)" + part if before[-1].isalnum() else part


def _fenced(opening: str, body: f.Formula, closing: str) -> str:
    is_cases = isinstance(body, f.MathGrid) and (opening, closing) == ("{", "")
    inside = _grid(body, "left") if is_cases and isinstance(body, f.MathGrid) else to_typst(body)
    if f.is_tall(body):
        return f"lr({_sign(opening)} {inside} {_sign(closing)})"
    left = _operator(opening, "opening") if opening else ""
    right = _operator(closing, "closing") if closing else ""
    return f"{left} {inside} {right}"


def _grid(grid: f.MathGrid, alignment: str) -> str:
    rows = "; ".join(", ".join(map(_argument, cells)) for cells in grid.rows)
    return f"mat(delim: #none, align: #{alignment}, column-gap: #1em, row-gap: #0.5em, {rows})"
