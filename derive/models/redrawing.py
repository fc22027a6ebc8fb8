"""New numbers for a row of a table, and the tables and rows that an instructor wants kept."""

from collections.abc import Collection, Container, Sequence
from itertools import groupby, pairwise

import sympy
from msgspec import Struct

from derive.errors import InputError, suggestion
from derive.exact.chance import Chance
from derive.exact.events import Assignment
from derive.exact.values import ONE, Exact
from derive.models.naming import bare, find_state
from derive.reading.state_lists import join_states, split_states
from derive.records import replace

Row = tuple[Exact, ...]

_TRIES = 40


HIDDEN = "not "  # among a problem's views, before the name of a table that a part asks for


class Given(Struct, frozen=True):
    """Numbers of a model that are redrawn or kept together: a row, a whole table, or data."""

    names: tuple[str, ...]  # by which `keep` may call its table
    values: Row  # none for data
    views: tuple[str, ...]  # those that print it
    row: Assignment = {}
    sums_to_one: bool = False
    is_kept: bool = False  # by the instructor

    @property
    def table(self) -> str:
        return self.names[0]

    @property
    def name(self) -> str:
        """As `keep` spells it."""
        return f"{self.table} | {join_states([*self.row.values()])}" if self.row else self.table

    @property
    def can_change(self) -> bool:
        is_even = self.sums_to_one and len(set(self.values) - {0}) == 1
        has_number = not self.values or any(x.is_Rational and x not in (0, 1) for x in self.values)
        return has_number and not (self.is_kept or is_even)

    def is_shown(self, views: Collection[str]) -> bool:
        is_hidden = bool(self.values) and HIDDEN + self.table in views
        return not is_hidden and any(view in views for view in self.views)


class Keeping(Chance):
    """Another stream's numbers, for redrawing all of a model but what is `kept` or `held`.

    A table is kept by its name, as in `transition`. A row is kept by its parents' states, as in
    `emission | fair` or `Alarm | true, false`; `Alarm | B=true` is each row with that state.
    `held` has the exact names of further rows.
    Without `has_story`, it is a coincidence if some entries of a row are equal and others not.
    """

    def __init__(
        self,
        chance: Chance,
        kept: Sequence[str] = (),
        held: Container[str] = (),
        has_story: bool = True,
    ) -> None:
        self.has_story = has_story
        self.givens: list[Given] = []  # all that the model has asked about
        self._chance, self._kept, self._held = chance, kept, held
        self._unmatched = dict.fromkeys(kept)

    def integer(self, low: int, high: int) -> int:
        return self._chance.integer(low, high)

    def keeps(self, given: Given) -> bool:
        matched = [typed for typed in self._kept if _names_row(typed, given.names, given.row)]
        self.givens.append(replace(given, is_kept=True) if matched else given)
        for typed in matched:
            self._unmatched.pop(typed, None)
        return bool(matched) or given.name in self._held

    def refuse_unmatched(self) -> None:
        """Call it when the model is redrawn: a misspelt name must not let its numbers change."""
        tables = dict.fromkeys(name for given in self.givens for name in given.names if name)
        for typed in self._unmatched:
            name, _, row = (piece.strip() for piece in typed.partition("|"))
            if bare(name) in map(bare, tables):
                raise InputError(f"the table '{name}' has no row '{row}' to keep.")
            raise InputError(
                f"the model has no table '{name}' that is redrawn.{suggestion(name, tables)}"
            )


def is_kept(chance: Chance, given: Given) -> bool:
    return isinstance(chance, Keeping) and chance.keeps(given)


def _names_row(typed: str, names: Sequence[str], row: Assignment) -> bool:
    name, _, given = typed.partition("|")
    if bare(name.strip()) not in map(bare, filter(None, names)):
        return False
    states = split_states(given)
    if all("=" in state for state in states):
        parents = {bare(text): parent for parent in row for text in (parent.name, parent.label)}
        pairs = ((piece.strip() for piece in state.split("=", 1)) for state in states)
        wanted = [(parents.get(bare(parent)), state) for parent, state in pairs]
    elif len(states) == len(row):
        wanted = [*zip(row, states, strict=True)]
    else:
        return False
    return all(parent and find_state(parent, state) == row[parent] for parent, state in wanted)


def first_numbers(count: int, decimal: bool, chance: Chance) -> Row:
    """A row for a table that the file left out."""
    even = (sympy.Rational(1, count),) * count
    return _drawn_apart(even, range(count), decimal, chance) if count > 1 else even


def redraw(row: Row, decimal: bool, chance: Chance) -> Row:
    """New numbers that can be worked by hand and keep the story: likelier states stay likelier.

    Zeros, ones and symbols stay, equal entries stay equal, and a rare state stays about as rare.
    """
    drawn = [index for index, entry in enumerate(row) if entry.is_Rational and 0 < entry < 1]
    if len(drawn) < 2 or not all(entry.is_Rational for entry in row):
        return row
    sizes = {entry: len([*run]) for entry, run in groupby(sorted(row[index] for index in drawn))}
    if len(sizes) == 1:
        return row
    if isinstance(chance, Keeping) and not chance.has_story:
        return _drawn_apart(row, drawn, decimal, chance)
    if len(sizes) == len(drawn):
        tries = (_drawn_apart(row, drawn, decimal, chance) for _ in range(_TRIES))
        # A loaded coin must not come out fair.
        return next((new for new in tries if new.count(max(new)) == 1), row)
    for _ in range(_TRIES):
        if new := _drawn_with_ties(sizes, decimal, chance):
            return tuple(new.get(entry, entry) for entry in row)
    return row


def _drawn_apart(row: Row, drawn: Sequence[int], decimal: bool, chance: Chance) -> Row:
    *smaller, largest = sorted(chance.shuffled(drawn), key=row.__getitem__)
    new = list(row)
    rare = [index for index in smaller if _is_rare(row[index], len(drawn))]
    for index in rare:
        new[index] = _as_rare(row[index], len(rare), chance)
    common = [index for index in smaller if index not in rare]
    steps = _steps(len(common) + 1, decimal, chance)
    spare = steps - int(sympy.ceiling(sum(new[index] for index in rare) * steps))
    for index, share in zip(common, sorted(chance.split(spare, len(common) + 1)), strict=False):
        new[index] = sympy.Rational(share, steps)
    new[largest] = ONE - sum(new[index] for index in smaller)
    return tuple(new)


def _drawn_with_ties(
    sizes: dict[Exact, int], decimal: bool, chance: Chance
) -> dict[Exact, Exact] | None:
    """A new value for each old one, if this try gives round numbers in the old order.

    `sizes` says how often each value occurs, from the smallest value up.
    """
    count = left = sum(sizes.values())
    finer = (5 if count <= 6 else 1) if decimal else 2
    steps = _steps(count, decimal, chance) * chance.choice([1, 1, finer])
    *smaller, largest = sizes
    new = {}
    for entry in smaller:
        if _is_rare(entry, count):
            new[entry] = _as_rare(entry, count, chance)
        else:
            new[entry] = sympy.Rational(chance.integer(1, steps // left), steps)
        left -= sizes[entry]
    denominator = sympy.ilcm(steps, *(value.q for value in new.values()))
    new[largest] = (ONE - sum(new[entry] * sizes[entry] for entry in smaller)) / left
    is_round = denominator % new[largest].q == 0
    return new if is_round and all(a < b for a, b in pairwise(new.values())) else None


def _is_rare(entry: Exact, count: int) -> bool:
    return bool(entry * 20 * count < 1)


def _as_rare(entry: Exact, sharing: int, chance: Chance) -> Exact:
    unit = sympy.Rational(1, 10 ** len(str(entry.q // entry.p - 1)))
    return unit * chance.integer(1, 9 if unit * 100 < 1 else max(1, 9 // sharing))


def _steps(count: int, decimal: bool, chance: Chance) -> int:
    """The denominator of a redrawn row with this many entries."""
    if decimal:
        return 20 if count <= 6 else 10 ** len(str(5 * count))
    fitting = [steps for steps in (3, 4, 5, 6, 8, 10, 12) if steps > count + 1]
    return chance.choice(fitting) if fitting else 3 * count
