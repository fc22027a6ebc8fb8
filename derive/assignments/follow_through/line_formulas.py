"""A line of a solution as a formula in the results that it uses."""

from collections.abc import Hashable, Mapping, Sequence

from msgspec import Struct

from derive.exact.evaluation import evaluate
from derive.exact.events import Event, assignments
from derive.exact.expressions import (
    Add,
    Digits,
    Frac,
    Named,
    Node,
    Over,
    Power,
    Prob,
    Value,
    add,
    integer,
)
from derive.exact.values import Exact
from derive.exact.walking import children, rewritten
from derive.records import replace
from derive.solvers.working import WorkedLine, identity, is_arithmetic, names_in, with_state


class Operand(Struct, frozen=True):
    """A number in a line, with its name if the line has the same formula in symbols."""

    name: Node | None
    value: Exact
    is_rounded: bool = False
    place: Hashable = None  # the same for numbers that play one role in the lines of a step


class LineFormula(Struct, frozen=True):
    shape: Node  # with a numbered blank for each operand
    operands: tuple[Operand, ...]

    def at(self, values: Sequence[Exact]) -> Exact:
        blanks = {_blank(number): value for number, value in enumerate(values)}
        return evaluate(self.shape, lambda blank: blanks[blank])


def formula_of(line: WorkedLine, known: Mapping[Hashable, WorkedLine]) -> LineFormula | None:
    """None for a line that just states a value. `known` are the results before it."""
    symbols = next((side for side in reversed(line.sides) if not is_arithmetic(side)), None)
    numbers = next((side for side in line.sides if is_arithmetic(side)), None)
    operands: list[Operand] = []

    def blank(operand: Operand) -> Node:
        operands.append(operand)
        return _blank(len(operands) - 1)

    def by_name(node: Node) -> Node | None:
        if not isinstance(node, Prob | Named):
            return None
        result = known[identity(node)]
        return blank(Operand(node, result.value, result.is_rounded))

    def is_known(node: Node | None) -> bool:
        names = [*names_in(node)] if node else []
        return bool(names) and all(identity(name) in known for name in names)

    def paired(figures: Node, named: Node | None, place: tuple[Hashable, ...]) -> Node:
        named = _written_out(named)
        if isinstance(named, Prob | Named) and is_arithmetic(figures):
            return blank(Operand(named, evaluate(figures), isinstance(figures, Digits), place))
        parts = [*children(figures)]
        fits = type(named) is type(figures) and named and len([*children(named)]) == len(parts)
        if named and is_known(named) and (not parts or not fits):
            return rewritten(named, by_name)
        if not parts or (_is_ratio_of_counts(figures) and not fits):
            return blank(Operand(None, evaluate(figures), isinstance(figures, Digits), place))
        names = [*children(named)] if named and fits else [None] * len(parts)
        if isinstance(figures, Power):  # an exponent counts, and is no result
            return replace(figures, base=paired(figures.base, names[0], (*place, "base")))
        # The terms of a sum all play one role.
        roles = [0 if isinstance(figures, Add) else (n, len(parts)) for n in range(len(parts))]
        new = map(paired, parts, names, ((*place, role) if role else place for role in roles))
        return rewritten(figures, lambda node: None if node is figures else next(new))

    if numbers is None:
        shape = rewritten(symbols, by_name) if symbols and is_known(symbols) else None
    else:
        shape = paired(numbers, symbols, ())
    is_stated = shape == _blank(0) and operands[0].name is None
    return None if shape is None or is_stated else LineFormula(shape, tuple(operands))


def formula_in(law: Node, values: Mapping[Node, Exact]) -> LineFormula:
    """A formula in probabilities, given the right value of each."""
    blanks = {name: _blank(number) for number, name in enumerate(values)}
    return LineFormula(rewritten(law, blanks.get), tuple(Operand(*pair) for pair in values.items()))


def _blank(number: int) -> Node:
    return Named("", (integer(number),))


def _is_ratio_of_counts(node: Node) -> bool:
    parts = children(node)
    return isinstance(node, Frac) and all(
        isinstance(p, Value) and p.exact.is_Integer for p in parts
    )


def _written_out(node: Node | None) -> Node | None:
    if not (isinstance(node, Over) and node.operator == "sum"):
        return node
    terms = []
    for case in assignments(node.variables):
        term = node.body
        for variable, state in case.items():
            term = with_state(term, Event(variable, state))
        terms.append(term)
    return add(terms)
