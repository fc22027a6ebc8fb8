"""Answers as solvers give them, and the names of their kinds; see `kinds/` for the rest."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count
from typing import Literal, TypeAlias

import sympy

from derive.exact.values import Exact, equal, exact_text

# Lists and dicts of exact values, counts (int), verdicts (bool), and names (str).
Answer: TypeAlias = "Exact | int | bool | str | Sequence[Answer] | Mapping[str, Answer] | None"
Json: TypeAlias = "int | bool | str | list[Json] | dict[str, Json] | None"

AnswerKind: TypeAlias = Literal[
    "number",  # one exact value, perhaps with symbols
    "numbers",  # {name: exact}: a distribution, or scores
    "count",  # a whole number
    "counts",  # {name: whole number}
    "line",  # the number of a line in some work that the question shows
    "yes-no",
    "choice",  # [names]: any one of these is right
    "set",  # [names]
    "graph",  # {variable: [parents]}, written as arrows
    "product",  # {variable: [parents]}, written as P(A) P(B | A)
    "best",  # {"best": [{variable: state}, …], "probability": exact}, and "ties" past 20
    "scopes",  # [[variables], …], in order
    "order",  # {"order": [variables], "largest": entries}: any order as good is right
    "distributions",  # [{state: exact}, …], in any order
    "table",  # {row: {column: exact or None}}, or None if there is no such table
    "classes",  # [{"states": […], "recurrent": bool, "period": int or None}, …]
    "samples",  # [{"states": {variable: state}, "weight": exact}, …], in order
    "states",  # [states of a chain], in order
    "policy",  # {"D | F=sunny": [actions]}: any one of each list is right
    "plan",  # the same, for just the cases that the best actions lead to
    "tables",  # {name: {column: exact} or {row: {column: exact}}}
    "topological-order",  # {variable: [parents]}, in one of the right orders
    "undirected-graph",  # {variable: [neighbours]}
    "v-structures",  # [[parent, child, parent], …]
    "sets",  # [[variables], …], in any order
    "diagram",  # as a table
    "true-false",
    "one-of",  # the letter of one of a part's choices
    "all-of",  # [letters], or several such lists, any of which is right
    "terms",  # probabilities by name, such as "P(a | B) P(B)"
    "other",  # a person marks it
]

# What a question may declare that it asks for, where students have words or signs of their own.
Notion: TypeAlias = Literal["independence", "limit", "existence"]

# Relative, so that it suits tiny values. Three significant digits always meet it.
TOLERANCE = sympy.Rational(1, 200)
MOST_TIES_LISTED = 20


def as_json(answer: Answer) -> Json:
    if isinstance(answer, sympy.Basic):
        return exact_text(answer)
    if answer is None or isinstance(answer, int | str):
        return answer
    if isinstance(answer, Mapping):
        return {key: as_json(value) for key, value in answer.items()}
    return [as_json(item) for item in answer]


def exact_values(answer: Answer) -> Iterator[Exact]:
    """Every exact value in an answer."""
    if isinstance(answer, sympy.Basic):
        yield answer
    elif isinstance(answer, Mapping | list | tuple):
        for item in answer.values() if isinstance(answer, Mapping) else answer:
            yield from exact_values(item)


def digits_within(tolerance: Exact) -> int:
    """So many significant digits are always within a positive tolerance; three at least."""
    return next(digits for digits in count(3) if tolerance * 10**digits >= 5)


def within(value: Exact, right: Exact, tolerance: Exact) -> bool:
    """Whether a value is right, to a relative tolerance if both are numbers."""
    if all(isinstance(each, sympy.Rational) for each in (value, right, tolerance)):
        gap = abs(value.p * right.q - right.p * value.q)  # both sides times the denominators
        return bool(gap * tolerance.q <= tolerance.p * abs(right.p) * value.q)
    if all(side.is_number and side.is_finite for side in (value, right)):
        gap, size = abs(value - right).evalf(30, chop=False), abs(right).evalf(30)
        if gap.is_comparable:  # as it is, unless the two cancel
            return bool(gap <= tolerance * size)
    return equal(value, right)


def alike(answer: Answer, right: Answer, tolerance: Exact) -> bool:
    """Whether two answers of one kind agree in every value, to a relative tolerance."""
    if isinstance(answer, sympy.Basic) and isinstance(right, sympy.Basic):
        return within(answer, right, tolerance)
    if isinstance(answer, Mapping) and isinstance(right, Mapping):
        return answer.keys() == right.keys() and all(
            alike(answer[key], right[key], tolerance) for key in right
        )
    if isinstance(answer, list | tuple) and isinstance(right, list | tuple):
        return len(answer) == len(right) and all(
            alike(item, other, tolerance) for item, other in zip(answer, right, strict=True)
        )
    return bool(answer == right)
