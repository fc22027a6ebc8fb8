"""Drawing a state with a random number: it gets the state whose interval holds it."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from decimal import Decimal

import sympy
from msgspec import Struct

from derive.errors import InputError
from derive.exact.chance import Chance
from derive.exact.expressions import Digits, Node, Value
from derive.exact.values import ZERO, Exact, terminating
from derive.typed_math.entries import parse_entry

MOST_NUMBERS = 50_000
MOST_LISTED = 200
FINE_PLACES = 9  # of a seeded number that nobody will read
_FEWEST_PLACES, _MOST_PLACES = 2, 6  # of one that is printed
_BATCH = 4


class RandomDraw(Struct, frozen=True):
    """One draw: with the row {a: 0.2, b: 0.8}, the number 0.31 picks b."""

    row: Mapping[str, Exact]
    number: Exact
    state: str


def state_at(row: Iterable[tuple[str, Exact]], number: Exact) -> str:
    """The first state whose cumulative probability is above the number."""
    cumulative = ZERO
    for state, entry in row:
        cumulative += entry
        if number < cumulative:
            return state
    raise AssertionError("a row sums to 1, and the number is below 1")


class RandomNumbers:
    """The numbers that were typed or, if there are none, a seed's, with `places` decimals."""

    def __init__(self, typed: Sequence[str], seed: str, places: int) -> None:
        self._numbers = [_checked(text) for text in typed]
        self._chance = None if typed else Chance("random numbers", seed)
        self._places = places
        self._backward = False
        self.used = 0

    def misread(self) -> "RandomNumbers":
        """The same list from its start, for someone who takes the states last to first."""
        again = copy(self)
        again._chance, again._backward, again.used = None, True, 0
        return again

    def pick(self, row: Mapping[str, Exact]) -> RandomDraw:
        if not all(entry.is_Rational or entry.is_number for entry in row.values()):
            raise InputError(
                "a sample needs numbers. Give the symbols values with --set or a part's 'set'."
            )
        number, entries = self._next(), [*row.items()]
        return RandomDraw(
            row, number, state_at(entries[::-1] if self._backward else entries, number)
        )

    def listed(self, spare: bool = False) -> list[Node]:
        """The list to print, unless it is too long.

        With `spare` numbers, a seed's list does not tell by its length how many are used.
        """
        wanted = (self.used // _BATCH + 2) * _BATCH if spare else 0
        while self._chance and len(self._numbers) < wanted:
            self._extend(self._chance)
        if len(self._numbers) > MOST_LISTED or (self._chance and self._places == FINE_PLACES):
            return []
        return [self.printed(number) for number in self._numbers]

    def printed(self, number: Exact) -> Node:
        """0.30 keeps its zero beside 0.31."""
        digits = terminating(number)
        if digits is None:
            return Value(number)
        return Digits(digits + Decimal("0.00"))

    def _next(self) -> Exact:
        if self.used == len(self._numbers):
            if self._chance is None:
                raise InputError(
                    f"the {self.used} random numbers run out before the last draw. "
                    "List more, or leave the list out and give a seed."
                )
            self._extend(self._chance)
        self.used += 1
        return self._numbers[self.used - 1]

    def _extend(self, chance: Chance) -> None:
        if len(self._numbers) == MOST_NUMBERS:
            raise too_many_draws()
        span = 10**self._places
        self._numbers.append(sympy.Rational(chance.integer(0, span - 1), span))


def too_many_draws() -> InputError:
    return InputError(
        f"this takes more than {MOST_NUMBERS:,} random numbers, which is the limit. "
        "Ask for fewer samples or, if the evidence is rare, use the method weighting."
    )


def places_for(entries: Iterable[Exact]) -> int:
    """Enough decimals that each entry keeps its chance: three for a table with 0.001."""
    decimals = (terminating(entry) for entry in set(entries))
    places = (len(format(digits, "f").partition(".")[2]) for digits in decimals if digits)
    return min(_MOST_PLACES, max([_FEWEST_PLACES, *places]))


def _checked(text: str) -> Exact:
    try:
        number = parse_entry(text.strip())
    except InputError:
        number = None
    if number is None or not (number.is_Rational and 0 <= number < 1):
        raise InputError(
            f"'{text}' cannot be a random number. Each is at least 0 and below 1, as in 0.31."
        )
    return number
