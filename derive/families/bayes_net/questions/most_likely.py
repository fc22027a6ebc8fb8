"""The most probable assignment of some variables, with the others summed out."""

from collections.abc import Sequence

import sympy
from msgspec import Struct

from derive.answers.answer_values import MOST_TIES_LISTED
from derive.errors import InputError
from derive.exact.events import Assignment, as_events, assignments, events_for
from derive.exact.expressions import Frac, Node, Value, equation, result
from derive.exact.values import Exact, exact_sum, is_zero, probe_point, tidy
from derive.families.bayes_net.max_product import maximize
from derive.families.bayes_net.questions.elimination import given_order, hidden_order
from derive.families.bayes_net.questions.enumeration import has_few_cases
from derive.families.bayes_net.questions.joints import Joint, Sum, pruning
from derive.families.bayes_net.questions.probability import work_out
from derive.mistakes.conditioning import JOINT_AS_POSTERIOR
from derive.mistakes.mistake import WrongAnswer
from derive.models.elimination import marginal, plan, run
from derive.models.factors import WHOLE_NUMBERS, size_of
from derive.models.model import Model
from derive.models.networks.network import Network
from derive.solvers.comparing import compare, undecidable
from derive.solvers.derivation import Derivation, Step, step
from derive.solvers.posteriors import best_answer, is_printable, overlaps
from derive.solvers.queries import Query, events_in, impossible, read_evidence
from derive.solvers.questions import Question
from derive.solvers.registry import INFERENCE_METHODS, Options, answers

MOST_CASES_COMPARED = 32  # in a table; more are left to max-product elimination
_MOST_WITH_ZEROS = 8  # a longer table leaves out the cases that cannot occur

_SUBJECT = "the most probable assignment"


class _Found(Struct, frozen=True):
    steps: Sequence[Step]
    cases: Sequence[Assignment]
    ties: int
    value: Exact  # of each of the best cases
    total: Exact  # of all cases


@answers("map(B, E | J=true)", Network, events=True, methods=INFERENCE_METHODS)
def most_likely(network: Network, question: Question, options: Options) -> Derivation:
    query = map_query(network, question)
    return maximized(Joint(network, query.variables, query.observed), query, options)


def map_query(model: Model, question: Question) -> Query:
    """With no variable before the bar, the question is about all that are not observed."""
    evidence = read_evidence(model, question.given)
    observed = {event.variable for event in evidence}
    others = events_for(variable for variable in model.variables if variable not in observed)
    query = Query(events_in(model, question.items) or others, evidence)
    if not query.targets or query.fixed or overlaps(query):
        raise InputError(
            "before the bar, map(…) takes variables that are not observed, without states, "
            "as in map(B, E | J=true)."
        )
    return query


def maximized(joint: Sum, query: Query, options: Options) -> Derivation:
    if options.method == "propagation":
        raise InputError("map(…) is worked by enumeration or elimination, not by propagation.")
    few = options.method == "enumeration" or has_few_cases(joint, MOST_CASES_COMPARED)
    found = _compared(joint, query, options) if few else _eliminated(joint, query, options)
    decimal, probability = joint.network.decimal, tidy(found.value / found.total)
    _require_data(joint, [probability])
    best = best_answer(found.cases, probability, found.ties)
    working: list[Node] = []
    if found.total != 1 and is_printable(found.value) and is_printable(found.total):
        working.append(Frac(Value(found.value, decimal), Value(found.total, decimal)))
    last = step(
        "bayes_net/most_likely.result",
        cases=[as_events(case) for case in found.cases],
        ties=found.ties,
        chance=equation(query.posterior(found.cases[0]), *working, *result(probability, decimal)),
        value=probability if probability.is_number else None,
        answer=best,
    )
    wrong_answer = WrongAnswer(JOINT_AS_POSTERIOR, best | {"probability": found.value})
    return Derivation(
        step("bayes_net/most_likely.ask", variables=joint.free, evidence=query.evidence),
        "best",
        (*found.steps, last),
        (step("bayes_net/most_likely.convention", hidden=bool(joint.hidden)),),
        lambda: [wrong_answer] if query.evidence else [],
    )


def _compared(joint: Sum, query: Query, options: Options) -> _Found:
    worked = work_out(joint, options)
    cases, values = list(assignments(joint.free)), worked.factor.values()
    total = tidy(exact_sum(values))
    if is_zero(total):
        raise impossible(query.evidence)
    winners = _winners(joint, values if total.is_number else [tidy(v / total) for v in values])
    steps = [step("bayes_net/most_likely.plan", joint=joint.prob())]
    steps += worked.steps
    decimal = joint.network.decimal
    shown = [n for n, value in enumerate(values) if value != 0 or len(cases) <= _MOST_WITH_ZEROS]
    if len(shown) <= MOST_CASES_COMPARED and all(map(is_printable, values)):
        table = step(
            "bayes_net/most_likely.compare",
            header=[*joint.free, joint.prob()],
            rows=[[*as_events(cases[n]), Value(values[n], decimal)] for n in shown],
            winners=[shown.index(n) for n in winners],
            zeros=len(cases) - len(shown),
            total=Value(total, decimal),
            normalized=total == 1,
        )
        steps.append(table)
    listed = [cases[index] for index in winners[:MOST_TIES_LISTED]]
    return _Found(steps, listed, len(winners), values[winners[0]], total)


def _winners(joint: Sum, values: Sequence[Exact]) -> list[int]:
    """Where the largest values are. With symbols, they must be the largest whatever those are."""
    if all(value.is_Rational for value in values):
        top = max(values)
        return [index for index, value in enumerate(values) if value == top]
    _require_data(joint, values)
    symbols = {symbol for value in values for symbol in value.free_symbols}
    point = probe_point(symbols)
    top = max(values, key=lambda value: value.xreplace(point))
    signs = {value: compare(joint.network, top, value) for value in dict.fromkeys(values)}
    if not set(signs.values()) <= {0, 1}:
        raise undecidable(_SUBJECT, symbols)
    return [index for index, value in enumerate(values) if signs[value] == 0]


def _eliminated(joint: Sum, query: Query, options: Options) -> _Found:
    """Sums come first, because a sum and a maximum cannot change places."""
    factors = joint.factors()
    scopes = [factor.scope for factor in factors]
    named = given_order(joint.network, options.order, joint.free, joint.known)
    *sums, last = plan(scopes, hidden_order(joint, scopes, named))
    made = run(factors, sums) if sums else factors
    left = [made[number] for number in last.uses]
    varying = [factor for factor in left if factor.scope]
    values = [v for f in varying if f.arithmetic is not WHOLE_NUMBERS for v in f.values()]
    if symbols := {symbol for value in values for symbol in value.free_symbols}:
        _require_data(joint, values)
        raise undecidable(_SUBJECT, symbols)
    total = marginal(left).value({})
    if is_zero(total):
        raise impossible(query.evidence)
    maximum = maximize(varying, joint.free)
    summary = step(
        "bayes_net/most_likely.summary",
        count=size_of(joint.free),
        sums=[[s.summed[0], s.scope, size_of(s.scope)] for s in sums],
        maxima=[[s.summed[0], s.scope, size_of(s.scope)] for s in maximum.stages],
    )
    value = tidy(sympy.Mul(*(factor.value(maximum.cases[0]) for factor in left)))
    steps = [*(pruning(joint) if isinstance(joint, Joint) else ()), summary]
    return _Found(steps, maximum.cases, maximum.ties, value, total)


def _require_data(joint: Sum, values: Sequence[Exact]) -> None:
    if isinstance(joint, Joint):
        joint.network.require_data(values)
