"""What hand work on an HMM may refer to: its tables, and the values in a trellis."""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, cached_property, partial

import sympy

from derive.errors import InputError
from derive.exact.events import Assignment, Event, Variable
from derive.exact.values import ZERO, Exact, exact_sum, is_zero, tidy
from derive.families.hmm.baum_welch import Expectation, baum_welch, tables_of
from derive.families.markov_chain.notation import ChainNotation
from derive.models.sequences.chain import Hmm
from derive.records import replace
from derive.solvers.em_steps import steps_asked
from derive.solvers.meanings import CountAxis, Meaning, Support, Use, state_value
from derive.solvers.questions import Question

_MOST_BELIEFS = 6
_LETTERS = {"initial": "pi p", "transition": "a A T p P", "emission": "b B e E O"}

_ABOUT_THE_CHAIN = (
    "stationary",
    "return",
    "reach",
    "steps",
    "limit",
    "first",
    "visits",
    "period",
    "share",
)


class HmmNotation(ChainNotation[Hmm]):
    def observed_in(self, question: Question) -> tuple[Event, ...]:
        return tuple(e for e in self.events_in(question) if not self.model.is_state(e.variable))

    def observations(self) -> Assignment:
        if not self.given:
            raise InputError("this depends on the observations; give them with --given.")
        return super().observations()

    def meanings(self, use: Use) -> Iterator[Meaning]:
        name = use.name
        if self.asks in _ABOUT_THE_CHAIN:
            yield from super().meanings(use)
        if name in ("hat P", "hat p", "hat B", "B") and self._belief:
            belief = Meaning("estimate", "the particles' estimate", self._from_particles)
            yield belief.spelt(name.replace(" ", ""), "hatP hatp hatB", "B")
        yield from self._em.of(use)
        if self.model.initial is not None:
            yield self.initial().spelt(name, "pi", "p P Pi q I start init")
        yield from self.transitions(use)
        yield from (meaning.spelt(name, "pi") for meaning in self.stationary_rows())
        yield from self._emissions(use)
        if use.index or use.arguments or use.above:
            for meaning in (*self.trellis_values(name), *self._derived_values(name)):
                yield meaning
                yield meaning.turned(min(meaning.support, Support.LIKELY))
        if name in ("B", "B'") and len(use.arguments) == 1 and not (use.index or use.above):
            yield from self._beliefs(is_predicted=name == "B'")
        if use.above == "*" and not (use.index or use.arguments):
            best = Meaning("best-path", "the probability of the best path", self._best, ())
            yield best.spelt(name, likely="P p delta")

    @cached_property
    def _em(self) -> "BaumWelchMeanings":
        return BaumWelchMeanings(
            self.model, self.states, self.observations, steps_asked(self.question)
        )

    @property
    def _belief(self) -> Mapping[str, Exact] | None:
        return self.found("belief") if self.asks in ("reweigh", "particles") else None

    @property
    def has_estimates(self) -> bool:
        return bool(self._belief) or self.asks == "em"

    def _from_particles(self, use: Use) -> Exact:
        states = [slot.state if isinstance(slot, Event) else slot for slot in use.arguments]
        if not self._belief or len(states) != 1 or states[0] not in self._belief:
            raise InputError("the particles estimate the chance of one state.")
        return self._belief[str(states[0])]

    def _emissions(self, use: Use) -> Iterator[Meaning]:
        hmm = self.model
        meaning = Meaning(
            "emission",
            "the emission table",
            lambda state, seen: hmm.emitted(state).get(seen, ZERO),
            (self.states, hmm.observation_at(hmm.start)),
            words="emi(ssion|t)|observation (prob|matrix)",
        ).spelt(use.name, "b B" if use.index or use.arguments else "", "b B e E O phi")
        yield meaning
        yield meaning.turned(min(meaning.support, Support.LIKELY))

    def _beliefs(self, is_predicted: bool) -> Iterator[Meaning]:
        """Berkeley's B(s) and B'(s) have no time: each update gives them new values."""
        times = sorted(self.model.time_of(event.variable) for event in self.given)
        times = times[-_MOST_BELIEFS:] + [time + 1 for time in times[-1:] if is_predicted]
        kind, value = (
            ("predicted", self._predicted) if is_predicted else ("filtered", self._filtered)
        )
        for time in reversed(times):
            description = f"the {kind} distribution at time {time}"
            belief = Meaning(f"{kind}-{time}", description, partial(value, time), (self.states,))
            yield replace(belief, support=Support.LIKELY, is_reused=True)

    def _derived_values(self, name: str) -> Iterator[Meaning]:
        axes = (CountAxis.TIME, self.states)

        def meaning(kind: str, description: str, value: Callable[[int, str], Exact]) -> Meaning:
            return Meaning(kind, description, value, axes, Support.POSSIBLE)

        yield meaning("smoothed", "the posterior of a state", self._smoothed).spelt(name, "gamma")
        filtered = meaning("filtered", "the filtered distribution", self._filtered)
        yield replace(filtered.spelt(name, likely="f B b p alpha"), words="filter|belief")
        yield from [replace(filtered, support=Support.USUAL)] * (name == "hat alpha")
        predicted = meaning("predicted", "the distribution before the evidence", self._predicted)
        yield predicted.spelt(name, likely="B' f' b'")
        scaled = meaning("scaled-viterbi", "the scaled Viterbi value", self._from_filtered)
        yield scaled.spelt(name, likely="m")
        yield meaning("log-viterbi", "the log of the Viterbi value", partial(self._log, sympy.E))
        yield meaning("log2-viterbi", "the base-2 log of the Viterbi value", partial(self._log, 2))
        if name in ("psi", "Psi", "bt", "bp", "ptr", "phi", "backpointer"):
            pointer = Meaning("back-pointer", "the best state before", self._pointer, axes)
            yield replace(pointer, chooses=self.states).spelt(name, "psi Psi", name)

    def _filtered(self, time: int, state: str) -> Exact:
        column = self.column("forward", time)
        return _share(column[state], exact_sum(column.values()))

    def _smoothed(self, time: int, state: str) -> Exact:
        both = self.column("forward", time)[state] * self.column("backward", time)[state]
        return _share(both, self.model.probability(self.observations()))

    def _predicted(self, time: int, state: str) -> Exact:
        hmm = self.model
        earlier = {v: seen for v, seen in self.observations().items() if hmm.time_of(v) < time}
        now = hmm.variable(f"{hmm.state_name}{time}")
        return _share(hmm.probability(earlier | {now: state}), hmm.probability(earlier))

    def _from_filtered(self, time: int, state: str) -> Exact:
        """Russell and Norvig start the recursion from the first filtered distribution."""
        first = self.column("forward", min(map(self.model.time_of, self.observations())))
        return _share(self.column("viterbi", time)[state], exact_sum(first.values()))

    def _log(self, base: Exact | int, time: int, state: str) -> Exact:
        value = self.column("viterbi", time)[state]
        return -sympy.oo if value == 0 else sympy.log(value) / sympy.log(base)

    def _best(self) -> Exact:
        last = max(map(self.model.time_of, self.observations()))
        return sympy.Max(*self.column("viterbi", last).values())

    def _pointer(self, time: int, state: str) -> Exact:
        hmm = self.model
        if time <= min(map(hmm.time_of, self.observations())):
            return ZERO  # Rabiner's convention for the first column
        ways = {s: v * hmm.entry(s, state) for s, v in self.column("viterbi", time - 1).items()}
        if not all(way.is_comparable for way in ways.values()):
            raise InputError("which state is best depends on the symbols.")
        best, *tied = [s for s, way in ways.items() if way == max(ways.values())]
        if tied:
            raise InputError("several states tie for the best.")
        return state_value(best)


def _share(part: Exact, whole: Exact) -> Exact:
    if is_zero(whole):
        raise InputError("the observations are impossible.")
    return part / whole


class BaumWelchMeanings:
    def __init__(
        self, hmm: Hmm, states: Variable, seen: Callable[[], Assignment], steps: int | None
    ) -> None:
        """`steps` are those that the question asks for, if it asks for any."""
        self._hmm, self._states, self._steps = hmm, states, steps
        self._after: Callable[[int], Expectation] = cache(lambda n: baum_welch(hmm, seen(), n)[-1])

    def of(self, use: Use) -> Iterator[Meaning]:
        states = self._states
        if use.name in ("xi", "gamma") and (use.index or use.arguments):
            axes = (CountAxis.TIME, states, states)
            if use.name == "xi" or len(use.index) + len(use.arguments) == len(axes):
                move = Meaning("move", "the posterior of a move", self._move, axes)
                yield move
                description = "the posterior of a move into that time"
                yield Meaning("move-into", description, self._move_into, axes, Support.LIKELY)
        if use.name in ("N", "hat N", "n", "count") and use.arguments:
            moves = Meaning("moves", "the expected number of moves", self._moves, (states, states))
            yield moves.spelt(
                use.name.replace(" ", ""), "N hatN" * bool(self._steps), "N hatN n count"
            )
        letter = use.name.removeprefix("hat ").removesuffix("'")
        is_marked = letter != use.name or use.above in ("new", "*")
        if not (is_marked and self._steps):
            return
        for steps in dict.fromkeys([1, self._steps]):
            yield from self._entries(use, letter, steps)

    def _entries(self, use: Use, letter: str, steps: int) -> Iterator[Meaning]:
        states, signs = self._states, self._hmm.observation_at(self._hmm.start)
        axes = {"initial": (states,), "transition": (states, states), "emission": (states, signs)}
        suffix, after = ("", "one step") if steps == 1 else ("-last", "the last step")
        if letter in ("P", "p") and use.arguments and not use.index:
            value = partial(self._as_probability, steps)
            yield Meaning(f"learnt{suffix}", f"the entry after {after} of EM", value)
            return
        for table, letters in _LETTERS.items():
            if letter in letters.split():
                value = partial(self._entry, steps, table)
                description = f"the {table} probability after {after} of EM"
                meaning = Meaning(f"learnt-{table}{suffix}", description, value, axes[table])
                yield meaning
                yield from [meaning.turned(Support.LIKELY)] * (table != "initial")

    def _move(self, time: int, source: str, target: str) -> Exact:
        start = self._after(0)
        if time not in start.times[:-1]:
            raise InputError(f"no move starts at time {time}.")
        return tidy(start.move(time, source, target) / start.total)

    def _moves(self, source: str, target: str) -> Exact:
        times = self._after(0).times[:-1]
        return tidy(exact_sum(self._move(time, source, target) for time in times))

    def _move_into(self, time: int, source: str, target: str) -> Exact:
        return self._move(time - 1, source, target)

    def _entry(self, steps: int, table: str, *at: str) -> Exact:
        row, column = ("", *at)[-2:]
        return tables_of(self._after(steps).hmm)[table][row][column]

    def _as_probability(self, steps: int, use: Use) -> Exact:
        hmm, given = self._after(steps).hmm, use.states(use.given)
        total = hmm.probability(given)
        if total == 0:
            raise InputError("its condition has probability zero.")
        return tidy(hmm.probability(given | use.states(use.arguments)) / total)


NOTATION = HmmNotation
