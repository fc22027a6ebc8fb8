"""likelihood and log-likelihood: of a model's data, or of one record that the question gives."""

from collections.abc import Iterator
from functools import partial

import sympy

from derive.errors import InputError
from derive.exact.events import as_events
from derive.exact.expressions import (
    Value,
    result,
)
from derive.exact.values import Exact
from derive.families.bayes_net.questions.likelihood_working import (
    LOG_LIKELIHOOD,
    continued,
    likelihood_name,
    likelihood_steps,
    log_line,
)
from derive.mistakes.learning import REPEATS_IGNORED
from derive.mistakes.mistake import WrongAnswer
from derive.models.likelihood import Likelihood, Powers, logarithm, product
from derive.models.model import Model
from derive.records import replace
from derive.solvers.derivation import Derivation, Step, step
from derive.solvers.earlier_answers import EarlierAnswers
from derive.solvers.likelihoods import likelihood_asked, record_in
from derive.solvers.questions import Question
from derive.solvers.registry import Options, answers, misshapen

WITH_DATA = ("bayes-net", "naive-bayes", "markov-chain", "hmm")
_MOST_SYMBOLS_NAMED = 6  # in the question


@answers("likelihood(A=true, B=false)", *WITH_DATA, worked_in_steps=True)
def likelihood(model: Model, question: Question, options: Options) -> Derivation:
    found = _of_data(model, question)
    name, value = likelihood_name(model), found.value
    *working, last = likelihood_steps(found, value)
    return Derivation(
        step("likelihood.ask", name=name, is_log=False, **asked_about(found, question)),
        "number",
        (*working, last.with_facts(is_answer=True, answer=value)),
        likelihood_conventions(found, is_asked=True),
        lambda: [WrongAnswer(REPEATS_IGNORED, product(once)) for once in each_once(found)],
        labels=lambda: {"": name},
    )


@answers("log-likelihood(A=true, B=false)", *WITH_DATA, worked_in_steps=True)
def log_likelihood(model: Model, question: Question, options: Options) -> Derivation:
    found = _of_data(model, question)
    value = found.log
    line = log_line(found, LOG_LIKELIHOOD)
    if value.is_number and value.is_finite:
        line = replace(line, links=(*line.links, *(x for x in result(value) if x.sign == "≈")))
    last = step("likelihood.log", line=line, is_answer=True, answer=value)

    def follows(earlier: EarlierAnswers) -> Exact:
        own = own_powers(found, earlier)
        return value if own is found.powers else logarithm(own)

    return Derivation(
        step("likelihood.ask", name=LOG_LIKELIHOOD, is_log=True, **asked_about(found, question)),
        "number",
        (*likelihood_steps(found), last),
        likelihood_conventions(found, is_asked=True),
        lambda: [WrongAnswer(REPEATS_IGNORED, logarithm(once)) for once in each_once(found)],
        shortcut=partial(continued, found, question, last, ()),
        follows=follows,
        labels=lambda: {"": LOG_LIKELIHOOD},
    )


def _of_data(model: Model, question: Question) -> Likelihood:
    if question.items and question.given:
        raise misshapen(model, question)
    return likelihood_asked(model, question)


def asked_about(found: Likelihood, question: Question) -> dict[str, object]:
    are_named = len(found.symbols) <= _MOST_SYMBOLS_NAMED and not found.model.blanks
    return {
        "record": as_events(found.records[0].states) if record_in(question) else (),
        "symbols": [Value(symbol) for symbol in found.symbols if are_named],
    }


def likelihood_conventions(found: Likelihood, is_asked: bool) -> tuple[Step, ...]:
    records = found.records
    stated = {
        "first_state": any(record.given for record in records),
        "joint": found.model.kind == "naive-bayes" and is_asked,
        "in_order": is_asked and any(record.times > 1 for record in records),
    }
    return tuple(step(f"likelihood.{rule}") for rule, is_used in stated.items() if is_used)


def each_once(found: Likelihood) -> Iterator[Powers]:
    if any(record.times > 1 for record in found.records):
        yield found.counted(dict.fromkeys(found.records, 1))


def own_powers(found: Likelihood, earlier: EarlierAnswers) -> Powers:
    """The likelihood as a student found it, or its logarithm, in an earlier part."""
    if (own := earlier.answer(found.log)) != found.log:
        terms = (term.as_coeff_Mul() for term in own.as_ordered_terms())
        logs = {log.args[0]: n for n, log in terms if isinstance(log, sympy.log) and n.is_Integer}
        if logarithm(logs) != own:
            raise InputError("the log-likelihood is no sum of counts times logarithms.")
        return found.factored({factor: int(n) for factor, n in logs.items()})
    if (value := _if_short(found)) is not None and (own := earlier.answer(value)) != value:
        return found.factored({own: 1})
    return found.powers


def _if_short(found: Likelihood) -> Exact | None:
    try:
        return found.value
    except InputError:
        return None
