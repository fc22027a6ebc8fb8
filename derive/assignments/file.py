"""Reads an assignment file, and checks what can be checked before any paper is drawn."""

from base64 import b64encode
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from pydantic import ValidationError

from derive.assignments.borrowing import WholeFile
from derive.assignments.drawing import Drawer
from derive.assignments.key import Cover, Logo
from derive.assignments.recipes import Assignment, Recipe, recipe_of
from derive.assignments.sections import FILE_WIDE, AssignmentFile
from derive.assignments.texts import Texts
from derive.assignments.word_problems.guard import guarded
from derive.errors import Faults
from derive.placeholders.scope import PlaceholderScope
from derive.reading.places import Data, Place
from derive.reading.schemas import validated
from derive.reading.text import read_bytes
from derive.records import replace

LARGEST_LOGO = 2_000_000  # bytes; the key holds a copy


def read_assignment(path: Path) -> Assignment:
    whole = WholeFile(path)
    data, place = whole.content, whole.place
    if isinstance(data, dict) and "kind" in data:
        raise place.error("this is a model file. An assignment has 'problems'; see `derive new`.")
    texts = Texts(data, place, whole.preambles)
    faults = texts.faults
    with faults.gathered():
        file, misshapen = _well_shaped(texts.file, place, faults)
        recipes = _recipes(file, whole.ids, misshapen, place, faults)
        cover = _cover(file, path, place, texts)
        seed = "0" if file.seed is None else file.seed
        assignment = Assignment(cover, seed, tuple(recipes), place, file.seed is not None)
        drawer = Drawer(assignment)
        for index, recipe in enumerate(assignment.recipes):
            with faults.gathered():
                recipes[index] = guarded(recipe, drawer)
        texts.try_placeholders(file.instructions, place.at("instructions"), PlaceholderScope())
        for recipe in recipes:
            if not recipe.is_drawn:
                scope = PlaceholderScope(drawer.own_model(recipe) if recipe.model else None)
                _try_placeholders(recipe, scope, texts)
        for recipe in recipes if faults.found else ():  # or else the first paper will find them
            with faults.gathered():
                solved = drawer.problem(recipe, "")
                scope = PlaceholderScope(solved.model, solved.record.numbers)
                _try_placeholders(recipe, scope, texts)
    faults.raise_any()
    return replace(assignment, recipes=tuple(recipes))


def _try_placeholders(recipe: Recipe, scope: PlaceholderScope, texts: Texts) -> None:
    for text in recipe.texts():
        if text.role != "answer" and text.place.keys[-1] != "title":
            texts.try_placeholders(text.source, text.place, scope)


def _well_shaped(data: Data, place: Place, faults: Faults) -> tuple[AssignmentFile, set[object]]:
    """The file less its keys of a wrong shape, and the indices of the problems that have any."""
    try:
        return AssignmentFile.model_validate(data), set()
    except ValidationError as error:
        paths = {detail["loc"][:2] for detail in error.errors()}
    with faults.gathered():
        validated(AssignmentFile, data, place)
    if ("problems",) in paths or not isinstance(data, dict):
        raise faults.error()
    misshapen: set[object] = {path[1] for path in paths if path[0] == "problems"}
    rest = {key: value for key, value in data.items() if all(key != path[0] for path in paths)}
    problems = [{} if n in misshapen else x for n, x in enumerate(data["problems"] or ())]
    return validated(AssignmentFile, rest | {"problems": problems}, place), misshapen


def _recipes(
    file: AssignmentFile, ids: Sequence[str], misshapen: set[object], place: Place, faults: Faults
) -> list[Recipe]:
    recipes: dict[str, Recipe] = {}
    for index, (id, section) in enumerate(zip(ids, file.problems, strict=True)):
        if index in misshapen:
            continue
        here = place.at("problems", index)
        unstated = (key for key in FILE_WIDE if getattr(section, key) is None)
        section = section.model_copy(update={key: getattr(file, key) for key in unstated})
        with faults.gathered():
            if id in recipes:
                cause = f"problem {recipes[id].number} has the id '{id}' too. Give each its own."
                cause += " Beside 'from', 'as' gives a new one." * bool(place.elsewhere)
                raise here.at("id").error(cause)
            recipe = recipe_of(id, index + 1, section, here, file.layout == "exam")
            recipes[id] = replace(recipe, instructions=file.instructions)
    return list(recipes.values())


def _cover(file: AssignmentFile, path: Path, place: Place, texts: Texts) -> Cover:
    logo = None
    if file.logo:
        with texts.faults.gathered():
            content = b64encode(read_bytes(path.parent / file.logo, LARGEST_LOGO)).decode()
            suffix = Path(file.logo).suffix.lower()
            if suffix not in get_args(Logo.model_fields["suffix"].annotation):
                raise place.at("logo").error("a logo must be a PNG, JPEG or PDF file.")
            logo = Logo.model_validate({"suffix": suffix, "base64": content})
    return Cover(
        **file.model_dump(include=Cover.model_fields.keys() - {"title", "preamble", "logo"}),
        title=file.title or path.stem,
        preamble=texts.preamble,
        pictures=texts.pictures,
        logo=logo,
    )
