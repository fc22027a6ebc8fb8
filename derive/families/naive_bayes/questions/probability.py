"""P(…) and map(…) in a classifier."""

from collections.abc import Iterator, Mapping
from functools import partial

from derive.answers.answer_values import MOST_TIES_LISTED, Answer
from derive.errors import InputError
from derive.exact.events import as_events
from derive.exact.expressions import Value, equation
from derive.exact.values import Exact, exact_sum
from derive.families.naive_bayes.features import Gaussian, TextFeature
from derive.families.naive_bayes.mistakes import miscounted, wrong_scores
from derive.families.naive_bayes.model import NaiveBayes
from derive.families.naive_bayes.questions import scoring
from derive.families.naive_bayes.questions.classifier_query import ClassifierQuery, is_plain, share
from derive.families.naive_bayes.questions.conventions import conventions_for
from derive.families.naive_bayes.questions.scoring import in_shorthand
from derive.mistakes.conditioning import JOINT_AS_POSTERIOR, REVERSED_CONDITIONAL
from derive.mistakes.mistake import WrongAnswer
from derive.models.networks.network import network_for
from derive.records import replace
from derive.solvers.comparing import largest
from derive.solvers.derivation import Derivation, Step, step
from derive.solvers.em_steps import fits_page
from derive.solvers.posteriors import (
    MOST_RESULTS_SHOWN,
    MOST_TERMS_WRITTEN_OUT,
    answer_kind,
    best_answer,
    by_case,
    conclusion,
    is_short,
    overlaps,
    shaped,
    wrong_normalisings,
)
from derive.solvers.queries import Query, read_query
from derive.solvers.questions import Question
from derive.solvers.registry import (
    INFERENCE_METHODS,
    Options,
    answers,
    misshapen,
    question_type,
    takes_no_method,
)


@answers(
    "P(play | outlook=sunny)",
    NaiveBayes,
    events=True,
    methods=INFERENCE_METHODS,
    worked_in_steps=True,
)
def probability(model: NaiveBayes, question: Question, options: Options) -> Derivation:
    query = read_query(model, question)
    if options.method or options.order:
        return _as_network(model, query, question, options)
    conditional = ClassifierQuery(model, query)
    return Derivation(
        step("posterior.ask", query=query.posterior(), free=query.free),
        answer_kind(query),
        in_shorthand(model, query.evidence, [*conditional.steps(), _conclusion(conditional)]),
        conventions_for(model, [*query.variables, *query.observed]),
        partial(_wrong_answers, conditional),
        labels=query.labels,
    )


@answers("map(play | outlook=sunny)", NaiveBayes, events=True, methods=INFERENCE_METHODS)
def most_probable(model: NaiveBayes, question: Question, options: Options) -> Derivation:
    query = read_query(model, question)
    if query.fixed:
        raise misshapen(model, question)
    if overlaps(query):
        raise InputError("a variable cannot be on both sides of the bar in map(…).")
    if options.method or options.order:
        return _as_network(model, query, question, options)
    conditional = ClassifierQuery(model, query)
    cases = conditional.cases
    joints = {n: exact_sum(conditional.parts(case).values()) for n, case in enumerate(cases)}
    best = [cases[n] for n in largest(joints)]
    value = conditional.value(best[0])
    compared = cases if len(cases) <= MOST_TERMS_WRITTEN_OUT else best[:1]
    last = step(
        "naive_bayes/probability.best",
        equations=[conditional.result(case, conditional.value(case)) for case in compared],
        cases=len(cases),
        best=[as_events(case) for case in best[:MOST_TIES_LISTED]],
        ties=len(best),
        value=scoring.figure(value, model.decimal),
        is_exact=isinstance(scoring.figure(value, model.decimal), Value),
        answer=best_answer(best, value, len(best)),
    )
    return Derivation(
        step("naive_bayes/probability.ask_best", variables=query.free, evidence=query.evidence),
        "best",
        in_shorthand(model, query.evidence, [*conditional.steps(), last]),
        conventions_for(model, [*query.variables, *query.observed]),
    )


def _as_network(
    model: NaiveBayes, query: Query, question: Question, options: Options
) -> Derivation:
    """A method or an order asks for the working of a network, which needs tables."""
    variables = [*query.variables, *query.observed]
    network = network_for(model, variables)
    if network is None:
        raise takes_no_method(question)
    scoring.refuse_impossible(model, query.observed)
    derivation = question_type(network, question).solver(network, question, options)
    return replace(
        derivation, conventions=derivation.conventions + conventions_for(model, variables)
    )


def _is_quotable(value: Exact) -> bool:
    return fits_page(value) if value.is_Rational else is_short(value)


def _conclusion(conditional: ClassifierQuery) -> Step:
    model, query, cases = conditional.model, conditional.query, conditional.cases
    values = {tuple(case.values()): conditional.value(case) for case in cases}
    discrete = all(variable.states for variable in query.variables)
    plain = is_plain(conditional.scores.values()) and not conditional.in_decimals
    if discrete and plain and all(map(is_short, values.values())):
        prior = None
        if conditional.classifies and query.evidence:
            prior = by_case([model.target], model.prior.table.entries())
        return conclusion(query, values, model.decimal, conditional.working, prior)
    shown = list(zip(cases, values.values(), strict=True))[:MOST_RESULTS_SHOWN]
    features = [model.features.get(variable) for variable in query.variables]
    return step(
        "naive_bayes/probability.result",
        results=[conditional.result(case, value) for case, value in shown],
        exactly=[
            equation(query.posterior(case), Value(value))
            for case, value in shown
            if conditional.in_decimals and _is_quotable(value) and not value.is_Integer
        ],
        left_out=len(cases) - len(shown),
        rounded=not all(is_short(value) or value.free_symbols for _, value in shown),
        density=any(isinstance(feature, Gaussian) for feature in features),
        sequence=any(
            isinstance(feature, TextFeature) and not feature.bernoulli for feature in features
        ),
        answer=shaped(query, lambda case: values[tuple(case.values())]),
    )


def _wrong_answers(conditional: ClassifierQuery) -> Iterator[WrongAnswer]:
    model, query, observed = conditional.model, conditional.query, conditional.observed
    if conditional.classifies and observed:
        yield from _posterior_wrong_answers(conditional)
    elif model.target in observed and not query.free:
        label, case = observed[model.target], query.fixed
        terms = {c: model.likelihood_terms(case, c) for c in model.classes}
        yield from (
            WrongAnswer(mistake, wrong[label]) for mistake, wrong in miscounted(model, terms)
        )
        scores = {c: model.score(case, c) for c in model.classes}
        if scores[label] != 0 and all(variable.states for variable in case):
            yield WrongAnswer(JOINT_AS_POSTERIOR, scores[label])
            yield WrongAnswer(REVERSED_CONDITIONAL, _posterior(scores, label))


def _posterior_wrong_answers(conditional: ClassifierQuery) -> Iterator[WrongAnswer]:
    model, query, scores = conditional.model, conditional.query, conditional.scores
    if is_plain(scores.values()):
        yield from wrong_normalisings(model, query, by_case([model.target], scores.values()))
    else:
        yield WrongAnswer(JOINT_AS_POSTERIOR, shaped(query, lambda c: scores[c[model.target]]))
    terms = {label: model.score_terms(query.observed, label) for label in model.classes}
    likelihoods = {label: model.likelihood(query.observed, label) for label in model.classes}
    yield WrongAnswer(REVERSED_CONDITIONAL, shaped(query, lambda c: likelihoods[c[model.target]]))
    for mistake, wrong in wrong_scores(model, terms):
        if any(score != 0 for score in wrong.values()):
            yield WrongAnswer(mistake, _posteriors(model, query, wrong))


def _posteriors(model: NaiveBayes, query: Query, scores: Mapping[str, Exact]) -> Answer:
    return shaped(query, lambda case: _posterior(scores, case[model.target]))


def _posterior(scores: Mapping[str, Exact], label: str) -> Exact:
    return share([scores[label]], scores.values(), scores[label])
