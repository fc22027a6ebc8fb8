"""forward(…), backward(…) and viterbi(…): one column of a recursion or several, unscaled."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from derive.answers.answer_values import Answer
from derive.errors import InputError
from derive.exact.events import Assignment
from derive.exact.expressions import Named, Node, equation, integer, result
from derive.exact.values import ZERO, Exact
from derive.families.hmm.questions.forward_backward import (
    backward_steps,
    forward_steps,
    indexed,
    summary,
    swept,
)
from derive.families.hmm.questions.time_tables import read_times, tabulated
from derive.families.hmm.questions.viterbi import recursion
from derive.families.markov_chain.mistakes import (
    MISSING_EMISSION,
    MOST_STEPS,
    TRANSPOSED_MATRIX,
    transposed,
)
from derive.families.markov_chain.questions.timeline import Setting, Values, timing
from derive.mistakes.mistake import WrongAnswer
from derive.mistakes.summing import SUM_FOR_MAXIMUM
from derive.models.sequences.chain import Chain, Hmm
from derive.models.sequences.forward_backward import backward_values, forward_values
from derive.models.sequences.viterbi import Decoder, viterbi_values
from derive.records import replace
from derive.solvers.derivation import Derivation, Step, step
from derive.solvers.posteriors import answer_kind, shaped
from derive.solvers.questions import Question
from derive.solvers.registry import Options, answers

_VALUES: dict[str, Callable[[Chain, Assignment, int], dict[str, Exact]]] = {
    "alpha": forward_values,
    "beta": backward_values,
    "delta": viterbi_values,
}


@answers("forward(X2 | E1:2=u v)", Hmm, events=True)
def forward(hmm: Hmm, question: Question, options: Options) -> Derivation:
    setting, times = read_times(hmm, question)
    sweep = swept(setting.trellis, setting.trellis.forward(times[-1]))
    steps = forward_steps(setting, sweep)
    return _derivation(setting, "alpha", times, steps, setting.trellis.nonzero(sweep.last))


@answers("backward(X1 | E1:2=u v)", Hmm, events=True)
def backward(hmm: Hmm, question: Question, options: Options) -> Derivation:
    setting, times = read_times(hmm, question)
    sweep = swept(setting.trellis, setting.trellis.backward(times[0]))
    steps = backward_steps(setting, sweep, hmm.states)
    return _derivation(setting, "beta", times, steps, setting.trellis.nonzero(sweep.last))


@answers("viterbi(X2 | E1:2=u v)", Hmm, events=True)
def viterbi(hmm: Hmm, question: Question, options: Options) -> Derivation:
    setting, times = read_times(hmm, question)
    time, first = times[-1], min([times[-1], *map(hmm.time_of, setting.later)])
    if times[0] < first:
        raise InputError(f"a path begins with the first observation, so start at time {first}.")
    so_far = replace(
        setting, later={v: s for v, s in setting.later.items() if hmm.time_of(v) <= time}
    )
    decoder = Decoder(so_far.trellis, [hmm.state_at(t) for t in range(first, time + 1)])
    steps = recursion(so_far, decoder) or [summary(setting, "viterbi", time - first)]
    return _derivation(setting, "delta", times, steps, decoder.values(decoder.stages[time - first]))


def _derivation(
    setting: Setting, letter: str, times: Sequence[int], steps: Sequence[Step], values: Values
) -> Derivation:
    """`values` are those with which the steps end."""
    chain, query, time = setting.chain, setting.query, times[0]
    first = chain.state_at(min([time, *map(chain.time_of, setting.later)]))
    path = {"first": first, "summed": chain.time_of(first) > chain.start}
    conventions = (
        *timing(chain, uses_initial=letter != "beta"),
        step(f"hmm/conventions.{letter}", **(path if letter == "delta" else {})),
    )

    def ask(names: Sequence[Node]) -> Step:
        return step(
            "hmm/recursions.ask", letter=letter, names=names, evidence=query.in_full().given
        )

    if times[1:]:
        rows = {t: Named(letter, (integer(t),)) for t in times}

        def column(model: Chain, time: int) -> Values:
            return _VALUES[letter](model, setting.later, time)

        return tabulated(setting, rows, column, ask([*rows.values()]), steps, conventions)
    states = [state for case in query.cases() for state in case.values()]
    names = [indexed(letter)(time, state) for state in states]
    lines = [
        equation(name, *result(values.get(state, ZERO), chain.decimal))
        for name, state in zip(names, states, strict=True)
    ]
    return Derivation(
        ask(names),
        answer_kind(query),
        (
            *steps,
            step("hmm/recursions.result", lines=lines, answer=_shaped(setting, values)),
        ),
        conventions,
        partial(_wrong_answers, setting, letter, time),
        labels=lambda: dict(zip(map(query.key, query.cases()), names, strict=True)),
    )


def _shaped(setting: Setting, values: Values) -> Answer:
    return shaped(setting.query, lambda case: values.get(next(iter(case.values())), ZERO))


def _wrong_answers(setting: Setting, letter: str, time: int) -> Iterator[WrongAnswer]:
    chain, known, values = setting.chain, setting.later, _VALUES[letter]
    steps = setting.trellis.last - time if letter == "beta" else time - chain.start
    if steps > MOST_STEPS:
        return
    if steps > 0:
        yield WrongAnswer(
            TRANSPOSED_MATRIX, _shaped(setting, values(transposed(chain), known, time))
        )
    nearest = setting.observation(time + 1 if letter == "beta" else time)
    if nearest and letter != "delta":
        fewer = {v: state for v, state in known.items() if v != nearest.variable}
        yield WrongAnswer(MISSING_EMISSION, _shaped(setting, values(chain, fewer, time)))
    if letter == "delta" and setting.until(time - 1):
        yield WrongAnswer(SUM_FOR_MAXIMUM, _shaped(setting, forward_values(chain, known, time)))
