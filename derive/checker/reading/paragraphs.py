"""The tokens of a document, where a formula may run in and out of its dollar signs."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from msgspec import Struct

from derive.checker.reading.passages import WrittenPassage
from derive.records import replace
from derive.typed_math import codes
from derive.typed_math.tokens import Token, flat_tokens, nested

_ENUMERATOR = re.compile(
    rf"(?:^|(?<={codes.ROW}))(?: *(?:"
    r"\((?:[a-z]|[ivx]{2,4}|\d{1,2}[a-z]?)\)(?! *[-+*/^=≈(])|\[\d{1,2}\](?= )"
    r"|(?:[a-zA-Z]|[ivx]{2,4}|\d{1,2}[a-z]?)(?:\.?\)|[.:](?= )|\.(?=[A-Z]))"
    r"|[1-9]\d?(?:\.\d{1,2})+[.)]?(?= +[A-Z][a-z]{2})|\d{1,2} *[-–](?= +P\()))+"
)


class WrittenParagraph(Struct, frozen=True):
    """A display, or running text with the formulas in it."""

    tokens: Sequence[Token]
    is_display: bool = False
    is_aside: bool = False  # inside a remark on a display


def paragraphs(passages: Sequence[WrittenPassage]) -> Iterator[WrittenParagraph]:
    for is_apart, run in groupby(passages, lambda p: p.mode == "display" or p.aside):
        if is_apart:
            for passage in run:
                tokens = nested(_formula(passage))
                yield WrittenParagraph(tokens, passage.mode == "display", passage.aside)
        else:
            yield WrittenParagraph(
                [t for piece in _blocks(_joined(list(run))) for t in nested(piece)]
            )


def _joined(passages: Sequence[WrittenPassage]) -> list[Token]:
    """A `gap` stands where mathematics starts or ends, unless a formula goes on there."""
    tokens: list[Token] = []
    is_spaced = True
    for place, passage in enumerate(passages):
        own = _flat(passage, is_first=place == 0)
        starts_spaced = bool(passage.atoms) and passage.atoms[0].is_char(" \t")
        if own:
            own[0] = replace(
                own[0], spaced=is_spaced or (starts_spaced and passage.mode != "inline")
            )
            if tokens and not _goes_on(tokens, own):
                tokens.append(Token("gap", "", own[0].position))
            tokens += own
        if passage.atoms:
            is_spaced = passage.mode != "inline" and passage.atoms[-1].is_char(" \t\n")
    return tokens


def _goes_on(before: Sequence[Token], after: Sequence[Token]) -> bool:
    r"""`0.2 $h_1$`, `$\alpha$(0.3)`, `P$(a)$`, `$\pi$_1` and `= $P(a)$ $P(b)$`."""
    last, first = before[-1], after[0]
    if {last.kind, first.kind} & {"row", "operator", "sign", "power"}:
        return last.is_tex != first.is_tex or first.kind != "operator" or len(after) == 1
    if not first.spaced and (first.text in tuple("([_") or last.text in ("P", "_", "¬")):
        return True
    if last.is_tex and first.is_tex:
        signs = [t.kind for t in before[-200:] if t.kind in ("sign", "row", "gap")]
        return signs[-1:] == ["sign"] and all(t.kind not in ("sign", "perp") for t in after)
    if last.is_tex:
        return first.text in ("P", "%", "x", *"()]<") or (
            last.kind == "word" and first.kind == "number"
        )
    return last.kind == "number" or last.text in ("x", *"([)")


def _flat(passage: WrittenPassage, is_first: bool) -> list[Token]:
    def without_list_numbers(text: str) -> str:
        return _ENUMERATOR.sub(lambda m: " " * len(m[0]) if m.start() or is_first else m[0], text)

    if passage.mode == "text":
        return flat_tokens(passage.atoms, False, without_list_numbers)
    if passage.mode != "prose":
        return _formula(passage)
    words = "".join(atom.text if atom.kind == "char" else " " for atom in passage.atoms)
    return [Token("prose", words, passage.atoms[0].position)]


def _formula(passage: WrittenPassage) -> list[Token]:
    r"""A command that was defined elsewhere, such as `\rain` or `\bpi`, is taken for a name."""
    tokens = flat_tokens(passage.atoms, True)
    for place, token in enumerate(tokens):
        name = token.text[1:]
        if token.kind == "unknown" and name.isalpha():
            face = re.fullmatch(r"(?:b[fm]?|v(?:ec)?|m(?:at)?)([A-Za-z]|pi|alpha|beta)", name)
            name = face[1] if face else name
            tokens[place] = replace(token, kind="name", text=name, source=name)
    return tokens


def _blocks(tokens: list[Token]) -> Iterator[list[Token]]:
    """No bracket reaches over a blank line, or over LaTeX's prose."""
    start = 0
    for place, (token, after) in enumerate(pairwise(tokens), start=1):
        if token.kind == "prose" or token.kind == after.kind == "row":
            yield tokens[start:place]
            start = place
    yield tokens[start:]
