"""Baum-Welch: EM for an HMM, from one run of observations.

Rabiner (1989), §III.C. Only umbrellas are seen here, so one step makes them certain:

>>> from derive.models.loading import load_model
>>> hmm = load_model("umbrella")
>>> seen = {hmm.variable("E0"): "U", hmm.variable("E1"): "U"}
>>> [each.total for each in baum_welch(hmm, seen, steps=1)]
[703/2000, 1]
"""

from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TypeAlias

import sympy

from derive.errors import InputError
from derive.exact.events import Assignment, as_events
from derive.exact.values import ZERO, Exact, exact_sum, is_zero, tidy
from derive.models.em import digits_in, new_row, require_few_symbols, require_short
from derive.models.sequences.chain import Hmm, distribution
from derive.models.sequences.forward_backward import Trellis
from derive.records import replace
from derive.solvers.queries import impossible

MOST_MOVES = 10_000  # times × states² × steps
MOST_SYMBOLIC_MOVES = 12

TABLES = ("initial", "transition", "emission")

Rows: TypeAlias = Mapping[str, Mapping[str, Exact]]  # the initial distribution's one row is ""


class Expectation:
    """The E step. Its values are joint with the observations: divide by `total` for posteriors."""

    def __init__(self, hmm: Hmm, seen: Assignment) -> None:
        self.hmm, self.seen = hmm, seen
        self.trellis = Trellis(hmm, seen)
        self.times = range(hmm.start, self.trellis.last + 1)

    @cached_property
    def alpha(self) -> dict[int, dict[str, Exact]]:
        return {c.time: self.trellis.values(c) for c in self.trellis.forward(self.times[-1])}

    @cached_property
    def beta(self) -> dict[int, dict[str, Exact]]:
        return {c.time: self.trellis.values(c) for c in self.trellis.backward(self.times[0])}

    @cached_property
    def total(self) -> Exact:
        total = _sum(self.alpha[self.times[-1]].values())
        if is_zero(total):
            raise impossible(as_events(self.seen))
        return total

    def sign_at(self, time: int) -> str | None:
        return self.seen.get(self.hmm.observation_at(time))

    def move_factors(self, time: int, source: str, target: str) -> list[Exact]:
        """α, the transition, any emission, and β."""
        sign = self.sign_at(time + 1)
        emission = [] if sign is None else [self.hmm.emitted(target).get(sign, ZERO)]
        entry = self.hmm.entry(source, target)
        return [self.alpha[time][source], entry, *emission, self.beta[time + 1][target]]

    def move(self, time: int, source: str, target: str) -> Exact:
        """ξ, unnormalized: P(the source now, the target next, the observations)."""
        return tidy(sympy.Mul(*self.move_factors(time, source, target)))

    def visit(self, time: int, state: str) -> Exact:
        """γ, unnormalized: P(the state at this time, the observations)."""
        return tidy(self.alpha[time][state] * self.beta[time][state])

    def terms(self, table: str, row: str, column: str) -> list[Exact]:
        """What adds up to one entry's count."""
        if table == "initial":
            return [self.visit(self.times[0], column)]
        if table == "transition":
            return [self.move(time, row, column) for time in self.times[:-1]]
        return [self.visit(time, row) for time in self.times if self.sign_at(time) == column]

    @cached_property
    def counts(self) -> dict[str, Rows]:
        return {
            table: {
                row: {column: _sum(self.terms(table, row, column)) for column in entries}
                for row, entries in rows.items()
            }
            for table, rows in tables_of(self.hmm).items()
        }

    @property
    def digits(self) -> int:
        """About how many digits the next fractions have: each time adds a factor to them."""
        entries = (entry for entry in self.hmm.probabilities() if entry.is_Rational)
        return digits_in([sympy.ilcm(1, 1, *(entry.q for entry in entries))]) * len(self.times)


def tables_of(hmm: Hmm) -> dict[str, Rows]:
    """The three tables by name, with the entries that are zero filled in."""
    rows = {"initial": {"": hmm.needed_initial()}, "transition": hmm.transition}
    return {
        table: {
            key: {c: row.get(c, ZERO) for c in (hmm.states if table in rows else hmm.observations)}
            for key, row in rows.get(table, hmm.emission).items()
        }
        for table in TABLES
    }


def maximised(hmm: Hmm, counts: Mapping[str, Rows]) -> Hmm:
    """The M step."""
    initial, transition, emission = (
        {key: _nonzero(new_row(counts[table][key], old)) for key, old in rows.items()}
        for table, rows in tables_of(hmm).items()
    )
    return replace(hmm, initial=initial[""], transition=transition, emission=emission)


def baum_welch(hmm: Hmm, seen: Assignment, steps: int) -> list[Expectation]:
    """The E step for the given tables, and for those that each step of EM makes."""
    if not seen or any(map(hmm.is_state, seen)):
        example = f"{hmm.observation_name}1:2={' '.join(hmm.observations[:1] * 2)}"
        raise InputError(f"EM learns from observations alone. Give them as in {example}.")
    if any(hmm.source.get(table) is None for table in TABLES):
        raise InputError("EM needs 'initial', 'transition' and 'emission' to start from.")
    rounds = [Expectation(hmm, seen)]
    moves = (len(rounds[0].times) - 1) * len(hmm.states) ** 2
    if (size := moves * max(steps, 1)) > MOST_MOVES:
        raise InputError(
            f"times × states² × steps come to {size:,}, and the limit for EM is {MOST_MOVES:,}."
        )
    small = f"{MOST_SYMBOLIC_MOVES} for times × states²"
    require_few_symbols(hmm.probabilities(), steps, moves <= MOST_SYMBOLIC_MOVES, small)
    for step in range(1, max(steps, 1) + 1):
        require_short(rounds[-1].digits, step)
        if rounds[-1].total and step <= steps:
            rounds.append(Expectation(maximised(rounds[-1].hmm, rounds[-1].counts), seen))
    return rounds


def _sum(values: Iterable[Exact]) -> Exact:
    return tidy(exact_sum(values))


def _nonzero(row: Mapping[str, Exact]) -> Mapping[str, Exact]:
    return distribution(row, row.values())
