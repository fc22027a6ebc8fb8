"""What hand work on a Markov chain may refer to: its matrix, distributions and hitting values."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache, cached_property, partial
from typing import TypeVar

import sympy

from derive.errors import InputError
from derive.exact.events import Assignment, Event, Variable, as_assignment
from derive.exact.values import ONE, ZERO, Exact, exact_sum
from derive.families.markov_chain import long_run, passages
from derive.families.markov_chain.communicating_classes import classes, closed_classes
from derive.families.markov_chain.graph_walks import degrees
from derive.families.markov_chain.ngrams import WordChain
from derive.families.markov_chain.questions.arguments import states_in
from derive.models.linear_systems import solved
from derive.models.naming import state_of
from derive.models.sequences.chain import Chain
from derive.models.sequences.forward_backward import Trellis, backward_values, forward_values
from derive.models.sequences.viterbi import viterbi_values
from derive.records import replace
from derive.solvers.meanings import (
    CountAxis,
    FamilyNotation,
    Meaning,
    Process,
    Row,
    Slot,
    Support,
    Task,
    Use,
)

_Chain = TypeVar("_Chain", bound=Chain)

_MOST_STATES_GUESSED = 12  # past it, only the question says which states are the targets
_MATRICES = "P p T a A"
_DISTRIBUTIONS = "pi p x X v u q s S mu lambda alpha phi w"
_ASKED_FOR = "h k t u v x e E"
_CHANCES = "h f a p q u r x P phi psi rho alpha"
_TIMES = "m M mu k t T e E h tau psi eta g v u x N"
_ABOUT_CLASSES = ("period", "classes", "irreducible", "limit", "")
_ABOUT_TIME = r"\b(time|steps|number of|duration|moves|days|long)\b"
_ABOUT_CHANCE = r"\b(probabilit|chance)\w* .*\b(reach|hit|absor|win|end|ruin|eventual|before)"


class ChainNotation(FamilyNotation[_Chain]):
    def __init__(self, model: _Chain, task: Task) -> None:
        super().__init__(model, task)
        self.states = Variable("the chain", model.states)
        self._hitting = cache(self._solved_hitting)
        self.column = cache(self._column)

    @property
    def process(self) -> Process | None:
        return self.model

    def table_entry(self, event: Event, given: Assignment) -> Exact | None:
        chain, state = self.model, event.state or ""
        if len(given) != 1 or (isinstance(chain, WordChain) and chain.order > 1):
            return None
        ((source, earlier),) = given.items()
        steps = chain.time_of(event.variable) - chain.time_of(source)
        if not chain.is_state(source) or steps != chain.is_state(event.variable):
            return None
        if isinstance(chain, WordChain):  # its rows hold at any time, even one that is too early
            counts = chain.counts.get(earlier)
            return sympy.Rational(counts[state], counts.total()) if counts else None
        return chain.entry(earlier, state) if steps else chain.emitted(earlier).get(state, ZERO)

    def meanings(self, use: Use) -> Iterator[Meaning]:
        yield from self.transitions(use)
        yield from self.distributions(use)
        yield from self._races_and_visits(use.name)
        yield from self._hitting_values(use)
        yield from self._within_steps(use)
        yield from self._periods_and_shares(use)
        yield from self._degrees(use.name)
        yield from self._absorption(use.name)
        if use.name in ("alpha", "beta", "delta") and use.index and use.arguments:
            yield from self.trellis_values(use.name)

    def transitions(self, use: Use) -> Iterator[Meaning]:
        name, pair = use.name, (self.states, self.states)
        is_bare = not (use.index or use.arguments)
        if use.above == "∞" and name in (*_MATRICES.split(), "M"):
            yield Meaning("limit", "the limit of the matrix's powers", self._limit, pair)
            return
        matrix = Meaning("transition", "the transition matrix", self.model.entry, pair)
        usual = "P" if is_bare or (use.index and use.arguments) else _MATRICES  # a_1(s) may be α
        usual = usual.replace("T", "") if self.asks in ("steps", "return") else usual  # a time
        matrix = replace(matrix, words=r"transition").spelt(
            name, usual, f"{_MATRICES} M Q t q W Pi"
        )
        yield matrix
        # Many books have columns that sum to 1. A question that asks for a matrix says which.
        is_free = is_bare and self.asks not in ("matrix", "diagram", "power", "limit")
        yield matrix.turned(matrix.support if is_free else min(matrix.support, Support.LIKELY))
        if (name in (*_MATRICES.split(), "M", "r") and not is_bare) or use.above:
            power = Meaning("power", "a power of the matrix", self._power, (CountAxis.STEPS, *pair))
            yield power.spelt(name, "P p" if use.above else "", f"{_MATRICES} M")
            yield replace(
                power.spelt(name, likely="P p r"),
                name="power-last",
                value=lambda a, b, steps: self._power(steps, a, b),
                axes=(*pair, CountAxis.STEPS),
            )
        if name == "I":
            yield Meaning("identity", "the identity matrix", _identity, pair)

    def _limit(self, source: str, target: str) -> Exact:
        for group, shares in zip(closed_classes(self.model), self._stationary, strict=True):
            if group.period != 1:
                raise InputError("this chain is periodic, so its powers have no limit.")
            if target in group.states:
                return self._hitting(False, tuple(group.states))[source] * shares[target]
        return ZERO

    def _power(self, steps: int, source: str, target: str) -> Exact:
        chain = self.model
        later = chain.variable(f"{chain.state_name}{chain.start + steps}")
        return Trellis(chain, {later: target}, (chain.start, source)).total()

    def distributions(self, use: Use) -> Iterator[Meaning]:
        chain, name = self.model, use.name
        usual, likely = ("" if use.above.isdecimal() else "pi"), f"{_DISTRIBUTIONS} P"
        # Where the question is about a given time, π is as likely to be the distribution then.
        is_timed = self.asks in ("P", "power") and use.above != "∞"
        for meaning in self.stationary_rows() if name != "lambda" else ():  # an eigenvalue, rather
            yield meaning.spelt(name, "" if is_timed else usual, likely)
        if chain.initial is not None:
            yield self.initial().spelt(name, "" if self.asks else usual, _DISTRIBUTIONS)
        for time in self._times_asked() if is_timed else ():
            description, share = f"the distribution at time {time}", partial(self._share, time)
            then = Meaning(f"distribution-{time}", description, share, (self.states,))
            yield then.spelt(name, likely=_DISTRIBUTIONS)
        at_time = Meaning(
            "distribution", "the distribution at a time", self._share, (CountAxis.TIME, self.states)
        ).spelt(name, "pi" if use.above.isdecimal() else "", _DISTRIBUTIONS)
        if chain.initial is not None or self.given:
            yield at_time
            yield at_time.turned(min(at_time.support, Support.LIKELY))

    def _times_asked(self) -> list[int]:
        items = self.question.items if self.question else ()
        variables = filter(None, (self.model.find_variable(item.name) for item in items))
        has_start = self.model.initial is not None or self.given
        return [self.model.time_of(variable) for variable in variables][-1:] if has_start else []

    def initial(self) -> Meaning:
        row, description = self.model.initial or {}, "the initial distribution"
        meaning = Meaning("initial", description, lambda s: row.get(s, ZERO), (self.states,))
        return replace(meaning, words="initial|start")

    def _share(self, time: int, state: str) -> Exact:
        """From the state in which the question starts, if it names one."""
        chain = self.model
        known = {chain.variable(f"{chain.state_name}{time}"): state}
        first = next((e for e in self.given if e.variable == chain.state_at(chain.start)), None)
        if first and first.state:
            return Trellis(chain, known, (chain.start, first.state)).total()
        return chain.probability(known)

    def stationary_rows(self) -> Iterator[Meaning]:
        """With several closed classes: each state's share of its own, then each class alone."""
        meaning = Meaning(
            "stationary",
            "the stationary distribution",
            lambda state: exact_sum(row[state] for row in self._stationary),
            (self.states,),
            words=r"stationary|steady|long.(run|term)|equilibrium|invariant|limiting",
            equations=self._balance_equations,
        )
        yield meaning
        with suppress(InputError):
            count = len(closed_classes(self.model))
            for place in range(min(count, 8) if count > 1 else 0):
                yield replace(
                    meaning,
                    name=f"stationary-{place + 1}",
                    description=f"the stationary distribution on closed class {place + 1}",
                    value=partial(lambda place, state: self._stationary[place][state], place),
                )
            if count > 1:
                yield replace(
                    meaning,
                    name="stationary-even",
                    description="the even mixture of the stationary distributions",
                    value=lambda state: meaning.value(state) / count,
                )

    @cached_property
    def _stationary(self) -> list[dict[str, Exact]]:
        return long_run.stationary_distributions(self.model)

    def _balance_equations(self) -> list[Row]:
        chain, states = self.model, self.model.states
        balances = [(*(chain.entry(a, b) - int(a == b) for a in states), ZERO) for b in states]
        return [(ONE,) * (len(states) + 1), *balances]

    def _races_and_visits(self, name: str) -> Iterator[Meaning]:
        if self.question is None or self.asks not in ("before", "visits"):
            return
        if self.asks == "visits" and self.question.groups[1:]:
            return
        targets, *rivals = (states_in(self.model, group) for group in self.question.groups)
        if rivals:
            description, usual = f"the chance to reach {' or '.join(targets)} first", _CHANCES
            values = cache(lambda: long_run.hitting_probabilities(self.model, targets, *rivals))
        else:
            description, usual = f"the mean number of visits to {targets[0]}", "v V N n m e E"
            values = cache(lambda: long_run.expected_visits(self.model, targets[0]))
        meaning = Meaning(self.asks, description, lambda state: values()[state], (self.states,))
        words = _ABOUT_CHANCE if rivals else rf"visits|{_ABOUT_TIME}"
        yield replace(meaning, words=words).spelt(name, usual, _ASKED_FOR)

    def _within_steps(self, use: Use) -> Iterator[Meaning]:
        """f_ij(n) and m_ij(n), or with the steps above; the question's own j may be left out."""
        chain, question = self.model, self.question
        if not (use.index and (use.arguments or use.above)):
            return

        def first(source: str, target: str, steps: int) -> Exact:
            return passages.first_passages(chain, target, steps)[-1][source] if steps else ZERO

        visits = partial(passages.visits_within, chain)
        for name, description, value, spellings, words in (
            ("first", "the chance of a first passage at a step", first, "f F", "first"),
            ("visits", "the mean number of visits up to a step", visits, "v V m M N", "visits"),
        ):
            is_asked = self.asks == name and question and question.groups[1:]
            axes = (self.states, self.states, CountAxis.STEPS)
            forms = [Meaning(f"{name}-by-step", description, value, axes, words=words)]
            if is_asked and question:
                (target,) = states_in(chain, question.groups[0])
                to_target = partial(lambda f, target, s, steps: f(s, target, steps), value, target)
                forms.append(replace(forms[0], name=f"{name}-to", value=to_target, axes=axes[1:]))
            for form in forms:
                usual = spellings if is_asked else "f" * (name == "first" and self.asks != "P")
                yield (form := form.spelt(use.name, usual, spellings))
                yield replace(
                    form,
                    name=f"{form.name}-above",
                    value=partial(lambda f, steps, *at: f(*at, steps), form.value),
                    axes=(CountAxis.STEPS, *(form.axes or ())[:-1]),
                )

    def _periods_and_shares(self, use: Use) -> Iterator[Meaning]:
        if use.name in ("d", "period", "per"):
            period = Meaning("period", "the period", self._period, (self.states,), words="period")
            yield period.spelt(use.name, "period" + " d" * (self.asks in _ABOUT_CLASSES), "d per")
        if self.question is None or self.asks != "share":
            return
        chain, targets = self.model, states_in(self.model, self.question.items)
        start = (states_in(chain, self.question.given) or chain.states)[0]
        if use.name == "share":
            yield Meaning("share", "the long-run share", partial(self._long_run_share, start))
        for group in closed_classes(chain):
            if set(targets) & set(group.states):
                yield self.hitting(False, group.states, "hitting").spelt(use.name, "h", _CHANCES)

    def _degrees(self, name: str) -> Iterator[Meaning]:
        """Of a walk on a graph. Each closed class has a sum of its own."""
        if name not in ("d", "deg", "D") or self.asks in _ABOUT_CLASSES[:3]:
            return
        found = [degrees(self.model, group.states) or {} for group in closed_classes(self.model)]
        degree = {state: d for each in found for state, d in each.items()}
        if name != "D" and len(degree) == len(self.model.states):
            meaning = Meaning("degree", "the degree", degree.__getitem__, (self.states,))
            yield replace(meaning, words="degree").spelt(name, "deg", "d")
        for place, each in enumerate(filter(None, found) if name == "D" else (), 1):
            total = partial(exact_sum, each.values())
            yield Meaning(f"degrees-{place}", "the sum of the degrees", total, (), is_reused=True)

    def _period(self, state: str) -> Exact:
        period = next(group.period for group in classes(self.model) if state in group.states)
        if period is None:
            raise InputError(f"the chain can never return to state {state}.")
        return ONE * period

    def _long_run_share(self, start: str, use: Use) -> Exact:
        def state(slot: Slot) -> str:
            return state_of(
                self.states, (slot.state or "") if isinstance(slot, Event) else str(slot)
            )

        source = state(use.given[0]) if use.given else start
        targets = [*map(state, (*use.index, *use.arguments))]
        if not targets and self.question:
            targets = [*states_in(self.model, self.question.items)]
        return exact_sum(long_run.long_run_share(self.model, source, each) for each in targets)

    def _hitting_values(self, use: Use) -> Iterator[Meaning]:
        name, states = use.name, self.model.states
        asked: tuple[bool, tuple[str, ...]] | None = None
        if self.question and self.asks in ("reach", "steps", "return"):
            asked = self.asks != "reach", states_in(self.model, self.question.items)
            usual = _ASKED_FOR if use.index or use.arguments else "h"
            yield self.hitting(*asked, "hitting").spelt(name, usual, f"{_CHANCES} {_TIMES}")
        if len(states) > _MOST_STATES_GUESSED:
            return
        pair = (self.states, self.states)
        for is_time, spellings in ((True, _TIMES), (False, _CHANCES)):
            # The question's own kind of value is likely under any name.
            spellings += f" {name}" if asked and asked[0] == is_time else ""
            kind, words = ("time", _ABOUT_TIME) if is_time else ("chance", _ABOUT_CHANCE)
            description = f"the {'mean ' * is_time}{kind} to get from one state to another"
            between = Meaning(f"passage-{kind}", description, partial(self._passage, is_time), pair)
            yield replace(between, words=words).spelt(name, likely=spellings)
            if is_time:
                yield replace(
                    between.spelt(name, likely=spellings),
                    name="passage-time-or-zero",
                    value=lambda a, b: self._hitting(True, (b,))[a],
                )
            absorbing = tuple(s for s in states if self.model.entry(s, s) == 1)
            for targets in dict.fromkeys([absorbing, *((state,) for state in states)]):
                if targets and (is_time, targets) != asked:
                    is_natural = not asked and set(targets) <= set(absorbing)
                    meaning = self.hitting(is_time, targets, f"{kind}-to-{'-'.join(targets)}")
                    yield meaning.spelt(name, likely=spellings if is_natural else "")
        returning = Meaning("return-time", "the mean time to return", self._return, (self.states,))
        yield replace(returning, words="return|recurrence").spelt(name, likely="m mu r R M tau")

    def hitting(self, is_time: bool, targets: tuple[str, ...], name: str) -> Meaning:
        return Meaning(
            name,
            f"the {'mean time' if is_time else 'chance'} to reach {' or '.join(targets)}",
            lambda state: self._hitting(is_time, targets)[state],
            (self.states,),
            words=_ABOUT_TIME if is_time else _ABOUT_CHANCE,
            equations=partial(self._first_step_equations, is_time, targets),
        )

    def _solved_hitting(self, is_time: bool, targets: Sequence[str]) -> Mapping[str, Exact]:
        solver = long_run.hitting_times if is_time else long_run.hitting_probabilities
        return solver(self.model, targets)

    def _passage(self, is_time: bool, source: str, target: str) -> Exact:
        is_return = is_time and source == target
        return self._return(source) if is_return else self._hitting(is_time, (target,))[source]

    def _return(self, state: str) -> Exact:
        times = self._hitting(True, (state,))
        return ONE + exact_sum(p * times[s] for s, p in self.model.transition[state].items())

    def _first_step_equations(self, is_time: bool, targets: tuple[str, ...]) -> list[Row]:
        chain, values, rows = self.model, self._hitting(is_time, targets), []
        for a in chain.states:
            is_fixed = a in targets or values[a] in (0, sympy.oo)
            row = (ONE * int(a == b) - (0 if is_fixed else chain.entry(a, b)) for b in chain.states)
            rows.append((*row, values[a].replace(sympy.oo, 0) if is_fixed else ONE * int(is_time)))
        return rows

    def _absorption(self, name: str) -> Iterator[Meaning]:
        """The blocks of an absorbing chain's canonical form, and what is worked out from them."""
        chain = self.model
        if len(chain.states) > _MOST_STATES_GUESSED:
            return
        ends = Variable("absorbing", tuple(s for s in chain.states if chain.entry(s, s) == 1))
        rest = Variable("transient", tuple(s for s in chain.states if s not in ends.states))
        if not (ends.states and rest.states):
            return

        def visits(source: str, target: str) -> Exact:
            rows = [
                [*(int(a == b) - chain.entry(a, b) for b in rest.states), ONE * int(a == target)]
                for a in rest.states
            ]
            return solved(rows)[rest.states.index(source)]

        def time(state: str) -> Exact:
            return self._hitting(True, ends.states)[state]

        among, out, chance = (rest, rest), (rest, ends), partial(self._passage, False)
        for spellings, meaning in {
            "Q": Meaning("transient", "the moves between transient states", chain.entry, among),
            "R": Meaning("absorbing", "the moves into absorbing states", chain.entry, out),
            "N F M W": Meaning("fundamental", "the fundamental matrix", visits, among),
            "B": Meaning("absorption", "the chances of absorption", chance, out),
            "t": Meaning("absorption-time", "the mean times to absorption", time, (rest,)),
            "I": Meaning("transient-identity", "the identity matrix", _identity, among),
        }.items():
            if name in spellings.split():
                yield meaning.spelt(name, "I", spellings)

    def trellis_values(self, name: str) -> Iterator[Meaning]:
        for kind, usual, likely in (
            ("forward", "alpha", "f F a fwd forward"),
            ("backward", "beta", "b B bwd backward"),
            ("viterbi", "delta", "v V mu m omega w phi d alpha viterbi Viterbi"),
        ):
            value = partial(lambda kind, time, state: self.column(kind, time)[state], kind)
            description = f"the {kind.replace('vit', 'Vit')} value"
            meaning = Meaning(kind, description, value, (CountAxis.TIME, self.states), words=kind)
            yield meaning.spelt(name, usual, likely)

    def _column(self, kind: str, time: int) -> Mapping[str, Exact]:
        chain = self.model
        chain.variable(f"{chain.state_name}{time}")
        sweeps: dict[str, Callable[[Chain, Assignment, int], dict[str, Exact]]] = {
            "forward": forward_values,
            "backward": backward_values,
            "viterbi": viterbi_values,
        }
        so_far = [e for e in self.observed if chain.time_of(e.variable) <= time]
        known = as_assignment(so_far) if so_far and kind != "backward" else self.observations()
        return dict.fromkeys(chain.states, ZERO) | sweeps[kind](chain, known, time)

    def observations(self) -> Assignment:
        return {event.variable: event.state or "" for event in self.given}


def _identity(row: str, column: str) -> Exact:
    return ONE * int(row == column)


NOTATION = ChainNotation
