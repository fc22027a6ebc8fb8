"""Vectors and matrices whose entries are set apart by spaces and line breaks alone."""

from collections.abc import Iterator, Sequence

from derive.checker.parsing.items import unwrapped
from derive.checker.parsing.vocabulary import FUNCTIONS
from derive.exact.events import Variable
from derive.models.naming import find_state
from derive.records import replace
from derive.typed_math import codes
from derive.typed_math.grammar import cut
from derive.typed_math.symbols import plain
from derive.typed_math.tokens import Token, source_of

_COMMA = Token("other", ",", 0, source=",")
_VALUES = ("number", "group", "word")


def with_separators(group: Token) -> Token:
    """`[1/2 1/4 1/4]`, `(π1 π2)` and `[[0.9 0.1] [0.5 0.5]]`, with their commas."""
    tokens = group.inside
    if {token.text for token in tokens if token.kind != "number"} == {"&"} and group.text in "([":
        return replace(group, inside=tuple(_COMMA if t.text == "&" else t for t in tokens))
    is_listed = any(token.is_a("other", ",&") for token in tokens)
    if group.text == codes.MATRIX or is_listed or any(t.is_a("operator", "+*") for t in tokens):
        return group
    entries = list(_entries(tokens))
    solid = [entry for entry in entries if entry[0].kind != "row" and entry[0].text != ";"]
    kinds = {(e[0].kind == "word" and e[0].text) or e[0].kind == "group" for e in solid}
    is_letters = group.text == "[" and all(len(e) == 1 and len(e[0].text) == 1 for e in solid)
    is_rows = kinds == {True} and all(entry[0].text == "[" for entry in solid)
    is_alike = len(kinds) == 1 and (is_rows or True not in kinds) and "P" not in kinds
    is_tight = any(t.text == codes.FRACTION and not t.spaced for t in tokens[1:])
    is_formula = any(t.text in ("∑", "∏", codes.ROOT, *FUNCTIONS) for t in tokens)
    if len(solid) < 2 or is_formula or is_tight or not (is_alike or is_letters):
        return group
    inside: list[Token] = []
    for before, entry in zip([None, *entries], entries, strict=False):
        if entry in solid:
            mark = ";" if before and before not in solid and not is_rows else ","
            inside += [Token("other", mark, 0, source=mark)] * bool(inside) + entry
    return replace(group, inside=tuple(inside))


def without_stray_stops(group: Token) -> Token:
    r"""What is left of `\right.` and `\left.`, where a bracket was carried over a line break."""
    padded = [group, *group.inside, group]
    kept = (
        token
        for before, token, after in zip(padded, group.inside, padded[2:], strict=False)
        if not (token.is_a("other", ".") and (before.text == "&" or after.kind == "row"))
    )
    return replace(group, inside=tuple(kept))


def labelled_values(group: Token) -> dict[str, list[Token]]:
    """Those of `⟨false: 0.3, true: 0.7⟩`, by their labels; none unless every item has one."""
    items = [cut([t for t in item if t.kind != "row"], ":") for item in cut(group.inside, ",")]
    is_labelled = len(items) > 1 and all(len(item) == 2 for item in items)
    return (
        {unwrapped(plain(source_of(label))): value for label, value in items} if is_labelled else {}
    )


def states_named(labels: Sequence[str], variable: Variable) -> list[str] | None:
    """The state that each label names, if they name each once. The last may be "otherwise"."""
    states = [find_state(variable, label) for label in labels]
    if labels[-1].lower() in ("otherwise", "else"):
        states[-1] = next((state for state in variable.states if state not in states), None)
    is_whole = len(states) == len(variable.states) and set(states) == set(variable.states)
    return list(filter(None, states)) if is_whole else None


def _entries(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    entry: list[Token] = []
    is_apart = False
    for token in tokens:
        if token.kind == "gap" or token.text == "~":
            is_apart = True
            continue
        is_break = token.kind == "row" or token.text == ";"
        starts = (token.kind in _VALUES or token.text == codes.FRACTION) and (
            token.spaced or is_apart
        )
        if entry and (is_break or (starts and entry[-1].kind in _VALUES)):
            yield entry
            entry = []
        if is_break:
            yield [token]
        else:
            entry.append(token)
        is_apart = False
    yield from [entry] * bool(entry)
