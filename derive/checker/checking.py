"""Checks a piece of work against the parts of its problem, and makes the report."""

import warnings
from collections.abc import Iterator, Mapping, Sequence

from derive.checker.following.final_answer import checked_answer
from derive.checker.following.one_pass import Walk, Work
from derive.checker.following.search import Search
from derive.checker.following.step_marks import Mark
from derive.checker.limits import LONGEST_WORK, MOST_STEPS
from derive.checker.loose_ends import KnownNumbers
from derive.checker.meaning.quantities import quantities_of
from derive.checker.names.glosses import Glosses
from derive.checker.names.interpretation import Interpretation
from derive.checker.names.named_values import NamedValues
from derive.checker.nodes import parts as parts_of
from derive.checker.parsing.vocabulary import Author, Vocabulary
from derive.checker.reading import LOST, Syntax
from derive.checker.reading.headings import without_titles
from derive.checker.reading.layouts import flattened
from derive.checker.reading.line_numbers import Lines
from derive.checker.reading.statements import Statement, end_of, read_statements
from derive.checker.reading.stripping import guessed_syntax, without_markup
from derive.checker.reading.table_claims import without_latex_tables
from derive.checker.reading.written_numbers import Number
from derive.checker.report import CheckedStep, NameMeaning, Report
from derive.checker.scopes import WorkOutline
from derive.errors import InputError, InputWarning
from derive.exact.expressions import Prob
from derive.records import replace
from derive.solvers.meanings import Task
from derive.typed_math.errors import UnreadableError
from derive.typed_math.symbols import spelling


def check_tasks(
    tasks: Sequence[Task],
    text: str,
    *,
    syntax: Syntax | None = None,
    mean: Mapping[str, str] | None = None,
    strict: bool = False,
) -> Report:
    """Work on the parts of one problem. Its labels and its order say which part a step is on.

    Without `syntax`, the text itself tells. `mean` says what some names mean: `{"D": "Flu=true"}`,
    or `{"score": "P(flu | cough)"}`. With `strict`, as for a worked solution, only equations are
    read, and each must hold as it stands.
    """
    if len(text) > LONGEST_WORK:
        raise InputError(f"the work may have {LONGEST_WORK:,} characters; this has {len(text):,}.")
    text = text.replace("\ufeff", "").replace("\r\n", "\n").replace("\r", "\n")
    syntax = syntax or guessed_syntax(text)
    bare = flattened(without_markup(text if strict else without_latex_tables(text), syntax))
    lines, glosses = Lines(text, bare), Glosses(bare)
    outline = WorkOutline(tasks, lines)
    parts = quantities_of(outline.tasks)
    formulas = {name: meaning for name, meaning in (mean or {}).items() if "P(" in meaning}
    by_hand = {spelling(n.lstrip("\\")): m for n, m in (mean or {}).items() if n not in formulas}
    is_known = Vocabulary(NamedValues(parts[0], Interpretation(glosses, {})), Author()).is_known
    try:
        statements, numbers = read_statements(bare, syntax, is_known)
    except UnreadableError as error:
        cause = f"Nothing was checked: {error.cause}"
        return Report(text, (CheckedStep(lines.of(error.position or 0), "unreadable", cause),))
    if sum(len(statement.links) or 1 for statement in statements) > MOST_STEPS:
        raise InputError(f"the work may have {MOST_STEPS:,} steps at most.")
    statements = [outline.scoped(_with_losses(statement, lines)) for statement in statements]
    # The user's definitions are read first, but are placed past the end, where they get no mark.
    definitions = " " * len(bare) + "".join(f"\n{n} = {m}\n" for n, m in formulas.items())
    statements[:0] = read_statements(definitions, "plain", is_known)[0] if formulas else ()

    walk, marks = Search(Work(parts, statements, strict), glosses, by_hand).best()
    for mark in (m for m in marks if m.position > len(bare) and m.ruling.verdict != "correct"):
        raise InputError(f"--mean: {mark.ruling.message}")
    _warn_of_unused(by_hand, walk)
    answers = tuple(
        checked_answer(t, walk.conclusions, lines.of) for t in tasks if t.derivation and t.is_asked
    )
    known = None if strict else KnownNumbers(walk, parts)
    untied = {mark.position: mark for mark in known.untied_arithmetic()} if known else {}
    marks = [m if outline.tasks[m.part].is_asked else _on_the_way(m) for m in marks]
    steps = [
        _step(
            untied.get(m.position, m), lines, outline.owner(lines.of(m.position), m.part, answers)
        )
        for m in marks
        if m.position <= len(bare)
    ]
    steps = _without_lost_lines(steps, lines)
    loose = _on_lines_without_a_step(numbers, steps, lines) if known else []
    claims = {lines.of(n.position): n for n in loose if known and known.is_new_claim(n)}
    for line, number in claims.items():
        shown = f"{number.node.number}{'%' * number.node.percent}"
        cause = f"Not checked: no equation says what {shown} is."
        steps.append(CheckedStep(line, "unchecked", cause, part=outline.owner(line, 0, answers)))
    passed_over = sorted({lines.of(number.position) for number in loose} - claims.keys())
    steps.sort(key=lambda step: step.line)
    return Report(text, tuple(steps), answers, tuple(_names(walk)), tuple(passed_over))


def _with_losses(statement: Statement, lines: Lines) -> Statement:
    """A lost line just below a statement may have been the rest of it, unless it has a sign."""
    first, last = lines.of(statement.start), lines.of(end_of(statement.last, statement.start))
    below = [line for line in lines.texts[last : last + 1] if "=" not in line]
    is_lost = any(LOST in line for line in (*lines.texts[first - 1 : last], *below))
    return replace(statement, is_lost=is_lost)


def _without_lost_lines(steps: Sequence[CheckedStep], lines: Lines) -> list[CheckedStep]:
    lost = {number for number, line in enumerate(lines.texts, start=1) if LOST in line}
    cause = "Not checked: this line could not be rebuilt from the file."
    return [
        *(s for s in steps if lost.isdisjoint(range(s.line, s.last_line + 1))),
        *(CheckedStep(line, "unchecked", cause, last_line=line) for line in lost),
    ]


def _on_the_way(mark: Mark) -> Mark:
    """An old table's value is right in the E step, and wrong where the new one was meant."""
    read = [*parts_of(mark.statement)] if mark.statement else []
    if not (mark.holds and mark.values and any(isinstance(node, Prob) for node in read)):
        return mark
    note = "It is read as part of the step of EM, which starts from the old tables."
    return replace(mark, ruling=mark.ruling._replace(message=f"{mark.ruling.message} {note}"))


def _step(mark: Mark, lines: Lines, part: str) -> CheckedStep:
    ruling, right = mark.ruling, mark.typed.right if mark.typed else ()
    return CheckedStep(
        lines.of(mark.position),
        ruling.verdict,
        ruling.message,
        ruling.mistake.slug if ruling.mistake else None,
        mark.statement,
        mark.typed,
        ruling.claims_nothing,
        lines.of(end_of(right, mark.position)),
        part,
        mark.values,
    )


def _on_lines_without_a_step(
    numbers: Sequence[Number], steps: Sequence[CheckedStep], lines: Lines
) -> list[Number]:
    covered: set[int] = set()
    for step in steps:
        left = step.typed.left if step.typed else ()
        covered.update(range(lines.of(left[0].position) if left else step.line, step.last_line + 1))
        covered.add(step.line)
    rests = enumerate(map(without_titles, lines.texts), start=1)
    covered.update(line for line, rest in rests if not any(map(str.isdigit, rest)))
    return [number for number in numbers if lines.of(number.position) not in covered]


def _names(walk: Walk) -> Iterator[NameMeaning]:
    taken = walk.interpretation.taken.items()
    yield from dict.fromkeys(NameMeaning(n.text, c.id, c.description) for n, c in taken)


def _warn_of_unused(by_hand: Mapping[str, str], walk: Walk) -> None:
    used = {spelling(name.text) for name, _ in walk.interpretation.lookups}
    for name in sorted(by_hand.keys() - used):
        message = f"--mean: the work has no name '{name}' that could take a meaning."
        warnings.warn(message, InputWarning, stacklevel=3)
