"""A value for each state at each of several times, as one table: filter(…) and smooth(…).

forward(…), backward(…) and viterbi(…) end in the same table when they are given a range.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import TypeAlias

from derive.errors import InputError
from derive.exact.events import Event, as_events
from derive.exact.expressions import Node, State, equation, result
from derive.exact.values import ZERO, Exact, exact_sum, tidy
from derive.families.hmm.questions.filtering import filtered
from derive.families.hmm.questions.forward_backward import summary
from derive.families.hmm.questions.smoothing import smoothed_in_turn
from derive.families.markov_chain.mistakes import MOST_STEPS, TRANSPOSED_MATRIX, transposed
from derive.families.markov_chain.questions.timeline import (
    Setting,
    Values,
    setting_for,
    with_observations_named,
)
from derive.mistakes.conditioning import JOINT_AS_POSTERIOR
from derive.mistakes.learning import FORWARD_ONLY
from derive.mistakes.mistake import Mistake, WrongAnswer
from derive.models.sequences.chain import Chain, Hmm
from derive.models.sequences.forward_backward import backward_values, forward_values
from derive.records import replace
from derive.solvers.derivation import Derivation, Step, step
from derive.solvers.queries import read_query
from derive.solvers.questions import Question
from derive.solvers.registry import Options, answers, misshapen

MOST_TIMES = 100

Column: TypeAlias = Callable[[Chain, int], Values]  # the values at one time


def read_times(hmm: Hmm, question: Question) -> tuple[Setting, list[int]]:
    """The times of the states that are asked about, in order."""
    query = read_query(hmm, question)
    is_range = len(query.targets) > 1
    if not (all(map(hmm.is_state, query.variables)) and query.evidence):
        raise misshapen(hmm, question)
    if is_range and query.fixed:
        raise InputError(f"over several times, {question.name}(…) gives every state. Name none.")
    if any(map(hmm.is_state, query.observed)):
        raise InputError(
            f"{question.name}(…) is given observations only. Ask P(…) about known states."
        )
    if len(query.targets) > MOST_TIMES:
        raise InputError(f"{question.name}(…) takes {MOST_TIMES} times at most.")
    return setting_for(hmm, query), sorted(map(hmm.time_of, query.variables))


def tabulated(
    setting: Setting,
    names: Mapping[int, Node],
    column: Column,
    ask: Step,
    steps: Sequence[Step],
    conventions: tuple[Step, ...],
    mistakes: Mapping[Mistake, Column] = {},
) -> Derivation:
    """`names` has what each time's row is called."""
    chain = setting.chain

    def table(of: Column, model: Chain = chain) -> dict[str, dict[str, Exact]]:
        rows = {chain.state_at(time).name: of(model, time) for time in names}
        return {key: {s: row.get(s, ZERO) for s in chain.states} for key, row in rows.items()}

    def cell(value: Exact) -> Node:
        first, *rest = result(value, chain.decimal)
        return equation(first.right, *rest) if rest else first.right

    def wrong_answers() -> Iterator[WrongAnswer]:
        if max(*names, setting.trellis.last) - chain.start <= MOST_STEPS:
            yield WrongAnswer(TRANSPOSED_MATRIX, table(column, transposed(chain)))
            yield from (WrongAnswer(mistake, table(of)) for mistake, of in mistakes.items())

    answer = table(column)
    rows = zip(names.values(), answer.values(), strict=True)
    last = step(
        "hmm/recursions.by_time",
        states=[*map(State, chain.states)],
        rows=[[name, *map(cell, row.values())] for name, row in rows],
        answer=answer,
    )
    labels = dict(zip(answer, names.values(), strict=True))
    return Derivation(ask, "table", (*steps, last), conventions, wrong_answers, labels=labels.copy)


@answers("filter(X1:2 | E1:2=u v)", Hmm, events=True)
def filter_each(hmm: Hmm, question: Question, options: Options) -> Derivation:
    setting, times = _read_posteriors(hmm, question)
    names = {t: setting.prob([Event(hmm.state_at(t))], setting.until(t)) for t in times}
    return tabulated(
        setting,
        names,
        partial(_filtered, setting),
        _ask(setting, times, smoothed=False),
        filtered(setting, times[-1])[0],
        setting.conventions(),
        {JOINT_AS_POSTERIOR: lambda chain, time: forward_values(chain, setting.later, time)},
    )


@answers("smooth(X1:2 | E1:2=u v)", Hmm, events=True)
def smooth_each(hmm: Hmm, question: Question, options: Options) -> Derivation:
    setting, times = _read_posteriors(hmm, question)
    evidence = as_events(setting.later)
    span = max(times[-1], setting.trellis.last) - hmm.start
    steps = smoothed_in_turn(setting, times) or [summary(setting, "smoothing", span)]
    derivation = tabulated(
        setting,
        {time: setting.prob([Event(hmm.state_at(time))], evidence) for time in times},
        partial(_smoothed, setting),
        _ask(setting, times, smoothed=True),
        steps,
        setting.conventions(),
        {FORWARD_ONLY: partial(_filtered, setting)},
    )
    return replace(derivation, steps=tuple(with_observations_named(setting, derivation.steps)))


def _read_posteriors(hmm: Hmm, question: Question) -> tuple[Setting, list[int]]:
    setting, times = read_times(hmm, question)
    if setting.query.fixed:
        raise InputError(f"{question.name}(…) gives every state. For one, ask P(…).")
    return setting, times


def _ask(setting: Setting, times: Sequence[int], smoothed: bool) -> Step:
    asked = setting.query.in_full()
    return step(
        "hmm/recursions.ask_posteriors",
        variables=asked.events,
        several=len(times) > 1,
        evidence=asked.given,
        smoothed=smoothed,
    )


def _filtered(setting: Setting, chain: Chain, time: int) -> Values:
    return _normalised(forward_values(chain, setting.later, time))


def _smoothed(setting: Setting, chain: Chain, time: int) -> Values:
    betas = backward_values(chain, setting.later, time)
    alphas = forward_values(chain, setting.later, time)
    return _normalised({state: alpha * betas.get(state, ZERO) for state, alpha in alphas.items()})


def _normalised(values: Values) -> Values:
    total = tidy(exact_sum(values.values()))
    return {state: tidy(value / total) for state, value in values.items() if total != 0}
