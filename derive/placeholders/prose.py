"""Markdown with values held apart from it, so that no value is ever read as Markdown."""

from __future__ import annotations

import re
from collections.abc import Iterable

from jinja2 import Undefined
from jinja2.compiler import CodeGenerator, Frame
from jinja2.nodes import Concat
from msgspec import Struct

from derive.reading.markdown_math import TOKENS

FIRST_TOKEN = 0xF0000
SLOT = chr(FIRST_TOKEN)
TOKEN = re.compile(f"([{TOKENS}])")


class SlottedMarkdown(str):
    """Markdown in which each `SLOT` stands for the next of `values`. Macros return this."""

    values: tuple[object, ...]

    def __new__(cls, skeleton: str, values: tuple[object, ...] = ()) -> SlottedMarkdown:
        prose = super().__new__(cls, skeleton)
        prose.values = values
        return prose

    def __str__(self) -> str:
        return self  # Jinja calls str() on what it prints, which would drop the values

    def __add__(self, other: object) -> SlottedMarkdown:
        return gather((self, held(other)))

    def __radd__(self, other: object) -> SlottedMarkdown:
        return gather((held(other), self))

    def strip(self, chars: str | None = None, /) -> SlottedMarkdown:
        return SlottedMarkdown(super().strip(chars), self.values)

    def upper(self) -> SlottedMarkdown:
        return SlottedMarkdown(super().upper(), self.values)

    def lower(self) -> SlottedMarkdown:
        return SlottedMarkdown(super().lower(), self.values)

    def capitalize(self) -> SlottedMarkdown:
        return SlottedMarkdown(self[:1].upper() + self[1:], self.values)


class Phrase(Struct, frozen=True):
    """Values side by side, with nothing between them."""

    pieces: tuple[object, ...]

    def __bool__(self) -> bool:
        return bool(self.pieces)


def held(value: object) -> SlottedMarkdown:
    """What `{{ value }}` prints."""
    if isinstance(value, SlottedMarkdown):
        return value
    if isinstance(value, Undefined):
        return SlottedMarkdown(
            str(value)
        )  # raises, unless it comes from an `if` that has no `else`
    if value is None or (isinstance(value, str) and not value):
        return SlottedMarkdown("")
    return SlottedMarkdown(SLOT, (value,))


def gather(pieces: Iterable[object]) -> SlottedMarkdown:
    """Join a template's own text and what it printed."""
    skeleton: list[str] = []
    values: list[object] = []
    for piece in pieces:
        if not isinstance(piece, str):
            piece = held(piece)  # the result of {% call %}, which Jinja does not finalize
        if isinstance(piece, SlottedMarkdown):
            values += piece.values
        elif not piece.isascii():
            # A private-use character that someone typed is held like any other value.
            values += TOKEN.findall(piece)
            piece = TOKEN.sub(SLOT, piece)
        skeleton.append(piece)
    return SlottedMarkdown("".join(skeleton), tuple(values))


def phrase(*pieces: object) -> str | Phrase:
    """Plain text if every piece is, so that the result can still be compared or looked up."""
    if all(type(piece) in (str, int) for piece in pieces):
        return "".join(map(str, pieces))
    return Phrase(pieces)


def separated(items: Iterable[object], separator: object) -> Phrase:
    return Phrase(tuple(piece for item in items for piece in (separator, item))[1:])


class PhraseCompiler(CodeGenerator):
    """Compiles `a ~ b` to `phrase(a, b)`; Jinja's own would print a node's Python form."""

    def visit_Concat(self, node: Concat, frame: Frame) -> None:
        self.write("environment.phrase(")
        for piece in node.nodes:
            self.visit(piece, frame)
            self.write(", ")
        self.write(")")
