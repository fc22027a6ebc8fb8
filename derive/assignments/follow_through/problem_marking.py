"""One student's answers to one problem, each marked against the key and against their own."""

from collections.abc import Iterator, Mapping, Sequence, Set
from functools import cached_property

from derive.answers.answer_values import as_json
from derive.answers.stored import as_decimal
from derive.assignments.follow_through import own_models
from derive.assignments.follow_through.fairness import EVEN, flaw_in_outcome
from derive.assignments.follow_through.given import (
    CARRIED_KINDS,
    AnsweredPart,
    WorkedPart,
    own_answer,
)
from derive.assignments.follow_through.replay import Carried, Replay
from derive.assignments.grading.crediting import Credit, credit
from derive.assignments.key import KeyPart, KeyProblem, ModelSource
from derive.errors import InputError
from derive.models.model import Model
from derive.records import replace

_VERDICTS = ("choice", "yes-no", "policy", "plan", "best")


class NotFollowed(InputError):
    """The answer was read and is not the key's, but it may be rightly worked from another."""


class ProblemMarking:
    """`answers` are typed texts by label. Nothing is solved until two of them are wrong."""

    def __init__(
        self,
        problem: KeyProblem,
        model: ModelSource,
        answers: Mapping[str, str],
        decimal_marks: Set[str] = frozenset(),
    ) -> None:
        self._problem, self._source = problem, model
        self._answers, self._decimal_marks = answers, decimal_marks
        self._credits: dict[str, Credit | InputError] = {}
        self._solutions: dict[str, WorkedPart | None] = {}

    def credit(self, part: KeyPart) -> Credit:
        """The better of the two marks. An answer that a person must mark raises `InputError`."""
        best = self._by_the_key(part)
        if isinstance(best, InputError):
            raise best
        if best.share == 1 or not (part.follow_through and _is_solved(part)):
            return best
        earlier = self._answered_before(part)
        wrong = [each.label for each in earlier if not self._is_right(each)]
        if not wrong:
            return best
        try:
            return self._followed(part, earlier, best)
        except NotFollowed:
            raise
        except (InputError, ArithmeticError, TypeError) as error:  # the last: SymPy cannot compare
            cause = error.cause if isinstance(error, InputError) else "its arithmetic fails."
            raise NotFollowed(
                f"it may follow from the answer to {' or '.join(wrong)}, but could not be worked "
                f"out from that: {cause}"
            ) from None

    def _followed(self, part: KeyPart, parts: Sequence[KeyPart], best: Credit) -> Credit:
        later = self._worked(part)
        earlier = [given for each in parts if (given := self._given(each))]
        if later is None or not any(given.is_wrong for given in earlier):
            return best
        unread, doubt = {given.label for given in earlier if not given.is_read}, ""
        by_the_key, guessed = best, ""
        for outcome, is_sure in self._outcomes(later, earlier):
            labels = sorted({source.label for source in outcome.sources})
            if unread.intersection(labels):
                doubt = "that answer was not read."
            if not labels or outcome.value is None or unread.intersection(labels):
                continue
            flaws = [f"{s.label} {s.flaw}" for s in outcome.sources if s.flaw not in ("", EVEN)]
            even = [s.label for s in outcome.sources if s.flaw == EVEN]
            if not flaws and (flaw := flaw_in_outcome(later, outcome.value)):
                flaws = [f"{' with '.join(labels)} {flaw}"]
            earned = self._against(part, outcome, is_void=bool(flaws))
            if earned is None or earned.share <= best.share:
                continue
            if flaws and best.share == by_the_key.share:
                remark = f"Your answer to {min(flaws)}, so nothing is earned by working from it."
                best = replace(best, remark=remark)
            elif not flaws and not is_sure:
                doubt = "the solution can be read in two ways."
            elif not flaws and even:
                guessed = min(even)
            elif not flaws:
                remark = _remark(part, labels, earned)
                best = Credit(earned.share, best.read_as, None, remark, worked_from=tuple(labels))
        if doubt and best.share < 1:
            raise InputError(doubt)
        if guessed and best.share < 1:
            raise NotFollowed(f"it is worked from the answer to {guessed}, which may be a guess.")
        return best

    def _outcomes(
        self, later: WorkedPart, earlier: Sequence[AnsweredPart]
    ) -> Iterator[tuple[Carried, bool]]:
        """All that may follow, from the fewest earlier answers first, and whether it is sure.

        A verdict is easy to guess, so it must follow from all of the student's answers.
        """
        model = later.part.model_for(self._model)
        pieces = [given for given in earlier if own_models.describes(given, model)]
        for outcome in own_models.outcomes(later, model, pieces, self._problem.show):
            yield outcome, True
        others = [given for given in earlier if given not in pieces]
        if not any(given.is_wrong for given in others):
            return
        replay, labels = Replay(later, model, others), frozenset(given.label for given in others)
        if later.part.kind in _VERDICTS:
            found = list(replay.outcomes(labels)) if later.derivation.follows else []
            verdicts = {str(_verdict(later, outcome)) for outcome in found}
            yield from ((outcome, len(verdicts) == 1) for outcome in found)
            return
        wrong = [given.label for given in others if given.is_wrong]
        choices = [*({label} for label in wrong), *(labels - {x} for x in sorted(labels)), labels]
        for chosen in dict.fromkeys(map(frozenset, choices)):
            if chosen.intersection(wrong):
                yield from ((outcome, True) for outcome in replay.outcomes(chosen))

    def _against(self, part: KeyPart, outcome: Carried, is_void: bool) -> Credit | None:
        """The mark if the outcome were the key's answer. A void one may be no number at all."""
        keyed = part.model_copy(update={"answer": as_json(outcome.value), "mistakes": []})
        try:
            return credit(self._answers[part.label], keyed, self._model, self._decimal_marks)
        except InputError:
            if is_void:
                return None
            raise

    def _answered_before(self, part: KeyPart) -> list[KeyPart]:
        labels = [each.label for each in self._problem.parts]
        return [
            each
            for each in self._problem.parts[: labels.index(part.label)]
            if self._answers.get(each.label) and _is_solved(each) and each.kind in CARRIED_KINDS
        ]

    def _by_the_key(self, part: KeyPart) -> Credit | InputError:
        if part.label not in self._credits:
            try:
                text = self._answers[part.label]
                self._credits[part.label] = credit(text, part, self._source, self._decimal_marks)
            except InputError as error:
                self._credits[part.label] = error
        return self._credits[part.label]

    def _is_right(self, part: KeyPart) -> bool:
        earned = self._by_the_key(part)
        return isinstance(earned, Credit) and earned.share == 1

    def _given(self, part: KeyPart) -> AnsweredPart | None:
        worked, earned = self._worked(part), self._by_the_key(part)
        if worked is None:
            return None
        right = worked.derivation.answer
        if isinstance(earned, InputError):
            return AnsweredPart(worked, right, is_wrong=True, is_read=False)
        own = right if earned.share == 1 else own_answer(part, earned.entry, right)
        return None if own is None else AnsweredPart(worked, own, own != right)

    def _worked(self, part: KeyPart) -> WorkedPart | None:
        """None if the instructor has corrected the key, since the solution then leads elsewhere."""
        if part.label not in self._solutions:
            derivation = part.solved(self._model)
            is_keyed = as_json(derivation.answer) == part.answer
            self._solutions[part.label] = WorkedPart(part, derivation) if is_keyed else None
        return self._solutions[part.label]

    @cached_property
    def _model(self) -> Model:
        model = self._source() if callable(self._source) else self._source
        if model is None:
            raise InputError("the key lacks the problem's model.")
        return model


def _is_solved(part: KeyPart) -> bool:
    """A choice's letter carries no value, and an instructor's own answer has no working."""
    return part.question is not None and not part.choices and not part.marked_by_hand


def _verdict(later: WorkedPart, outcome: Carried) -> object:
    is_path = later.part.kind == "best" and outcome.value
    return outcome.value["best"] if is_path else outcome.value


def _remark(part: KeyPart, labels: Sequence[str], earned: Credit) -> str:
    own = f"your answer{'s' * (len(labels) > 1)} to {' and '.join(labels)}"
    if earned.share < 1:
        return f"Marked from {own}: what is rightly worked from there keeps its marks."
    right = part.right().typed(as_decimal)
    return f"This is rightly worked from {own}, so it keeps its marks. The true answer is {right}."
