"""Lays people's decisions over the record. One that was made for another answer never counts."""

import hashlib
import json
from fractions import Fraction

from derive.assignments.grading.record import Doubt, PartMark, Record, Score
from derive.assignments.grading.scores import mark_answers
from derive.assignments.key import Key
from derive.assignments.points import as_number
from derive.marking.marks_file import Basis, Decision, MarksFile
from derive.records import replace

TYPED_IN_SCORES = "the scores file"  # who made a mark that was typed there


def basis_of(mark: PartMark) -> Basis:
    """Stored marks hold these digests, so what goes into them must never change."""
    files = sorted({each.digest for each in mark.attachments})
    # A later release may read other text from the same file, and the mark must outlast that.
    work: list[object] = [files] if files else [mark.answer, mark.work, files]
    if mark.by_person:  # a mark in the answer sheet that is typed later wins
        work.append(str(mark.points))
    part = mark.part
    key = [part.question, part.answer, part.tolerance]
    return Basis(work=_digest(work), key=_digest(key), out_of=part.worth)


def decided(record: Record, key: Key, marks: MarksFile) -> Record:
    """The record with people's marks in it, and with every doubt that is left in its `doubts`."""
    scores = tuple(decided_score(score, key, marks) for score in record.scores)
    doubts = [*record.doubts]
    doubts += [Doubt("", "", s.cause) for s in record.strays if s.id not in marks.placements]
    doubts += [
        Doubt(score.id, mark.part.label, mark.doubt, mark.answer, score.line)
        for score in scores
        for mark in score.marks
        if mark.doubt
    ]
    graded = {(score.id, mark.part.label) for score in scores for mark in score.marks}
    doubts += [
        Doubt(id, label, "a mark is saved, but the student's answer is no longer there.")
        for id, label in marks.decisions
        if (id, label) not in graded
    ]
    return replace(record, scores=scores, doubts=tuple(doubts))


def decided_score(score: Score, key: Key, marks: MarksFile) -> Score:
    current = {mark.part.label: standing(score.id, mark, marks) for mark in score.marks}
    final = []
    rescored = with_values(score, key, typed_values(score, marks))
    for graded, mark in zip(score.marks, rescored, strict=True):
        if found := current[mark.part.label]:
            mark = _as_decided(mark, found, marks)
        elif outdated := marks.decisions.get((score.id, mark.part.label)):
            mark = _with_outdated(mark, basis_of(graded), outdated[-1], marks)
        final.append(mark)
    return replace(score, marks=tuple(final))


def standing(student: str, mark: PartMark, marks: MarksFile) -> list[Decision]:
    """Those that were made for this answer. A value is scored anew if the key is corrected."""
    if not (decisions := marks.decisions.get((student, mark.part.label))):
        return []
    now = basis_of(mark)
    return [d for d in decisions if d.basis == now or (d.is_by_value and d.basis.work == now.work)]


def typed_values(score: Score, marks: MarksFile) -> dict[str, str]:
    """By label, what markers have read off the student's page."""
    return {
        m.part.label: d.value for m in score.marks for d in standing(score.id, m, marks) if d.value
    }


def with_values(score: Score, key: Key, values: dict[str, str]) -> tuple[PartMark, ...]:
    """The marks, given values that a marker read off the page. Later parts may follow through."""
    if not (values and score.variant):
        return score.marks
    answers = {mark.part.label: mark.answer for mark in score.marks if mark.answer} | values

    def rescored(old: PartMark, new: PartMark) -> PartMark:
        gains = old.points is not None and (new.points or 0) > old.points and not old.by_person
        if not (gains or old.part.label in values):
            is_now_clear = old.answer and old.points is old.suggested is None and new.points
            return replace(old, suggested=new.points, remark=new.remark) if is_now_clear else old
        scored = ("answer", "points", "mistake", "doubt", "read_as", "remark")
        return replace(old, **{name: getattr(new, name) for name in scored})

    return tuple(map(rescored, score.marks, mark_answers(key, score.variant, answers)))


def _as_decided(mark: PartMark, decisions: list[Decision], marks: MarksFile) -> PartMark:
    given = [mark.points if d.is_by_value else _points(d, marks) for d in decisions]
    if len(set(given)) > 1 or len({d.value for d in decisions if d.value}) > 1:
        each = (f"{_described(decision, marks)} from {decision.by}" for decision in decisions)
        return replace(mark, points=None, doubt=f"markers disagree: {', and '.join(each)}.")
    points, last = given[-1], decisions[-1]
    if points is None:
        return replace(mark, points=None, doubt=mark.doubt or "its rubric item was withdrawn.")
    items = (marks.rubric[item] for item in last.rubric)
    comments = [f"{i.text} (-{_shown(i.deducts)})" if i.deducts else i.text for i in items]
    comments += [comment for decision in decisions for comment in decision.comments]
    doubt = _overruling(last, mark, marks) if last.by == TYPED_IN_SCORES else ""
    if points != (mark.suggested if mark.points is None else mark.points):
        # The remark and the mistake explained another mark.
        mark = replace(mark, remark="", mistake=None if points == mark.part.worth else mark.mistake)
    said = tuple(dict.fromkeys(comments))
    return replace(mark, points=points, by_person=True, doubt=doubt, comments=said)


def _overruling(typed: Decision, mark: PartMark, marks: MarksFile) -> str:
    """A spreadsheet that was left open can bring back the scores of an earlier run."""
    replaced = (marks.entries.get(id) for id in typed.replaces)
    on_page = [d for d in replaced if isinstance(d, Decision) and d.by != TYPED_IN_SCORES]
    other = _points(on_page[-1], marks) if on_page and not on_page[-1].is_by_value else mark.points
    if other in (None, typed.points):
        return ""
    return f"{_shown(typed.points)}, typed into the scores, counts and not {_shown(other)}."


def _with_outdated(mark: PartMark, now: Basis, decision: Decision, marks: MarksFile) -> PartMark:
    old = decision.basis
    points, computed = _points(decision, marks), mark.points
    changed = "the answer" if old.work != now.work else "the key"
    doubt = f"{_described(decision, marks)} no longer counts, since {changed} has changed."
    if old.work == now.work:  # a person has judged this very work, so no computed mark is final
        scaled = round(points * now.out_of / old.out_of, 2) if points and old.out_of else points
        mark = replace(mark, points=None, suggested=scaled)
        doubt += "" if computed is None else f" The key now gives {_shown(computed)}."
    return replace(mark, doubt=f"{doubt} {mark.doubt[:1].upper()}{mark.doubt[1:]}".strip())


def _described(decision: Decision, marks: MarksFile) -> str:
    if decision.is_by_value:
        return f"the value {decision.value}"
    return f"the mark {_shown(_points(decision, marks))} of {_shown(decision.basis.out_of)}"


def _points(decision: Decision, marks: MarksFile) -> Fraction | None:
    if not decision.rubric:
        return decision.points
    if not marks.rubric.keys() >= set(decision.rubric):
        return None
    lost = sum(marks.rubric[item].deducts for item in decision.rubric)
    return max(Fraction(), decision.basis.out_of - lost)


def _shown(points: Fraction | None) -> str:
    return "none" if points is None else str(as_number(points))


def _digest(data: object) -> str:
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:12]
