"""The forward and backward recursions, written out where they are short enough to read."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain as joined
from itertools import pairwise
from typing import TypeAlias

from msgspec import Struct

from derive.exact.events import as_events
from derive.exact.expressions import Equation, Named, Node, Prob, State, add, equation, integer, mul
from derive.exact.values import ZERO, Exact
from derive.families.markov_chain.questions.timeline import Setting, Values, in_runs
from derive.models.sequences.forward_backward import Trellis, TrellisColumn, final, supports
from derive.solvers.derivation import Step, step
from derive.solvers.posteriors import approximately, is_printable

MOST_COLUMNS_SHOWN = 16
MOST_STATES_SHOWN = 6
MOST_TERMS_SHOWN = 120
Namer: TypeAlias = Callable[[int, str], Node]  # what the value at a time and a state is called


class Sweep(Struct, frozen=True):
    """The last column of a recursion and, if it can be shown, the values in all of them."""

    last: TrellisColumn
    shown: Mapping[int, Values] | None


def swept(trellis: Trellis, columns: Iterator[TrellisColumn]) -> Sweep:
    kept: list[TrellisColumn] = []
    for column in columns:
        kept.append(column)
        if len(kept) > MOST_COLUMNS_SHOWN:
            return Sweep(final(joined([column], columns)), None)
    return Sweep(kept[-1], readable(trellis, kept))


def readable(trellis: Trellis, columns: Sequence[TrellisColumn]) -> dict[int, Values] | None:
    sizes = [len(column.cells) for column in columns]
    if trellis.chain.order > 1 or len(columns) > MOST_COLUMNS_SHOWN:
        return None
    if max(sizes) > MOST_STATES_SHOWN or sum(a * b for a, b in pairwise(sizes)) > MOST_TERMS_SHOWN:
        return None
    shown: dict[int, Values] = {}
    for column in columns:
        shown[column.time] = trellis.nonzero(column)
        if not all(map(is_printable, shown[column.time].values())):
            return None
    return shown


def indexed(letter: str) -> Namer:
    return lambda time, state: Named(letter, (integer(time),), (State(state),))


def forward_namer(setting: Setting) -> Namer:
    if setting.is_textbook and setting.later:
        return indexed("alpha")
    return lambda time, state: setting.prob([setting.at(time, state), *setting.until(time)])


def emission(setting: Setting, time: int, state: str) -> tuple[list[Node], list[Node]]:
    """The factor for what is observed at this time, in symbols and in numbers; or nothing."""
    seen = setting.observation(time)
    if seen is None:
        return [], []
    entry = setting.chain.emitted(state).get(seen.state or "", ZERO)
    return [Prob((seen,), (setting.at(time, state),))], [setting.value(entry)]


def arrivals(
    setting: Setting, time: int, state: str, before: Values, name: Namer
) -> tuple[list[Node], list[Node]]:
    """A term for each way into the state, in symbols and in numbers."""
    moves = {
        s: setting.chain.entry(s, state) for s in before if state in setting.chain.transition[s]
    }
    if setting.origin and time - 1 == setting.origin[0]:
        return [setting.move(time, s, state) for s in moves], [*map(setting.value, moves.values())]
    return (
        [mul([name(time - 1, s), setting.move(time, s, state)]) for s in moves],
        [mul([setting.value(before[s]), setting.value(move)]) for s, move in moves.items()],
    )


def worked(left: Node, symbols: Node | None, numbers: Node, value: Node) -> Equation:
    return equation(left, *([symbols] if symbols else []), numbers, value)


def forward_lines(
    setting: Setting, shown: Mapping[int, Values], name: Namer, spelt: bool = True
) -> dict[int, list[Equation]]:
    """For each time, a line for each possible state.

    At the first two times, the first line also has the formula in symbols.
    """
    lines: dict[int, list[Equation]] = {}
    for time, values in shown.items():
        if setting.origin and time == setting.origin[0]:
            continue
        lines[time] = []
        for state, value in values.items():
            seen, weight = emission(setting, time, state)
            if time - 1 in shown:
                symbols, numbers = arrivals(setting, time, state, shown[time - 1], name)
            else:
                symbols = [Prob((setting.at(time, state),))]
                numbers = [setting.value(setting.chain.opening[state])]
            first = spelt and len(lines) <= 2 and not lines[time]
            formula = mul([*seen, add(symbols)]) if first else None
            line = worked(
                name(time, state), formula, mul([*weight, add(numbers)]), setting.value(value)
            )
            lines[time].append(line)
    return lines


def by_time(rule: str, columns: Sequence[Mapping[str, object]], **facts: object) -> list[Step]:
    """A step for each time, so that a later part of a problem can point to those that it shares.

    The first goes with the rule's own words.
    """
    later = (step("hmm/recursions.times", columns=[column]) for column in columns[1:])
    return [step(rule, **facts, columns=columns[:1]), *later]


def forward_steps(setting: Setting, sweep: Sweep, spelt: bool = True) -> list[Step]:
    name = forward_namer(setting)
    if sweep.shown is None:
        return [summary(setting, "forward", sweep.last.time - setting.trellis.first)]
    return by_time(
        "hmm/recursions.forward",
        [
            {"time": time, "seen": setting.between(time, time), "lines": lines}
            for time, lines in forward_lines(setting, sweep.shown, name, spelt).items()
        ],
        named=setting.is_textbook and bool(setting.later),
        observes=any(map(setting.observation, sweep.shown)),
        zeros=any(len(values) < len(setting.chain.states) for values in sweep.shown.values()),
    )


def backward_namer(setting: Setting) -> Namer:
    if setting.is_textbook:
        return indexed("beta")
    last = setting.trellis.last
    return lambda time, state: Prob(
        in_runs(setting.chain, setting.between(time + 1, last), brief=True),
        (setting.at(time, state),),
    )


def backward_steps(setting: Setting, sweep: Sweep, possible: Iterable[str]) -> list[Step]:
    """The backward recursion, down to the states that are `possible` at its earliest time.

    A line for any other state would condition on an event of probability zero.
    """
    if sweep.shown is None:
        return [summary(setting, "backward", setting.trellis.last - sweep.last.time)]
    name, chain = backward_namer(setting), setting.chain
    columns, states = [], list(possible)
    for time in sorted(sweep.shown)[:-1]:
        lines = [_backward_line(setting, sweep.shown, time, s, s == states[0]) for s in states]
        columns.append({"time": time, "seen": setting.between(time + 1, time + 1), "lines": lines})
        states = [s for s in chain.states if any(s in chain.transition[a] for a in states)]
    last = max(sweep.shown)
    ones = [equation(name(last, s), integer(1)) for s in states] if setting.is_textbook else []
    return by_time("hmm/recursions.backward", columns[::-1], last=last, ones=ones)


def _backward_line(
    setting: Setting, shown: Mapping[int, Values], time: int, state: str, spelt: bool
) -> Equation:
    chain, name = setting.chain, backward_namer(setting)
    next_variable = chain.state_at(time + 1)
    symbols, numbers = [], []
    for target, move in chain.transition[state].items():
        if setting.later.get(next_variable, chain.shown_as(target)) != chain.shown_as(target):
            continue
        seen, weight = emission(setting, time + 1, target)
        goes_on = setting.is_textbook or time + 2 in shown
        rest = [setting.value(shown[time + 1].get(target, ZERO))] if goes_on else []
        onward = [name(time + 1, target)] if goes_on else []
        symbols.append(mul([setting.move(time + 1, state, target), *seen, *onward]))
        numbers.append(mul([setting.value(move), *weight, *rest]))
    formula = (
        add(symbols) if spelt and time + 2 not in shown and can_be(setting, time, state) else None
    )
    return worked(
        name(time, state), formula, add(numbers), setting.value(shown[time].get(state, ZERO))
    )


def can_be(setting: Setting, time: int, state: str) -> bool:
    chain = setting.chain
    return all(supports(chain, {chain.state_at(time): chain.shown_as(state)}))


def summary(setting: Setting, recursion: str, steps: int) -> Step:
    return step(
        "hmm/recursions.summary", recursion=recursion, steps=steps, states=len(setting.chain.states)
    )


def likelihood(setting: Setting, spelt: bool = True) -> tuple[list[Step], Exact]:
    """The probability of the evidence, by the forward algorithm."""
    trellis = setting.trellis
    sweep = swept(trellis, trellis.forward(trellis.last))
    total, left = trellis.summed(sweep.last), setting.prob(as_events(setting.later))
    if sweep.shown is None:
        line = approximately(left, total, setting.chain.decimal)
    else:
        line = equation(left, *summed_up(setting, sweep.shown[trellis.last]), setting.value(total))
    return [*forward_steps(setting, sweep, spelt), step("hmm/recursions.total", total=line)], total


def summed_up(setting: Setting, values: Mapping[str, Exact]) -> list[Node]:
    name, time = forward_namer(setting), setting.trellis.last
    return [add(name(time, state) for state in values), add(map(setting.value, values.values()))]
