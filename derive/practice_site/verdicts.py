"""What the site says of one answer. The mark is the grader's; this adds where to look."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, Literal

from derive.answers.close_calls import CloseCall
from derive.answers.fields import Filled, InputBox, Ticks, inputs_of, text_in, texts_in
from derive.answers.kind import Kind
from derive.answers.stored import NONE
from derive.answers.typed.punctuation import cleaned
from derive.assignments.follow_through.problem_marking import NotFollowed, ProblemMarking
from derive.assignments.grading.crediting import LONGEST_ANSWER, Credit
from derive.assignments.key import KeyPart, KeyProblem
from derive.errors import InputError
from derive.models.model import Model
from derive.reading.sheets.decimal_marks import marks_shown, readings
from derive.records import replace

NO_LIMIT = "there is no limit"  # the name of a tick that the site puts beside a limit's grid

_MORE_DIGITS = "Give more digits, or the exact value."


@dataclass(frozen=True)
class FieldMark:
    outcome: Literal["wrong", "unread", "empty"]
    note: str = ""


@dataclass(frozen=True)
class AnswerVerdict:
    outcome: Literal["right", "follows", "partly", "wrong", "unread"]
    headline: str
    details: tuple[str, ...] = ()
    fields: dict[str, FieldMark] = field(default_factory=dict)  # by the input's name


def letter_of(label: str) -> str:
    return label.lstrip("0123456789")


def verdict_on(
    label: str, answers: Mapping[str, Filled], problem: KeyProblem, model: Model | None
) -> AnswerVerdict:
    """`answers` has the fields of this part, and of the earlier ones that the student has tried."""
    parts = {part.label: part for part in problem.parts}
    texts = {each: _as_text(parts[each], filled, model) for each, filled in answers.items()}
    if not texts[label]:
        return AnswerVerdict("unread", "Enter an answer first.")
    marking = ProblemMarking(problem, model, texts, marks_shown(map(readings, texts.values())))
    entry = _FormEntry(parts[label].right(model), answers[label])
    try:
        earned = marking.credit(parts[label])
    except NotFollowed:
        alone = verdict_on(label, {label: answers[label]}, problem, model)
        doubt = "It may follow from an earlier answer that is not right, so mend that one first."
        return replace(alone, details=(*alone.details, doubt))
    except InputError as error:
        return entry.refused(error)
    return entry.credited(earned)


def _as_text(part: KeyPart, filled: Filled, model: Model | None) -> str:
    return NONE if filled.get(NO_LIMIT) else part.right(model).from_fields(filled)


class _FormEntry:
    """A part's fields as the student filled them."""

    def __init__(self, right: Kind[Any, Any], filled: Filled) -> None:
        self._right, self._filled = right.with_context(doubts_close_calls=True), filled
        inputs = list(inputs_of(right.fields()))
        self._inputs = [] if len(inputs) == 1 or filled.get(NO_LIMIT) else inputs
        # No tick at all is an answer.
        self._empty = [
            each
            for each in self._inputs
            if not isinstance(each, Ticks) and not text_in(filled, each.name)
        ]

    def refused(self, error: InputError) -> AnswerVerdict:
        if unread := self._boxes("unread"):
            headline = f"Look again at the marked {'boxes' if len(unread) > 1 else 'box'}."
            return AnswerVerdict("unread", headline, fields=unread)
        if self._empty:
            return self._unfinished({})
        if isinstance(error, CloseCall):
            return AnswerVerdict("unread", "This is too close to call.", (_MORE_DIGITS,))
        return AnswerVerdict("unread", "This could not be read.", (sentence(error.cause),))

    def credited(self, earned: Credit) -> AnswerVerdict:
        is_mixed = 0 < earned.share < 1 and not earned.worked_from
        wrong = self._boxes("wrong") if is_mixed else {}
        # The grader excuses a path's probability, though the question asks for it.
        lacks_asked = any(isinstance(each, InputBox) and each.optional for each in self._empty)
        if self._empty and (earned.share < 1 or lacks_asked):
            return self._unfinished(wrong)
        verdict = _by_share(earned)
        details = (*self._echo(earned), *verdict.details, *_pointing_to(wrong))
        return replace(verdict, details=details, fields=wrong)

    def _echo(self, earned: Credit) -> Iterator[str]:
        """How the entry was read. Of several boxes, only those that may surprise the student."""
        if not self._inputs and not self._filled.get(NO_LIMIT):
            yield f"Read as: {earned.read_as}"
        for text in dict.fromkeys(text for _, text in self._typed()):
            with suppress(InputError):
                if not (value := str(self._right.amounts.read(cleaned(text)))).startswith(text):
                    yield f"“{text}” was read as {value}."

    def _typed(self) -> list[tuple[str, str]]:
        """The name and text of each box that is not empty."""
        names = (each.name for each in self._inputs if isinstance(each, InputBox))
        return list(texts_in(self._filled, names).items())

    def _unfinished(self, wrong: dict[str, FieldMark]) -> AnswerVerdict:
        empty = {each.name: FieldMark("empty") for each in self._empty}
        count = f"{len(empty)} of the {len(self._inputs)} entries"
        details = (f"{count} {'are' if len(empty) > 1 else 'is'} still empty.",)
        return AnswerVerdict(
            "unread", "Not finished.", (*details, *_pointing_to(wrong)), empty | wrong
        )

    def _boxes(self, outcome: str) -> dict[str, FieldMark]:
        """The boxes that have this fault, each read by itself."""
        right = self._right.filled()
        marks = {name: self._fault(text, text_in(right, name)) for name, text in self._typed()}
        return {name: mark for name, mark in marks.items() if mark and mark.outcome == outcome}

    def _fault(self, text: str, right: str) -> FieldMark | None:
        if len(text) > LONGEST_ANSWER:
            return FieldMark("unread", "This is too long.")
        amounts = self._right.amounts
        try:
            is_right = amounts.matches(
                amounts.read(cleaned(text)), None if right == NONE else right
            )
        except CloseCall:
            return FieldMark("unread", f"“{text}” is too close to call. {_MORE_DIGITS}")
        except InputError as error:
            return FieldMark("unread", f"“{text}” could not be read: {error.cause}")
        return None if is_right else FieldMark("wrong")


def _by_share(earned: Credit) -> AnswerVerdict:
    share = f"{float(earned.share):.0%}"
    if earned.worked_from:  # the grader's own remark would give the true answer away
        letters = " and ".join(f"({letter_of(label)})" for label in earned.worked_from)
        own = f"your answer{'s' * (len(earned.worked_from) > 1)} to {letters}"
        advice = f"It is not the true answer. Look again at {letters}."
        if earned.share < 1:
            return AnswerVerdict("partly", f"Partly worked from {own}: {share}.", (advice,))
        return AnswerVerdict("follows", f"Rightly worked from {own}.", (advice,))
    mistake = f"This answer {earned.mistake.sentence}." if earned.mistake else ""
    details = tuple(filter(None, (mistake, sentence(earned.remark))))
    if earned.share == 1:
        return AnswerVerdict("right", "Right.", details)
    if earned.share:
        return AnswerVerdict("partly", f"Partly right: {share}.", details)
    return AnswerVerdict("wrong", "Not right.", details)


def _pointing_to(wrong: Mapping[str, FieldMark]) -> list[str]:
    subject = "The values marked ✗ are" if len(wrong) > 1 else "The value marked ✗ is"
    return [f"{subject} not right."] if wrong else []


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]
