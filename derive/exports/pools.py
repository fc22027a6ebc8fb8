"""An assignment as pools of questions, from each of which a quiz draws one.

A site draws from each pool separately. So all the parts of a variant go into one question, and a
part that the site cannot mark is shown there too, but answered in an essay that everyone shares.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import count

from msgspec import Struct

from derive.answers.kind import Unmarkable
from derive.assignments.attempts import Solved
from derive.assignments.drawing import Drawer
from derive.assignments.key import KeyPart
from derive.assignments.points import as_number
from derive.assignments.recipes import Assignment, Recipe
from derive.exports.blanks import blanks_of
from derive.exports.png_figures import Pictures
from derive.exports.quiz_questions import Draft, QuizQuestion, for_blanks, letters_of
from derive.exports.sites import Site
from derive.rendering.narration import Blocks, Narrator
from derive.rendering.papers import ProblemPages
from derive.rendering.templating import Theme
from derive.rendering.writers.html import html_fragment
from derive.resources import bundled
from derive.solvers.derivation import step


class Pool(Struct, frozen=True):
    name: str
    points: Fraction
    questions: tuple[QuizQuestion, ...]


class _DraftPool(Struct, frozen=True):
    name: str
    number: int  # the problem's
    drafts: Sequence[Draft]
    essays: Sequence[KeyPart] = ()  # each is answered in a question that follows


class Quiz:
    """The pools in order, their pictures, and what the instructor should know."""

    def __init__(self, assignment: Assignment, ids: Sequence[str], site: Site, theme: Theme):
        self.site, self.theme = site, theme
        self.title = assignment.cover.title
        self.pictures = Pictures(site.image_folder)
        self.essays: dict[str, str] = {}  # why, by the part's label
        self.notes: list[str] = []
        cover, drawer = assignment.cover, Drawer(assignment)
        self._notation = cover.notation
        self._narrator = Narrator(None, cover.notation, theme)
        place = assignment.place.at("instructions")
        self.instructions = self._html(self._narrator.text(cover.instructions, place))
        papers = {id: drawer.variant(id) for id in ids}
        drafted = [
            pool
            for index, recipe in enumerate(assignment.recipes)
            for pool in self._drafted(recipe, {id: paper[index] for id, paper in papers.items()})
        ]
        scale = self._scale([draft for pool in drafted for draft in pool.drafts])
        self.pools = [pool for each in drafted for pool in self._pools(each, scale)]
        if cut := [pool.name for pool in self.pools if any(q.is_cut for q in pool.questions)]:
            self.note(
                f"{site.name} limits feedback, so in {', '.join(cut)} some of it gives the answer "
                f"without the working. `derive build --variants {len(ids)}` has all of that."
            )

    def _drafted(self, recipe: Recipe, drawn: dict[str, Solved]) -> Iterator[_DraftPool]:
        first = next(iter(drawn.values()))
        if all(each.record == first.record for each in drawn.values()):
            drawn = {"": first}
        self._find_essays(list(drawn.values()))
        pages = {id: self._pages(recipe, solved) for id, solved in drawn.items()}
        parts, number = first.record.parts, recipe.number

        def drafts(name: str, labels: Sequence[str]) -> list[Draft]:
            names = {id: f"{name}, variant {id}" if id else name for id in pages}
            return [Draft(names[id], pages[id], labels, self.essays, self.site) for id in pages]

        if len(drawn) == 1 and self.site.asks_by_part:
            for name, label in ((f"Problem {part.label}", part.label) for part in parts):
                yield _DraftPool(name, number, drafts(name, [label]))
            return
        essays = [part for part in parts if part.label in self.essays]
        labels = [part.label for solved in drawn.values() for part in solved.record.parts]
        name = f"Problem {number}"
        yield _DraftPool(name, number, drafts(name, labels), essays * (len(essays) < len(parts)))

    def _pages(self, recipe: Recipe, solved: Solved) -> ProblemPages:
        """The hints of a built-in type are about written work. An instructor's are kept."""
        is_built_in = recipe.type_file and recipe.type_file.is_relative_to(bundled("problems"))
        hints = len(solved.record.parts) - len(recipe.section.parts) if is_built_in else 0
        return ProblemPages(for_blanks(solved, self.essays, hints), self._notation, self.theme)

    def _find_essays(self, variants: list[Solved]) -> None:
        """A part is an essay in all variants if it must be in one."""
        uneven = len({tuple(part.points for part in v.record.parts) for v in variants}) > 1
        for part, model in ((part, v.model) for v in variants for part in v.record.parts):
            try:
                if uneven:
                    raise Unmarkable("the problem's parts differ between variants")
                blanks_of(part, model, self.site)
            except Unmarkable as reason:
                self.essays.setdefault(part.label, str(reason))

    def _scale(self, drafts: Sequence[Draft]) -> int:
        """One factor for all points, which keeps the questions in proportion to each other."""
        scale = next(n for n in count(1) if all(d.shares(n) is not None for d in drafts))
        if scale > 1:
            self.note(
                f"{self.site.name}'s blanks have whole points, so all points are multiplied by "
                f"{scale}. The quiz's maximum grade scales them back."
            )
        return scale

    def _pools(self, pool: _DraftPool, scale: int) -> Iterator[Pool]:
        first = pool.drafts[0]
        shares = dict(zip((p.label for p in first.marked), first.shares(scale) or (), strict=True))
        if any(shares[part.label] != scale * part.worth for part in first.marked):
            given = ", ".join(f"{label} gets {as_number(share)}" for label, share in shares.items())
            self.note(f"{self.site.name} shares the points of {pool.name} otherwise: {given}.")
        for label, words in first.requests_for_work():
            self.note(f"Part {label} says '{words}', but has only blanks for its answer.")
        questions = tuple(draft.question(pool.number, scale, self._html) for draft in pool.drafts)
        yield Pool(pool.name, first.points(scale), questions)
        for part in pool.essays:
            asked = step("answers.essay", number=pool.number, letters=letters_of(part))
            text = self._html(self._narrator.wording.step(asked))
            name = f"Problem {part.label}"
            yield Pool(name, scale * part.worth, (QuizQuestion(name, text, ""),))

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def _html(self, blocks: Blocks) -> str:
        return html_fragment(blocks, self.theme, math="latex", image_source=self.pictures.address)
