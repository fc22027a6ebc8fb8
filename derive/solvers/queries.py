"""A question's items as the variables and events of a model."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import islice, product

from msgspec import Struct

from derive.errors import InputError, some_of
from derive.exact.events import (
    Assignment,
    Either,
    Event,
    Variable,
    as_assignment,
    assignments,
    events_for,
)
from derive.exact.expressions import Prob
from derive.models.model import Model
from derive.models.naming import find_event, find_state, state_of
from derive.solvers.questions import Item, Question, parse_without_or

LONGEST_RANGE = 10_000
MOST_OPTIONS = 32

_RANGE = re.compile(r"(.*?)_?\{?(\d{1,9}):(\d{1,9})\}?")


class ImpossibleError(InputError):
    """The evidence has probability zero."""


class Query(Struct, frozen=True):
    """P(targets | evidence). A target with no state stands for each of its states."""

    targets: tuple[Event, ...]
    evidence: tuple[Event, ...] = ()

    @property
    def variables(self) -> tuple[Variable, ...]:
        return tuple(event.variable for event in self.targets)

    @property
    def free(self) -> tuple[Variable, ...]:
        return tuple(event.variable for event in self.targets if event.state is None)

    @property
    def fixed(self) -> dict[Variable, str]:
        """The targets that have a state."""
        return as_assignment(self.targets)

    @property
    def observed(self) -> dict[Variable, str]:
        return as_assignment(self.evidence)

    def cases(self) -> list[dict[Variable, str]]:
        """The assignments of the targets that the answer has a value for."""
        fixed = self.fixed
        return [
            {v: {**free, **fixed}[v] for v in self.variables} for free in assignments(self.free)
        ]

    def key(self, case: Assignment) -> str:
        """A case's name in the answer."""
        return ", ".join(case[variable] for variable in self.free)

    def posterior(self, case: Assignment | None = None) -> Prob:
        return Prob(
            self.targets if case is None else events_for(self.variables, case), self.evidence
        )

    def labels(self) -> dict[str, Prob]:
        """Each probability that is asked for, by its name in the answer."""
        return {self.key(case): self.posterior(case) for case in self.cases()}

    def joint(self, case: Assignment | None = None) -> Prob:
        """P(targets, evidence), with all targets free unless a case is given."""
        return Prob(events_for(self.variables, case) + self.evidence)


def read_query(model: Model, question: Question) -> Query:
    targets = events_in(model, question.items)
    if not targets:
        raise InputError(f"{question.name}(…) needs a variable before the bar.")
    return Query(targets, read_evidence(model, question.given))


def read_evidence(model: Model, items: Sequence[Item]) -> tuple[Event, ...]:
    """Events that all have a state, and that do not contradict one another."""
    events = events_in(model, items)
    seen: dict[Variable, str] = {}
    for event in events:
        variable = event.variable
        if event.state is None:
            example = Item(variable.name, variable.states[:1] or ("…",))
            raise InputError(f"say which state {variable.name} has, as in {example}.")
        if seen.setdefault(variable, event.state) != event.state:
            raise InputError(
                f"the evidence is impossible: {variable.name} cannot be both "
                f"{seen[variable]} and {event.state}."
            )
    return events


def variables_in(model: Model, items: Iterable[Item]) -> tuple[Variable, ...]:
    """The variables that the items name; any states are checked, then ignored."""
    return tuple(dict.fromkeys(event.variable for event in events_in(model, items)))


def events_in(model: Model, items: Iterable[Item]) -> tuple[Event, ...]:
    """The items as events, with ranges spelt out and exact repeats dropped."""
    return tuple(dict.fromkeys(event for item in items for event in _events(model, item)))


def outcomes_in(model: Model, items: Iterable[Item]) -> tuple[Event | Either, ...]:
    """As `events_in`, where an item may also join events by `or`."""
    return tuple(dict.fromkeys(each for item in items for each in _outcomes(model, item)))


def _outcomes(model: Model, item: Item) -> Sequence[Event | Either]:
    if not item.options:
        return _events(model, item)
    with suppress(InputError):
        return _events(model, item)
    options: list[tuple[Event, ...]] = []
    for first, *rest in item.options:
        before = options[-1][-1].variable if options and not (rest or first.values) else None
        if before and (state := find_state(before, first.name)) and not _is_known(model, first):
            options.append((Event(before, state),))  # W=sun or rain
            continue
        inner = outcomes_in(model, (first, *rest))
        ways = (each.options if isinstance(each, Either) else [(each,)] for each in inner)
        options += islice((sum(way, ()) for way in product(*ways)), MOST_OPTIONS + 1)
    if len(options) > MOST_OPTIONS:
        raise InputError(f"'or' may join {MOST_OPTIONS} events at most.")
    distinct = tuple(dict.fromkeys(options))
    return [Either(distinct)] if distinct[1:] else distinct[0]


def _is_known(model: Model, item: Item) -> bool:
    """Whether it names an event by itself, as the f of `B=true or f` may."""
    with suppress(InputError):
        return bool(_events(model, item))
    return False


def spelt_out(model: Model, items: Iterable[Item]) -> tuple[Item, ...]:
    """The items with the model's own names, and every state as `Variable=state`."""
    spelt: list[Item] = []
    for item in items:
        outcomes = _outcomes(model, item)
        events = [each for each in outcomes if isinstance(each, Event)]
        if item.options:
            spelt += map(item_for, outcomes)
            continue
        states = tuple(event.state for event in events if event.state is not None)
        spelt.append(Item(item.name if len(events) > 1 else events[0].variable.name, states))
    return tuple(spelt)


def item_for(outcome: Event | Either) -> Item:
    if isinstance(outcome, Either):
        return Item("", (), tuple(tuple(map(item_for, each)) for each in outcome.options))
    return Item(outcome.variable.name, () if outcome.state is None else (outcome.state,))


def impossible(evidence: Iterable[Event]) -> InputError:
    """The error for evidence of probability zero."""
    items = [str(Item(event.variable.name, (event.state or "",))) for event in evidence]
    shown = some_of(items)
    return ImpossibleError(
        f"the evidence {shown} has probability zero, so nothing follows from it."
    )


def _events(model: Model, item: Item) -> list[Event]:
    if item.options:  # a name or a text may hold the word, as in Size=more or less
        (item,) = parse_without_or(f"P({item})").items
    variable = model.find_variable(item.name)
    if variable is None and (span := _RANGE.fullmatch(item.name)):
        return _range_events(model, item, span[1], int(span[2]), int(span[3]))
    shorthand = variable is None and not item.values
    if shorthand and (event := find_event(model.variables, item.name.replace(" ", ""))):
        return [event]
    variable = variable or model.variable(item.name)
    return [Event(variable, state_of(variable, " ".join(item.values)) if item.values else None)]


def _range_events(model: Model, item: Item, stem: str, first: int, last: int) -> list[Event]:
    if not 0 <= last - first < LONGEST_RANGE:
        raise InputError(f"the range {item.name} must run upwards, over {LONGEST_RANGE:,} at most.")
    variables = [model.variable(f"{stem}{time}") for time in range(first, last + 1)]
    values = item.values
    if not values:
        return [Event(variable) for variable in variables]
    if len(values) == 1 < len(variables) and find_state(variables[0], values[0]) is None:
        values = tuple(values[0]) if len(values[0]) == len(variables) else values  # HTTH
    if len(values) != len(variables):
        raise InputError(
            f"{item.name} needs {len(variables)} states with spaces between them, "
            f"and has {len(values)}."
        )
    return [Event(v, state_of(v, text)) for v, text in zip(variables, values, strict=True)]
