"""A variant as the page shows it: the problem, its answer fields, and its solution in steps."""

from collections.abc import Iterator
from dataclasses import dataclass

from derive.answers.answer_values import digits_within
from derive.answers.fields import Field, InputBox, inputs_of
from derive.answers.kind import FORMULA, Form
from derive.assignments.attempts import Solved
from derive.assignments.key import KeyPart
from derive.practice_site.markup import render, shown
from derive.practice_site.variants import Variant
from derive.practice_site.verdicts import NO_LIMIT, letter_of
from derive.records import replace
from derive.rendering.blocks import Block, Boxed, Equations, Paragraph, Table
from derive.rendering.box_labels import BoxLabels
from derive.rendering.narration import Blocks
from derive.rendering.papers import ProblemPages
from derive.rendering.templating import Theme
from derive.rendering.writers.terminal import line_text, plain_text


@dataclass(frozen=True)
class _Part:
    label: str
    letter: str
    prompt: Blocks
    fields: list[Field]  # none where a person would mark it
    labels: BoxLabels
    forms: list[Form]  # examples, where the whole answer is typed
    advice: "_Advice"


@dataclass(frozen=True)
class _Advice:
    """How to answer. It depends on the question and its fields, so it hints at no answer."""

    digits: int | None  # how many significant ones a value needs; 0 if it must be exact
    has_symbols: bool
    may_lack_value: bool  # a value may be infinite or undefined, as no probability is
    may_tie: bool  # its fields take one tie, which an instructor's own wording may not say
    may_be_none: bool  # a typed list may have no item
    no_limit: str  # the name of the tick for "There is no limit", if a limit is asked for


def variant_file(
    variant: Variant, number: int, position: int, count: int, theme: Theme
) -> dict[str, object]:
    """Variant `position` of the `count` that problem `number` has."""
    solved = _for_a_screen(variant.solved)
    pages = ProblemPages(solved, variant.key.notation, theme)
    parts = solved.record.parts
    html = render(
        "problem.html",
        theme,
        number=number,
        position=position,
        count=count,
        title=solved.record.title,
        statement=pages.statement,
        parts=list(map(_part, parts, pages.printed_prompts(), pages.box_labels)),
        checks_work=solved.model is not None,
        line_text=line_text,
        plain_text=plain_text,
        worded={
            text: blocks
            for part, own in zip(parts, pages.answers, strict=True)
            for text, blocks in zip(part.choices, own.choices.values(), strict=True)
        },
    )
    hints = {
        part.label: [shown(hint, theme) for hint in hints_in(solution)]
        for part, solution in zip(parts, pages.solutions, strict=True)
    }
    return {"html": html, "hints": hints, "key": variant.key.as_text()}


def _for_a_screen(solved: Solved) -> Solved:
    """Without requests to draw or to explain, for which a part's fields have no place."""
    derivations = (
        replace(each, ask=each.ask.with_facts(on_paper=False))
        if each and not part.marked_by_hand
        else each
        for part, each in zip(solved.record.parts, solved.derivations, strict=True)
    )
    return replace(solved, derivations=tuple(derivations))


def _part(part: KeyPart, prompt: Blocks, labels: BoxLabels) -> _Part:
    right = labels.right
    fields = [] if right.marked_by_hand else right.fields()
    inputs = list(inputs_of(fields))
    is_typed_whole = len(inputs) == 1 and getattr(inputs[0], "holds", "") in ("text", "formula")
    forms = right.forms() if is_typed_whole else []
    has_values = part.kind == "distributions" or any(
        isinstance(each, InputBox) and each.holds in ("number", "formula") for each in inputs
    )
    tolerance, subject = part.exact_tolerance, right.subject
    is_limit = has_values and subject.asks_for == "limit"
    symbols = subject.symbols if is_limit else right.symbols  # a missing limit has none
    if has_values and symbols and not forms:
        forms = [FORMULA]
    advice = _Advice(
        digits=(digits_within(tolerance) if tolerance else 0) if has_values else None,
        has_symbols=bool(symbols),
        may_lack_value=has_values
        and part.kind in ("number", "numbers", "table")
        and subject.question not in ("P", "limit", "power"),
        may_tie=part.kind == "best",
        may_be_none=part.kind in ("sets", "v-structures"),
        no_limit=NO_LIMIT if is_limit else "",
    )
    return _Part(part.label, letter_of(part.label), prompt, fields, labels, forms, advice)


def hints_in(solution: Blocks) -> Iterator[list[Block]]:
    """A step is a paragraph or a table, with the equations under it. The box begins the last."""
    step: list[Block] = []
    answered = False
    for block in solution:
        is_next_table = isinstance(block, Table) and any(isinstance(b, Equations) for b in step)
        if step and not answered and (isinstance(block, Paragraph | Boxed) or is_next_table):
            yield step
            step = []
        answered |= isinstance(block, Boxed)
        step.append(block)
    if step:
        yield step
