"""One answer as typeset mathematics, for a marker to read at a glance."""

import re
from collections.abc import Iterable, Mapping, Sequence

from derive.answers.kind import Kind
from derive.answers.kinds.graph_structures import ArrowSet, FactorProduct
from derive.answers.kinds.name_sets import NameSet, NameSets
from derive.answers.kinds.numeric import Distributions, NumberRow
from derive.answers.kinds.state_sequences import LikeliestStates
from derive.answers.kinds.tabular import TableAnswer
from derive.answers.stored import stored_value
from derive.exact.events import Event, Variable
from derive.exact.expressions import Arrows, Digits, Members, Node, Prob, Value, result
from derive.exact.values import Exact, terminating
from derive.notation.formulas import SLASH, Formula, Fraction, Operator, Words, row
from derive.rendering.inlines import Inline, Line, LineBreak, Math, Text
from derive.rendering.wording import Wording
from derive.solvers.posteriors import is_short

_MOST_COLUMNS, _MOST_ROWS = 6, 16  # a larger table is cut short
_MOST_LINES = 8
_MOST_NAMED_STATES = 3
_MOST_VALUES = 24
_MOST_ALTERNATIVES = 3
_LONGEST_TEXT = 400  # characters
_LONGEST_FRACTION = 36  # bits, of its numerator or denominator
_VALUE = "\0"
_ELSEWHERE = "see key.csv"


class KeyCells:
    """A kind with no layout of its own here is set as it is typed, with its values typeset."""

    def __init__(self, wording: Wording) -> None:
        self._wording = wording

    def cell(self, right: Kind[object, object], note: str = "") -> Line:
        line = self._laid_out(right) or self._as_typed(right)
        if others := right.alternatives():
            more = ["another tie"] * (len(others) > _MOST_ALTERNATIVES)
            line += (Text(f" (or {' or '.join(others[:_MOST_ALTERNATIVES] + more)})"),)
        return self._line((*line, Text(f". {note}")) if note else line)

    def _laid_out(self, right: Kind[object, object]) -> Line:
        match right:
            case NumberRow():
                return self._labelled(right.value)
            case TableAnswer() if right.value:
                return self._row_by_row(right.value)
            case Distributions():
                shares = ({s: p for s, p in each.items() if p != "0"} for each in right.value)
                return between(map(self._labelled, shares), LineBreak(), Text("and"), LineBreak())
            case LikeliestStates():
                best = right.value.best[0]
                events = [Event(Variable(name, (state,)), state) for name, state in best.items()]
                states = self._line(events if len(best) <= _MOST_NAMED_STATES else [*best.values()])
                return (*states, Text(", with "), Math(self._value(right.value.probability)))
            case NameSet():
                return self._line(Members(tuple(map(Variable, right.value))))
            case NameSets() if right.value:
                return self._line([Members(tuple(map(Variable, each))) for each in right.value])
            case ArrowSet():
                pairs = ((p, child) for child, parents in right.value.items() for p in parents)
                return self._line([Arrows(tuple(map(Variable, pair)), (True,)) for pair in pairs])
            case FactorProduct():
                terms = (_term(child, parents) for child, parents in right.value.items())
                return between(map(self._line, terms), Text(" "))
        return ()

    def _labelled(self, values: Mapping[str, str]) -> Line:
        """A line for each value."""
        if len(values) > _MOST_LINES:
            return ()
        lines = ((Text(f"{name}: "), Math(self._value(x))) for name, x in values.items())
        return between(lines, LineBreak())

    def _row_by_row(self, table: Mapping[str, Mapping[str, str | None]]) -> Line:
        """Rows that are all the same, as in a limit, are given once."""
        first = next(iter(table.values()))
        if len(table) > 1 and all(cells == first for cells in table.values()):
            table = {"every row": first}
        if len(table) > _MOST_ROWS or any(len(cells) > _MOST_COLUMNS for cells in table.values()):
            return ()

        def listed(cells: Mapping[str, str | None]) -> Line:
            values = ((Math(self._value(x)) if x else Text("none"),) for x in cells.values())
            return between(values, Text(", "))

        rows = [(*self._line(label), Text(": "), *listed(cells)) for label, cells in table.items()]
        has_one_header = all([*cells] == [*first] for cells in table.values())
        header = [self._line(Text(", ".join(first), italic=True))] * has_one_header
        return between([*header, *rows], LineBreak())

    def _as_typed(self, right: Kind[object, object]) -> Line:
        values: list[str] = []

        def held(text: str) -> str:
            values.append(text)
            return _VALUE

        text = right.for_markers(held)
        if len(values) > _MOST_VALUES or len(text) > _LONGEST_TEXT:
            cut = re.match(f"(?:[^{_VALUE}]*{_VALUE}?){{,{_MOST_VALUES}}}", text[:_LONGEST_TEXT])
            text = f"{cut[0] if cut else ''}… ({_ELSEWHERE})"
        first, *rest = text.split(_VALUE)
        pieces = (
            (Math(self._value(v)), Text(after)) for v, after in zip(values, rest, strict=False)
        )
        line = (Text(first), *(inline for piece in pieces for inline in piece))
        return tuple(inline for inline in line if inline != Text(""))

    def _value(self, text: str) -> Formula:
        """The exact value, and its decimal if that adds anything. A fraction has a slash."""
        exact = stored_value(text)
        if not exact.is_number:
            return self._formula(Value(exact)) if is_short(exact) else Words("see the solution")
        *_, last = links = result(exact, decimal=_is_decimal(exact))
        if len(links) == 1 or not _is_legible(exact):
            return self._formula(last.right if isinstance(last.right, Digits) else links[0].right)
        sign = Operator(last.sign, "relation")
        first = self._formula(links[0].right)
        if isinstance(first, Fraction) and exact.is_Rational:
            first = row(first.numerator, SLASH, first.denominator)
        return row(first, sign, self._formula(last.right))

    def _formula(self, node: Node) -> Formula:
        (math,) = self._line(node)
        assert isinstance(math, Math)
        return math.formula

    def _line(self, value: object) -> Line:
        return self._wording.line(value)


def _is_decimal(value: Exact) -> bool:
    """Whether a person would give 0.0044, not 11/2500."""
    return terminating(value) is not None and value.q % 5 == 0


def _is_legible(value: Exact) -> bool:
    if value.is_Rational:
        return bool(max(abs(value.p), value.q).bit_length() <= _LONGEST_FRACTION)
    return is_short(value)


def _term(child: str, parents: Sequence[str]) -> Prob:
    return Prob((Event(Variable(child)),), tuple(Event(Variable(name)) for name in parents))


def between(lines: Iterable[Line], *separator: Inline) -> Line:
    """Nothing, if one of the lines is empty."""
    lines = list(lines)
    joined = tuple(inline for line in lines for inline in (*separator, *line))
    return joined[len(separator) :] if all(lines) else ()
