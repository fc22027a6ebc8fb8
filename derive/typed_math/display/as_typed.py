"""Hand work as a typeset formula: in the author's own notation, whatever it is taken to mean."""

from collections.abc import Iterator, Sequence

from derive.notation import formulas as f
from derive.notation.signs import FUNCTIONS, GREEK, NOT_PERPENDICULAR, SIGN_BY_CHARACTER
from derive.records import replace
from derive.typed_math import codes
from derive.typed_math.display.spacing import settled
from derive.typed_math.tokens import Token

_SLASH = SIGN_BY_CHARACTER["/"]
_SIGNS = {
    **SIGN_BY_CHARACTER,
    **{"-": f.MINUS, "*": f.TIMES, ".*": f.TIMES, codes.OVER: _SLASH},
    **{"sum": SIGN_BY_CHARACTER["∑"], "prod": SIGN_BY_CHARACTER["∏"]},
    **{"~": f.Operator("∼", "prefix"), "'": SIGN_BY_CHARACTER["′"]},
    **{name: f.Operator(name, "function") for name in (*FUNCTIONS, "argmax", "argmin")},
}
_BRACKETS = {"(": ")", "[": "]", "{": "}", "⟨": "⟩"}
_COUNTS_OF_ARGUMENTS = {codes.FRACTION: 2, codes.BINOMIAL: 2, codes.NTH_ROOT: 2, codes.ROOT: 1}
_THIN, _WORD_SPACE = f.Gap(1 / 6), f.Gap(1 / 3)


def as_typed(tokens: Sequence[Token]) -> f.Formula:
    left = [token for token in reversed(tokens) if not _only_aligns(token)]
    items: list[f.Formula] = []
    while left:
        token = left.pop()
        if items and left and (token.kind == "power" or token.is_a("other", "_")):
            items[-1] = _with_script(items[-1], _script(left), is_above=token.kind == "power")
        elif items and token.is_a("other", "'"):
            items[-1] = _with_script(items[-1], _SIGNS["'"], is_above=True)
        else:
            item = _item(token, left)
            if token.spaced and items and not (f.role_of(item) or f.role_of(items[-1])):
                is_word = isinstance(item, f.Words) or isinstance(items[-1], f.Words)
                items.append(_WORD_SPACE if is_word else _THIN)
            items.append(item)
    return settled(_stacked(items))


def _only_aligns(token: Token) -> bool:
    return token.kind in ("row", "gap", "column") or (token.is_tex and token.text == "&")


def _item(token: Token, left: list[Token]) -> f.Formula:
    """One token, with the arguments that it takes from the end of `left`."""
    if token.kind == "group":
        return _group(token)
    if len(left) >= _COUNTS_OF_ARGUMENTS.get(token.text, len(left) + 1):
        first = _bare(left.pop())
        if token.text == codes.ROOT:
            return f.Root(first)
        second = _bare(left.pop())
        if token.text == codes.BINOMIAL:
            return f.Fenced("(", f.MathGrid(((first,), (second,))), ")")
        if token.text == codes.NTH_ROOT:
            return f.row(f.Scripts(f.Row(()), above=first), f.Root(second))
        return f.Fraction(first, second)
    match token.kind:
        case "number":
            whole, _, repeated = token.text.replace(codes.COMMA, ",").partition(codes.BAR)
            digits = f.Numeral(whole.replace(codes.THIN, ""))
            return f.row(digits, f.Accent("bar", f.Numeral(repeated))) if repeated else digits
        case "word":
            return _word(token.text)
        case "perp":
            is_denied = any(sign in token.text for sign in (codes.STRIKE, "not", "!", "¬", "/"))
            return f.Operator(NOT_PERPENDICULAR if is_denied else "⊥", "relation")
        case "dots":
            return _SIGNS["…"]
        case "text" | "name" | "quote" | "prose":
            return f.Words(token.text)
    return _SIGNS.get(token.text) or f.Words(token.text.translate(codes.SHOWN))


def _word(word: str) -> f.Formula:
    match word[0]:
        case codes.BAR if word[1:]:
            return f.Accent("bar", _word(word[1:]))
        case codes.HAT if word[1:]:
            return f.Accent("hat", _word(word[1:]))
        case codes.TILDE if word[1:]:
            return f.Accent("tilde", _word(word[1:]))
    return _SIGNS.get(word) or f.Letters(GREEK.get(word, word))


def _group(group: Token) -> f.Formula:
    if group.text == codes.MATRIX:
        rows = [row for row in _split(group.inside, codes.ROW) if row]
        cells = [[as_typed(cell) for cell in _split(row, "&")] for row in rows]
        width = max(map(len, cells), default=0)
        grid = f.MathGrid(tuple((*row, *[f.Row(())] * (width - len(row))) for row in cells))
        return f.Fenced("(", grid if cells else f.Row(()), ")")
    body = as_typed(group.inside)
    return f.Fenced(group.text, body, _BRACKETS[group.text]) if group.text in _BRACKETS else body


def _split(tokens: Sequence[Token], separator: str) -> Iterator[list[Token]]:
    piece: list[Token] = []
    for token in tokens:
        if token.text == separator:
            yield piece
            piece = []
        else:
            piece.append(token)
    yield piece


def _bare(token: Token) -> f.Formula:
    """An argument, without the brackets that only hold it together."""
    return as_typed(token.inside if token.text in (codes.OPEN, "{", "(") else [token])


def _script(left: list[Token]) -> f.Formula:
    """TeX takes one character for a script; on a keyboard it is the whole word or number."""
    token = left.pop()
    if token.is_tex and token.kind == "word" and token.text[1:] and token.text[0].isascii():
        left.append(replace(token, text=token.text[1:], spaced=False))
        return _word(token.text[0])
    if token.is_a("operator", "+-") and left and left[-1].kind == "number":
        return as_typed([token, left.pop()])
    is_counter = token.text == "(" and len(token.inside) == 1  # π^(2)
    return _group(token) if is_counter else _bare(token)


def _with_script(base: f.Formula, script: f.Formula, is_above: bool) -> f.Formula:
    if not isinstance(base, f.Scripts) or (base.above if is_above else base.below):
        base = f.Scripts(f.row(f.Fenced("", base, "")) if isinstance(base, f.Scripts) else base)
    assert isinstance(base, f.Scripts)
    return replace(base, above=script) if is_above else replace(base, below=script)


def _stacked(items: list[f.Formula]) -> list[f.Formula]:
    """`2/3` and `a b/(c + d)` as fractions, where no neighbour makes the slash ambiguous."""
    done: list[f.Formula] = []
    place = 0
    while place < len(items):
        item, (below, after) = items[place], [*items[place + 1 : place + 3], None, None][:2]
        start = _start_of_numerator(done, below) if item == _SLASH else len(done)
        if below and start < len(done) and (after is None or f.role_of(after) == "binary"):
            done[start:] = [f.Fraction(_opened(f.row(*done[start:])), _opened(below))]
            place += 1
        else:
            done.append(item)
        place += 1
    return done


def _start_of_numerator(before: Sequence[f.Formula], below: f.Formula | None) -> int:
    start = len(before)
    if isinstance(below, f.Fenced) and below.opening in "([":
        while start and (before[start - 1] == f.TIMES or not f.role_of(before[start - 1])):
            start -= 1
    elif isinstance(below, f.Numeral) and start and isinstance(before[-1], f.Numeral | f.Fenced):
        start -= start == 1 or f.role_of(before[-2]) is not None
    return len(before) if start and before[start - 1] == _SLASH else start


def _opened(formula: f.Formula) -> f.Formula:
    is_bracketed = isinstance(formula, f.Fenced) and formula.opening in ("(", "[")
    if isinstance(formula, f.Fenced) and is_bracketed and not isinstance(formula.body, f.MathGrid):
        return formula.body
    return formula
