"""What a line of text is made of. Text is always plain: each writer escapes it."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from derive.notation.formulas import Formula

Tone: TypeAlias = Literal["plain", "muted", "good", "warning", "bad"]


@dataclass(frozen=True)
class Text:
    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False
    tone: Tone = "plain"


@dataclass(frozen=True)
class Math:
    formula: Formula


@dataclass(frozen=True)
class LineBreak:
    pass


Inline: TypeAlias = Text | Math | LineBreak
Line: TypeAlias = tuple[Inline, ...]
