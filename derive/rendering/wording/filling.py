"""Puts values and typed math back where their tokens stand."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from typing import Protocol

from derive.errors import InputError
from derive.notation.formulas import Formula
from derive.placeholders.prose import FIRST_TOKEN, TOKEN, Phrase, SlottedMarkdown
from derive.records import replace
from derive.rendering.blocks import (
    Block,
    Equations,
    Figure,
    Gallery,
    Heading,
    Items,
    Paragraph,
    PartBlock,
    Table,
    Verbatim,
)
from derive.rendering.inlines import Line, Math, Text
from derive.rendering.templating import Theme
from derive.rendering.wording.parsed_markdown import NamedPicture, TypedMath, parse
from derive.rendering.wording.runs import (
    UNSTYLED,
    StyledValue,
    with_equations_merged,
)


class ShowsValues(Protocol):
    """What filling needs of whoever shows the values, which may be prose to fill in turn."""

    theme: Theme

    def paragraph(self, pieces: Iterable[StyledValue]) -> Iterator[Block]: ...
    def joined(self, pieces: Iterable[StyledValue]) -> Line: ...
    def formula(self, value: object) -> Formula: ...
    def text(self, value: object) -> str: ...


class Filling:
    def __init__(self, presenter: ShowsValues, prose: SlottedMarkdown) -> None:
        skeleton = parse(str.__str__(prose))
        self._presenter = presenter
        self._skeleton = skeleton.blocks
        self._values = (*prose.values, *skeleton.formulas, *skeleton.pictures)

    def blocks(self) -> tuple[Block, ...]:
        return self._filled(self._skeleton)

    def line(self) -> Line:
        pieces: list[StyledValue] = []
        for block in self._skeleton:
            if not isinstance(block, Paragraph):
                raise InputError("a list, heading or table cannot stand inside a line.")
            pieces += [StyledValue(" ", UNSTYLED), *self._pieces(block.content, in_line=True)]
        return self._presenter.joined(pieces[1:])

    def _filled(self, skeleton: Iterable[Block]) -> tuple[Block, ...]:
        return with_equations_merged(b for block in skeleton for b in self._block(block))

    def _block(self, block: Block) -> Iterator[Block]:
        match block:
            case Paragraph(content):
                pieces = self._pieces(content, in_line=False)
                yield from _side_by_side(self._presenter.paragraph(pieces))
            case Heading(content):
                yield replace(block, content=self._line(content))
            case Items(items):
                yield replace(block, items=tuple(map(self._filled, items)))
            case PartBlock():
                yield replace(block, blocks=self._filled(block.blocks))
            case Verbatim(text):
                yield Verbatim(TOKEN.sub(lambda t: self._presenter.text(self._value(t[0])), text))
            case Table(header, rows):
                filled = tuple(tuple(map(self._line, row)) for row in (header, *rows))
                yield replace(block, header=filled[0], rows=filled[1:])

    def _line(self, line: Line) -> Line:
        return self._presenter.joined(self._pieces(line, in_line=True))

    def _pieces(self, line: Line, in_line: bool) -> Iterator[StyledValue]:
        for inline in line:
            if not isinstance(inline, Text):
                yield StyledValue(inline, UNSTYLED)
                continue
            for index, text in enumerate(TOKEN.split(inline.text)):
                value = self._value(text) if index % 2 else text
                if isinstance(value, TypedMath):
                    value = self._typed(value, in_line)
                elif isinstance(value, NamedPicture):
                    value = self._picture(value)
                if text:
                    yield StyledValue(value, inline)

    def _value(self, token: str) -> object:
        index = ord(token) - FIRST_TOKEN
        return self._values[index] if index < len(self._values) else token

    def _typed(self, math: TypedMath, in_line: bool) -> object:
        tokens = TOKEN.findall(math.latex)
        held = tuple((token, self._presenter.formula(self._value(token))) for token in tokens)
        displayed = math.displayed and not in_line
        return _read_typed(math.latex, held, displayed, self._presenter.theme.preamble)

    def _picture(self, named: NamedPicture) -> Figure:
        from derive.rendering.images import picture_figure

        picture = dict(self._presenter.theme.pictures).get(named.file)
        if picture is None:
            raise InputError(
                f"the picture '{named.file}' is unknown. A picture is a file beside the "
                "assignment, whose name the assignment's own text spells out."
            )
        words = self._pieces((Text(named.alt),), in_line=True)
        alt = self._presenter.text(Phrase(tuple(word.value for word in words)))
        return picture_figure(picture, alt, named.width)


def _side_by_side(blocks: Iterable[Block]) -> Iterator[Block]:
    """Figures in one paragraph, with nothing between them, share a row."""
    for are_figures, group in groupby(blocks, lambda block: isinstance(block, Figure)):
        run = tuple(group)
        if are_figures and run[1:]:
            yield Gallery(tuple(block for block in run if isinstance(block, Figure)))
        else:
            yield from run


@lru_cache(maxsize=4096)
def _read_typed(
    latex: str, held: tuple[tuple[str, Formula], ...], displayed: bool, preamble: str
) -> Equations | Math:
    from derive.typed_math.display import read_typed_display, read_typed_math  # slow to import

    if preamble or r"\primitive" in latex:
        from derive.assignments.own_latex.pasted import with_commands_expanded

        latex = with_commands_expanded(latex, preamble)
    if displayed:
        return Equations(tuple(read_typed_display(latex, dict(held))))
    return Math(read_typed_math(latex, dict(held)))
