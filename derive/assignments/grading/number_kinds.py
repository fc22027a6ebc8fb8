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

_TWICE = "it gives two values for one name."
_LINE = re.compile(r"(?:line|step|eq\.?|l\.?)? ?[#(]?(\d{1,6})(?:[.,]0*)?\)?", re.IGNORECASE)


def mean(shares: Sequence[Fraction | int]) -> Fraction:
    return Fraction(sum(shares), len(shares)) if shares else Fraction(1)


class NumberKinds:
    """Each public method gives the share of a typed answer that agrees with a stored one."""

    def __init__(self, question: str, values: Values, names: Names) -> None:
        self._question, self._values, self._names = question, values, names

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
        typed = [label for label, _ in found]
        given = {
            self._names.label(label, labels, typed) if label else labels[index]: value
            for index, (label, value) in enumerate(found)
        }
        if len(given) < len(found):
            raise InputError(_TWICE)
        return given

    def table(self, text: str, right: Mapping[str, Stored] | None) -> Fraction:
        if is_none(text) or (right is None and re.search(r"\d.*[,;\s].*\d", text)):
            return Fraction(is_none(text) and right is None)
        if right is None:
            raise InputError("it should be a matrix, or none.")
        rows = list(right)
        given: dict[str, dict[str | None, str]] = {row: {} for row in rows}
        for index, (label, value) in enumerate(entries(text, len(rows))):
            row, column = (
                self._names.cell(label, rows, self._question) if label else (rows[index], None)
            )
            if given[row] and (column is None or given[row].keys() & {column, None}):
                raise InputError(_TWICE)
            given[row][column] = value
        return mean([self._table_row(given[row], right[row]) for row in rows])

    def _table_row(self, given: Mapping[str | None, str], right: Mapping[str, Stored]) -> Fraction:
        """It is given whole, under no column, or as probabilities, of which one may be left out."""
        if None not in given:
            found = [self.number(given[name], right[name]) for name in right if name in given]
            return Fraction(sum(found), max(len(found), len(right) - 1, 1))
        if is_none(given[None]):
            return mean([value is None for value in right.values()])
        return self.numbers(given[None], right)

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
