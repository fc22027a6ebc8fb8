"""Marking answers that are made of numbers: one, a row, several rows or a table."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction

import sympy

from derive.assignments.grading.forms import Stored, stored_value
from derive.assignments.grading.lists import entries, is_none, is_wrapped, split, unwrapped
from derive.assignments.grading.names import Names
from derive.assignments.grading.values import Values
from derive.errors import InputError

_LINE = re.compile(r"(?:line|step|eq\.?|l\.?)? ?[#(]?(\d{1,6})(?:[.,]0*)?\)?", re.IGNORECASE)


def mean(shares: Sequence[Fraction | int]) -> Fraction:
    return Fraction(sum(shares), len(shares)) if shares else Fraction(1)


class NumberKinds:
    """Each public method gives the share of a typed answer that agrees with a stored one."""

    def __init__(self, values: Values, names: Names) -> None:
        self._values, self._names = values, names

    def number(self, text: str, right: Stored) -> bool:
        if is_none(text) and text:
            return right is None
        if right is None:
            return self._values.matches(text, sympy.nan)  # false, unless it is unreadable
        return self._values.matches(text, stored_value(str(right)))

    def line(self, text: str, right: Stored) -> bool:
        found = _LINE.fullmatch(text)
        if found is None:
            raise InputError("it should be the number of one line.")
        return bool(int(found[1]) == right)

    def numbers(self, text: str, right: Mapping[str, Stored]) -> Fraction:
        return mean(self._row(text, right))

    def _row(self, text: str, right: Mapping[str, Stored]) -> list[bool]:
        """A value that is zero may be left out."""
        given = self._by_label(text, list(right))
        return [
            label in given and self.number(given[label], value)
            for label, value in right.items()
            if label in given or str(value) != "0"
        ]

    def _by_label(self, text: str, labels: Sequence[str]) -> dict[str, str]:
        found = entries(text, len(labels))
        given = {
            self._names.label(label, labels) if label else labels[index]: value
            for index, (label, value) in enumerate(found)
        }
        if len(given) < len(found):
            raise InputError("it gives two values for one name.")
        return given

    def table(self, text: str, right: Mapping[str, Stored] | None) -> Fraction:
        if is_none(text) or (right is None and re.search(r"\d.*[,;\s].*\d", text)):
            return Fraction(is_none(text) and right is None)
        if right is None:
            raise InputError("it should be a matrix, or none.")
        rows = self._by_label(text, list(right))
        return mean([self.numbers(rows[r], right[r]) if r in rows else 0 for r in right])

    def distributions(self, text: str, right: Sequence[Stored]) -> Fraction:
        groups = (split(each, r"[,;\s]|\b(and|or)\b") for each in (text, unwrapped(text)))
        given = next((g for g in groups if len(g) > 1 and all(map(is_wrapped, g))), [text])
        if len(given) == 1 and is_wrapped(unwrapped(text)):
            given = [unwrapped(text)]
        earned, left = Fraction(), list(right)
        shares = [[self.numbers(each, row) for row in right] for each in given]
        for row in sorted(shares, key=max, reverse=True):
            if open_ := [index for index, each in enumerate(right) if each in left]:
                best = max(open_, key=row.__getitem__)
                earned += row[best]
                left.remove(right[best])
        return earned / max(len(given), len(right))
