"""What a line of text is made of. Text is always plain: each writer escapes it."""

from typing import Literal, TypeAlias

from msgspec import Struct

from derive.notation.formulas import Formula

Tone: TypeAlias = Literal["plain", "muted", "good", "warning", "bad"]


class Text(Struct, frozen=True):
    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False
    tone: Tone = "plain"


class Math(Struct, frozen=True):
    formula: Formula


class LineBreak(Struct, frozen=True):
    pass


Inline: TypeAlias = Text | Math | LineBreak
Line: TypeAlias = tuple[Inline, ...]
