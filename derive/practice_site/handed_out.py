"""Recognizes a student's part in another draw: the same question, with the same numbers."""

import json
import re
from collections.abc import Iterable, Iterator
from fractions import Fraction

from derive.assignments.attempts import Solved
from derive.assignments.key import Key, KeyPart, KeyProblem

_SMALLEST_CLASS = 10
_NUMERAL = re.compile(r"\d+(?:\.\d+|/[1-9]\d*)?")


class StudentsPapers:
    def __init__(self, keys: Iterable[Key]) -> None:
        self.signatures: set[str] = set()
        self.problems_of_a_class: set[str] = set()  # their ids
        for key in keys:
            # A few papers with no names are a trial, which the class's papers will follow.
            is_named = key.versions or any(paper.name for paper in key.variants)
            for problem in (problem for paper in key.variants for problem in paper.problems):
                for _, signatures in _signed(problem, key.models.get(problem.model or "")):
                    self.signatures |= signatures
                if is_named or len(key.variants) >= _SMALLEST_CLASS:
                    self.problems_of_a_class.add(problem.id)


def signed_parts(solved: Solved) -> Iterator[tuple[KeyPart, set[str]]]:
    """Two parts are the same if they share a signature."""
    return _signed(solved.record, solved.model and solved.model.source)


def questions_of(part: KeyPart) -> set[str]:
    """Each that its solution answers, with the options that bear on the answer."""
    asked = (part, *part.choices_as_parts().values())
    return {repr((p.question, p.options)) for p in asked if p.question}


def _signed(problem: KeyProblem, model: object) -> Iterator[tuple[KeyPart, set[str]]]:
    """One signature outlasts a corrected key, and another a new story or an edited text."""
    entries = [x for x in map(Fraction, _NUMERAL.findall(json.dumps(model))) if x.denominator > 1]
    words = set(re.findall(r"\w+", problem.text))
    for part in problem.parts:
        words |= set(re.findall(r"\w+", " ".join((part.text, part.hint, *part.choices))))
        signatures: list[object] = [(problem.model, each) for each in questions_of(part)]
        if not signatures:
            given = sorted(item for item in problem.numbers.items() if item[0] in words)
            signatures += [
                (problem.model, given or (problem.text, part.text, *sorted(part.choices)))
            ]
        if values := _NUMERAL.findall(json.dumps(part.solvers_answer)):
            signatures += [(entries, values)] if entries and part.question else []
            # A formula gives the student's away even if other numbers, in one ratio, led to it.
            signatures += [(part.question, part.answer)] if part.right().symbols else []
        yield part, set(map(repr, signatures))
