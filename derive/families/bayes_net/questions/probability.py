"""P(targets | evidence) in a network, by the method asked for or the one a teacher would pick."""

from collections.abc import Callable
from functools import partial
from math import prod

from derive.answers.answer_values import exact_values
from derive.exact.events import Assignment
from derive.exact.expressions import Frac, Node, Prob, Value, mul
from derive.exact.values import is_zero, tidy
from derive.families.bayes_net.questions.belief_propagation import propagate
from derive.families.bayes_net.questions.elimination import eliminate
from derive.families.bayes_net.questions.enumeration import enumerate_joint, has_few_terms
from derive.families.bayes_net.questions.joints import (
    MOST_FACTORS_SHOWN,
    Joint,
    Sum,
    Worked,
    pruning,
)
from derive.families.bayes_net.questions.screening_off import (
    is_table_row,
    screened_off,
    with_less_evidence,
)
from derive.families.bayes_net.questions.wrong_answers import wrong_probabilities
from derive.models.factors import WHOLE_NUMBERS, size_of
from derive.models.model import Model
from derive.models.networks.network import Network
from derive.records import replace
from derive.solvers.derivation import Derivation, Lazy, Step, step
from derive.solvers.posteriors import (
    answer_kind,
    by_case,
    conclusion,
    conclusion_by_name,
    is_printable,
    normalised,
    normalised_by_name,
)
from derive.solvers.queries import Query, impossible, read_query
from derive.solvers.questions import Question
from derive.solvers.registry import INFERENCE_METHODS, Options, answers

MOST_ROWS_TO_ENUMERATE = 4  # with more terms than this in a sum, a teacher eliminates
MOST_CASES_TO_NORMALISE = 8  # past this, one case of several targets is a ratio of two joints

_METHODS: dict[str, Callable[[Sum, Options], Worked]] = {
    "enumeration": enumerate_joint,
    "elimination": eliminate,
    "propagation": propagate,
}


@answers("P(B | J=true)", Network, events=True, methods=INFERENCE_METHODS, worked_in_steps=True)
def probability(network: Network, question: Question, options: Options) -> Derivation:
    query = read_query(network, question)
    is_free = options.method is None and not options.order  # to choose the easiest route
    fewer = with_less_evidence(network, query) if is_free else query
    is_row = is_free and is_table_row(network, fewer)
    if is_row or fewer != query:  # the other routes meet the probability of the evidence anyway
        _refuse_impossible(network, query)
    if is_row:
        steps = (_table_rows if fewer.variables[1:] else _table_row)(network, fewer)
    elif not fewer.evidence:
        steps = _marginal(network, fewer, options)
    elif len(fewer.fixed) > 1 and size_of(fewer.fixed) > MOST_CASES_TO_NORMALISE:
        steps = _ratio(network, fewer, options)
    else:
        steps = _posterior(network, fewer, options)
    if fewer != query:
        steps = screened_off(query, fewer, steps)
    network.require_data(exact_values(steps[-1].facts["answer"]))
    ask = asking(network, query, options)
    wrong_answers = partial(wrong_probabilities, network, query)
    return Derivation(
        ask, answer_kind(query), tuple(steps), wrong_answers=wrong_answers, labels=query.labels
    )


def asking(model: Model, query: Query, options: Options) -> Step:
    return step(
        "posterior.ask",
        query=query.posterior(),
        free=query.free,
        method=options.method or ("elimination" if options.order else None),
        order=[model.variable(name) for name in options.order],
    )


def work_out(joint: Sum, options: Options) -> Worked:
    """The joint's values, with the steps from pruning on."""
    few = not options.order and has_few_terms(joint, MOST_ROWS_TO_ENUMERATE)
    worked = _METHODS[options.method or ("enumeration" if few else "elimination")](joint, options)
    if options.method == "propagation" or not isinstance(joint, Joint):
        return worked  # every table takes part
    return replace(worked, steps=[*pruning(joint), *worked.steps])


def _marginal(network: Network, query: Query, options: Options) -> list[Step]:
    as_free = options.method == "propagation" and len(query.targets) == 1  # not as evidence
    joint = (
        Joint(network, query.variables, {}) if as_free else Joint(network, query.free, query.fixed)
    )
    worked = work_out(joint, options)
    values = {tuple(case.values()): worked.factor.value(case) for case in query.cases()}
    if named := worked.named:
        last = conclusion_by_name(
            query, values, lambda c: named(c, ()), None if joint.is_bare else values
        )
        return [*worked.steps, last]
    return [*worked.steps, conclusion(query, values, network.decimal)]


def _posterior(network: Network, query: Query, options: Options) -> list[Step]:
    joint = Joint(network, query.variables, query.observed)
    worked = work_out(joint, options)
    prior = None
    if len(joint.relevant) <= MOST_FACTORS_SHOWN and worked.factor.arithmetic is WHOLE_NUMBERS:
        prior = Lazy(lambda: by_case(query.variables, network.joint(query.variables, {}).values()))
    joints = by_case(query.variables, worked.factor.values())
    steps = [step("posterior.plan", joint=query.joint()), *worked.steps]
    if worked.named:
        ratio = partial(worked.over_total, free=query.variables)
        return [*steps, *normalised_by_name(query, joints, ratio, not joint.is_bare)]
    return [*steps, *normalised(query, joints, network.decimal, prior)]


def _ratio(network: Network, query: Query, options: Options) -> list[Step]:
    evidence = work_out(Joint(network, (), query.observed), options)
    total = evidence.factor.value({})
    if is_zero(total):
        raise impossible(query.evidence)
    worked = work_out(Joint(network, query.free, query.fixed | query.observed), options)
    values = {tuple(c.values()): tidy(worked.factor.value(c) / total) for c in query.cases()}
    below = Value(total, network.decimal) if is_printable(total) else None
    steps = [
        step("posterior.denominator", evidence=Prob(query.evidence)),
        *evidence.steps,
        step("posterior.numerator", joint=query.joint(query.fixed)),
        *worked.steps,
    ]
    if named := worked.named:
        under = Prob(query.evidence)
        return [*steps, conclusion_by_name(query, values, lambda c: Frac(named(c, ()), under))]
    return [
        *steps,
        conclusion(
            query,
            values,
            network.decimal,
            lambda case: [
                Frac(query.joint(case), Prob(query.evidence)),
                *([Frac(Value(worked.factor.value(case), below.decimal), below)] if below else []),
            ],
        ),
    ]


def _refuse_impossible(network: Network, query: Query) -> None:
    is_bare = all(network.tables[v].blank for v in network.relevant(query.observed))
    if not is_bare and is_zero(network.probability(query.observed)):
        raise impossible(query.evidence)


def _table_rows(network: Network, query: Query) -> list[Step]:
    tables = [network.tables[v] for v in network.order if v in query.variables]

    def entries(case: Assignment) -> list[Value]:
        return [table.entry({**case, **query.observed}) for table in tables]

    def working(case: Assignment) -> list[Node]:
        return [mul(table.term({**case, **query.observed}) for table in tables), mul(entries(case))]

    values = {
        tuple(case.values()): tidy(prod(entry.exact for entry in entries(case)))
        for case in query.cases()
    }
    return [
        step("bayes_net/probability.table_rows", variables=[table.variable for table in tables]),
        conclusion(query, values, network.decimal, working),
    ]


def _table_row(network: Network, query: Query) -> list[Step]:
    table, observed = network.tables[query.variables[0]], query.observed
    values = {tuple(case.values()): table.entry(case | observed).exact for case in query.cases()}
    return [
        step("bayes_net/probability.table_row", variable=table.variable, root=not observed),
        conclusion_by_name(query, values, query.posterior)
        if table.blank
        else conclusion(query, values, table.decimal),
    ]
