"""Some students' papers, from the draw to the files. This is what a worker does."""

import json
import warnings
from base64 import b64decode
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

from derive.answers.answer_values import as_json
from derive.assignments.attempts import Solved, recall
from derive.assignments.drawing import Drawer
from derive.assignments.kept_draws import HandedOut, kept_or_fresh
from derive.assignments.key import Cover, Key, KeyVariant
from derive.assignments.page_plan import PagePlan
from derive.assignments.recipes import Assignment
from derive.assignments.roster import Student, file_stem
from derive.assignments.scan_forms import PaperCodes, ScanForm
from derive.assignments.statements import is_keyed_as_solved
from derive.errors import InputWarning
from derive.publishing.fingerprints import digest
from derive.publishing.folders import stage
from derive.publishing.fragments import fragment_files
from derive.publishing.ledger import MadePaper, MadePdf, MeasuredPaper
from derive.reading.places import Place
from derive.records import replace
from derive.rendering.blocks import Document
from derive.rendering.engines import Printed, Wish, typeset
from derive.rendering.engines.source_files import pictures_in
from derive.rendering.exams import exam_of
from derive.rendering.narration import Blocks, Narrator
from derive.rendering.papers import ProblemPages, paper
from derive.rendering.templating import Theme, theme_beside
from derive.rendering.writers.html import write_html
from derive.rendering.writers.latex import logo_name
from derive.rendering.writers.printing.layout import plan_of

HOMEWORK, SOLUTIONS = FOLDERS = ("homework", "solutions")
PAGES = "html"

Models = Mapping[str, object]  # by their names in the key


class Press(Struct, frozen=True):
    """How every paper of a build is made."""

    cover: Cover
    place: Place  # of the assignment or the key
    theme: Theme
    engine: Wish
    html: bool
    verify: bool
    fragments: bool = False


class PaperOrder(Struct, frozen=True):
    """What is particular to one paper."""

    student: Student
    plan: PagePlan | None = None  # of an exam
    codes: PaperCodes | None = None


class Batch(Struct, frozen=True):
    """A paper follows from the first three. Anything new that a page shows belongs in those."""

    press: Press
    source: Assignment | Key  # new draws, or a reprint
    orders: Mapping[str, PaperOrder]  # by the fingerprint of all three
    folder: Path
    earlier: HandedOut | None = None  # with these students' papers alone
    with_solutions: bool = True
    in_place: Mapping[str, MadePaper] = {}  # if the draw is as it was
    pdfs: Mapping[str, Path] = {}  # set before, by their sources' digests


class PrintedVariant(Struct, frozen=True):
    variant: KeyVariant
    models: Models
    made: MadePaper
    is_new: bool = False  # if not, its files stay where they are
    scan_form: ScanForm | None = None
    pdfs: Mapping[str, MadePdf] = {}


class _Worded(Struct, frozen=True):
    """One student's papers, ready for an engine."""

    inputs: str
    variant: KeyVariant
    models: Models
    documents: dict[str, Document]  # by their folders
    fragments: dict[str, dict[str, str | bytes]]
    verified: int
    fits_plan: bool


def staged_theme(cover: Cover, beside: Path, staged: Path) -> Theme:
    """The logo is put beside the LaTeX sources, so that each of them compiles on its own."""
    theme = theme_beside(beside, cover)
    if cover.logo is None:
        return theme
    name = logo_name(Theme(logo=Path(f"logo{cover.logo.suffix}")))
    for folder in FOLDERS:
        stage(staged / "tex" / folder / name, b64decode(cover.logo.base64))
    return replace(theme, logo=staged / "tex" / HOMEWORK / name)


def pdf_name(folder: str, id: str) -> str:
    return f"{folder}/{file_stem(id)}.pdf"


def tex_name(folder: str, id: str) -> str:
    return f"tex/{folder}/{file_stem(id)}.tex"


def record_digest(variant: KeyVariant, models: Models) -> str:
    """Of all that the key says was asked, from which a reprint makes the same pages."""
    text = variant.model_dump_json(include={"id", "name", "problems"})
    used = [models.get(problem.model or "") for problem in variant.problems]
    return digest((text + json.dumps(used)).encode())


def measure_batch(batch: Batch, has_codes: bool) -> list[tuple[KeyVariant, MeasuredPaper]]:
    """The room that each student's exam needs."""
    cover, instructions, drawer = batch.press.cover, _instructions(batch.press), _drawer(batch)
    needs = []
    for inputs, order in batch.orders.items():
        variant, models, pages = _drawn(batch, drawer, order.student)
        plan = plan_of(_blank(cover, variant, pages, instructions, has_codes))
        record = record_digest(variant, models)
        needs.append((variant, MeasuredPaper(inputs=inputs, record=record, plan=plan)))
    return needs


def print_batch(batch: Batch) -> list[PrintedVariant]:
    press, instructions, drawer = batch.press, _instructions(batch.press), _drawer(batch)
    unchanged, worded = [], []
    for inputs, order in batch.orders.items():
        with _warnings_seen() as seen:
            variant, models, pages = _drawn(batch, drawer, order.student)
            made = batch.in_place.get(variant.id)
            if made and made.record == record_digest(variant, models):
                unchanged.append(PrintedVariant(variant, models, made))
                continue
            own = _worded(batch, order, variant, models, pages, instructions)
        # A paper that was worth a warning is made again next time, and so warns again.
        worded.append(own if seen else replace(own, inputs=inputs))
    documents = [document for each in worded for document in each.documents.values()]
    results = iter(typeset(documents, press.engine, press.theme, batch.pdfs))
    return unchanged + [
        _written(batch, each, {folder: next(results) for folder in each.documents})
        for each in worded
    ]


@contextmanager
def _warnings_seen() -> Iterator[list[warnings.WarningMessage]]:
    with warnings.catch_warnings(record=True) as seen:
        warnings.simplefilter("always", InputWarning)
        yield seen
    for note in seen:
        warnings.warn(note.message, stacklevel=1)


def _instructions(press: Press) -> Blocks:
    narrator = Narrator(None, press.cover.notation, press.theme)
    return narrator.text(press.cover.instructions, press.place.at("instructions"))


def _drawer(batch: Batch) -> Drawer | None:
    return Drawer(batch.source) if isinstance(batch.source, Assignment) else None


def _drawn(
    batch: Batch, drawer: Drawer | None, student: Student
) -> tuple[KeyVariant, Models, list[ProblemPages]]:
    press = batch.press
    problems = _draws(batch, drawer, student) if drawer else _recalled(batch, student)
    pages = [ProblemPages(each, press.cover.notation, press.theme) for each in problems]
    variant = KeyVariant(id=student.id, name=student.name, problems=[p.record for p in pages])
    models = {p.record.model: p.model.source for p in problems if p.model and p.record.model}
    return variant, models, pages


def _draws(batch: Batch, drawer: Drawer, student: Student) -> list[Solved]:
    assert isinstance(batch.source, Assignment)
    recipes, seed, earlier = batch.source.recipes, batch.source.seed, batch.earlier
    told = earlier.stories(student.id, recipes, seed) if earlier else {}
    pairs = zip(drawer.variant(student.id, told), recipes, strict=True)
    return [kept_or_fresh(*pair, seed, student.id, earlier) for pair in pairs]


def _recalled(batch: Batch, student: Student) -> list[Solved]:
    assert isinstance(batch.source, Key)
    place = batch.press.place
    problems = [recall(batch.source, p, place) for p in batch.source.variant(student.id).problems]
    for problem in problems:
        for part, derivation in zip(problem.record.parts, problem.derivations, strict=True):
            is_changed = derivation and as_json(derivation.answer) != part.solvers_answer
            if is_changed or (problem.model and not is_keyed_as_solved(part, problem.model)):
                warnings.warn(
                    f"{place.file}: the answer to {part.label} of variant {student.id} now comes "
                    "out otherwise. The solutions show the new one; the key keeps the old.",
                    InputWarning,
                    stacklevel=1,
                )
    return problems


def _worded(
    batch: Batch,
    order: PaperOrder,
    variant: KeyVariant,
    models: Models,
    pages: Sequence[ProblemPages],
    instructions: Blocks,
) -> _Worded:
    press, fits, verified = batch.press, True, 0
    blank = _blank(press.cover, variant, pages, instructions, order.codes is not None)
    if blank.exam and order.plan:
        fits = order.plan.has_boxes_for(plan_of(blank))
        exam = replace(blank.exam, plan=order.plan if fits else None, codes=order.codes)
        blank = replace(blank, exam=exam)
    documents = {HOMEWORK: blank}
    if batch.with_solutions or press.verify:
        worked = paper(press.cover, variant, pages, instructions, worked=True)
        verified = _verified(worked, pages, press)
        documents |= {SOLUTIONS: worked} if batch.with_solutions else {}
    else:
        for each in pages:  # or a fault in a solution's text would show only after printing
            each.check_texts()
    fragments = {
        folder: dict(fragment_files(variant.id, pages, press.theme, folder == SOLUTIONS))
        for folder in (documents if press.fragments else ())
    }
    return _Worded("", variant, models, documents, fragments, verified, fits)


def _blank(
    cover: Cover,
    variant: KeyVariant,
    problems: Sequence[ProblemPages],
    instructions: Blocks,
    has_codes: bool,
) -> Document:
    """The paper that the student writes on."""
    blank = paper(cover, variant, problems, instructions, worked=False)
    if cover.layout != "exam":
        return blank
    return replace(blank, exam=exam_of(problems, instructions, cover.typed_answers, has_codes))


def _verified(solutions: Document, problems: Sequence[ProblemPages], press: Press) -> int:
    if not press.verify:
        return 0
    from derive.publishing.verifying import verify  # the checker is slow to import

    return verify(solutions, problems, press.theme, press.place)


def _written(batch: Batch, worded: _Worded, results: Mapping[str, Printed]) -> PrintedVariant:
    id, theme, form = worded.variant.id, batch.press.theme, results[HOMEWORK].scan_form
    digests: dict[str, dict[str, str]] = {}
    pdfs = {}
    for folder, result in results.items():
        stem, pdf = file_stem(id), pdf_name(folder, id)
        files: dict[str, str | bytes] = {pdf: result.pdf, tex_name(folder, id): result.latex}
        files |= {f"tex/{folder}/{n}": x for n, x in pictures_in(result.latex, theme).items()}
        files |= worded.fragments.get(folder, {})
        if batch.press.html:
            files[f"{PAGES}/{folder}/{stem}.html"] = write_html(worded.documents[folder], theme)
        digests[folder] = {name: _staged(batch.folder / name, x) for name, x in files.items()}
        pdfs[pdf] = MadePdf(inputs=result.source_digest, content=digests[folder][pdf])
    made = MadePaper(
        inputs=worded.inputs if all(each.source_digest for each in results.values()) else "",
        record=record_digest(worded.variant, worded.models),
        files=digests[HOMEWORK],
        solutions=digests.get(SOLUTIONS, {}),
        engine=results.get(SOLUTIONS, results[HOMEWORK]).engine,
        verified=worded.verified,
        fits_plan=worded.fits_plan,
        scan_form=form.number if form else None,
    )
    return PrintedVariant(worded.variant, worded.models, made, True, form, pdfs)


def _staged(path: Path, content: str | bytes) -> str:
    content = content.encode() if isinstance(content, str) else content
    stage(path, content)
    return digest(content)
