"""A right answer among wrong ones, none of which gives itself away."""

from collections.abc import Sequence
from contextlib import suppress
from decimal import Decimal
from typing import Any

from msgspec import Struct

from derive.answers.answer_values import Json
from derive.answers.giveaways import fair_selection, numbers_in
from derive.answers.kind import Kind
from derive.answers.stored import stored_value
from derive.errors import InputError
from derive.exact.chance import Chance
from derive.exact.expressions import Value
from derive.exact.values import Exact, rounded, terminating
from derive.notation.printer import Notation
from derive.notation.styles import DEFAULT_STYLE
from derive.notation.targets.latex import to_latex

_CANDIDATES = 5  # for each choice
_LEAST_GAP = 0.04  # relative; rounding in the working must not lead from one choice to another
_SMALLEST_PLAIN = Decimal("0.0001")


class Option(Struct, frozen=True):
    text: str  # Markdown
    answer: Json
    mistake: str | None = None  # the one that leads to it


def options_for(
    right: Kind[Any, Any], mistakes: Sequence[tuple[str, Json]], count: int, chance: Chance
) -> list[Option]:
    """The right answer and then up to `count - 1` others. `mistakes` are names with answers."""
    pool = _Pool(right)
    for name, answer in mistakes:
        pool.add(right.like(answer), name)
    pool.grow(len(pool.options) + _CANDIDATES * count, chance)
    options = pool.options
    while True:
        texts, mistaken = [o.text for o in options], [bool(o.mistake) for o in options]
        chosen = [options[index] for index in fair_selection(texts, mistaken, count, chance)]
        # Grading is slow, so only those that were chosen are tested.
        also_right = [option for option in chosen[1:] if not _is_wrong(option, right)]
        if not also_right:
            return chosen
        options = [option for option in options if option not in also_right]


def _is_wrong(option: Option, right: Kind[Any, Any]) -> bool:
    lenient = right.with_context(tolerance=2 * right.context.tolerance)
    wrong = right.like(option.answer)
    with suppress(InputError):
        return lenient.grade(wrong.read(wrong.typed())) < 1
    return False


class _Pool:
    """Candidates for the choices, after the right answer."""

    def __init__(self, right: Kind[Any, Any]) -> None:
        self._right = right
        self._digits = _digits_for(right.exact_texts())
        self._answers: list[Kind[Any, Any]] = []
        self.options: list[Option] = []
        self.add(right)

    def add(self, answer: Kind[Any, Any], mistake: str | None = None) -> bool:
        if answer is not self._right and not self._right.resembles(answer):
            return False
        text = answer.as_choice(lambda value: _printed(value, self._digits))
        is_filler = mistake is None and answer.magnitude() is not None
        if any(text == o.text or (is_filler and _are_close(text, o.text)) for o in self.options):
            return False
        self.options.append(Option(text, answer.stored, mistake))
        self._answers.append(answer)
        return True

    def grow(self, size: int, chance: Chance) -> None:
        """Most are made from other wrong ones, so the right one is not what all have in common."""
        sources = [answer.neighbours(chance) for answer in self._answers]
        has_sides = self._right.magnitude() is not None  # both must be filled
        for _ in range(3 * size):
            source = (
                sources[0] if has_sides and not chance.integer(0, 3) else chance.choice(sources)
            )
            stored = next(source, None)
            if stored is not None and self.add(answer := self._right.like(stored)):
                sources.append(answer.neighbours(chance))
            if len(self.options) >= size:
                return


def _are_close(one: str, other: str) -> bool:
    pairs = zip(numbers_in(one), numbers_in(other), strict=False)
    return all(abs(a - b) <= _LEAST_GAP * (1 - a if 0.5 < a < 1 else abs(a)) for a, b in pairs)


def _digits_for(texts: Sequence[str]) -> int:
    """Three, or two where the right values need no more: 0.250 would stand out beside 0.284."""
    decimals = [terminating(stored_value(text)) for text in texts]
    is_round = all(d is not None and len(d.normalize().as_tuple().digits) <= 2 for d in decimals)
    return 2 if is_round else 3


def as_math(value: Exact) -> str:
    """LaTeX, to stand between dollar signs in Markdown."""
    return to_latex(Notation(DEFAULT_STYLE, ()).formula(Value(value)))


def _printed(text: str, digits: int) -> str:
    """Every number is a decimal of as many digits, since a simple fraction would stand out."""
    value = stored_value(text)
    if value.free_symbols or not value.is_finite:
        return f"${as_math(value)}$"
    number = rounded(value, digits)
    if not number:
        return "$0$"
    power = number.adjusted()
    if abs(number) < _SMALLEST_PLAIN:
        return rf"${number.scaleb(-power):.{digits - 1}f} \times 10^{{{power}}}$"
    return f"${number:.{max(digits - 1 - power, 0)}f}$"
