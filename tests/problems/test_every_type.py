"""What must hold for every problem type, at every difficulty."""

from itertools import cycle

import pytest

from derive.assignments.bank import description, problem_types
from derive.assignments.key import Cover, KeyVariant
from derive.assignments.screening import work
from derive.notation.styles import STYLES
from derive.rendering.engines import make_pdfs
from derive.rendering.papers import ProblemPages, paper
from tests.draws import DIFFICULTIES, drawn
from tests.pages import ink_in_margins, overfull_lines

every_type = pytest.mark.parametrize("name", problem_types())


def documents(name, seeds):
    """A paper per seed with all three difficulties, going round the notations and paper sizes."""
    looks = zip(range(seeds), cycle(STYLES), cycle(["letter", "a4", "a4"]), strict=False)
    for seed, style, size in looks:
        pages = [ProblemPages(drawn(name, level, seed), style) for level in DIFFICULTIES]
        variant = KeyVariant(id=str(seed), problems=[page.record for page in pages])
        yield paper(Cover(title=name, paper=size), variant, pages, (), worked=True)


@every_type
def test_it_is_described(name):
    assert description(problem_types()[name]).endswith(".")


@every_type
@pytest.mark.parametrize("difficulty", DIFFICULTIES)
def test_students_get_different_problems_of_one_shape(name, difficulty):
    problems = [drawn(name, difficulty, seed) for seed in range(8)]
    shapes = {tuple((p.kind, p.points) for p in solved.record.parts) for solved in problems}
    assert len(shapes) == 1
    assert len({solved.record.model_dump_json() for solved in problems}) >= 6
    amounts = [sum(work(d) for d in solved.derivations if d) for solved in problems]
    assert max(amounts) <= 1.35 * min(amounts) + 10


@every_type
@pytest.mark.pdflatex
def test_no_line_is_overfull(name):
    assert overfull_lines(list(documents(name, 8))) == []


@every_type
def test_the_embedded_engine_keeps_out_of_the_margins(name):
    for pdf in make_pdfs(list(documents(name, 2)), "typst"):
        assert ink_in_margins(pdf) == []
