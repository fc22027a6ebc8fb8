"""A part's answer as the blanks that a course site can mark."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import permutations
from typing import TypeAlias

import sympy
from msgspec import Struct

from derive.answers.answer_values import digits_within, within
from derive.answers.close_calls import NEAR_ONE
from derive.answers.fields import Filling, InputBox, Pick, Ticks
from derive.answers.kind import MarkedInput, Unmarkable
from derive.answers.stored import NONE, stored_value
from derive.assignments.key import KeyPart
from derive.exact.values import Exact, rounded, terminating
from derive.exports.sites import Site
from derive.mistakes.catalogue import mistake_named
from derive.mistakes.mistake import Mistake
from derive.models.model import Model

MOST_BLANKS = 25

_DIGITS = 8
_SEPARATORS = (", ", ",", " ", "")
_MOST_IN_ANY_ORDER = 4
_ALPHABETICAL = f"in alphabetical order with commas, or {NONE}"

_Mistaken: TypeAlias = Sequence[tuple[Mistake, Filling | None]]


class NumberBlank(Struct, frozen=True):
    label: str
    exact: Exact  # what is to be entered: the answer over 10 to the `power`
    tolerance: Decimal  # relative; none for a count
    power: int = 0
    mistaken: tuple[tuple[Decimal, Mistake], ...] = ()

    @property
    def digits(self) -> int:
        return digits_within(sympy.Rational(str(self.tolerance)))

    @property
    def value(self) -> Decimal:
        if self.tolerance:
            return rounded(self.exact, max(_DIGITS, self.digits + 3))
        return terminating(self.exact) or Decimal(0)

    def margin(self, value: Decimal) -> Decimal:
        """A site has no person for a close call, so near 1 it takes little more than a rounding."""
        relative = abs(value) * self.tolerance
        if self.power or not (self.tolerance and 0 < value <= 1):
            return relative
        last_digit = Decimal(1).scaleb(-self.digits)
        return min(relative, max(NEAR_ONE * self.tolerance * (1 - value), last_digit))


class TextBlank(Struct, frozen=True):
    label: str
    accepted: tuple[str, ...]
    advice: str = ""
    options: tuple[str, ...] = ()  # for a menu, if there are any
    mistaken: tuple[tuple[str, Mistake], ...] = ()


class TicksBlank(Struct, frozen=True):
    """A site needs a right option, so the last is "none", whatever the answer."""

    label: str
    right: tuple[str, ...]
    options: tuple[str, ...]
    wrong_share: int | None = None  # the percentage that a wrong tick costs; else one right one

    def as_text(self) -> TextBlank:
        names = sorted(set(self.right) - {NONE}, key=str.casefold)
        orders = permutations(names) if len(names) <= _MOST_IN_ANY_ORDER else [tuple(names)]
        texts = [separator.join(order) for order in orders for separator in _SEPARATORS]
        braced = [f"{{{text}}}" for text in texts[:2]]
        accepted = [*texts, *braced] if names else [NONE, "{}"]
        return TextBlank(self.label, tuple(dict.fromkeys(accepted)), _ALPHABETICAL)


Blank: TypeAlias = NumberBlank | TextBlank | TicksBlank


def blanks_of(part: KeyPart, model: Model | None, site: Site) -> list[Blank]:
    right = part.right(model)
    wanted = right.blanks()
    if not 0 < len(wanted) <= MOST_BLANKS:
        raise Unmarkable(f"it would need {len(wanted)} blanks")
    wrong = [(mistake_named(m.mistake), right.like(m.answer).filled()) for m in part.mistakes]
    blanks: list[Blank] = []
    for blank in wanted:
        field, label = blank.input, blank.input.label
        mistaken = [(mistake, filled.get(field.name)) for mistake, filled in wrong if mistake]
        if isinstance(field, InputBox) and field.holds != "text":
            tolerance = Decimal(0 if field.holds == "whole" else str(part.tolerance))
            blanks.append(_number_blank(label, blank, tolerance, site.smallest, mistaken))
        elif isinstance(field, Ticks):
            blanks.append(_ticks_blank(label, field, blank.accepted[0]))
        else:
            blanks.append(_text_blank(label, blank, site.reserved, mistaken))
    return blanks


def _number_blank(
    label: str, blank: MarkedInput, tolerance: Decimal, smallest: Exact, mistakes: _Mistaken
) -> NumberBlank:
    value = _number(blank.accepted[0])
    if value is None:
        raise Unmarkable("its answer is not a plain number")
    if not tolerance and terminating(value) is None:
        raise Unmarkable("its answer must be exact, and is no decimal")
    # In thousands, so that the power says little about the answer.
    is_tiny = value != 0 and abs(value) < smallest
    power = (rounded(value, _DIGITS).adjusted() + 2) // 3 * 3 if is_tiny else 0
    scale = sympy.Integer(10) ** -power
    mistaken = tuple(
        (rounded(other * scale, _DIGITS), mistake)
        for mistake, filling in mistakes
        if (other := _number(filling)) is not None
        and not within(other, value, 2 * sympy.Rational(*tolerance.as_integer_ratio()))
    )
    return NumberBlank(label, value * scale, tolerance, power, mistaken)


def _number(filling: Filling | None) -> Exact | None:
    value = stored_value(filling) if isinstance(filling, str) and filling != NONE else None
    return value if value is not None and value.is_number and value.is_finite else None


def _text_blank(label: str, blank: MarkedInput, reserved: str, mistakes: _Mistaken) -> TextBlank:
    accepted = tuple(map(str, blank.accepted))
    options = blank.input.options if isinstance(blank.input, Pick) else ()
    if not options and (signs := set(reserved).intersection("".join(accepted))):
        raise Unmarkable(f"the site cannot take an answer with '{min(signs)}'")
    mistaken = tuple(
        (str(text), m) for m, text in mistakes if text in options and text not in accepted
    )
    return TextBlank(label, accepted, blank.advice, options, mistaken)


def _ticks_blank(label: str, field: Ticks, right: Filling) -> TicksBlank:
    has_none = NONE in field.options or any(re.match(r"(?i)\W*none\b", t) for t in field.texts)
    options = field.options if right and has_none else tuple(dict.fromkeys([*field.options, NONE]))
    wrong = len(field.options) - len(right)
    share = -(-100 // wrong) if field.texts and wrong else None
    return TicksBlank(label, tuple(right) or (NONE,), options, share)
