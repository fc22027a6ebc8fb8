"""How values show: as a line, or as blocks where they stand alone."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from numbers import Rational
from typing import get_args

import sympy
from jinja2 import Undefined

from derive.errors import InputError
from derive.exact.events import Event
from derive.exact.expressions import Digits, Equation, Independence, Node, Value
from derive.exact.values import integer_text
from derive.notation import formulas
from derive.notation.formulas import Chain, Formula
from derive.notation.printer import Notation
from derive.notation.targets import to_unicode
from derive.rendering.blocks import (
    Block,
    Equations,
    Heading,
    Items,
    Paragraph,
    Part,
    Table,
    Verbatim,
)
from derive.rendering.inlines import Inline, Line, LineBreak, Math, Text, Tone
from derive.rendering.wording.prose import FIRST_TOKEN, TOKEN, Phrase, Prose
from derive.rendering.wording.skeletons import TypedMath, parse
from derive.solvers.derivation import Step

_NODES, _FORMULAS, _INLINES = (get_args(union) for union in (Node, Formula, Inline))
_STANDS_ALONE = (*get_args(Block), Step)
_PLAIN = Text("")


@dataclass(frozen=True)
class Toned:
    tone: Tone
    value: object


@dataclass(frozen=True)
class _Placed:
    """A value, and the style of the text around it."""

    value: object
    style: Text


def leaves(value: object) -> Iterator[object]:
    """Everything in some nested lists, without the nones."""
    if isinstance(value, list | tuple | Iterator):
        for item in value:
            yield from leaves(item)
    elif isinstance(value, Undefined):
        str(value)  # raises, unless it comes from an `if` that has no `else`
    elif value is not None:
        yield value


class Display:
    """Shows values in one notation. `word` gives a step's blocks."""

    def __init__(self, notation: Notation, word: Callable[[Step], tuple[Block, ...]]) -> None:
        self._notation = notation
        self._word = word

    def line(self, value: object) -> Line:
        return _merged(self._inlines(value, _PLAIN))

    def key_cell(self, value: object) -> Line:
        """A cell that names its row; an event needs no `B =` under the heading B."""
        if isinstance(value, Event) and value.state is not None:
            return (Math(self._notation.state(value.variable, value.state)),)
        return self.line(value)

    def blocks(self, value: object) -> tuple[Block, ...]:
        if isinstance(value, Prose):
            return _Filling(self, value).blocks()
        return _with_equations_merged(self.paragraph([_Placed(value, _PLAIN)]))

    def stacked(self, values: Iterable[object]) -> tuple[Block, ...]:
        """Each value as if alone in a paragraph."""
        return _with_equations_merged(block for value in values for block in self.blocks(value))

    def chain(self, value: object) -> Chain:
        if isinstance(value, Chain):
            return value
        if isinstance(value, Equation | Independence):
            return self._notation.chain(value)
        return Chain(self.formula(value))

    def formula(self, value: object) -> Formula:
        """A value inside mathematics."""
        parts = tuple(_as_formula(inline) for inline in self.line(value))
        return parts[0] if len(parts) == 1 else formulas.Row(parts)

    def text(self, value: object) -> str:
        """A value where only characters can stand."""
        return "".join(
            to_unicode(inline.formula)
            if isinstance(inline, Math)
            else getattr(inline, "text", "\n")
            for inline in self.line(value)
        )

    def paragraph(self, pieces: Iterable[_Placed]) -> Iterator[Block]:
        """A paragraph, parted around any blocks in it."""
        run: list[_Placed] = []
        for piece in pieces:
            if isinstance(piece.value, Iterator):
                piece = replace(piece, value=tuple(piece.value))
            members = tuple(leaves(piece.value))
            if not any(isinstance(member, _STANDS_ALONE) for member in members):
                run.append(piece)
                continue
            yield from self._run(run)
            run = []
            for member in members:
                if isinstance(member, Step):
                    yield from self._word(member)
                elif isinstance(member, Block):
                    yield member
                else:
                    yield from self.blocks(member)
        yield from self._run(run)

    def joined(self, pieces: Iterable[_Placed]) -> Line:
        return _merged(i for piece in pieces for i in self._inlines(piece.value, piece.style))

    def _run(self, pieces: Sequence[_Placed]) -> Iterator[Block]:
        members = [m for p in pieces for m in leaves(p.value) if not _is_blank(m)]
        if members and all(isinstance(m, Equation | Independence | Chain) for m in members):
            yield Equations(tuple(map(self.chain, members)))
        elif line := _trimmed(self.joined(pieces)):
            yield Paragraph(line)

    def _inlines(self, value: object, style: Text) -> Iterator[Inline]:
        if isinstance(value, Prose):
            yield from (_styled(inline, style) for inline in _Filling(self, value).line())
        elif isinstance(value, str | Undefined):
            yield Text(str(value), style.bold, style.italic, style.code, style.tone)
        elif isinstance(value, _NODES):
            yield Math(self._notation.formula(value))
        elif isinstance(value, _INLINES):
            yield _styled(value, style)
        elif isinstance(value, _FORMULAS):
            yield Math(value)
        elif isinstance(value, Phrase):
            for piece in value.pieces:
                yield from self._inlines(piece, style)
        elif isinstance(value, Toned):
            yield from self._inlines(value.value, replace(style, tone=value.tone))
        elif value is not None:
            yield from self._inlines(self._simpler(value), style)

    def _simpler(self, value: object) -> object:
        """The text, node or phrase that stands for any other value."""
        match value:
            case bool() | sympy.logic.boolalg.BooleanAtom():
                return "true" if value else "false"
            case int():
                return integer_text(value)
            case sympy.Expr():
                return Value(value)
            case Rational():
                return Value(sympy.Rational(value.numerator, value.denominator))
            case float() | Decimal():
                number = Decimal(str(value))
                return Digits(number) if number.is_finite() else str(value)
            case Chain(left, links):
                return formulas.Row((left, *(part for link in links for part in link)))
            case Mapping():
                return [Phrase((key, ": ", item)) for key, item in value.items()]
            case Set() if isinstance(value, set | frozenset):
                return sorted(value, key=self.text)
            case Iterable():
                items = tuple(value)
                is_line = all(isinstance(item, _INLINES) for item in items)
                return Phrase(items) if is_line else separated(items, ", ")
        if isinstance(value, _STANDS_ALONE):
            raise InputError("a table, figure or displayed equation cannot stand inside a line.")
        if callable(value):
            raise InputError("a placeholder names a function; call it, as in {{ name(…) }}.")
        return str(value)


def separated(items: Iterable[object], separator: object) -> Phrase:
    return Phrase(tuple(piece for item in items for piece in (separator, item))[1:])


class _Filling:
    """Puts the values of some prose back into its parsed skeleton."""

    def __init__(self, display: Display, prose: Prose) -> None:
        skeleton = parse(str.__str__(prose))
        self._display = display
        self._skeleton = skeleton.blocks
        self._values = (*prose.values, *skeleton.formulas)

    def blocks(self) -> tuple[Block, ...]:
        return self._filled(self._skeleton)

    def line(self) -> Line:
        pieces: list[_Placed] = []
        for block in self._skeleton:
            if not isinstance(block, Paragraph):
                raise InputError("a list, heading or table cannot stand inside a line.")
            pieces += [_Placed(" ", _PLAIN), *self._pieces(block.content, in_line=True)]
        return self._display.joined(pieces[1:])

    def _filled(self, skeleton: Iterable[Block]) -> tuple[Block, ...]:
        return _with_equations_merged(b for block in skeleton for b in self._block(block))

    def _block(self, block: Block) -> Iterator[Block]:
        match block:
            case Paragraph(content):
                yield from self._display.paragraph(self._pieces(content, in_line=False))
            case Heading(content):
                yield replace(block, content=self._line(content))
            case Items(items):
                yield replace(block, items=tuple(map(self._filled, items)))
            case Part():
                yield replace(block, blocks=self._filled(block.blocks))
            case Verbatim(text):
                yield Verbatim(TOKEN.sub(lambda t: self._display.text(self._value(t[0])), text))
            case Table(header, rows):
                filled = tuple(tuple(map(self._line, row)) for row in (header, *rows))
                yield replace(block, header=filled[0], rows=filled[1:])

    def _line(self, line: Line) -> Line:
        return self._display.joined(self._pieces(line, in_line=True))

    def _pieces(self, line: Line, in_line: bool) -> Iterator[_Placed]:
        for inline in line:
            if not isinstance(inline, Text):
                yield _Placed(inline, _PLAIN)
                continue
            for index, text in enumerate(TOKEN.split(inline.text)):
                value = self._value(text) if index % 2 else text
                if isinstance(value, TypedMath):
                    value = self._typed(value, in_line)
                if text:
                    yield _Placed(value, inline)

    def _value(self, token: str) -> object:
        index = ord(token) - FIRST_TOKEN
        return self._values[index] if index < len(self._values) else token

    def _typed(self, math: TypedMath, in_line: bool) -> object:
        tokens = TOKEN.findall(math.latex)
        held = tuple((token, self._display.formula(self._value(token))) for token in tokens)
        return _read_typed(math.latex, held, math.displayed and not in_line)


@lru_cache(maxsize=4096)
def _read_typed(
    latex: str, held: tuple[tuple[str, Formula], ...], displayed: bool
) -> Equations | Math:
    from derive.notation.typed import read_typed_display, read_typed_math  # slow to import

    if displayed:
        return Equations(tuple(read_typed_display(latex, dict(held))))
    return Math(read_typed_math(latex, dict(held)))


def _as_formula(inline: Inline) -> Formula:
    match inline:
        case Math(formula):
            return formula
        case Text(text) if re.fullmatch(r"-?[0-9][0-9.,]*", text):
            return formulas.Numeral(text.replace("-", "−"))
        case Text(text):
            return formulas.Words(text)
    return formulas.Gap(1)


def _styled(inline: Inline, style: Text) -> Inline:
    if not isinstance(inline, Text) or style is _PLAIN:
        return inline
    return Text(
        inline.text,
        inline.bold or style.bold,
        inline.italic or style.italic,
        inline.code or style.code,
        style.tone if inline.tone == "plain" else inline.tone,
    )


def _is_blank(value: object) -> bool:
    return isinstance(value, LineBreak) or (isinstance(value, str) and not value.strip())


def _merged(inlines: Iterable[Inline]) -> Line:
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


def _trimmed(line: Line) -> Line:
    inlines = list(line)
    for end, strip in ((0, str.lstrip), (-1, str.rstrip)):
        while inlines and not isinstance(inline := inlines[end], Math):
            if isinstance(inline, Text) and (text := strip(inline.text)):
                inlines[end] = Text(text, *_style(inline))
                break
            del inlines[end]
    return tuple(inlines)


def _with_equations_merged(blocks: Iterable[Block]) -> tuple[Block, ...]:
    merged: list[Block] = []
    for block in blocks:
        match merged[-1:], block:
            case [Equations(above, numbered=False)], Equations(below, numbered=False):
                merged[-1] = Equations(above + below)
            case _:
                merged.append(block)
    return tuple(merged)
