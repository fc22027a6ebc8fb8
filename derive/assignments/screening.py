"""What makes a draw a poor one, and how much work a question is."""

from collections.abc import Iterator, Sequence

from derive.answers.answer_values import TOLERANCE, alike, exact_values
from derive.answers.kinds import kind_named
from derive.exact.expressions import Prob, Value
from derive.exact.values import Exact
from derive.mistakes.mistake import WrongAnswer
from derive.records import fields_of
from derive.solvers.derivation import Derivation, Step


def faults(
    derivation: Derivation, wrong_answers: Sequence[WrongAnswer], tolerance: Exact
) -> list[str]:
    """Why a student could be right here without understanding."""
    margin = max(tolerance, TOLERANCE) + TOLERANCE  # a mistaken value may be rounded, too
    found = [
        f"a mistake gives the right answer: {wrong.mistake.slug}"
        for wrong in wrong_answers
        if alike(wrong.answer, derivation.answer, margin)
    ]
    is_certain = set(exact_values(derivation.answer)) <= {0, 1}
    if is_certain and kind_named(derivation.kind).guessable_if_certain:
        found.insert(0, "the answer is 0 or 1")
    return found


def work(derivation: Derivation) -> int:
    """How many numbers and probabilities the worked solution writes down."""
    return sum(1 for _ in _written(derivation))


def worked_values(derivation: Derivation) -> list[Exact]:
    return [item.exact for item in _written(derivation) if isinstance(item, Value)]


def _written(derivation: Derivation) -> Iterator[Value | Prob]:
    pending = list[object](derivation.steps)
    while pending:
        item = pending.pop()
        if isinstance(item, (list, tuple)):
            pending += item
        elif type(item).__module__ == Value.__module__:
            if isinstance(item, (Value, Prob)):
                yield item
            else:
                pending += fields_of(item).values()
        elif isinstance(item, (dict, Step)):
            pending += (item.facts if isinstance(item, Step) else item).values()
