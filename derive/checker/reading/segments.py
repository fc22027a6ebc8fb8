"""Cuts a paragraph into runs of mathematics, and the tokens that separate them."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from derive.records import replace
from derive.typed_math.tokens import Token

_NOTHING = Token("row", "", 0)
_WIDE_SPACE = re.compile(r"(?:\s\s|\t|\n|~|\\[ ;]\s?)$")


def segments(tokens: Sequence[Token], text: str) -> Iterator[tuple[bool, list[Token]]]:
    """Each run with `True`, and each separator with `False`. `text` is the whole document."""
    run: list[Token] = []
    cells = 0
    for place, token in enumerate(tokens):
        after = tokens[place + 1] if place + 1 < len(tokens) else _NOTHING
        if token.kind == "row":
            cells = 0
        elif token.is_a("other", "&") and not (run and run[-1].kind == "sign" and cells == 1):
            cells += 1
            if cells % 2 == 0 and after.kind != "sign":
                token = replace(token, kind="column")
        if _separates(token, run, after, tokens[place + 1 : place + 4]):
            yield from _cut(run, text)
            yield False, [token]
            run = []
        else:
            run.append(token)
    yield from _cut(run, text)


def _separates(token: Token, run: Sequence[Token], after: Token, ahead: Sequence[Token]) -> bool:
    if token.kind == "arrow":
        return True
    if token.is_a("operator", "-") and after.kind == "prose":
        return not (token.is_tex or (run and run[-1].text == "1"))  # a dash, unless it subtracts
    if token.is_a("other", ":"):
        ends_words = after.spaced > token.spaced and all(t.kind != "sign" for t in run)
        is_ratio = bool(run) and run[-1].kind == after.kind == "number" and not ends_words
        return token.spaced > after.spaced or not is_ratio
    if token.text == "∧":  # between two equations
        return any(earlier.kind == "sign" for earlier in run)
    if token.is_a("other", "!"):
        counted = [*run[-1:], *(run[-1].inside[:1] if run else ())]  # k! and (k + 1)!
        is_factorial = any(each.text in ("i", "j", "k", "n") for each in counted)
        return after.kind in ("row", "prose") and not (token.is_tex or is_factorial)
    if token.is_a("other", "|") and not token.is_tex:  # the rule of a Markdown table
        is_size = [t.text for t in run[-2:-1]] == ["|"] or (
            after.kind == "word" and not after.spaced and [t.text for t in ahead[1:2]] == ["|"]
        )
        is_rule = token.spaced or after.spaced or not run
        return is_rule and not is_size and all(earlier.kind != "perp" for earlier in run)
    return token.kind in ("row", "gap", "prose", "column") or token.is_a("other", ';.?"')


def _cut(run: list[Token], text: str) -> Iterator[tuple[bool, list[Token]]]:
    for is_segment, piece in _cut_at_commas(run):
        start = 0
        for place in _new_heads(piece, text) if is_segment else ():
            yield from ((True, piece[start:place]), (False, [Token("other", ";", 0)]))
            start = place
        yield is_segment, piece[start:]


def _new_heads(tokens: Sequence[Token], text: str) -> Iterator[int]:
    """Where a second equation starts after a mere space, as in `P(a) = 0.3  P(b) = 0.7`."""
    signs = [place for place, token in enumerate(tokens) if token.kind == "sign"]
    for earlier, later in pairwise(signs):
        place = _start_of_last_term(tokens, later)
        head, before = tokens[place], tokens[place - 1]
        is_after_value = before.kind in ("number", "group") or before.text == "%"
        if place <= earlier + 1 or not is_after_value or head.kind not in ("word", "text", "name"):
            continue
        is_wide = _WIDE_SPACE.search(text, max(head.position - 4, 0), head.position)
        is_result = all(
            t.kind == "number" or t.text in ("/", "%") for t in tokens[earlier + 1 : place]
        )
        is_result |= place == earlier + 2 and before.kind == "group" and _is_figures(before)
        is_probability = head.text in ("P", "p", "Pr") and tokens[place + 1].kind == "group"
        is_alike = head.text == tokens[0].text and before.kind == "number"
        if head.spaced and (is_result or is_alike) and (is_wide or (is_probability and is_result)):
            yield place


def _is_figures(group: Token) -> bool:
    """Whether it is a vector of numbers, such as [0.4, 0.6]."""
    kinds = [token.kind for token in group.inside]
    return kinds.count("number") > 1 and set(kinds) <= {"number", "other"}


def _start_of_last_term(tokens: Sequence[Token], end: int) -> int:
    """Goes back over arguments and subscripts, to the name that has them."""
    place = end - 1
    while place > 0:
        token, before = tokens[place], tokens[place - 1]
        is_script = before.text in ("_", "^") or token.text in ("_", "^", "&")
        if not (is_script or (token.kind in ("group", "number") and not token.spaced)):
            break
        place -= 1
    return place


def _cut_at_commas(run: list[Token]) -> Iterator[tuple[bool, list[Token]]]:
    """A comma ends a statement, unless it is in a list of variables or may be a decimal point."""
    pieces: list[list[Token]] = [[]]
    for place, token in enumerate(run):
        neighbours = run[max(place - 1, 0) : place + 2 : 2]
        is_in_number = [t.kind for t in neighbours] == ["number"] * 2 and not neighbours[1].spaced
        if token.is_a("other", ",") and not is_in_number:
            pieces += [[token], []]
        else:
            pieces[-1].append(token)
    segment: list[Token] = []
    for place in range(0, len(pieces), 2):
        piece, comma = pieces[place], pieces[place - 1] if place else []
        if segment and _is_same_claim(segment, piece, pieces[place:]):
            segment += comma + piece
            continue
        yield from [(True, segment)] * bool(segment)
        yield from [(False, comma)] * bool(comma)
        segment = list(piece)
    yield from [(True, segment)] * bool(segment)


def _is_same_claim(segment: list[Token], piece: list[Token], rest: list[list[Token]]) -> bool:
    kinds = {token.kind for token in segment}
    if "perp" in kinds:
        is_formula = any(t.kind == "perp" or t.is_a("group", "(") for t in piece)
        return bool(piece) and not is_formula
    return "sign" not in kinds and any(t.kind == "perp" for later in rest[:40] for t in later)
