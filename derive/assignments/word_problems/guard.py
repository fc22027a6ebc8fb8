"""Sees to it, before any paper is drawn, that each will say what its key assumes."""

from collections.abc import Iterable, Sequence
from itertools import islice

from derive.assignments.drawing import Drawer
from derive.assignments.recipes import Recipe
from derive.assignments.word_problems.conclusions import (
    refuse_named_answers,
    refuse_typed_conclusions,
)
from derive.assignments.word_problems.quoted_rows import quoted_rows
from derive.assignments.word_problems.stale_figures import refuse_stale_figures
from derive.assignments.word_problems.unprinted import (
    refuse_hidden_rows,
    refuse_unprinted_numbers,
    unprinted_rows,
)
from derive.errors import Faults
from derive.exact.chance import Chance
from derive.models.redrawing import Given, Keeping
from derive.records import replace

_DRAWS_COMPARED, _MOST_ROWS_NAMED = 4, 5


def guarded(recipe: Recipe, drawer: Drawer) -> Recipe:
    """The recipe, with the rows that must keep their numbers. Raises where that is not enough."""
    section = recipe.section
    _see_to_the_story(recipe, drawer)
    if section.type and section.show is not None:
        _refuse_lost_views(recipe, drawer)
    if section.type or not recipe.is_drawn:
        return recipe
    original = drawer.original(recipe)
    faults = Faults()
    if recipe.numbers:
        with faults.gathered():
            refuse_unprinted_numbers(recipe, recipe.numbers, original)
        with faults.gathered():
            refuse_named_answers(recipe, drawer.trials(recipe))
    notes: list[str] = []
    if section.randomize:
        with faults.gathered():
            recipe, notes = _with_rows_held(recipe, drawer)
    if recipe.numbers or _can_change(recipe, drawer):
        with faults.gathered():
            refuse_stale_figures(recipe, drawer)
        with faults.gathered():
            refuse_typed_conclusions(recipe, original)
    else:
        usual = "Zeros, ones, symbols, equal entries and what you 'keep' stay as they are."
        notes = ["'randomize' can change nothing in this problem.", *(notes or [usual])]
    faults.raise_any()
    if notes:
        recipe.place.at("randomize").warn(" ".join(notes))
    return recipe


def _see_to_the_story(recipe: Recipe, drawer: Drawer) -> None:
    """A table that a part asks for is not printed, so words or data must give it."""
    section = recipe.section
    if not any(part.ask and part.ask.lstrip().startswith("table") for part in section.parts):
        return
    attempt = next(drawer.trials(recipe), None) if section.type else drawer.original(recipe)
    if attempt is None or attempt.model is None or "data" in attempt.model.source:
        return
    place, hidden = recipe.place.at("parts"), attempt.hidden_tables
    if section.type:
        lost = unprinted_rows(recipe, attempt)
        if untold := [
            g.table for g in attempt.scope.givens if g.name in lost and g.table in hidden
        ]:
            raise place.error(
                f"table({untold[0]}) hides numbers that the type draws, and no text gives them. "
                'Write them into the text with {{ value("…") }}.'
            )
    elif hidden and not (section.text or any(part.text for part in section.parts)):
        place.warn(f"the paper hides the table of {_listed(hidden)}, and has no text to give it.")
    elif twins := _twins(attempt.scope.givens, hidden, attempt.views(recipe)):
        place.warn(f"the paper prints {_listed(twins)}, with the numbers of a table that it hides.")


def _twins(givens: Sequence[Given], hidden: Sequence[str], views: Sequence[str]) -> list[str]:
    """Only the instructor knows whether the text gives those too, as for flips of one coin."""
    rows = {g.table: [(x.row, x.values) for x in givens if x.table == g.table] for g in givens}
    secrets = [rows[name] for name in hidden if len(rows.get(name, ())) > 1]
    return [g.table for g in givens if g.is_shown(views) and rows[g.table] in secrets]


def _refuse_lost_views(recipe: Recipe, drawer: Drawer) -> None:
    """A type shows what its questions need, but an instructor's `show` may leave that out."""
    usual = replace(recipe, section=recipe.section.model_copy(update={"show": None}))
    for attempt in islice(drawer.trials(recipe), _DRAWS_COMPARED):
        lost = unprinted_rows(recipe, attempt) - unprinted_rows(usual, attempt)
        refuse_hidden_rows(recipe, attempt, lost)


def _with_rows_held(recipe: Recipe, drawer: Drawer) -> tuple[Recipe, list[str]]:
    """Also says why, of the rows that the instructor has not kept already."""
    model, views = drawer.own_model(recipe), drawer.original(recipe).views(recipe)
    own, hidden = model.givens(recipe.section.keep), set[str]()
    if model.blanks or not all(given.is_shown(views) for given in own):
        for attempt in islice(drawer.trials(recipe), _DRAWS_COMPARED):
            hidden |= unprinted_rows(recipe, attempt)
            refuse_hidden_rows(recipe, attempt, hidden - {given.name for given in own})
    free = [given for given in own if given.can_change]
    in_text = quoted_rows(recipe, free)
    quoted = [given.name for given in free if given.name in in_text]
    unprinted = [given.name for given in free if given.name in hidden - in_text]
    notes = [
        f"Your text gives the numbers of {_listed(quoted)}, so every student gets those. "
        "To have them drawn, write {{ value(\"…\") }} there, or use 'numbers'."
    ] * bool(quoted) + [
        f"The paper does not print the numbers of {_listed(unprinted)}, so every student gets "
        "yours. To have them drawn, 'show' them, or use 'numbers'."
    ] * bool(unprinted)
    return replace(recipe, held=frozenset(quoted + unprinted)), notes


def _can_change(recipe: Recipe, drawer: Drawer) -> bool:
    model, section = drawer.own_model(recipe), recipe.section
    tries = (Keeping(Chance(number), section.keep, recipe.held) for number in range(20))
    first = model.redrawn(keeping := next(tries))
    with recipe.place.at("keep").blamed():
        keeping.refuse_unmatched()
    return any(model.redrawn(keeping) != first for keeping in tries)


def _listed(names: Iterable[str]) -> str:
    quoted = [f"'{name}'" for name in dict.fromkeys(names)]
    return ", ".join(quoted[:_MOST_ROWS_NAMED]) + " and more" * (len(quoted) > _MOST_ROWS_NAMED)
