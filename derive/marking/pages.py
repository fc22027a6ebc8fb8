"""The marking page's views. Whatever they print is escaped, unless the HTML writer made it."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, repeat
from math import ceil
from urllib.parse import urlencode

from derive.assignments.grading.record import Attachment, PartMark, Score
from derive.assignments.grading.scores import AWAITS_A_PERSON
from derive.assignments.milestones.shares import scheme_of
from derive.assignments.points import as_number
from derive.marking.desk import Desk, StudentAnswer, accepted_points
from derive.marking.right_answers import RightAnswers
from derive.marking.typeset_work import work_lines
from derive.records import replace
from derive.rendering.templating import PLAIN
from derive.rendering.writers.html import render_html

PICTURES = {".png": "image/png", ".jpg": "image/jpeg", ".jpeg": "image/jpeg", ".webp": "image/webp"}
DOCUMENTS = {".pdf": "application/pdf"} | dict.fromkeys([".txt", ".md", ".tex"], "text/plain")
# The letters that no command has.
_RUBRIC_KEYS, _COMMENT_KEYS = "abdgjklmn", "qtxyzi"
_MOST_BARS, _MOST_MISTAKES = 11, 4


@dataclass(frozen=True)
class Spread:
    """How the class has done on a part so far."""

    bars: list[tuple[Fraction, int]]  # points, and how many students have about as many
    mean: Fraction | None
    mistakes: list[tuple[str, int]]


def link(view: str, **query: object) -> str:
    return f"{view}?{urlencode(query)}" if query else view


def next_link(desk: Desk, label: str = "", student: str = "") -> str:
    """What is left after this answer: in its part first, and then in the others."""
    if not label and desk.strays_left:
        return link("stray", id=desk.strays_left[0].id)
    start = desk.labels.index(label) if label in desk.labels else 0
    for each in desk.labels[start:] + desk.labels[:start]:
        if left := desk.left(each):
            if each != label:
                return part_link(desk, each)
            order = {id: place for place, id in enumerate(desk.answers[each])}
            later = (a for a in left if order[a.score.id] > order.get(student, -1))
            return link("answer", part=each, student=next(later, left[0]).score.id)
    return "class"


def part_link(desk: Desk, label: str) -> str:
    left = desk.left(label)
    if any(answer.looks_empty for answer in left):
        return link("empty", part=label)
    first = next(chain(left, desk.answers.get(label, {}).values()), None)
    return link("answer", part=label, student=first.score.id) if first else "class"


def answer_page(desk: Desk, label: str, student: str) -> str:
    answer = desk.answer(label, student)
    part, made = answer.graded.part, desk.decisions(answer)
    everyone = list(desk.answers[label].values())
    # The arrows pass over answers that were scored by themselves, unless this is one of them.
    queue = list(filter(_is_for_a_person, everyone)) if _is_for_a_person(answer) else everyone
    place = next(n for n, each in enumerate(queue) if each is answer)
    right = RightAnswers(desk.grading, answer.score, label)
    return _page(
        "answer",
        desk,
        label,
        answer=answer,
        mark=replace(answer.final, milestones=answer.final.milestones or scheme_of(part)),
        part=part,
        made=made[-1] if made else None,
        said=desk.last_said(answer),
        state=desk.state_of(answer),
        accepted=accepted_points(answer),
        digits=range(min(int(part.worth), 9) + 1),
        lines=work_lines(answer.graded.work, answer.graded.first_line),
        files=_files(answer.graded.attachments, part=label, student=student),
        right=right,
        earlier=[desk.answer(each, student).final for each in right.earlier_labels()],
        usual_doubt=AWAITS_A_PERSON,
        rubric=list(zip(desk.rubric(label), chain(_RUBRIC_KEYS, repeat("")), strict=False)),
        comments=list(zip(desk.comments(label), chain(_COMMENT_KEYS, repeat("")), strict=False)),
        doubts=[d for d in desk.grading.record.doubts if d.id == student and d.part in ("", label)],
        before=queue[place - 1],
        after=queue[(place + 1) % len(queue)],
        spread=spread(desk, label),
    )


def solution_view(desk: Desk, label: str, student: str) -> str:
    return RightAnswers(desk.grading, desk.answer(label, student).score, label).worked_solution()


def students_page(desk: Desk, label: str) -> str:
    answers = [(each, desk.decisions(each)) for each in desk.answers.get(label, {}).values()]
    return _page("students", desk, label, answers=answers)


def empty_page(desk: Desk, label: str) -> str:
    empty = [
        (a, desk.state_of(a), _files(a.graded.attachments, part=label, student=a.score.id))
        for a in desk.answers.get(label, {}).values()
        if a.looks_empty
    ]
    return _page("empty", desk, label, empty=empty)


def stray_page(desk: Desk, id: str) -> str:
    stray, grading = desk.stray(id), desk.grading
    students = {} if grading.key.versions else {v.id: v.name or "" for v in grading.key.variants}
    students |= {
        score.id: score.name for score in grading.record.scores if score.variant or score.name
    }
    return _page(
        "stray",
        desk,
        stray=stray,
        files=_files(stray.attachments, stray=id),
        students=students,
        likely=stray.likely or [score.id for score in grading.record.scores if _has_nothing(score)],
        placement=desk.marks.placements.get(id),
    )


def class_page(desk: Desk) -> str:
    open_ = {
        answer.score.id
        for label in desk.labels
        for answer in desk.left(label)
        if answer.final.points is None
    }
    scores = desk.grading.record.scores
    return _page(
        "class",
        desk,
        spreads={label: spread(desk, label) for label in desk.labels if desk.answers[label]},
        final=sum(bool(score.variant) and score.id not in open_ for score in scores),
        record=desk.grading.record,
        placements=desk.marks.placements,
        paths=desk.files,
    )


def spread(desk: Desk, label: str) -> Spread:
    answers = desk.answers[label].values()
    given = Counter(a.final.points for a in answers if a.final.points is not None)
    worth = desk.worth(label)
    step = Fraction(ceil(worth / (_MOST_BARS - 1)) or 1)
    bars = dict.fromkeys([*(step * n for n in range(ceil(worth / step))), worth], 0)
    is_exact = len(bars.keys() | given.keys()) <= _MOST_BARS
    for points, count in given.items():
        bar = points if is_exact else min(bars, key=lambda bar: abs(bar - points))
        bars[bar] = bars.get(bar, 0) + count
    mistakes = Counter(
        _sentence(answer.final.mistake.sentence) for answer in answers if answer.final.mistake
    )
    items = {item.item: item.text for item in desk.rubric(label) if item.deducts}
    if items:
        used = (
            {i for d in desk.decisions(a) for i in d.rubric} for a in answers if a.final.comments
        )
        mistakes.update(items[item] for each in used for item in sorted(each) if item in items)
    total = sum((points * count for points, count in given.items()), Fraction())
    mean = round(total / given.total(), 1) if given else None
    return Spread(sorted(bars.items()), mean, mistakes.most_common(_MOST_MISTAKES))


def outcome(mark: PartMark) -> str:
    """A mark in one line, for the marker."""
    points = "no mark" if mark.points is None else f"{as_number(mark.points)} of {mark.part.points}"
    mistake = f"It {mark.mistake.sentence}." if mark.mistake else ""
    return " ".join(filter(None, [f"{points}.", mistake, mark.remark]))


def _page(name: str, desk: Desk, label: str = "", **facts: object) -> str:
    tabs = [(each, len(desk.left(each)), link("part", part=each)) for each in desk.labels]
    return render_html(
        f"marking/{name}.html",
        PLAIN,
        view=name,
        title=desk.grading.key.title or desk.files.scores.name,
        label=label,
        tabs=tabs,
        strays=desk.strays_left,
        link=link,
        number=as_number,
        sentence=_sentence,
        **facts,
    )


def _has_nothing(score: Score) -> bool:
    return bool(score.marks) and not any(m.answer or m.work or m.attachments for m in score.marks)


def _is_for_a_person(answer: StudentAnswer) -> bool:
    return answer.graded.points is None or answer.is_left or answer.final.by_person


def _files(attachments: Sequence[Attachment], **owner: str) -> list[dict[str, object]]:
    return [
        {
            "address": link("file", **owner, number=number, digest=each.digest),
            "name": each.path.name,
            "role": each.role,
            "is_picture": each.path.suffix.lower() in PICTURES,
            "is_document": each.path.suffix.lower() in DOCUMENTS,
        }
        for number, each in enumerate(attachments)
    ]


def _sentence(text: str) -> str:
    """With a capital, unless it starts with a file's name."""
    return text[0].upper() + text[1:] if re.match(r"[a-z]+[ ,]", text) else text
