"""map(…) and decode(…): the likeliest path of a chain or an HMM, with every tie."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from derive.answers.answer_values import MOST_TIES_LISTED
from derive.errors import InputError
from derive.exact.events import Assignment, as_events
from derive.exact.expressions import Frac, equation, result
from derive.exact.values import ONE, Exact, tidy
from derive.families.hmm.questions.forward_backward import likelihood
from derive.families.hmm.questions.viterbi import retraced, viterbi_steps
from derive.families.markov_chain.mistakes import MOST_STEPS, TRANSPOSED_MATRIX, transposed
from derive.families.markov_chain.ngrams import WordChain
from derive.families.markov_chain.questions.arguments import CHAINS
from derive.families.markov_chain.questions.timeline import (
    LONGEST_RUN_SPELT,
    Setting,
    setting_for,
    with_observations_named,
)
from derive.mistakes.conditioning import JOINT_AS_POSTERIOR
from derive.mistakes.mistake import WrongAnswer
from derive.models.sequences.chain import Chain
from derive.models.sequences.forward_backward import Trellis
from derive.models.sequences.viterbi import Decoder
from derive.records import replace
from derive.solvers.derivation import Derivation, Step, step
from derive.solvers.posteriors import best_answer, is_printable
from derive.solvers.queries import read_query
from derive.solvers.questions import Question
from derive.solvers.registry import Options, answers


@answers("map(X1:3 | X0=a)", *CHAINS, events=True)
def likeliest(chain: Chain, question: Question, options: Options) -> Derivation:
    setting, decoder, best = _decoded(chain, question)
    steps = [*setting.screening(), *viterbi_steps(setting, decoder, best)]
    total = ONE
    if setting.later:
        below, total = likelihood(setting, spelt=False)
        steps += [step("hmm/viterbi.denominator"), *below]
    steps.append(_result(setting, decoder, best, total))
    shown = setting.query.in_full()
    return Derivation(
        step("hmm/viterbi.ask", targets=shown.events, evidence=shown.given),
        "best",
        tuple(with_observations_named(setting, steps)),
        _conventions(setting),
        partial(_wrong_answers, setting, best, decoder.joint),
    )


@answers("decode(X1:3 | E1:3=u v u)", "hmm", events=True)
def decode(chain: Chain, question: Question, options: Options) -> Derivation:
    """As map(…), but with the path's joint probability, which needs no forward pass."""
    setting, decoder, best = _decoded(chain, question)
    query = setting.query
    if not query.evidence or any(map(chain.is_state, query.observed)):
        raise InputError("decode(…) is given observations only. Ask map(…) about known states.")
    joint, count = decoder.joint, decoder.count()
    lines = [
        equation(setting.prob([*as_events(case), *query.evidence]), *result(joint, chain.decimal))
        for case in (best if len(best[0]) <= LONGEST_RUN_SPELT else ())
    ]
    last = step(
        "hmm/viterbi.result",
        lines=lines,
        paths=[] if lines else [list(best[0].values())],
        count=count,
        chance=joint,
        answer=best_answer(best, joint, count),
    )
    shown = query.in_full()
    return Derivation(
        step("hmm/viterbi.ask_path", targets=shown.events, evidence=shown.given),
        "best",
        tuple(with_observations_named(setting, [*viterbi_steps(setting, decoder, best), last])),
        (*_conventions(setting), step("hmm/conventions.joint")),
        partial(_wrong_paths, setting, len(best[0])),
        follows=partial(retraced, setting, decoder),
    )


def _decoded(chain: Chain, question: Question) -> tuple[Setting, Decoder, list[Assignment]]:
    query = read_query(chain, question)
    if query.fixed:
        raise InputError(
            f"{question.name}(…) finds the states before the bar. "
            "Put those that are known after it."
        )
    setting = setting_for(chain, query)
    decoder = _decoder(setting, chain, setting.later)
    best = (query.observed | case for case in islice(decoder.best_cases(), MOST_TIES_LISTED))
    return setting, decoder, [{v: case[v] for v in query.variables} for case in best]


def _conventions(setting: Setting) -> tuple[Step, ...]:
    jointly = step("markov_chain/conventions.jointly", count=len(setting.query.targets))
    return (*setting.conventions(), jointly)


def _decoder(setting: Setting, chain: Chain, known: Assignment) -> Decoder:
    settled = setting.query.observed.keys() - known.keys()
    targets = [variable for variable in setting.query.variables if variable not in settled]
    return Decoder(Trellis(chain, known, setting.origin), targets)


def _result(setting: Setting, decoder: Decoder, best: Sequence[Assignment], total: Exact) -> Step:
    joint, count = decoder.joint, decoder.count()
    chance = tidy(joint / total)
    short = bool(setting.later) and is_printable(joint) and is_printable(total)
    working = [Frac(setting.value(joint), setting.value(total))] if short else []
    lines = [
        equation(setting.query.posterior(case), *working, *result(chance, setting.chain.decimal))
        for case in (best if len(best[0]) <= LONGEST_RUN_SPELT else ())
    ]
    return step(
        "hmm/viterbi.result",
        lines=lines,
        paths=[] if lines else [list(case.values()) for case in best[:1]],
        count=count,
        chance=chance,
        answer=best_answer(best, chance, count),
    )


def _wrong_paths(setting: Setting, length: int) -> Iterator[WrongAnswer]:
    if 1 < length <= MOST_STEPS:
        wrong = _decoder(setting, transposed(setting.chain), setting.later)
        if cases := list(islice(wrong.best_cases(), MOST_TIES_LISTED)):
            yield WrongAnswer(TRANSPOSED_MATRIX, best_answer(cases, wrong.joint, wrong.count()))


def _wrong_answers(
    setting: Setting, best: Sequence[Assignment], joint: Exact
) -> Iterator[WrongAnswer]:
    chain = setting.chain
    if isinstance(chain, WordChain) or len(best[0]) > MOST_STEPS:
        return
    if setting.later:
        yield WrongAnswer(JOINT_AS_POSTERIOR, best_answer(best, joint, len(best)))
    wrong = _decoder(setting, transposed(chain), setting.later)
    total = replace(setting, chain=transposed(chain)).trellis.total() if setting.later else ONE
    if wrong.count() and len(best[0]) > 1:
        cases = list(islice(wrong.best_cases(), MOST_TIES_LISTED))
        yield WrongAnswer(
            TRANSPOSED_MATRIX, best_answer(cases, tidy(wrong.joint / total), wrong.count())
        )
