"""One variable, given only its past: predict, weight and normalize, one time after another.

Russell and Norvig (3rd ed.), §15.2.1.
"""

from collections.abc import Iterator, Mapping, Sequence

import sympy

from derive.exact.events import Assignment, Event, Variable
from derive.exact.expressions import Frac, Node, Prob, add, equation, mul, summed
from derive.exact.values import ZERO, Exact, exact_sum, tidy
from derive.families.hmm.questions.forward_backward import (
    MOST_COLUMNS_SHOWN,
    MOST_STATES_SHOWN,
    arrivals,
    emission,
    summary,
    swept,
    worked,
)
from derive.families.markov_chain.questions.timeline import Setting, Values
from derive.models.sequences.chain import Hmm
from derive.models.sequences.forward_backward import TrellisColumn
from derive.records import replace
from derive.solvers.derivation import Lazy, Step, step
from derive.solvers.posteriors import ByCase, conclusion, is_printable


def filtered(setting: Setting, time: int, only: str | None = None) -> tuple[list[Step], Values]:
    """P(the state at this time | the evidence up to it), and the steps that lead there.

    If `only` one state is wanted, the last step leaves out the others where it can.
    """
    trellis = setting.trellis
    sweep = swept(trellis, trellis.forward(time))
    belief = _normalised(setting, sweep.last)
    if sweep.shown is None:
        recursion = "filtering" if setting.later else "prediction"
        return [summary(setting, recursion, time - trellis.first)], belief
    return list(_steps(setting, sweep.shown, only)), belief


def _before_the_latest(setting: Setting, target: Variable) -> tuple[ByCase | None, Sequence[Event]]:
    """The predicted belief about a state, and the observation that then moved it."""
    time = setting.chain.time_of(target)
    news = setting.between(time, time)
    if not news or time - setting.trellis.first > MOST_COLUMNS_SHOWN:
        return None, ()

    def predicted() -> ByCase:
        earlier = {v: s for v, s in setting.later.items() if setting.chain.time_of(v) < time}
        belief = filtered(replace(setting, later=earlier), time)[1]
        return {(state,): belief.get(state, ZERO) for state in target.states}

    return Lazy(predicted), news


def _observation_terms(setting: Setting, belief: Values, case: Assignment) -> list[Node]:
    """P(observation | evidence) as a sum over the state that emits it."""
    ((variable, seen),) = case.items()
    chain, time = setting.chain, setting.chain.time_of(variable)
    states = [state for state in belief if seen in chain.emitted(state)]
    if setting.origin and setting.origin[0] == time:
        return []
    symbols = (
        mul([setting.prob([at], setting.until(time)), Prob((Event(variable, seen),), (at,))])
        for at in (setting.at(time, state) for state in states)
    )
    numbers = (mul(map(setting.value, (belief[s], chain.emitted(s)[seen]))) for s in states)
    return [add(symbols), add(numbers)]


def _normalised(setting: Setting, column: TrellisColumn) -> Values:
    values = setting.trellis.nonzero(column)
    return _shares(values, setting.trellis.summed(column)) if setting.later else values


def _shares(values: Values, total: Exact) -> Values:
    return {state: tidy(value / total) for state, value in values.items()}


def _steps(setting: Setting, shown: Mapping[int, Values], only: str | None) -> Iterator[Step]:
    chain = setting.chain
    first, *times = shown
    belief = {setting.origin[1]: sympy.S.One} if setting.origin else chain.opening
    if not (setting.origin or times or setting.later):
        start = [
            equation(Prob((setting.at(first, s),)), setting.value(p)) for s, p in belief.items()
        ]
        yield step("hmm/filtering.start", lines=start)
    spelt: set[str] = set()
    for time in (first, *times):
        if time > first:
            before, belief = belief, _predicted(setting, belief)
            is_last = time == times[-1] and not setting.observation(time)
            wanted = {only: belief[only]} if is_last and only and only in belief else belief
            yield _prediction(setting, time, before, wanted, "predict" not in spelt)
            spelt |= set() if setting.origin and time == first + 1 else {"predict"}
        if setting.observation(time):
            updated = _shares(shown[time], tidy(exact_sum(shown[time].values())))
            yield _update(setting, time, belief, updated, "update" not in spelt)
            belief = updated
            spelt.add("update")


def _predicted(setting: Setting, belief: Values) -> Values:
    chain = setting.chain
    totals = {
        t: tidy(exact_sum(p * chain.entry(s, t) for s, p in belief.items())) for t in chain.states
    }
    return {state: total for state, total in totals.items() if total != 0}


def _prediction(setting: Setting, time: int, before: Values, after: Values, spelt: bool) -> Step:
    seen = setting.until(time - 1)

    def name(at: int, state: str) -> Node:
        return setting.prob([setting.at(at, state)], seen)

    lines: list[Node] = []
    for state, value in after.items():
        symbols, numbers = arrivals(setting, time, state, before, name)
        formula = None
        if spelt and not lines:
            formula = (
                add(symbols) if len(symbols) == 1 else _over_the_state_before(setting, time, state)
            )
        lines.append(worked(name(time, state), formula, add(numbers), setting.value(value)))
    return step(
        "hmm/filtering.predict",
        variable=setting.chain.state_at(time),
        lines=lines,
        row=setting.base[-1] if setting.origin and time == setting.origin[0] + 1 else None,
        explained=spelt,
        observes=isinstance(setting.chain, Hmm),
    )


def _over_the_state_before(setting: Setting, time: int, state: str) -> Node:
    before = Event(setting.chain.state_at(time - 1), bound=True)
    move = Prob((setting.at(time, state),), (before,))
    return summed([before.variable], mul([setting.prob([before], setting.until(time - 1)), move]))


def _update(setting: Setting, time: int, prior: Values, posterior: Values, spelt: bool) -> Step:
    earlier, seen = setting.until(time - 1), setting.between(time, time)
    weighted = {}
    lines: list[Node] = []
    for state, share in prior.items():
        at = setting.at(time, state)
        symbols, numbers = emission(setting, time, state)
        weight = setting.chain.emitted(state).get(seen[0].state or "", ZERO)
        weighted[state] = setting.value(tidy(weight * share))
        formula = mul([*symbols, setting.prob([at], earlier)]) if spelt and not lines else None
        product = mul([*numbers, setting.value(share)])
        lines.append(worked(setting.prob([at, *seen], earlier), formula, product, weighted[state]))
    total = setting.value(tidy(exact_sum(value.exact for value in weighted.values())))
    shares = [
        equation(
            setting.prob([setting.at(time, state)], setting.until(time)),
            Frac(weighted[state], total),
            setting.value(share),
        )
        for state, share in posterior.items()
    ]
    return step(
        "hmm/filtering.update",
        seen=seen,
        weights=lines,
        total=equation(setting.prob(seen, earlier), add(weighted.values()), total),
        shares=shares,
    )


def filtering_steps(setting: Setting, target: Variable) -> list[Step]:
    chain = setting.chain
    only = setting.query.fixed.get(target) if chain.is_state(target) else None
    steps, belief = filtered(setting, chain.time_of(target), only)
    if chain.is_state(target):
        values: ByCase = {(s,): ZERO for s in target.states} | {
            (chain.shown_as(s),): p for s, p in belief.items()
        }
        prior, news = _before_the_latest(setting, target)
        return [*steps, conclusion(setting.query, values, chain.decimal, prior=prior, news=news)]
    values = {
        (seen,): tidy(exact_sum(p * chain.emitted(s).get(seen, ZERO) for s, p in belief.items()))
        for seen in target.states
    }
    short = len(belief) <= MOST_STATES_SHOWN and all(map(is_printable, belief.values()))
    return [
        *steps,
        step("hmm/filtering.observe", variable=target),
        conclusion(
            setting.query,
            values,
            chain.decimal,
            lambda case: _observation_terms(setting, belief, case) if short else [],
        ),
    ]
