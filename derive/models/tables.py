"""A conditional probability table: a row for each combination of the parents' states."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice, product

import sympy
from msgspec import Struct

from derive.errors import InputError
from derive.exact.chance import Chance
from derive.exact.events import Assignment, Event, Variable, assignments, events_for
from derive.exact.expressions import Node, Prob, State, Value
from derive.exact.values import ONE, Exact, typed_text
from derive.models.factors import size_of
from derive.models.redrawing import Given, first_numbers, is_kept, redraw
from derive.reading.places import Data
from derive.reading.state_lists import join_states

LARGEST_BLANK_TABLE = 10_000
OTHERWISE = "otherwise"  # the key of a row for every combination that has none of its own
_ROWS_TRIED, _ROWS_COMPARED = 8, 6

Row = tuple[Exact, ...]
EntryName = Callable[[tuple[str, ...], str], Node]  # from the states of its row and its column


class ProbabilityTable(Struct, frozen=True, eq=False):
    variable: Variable
    parents: tuple[Variable, ...]
    rows: Mapping[tuple[str, ...], Row]  # in the order of `assignments(parents)`
    decimal: bool = True  # typed in decimals, not fractions
    undefined: tuple[tuple[str, ...], ...] = ()  # rows with no data; symbols stand in for them
    unrolled_blank: bool = False  # a copy, for one time step, of a table that the file left out
    otherwise: frozenset[tuple[str, ...]] = frozenset()  # rows that the file gave as one

    @property
    def blank(self) -> bool:
        """Whether the file left this table out."""
        return self.unrolled_blank or isinstance(self.rows, BlankRows)

    @property
    def scope(self) -> tuple[Variable, ...]:
        return (*self.parents, self.variable)

    @property
    def free_parameters(self) -> int:
        return size_of(self.parents) * (len(self.variable.states) - 1)

    def entries(self) -> list[Exact]:
        """Every entry, in the order of `assignments(scope)`."""
        return [entry for row in self.rows.values() for entry in row]

    def entry(self, at: Assignment) -> Value:
        row = self.rows[tuple(at[parent] for parent in self.parents)]
        return Value(row[self.variable.states.index(at[self.variable])], self.decimal)

    def term(self, known: Assignment | None = None, bound: tuple[Variable, ...] = ()) -> Prob:
        """P(variable | parents), with the states that are known filled in."""
        *given, event = events_for(self.scope, known, bound)
        return Prob((event,), tuple(given))

    def row_name(self, key: Sequence[str]) -> str:
        """`A | B=true, E=false`, as an answer names the row."""
        given = ", ".join(f"{p.name}={state}" for p, state in zip(self.parents, key, strict=True))
        return f"{self.variable.name} | {given}" if given else self.variable.name

    def row_labels(self) -> dict[str, Prob]:
        """The distribution that each row holds, by the row's name."""
        return {self.row_name([*at.values()]): self.term(at) for at in assignments(self.parents)}

    def why_undefined(self, key: tuple[str, ...]) -> str:
        given = ", ".join(f"{v.name}={state}" for v, state in zip(self.parents, key, strict=True))
        name = self.variable.name
        return (
            f"no record gives {name} with {given}, so P({name} | {given}) is undefined. "
            "Add records, or set 'smoothing'."
        )

    def header(self) -> list[Node]:
        """The parents, then a heading for each state that is shown."""
        return [*self.parents, *(self.term({self.variable: state}) for state in self._shown)]

    def body(self) -> list[list[Node]]:
        rows = {
            tuple(at.values()): [self._cell(at, state) for state in self._shown]
            for at in assignments(self.parents)
        }
        return keyed_body(self.parents, rows, self.otherwise)

    def _cell(self, at: dict[Variable, str], state: str) -> Node:
        if tuple(at.values()) in self.undefined:
            return State("undefined")
        return self.entry(at | {self.variable: state})

    @property
    def _shown(self) -> tuple[str, ...]:
        """Textbooks give a Boolean variable's true state only."""
        variable = self.variable
        return (variable.true_state,) if variable.is_boolean else variable.states

    def redrawn(
        self, chance: Chance, *aliases: str, views: tuple[str, ...] = ("tables", "givens")
    ) -> Data:
        """This table as a model file has it, with new numbers. A blank one gets its first.

        An instructor may keep it by its variable's name, or by one of the `aliases`.
        """
        variable, old = self.variable, self.rows
        count = len(variable.states)
        new: dict[tuple[str, ...], Row] = {}
        free, kept = [], set()
        # What made a state likelier still does: always for two states, and mostly for more.
        for key, row in old.items():
            at = dict(zip(self.parents, key, strict=True))
            given = Given((variable.name, variable.label, *aliases), row, views, at, True)
            if self.blank:
                new[key] = first_numbers(count, self.decimal, chance)
            elif is_kept(chance, given):
                new[key] = row
                kept.add(key)
            else:
                tries = _ROWS_TRIED if count > 2 and new else 1
                drawn = [redraw(row, self.decimal, chance) for _ in range(tries)]
                earlier = [(old[other], new[other]) for other in islice(new, _ROWS_COMPARED)]
                new[key] = (
                    min(drawn, key=partial(_reversals, row, earlier)) if drawn[1:] else drawn[0]
                )
                free += [key] * bool(row[0].is_Rational and 0 < row[0] < 1 and len(set(row)) > 1)
        if count == 2 and not self.blank:
            ranked = sorted(chance.shuffled(free), key=old.__getitem__)
            new |= zip(ranked, sorted(new[key] for key in free), strict=True)
        if self.otherwise:
            first = min(kept & self.otherwise or self.otherwise)
            new |= dict.fromkeys(self.otherwise, new[first])
        rows = keyed_rows(
            {key: [typed_text(entry, self.decimal) for entry in row] for key, row in new.items()},
            self.otherwise,
        )
        return rows if self.parents else next(iter(rows.values()))


def keyed_body(
    parents: Sequence[Variable],
    rows: Mapping[tuple[str, ...], Sequence[Node]],
    otherwise: frozenset[tuple[str, ...]],
) -> list[list[Node]]:
    """Each row after its states. Those of `otherwise` are one last row, while they are equal."""
    shared = {tuple(rows[key]) for key in otherwise}
    is_one = len(shared) == 1
    body: list[list[Node]] = [
        [*map(Event, parents, key), *row]
        for key, row in rows.items()
        if not (is_one and key in otherwise)
    ]
    if is_one:
        body.append([State(OTHERWISE), *[State("")] * (len(parents) - 1), *shared.pop()])
    return body


def keyed_rows(
    rows: Mapping[tuple[str, ...], Data], otherwise: frozenset[tuple[str, ...]]
) -> dict[str, Data]:
    """As a model file keys them."""
    return {OTHERWISE if key in otherwise else join_states(key): row for key, row in rows.items()}


def _reversals(old: Row, others: Sequence[tuple[Row, Row]], new: Row) -> int:
    """How often an entry was above that of another row and is now below it, or the reverse."""
    return sum(
        all(entry.is_Rational for entry in (a, b, c, d)) and bool((a - c) * (b - d) < 0)
        for other in others
        for a, b, c, d in zip(old, new, *other, strict=True)
    )


class BlankRows(Mapping[tuple[str, ...], Row]):
    """A fresh symbol per free entry, made on demand: most bare graphs never need theirs."""

    def __init__(self, variable: Variable, parents: tuple[Variable, ...], stem: str) -> None:
        self._variable, self._parents, self._stem = variable, parents, stem

    def __len__(self) -> int:
        return size_of(self._parents)

    def __iter__(self) -> Iterator[tuple[str, ...]]:
        if (size := size_of(self._parents)) > LARGEST_BLANK_TABLE:
            raise InputError(
                f"the table of {self._variable.name} would need {size:,} rows of symbols, "
                f"and the limit is {LARGEST_BLANK_TABLE:,}."
            )
        return product(*(parent.states for parent in self._parents))

    def __getitem__(self, key: tuple[str, ...]) -> Row:
        variable = self._variable
        given = [_tag(parent, state) for parent, state in zip(self._parents, key, strict=True)]
        if variable.is_boolean:
            free = {variable.true_state: [self._stem, *given]}
        else:
            free = {s: [self._stem, _tag(variable, s), *given] for s in variable.states[:-1]}
        symbols = {state: sympy.Symbol("_".join(parts)) for state, parts in free.items()}
        return tuple(symbols.get(s, ONE - sum(symbols.values())) for s in variable.states)

    def named_entries(self, name: EntryName | None = None) -> Iterator[tuple[Exact, Node]]:
        for key, row in self.items():
            given = tuple(map(Event, self._parents, key))
            for state, entry in zip(self._variable.states, row, strict=True):
                term = Prob((Event(self._variable, state),), given)
                if entry.free_symbols:
                    yield entry, name(key, state) if name else term


def _tag(variable: Variable, state: str) -> str:
    """A state as part of a symbol's name."""
    if set(variable.states) == {"true", "false"}:
        return state[0]
    if all(name.isascii() and name.isalnum() for name in variable.states):
        return state
    return str(variable.states.index(state) + 1)
