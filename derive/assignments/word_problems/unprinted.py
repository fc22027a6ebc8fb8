"""A key may rest only on drawn numbers that its paper prints."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain

from derive.answers.answer_values import TOLERANCE, within
from derive.assignments.attempts import Attempt
from derive.assignments.problems import Draw, Rejected
from derive.assignments.recipes import Recipe
from derive.assignments.word_problems.named_numbers import NamedNumbers, Numbers
from derive.errors import InputError
from derive.exact.chance import Chance
from derive.exact.values import Exact
from derive.models.loading import read_stored_model
from derive.models.redrawing import Given, Keeping
from derive.placeholders.conditions import plain
from derive.placeholders.filters import exact_number
from derive.placeholders.sandbox import run_placeholders
from derive.placeholders.scope import PLACEHOLDER, PlaceholderScope
from derive.records import replace

_DRAWS_COMPARED, _CHANGES_TRIED = 150, 4


def unprinted_rows(recipe: Recipe, attempt: Attempt) -> set[str]:
    """The rows of the model that neither its views nor the placeholders on the paper give."""
    views = attempt.views(recipe)
    hidden = [given for given in attempt.scope.givens if not given.is_shown(views)]
    printed = [*_numbers_among(_printed(recipe, attempt.scope))] if hidden else []
    return {given.name for given in hidden if not _is_spelt_out(given, printed)}


def _printed(recipe: Recipe, scope: PlaceholderScope) -> list[object]:
    printed: list[object] = []
    for text in recipe.texts():
        if text.role == "paper":
            with text.place.blamed():
                prose = run_placeholders(text.source, scope.names)
            printed += [str(prose), *prose.values]
    return printed


def _numbers_among(printed: object) -> Iterator[Exact]:
    if isinstance(printed := plain(printed), dict | list | tuple):
        for each in printed.values() if isinstance(printed, dict) else printed:
            yield from _numbers_among(each)
    elif not isinstance(printed, str | bool):
        with suppress(InputError):
            yield exact_number(printed)


def _is_spelt_out(given: Given, printed: Sequence[Exact]) -> bool:
    """A text may give a probability as so many in 100 or 1,000, and leave out one of a row."""

    def is_printed(value: Exact) -> bool:
        forms = [value * 10**zeros for zeros in range(7)] if given.sums_to_one else [value]
        return any(within(each, form, TOLERANCE) for each in printed for form in forms)

    missing = [value for value in given.values if value not in (0, 1) and not is_printed(value)]
    return bool(given.values) and len(missing) <= given.sums_to_one


def refuse_hidden_rows(recipe: Recipe, attempt: Attempt, hidden: set[str]) -> None:
    """For drawn rows that have no numbers of the instructor's own to fall back on."""
    if attempt.model is None or not hidden:
        return
    givens = {given.name: given for given in attempt.scope.givens}
    right = _answers(recipe, attempt, attempt.scope)
    for name, number in ((name, n) for name in sorted(hidden) for n in range(_CHANGES_TRIED)):
        source = attempt.model.redrawn(Keeping(Chance(number), held=givens.keys() - {name}))
        with suppress(Rejected):
            changed = replace(attempt.scope, model=read_stored_model(source))
            if _answers(recipe, attempt, changed) != right:
                view = next(iter(givens[name].views), "tables")
                raise recipe.place.at("show").error(
                    f"the key rests on the numbers that are drawn for '{givens[name].table}', "
                    f"which the paper does not print. Add '{view}' to 'show'."
                )


def refuse_unprinted_numbers(recipe: Recipe, named: NamedNumbers, example: Attempt) -> None:
    """Looks for two draws of the named numbers whose papers read alike and whose keys differ."""
    suspects = [name for name in named.drawn if name not in printed_names(recipe)]
    views, first = example.views(recipe), dict(example.scope.numbers)
    seen: dict[str, PlaceholderScope] = {}
    for numbers in chain([first], _other_numbers(named, first, suspects)) if suspects else ():
        with suppress(Rejected):
            source = recipe.model_with(numbers, recipe.model)
            scope = PlaceholderScope(read_stored_model(source) if source else None, numbers)
            twin = seen.setdefault(_paper(recipe, scope, views), scope)
            if twin.numbers == numbers or _answers(recipe, example, twin) == _answers(
                recipe, example, scope
            ):
                continue
            name = next(name for name in suspects if numbers[name] != twin.numbers[name])
            raise recipe.place.at("numbers", name).error(
                f"the key rests on '{name}', which the paper does not give: it reads the same "
                f"for {twin.numbers[name]} and for {numbers[name]}. "
                f"Write {{{{ {name} }}}} in the text."
            )


def printed_names(recipe: Recipe) -> set[str]:
    """The numbers that the paper always prints as they are."""
    texts = (text.source for text in recipe.texts() if text.role == "paper")
    plain_texts = (text for text in texts if "{%" not in text and "{#" not in text)
    return {found.strip() for text in plain_texts for found in PLACEHOLDER.findall(text)}


def _other_numbers(named: NamedNumbers, first: Numbers, suspects: list[str]) -> Iterator[Numbers]:
    """Each suspect changes alone, and then all do, for those that hide each other in a sum."""
    chance = Chance("other numbers")
    alone = ([name] for name in suspects for _ in range(_CHANGES_TRIED))
    for free in chain(alone, [suspects] * (_DRAWS_COMPARED if suspects[1:] else 20)):
        fixed = {name: first[name] for name in named.drawn if name not in free}
        with suppress(InputError):  # no other value meets the conditions
            yield named.draw(chance, tries=50, fixed=fixed)


def _paper(recipe: Recipe, scope: PlaceholderScope, views: Sequence[str]) -> str:
    """All that the paper says of a draw."""
    shown = [given for given in scope.givens if given.is_shown(views)]
    has_data = "data" in views or any(not given.values for given in shown)
    data = scope.model.source.get("data") if scope.model and has_data else None
    parts = (section.as_part(scope) for section in recipe.section.parts)
    asked = [(part.ask, part.set, part.random, part.after, part.choices) for part in parts]
    return repr((_printed(recipe, scope), shown, data, asked))


def _answers(recipe: Recipe, like: Attempt, scope: PlaceholderScope) -> list[object]:
    problem = replace(like.problem, model=scope.model.source if scope.model else None)
    attempt = Attempt(recipe, problem, Draw("", recipe.id, "", "medium"), True, scope.numbers)
    return [record.answer for record in attempt.records]
