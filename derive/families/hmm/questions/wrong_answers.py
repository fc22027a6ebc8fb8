"""What the mistakes make of a probability in a chain or an HMM."""

from collections.abc import Iterator

from derive.answers.answer_values import Answer
from derive.exact.events import Assignment, Event
from derive.exact.values import ONE, is_zero, tidy
from derive.families.markov_chain.mistakes import (
    MISSING_EMISSION,
    MOST_STEPS,
    OFF_BY_ONE_STEP,
    TRANSPOSED_MATRIX,
    transposed,
)
from derive.families.markov_chain.ngrams import WordChain
from derive.families.markov_chain.questions.timeline import Setting, joint_values
from derive.mistakes.conditioning import JOINT_AS_POSTERIOR
from derive.mistakes.mistake import Mistake, WrongAnswer
from derive.models.sequences.chain import Chain
from derive.models.sequences.forward_backward import Trellis
from derive.records import replace
from derive.solvers.posteriors import shaped
from derive.solvers.queries import Query


def wrong_probabilities(setting: Setting) -> Iterator[WrongAnswer]:
    chain, query, later = setting.chain, setting.query, setting.later
    times = [chain.time_of(variable) for variable in (*query.variables, *later)]
    if isinstance(chain, WordChain) or max(times) - setting.trellis.first > MOST_STEPS:
        return
    wrong: list[tuple[Mistake, Answer]] = []
    if max(times) > setting.trellis.first:
        wrong.append((TRANSPOSED_MATRIX, _answer(setting, transposed(chain), query, later)))
    if later:
        wrong.append((JOINT_AS_POSTERIOR, _answer(setting, chain, query, later, divided=False)))
    if observations := [v for v in chain.in_time_order(later) if not chain.is_state(v)]:
        fewer = {v: state for v, state in later.items() if v != observations[-1]}
        wrong.append((MISSING_EMISSION, _answer(setting, chain, query, fewer)))
    if not setting.origin and min(times) > chain.start:
        early = replace(chain, start=chain.start + 1)
        wrong.append((OFF_BY_ONE_STEP, _answer(setting, early, query, later)))
    elif len(times) == 1 and times[0] > setting.trellis.first + 1:
        wrong.append((OFF_BY_ONE_STEP, _answer(setting, chain, _earlier(chain, query), {})))
    yield from (WrongAnswer(mistake, answer) for mistake, answer in wrong if answer is not None)


def _earlier(chain: Chain, query: Query) -> Query:
    (target,) = query.targets
    variables = chain.variables_at(chain.time_of(target.variable) - 1)
    return Query((Event(variables[0 if chain.is_state(target.variable) else 1], target.state),))


def _answer(
    setting: Setting, chain: Chain, query: Query, known: Assignment, divided: bool = True
) -> Answer:
    joints = joint_values(Trellis(chain, {**known, **query.fixed}, setting.origin), query)
    total = Trellis(chain, known, setting.origin).total() if known and divided else ONE
    if is_zero(total):
        return None
    return shaped(query, lambda case: tidy(joints[tuple(case.values())] / total))
