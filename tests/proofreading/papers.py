"""Papers to proofread, and the proofreading of them in both engines."""

from dataclasses import dataclass
from functools import cache
from itertools import cycle
from pathlib import Path

from derive.assignments.attempts import Solved
from derive.assignments.bank import problem_types
from derive.assignments.drawing import Drawer
from derive.assignments.file import read_assignment
from derive.assignments.key import Cover, KeyVariant
from derive.assignments.scan_forms import PAPER_DIGITS, PaperCodes
from derive.notation.styles import STYLES
from derive.records import replace
from derive.rendering.blocks import Document
from derive.rendering.engines import make_pdfs
from derive.rendering.exams import exam_of
from derive.rendering.papers import ProblemPages, paper
from derive.rendering.templating import PLAIN
from derive.rendering.writers.printing.layout import plan_of
from tests.draws import DIFFICULTIES, drawn
from tests.proofreading.ink import read_pages
from tests.proofreading.proofreader import Proof, disagreements

AWKWARD = Path(__file__).with_name("awkward.yaml")


@dataclass(frozen=True)
class Paper:
    document: Document
    problems: list[Solved]


def _paper(title, pages, layout, size):
    cover = Cover(title=title, paper=size, layout=layout, answer_boxes=True, typed_answers=False)
    variant = KeyVariant(id="A", problems=[each.solved.record for each in pages])
    document = paper(cover, variant, pages, (), worked=False)
    if layout == "exam":
        exam = exam_of(pages, (), typed=False, scanned=True)
        codes = PaperCodes("0" * PAPER_DIGITS, has_id_grid=size == "a4")
        document = replace(document, exam=replace(exam, codes=codes))
    return Paper(document, [each.solved for each in pages])


@cache
def _worded(name, seed, style):
    return [ProblemPages(drawn(name, level, seed), style) for level in DIFFICULTIES]


def of_every_type(layout, seed=0):
    """A paper for each type, with all its difficulties, going round the notations and sizes."""
    styles, sizes = list(STYLES), ["letter", "a4"]
    return [
        _paper(name, _worded(name, seed, styles[n % len(styles)]), layout, sizes[n % 2])
        for n, name in enumerate(problem_types(), seed)
    ]


def of_file(path, layout, sizes=("letter", "a4"), ids="AB"):
    """A paper for each ID. An exam's are set to one plan, as a class's are."""
    assignment = read_assignment(path)
    drawer, style = Drawer(assignment), assignment.cover.notation
    classes = {id: [ProblemPages(each, style) for each in drawer.variant(id)] for id in ids}
    papers = []
    for id, size in zip(ids, cycle(sizes)):
        everyone = {i: _paper(f"{path.stem} {i}", x, layout, size) for i, x in classes.items()}
        document = everyone[id].document
        if document.exam:
            plan = plan_of(document)
            for other in everyone.values():
                plan = plan.widened(plan_of(other.document))
            document = replace(document, exam=replace(document.exam, plan=plan))
        papers.append(replace(everyone[id], document=document))
    return papers


def proofread(papers, engines=("latex", "typst"), theme=PLAIN):
    """Every complaint about these papers, which each engine sets in one batch."""
    documents = [each.document for each in papers]
    pdfs = {engine: make_pdfs(documents, engine, theme) for engine in engines}
    found = []
    for index, each in enumerate(papers):
        title = each.document.title
        proofs = {e: Proof(each.document, read_pages(pdfs[e][index]), each.problems) for e in pdfs}
        for engine, proof in proofs.items():
            found += [f"{title}, {engine}, {complaint}" for complaint in proof.complaints()]
        if len(proofs) == 2:
            found += [f"{title}, {complaint}" for complaint in disagreements(*proofs.values())]
    return found
