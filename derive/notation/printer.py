"""From the expression tree to a laid-out formula, with the brackets that its nesting needs."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import assert_never

import sympy

from derive.exact import expressions as tree
from derive.exact.events import Either, Event, Run, Variable, Word
from derive.exact.expressions import Node
from derive.notation.arranging import Monomial
from derive.notation.formulas import (
    CLOSE,
    EQUALS,
    MINUS,
    NEGATIVE,
    OPEN,
    PLUS,
    SLASH,
    Accent,
    EquationChain,
    Fenced,
    Formula,
    Fraction,
    Letters,
    MathGrid,
    Numeral,
    Operator,
    Root,
    Row,
    Scripts,
    Words,
    is_tall,
    row,
    separated,
)
from derive.notation.numerals import decimal_numeral, rational
from derive.notation.products import (
    ends_with_sum,
    factors_of,
    is_number,
    joint,
    starts_with_minus,
    unfolded,
)
from derive.notation.setting_names import state_name, symbol_name, variable_name, with_subscripts
from derive.notation.signs import NOT_PERPENDICULAR
from derive.notation.spelling import Spelling, raised
from derive.notation.styles import Style

_OR = Operator("∨", "binary")
_GIVEN = Operator("∣", "relation")

# A line cannot break under a sum sign, so a longer list is shared among several signs.
_MOST_VARIABLES_PER_SIGN = 5


class Notation:
    """Prints expressions about one model's variables in one style."""

    def __init__(
        self, style: Style, variables: Iterable[Variable], states: Iterable[str] = ()
    ) -> None:
        """`states` are a chain's, which belong to no one variable."""
        self.style, variables = style, tuple(variables)
        self.subscripted = with_subscripts(variables, states)
        self._spelling = Spelling(style, variables)
        self._summed: tuple[Variable, ...] = ()
        self._fixed: set[Variable] = set()  # by the left side of the equation in hand
        self._spelt: dict[tuple[Event, bool], Formula] = {}

    def chain(self, equation: Node) -> EquationChain:
        if not isinstance(equation, tree.Equation):
            return EquationChain(self.formula(equation))
        left = equation.left
        items = (*left.events, *left.given) if isinstance(left, tree.Prob) else ()
        self._fixed = {item.variable for item in items if isinstance(item, Event) and item.state}
        try:
            links = ((Operator(k.sign, "relation"), self.formula(k.right)) for k in equation.links)
            return EquationChain(self.formula(left), tuple(links))
        finally:
            self._fixed = set()

    def state(self, variable: Variable, state: str) -> Formula:
        return self._spelling.state(variable, state)

    def formula(self, node: Node) -> Formula:
        node = unfolded(node)
        match node:
            case Event():
                return self._event(node)
            case tree.Prob(events, given):
                return Row((Letters("P"), OPEN, *self._list(events), *self._given(given), CLOSE))
            case Either(options):
                first, *rest = (self._bracketed_list(option) for option in options)
                return row(first, *(part for each in rest for part in (_OR, each)))
            case tree.Value():
                return _leaf(node)
            case tree.Digits(number, percent):
                digits = decimal_numeral(number)
                return row(digits, Operator("%", "ordinary")) if percent else digits
            case tree.Mul():
                return self._product(node)
            case tree.Add(terms):
                return row(*self._terms(terms))
            case tree.Neg(operand):
                return row(NEGATIVE, self._operand(operand))
            case tree.Frac(numerator, denominator):
                above, below = (_slashed(self.formula(x)) for x in (numerator, denominator))
                return Fraction(above, below)
            case tree.Power(base, exponent):
                return raised(self._base(base), self.formula(exponent))
            case tree.Over():
                return self._over(node)
            case tree.Named():
                return self._named(node)
            case tree.Call("factorial" | "binomial" | "sum" | "product"):
                return self._counting(node)
            case tree.Call(function, arguments):
                body = row(*self._list(arguments))
                if function == "sqrt":
                    return Root(body)
                return row(Operator(function, "function"), _bracketed(body))
            case tree.Vector(items):
                return Fenced("⟨", row(*self._list(items)), "⟩")
            case tree.Matrix(rows):
                return Fenced("(", MathGrid(tuple(tuple(map(self.formula, r)) for r in rows)), ")")
            case tree.Members(items):
                empty = Operator("∅", "ordinary")
                return Fenced("{", row(*self._list(items)), "}") if items else empty
            case tree.Independence(left, right, given, denied):
                sign = Operator(NOT_PERPENDICULAR if denied else "⊥", "relation")
                return row(*self._list(left), sign, *self._list(right), *self._given(given))
            case tree.Arrows():
                return row(*self._path(node))
            case tree.Equation():
                chain = self.chain(node)
                return row(chain.left, *(part for link in chain.links for part in link))
            case tree.State(name):
                return state_name(name)
            case Variable():
                return variable_name(node.name)
            case Run():
                return self._spelling.run(node)
            case Word():
                return self._spelling.word(node)
        assert_never(node)

    def _event(self, event: Event) -> Formula:
        key = (event, event.variable in self._summed)
        if key[1] and event.state is None:
            return self._bound(event.variable)
        if (spelt := self._spelt.get(key)) is None:
            spelt = self._spelt[key] = self._spelling.event(*key)
        return spelt

    def _bound(self, variable: Variable) -> Formula:
        """In P(a | b) = P(a, b) / Σ P(a′, b), the prime tells the two apart."""
        name = self._spelling.bound(variable)
        is_taken = variable in self._fixed and name == self._spelling.event(
            Event(variable, variable.true_state)
        )
        return raised(name, Operator("′", "ordinary")) if is_taken else name

    def _list(self, nodes: Iterable[Node]) -> tuple[Formula, ...]:
        """Brackets say whether a comma or an `or` binds first."""
        items = tuple(nodes)
        return separated(
            row(OPEN, self.formula(n), CLOSE)
            if isinstance(n, Either) and items[1:]
            else self.formula(n)
            for n in items
        )

    def _bracketed_list(self, nodes: tuple[Node, ...]) -> Formula:
        return row(OPEN, *self._list(nodes), CLOSE) if nodes[1:] else self.formula(nodes[0])

    def _given(self, nodes: tuple[Node, ...]) -> tuple[Formula, ...]:
        return (_GIVEN, *self._list(nodes)) if nodes else ()

    def _path(self, path: tree.Arrows) -> Iterator[Formula]:
        yield self.formula(path.stops[0])
        for forward, stop in zip(path.forward, path.stops[1:], strict=True):
            yield Operator("→" if forward else "←", "relation")
            yield self.formula(stop)

    def _named(self, node: tree.Named) -> Formula:
        name = symbol_name(node.name.removeprefix("hat "), tuple(map(self.formula, node.index)))
        if node.name.startswith("hat "):
            name = _with_hat(name)
        if not (node.arguments or node.given):
            return name
        arguments = row(*self._list(node.arguments), *self._given(node.given))
        if is_tall(arguments):
            return row(name, _bracketed(arguments))
        return row(name, OPEN, arguments, CLOSE)

    def _over(self, node: tree.Over) -> Formula:
        sign = Operator("∑", "large") if node.operator == "sum" else Operator("max", "function")
        names = [self._bound(variable) for variable in node.variables]
        signs = [
            Scripts(sign, row(*separated(names[start : start + _MOST_VARIABLES_PER_SIGN])))
            for start in range(0, len(names), _MOST_VARIABLES_PER_SIGN)
        ]
        outer = self._summed
        self._summed += node.variables
        try:
            return row(*signs, self._operand(node.body))
        finally:
            self._summed = outer

    def _counting(self, call: tree.Call) -> Formula:
        first, *rest = call.arguments
        if call.function == "factorial":
            return row(self._base(first), Operator("!", "ordinary"))
        if call.function == "binomial":
            rows = tuple((self.formula(each),) for each in call.arguments)
            return Fenced("(", MathGrid(rows, is_binomial=True), ")")
        index, start, end = map(self.formula, rest)
        sign = Operator("∑" if call.function == "sum" else "∏", "large")
        return row(Scripts(sign, row(index, EQUALS, start), end), self._operand(first))

    def _terms(self, terms: tuple[Node, ...]) -> Iterator[Formula]:
        for place, term in enumerate(terms):
            opened = unfolded(term)
            if place and isinstance(opened, tree.Neg):
                yield from (MINUS, self._operand(opened.operand))
                continue
            if place:
                yield PLUS
            # A value such as 1 − p keeps its brackets, so that each term can be told apart.
            bare = isinstance(term, tree.Add) or not isinstance(opened, tree.Add)
            signed = place and starts_with_minus(opened)
            yield self.formula(opened) if bare and not signed else _bracketed(self.formula(opened))

    def _operand(self, node: Node) -> Formula:
        """What follows a minus or a sum sign."""
        node = unfolded(node)
        needs_brackets = isinstance(node, tree.Add) or starts_with_minus(node)
        return _bracketed(self.formula(node)) if needs_brackets else self.formula(node)

    def _base(self, node: Node) -> Formula:
        node = unfolded(node)
        base = self.formula(node)
        if isinstance(node, tree.Value | tree.Digits):
            return _bracketed(base) if isinstance(base, Row | Fraction) else base
        if isinstance(node, tree.Named) and node.name == "P" and node.index:
            return _bracketed(base)  # or it would be an entry of the matrix's power
        if isinstance(node, tree.Call) and node.function == "binomial":
            return base
        compound = tree.Add | tree.Neg | tree.Mul | tree.Frac | tree.Power | tree.Over | tree.Call
        return _bracketed(base) if isinstance(node, compound) else base

    def _product(self, product: tree.Mul) -> Formula:
        factors = list(factors_of(product))
        bracketed = [
            isinstance(factor, tree.Add)
            or (place > 0 and starts_with_minus(factor))
            or (place < len(factors) - 1 and ends_with_sum(factor))
            for place, factor in enumerate(factors)
        ]
        tight = isinstance(product, Monomial)
        crossed = not tight and any(map(is_number, factors))
        joints = [joint(left, right, tight, crossed) for left, right in pairwise(factors)]
        items: list[Formula] = []
        for place, factor in enumerate(factors):
            formula = self.formula(factor)
            items += joints[place - 1 : place] if place else []
            items.append(_bracketed(formula) if bracketed[place] else formula)
        return row(*items)


def _leaf(value: tree.Value) -> Formula:
    exact = value.exact
    if exact.is_Rational:
        return rational(exact, value.decimal)
    if exact is sympy.oo:
        return Operator("∞", "ordinary")
    return symbol_name(str(exact)) if exact.is_Symbol or exact is sympy.pi else Words(str(exact))


def _with_hat(name: Formula) -> Formula:
    if isinstance(name, Scripts):
        return Scripts(Accent("hat", name.base), name.below, name.above)
    return Accent("hat", name)


def _bracketed(body: Formula) -> Formula:
    return Fenced("(", body, ")")


def _slashed(formula: Formula) -> Formula:
    """A fraction of two numbers is too small to read inside another, so it takes a slash there."""
    match formula:
        case Fraction(Numeral() as top, Numeral() as bottom):
            return row(top, SLASH, bottom)
    return formula
