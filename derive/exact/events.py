"""Random variables, and what is said about them inside P(…)."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from itertools import product
from typing import TypeAlias

from msgspec import Struct

TRUE_WORDS = frozenset({"true", "yes", "1", "t"})
FALSE_WORDS = frozenset({"false", "no", "0", "f"})


class Variable(Struct, frozen=True, dict=True, cache_hash=True):
    """A random variable. One with no states is continuous, or a text."""

    name: str
    states: tuple[str, ...] = ("true", "false")
    label: str = ""  # the full name, such as Burglary

    @cached_property
    def true_state(self) -> str:
        """The state that `b` and `+b` mean: true, yes or 1, or else the first."""
        return next((s for s in self.states if s.lower() in TRUE_WORDS), self.states[0])

    @cached_property
    def false_state(self) -> str:
        """The other state of a variable that has two."""
        return next(state for state in self.states if state != self.true_state)

    @cached_property
    def is_boolean(self) -> bool:
        words = {state.lower() for state in self.states}
        return len(self.states) == 2 and bool(words & TRUE_WORDS) and bool(words & FALSE_WORDS)


class Event(Struct, frozen=True):
    """`B=true`; with no state, `B` for each of its states, or the `b` that a sum ranges over."""

    variable: Variable
    state: str | None = None
    bound: bool = False


class StateAlone(Event, frozen=True):
    """An event that prints as its state, `spam`, where no other variable has that state."""


class Run(Struct, frozen=True):
    """Events at consecutive times: `X_{1:3}`, `E_{1:3} = (U, U, N)` or, if brief, `e_{1:3}`."""

    events: tuple[Event, ...]
    brief: bool = False

    PARTS = ("events",)


class Abbreviation(Run, frozen=True):
    """Any events under one letter, as in "write x for the message"."""

    letter: str = "x"


class Word(Struct, frozen=True):
    """One word of a text variable: drawn from it, or present in it, or (Bernoulli) absent."""

    variable: Variable
    word: str
    absent: bool = False


class Either(Struct, frozen=True):
    """`a ∨ (b, c)`: at least one of the options holds, with all of its events."""

    options: tuple[tuple[Event, ...], ...]

    PARTS = ("options",)


Outcome: TypeAlias = Event | Run | Word | Either
Assignment: TypeAlias = Mapping[Variable, str]


def assignments(variables: Iterable[Variable]) -> Iterator[dict[Variable, str]]:
    """Every combination of states, the last variable changing fastest."""
    variables = tuple(variables)
    for states in product(*(variable.states for variable in variables)):
        yield dict(zip(variables, states, strict=True))


def events_for(
    variables: Iterable[Variable], known: Assignment | None = None, bound: Iterable[Variable] = ()
) -> tuple[Event, ...]:
    """Each variable at its known state, or bound by a sum, or else free."""
    known, bound = known or {}, set(bound)
    return tuple(Event(v, known.get(v), v in bound and v not in known) for v in variables)


def as_events(known: Assignment) -> tuple[Event, ...]:
    return tuple(Event(variable, state) for variable, state in known.items())


def as_assignment(events: Iterable[Event]) -> dict[Variable, str]:
    """The events that have a state."""
    return {event.variable: event.state for event in events if event.state is not None}


def events_within(outcomes: Iterable[Event | Either]) -> list[Event]:
    """The events that stand alone, and those in each option."""
    return [
        event
        for outcome in outcomes
        for event in (sum(outcome.options, ()) if isinstance(outcome, Either) else (outcome,))
    ]


def flatten(outcomes: Iterable[Outcome]) -> tuple[Event | Word | Either, ...]:
    """The outcomes with each run spelt out."""
    return tuple(
        single
        for outcome in outcomes
        for single in (outcome.events if isinstance(outcome, Run) else (outcome,))
    )
