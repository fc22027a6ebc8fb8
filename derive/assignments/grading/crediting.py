"""One typed answer against the key. An answer that a person must mark raises `InputError`."""

import re
from collections.abc import Set
from contextlib import suppress
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

from derive.answers.kind import Kind
from derive.assignments.key import KeyPart, ModelSource
from derive.errors import InputError
from derive.mistakes.catalogue import mistake_named
from derive.mistakes.mistake import Mistake
from derive.reading.sheets import is_date
from derive.records import replace

LONGEST_ANSWER = 2_000  # characters, beyond twice what the key's own takes
TOO_COARSE = "This is the right value, rounded too coarsely."

_TWO_READINGS = re.compile(r"(?<![\d.,])[1-9]\d{0,2},\d{3}(?![\d.]|,\d)")
_SHORT_DATE = re.compile(r"\d\d?/\d\d?/\d\d|4[5-9]\d{3}")  # the second: days since 1900


@dataclass(frozen=True)
class Credit:
    share: Fraction  # of the part's points
    read_as: str = ""  # how the answer was understood
    mistake: Mistake | None = None
    remark: str = ""  # a sentence for the student
    entry: Any = field(default=None, compare=False)  # as its kind parsed it
    worked_from: tuple[str, ...] = ()  # the parts whose wrong answers it follows from


def credit(
    text: str, part: KeyPart, model: ModelSource = None, decimal_marks: Set[str] = frozenset()
) -> Credit:
    """`model` is the problem's. `decimal_marks` are those that the student uses elsewhere."""
    if len(text) > LONGEST_ANSWER + 2 * len(str(part.answer)):
        raise InputError(f"it is too long, at {len(text):,} characters.")
    marks = ",." if _TWO_READINGS.search(text) else ","
    if len(decimal_marks) == 1 < len(marks):
        marks = "".join(decimal_marks)
    right = part.right(model).with_context(doubts_close_calls=True)
    readers = [] if is_date(text) else [right.with_context(decimal_mark=mark) for mark in marks]
    found = [_credit(text, reader, part) for reader in readers]
    if not found or (not found[0].share and _SHORT_DATE.fullmatch(text)):
        raise InputError("it looks like a date, which a spreadsheet makes of a fraction like 1/4.")
    if found[0].share != found[-1].share:
        raise InputError("its comma may mark decimals or thousands, and just one reading is right.")
    return found[0]


def _credit(text: str, right: Kind[Any, Any], part: KeyPart) -> Credit:
    entry = right.read(text)
    earned = Credit(right.grade(entry), right.echo(entry), entry=entry)
    if earned.share == 1:
        return earned
    for wrong in part.mistakes:
        with suppress(InputError):
            if right.like(wrong.answer).grade(entry) == 1:
                return replace(earned, mistake=mistake_named(wrong.mistake))
    is_coarse = False
    with suppress(InputError):
        lenient = right.with_context(accepts_coarse=True, doubts_close_calls=False)
        is_coarse = lenient.grade(entry) == 1
    if is_coarse and part.rounding_asked:
        raise InputError("it is the right value, rounded past the tolerance, perhaps as was asked.")
    return replace(earned, remark=TOO_COARSE) if is_coarse else earned
