"""sample(2 | W=true): samples from a list of random numbers, with each draw shown."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice

from msgspec import Struct

from derive.answers.answer_values import Answer
from derive.errors import InputError
from derive.exact.events import Assignment, Event, Variable, as_assignment, as_events, events_for
from derive.exact.expressions import Prob, Value, Vector
from derive.exact.values import is_zero
from derive.families.bayes_net.questions.one_sample import gibbs_line, weight_line
from derive.families.bayes_net.sampling import (
    NetworkSample,
    blanket_of,
    gibbs_samples,
    rejection_samples,
    tables_with,
    weighted_samples,
)
from derive.mistakes.mistake import WrongAnswer
from derive.mistakes.sampling import REVERSED_INTERVALS, WEIGHT_OF_EVERY_VARIABLE
from derive.models.networks.network import Network
from derive.models.sampling import (
    FINE_PLACES,
    MOST_NUMBERS,
    RandomNumbers,
    places_for,
    too_many_draws,
)
from derive.records import replace
from derive.solvers.derivation import Derivation, Step, step
from derive.solvers.queries import impossible, read_evidence
from derive.solvers.questions import Item, Question
from derive.solvers.registry import Options, answers, has_tables, misshapen

METHODS = ("prior", "rejection", "weighting", "gibbs")
MOST_SAMPLES = 10_000
MOST_DRAWS_SHOWN = 60
MOST_SAMPLES_LISTED = 20


class Plan(Struct, frozen=True):
    """Which samples are wanted."""

    network: Network
    method: str
    count: int
    evidence: Assignment
    start: Assignment  # of Gibbs sampling, if the question gives it

    @property
    def drawn(self) -> list[Variable]:
        fixed = self.evidence if self.method in ("weighting", "gibbs") else {}
        return [variable for variable in self.network.order if variable not in fixed]

    @property
    def by_hand(self) -> bool:
        return self.count * len(self.drawn) <= MOST_DRAWS_SHOWN

    @property
    def facts(self) -> dict[str, object]:
        """For the wording of a question."""
        return {"method": self.method, "count": self.count, "start": as_events(self.start)}


class Sampling:
    """The samples that a plan draws, and the steps that show the draws."""

    def __init__(self, plan: Plan, options: Options) -> None:
        places = places_for(plan.network.probabilities()) if plan.by_hand else FINE_PLACES
        self.plan, self.numbers = plan, RandomNumbers(options.random, options.seed, places)
        self.attempts = _attempts(plan, self.numbers)
        self.kept = [attempt for attempt in self.attempts if attempt.kept]
        self.is_shown = plan.by_hand and self.numbers.used <= MOST_DRAWS_SHOWN

    def conventions(self) -> tuple[Step, ...]:
        """The rules of the draws. The last step lists the random numbers."""
        plan = self.plan
        numbers = self.numbers.listed(spare=plan.method == "rejection")
        return (
            step(
                "bayes_net/sampling.rules",
                method=plan.method,
                start=as_events(plan.start),
                order=plan.drawn,
            ),
            _intervals(plan),
            step("sampling.numbers", numbers=numbers),
        )

    def steps(self) -> list[Step]:
        """The steps up to the last draw, without the weights or the result."""
        method, used = self.plan.method, self.numbers.used
        steps = [step("bayes_net/sampling.idea", method=method, shown=self.is_shown, used=used)]
        if self.is_shown and method == "gibbs":
            steps.append(self._conditionals())
        if self.is_shown:
            steps.append(step("bayes_net/sampling.draws", tables=self._tables(), method=method))
        return steps

    def _sweeps(self) -> Iterator[tuple[NetworkSample, Variable, Assignment]]:
        """Each draw, with the states as they stood before it."""
        states = {**self.plan.start, **self.plan.evidence}
        for attempt in self.attempts:
            for variable in attempt.picks:
                yield attempt, variable, states
                states = {**states, variable: attempt.states[variable]}

    def _conditionals(self) -> Step:
        """Each distribution that Gibbs sampling needs and that no table has, once."""
        network = self.plan.network
        lines = (
            gibbs_line(network, variable, states)
            for attempt, variable, states in self._sweeps()
            if attempt.kept and tables_with(network, variable)[1:]
        )
        return step("bayes_net/sampling.conditionals", lines=list(dict.fromkeys(lines)))

    def _tables(self) -> list[dict[str, object]]:
        network, rows = self.plan.network, dict[int, list[object]]()
        for attempt, variable, states in self._sweeps():
            is_sweep = self.plan.method == "gibbs" and attempt.kept
            given = blanket_of(network, variable) if is_sweep else network.parents[variable]
            pick = attempt.picks[variable]
            rows.setdefault(id(attempt), []).append(
                [
                    Prob((Event(variable),), events_for(given, states)),
                    Vector(tuple(Value(p, network.decimal) for p in pick.row.values())),
                    self.numbers.printed(pick.number),
                    Event(variable, pick.state),
                ]
            )
        numbers = {id(attempt): number for number, attempt in enumerate(self.kept, 1)}
        return [{"number": numbers.get(key), "rows": each} for key, each in rows.items()]


@answers(
    "sample(2 | W=true)", Network, methods=METHODS, seed="own", takes_random=True, suits=has_tables
)
def sample(network: Network, question: Question, options: Options) -> Derivation:
    """`sample(2; C=true, R=false | W=true)` gives Gibbs sampling its start."""
    plan = read_plan(network, question, question.groups, options)
    sampling = Sampling(plan, options)
    steps, kept = sampling.steps(), sampling.kept
    is_weighted = plan.method == "weighting"
    if sampling.is_shown and is_weighted and plan.evidence:
        lines = [weight_line(network, s.states, plan.evidence, n) for n, s in enumerate(kept, 1)]
        steps.append(step("bayes_net/sampling.weights", lines=lines))
    rows = [
        [n, *events_for(network.order, s.states), *[Value(s.weight, network.decimal)] * is_weighted]
        for n, s in enumerate(kept[:MOST_SAMPLES_LISTED], 1)
    ]
    last = step(
        "bayes_net/sampling.result",
        variables=network.order,
        rows=rows,
        weighted=is_weighted,
        left_out=len(kept) - len(rows),
        samples=kept,
        answer=as_answer(network, kept),
    )
    conventions = sampling.conventions()
    return Derivation(
        step("bayes_net/sampling.ask", **plan.facts, evidence=as_events(plan.evidence)),
        "samples",
        (*steps, last),
        conventions,
        partial(_wrong_answers, sampling),
        material=conventions[-1:],
    )


def as_answer(network: Network, samples: Iterable[NetworkSample]) -> Answer:
    return [
        {"states": {v.name: each.states[v] for v in network.order}, "weight": each.weight}
        for each in samples
    ]


def _wrong_answers(sampling: Sampling) -> Iterator[WrongAnswer]:
    plan, network = sampling.plan, sampling.plan.network
    if not sampling.is_shown:
        return
    with suppress(InputError):  # with other draws, the list may run out
        misread = [each for each in _attempts(plan, sampling.numbers.misread()) if each.kept]
        yield WrongAnswer(REVERSED_INTERVALS, as_answer(network, misread))
    if plan.method == "weighting":
        whole = (replace(s, weight=network.probability(s.states)) for s in sampling.kept)
        yield WrongAnswer(WEIGHT_OF_EVERY_VARIABLE, as_answer(network, whole))


def read_plan(
    network: Network, question: Question, groups: Sequence[Sequence[Item]], options: Options
) -> Plan:
    """`groups` are the number of samples and any start."""
    if not 1 <= len(groups) <= 2 or len(groups[0]) != 1:
        raise misshapen(network, question)
    text = str(groups[0][0])
    if not (text.isdecimal() and len(text) < 10 and 1 <= int(text) <= MOST_SAMPLES):
        raise InputError(f"the number of samples is a whole number from 1 to {MOST_SAMPLES:,}.")
    evidence, start = (
        as_assignment(read_evidence(network, items))
        for items in (question.given, groups[1] if groups[1:] else ())
    )
    method = options.method or ("gibbs" if start else "rejection" if evidence else "prior")
    if method == "prior" and evidence:
        raise InputError("prior sampling takes no evidence. Use rejection, weighting or gibbs.")
    if start and method != "gibbs":
        raise InputError("only the method gibbs starts from given states.")
    if start:
        _check_start(network, start, evidence)
    if len(evidence) == len(network.variables):
        raise InputError("every variable is observed, so there is nothing to sample.")
    plan = Plan(network, method, int(text), evidence, start)
    if plan.count * len(plan.drawn) > MOST_NUMBERS:
        raise too_many_draws()
    return plan


def _check_start(network: Network, start: Assignment, evidence: Assignment) -> None:
    for variable in network.variables:
        if (variable in start) == (variable in evidence):
            fault = "is evidence as well" if variable in start else "has none"
            raise InputError(
                f"the start needs a state for each variable that is not observed; "
                f"{variable.name} {fault}."
            )
    states = {**start, **evidence}
    if any(is_zero(table.entry(states).exact) for table in network.tables.values()):
        raise InputError("the start has probability zero together with the evidence.")


def _attempts(plan: Plan, numbers: RandomNumbers) -> list[NetworkSample]:
    """Every attempt up to the last sample that is kept.

    If Gibbs sampling has to draw its start, that counts as an attempt that is not kept.
    """
    network, evidence = plan.network, plan.evidence
    if _is_impossible(network, evidence):
        raise impossible(as_events(evidence))
    if plan.method == "weighting":
        return list(islice(weighted_samples(network, evidence, numbers), plan.count))
    if plan.method != "gibbs":
        return _until_kept(rejection_samples(network, evidence, numbers), plan.count)
    starts: list[NetworkSample] = []
    while not plan.start and (not starts or is_zero(starts[-1].weight)):
        starts.append(next(weighted_samples(network, evidence, numbers)))
        starts[-1].kept = False
    sweeps = gibbs_samples(network, evidence, plan.start or starts[-1].states, numbers)
    return [*starts, *islice(sweeps, plan.count)]


def _is_impossible(network: Network, evidence: Assignment) -> bool:
    """A network that is too large for exact inference can still be sampled."""
    with suppress(InputError):
        return is_zero(network.probability(evidence))
    return False


def _until_kept(attempts: Iterable[NetworkSample], count: int) -> list[NetworkSample]:
    made = []
    for attempt in attempts:
        made.append(attempt)
        count -= attempt.kept
        if not count:
            break
    return made


def _intervals(plan: Plan) -> Step:
    """A Boolean variable's table shows only one state, so their order needs saying."""
    firsts = [Event(v, v.states[0]) for v in plan.drawn if v.is_boolean]
    is_uniform = [e.state == e.variable.true_state for e in firsts] == [True] * len(plan.drawn)
    return step("sampling.intervals", states=firsts, uniform=is_uniform)
