"""Numbers that no step ties to the model: in a sentence, or in arithmetic that stands alone."""

from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal

from derive.checker.following.one_pass import Walk
from derive.checker.following.step_marks import Mark
from derive.checker.judging.equations import Ruling
from derive.checker.judging.rounded_decimals import WrittenNumber, figure_of, size
from derive.checker.meaning.quantities import Quantities
from derive.checker.nodes import is_closed, parts
from derive.checker.reading.written_numbers import Number
from derive.exact.expressions import Digits, Equation, Node, Value
from derive.records import replace


class KnownNumbers:
    """The model's entries, the answers, and the figures of steps that were held against it."""

    def __init__(self, walk: Walk, problem: Sequence[Quantities]) -> None:
        values = {value for part in problem for value in part.notation.known_values()}
        values |= {value for point in walk.memory.points for value in point.values()}
        self._known = {size(value) for value in values if value.is_number}
        self._chains = [marks for marks in walk.marks_of.values() if marks]
        self._met = {size(value) for value in walk.memory.met if value.is_number}
        alone = [marks for marks in self._chains if _is_arithmetic(marks)]
        for marks in (marks for marks in self._chains if not _is_arithmetic(marks)):
            self._learn(marks)
        # Arithmetic is tied if it starts from known figures, or if a known one is its result.
        for marks in (*alone, *reversed(alone)):
            if not self._strange(_first_side(marks)) or self._knows_result(marks):
                self._learn(marks)
        self._alone = alone

    def _learn(self, marks: Sequence[Mark]) -> None:
        self._known |= {size(v) for mark in marks for v in mark.values if v.is_number}
        self._known |= {f.number for m in marks if m.statement for f in _decimals(m.statement)}

    def _strange(self, node: Node) -> list[WrittenNumber]:
        return [figure for figure in _decimals(node) if not _shows(figure, self._known)]

    def _knows_result(self, marks: Sequence[Mark]) -> bool:
        return any(size(value) in self._known for mark in marks for value in mark.values)

    def untied_arithmetic(self) -> Iterator[Mark]:
        """The first step of each such chain, as not checked."""
        for marks in self._alone:
            if marks[0].holds and (strange := self._strange(_first_side(marks))):
                cause = f"the arithmetic holds, but nothing ties {strange[0].number} to the model."
                yield replace(marks[0], ruling=Ruling("unchecked", f"Not checked: {cause}"))

    def is_new_claim(self, number: Number) -> bool:
        """Whether it looks like a probability that neither the model nor a step has given."""
        figure = figure_of(number.node)
        if figure is None or not 0 < figure.number < 1:
            return False
        return not _shows(figure, self._known | self._met)


def _is_arithmetic(marks: Sequence[Mark]) -> bool:
    """Whether a chain has figures alone, with no name and no symbol."""
    steps = [mark.statement for mark in marks]
    symbols = (p for step in steps if step for p in parts(step) if isinstance(p, Value))
    is_plain = all(isinstance(step, Equation) and is_closed(step) for step in steps)
    return is_plain and all(part.exact.is_number for part in symbols)


def _first_side(marks: Sequence[Mark]) -> Node:
    assert isinstance(marks[0].statement, Equation)
    return marks[0].statement.left


def _decimals(node: Node) -> Iterator[WrittenNumber]:
    return filter(None, (figure_of(part) for part in parts(node) if isinstance(part, Digits)))


def _shows(figure: WrittenNumber, values: Iterable[Decimal | None]) -> bool:
    return any(v == figure.number or (figure.digits > 1 and figure.shows(v)) for v in values)
