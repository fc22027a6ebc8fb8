"""A stored part's milestones with their points, and as plain text."""

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import zip_longest

from msgspec import Struct

from derive.answers.stored import as_decimal, stored_value
from derive.assignments.grading.record import Milestone
from derive.assignments.key import KeyLandmark, KeyPart
from derive.errors import InputError
from derive.exact.values import Exact, exact_text, rounded, terminating
from derive.notation.formulas import (
    EQUALS,
    NEGATIVE,
    SLASH,
    Formula,
    Numeral,
    Operator,
    Words,
    row,
)
from derive.notation.numerals import decimal_numeral
from derive.notation.targets.unicode import to_unicode
from derive.typed_math.display.instructor_math import read_typed_math

_QUARTER, _HALF = Fraction(1, 4), Fraction(1, 2)
_LARGEST_DENOMINATOR = 999  # of a fraction that a marker would recognise
_STORED_DIGITS = 8
_ROUGHLY = Operator("≈", "relation")


class Share(Struct, frozen=True):
    landmarks: Sequence[KeyLandmark]  # none for the answer itself, which comes last
    points: Fraction

    @property
    def text(self) -> str:
        return ", ".join(to_unicode(formula_of(x)) for x in self.landmarks)


def shares_of(part: KeyPart) -> list[Share]:
    """Equal shares in half or quarter points. The answer has the rest, so never less."""
    room = max(0, int(part.worth / _QUARTER) - 1)
    milestones = part.milestones[max(0, len(part.milestones) - room) :]
    even = part.worth / (len(milestones) + 1)
    unit = _HALF if even >= 1 else _QUARTER
    each = even // unit * unit
    shares = [Share(landmarks, each) for landmarks in milestones]
    return [*shares, Share((), part.worth - each * len(shares))]


def scheme_of(part: KeyPart, reached: Sequence[bool] = ()) -> tuple[Milestone, ...]:
    """For the marking page. `reached` has an item for each share, if work was checked."""
    shares = shares_of(part)
    pairs = zip_longest(shares, reached) if shares[1:] else ()
    return tuple(Milestone(s.text or "The answer", "", s.points, is_met) for s, is_met in pairs)


def stored_text(value: Exact) -> str:
    """A milestone is compared with rounded work, so a long value need not be exact."""
    if value.is_Rational and value.q <= _LARGEST_DENOMINATOR:
        return exact_text(value)
    return format(rounded(value, _STORED_DIGITS).normalize(), "g")


def formula_of(landmark: KeyLandmark) -> Formula:
    """`P(a) = 0.25`, `P(a) ≈ 0.4581`, `P(a) = 3/17 ≈ 0.176`, or an equation."""
    name = _read(landmark.latex)
    if not landmark.value:
        return name
    value = stored_value(landmark.value)
    is_fraction = "/" in landmark.value and terminating(value) is None
    decimal = as_decimal(landmark.value, 3 if is_fraction else 4)
    sign = EQUALS if stored_value(decimal) == value and not landmark.rounded else _ROUGHLY
    top, _, bottom = landmark.value.partition("/")
    fraction = (EQUALS, *_number(top), SLASH, Numeral(bottom)) if is_fraction else ()
    return row(name, row(*fraction, sign, *_number(decimal)))


def _number(text: str) -> tuple[Formula, ...]:
    number = Decimal(text)
    return (*[NEGATIVE] * (number < 0), decimal_numeral(number.copy_abs()))


@lru_cache(maxsize=4096)  # a class shares most of its names
def _read(latex: str) -> Formula:
    try:
        return read_typed_math(latex)
    except InputError:  # someone has edited the key, and a marker can still read this
        return Words(latex)
