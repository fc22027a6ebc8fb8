"""How values show: as a line, or as blocks where they stand alone."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from decimal import Decimal
from numbers import Rational
from typing import get_args

import sympy
from jinja2 import Undefined
from msgspec import Struct

from derive.errors import InputError
from derive.exact.events import Event
from derive.exact.expressions import Digits, Equation, Independence, Node, Value
from derive.exact.values import integer_text
from derive.models.blank_entries import BlankEntries
from derive.notation import formulas
from derive.notation.formulas import EquationChain, Formula
from derive.notation.printer import Notation
from derive.notation.rounding import Rounding
from derive.notation.targets import to_unicode
from derive.placeholders.prose import Phrase, SlottedMarkdown, separated
from derive.records import replace
from derive.rendering.blocks import (
    Block,
    Equations,
    Paragraph,
)
from derive.rendering.inlines import Inline, Line, LineBreak, Math, Text, Tone
from derive.rendering.templating import PLAIN, Theme
from derive.rendering.wording.blank_entries import with_entries_named
from derive.rendering.wording.filling import Filling
from derive.rendering.wording.runs import (
    UNSTYLED,
    StyledValue,
    merged,
    styled,
    trimmed,
    with_equations_merged,
)
from derive.solvers.derivation import Step

_NODES, _FORMULAS, _INLINES = (get_args(union) for union in (Node, Formula, Inline))
_STANDS_ALONE = (*get_args(Block), Step)


class Toned(Struct, frozen=True):
    tone: Tone
    value: object


def leaves(value: object) -> Iterator[object]:
    """Everything in some nested lists, without the nones."""
    if isinstance(value, list | tuple | Iterator):
        for item in value:
            yield from leaves(item)
    elif isinstance(value, Undefined):
        str(value)  # raises, unless it comes from an `if` that has no `else`
    elif value is not None:
        yield value


class Presenter:
    """Shows values in one notation. `word` gives a step's blocks.

    Prose may use the commands of the theme's preamble, and its pictures.
    """

    def __init__(
        self,
        notation: Notation,
        word: Callable[[Step], tuple[Block, ...]],
        blanks: BlankEntries,
        theme: Theme = PLAIN,
        rounding: Rounding | None = None,
    ) -> None:
        self.theme = theme
        self._notation = notation
        self._blanks = blanks
        self._word = word
        self._rounding = rounding

    def line(self, value: object) -> Line:
        return self._with_subscripts(merged(self._inlines(value, UNSTYLED)))

    def key_cell(self, value: object) -> Line:
        """A cell that names its row; an event needs no `B =` under the heading B."""
        if isinstance(value, Event) and value.state is not None:
            return (Math(self._notation.state(value.variable, value.state)),)
        return self.line(value)

    def blocks(self, value: object) -> tuple[Block, ...]:
        if isinstance(value, SlottedMarkdown):
            return Filling(self, value).blocks()
        return with_equations_merged(self.paragraph([StyledValue(value, UNSTYLED)]))

    def stacked(self, values: Iterable[object]) -> tuple[Block, ...]:
        """Each value as if alone in a paragraph."""
        return with_equations_merged(block for value in values for block in self.blocks(value))

    def chain(self, value: object) -> EquationChain:
        if isinstance(value, EquationChain):
            return value
        if isinstance(value, Equation | Independence):
            return self._notation.chain(self._as_printed(value))
        return EquationChain(self.formula(value))

    def formula(self, value: object) -> Formula:
        """A value inside mathematics. A lone number stays exact, as a template may equate it."""
        if isinstance(value, Value):
            return self._notation.formula(with_entries_named(value, self._blanks))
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

    def paragraph(self, pieces: Iterable[StyledValue]) -> Iterator[Block]:
        """A paragraph, parted around any blocks in it."""
        run: list[StyledValue] = []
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

    def joined(self, pieces: Iterable[StyledValue]) -> Line:
        inlines = (i for piece in pieces for i in self._inlines(piece.value, piece.style))
        return self._with_subscripts(merged(inlines))

    def _as_printed(self, node: Node) -> Node:
        named = with_entries_named(node, self._blanks)
        return self._rounding.applied(named) if self._rounding else named

    def _with_subscripts(self, line: Line) -> Line:
        """A name of the model, such as F_G, looks the same among words as in a formula."""
        names = self._notation.subscripted
        if not names:
            return line
        pattern = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
        inlines: list[Inline] = []
        for inline in line:
            if not isinstance(inline, Text) or inline.code:
                inlines.append(inline)
                continue
            for piece in filter(None, re.split(rf"(?<!\w)({pattern})(?!\.?\w)", inline.text)):
                inlines.append(
                    Math(names[piece]) if piece in names else replace(inline, text=piece)
                )
        return tuple(inlines)

    def _run(self, pieces: Sequence[StyledValue]) -> Iterator[Block]:
        members = [m for p in pieces for m in leaves(p.value) if not _is_blank(m)]
        if members and all(isinstance(m, Equation | Independence | EquationChain) for m in members):
            yield Equations(tuple(map(self.chain, members)))
        elif line := trimmed(self.joined(pieces)):
            yield Paragraph(line)

    def _inlines(self, value: object, style: Text) -> Iterator[Inline]:
        if isinstance(value, SlottedMarkdown):
            yield from (styled(inline, style) for inline in Filling(self, value).line())
        elif isinstance(value, str | Undefined):
            yield Text(str(value), style.bold, style.italic, style.code, style.tone)
        elif isinstance(value, _NODES):
            yield Math(self._notation.formula(self._as_printed(value)))
        elif isinstance(value, _INLINES):
            yield styled(value, style)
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
            case EquationChain(left, links):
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


def _as_formula(inline: Inline) -> Formula:
    match inline:
        case Math(formula):
            return formula
        case Text(text) if re.fullmatch(r"-?[0-9][0-9.,]*", text):
            return formulas.Numeral(text.replace("-", "−"))
        case Text(text):
            return formulas.Words(text)
    return formulas.Gap(1)


def _is_blank(value: object) -> bool:
    return isinstance(value, LineBreak) or (isinstance(value, str) and not value.strip())
