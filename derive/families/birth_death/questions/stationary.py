"""The stationary distribution by detailed balance, and what follows: shares, returns, the mean."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

import sympy

from derive.errors import InputError
from derive.exact.counting import put_in
from derive.exact.evaluation import evaluate
from derive.exact.expressions import (
    Call,
    Equation,
    Frac,
    Link,
    Named,
    Node,
    Value,
    add,
    equation,
    integer,
    mul,
)
from derive.exact.values import ONE, ZERO, Exact, exact_sum, tidy
from derive.families.birth_death.balance import Equilibrium, equilibrium, verify_total
from derive.families.birth_death.convergence import behavior, converges
from derive.families.birth_death.mistakes import SWAPPED_RATES, UNNORMALIZED_WEIGHTS
from derive.families.birth_death.model import BirthDeath, index_of, move_name
from derive.families.birth_death.questions.arguments import (
    as_plain_chain,
    between,
    concluded,
    fits_a_matrix,
    is_any_state,
    lone_state,
    part_with,
    require_free,
    state_in,
    taken_for_granted,
)
from derive.families.birth_death.simplifying import simplified
from derive.families.birth_death.terms import HypergeometricTerm, written_product
from derive.families.birth_death.verifying import points_for
from derive.families.birth_death.walk import K
from derive.families.markov_chain.communicating_classes import classes
from derive.mistakes.mistake import WrongAnswer
from derive.records import replace
from derive.solvers.derivation import Derivation, SolvedPart, Step, step
from derive.solvers.earlier_answers import EarlierAnswers
from derive.solvers.questions import Question
from derive.solvers.registry import Options, answers, misshapen

_MOST_STATES_WORKED = 12


def pi(state: Exact) -> Named:
    return Named("pi", (index_of(state),))


@answers("stationary(k)", BirthDeath, worked_in_steps=True, asks_for="existence")
def stationary(model: BirthDeath, question: Question, options: Options) -> Derivation:
    if not (question.groups or question.given) and fits_a_matrix(model):
        return _state_by_state(model, as_plain_chain(model, question, options))
    state = lone_state(model, question) if question.groups or question.given else K
    if state != K:
        ask = step("birth_death/stationary.ask_one", name=pi(state))
        return _from_shares(model, ask, pi(state), [state], add, None)
    found = equilibrium(model.walk)
    states = sorted([*found.exceptions, K], key=lambda s: (s == model.walk.last, s == K))
    ask = step("birth_death/stationary.ask", is_endless=model.walk.is_endless)
    span = between(found.first, found.last)
    apart = step("birth_death/stationary.apart", names=[*map(pi, found.exceptions)], span=span)
    conventions = (apart,) * bool(found.exceptions and found.exists)
    if not found.exists:
        last = step("birth_death/stationary.none_exists", answer=None)
        return Derivation(
            ask, "number", (*worked_out(model, found), last), labels=lambda: {"": pi(K)}
        )
    keys = {str(state) if found.exceptions else "": state for state in states}
    shares = {key: found.share(state) for key, state in keys.items()}
    last = step(
        "birth_death/stationary.result",
        lines=[concluded(model, pi(state), found.share(state)) for state in states],
        special=_at_ratio_one(model, found),
        answer=shares if found.exceptions else shares[""],
    )

    def wrong_answers() -> Iterator[WrongAnswer]:
        if not found.exceptions:
            yield WrongAnswer(UNNORMALIZED_WEIGHTS, found.term.value)
            with suppress(InputError):
                other = equilibrium(replace(found.walk, up=found.walk.down, down=found.walk.up))
                if other.exists and not other.exceptions and other.term != found.term:
                    yield WrongAnswer(SWAPPED_RATES, other.share(K))

    return Derivation(
        ask,
        "numbers" if found.exceptions else "number",
        (*worked_out(model, found), last),
        (*conventions, *_assuming(model, found)),
        wrong_answers,
        assumptions=taken_for_granted(model, found.condition, span),
        labels=lambda: {key: pi(state) for key, state in keys.items()},
    )


def worked_out(model: BirthDeath, found: Equilibrium, normalized: bool = True) -> list[Step]:
    """From detailed balance to π_0, or to the sum that is not finite."""
    walk, value = found.walk, model.value
    flows = equation(mul([pi(K), move_name(K, K + 1)]), mul([pi(K + 1), move_name(K + 1, K)]))
    product = [value(written_product(found.ratio, 1))] * (found.ratio.has(K) and not found.since)
    steps = [
        step(
            "birth_death/stationary.balance",
            flows=flows,
            ratio=equation(pi(K), mul([value(found.ratio), pi(K - 1)])),
            span=between(ONE * found.since + 1, found.last),
            exceptions=[
                equation(pi(state), _times(value(weight), pi(ZERO)))
                for state, weight in found.exceptions.items()
                if state != 0
            ]
            + [
                equation(
                    pi(ONE * found.since), _times(value(found.weight(ONE * found.since)), pi(ZERO))
                )
            ]
            * bool(found.since),
            weights=equation(
                pi(K), *(_times(each, pi(ZERO)) for each in (*product, value(found.term.value)))
            ),
        )
    ]
    series = add(
        [
            *(value(weight) for state, weight in found.exceptions.items() if state != walk.last),
            Call("sum", (value(found.term.value), Value(K), Value(found.first), Value(found.last))),
            *(value(weight) for state, weight in found.exceptions.items() if state == walk.last),
        ]
    )
    if walk.is_endless:
        steps.append(
            step(
                "birth_death/stationary.convergence",
                series=series,
                test=ratio_test(model, found.ratio),
                is_finite=found.exists,
                condition=found.condition and found.condition.line(model.decimal),
            )
        )
    if found.exists and normalized:
        total = found.total()
        is_closed = not total.has(sympy.Sum)
        sides = [Frac(integer(1), series)] * (is_closed and not (walk.is_endless and walk.symbols))
        line = concluded(model, pi(ZERO), simplified(1 / total), *sides)
        steps.append(step("birth_death/stationary.normalise", line=line, is_closed=is_closed))
    return steps


def ratio_test(model: BirthDeath, ratio: Exact) -> Step:
    limit, decay = behavior(ratio)
    return step(
        "birth_death/stationary.ratio_test",
        limit=model.value(limit),
        is_geometric=not ratio.has(K),
        like=Value(K**-decay) if limit == 1 and ratio.has(K) else None,
    )


def _times(factor: Value, node: Node) -> Node:
    return node if factor.exact == 1 else mul([factor, node])


def _assuming(model: BirthDeath, found: Equilibrium) -> tuple[Step, ...]:
    """On an endless walk, the condition is for the student to find."""
    if found.condition is None:
        return ()
    if found.walk.is_endless:
        return (step("birth_death/stationary.where_it_exists"),)
    return (step("birth_death/ruin.assume", condition=found.condition.line(model.decimal)),)


def _at_ratio_one(model: BirthDeath, found: Equilibrium) -> Step | None:
    condition = found.condition
    if condition is None or condition.sign != "≠" or not condition.left.is_Symbol:
        return None
    with suppress(InputError):  # the rates may be no probabilities there
        level = equilibrium(found.walk.at({condition.left: condition.right}))
        case = condition.opposite().line(model.decimal)
        return step(
            "birth_death/ruin.apart", case=case, name=pi(K), value=model.value(level.share(K))
        )
    return None


def _state_by_state(model: BirthDeath, plain: Derivation) -> Derivation:
    """A short chain's distribution, with the working replaced by detailed balance."""
    if len(model.states) > _MOST_STATES_WORKED or len(classes(model)) > 1:
        return plain
    weights, lines = [ONE], []
    for state in (ONE * state for state in range(1, len(model.states))):
        up, down = model.walk.moves(state - 1)[0], model.walk.moves(state)[1]
        weights.append(tidy(weights[-1] * up / down))
        ratio = Frac(model.value(up), model.value(down))
        weighted = _times(model.value(weights[-1]), pi(ZERO))
        lines.append(equation(pi(state), mul([ratio, pi(state - 1)]), weighted))
    total = Frac(integer(1), add(map(model.value, weights)))
    line = equation(pi(ZERO), total, model.value(tidy(1 / exact_sum(weights))))
    steps = (
        step("birth_death/stationary.neighbors", lines=lines),
        step("birth_death/stationary.normalise", line=line, is_closed=True),
        plain.steps[-1].with_facts(check=None),
    )
    return replace(plain, ask=step("birth_death/stationary.ask_all"), steps=steps)


@answers("return(0)", BirthDeath, worked_in_steps=True)
def return_time(model: BirthDeath, question: Question, options: Options) -> Derivation:
    state = lone_state(model, question)
    if fits_a_matrix(model) and not is_any_state(model, state):
        return as_plain_chain(model, question, options)
    ask = step("markov_chain/stationary.ask_return", state=index_of(state))
    name = Named("m", (index_of(state),))
    plan = step("markov_chain/stationary.return_plan", state=index_of(state), share=pi(state))
    found = _from_shares(
        model, ask, name, [state], lambda x: Frac(integer(1), x[0]), sympy.oo, plan
    )
    counting = (step("markov_chain/conventions.returning"),) * (model.walk.stay(state) != 0)
    return replace(found, conventions=(*counting, *found.conventions))


@answers("share(0 | 2)", BirthDeath, worked_in_steps=True)
def share(model: BirthDeath, question: Question, options: Options) -> Derivation:
    if len(question.groups) != 1 or len(question.given) > 1:
        raise misshapen(model, question)
    states = [*dict.fromkeys(state_in(model, item) for item in question.items)]
    start = [index_of(state_in(model, item)) for item in question.given]
    if fits_a_matrix(model) and not any(is_any_state(model, state) for state in states):
        return as_plain_chain(model, question, options)
    name = Named("share", (), tuple(map(index_of, states)))
    ask = step("markov_chain/share.ask", targets=name.arguments, start=start)
    return _from_shares(model, ask, name, states, add, ZERO, step("birth_death/stationary.shares"))


def _from_shares(
    model: BirthDeath,
    ask: Step,
    name: Node,
    states: Sequence[Exact],
    formula: Callable[[Sequence[Node]], Node],
    otherwise: Exact | None,
    *plan: Step,
) -> Derivation:
    """A formula in some states' shares. `otherwise` is the answer if there are no shares."""
    found = equilibrium(model.walk)
    working = worked_out(model, found)
    if not found.exists:
        last = step("birth_death/stationary.none_exists", answer=None)
        if otherwise is not None:
            line = equation(name, Value(otherwise))
            last = step("birth_death/stationary.without", line=line, answer=otherwise)
        return Derivation(ask, "number", (*working, last), labels=lambda: {"": name})

    def value_of(shares: Sequence[Exact]) -> Exact:
        return simplified(evaluate(formula([*map(Value, shares)])))

    if len(states) > 1 and any(is_any_state(model, state) for state in states):
        raise InputError("a state in letters must stand alone.")
    require_free(states[0], found.share(K))
    shares = [found.share(state) for state in states]
    answer = value_of(shares)
    sides = (formula([*map(pi, states)]), formula([*map(model.value, shares)]))
    line = concluded(model, name, answer, *sides[: 1 + (len(states) > 1)])
    known = [equation(pi(s), model.value(x)) for s, x in zip(states, shares, strict=True)]
    last = step(
        "birth_death/stationary.at_states",
        known=[each for each in known if each.left not in (name, pi(ZERO))],
        line=line,
        answer=answer,
    )

    def follows(earlier: EarlierAnswers) -> Exact:
        general = earlier.value(pi(K), found.share(K))
        return value_of(
            [
                earlier.value(pi(s), x, x if s in found.exceptions else put_in(general, {K: s}))
                for s, x in zip(states, shares, strict=True)
            ]
        )

    def shortcut(earlier: Sequence[SolvedPart]) -> list[Step] | None:
        cited = _cited(model, found, earlier)
        return [*plan, cited, last] if cited else None

    spans = [between(found.first, found.last, s) for s in states if is_any_state(model, s)]
    spans += [
        Equation(Value(model.walk.last), (Link(">", Value(state)),))
        for state in states
        if state.is_Integer and state and model.walk.last.free_symbols
    ][-1:]
    stated = [step("birth_death/ruin.assume", condition=span) for span in spans]

    def wrong_answers() -> Iterator[WrongAnswer]:
        yield WrongAnswer(UNNORMALIZED_WEIGHTS, value_of([*map(found.weight, states)]))

    return Derivation(
        ask,
        "number",
        (*plan, *working, last),
        (*stated, *_assuming(model, found)),
        wrong_answers,
        assumptions=taken_for_granted(model, found.condition, *spans),
        shortcut=shortcut,
        follows=follows,
        labels=lambda: {"": name},
    )


def _cited(model: BirthDeath, found: Equilibrium, earlier: Sequence[SolvedPart]) -> Step | None:
    line = equation(pi(K), model.value(found.share(K)))
    part = part_with(line, earlier)
    return step("earlier_parts.found", parts=[part.label], results=[line]) if part else None


@answers("mean", BirthDeath, worked_in_steps=True)
def mean(model: BirthDeath, question: Question, options: Options) -> Derivation:
    found, walk = equilibrium(model.walk), model.walk
    if not found.exists:
        raise InputError("this chain has no stationary distribution, so there is no mean to find.")
    is_finite = converges(found.ratio * K / (K - 1), walk) if walk.is_endless else True
    if is_finite not in (True, False, found.condition):
        raise InputError(f"the mean is finite only if {is_finite}. Give the symbols values.")
    answer = sympy.oo
    if is_finite:
        answer = simplified(found.total(K) / found.total())
        for point in points_for(walk, found.condition):
            verify_total(found, K, point)
    series = Call("sum", (mul([Value(K), pi(K)]), Value(K), Value(ZERO), Value(walk.last)))
    last = step(
        "birth_death/stationary.mean",
        series=series,
        weighted=model.value(found.total(K)) if is_finite else None,
        line=concluded(model, Named("mean"), answer),
        answer=answer,
    )

    def shortcut(earlier: Sequence[SolvedPart]) -> list[Step] | None:
        cited = _cited(model, found, earlier)
        return [cited, last] if cited else None

    def follows(earlier: EarlierAnswers) -> Exact | None:
        """From a student's π_k that is a geometric term, or the right one times a number."""
        own = earlier.value(pi(K), found.share(K))
        if own == found.share(K) or found.exceptions:
            return answer
        if not (ratio := simplified(own / found.share(K))).has(K):
            return simplified(ratio * answer)
        base = simplified(own.subs(K, K + 1) / own)
        if not (base.is_Rational and 0 < base < (1 if walk.is_endless else sympy.oo)):
            raise InputError("the mean of that distribution could not be worked out.")
        return HypergeometricTerm(K * own.subs(K, 0), base).total(ZERO, walk.last)

    return Derivation(
        step("birth_death/stationary.ask_mean"),
        "number",
        (*worked_out(model, found), last),
        _assuming(model, found),
        assumptions=taken_for_granted(model, found.condition),
        shortcut=shortcut,
        follows=follows,
    )
