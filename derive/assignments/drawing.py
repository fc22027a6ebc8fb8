"""One student's problems: drawn, solved, and drawn again until they are good ones."""

from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice

from derive.assignments import bank
from derive.assignments.attempts import Attempt, Solved, needs_seed
from derive.assignments.problems import Draw, Problem, Rejected
from derive.assignments.recipes import Assignment, Recipe
from derive.assignments.word_problems.conclusions import overturned
from derive.errors import Faults, InputError
from derive.models.loading import read_stored_model
from derive.models.model import Model
from derive.models.redrawing import Keeping
from derive.reading.places import Data
from derive.records import replace

MOST_DRAWS = 200


class Drawer:
    """Draws an assignment's problems. It keeps what is the same for every student."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._originals: dict[str, Attempt] = {}
        self._own_models: dict[str, Model] = {}
        self._usual_faults: dict[str, set[tuple[int, str]]] = {}

    def variant(self, id: str, handed_out: Mapping[str, str] = {}) -> list[Solved]:
        """One paper. `handed_out` has the stories of the problems that are kept, by their ids.

        Of two new problems that draw one story, that whose id comes later in the alphabet draws
        again, so the order of the problems changes nothing.
        """
        stories, solved, faults = dict(handed_out), dict[str, Solved](), Faults()
        for recipe in sorted(self._assignment.recipes, key=lambda recipe: recipe.id):
            rivals = solved if recipe.id in handed_out else stories
            with faults.gathered():
                told = frozenset(stories[each] for each in rivals)
                solved[recipe.id] = self.problem(recipe, id, told)
                stories.setdefault(recipe.id, solved[recipe.id].story)
        faults.raise_any()
        return [solved[recipe.id] for recipe in self._assignment.recipes]

    def problem(self, recipe: Recipe, variant: str, told: frozenset[str] = frozenset()) -> Solved:
        """It depends on the seed, its id and the variant's, unless its story is `told` already."""
        section = recipe.section
        draw = Draw(self._assignment.seed, recipe.id, variant, section.difficulty or "medium")
        if not recipe.is_drawn:
            attempt = self.original(recipe)
            if any(needs_seed(attempt.model, part) for part in attempt.parts):
                attempt = Attempt(recipe, Problem(recipe.model, ()), draw, fresh=False)
            return attempt.solved(recipe, draw)
        excused = self._excused(recipe)
        rejections: Counter[str] = Counter()
        for _ in range(MOST_DRAWS):
            try:
                attempt = self._drawn(recipe, draw)
                reason = next((fault[1] for fault in attempt.faults if fault not in excused), None)
            except Rejected as rejection:
                reason = str(rejection)
            if reason is not None:
                rejections[reason] += 1
            elif draw.story_title and draw.story_title in told and not draw.told_elsewhere:
                draw.told_elsewhere = told
            else:
                solved = attempt.solved(recipe, draw)
                return replace(solved, rejections=rejections, story=draw.story_title)
        reason, count = rejections.most_common(1)[0]
        raise recipe.place.error(
            f"none of {MOST_DRAWS} draws of '{recipe.id}' for variant {variant} was a good one. "
            f"The commonest reason ({count} times): {reason.rstrip('.')}."
        )

    def original(self, recipe: Recipe) -> Attempt:
        """With the instructor's own numbers, and some named ones. Its errors name their line."""
        if recipe.id not in self._originals:
            draw, errors = Draw("", recipe.id, "", "medium"), []
            for _ in range(MOST_DRAWS if recipe.numbers else 1):
                numbers = recipe.numbers.draw(draw) if recipe.numbers else {}
                try:
                    problem = Problem(recipe.model_with(numbers, recipe.model), ())
                    self._originals[recipe.id] = Attempt(recipe, problem, draw, False, numbers)
                    break
                except InputError as error:
                    errors.append(error)
                except Rejected as reason:  # a count in the model's data has no value
                    errors.append(recipe.place.at("model").error(f"{reason}."))
            else:
                raise errors[0]
        return self._originals[recipe.id]

    def own_model(self, recipe: Recipe) -> Model:
        """What `randomize` redraws. Named numbers are symbols in it, so their rows stay."""
        if recipe.id not in self._own_models:
            self._own_models[recipe.id] = read_stored_model(recipe.model)
        return self._own_models[recipe.id]

    def trials(self, recipe: Recipe) -> Iterator[Attempt]:
        """Draws that no student gets, to learn from. They are the same for every seed."""
        draw = Draw("trials", recipe.id, "", recipe.section.difficulty or "medium")
        for _ in range(MOST_DRAWS):
            with suppress(Rejected):
                yield self._drawn(recipe, draw)

    def _excused(self, recipe: Recipe) -> set[tuple[int, str]]:
        """A fault of the instructor's own numbers, or of all named ones, is no reason to redraw."""
        if recipe.id not in self._usual_faults:
            faults = set() if recipe.section.type else set(self.original(recipe).faults)
            if faults and recipe.numbers:
                faults.intersection_update(*(x.faults for x in islice(self.trials(recipe), 20)))
            self._usual_faults[recipe.id] = faults
        return self._usual_faults[recipe.id]

    def _drawn(self, recipe: Recipe, draw: Draw) -> Attempt:
        if recipe.type_file:
            draw.story_title = ""
            return Attempt(recipe, bank.sample(recipe.type_file, draw), draw, fresh=True)
        numbers = recipe.numbers.draw(draw) if recipe.numbers else {}
        model = self._redrawn(recipe, draw) if recipe.section.randomize else recipe.model
        try:
            model = recipe.model_with(numbers, model)
        except InputError as error:  # such as a probability above 1
            raise Rejected(error.cause) from None
        attempt = Attempt(recipe, Problem(model, ()), draw, True, numbers)
        if recipe.numbers and (unmet := recipe.numbers.unmet_by(attempt.model, numbers)):
            raise Rejected(f"'{unmet}' is false")
        if not recipe.numbers and (reason := overturned(self.original(recipe), attempt)):
            raise Rejected(reason)
        return attempt

    def _redrawn(self, recipe: Recipe, draw: Draw) -> dict[str, Data]:
        keeping = Keeping(draw, recipe.section.keep, recipe.held, not recipe.has_ready_model)
        model = self.own_model(recipe).redrawn(keeping)
        with recipe.place.at("keep").blamed():
            keeping.refuse_unmatched()
        return model
