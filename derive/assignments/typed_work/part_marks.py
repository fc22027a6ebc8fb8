"""The marks for a student's work on one problem: all of a part's points, or a suggestion."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

import sympy

from derive.answers.answer_values import within
from derive.answers.stored import stored_value
from derive.assignments.follow_through.problem_marking import ProblemMarking
from derive.assignments.grading.crediting import Credit, credit
from derive.assignments.grading.record import PartMark, WrongStep
from derive.assignments.grading.scores import AWAITS_A_PERSON
from derive.assignments.key import KeyProblem
from derive.assignments.milestones.shares import Share, scheme_of, shares_of
from derive.assignments.typed_work.commitment import (
    doubt_about,
    hedge_in,
    right_values,
    shows_right_values,
)
from derive.assignments.typed_work.work import PartWork, parts_of
from derive.checker import CheckedStep, Report
from derive.errors import InputError
from derive.exact.evaluation import evaluate
from derive.exact.expressions import Digits, Frac, Value
from derive.exact.values import Exact, typed_text
from derive.exact.walking import walk
from derive.models.model import Model
from derive.records import replace

NO_WORK = "no work on this part was found."
_SOUND = ("correct", "rounded")
_ROUNDED_ON_THE_WAY = sympy.Rational(1, 100)


def mark_work(
    problem: KeyProblem, model: Model | None, text: str, report: Report | None
) -> Iterator[PartMark]:
    works = list(parts_of(problem.parts, text, report))
    typed = {work.part.label: _typed_answer(work, model) for work in works}
    answers = {w.part.label: typed[w.part.label] or _last_values(w) for w in works}
    marking = ProblemMarking(problem, model, answers)
    # Unless labels divide the work, a part's work may be anywhere in it.
    is_divided = all(work.is_labelled for work in works)
    for work in works:
        earned = None
        with suppress(InputError):
            earned = marking.credit(work.part) if answers[work.part.label] else None
        mark = _mark(work, typed[work.part.label], answers[work.part.label], earned)
        shown = work.lines if is_divided else dict(enumerate(text.split("\n"), 1))
        used = [number for number, line in shown.items() if line.strip()] or [1]
        lines = (shown.get(number, "") for number in range(used[0], used[-1] + 1))
        is_empty = not (work.steps or work.text) and (is_divided or not text.strip())
        yield replace(mark, work="\n".join(lines), first_line=used[0], looks_empty=is_empty)


def _typed_answer(work: PartWork, model: Model | None) -> str:
    """The part's whole text or its one "Answer:" line, if it reads as a sheet's cell would."""
    stated = work.stated_answers
    for text in filter(None, [work.text, *stated * (len(stated) == 1)]):
        with suppress(InputError):
            if not work.part.marked_by_hand and credit(text, work.part, model):
                return text
    return ""


def _last_values(work: PartWork) -> str:
    """What the work seems to end in, as a student would type it."""
    part, chains = work.part, work.chains
    if part.choices or part.kind not in ("number", "numbers", "distributions") or not chains:
        return ""
    count = len(part.right().exact_texts())
    ends = chains[-1:] if len(chains[-1].values) == count else chains[-count:]
    values = [value for chain in ends for value in chain.values]
    return "; ".join(typed_text(v, decimal=True) for v in values) if len(values) == count else ""


def _mark(work: PartWork, typed: str, answer: str, earned: Credit | None) -> PartMark:
    part = work.part
    if part.marked_by_hand:
        return PartMark(part, "", None, doubt=AWAITS_A_PERSON)
    is_full = earned is not None and earned.share == 1
    is_followed = is_full and bool(earned and earned.remark)
    is_right = is_full if typed or is_followed else work.is_reached
    doubt = _fault_in_steps(work, is_followed)
    is_only_near = is_right and bool(earned) and not is_full and not shows_right_values(work)
    is_unsettled = is_only_near  # then no suggestion, which a marker might accept unread
    if is_only_near:
        is_right, doubt = False, doubt or "its answer is near the key's, but outside the tolerance."
    elif not is_right:
        doubt = doubt or ("the answer was not found in it." if work.text or work.steps else NO_WORK)
        doubt = "the answer is not the key's." if typed and earned else doubt
    elif not doubt:
        doubt = _doubt_about_answer(work, typed, is_followed)
        is_unsettled = bool(doubt)
    remark = earned.remark if earned and (typed or is_followed) else ""
    given = answer if typed or is_followed else ""
    if not doubt:
        return PartMark(part, given, part.worth, remark=remark)
    wrong = next((step for step in work.steps if step.verdict == "wrong"), None)
    shares = shares_of(part)
    reached = _reached(work, shares, is_right, wrong)
    suggested = sum((s.points for s, r in zip(shares, reached, strict=True) if r), Fraction())
    if is_right and not wrong:
        suggested = part.worth
    elif typed and earned:
        suggested = max(suggested, round(earned.share * part.worth, 2))
    is_judged = bool(wrong or (not is_unsettled and (suggested or (typed and earned))))
    # One key takes a suggestion, so full marks beside a wrong step must be a marker's own choice.
    is_judged &= not (wrong and suggested == part.worth)
    return PartMark(
        part,
        given,
        None,
        earned.mistake if earned and typed else None,
        doubt=doubt,
        read_as="" if given else answer,
        remark=remark,
        suggested=suggested if is_judged else None,
        milestones=scheme_of(part, reached if work.steps else ()),
        wrong_step=_quoted(wrong, work) if wrong else None,
    )


def _quoted(step: CheckedStep, work: PartWork) -> WrongStep:
    return WrongStep(step.line, work.lines.get(step.line, "").strip(), step.message)


def _fault_in_steps(work: PartWork, is_followed: bool) -> str:
    allowed = (*_SOUND, "follows") if is_followed else _SOUND
    faulty = [s for s in work.steps if s.verdict not in allowed and not s.claims_nothing]
    if not faulty:
        return ""
    step = min(faulty, key=lambda step: step.verdict != "wrong")
    where = ", ".join(filter(None, [step.place, f"line {step.line}"]))
    match step.verdict:
        case "wrong":
            return f"{where} has a wrong step."
        case "follows" | "coincidence":
            return f"{where} rests on a wrong step."
    return f"{where} could not be checked."


def _doubt_about_answer(work: PartWork, typed: str, is_followed: bool) -> str:
    if typed:  # the reader of answers has understood all of its own line
        if typed == work.text:
            return ""
        # A line of digits alone is a page's number.
        *_, last = (line for line in work.text.split("\n") if line.strip(" 0123456789"))
        is_last = last.rstrip().endswith(typed)
        return hedge_in(work, max(work.lines) + 1) if is_last else "it goes on after its answer."
    if work.part.choices:
        return "the work is right, but no choice was read."
    if len(work.stated_answers) > 1:
        return "it states more than one answer."
    if is_followed:
        count = len(work.part.right().exact_texts())
        return doubt_about(work, [v for chain in work.chains for v in chain.values][-count:])
    if work.stated_answers and not right_values(work):
        return "its stated answer was not read."
    return doubt_about(work, right_values(work))


def _reached(
    work: PartWork, shares: Sequence[Share], is_right: bool, wrong: CheckedStep | None
) -> list[bool]:
    """Half of a milestone's values are enough. An equation counts if a later milestone does,
    or if a sound step comes to the answer, so that only its arithmetic went wrong.

    The last step counts if it gives the answer, or rightly goes on from an earlier slip.
    """
    figures = [*_figures(work)]
    last = work.chains[-1].steps if work.chains else ()
    goes_on = bool(wrong and last and len(shares) > 1) and all(s.verdict != "wrong" for s in last)
    reached = [is_right or (goes_on and any(s.verdict == "follows" for s in last))]
    right = tuple(right_values(work))
    is_on_the_way = is_right or any(
        s.values == right for s in work.steps if s.values and s.verdict in _SOUND
    )
    for share in reversed(shares[:-1]):
        values = [stored_value(each.value) for each in share.landmarks if each.value]
        met = sum(any(within(f, v, _ROUNDED_ON_THE_WAY) for f in figures) for v in values)
        reached.append(2 * met >= len(values) if values else is_on_the_way)
        is_on_the_way |= reached[-1]
    return reached[::-1]


def _figures(work: PartWork) -> Iterator[Exact]:
    """What the steps come to, and the numbers that they use."""
    for step in work.steps:
        yield from (value for value in step.values if value.is_number)
        for node in walk(step.statement) if step.statement else ():
            with suppress(InputError):
                if isinstance(node, Value | Digits | Frac) and (value := evaluate(node)).is_number:
                    yield value
