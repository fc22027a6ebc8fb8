"""Where an answer is entered: a box on paper, a blank on a course site, a field of a web form.

Fields are shown to students, so they hold nothing of the right answer.
"""

from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, TypeAlias

from msgspec import Struct

Content: TypeAlias = Literal["number", "whole", "formula", "text"]


class InputBox(Struct, frozen=True):
    """One line to write or type in."""

    name: str  # unique among a part's fields
    label: str  # plain text; empty where the field is the whole answer
    holds: Content
    optional: bool = False


class InputGrid(Struct, frozen=True):
    """A table to fill in. A cell is None where its row has no such column."""

    rows: tuple[str, ...]
    columns: tuple[str, ...]
    cells: tuple[tuple[InputBox | None, ...], ...]


class Pick(Struct, frozen=True):
    """Choose one: circles, radio buttons or a menu."""

    name: str
    label: str
    options: tuple[str, ...]  # plain text
    texts: tuple[str, ...] = ()  # if the options are letters, what each stands for, in Markdown


class Ticks(Struct, frozen=True):
    """Select all that apply: squares or check boxes. No tick at all may be the right answer."""

    name: str
    label: str
    options: tuple[str, ...]
    texts: tuple[str, ...] = ()


class InputArea(Struct, frozen=True):
    """Several lines of writing, or a drawing."""

    name: str
    label: str
    holds: Literal["text", "drawing"] = "text"


Input: TypeAlias = InputBox | Pick | Ticks | InputArea
Field: TypeAlias = Input | InputGrid

# By each input's name: its text, its chosen option, or a list of its ticked options.
Filling: TypeAlias = str | list[str]
Filled: TypeAlias = Mapping[str, Filling]

WHOLE_ANSWER = "answer"  # the name of a part's only input
LINES = InputArea(WHOLE_ANSWER, "")
DRAWING = InputArea(WHOLE_ANSWER, "", "drawing")


def inputs_of(fields: Iterable[Field]) -> Iterator[Input]:
    """The fields, with each grid taken apart into its boxes."""
    for field in fields:
        if isinstance(field, InputGrid):
            yield from (box for row in field.cells for box in row if box)
        else:
            yield field


def text_in(filled: Filled, name: str) -> str:
    """What one input holds; ticks are joined by commas."""
    filling = filled.get(name, "")
    return filling.strip() if isinstance(filling, str) else ", ".join(filling)


def texts_in(filled: Filled, names: Iterable[str]) -> dict[str, str]:
    """Those of the inputs that are not empty."""
    return {name: text for name in names if (text := text_in(filled, name))}


def ticks_in(filled: Filled, name: str) -> list[str]:
    filling = filled.get(name, [])
    return [filling] * bool(filling) if isinstance(filling, str) else list(filling)
