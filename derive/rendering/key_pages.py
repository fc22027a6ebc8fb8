"""The key for markers: the rubrics, and then a page for each student."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import TypeAlias

from derive.answers.stored import as_decimal
from derive.assignments.key import Key, KeyPart, KeyProblem, KeyVariant
from derive.assignments.milestones.shares import Share, formula_of, shares_of
from derive.assignments.points import as_number
from derive.mistakes.catalogue import all_mistakes, mistake_named
from derive.reading.places import Place
from derive.records import replace
from derive.rendering.blocks import Block, Document, Heading, PartBlock, Table
from derive.rendering.inlines import Line, LineBreak, Math, Text
from derive.rendering.key_cells import KeyCells, between
from derive.rendering.narration import Blocks, Narrator
from derive.rendering.papers import points_text
from derive.rendering.templating import PLAIN, Theme
from derive.rendering.writers.printing.line_widths import Measured
from derive.solvers.derivation import step

_Sitting: TypeAlias = tuple[KeyVariant, KeyProblem]
_Row: TypeAlias = tuple[Line, ...]  # of one part

_HEADER = ("Part", "Milestones", "Answer", "Common mistakes")
_LONGEST_MISTAKE = 24  # characters; key.csv has the longer ones
_MOST_MISTAKES = 4
_SHORT_VALUE = 11.0  # ems


def key_document(key: Key, theme: Theme = PLAIN) -> Document:
    pages = {_student(variant, key.versions): variant for variant in key.variants}
    if keys_all_alike(key):
        pages = {"Everyone": key.variants[0]}
    return _document(key, (*_opening(key, theme), *_pages(key, pages, len(pages) > 1, theme)))


def key_opening(key: Key, theme: Theme = PLAIN) -> Document:
    """The first piece of a key that is set in pieces."""
    return replace(_document(key, _opening(key, theme)), piece="first")


def key_piece(key: Key, theme: Theme = PLAIN) -> Document:
    """A later piece: the pages of the students that this key has."""
    pages = {_student(variant, key.versions): variant for variant in key.variants}
    return replace(_document(key, tuple(_pages(key, pages, True, theme))), piece="later")


def keys_all_alike(key: Key) -> bool:
    first, *others = key.variants
    return bool(others) and all(_keyed(variant) == _keyed(first) for variant in others)


def _document(key: Key, blocks: Blocks) -> Document:
    return Document(key.title, blocks, key.course, "Answer key", paper=key.paper)


def _opening(key: Key, theme: Theme) -> Blocks:
    problems: dict[tuple[int, str], list[_Sitting]] = defaultdict(list)
    for variant in key.variants:
        for number, problem in enumerate(variant.problems, 1):
            problems[number, problem.id].append((variant, problem))
    wording = Narrator(None, key.notation, theme).wording
    blocks: list[Block] = [*wording.step(step("answers.key"))]
    if used := {m.mistake for v in key.variants for part in v.parts for m in part.mistakes}:
        meanings = [(m.label, m.sentence) for m in all_mistakes() if m.slug in used]
        blocks += wording.step(step("answers.legend", mistakes=meanings))
    for (number, id), sittings in sorted(problems.items()):
        if rubrics := [*_rubrics(key, sittings, theme)]:
            note = points_text(sittings[0][1].worth)
            blocks += [Heading((Text(f"Problem {number}: {id}"),), note=note), *rubrics]
    return tuple(blocks)


def _pages(
    key: Key, pages: dict[str, KeyVariant], are_apart: bool, theme: Theme
) -> Iterator[Block]:
    for title, variant in pages.items():
        worth = points_text(sum((problem.worth for problem in variant.problems), Fraction()))
        yield Heading((Text(title),), note=worth, starts_page=are_apart)
        yield _table([row for problem in variant.problems for row in _rows(key, problem, theme)])


def _keyed(variant: KeyVariant) -> list[object]:
    return [
        (problem.model, p.label, p.question, p.answer, p.points, p.mistakes, p.note)
        for problem in variant.problems
        for p in problem.parts
    ]


def _student(variant: KeyVariant, is_version: bool) -> str:
    if variant.name and variant.name != variant.id:
        return f"{variant.id} {variant.name}"
    return variant.name or f"{'Version' if is_version else 'Variant'} {variant.id}"


def _table(rows: Sequence[_Row]) -> Table:
    """Every other part is shaded. A column that no part needs is left out."""
    used = [n for n in range(len(_HEADER)) if any(row[n] for row in rows)]
    return Table(
        tuple((Text(_HEADER[n]),) for n in used),
        tuple(tuple(row[n] for n in used) for row in rows),
        align="l" * len(used),
        keys=1,
        marked=frozenset(range(1, len(rows), 2)),
        is_dense=True,
    )


def _rows(key: Key, problem: KeyProblem, theme: Theme) -> Iterator[_Row]:
    cells = _typesetter(key, problem, theme)
    for part in problem.parts:
        *milestones, last = shares_of(part)
        label = (Text(part.label, bold=True), Text(f"\u00a0({part.points})"))
        answer: Line = (Text("by the rubric", italic=True),)
        if _is_keyed(part):
            answer = cells.cell(part.right(), part.note)
        if milestones:
            answer = (_points(last), *answer)
        scheme = between(map(_milestone, milestones), LineBreak())
        yield label, scheme, answer, between(_mistakes(part), LineBreak())


def _milestone(share: Share) -> Line:
    """Short values share a line. A long one has its own, so that none breaks in its name."""
    lines: list[Line] = [(Math(formula_of(each)),) for each in share.landmarks]
    is_short = all(Measured(line).ems <= _SHORT_VALUE for line in lines)
    gap = (Text(", "),) if is_short else (Text(","), LineBreak())
    return (_points(share), *between(lines, *gap))


def _points(share: Share) -> Text:
    return Text(f"[{as_number(share.points)}]\u00a0", bold=True)


def _typesetter(key: Key, problem: KeyProblem, theme: Theme) -> KeyCells:
    """The model is read only for entries that its file left out, or for a name such as F_G."""
    needs_model = any(p.right().symbols or "_" in f"{p.answer}{p.note}" for p in problem.parts)
    return KeyCells(
        Narrator(key.model_of(problem) if needs_model else None, key.notation, theme).wording
    )


def _rubrics(key: Key, sittings: Sequence[_Sitting], theme: Theme) -> Iterator[Block]:
    parts: dict[str, dict[str, KeyPart]] = defaultdict(dict)
    for variant, problem in sittings:
        for part in problem.parts:
            parts[part.label][variant.id] = part
    for label, by_id in parts.items():
        if blocks := _rubric(key, sittings, by_id, theme):
            yield PartBlock(label, points_text(next(iter(by_id.values())).worth), blocks)


def _rubric(
    key: Key, sittings: Sequence[_Sitting], by_id: dict[str, KeyPart], theme: Theme
) -> Blocks:
    variant, problem = next(sitting for sitting in sittings if sitting[0].id in by_id)
    part = by_id[variant.id]
    if _is_keyed(part) and not part.rubric:
        return ()
    narrator = Narrator(key.model_of(problem), key.notation, theme, problem.numbers)
    place = Place("key.json")
    texts = {(each.solution, each.rubric) for each in by_id.values()}
    has_own_values = "value(" in part.solution + part.rubric
    varies = len(texts) > 1 or (has_own_values and len({p.model for _, p in sittings}) > 1)
    return narrator.wording.step(
        step(
            "answers.rubric",
            prompt="" if _is_keyed(part) else part.prompt,
            solution=narrator.text(part.solution, place),
            rubric=narrator.text(part.rubric, place),
            example=variant.id if varies else "",
        )
    )


def _is_keyed(part: KeyPart) -> bool:
    return part.question is not None or not part.marked_by_hand


def _mistakes(part: KeyPart) -> list[Line]:
    """Of several values, the first that is wrong is enough to tell a mistake by."""
    right = part.right()
    found: dict[str, str] = {}
    for each in part.mistakes if right.lists_mistakes else ():
        mistaken = right.like(each.answer)
        pairs = zip(mistaken.exact_texts(), right.exact_texts(), strict=False)
        wrong = next((x for x, y in pairs if x != y), None)
        text = mistaken.typed() if wrong is None else as_decimal(wrong, 3)
        if len(text) <= _LONGEST_MISTAKE:
            found.setdefault(_short_name(each.mistake), text.replace("**", "^"))
    return [(Text(f"{name}: {value}"),) for name, value in [*found.items()][:_MOST_MISTAKES]]


def _short_name(slug: str) -> str:
    mistake = mistake_named(slug)
    return mistake.label if mistake else slug.replace("-", " ")
