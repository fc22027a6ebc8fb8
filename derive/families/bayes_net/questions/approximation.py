"""approximate(R=true | S=true): an estimate from samples, beside the exact value."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from derive.answers.answer_values import Answer
from derive.errors import InputError
from derive.exact.events import Assignment
from derive.exact.expressions import Equation, Frac, Named, Node, Value, add, equation, result
from derive.exact.values import ONE, Exact, is_zero, tidy
from derive.families.bayes_net.questions.one_sample import weight_line, weight_name
from derive.families.bayes_net.questions.sampling import METHODS, Sampling, as_answer, read_plan
from derive.families.bayes_net.sampling import (
    NetworkSample,
    estimate,
    likelihood_weight,
    total_weight,
)
from derive.mistakes.conditioning import DROPPED_CONDITION
from derive.mistakes.mistake import Mistake, WrongAnswer
from derive.mistakes.sampling import (
    DIVIDED_BY_ALL_SAMPLES,
    EXACT_FOR_ESTIMATE,
    UNWEIGHTED_SAMPLES,
    WEIGHT_OF_EVERY_VARIABLE,
)
from derive.models.networks.network import Network
from derive.records import replace
from derive.solvers.derivation import Derivation, Step, step
from derive.solvers.earlier_answers import EarlierAnswers
from derive.solvers.posteriors import MOST_RESULTS_SHOWN, answer_kind, overlaps, shaped
from derive.solvers.queries import Query, read_query, spelt_out
from derive.solvers.questions import Question
from derive.solvers.registry import Options, answers, misshapen

MOST_SAMPLES_WORKED = 12


@answers(
    "approximate(R=true | S=true)",
    Network,
    methods=METHODS,
    seed="own",
    takes_random=True,
    worked_in_steps=True,
    suits=lambda network: network.samples is not None or not network.blanks,
)
def approximate(network: Network, question: Question, options: Options) -> Derivation:
    """From the model's `samples` or, as in `approximate(R=true; 5 | S=true)`, five new ones."""
    asked, drawing = replace(question, groups=question.groups[:1]), question.groups[1:]
    query = read_query(network, asked)
    if overlaps(query):
        raise misshapen(network, question)
    steps: list[Step] = []
    conventions: tuple[Step, ...] = ()
    if drawing:
        sampling = Sampling(read_plan(network, question, drawing, options), options)
        method, samples = sampling.plan.method, sampling.kept
        steps, conventions = sampling.steps(), sampling.conventions()
        ask = step(
            "bayes_net/approximation.ask_drawn", query=query.posterior(), **sampling.plan.facts
        )
    elif options.random:
        raise InputError(
            "to use random numbers, say how many samples to draw, as in approximate(R=true; 5)."
        )
    else:
        method = options.method or "rejection"
        samples = listed_samples(network, query, method)
        ask = step("bayes_net/approximation.ask", query=query.posterior(), method=method)
    kept = {n: sample for n, sample in enumerate(samples, 1) if sample.shows(query.observed)}
    if not kept:
        raise InputError("every sample contradicts the evidence, so there is no estimate.")
    if is_zero(total_weight(kept.values())):
        raise InputError("every sample has the weight 0, so there is no estimate.")
    is_weighted = method == "weighting" and bool(query.evidence)
    if is_weighted:
        steps.append(_weights(network, query, kept))
    elif not drawing:
        rejected = [number for number in range(1, len(samples) + 1) if number not in kept]
        steps.append(
            step(
                "bayes_net/approximation.rejected",
                evidence=query.evidence,
                fixed=method == "gibbs",
                rejected=rejected,
                kept=len(kept),
                listed=len(samples) <= 2 * MOST_SAMPLES_WORKED,
            )
        )
    last = step(
        "bayes_net/approximation.estimate",
        **_estimates(network, query, kept, is_weighted),
        samples=samples,
        answer=shaped(query, partial(estimate, [*kept.values()])),
    )
    spelt = (spelt_out(network, asked.items), *drawing)
    return Derivation(
        ask,
        answer_kind(query),
        (*steps, last),
        conventions,
        partial(_wrong_answers, network, query, samples, is_weighted),
        material=conventions[-1:],
        follows=partial(_own_estimate, network, query, samples) if drawing else None,
        question=str(Question(question.name, spelt, spelt_out(network, question.given))),
    )


def listed_samples(network: Network, query: Query, method: str) -> list[NetworkSample]:
    """The model's table of samples. Evidence that the method fixes needs no column."""
    table, evidence = network.needed_samples(), query.observed
    fixed = evidence if method in ("weighting", "gibbs") else {}
    parents = [parent for variable in fixed for parent in network.parents[variable]]
    needed = (*query.variables, *evidence, *(parents if method == "weighting" else ()))
    samples = {}
    for record in table.distinct:
        states = {**fixed, **table.known(record)}
        if differing := next((v for v in fixed if states[v] != fixed[v]), None):
            raise InputError(
                f"sample {table.records.index(record) + 1} has {differing.name}="
                f"{states[differing]}, but the method {method} fixes the evidence. "
                "Use the method rejection for these samples."
            )
        if lacking := next((variable for variable in needed if variable not in states), None):
            number = table.records.index(record) + 1
            raise InputError(f"sample {number} has no state of {lacking.name}.")
        weight = likelihood_weight(network, states, fixed) if method == "weighting" else ONE
        samples[record] = NetworkSample(states, weight=weight)
    network.require_data(sample.weight for sample in samples.values())
    return [samples[record] for record in table.records]


def _weights(network: Network, query: Query, samples: dict[int, NetworkSample]) -> Step:
    """Samples that read the same entries share a line."""
    groups: dict[tuple[object, ...], list[Equation]] = {}
    for number, sample in samples.items() if len(samples) <= MOST_SAMPLES_WORKED else ():
        line = weight_line(network, sample.states, query.observed, number)
        groups.setdefault(line.links, []).append(line)
    return step(
        "bayes_net/approximation.weights",
        lines=[first for first, *_ in groups.values()],
        same=[equation(line.left, first.left) for first, *rest in groups.values() for line in rest],
    )


def _estimates(
    network: Network, query: Query, kept: dict[int, NetworkSample], is_weighted: bool
) -> dict[str, object]:
    is_short = len(kept) <= MOST_SAMPLES_WORKED

    def sums(numbers: Sequence[int]) -> list[Node]:
        total = Value(total_weight(kept[number] for number in numbers), network.decimal)
        names = add(weight_name(network, number) for number in numbers) if is_short else total
        return [names, total] if is_weighted else [total]

    lines, cases = [], query.cases()[:MOST_RESULTS_SHOWN]
    showing = [[number for number, s in kept.items() if s.shows(case)] for case in cases]
    for case, numbers in zip(cases, showing, strict=True):
        posterior, value = query.posterior(case), estimate([*kept.values()], case)
        ratios = map(Frac, sums(numbers), sums([*kept]))
        name = Named("hat P", (), posterior.events, posterior.given)
        lines.append(equation(name, *ratios, *result(value)))
    exact = None
    if (value := _exact(network, query, cases[0])) is not None and value.is_number:
        exact = equation(query.posterior(cases[0]), result(value, network.decimal)[-1])
    return {
        "lines": lines,
        "events": query.posterior(cases[0]).events,
        "showing": showing[0] if is_short and len(cases) == 1 else None,
        "exact": exact,
    }


def _own_estimate(
    network: Network, query: Query, samples: Sequence[NetworkSample], earlier: EarlierAnswers
) -> Answer:
    """From the samples and weights that a student gave, where an earlier part drew the same."""
    listed: Any = earlier.answer(as_answer(network, samples))
    own = [
        NetworkSample({network.variable(v): s for v, s in x["states"].items()}, weight=x["weight"])
        for x in listed
    ]
    kept = [sample for sample in own if sample.shows(query.observed)]
    return None if is_zero(total_weight(kept)) else shaped(query, partial(estimate, kept))


def _exact(network: Network, query: Query, case: Assignment) -> Exact | None:
    """The posterior itself, unless the network is too large or its tables are left out."""
    if any(network.tables[v].blank for v in network.relevant([*case, *query.observed])):
        return None
    with suppress(InputError):
        if not is_zero(total := network.probability(query.observed)):
            return tidy(network.probability({**query.observed, **case}) / total)
    return None


def _wrong_answers(
    network: Network, query: Query, samples: Sequence[NetworkSample], is_weighted: bool
) -> Iterator[WrongAnswer]:
    kept = [sample for sample in samples if sample.shows(query.observed)]
    values: dict[Mistake, Callable[[Assignment], Exact | None]] = {}
    if is_weighted:
        values[UNWEIGHTED_SAMPLES] = partial(estimate, [replace(s, weight=ONE) for s in kept])
        if len(kept) <= MOST_SAMPLES_WORKED and all(
            len(s.states) == len(network.order) for s in kept
        ):
            whole = [replace(s, weight=network.probability(s.states)) for s in kept]
            if not is_zero(total_weight(whole)):
                values[WEIGHT_OF_EVERY_VARIABLE] = partial(estimate, whole)
    elif len(kept) < len(samples):
        values[DROPPED_CONDITION] = partial(estimate, samples)
    if is_weighted or len(kept) < len(samples):
        share = total_weight(kept) / len(samples)
        values[DIVIDED_BY_ALL_SAMPLES] = lambda case: tidy(estimate(kept, case) * share)
    if len(query.cases()) <= MOST_RESULTS_SHOWN and _exact(network, query, query.cases()[0]):
        values[EXACT_FOR_ESTIMATE] = partial(_exact, network, query)
    for mistake, value in values.items():
        yield WrongAnswer(mistake, shaped(query, value))
