"""A question about events in time: where its calculation starts, and how its events are written."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, reduce
from typing import TypeAlias

from msgspec import Struct

from derive.exact.events import Assignment, Event, Outcome, Run, Variable, as_events
from derive.exact.expressions import Prob, Value, equation
from derive.exact.values import ZERO, Exact
from derive.families.markov_chain.ngrams import START, WordChain
from derive.models.sequences.chain import Chain, Hmm
from derive.models.sequences.forward_backward import Trellis, supports
from derive.solvers.derivation import Step, step
from derive.solvers.queries import Query, impossible
from derive.solvers.shorthand import shortened

SHORTEST_RUN_NAMED = 3
LONGEST_RUN_SPELT = 20  # a longer run of evidence is e_{1:1000}

Values: TypeAlias = Mapping[str, Exact]  # by state; zeros are left out


def in_runs(chain: Chain, events: Iterable[Event], brief: bool = False) -> tuple[Outcome, ...]:
    """The states, then the observations, with consecutive times joined as in X_{1:3}."""
    runs: list[list[Event]] = []
    previous = None
    for event in sorted(
        events, key=lambda e: (not chain.is_state(e.variable), chain.time_of(e.variable))
    ):
        sort, time = (
            (chain.is_state(event.variable), event.state is None),
            chain.time_of(event.variable),
        )
        if previous == (sort, time - 1):
            runs[-1].append(event)
        else:
            runs.append([event])
        previous = sort, time
    return tuple(
        Run(tuple(run), brief and len(run) > LONGEST_RUN_SPELT) if run[1:] else run[0]
        for run in runs
    )


class TimedQuery(Query, frozen=True, kw_only=True):
    chain: Chain

    def posterior(self, case: Assignment | None = None) -> Prob:
        targets = self.targets if case is None else as_events(case)
        return Prob(in_runs(self.chain, targets), in_runs(self.chain, self.evidence, brief=True))

    def in_full(self) -> Prob:
        return Prob(in_runs(self.chain, self.targets), in_runs(self.chain, self.evidence))


class Setting(Struct, frozen=True, dict=True):
    """A query about a chain, and the evidence that its calculation needs.

    A known state makes all earlier evidence irrelevant. So the work starts at the `origin`: the
    latest known state that is not after the first target.
    """

    chain: Chain
    query: TimedQuery
    origin: tuple[int, str] | None
    base: tuple[Event, ...]  # the evidence that gives the origin
    later: Assignment  # the evidence that still matters
    plain: bool = False  # `later` holds targets too, so its forward values are not called alpha

    @cached_property
    def trellis(self) -> Trellis:
        return Trellis(self.chain, self.later, self.origin)

    @property
    def is_textbook(self) -> bool:
        """Whether only observations are known, which is when alpha, beta and delta apply."""
        hidden = any(map(self.chain.is_state, self.later))
        return isinstance(self.chain, Hmm) and not (self.origin or hidden or self.plain)

    def value(self, exact: Exact) -> Value:
        return Value(exact, self.chain.decimal)

    def at(self, time: int, state: str) -> Event:
        return Event(self.chain.state_at(time), self.chain.shown_as(state))

    def between(self, first: int, last: int) -> tuple[Event, ...]:
        """The evidence from one time to another, both included."""
        return tuple(
            e for e in as_events(self.later) if first <= self.chain.time_of(e.variable) <= last
        )

    def until(self, time: int) -> tuple[Event, ...]:
        return self.between(self.chain.start, time)

    def observation(self, time: int) -> Event | None:
        seen = [v for v in self.chain.variables_at(time)[1:] if v in self.later]
        return Event(seen[0], self.later[seen[0]]) if seen else None

    def prob(self, events: Sequence[Event], given: Sequence[Event] = ()) -> Prob:
        """A probability that is conditional on the origin as well."""
        shown = in_runs(self.chain, dict.fromkeys(events), brief=self._are_evidence(events))
        return Prob(shown, in_runs(self.chain, (*self.base, *given), brief=True))

    def move(self, time: int, source: str, target: str) -> Prob:
        """The step into `time`."""
        return Prob((self.at(time, target),), (self.at(time - 1, source),))

    def screening(self) -> list[Step]:
        """Says which evidence drops out, if any does."""
        if len(self.base) + len(self.later) == len(self.query.evidence):
            return []
        same = equation(
            self.query.posterior(), self.prob(self.query.targets, as_events(self.later))
        )
        return [step("markov_chain/probability.screening", base=self.base, same=same)]

    def conventions(self) -> tuple[Step, ...]:
        return timing(self.chain, uses_initial=self.origin is None)

    def _are_evidence(self, events: Sequence[Event]) -> bool:
        observed = self.query.observed
        return sum(event.variable not in observed for event in events) <= LONGEST_RUN_SPELT


def with_observations_named(setting: Setting, steps: Sequence[Step]) -> list[Step]:
    """A longer run of observations is written once, and is e_{1:3} from then on."""
    whole, *others = in_runs(setting.chain, setting.query.evidence) or (None,)
    if others or not isinstance(whole, Run) or len(whole.events) < SHORTEST_RUN_NAMED:
        return list(steps)
    if setting.chain.is_state(whole.events[0].variable):
        return list(steps)
    name = Run(whole.events, brief=True)
    brief = shortened(steps, lambda side: tuple(name if each == whole else each for each in side))
    return [step("hmm/recursions.shorthand", name=name), *brief]


def joint_values(trellis: Trellis, query: Query) -> dict[tuple[str, ...], Exact]:
    """For each case of the query, the probability of it and of all that the trellis knows."""
    free = trellis.chain.in_time_order(query.free)
    possible = trellis.joint(frozenset(free))
    return {
        tuple(case.values()): possible.get(tuple(case[v] for v in free), ZERO)
        for case in query.cases()
    }


def timing(chain: Chain, uses_initial: bool) -> tuple[Step, ...]:
    first = chain.variables_at(chain.start)
    if isinstance(chain, WordChain):
        return (step("markov_chain/conventions.words", order=chain.order, first=first[0]),)
    is_silent = chain.first_seen > chain.start
    start = step(
        "markov_chain/conventions.start", first=first[0], observation=first[1:], is_silent=is_silent
    )
    return (start,) if uses_initial else ()


def setting_for(chain: Chain, query: Query) -> Setting:
    observed = query.observed
    if observed and not all(supports(chain, observed)):
        raise impossible(query.evidence)
    timed = TimedQuery(query.targets, query.evidence, chain=chain)
    earliest = min(map(chain.time_of, query.variables))
    for time in range(earliest, chain.start - 1, -1):
        recent = _recent(chain, time)
        if all(variable in observed for variable in recent):
            state = reduce(chain.after, (observed[v] for v in recent), START)
            later = {v: s for v, s in observed.items() if chain.time_of(v) > time}
            base = as_events({v: observed[v] for v in recent})
            return Setting(chain, timed, (time, state), base, later)
    return Setting(chain, timed, None, (), observed)


def _recent(chain: Chain, time: int) -> list[Variable]:
    """The variables that make up the state at this time."""
    return [chain.state_at(t) for t in range(max(chain.start, time - chain.order + 1), time + 1)]
