"""mle(p): a symbol's maximum-likelihood value, through the derivative of the log-likelihood."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial

import sympy
from msgspec import Struct

from derive.answers.answer_values import Answer
from derive.errors import InputError, suggestion
from derive.exact.expressions import (
    Equation,
    Frac,
    Link,
    Named,
    Neg,
    Node,
    Power,
    Prob,
    Value,
    add,
    equation,
    integer,
    result,
)
from derive.exact.values import ZERO, Exact
from derive.families.bayes_net.questions.likelihood import (
    WITH_DATA,
    asked_about,
    each_once,
    likelihood_conventions,
    own_powers,
)
from derive.families.bayes_net.questions.likelihood_working import (
    LOG_LIKELIHOOD,
    continued,
    likelihood_steps,
    log_line,
    signed,
)
from derive.mistakes.learning import ONE_TABLE_ONLY, REPEATS_IGNORED
from derive.mistakes.mistake import Mistake, WrongAnswer
from derive.models.likelihood import Likelihood, Powers, logarithm
from derive.models.loading import symbols_of
from derive.models.maximum_likelihood import (
    Apart,
    OnALine,
    OnASimplex,
    bounds_in,
    cleared,
    maximum,
)
from derive.models.model import Model
from derive.models.sequences.chain import Chain
from derive.notation.arranging import Monomial, arranged
from derive.records import replace
from derive.solvers.derivation import Derivation, Step, step
from derive.solvers.em_steps import figure
from derive.solvers.likelihoods import likelihood_asked
from derive.solvers.questions import Question
from derive.solvers.registry import Options, answers, misshapen
from derive.typed_math.symbols import Symbols

_MOST_TERMS_CLEARED = 3


@answers("mle(p)", *WITH_DATA, worked_in_steps=True, suits=symbols_of)
def mle(model: Model, question: Question, options: Options) -> Derivation:
    found, symbols = likelihood_asked(model, question), _symbols(model, question)
    if impossible := found.impossible():
        shown = ", ".join(f"{v.name}={state}" for v, state in [*impossible.states.items()][:12])
        raise InputError(f"the record {shown} has probability zero, whatever the symbols are.")
    bounds = bounds_in(model)

    def maxima(powers: Powers) -> list[OnALine | OnASimplex]:
        solved: list[OnALine | OnASimplex] = []
        for symbol in symbols:
            if not any(symbol in each.point for each in solved):
                new = maximum(powers, bounds, symbol)
                solved += new.parts if isinstance(new, Apart) else [new]
        return [each for each in solved if each.point.keys() & {*symbols}]

    def answer(solved: Sequence[OnALine | OnASimplex]) -> Answer:
        point = {symbol: value for each in solved for symbol, value in each.point.items()}
        return {str(s): point[s] for s in symbols} if symbols[1:] else point[symbols[0]]

    def wrong_answers() -> Iterator[WrongAnswer]:
        for mistake, powers in _miscounted(found):
            with suppress(InputError):
                yield WrongAnswer(mistake, answer(maxima(powers)))

    solved, working = maxima(found.powers), _Working(found)
    point = {symbol: value for each in solved for symbol, value in each.point.items()}
    steps = [step("likelihood.log", line=log_line(found, working.name), is_for_maximum=True)]
    for each in solved:
        steps += (
            working.on_a_line(each) if isinstance(each, OnALine) else working.on_a_simplex(each)
        )
    lines = [equation(_estimate(model, s), *result(point[s], model.decimal)) for s in symbols]
    steps.append(step("likelihood.estimates", lines=lines, answer=answer(solved)))
    record = asked_about(found, question)["record"]
    return Derivation(
        step("likelihood.ask_mle", symbols=[*map(Value, symbols)], record=record),
        "numbers" if symbols[1:] else "number",
        (*likelihood_steps(found), *steps),
        likelihood_conventions(found, is_asked=False),
        wrong_answers,
        shortcut=partial(continued, found, question, steps[0], steps[1:]),
        follows=lambda earlier: answer(maxima(own_powers(found, earlier))),
        labels=lambda: {str(s) * (len(symbols) > 1): _estimate(model, s) for s in symbols},
    )


def _symbols(model: Model, question: Question) -> list[Exact]:
    """With none named, all of the model's."""
    if question.groups[1:] or any(item.values for item in question.items):
        raise misshapen(model, question)
    known = sorted(symbols_of(model), key=str)
    if not known:
        raise InputError(
            "mle needs a symbol in the model's entries, as in 'p: theta'. For whole tables, leave "
            "out 'p' and ask 'estimates'."
        )
    named = {item.name: Symbols(known).symbol(item.name) for item in question.items}
    for name in (name for name, symbol in named.items() if symbol is None):
        raise InputError(f"the model has no symbol '{name}'.{suggestion(name, [*map(str, known)])}")
    return [*dict.fromkeys(named.values())] or known


def _estimate(model: Model, symbol: Exact) -> Named:
    """An entry that the file left out goes by its place in the table."""
    match model.blanks.names_in(symbol).get(symbol):
        case Prob(events, given):
            return Named("hat P", (), events, given)
        case Named(name, index):
            return Named(f"hat {name}", index)
    return Named(f"hat {symbol}")


def _miscounted(found: Likelihood) -> Iterator[tuple[Mistake, Powers]]:
    yield from ((REPEATS_IGNORED, powers) for powers in each_once(found))
    if isinstance(found.model, Chain) or not found.is_product:
        return
    by_table: dict[str, Counter[Exact]] = {}
    for record in found.records:
        for table in record.tables or ():
            if (entry := table.entry(record.states).exact).free_symbols:
                by_table.setdefault(table.variable.name, Counter())[entry] += record.times
    if len(by_table) > 1:
        yield from ((ONE_TABLE_ONLY, found.factored(powers)) for powers in by_table.values())


class _Working(Struct, frozen=True):
    found: Likelihood

    @property
    def name(self) -> Named:
        return replace(LOG_LIKELIHOOD, arguments=tuple(map(Value, self.found.symbols)))

    def _value(self, value: Exact) -> Value:
        return Value(value, self.found.model.decimal)

    def _derivative(self, symbol: Exact, order: int = 1) -> Node:
        """ℓ′(p) or, with several symbols, ∂ℓ/∂p."""
        if len(self.found.symbols) == 1:
            return replace(self.name, name=self.name.name + "'" * order)
        sign, below = Named("∂"), Value(symbol)
        if order == 1:
            return Frac(Monomial((sign, LOG_LIKELIHOOD)), Monomial((sign, below)))
        two = integer(order)
        return Frac(
            Monomial((Power(sign, two), LOG_LIKELIHOOD)), Monomial((sign, Power(below, two)))
        )

    def _slope(self, powers: Powers, symbol: Exact) -> Node:
        """9/p − 3/(1 − p), in the order of the logarithms."""
        return add(
            signed(sign, Frac(self._value(sign * top), self._value(factor)))
            for factor, top, sign in _numerators(powers, symbol)
        )

    def on_a_line(self, best: OnALine) -> list[Step]:
        symbol, powers = best.symbol, best.powers
        slope, shown = self._slope(powers, symbol), Value(symbol)
        ranges = [_range(self._value(a), shown, self._value(b)) for a, b in best.ranges]
        inside = [zero for zero in best.zeros if zero in best.heights]
        line = equation(self._derivative(symbol), slope)
        steps = [step("likelihood.derivative", symbol=shown, ranges=ranges, line=line)]
        if not inside and best.is_smooth:
            is_rising = best.best == best.ranges[0][1]
            return [*steps, step("likelihood.at_an_end", symbol=shown, is_rising=is_rising)]
        zeros = [self._zero(symbol, zero) for zero in inside]
        outside = [figure(zero) for zero in best.zeros if zero not in inside]
        steps.append(
            step(
                "likelihood.zero",
                equations=self._set_to_zero(best, slope),
                zeros=zeros,
                outside=outside,
            )
        )
        if best.is_concave:
            return [*steps, step("likelihood.concave", line=self._curvature(best))]
        return [*steps, self._compared(best)]

    def _compared(self, best: OnALine) -> Step:
        """The log-likelihood at each candidate, less any terms in other symbols."""
        powers, shown = self.found.powers, Value(best.symbol)
        is_whole = len(self.found.symbols) == 1
        shift = logarithm({f: n for f, n in powers.items() if f.is_number and is_whole})
        rows = [
            [
                self._value(at) if at.is_Rational or not at.is_finite else figure(at),
                figure(height + shift) if height.is_finite else Value(height),
            ]
            for at, height in best.heights.items()
        ]
        return step("likelihood.candidates", symbol=shown, name=is_whole and self.name, rows=rows)

    def _zero(self, symbol: Exact, zero: Exact) -> Equation:
        links = result(zero, self.found.model.decimal)
        return equation(Value(symbol), *(links[-1:] if zero.has(sympy.CRootOf) else links))

    def _set_to_zero(self, best: OnALine, slope: Node) -> list[Equation]:
        """The derivative, then without its denominators, then multiplied out."""
        symbol, sides = best.symbol, [slope]
        tops = list(_numerators(best.powers, symbol))
        if 1 < len(tops) <= _MOST_TERMS_CLEARED and all(top.is_number for _, top, _ in tops):
            terms = (
                signed(sign, self._product(sign * top, [f for f in best.powers if f != factor]))
                for factor, top, sign in tops
            )
            sides.append(add(terms))
        sides.append(self._value(cleared(best.powers, symbol).as_expr()))
        return [Equation(side, (Link("=", Value(ZERO)),)) for side in dict.fromkeys(sides)]

    def _product(self, count: Exact, factors: Sequence[Exact]) -> Node:
        pieces = [arranged(x, self.found.model.decimal) for x in (count, *factors) if x != 1]
        return Monomial(tuple(pieces)) if pieces[1:] else pieces[0]

    def _curvature(self, best: OnALine) -> Equation:
        terms = (
            Neg(Frac(self._value(n * f.diff(best.symbol) ** 2), Power(self._value(f), integer(2))))
            for f, n in best.powers.items()
        )
        return equation(self._derivative(best.symbol, order=2), add(terms))

    def on_a_simplex(self, best: OnASimplex) -> list[Step]:
        total, is_inside = sum(best.shares.values()), all(best.shares.values())
        slopes = [equation(self._derivative(s), self._slope(best.powers, s)) for s in best.point]
        shares = [
            Equation(self._value(share), (Link("=", Frac(integer(count), integer(total))),))
            for share, count in best.shares.items()
        ]
        parts = [share.left for share in shares]
        return [
            step(
                "likelihood.shares",
                slopes=slopes * is_inside,
                parts=parts,
                shares=shares,
                total=total,
            )
        ]


def _numerators(powers: Powers, symbol: Exact) -> Iterator[tuple[Exact, Exact, int]]:
    """Each factor that holds the symbol, what stands over it in the derivative, and that's sign."""
    for factor, exponent in powers.items():
        if (top := sympy.expand(exponent * factor.diff(symbol))) != 0:
            yield factor, top, -1 if top.as_coeff_Mul()[0] < 0 else 1


def _range(low: Value, symbol: Value, high: Value) -> Equation:
    below, above = (
        Link("≤" if end.exact.is_finite else "<", side)
        for end, side in ((low, symbol), (high, high))
    )
    return Equation(low, (below, above))
