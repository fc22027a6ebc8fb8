"""Styles, joins and trims the runs of text that make up a line."""

from collections.abc import Iterable

from msgspec import Struct

from derive.rendering.blocks import Block, Equations, Paragraph
from derive.rendering.inlines import Inline, Line, Math, Text, Tone

UNSTYLED = Text("")


class StyledValue(Struct, frozen=True):
    """A value, and the style of the text around it."""

    value: object
    style: Text


def styled(inline: Inline, style: Text) -> Inline:
    if not isinstance(inline, Text) or style is UNSTYLED:
        return inline
    return Text(
        inline.text,
        inline.bold or style.bold,
        inline.italic or style.italic,
        inline.code or style.code,
        style.tone if inline.tone == "plain" else inline.tone,
    )


def merged(inlines: Iterable[Inline]) -> Line:
    """With neighbouring texts of one style joined, and empty ones gone."""
    line: list[Inline] = []
    for inline in inlines:
        last = line[-1] if line else None
        if not isinstance(inline, Text):
            line.append(inline)
        elif isinstance(last, Text) and _style(last) == _style(inline):
            text = inline.text.removeprefix(" ") if last.text.endswith(" ") else inline.text
            line[-1] = Text(last.text + text, *_style(last))
        elif inline.text:
            line.append(inline)
    return tuple(line)


def _style(text: Text) -> tuple[bool, bool, bool, Tone]:
    return text.bold, text.italic, text.code, text.tone


def trimmed(line: Line) -> Line:
    inlines = list(line)
    for end, strip in ((0, str.lstrip), (-1, str.rstrip)):
        while inlines and not isinstance(inline := inlines[end], Math):
            if isinstance(inline, Text) and (text := strip(inline.text)):
                inlines[end] = Text(text, *_style(inline))
                break
            del inlines[end]
    return tuple(inlines)


def with_equations_merged(blocks: Iterable[Block]) -> tuple[Block, ...]:
    joined: list[Block] = []
    for block in blocks:
        match joined[-1:], block:
            case [Equations(above, numbered=False)], Equations(below, numbered=False):
                joined[-1] = Equations(above + below)
            case [Equations()], Paragraph((Text("." | "," | ";"),)):
                pass  # typed after $$…$$, it would stand on a line of its own
            case _:
                joined.append(block)
    return tuple(joined)
