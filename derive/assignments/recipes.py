"""An assignment as derive works with it: for each problem, how to make it for any student."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, TypeAlias, cast

from msgspec import Struct

from derive.assignments.bank import find_type
from derive.assignments.key import Cover
from derive.assignments.sections import ChoiceSection, PartSection, ProblemSection
from derive.assignments.word_problems.named_numbers import NamedNumbers, Numbers, with_numbers
from derive.errors import Faults, InputWarning
from derive.models.loading import model_file, read_model, symbols_of
from derive.placeholders.scope import PlaceholderScope
from derive.reading.places import Data, Place

Role: TypeAlias = Literal["paper", "solution", "answer"]

_ROLES: dict[str, Role] = {
    **dict.fromkeys(("text", "hint", "choices"), "paper"),
    "answer": "answer",
    **dict.fromkeys(("solution", "rubric"), "solution"),
}


class OwnText(Struct, frozen=True):
    """Something that the instructor wrote in a problem."""

    source: str
    place: Place
    role: Role
    part: PartSection | None = None


class Recipe(Struct, frozen=True):
    """How to make one problem for any student."""

    id: str
    number: int
    section: ProblemSection
    place: Place
    type_file: Path | None
    model: dict[str, Data] | None  # with named numbers, it may lack their values
    is_in_exam: bool = False
    numbers: NamedNumbers | None = None
    model_place: Place | None = None
    held: frozenset[str] = frozenset()  # rows that the paper quotes or hides, so they stay
    instructions: str = ""  # at the head of the paper

    @property
    def is_drawn(self) -> bool:
        """Whether each student gets numbers of their own."""
        return bool(self.section.type or self.section.randomize or self.numbers)

    @property
    def has_ready_model(self) -> bool:
        name = self.section.model
        return isinstance(name, str) and not (self.place.at("model").folder / name).is_file()

    def model_with(self, numbers: Numbers, model: dict[str, Data] | None) -> dict[str, Data] | None:
        """The problem's model, or a redrawn one, for these numbers. Raises if they do not suit."""
        if model is None or self.model_place is None or not numbers:
            return model
        with (
            warnings.catch_warnings(action="ignore", category=InputWarning),
            self.model_place.blamed(),
        ):
            read = read_model(with_numbers(model, numbers), self.model_place)
            if not read.blanks:
                PlaceholderScope(read, numbers).refuse_misspelt_names(symbols_of(read))
        return read.source

    def texts(self) -> Iterator[OwnText]:
        for key in ("title", "text"):
            yield OwnText(getattr(self.section, key) or "", self.place.at(key), "paper")
        for index, part in enumerate(self.section.parts):
            for key, role in _ROLES.items():
                for text in _strings(getattr(part, key)):
                    yield OwnText(text, self.place.at("parts", index, key), role, part)


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _strings(each)
    elif isinstance(value, ChoiceSection):
        yield value.text
    elif isinstance(value, str):
        yield value


class Assignment(Struct, frozen=True):
    cover: Cover
    seed: str
    recipes: tuple[Recipe, ...]
    place: Place
    states_seed: bool  # if not, whatever hands out papers must replace the seed with a secret one


def recipe_of(
    id: str, number: int, section: ProblemSection, place: Place, is_in_exam: bool
) -> Recipe:
    _check_keys(section, place)
    numbers = NamedNumbers(section.numbers, section.require, place) if section.numbers else None
    type_file = model = model_place = None
    if section.type:
        with place.at("type").blamed():
            type_file = find_type(section.type, place.at("type").folder)
    elif section.model is not None:
        data, model_place = cast(Data, section.model), place.at("model")
        if isinstance(data, str):
            with model_place.blamed():
                data, model_place = model_file(data, model_place.folder)
        if numbers and isinstance(data, dict) and not section.randomize:
            model = data  # its rows may sum to 1 only once the numbers are in
        else:
            model = read_model(data, model_place).source
    return Recipe(id, number, section, place, type_file, model, is_in_exam, numbers, model_place)


def _check_keys(section: ProblemSection, place: Place) -> None:
    if section.type and section.model is not None:
        raise place.at("model").error("a problem has a 'type' or a 'model', not both.")
    if not section.type and not section.parts:
        raise place.error("a problem needs a 'type', or 'parts' of your own.")
    if section.difficulty and not section.type:
        raise place.at("difficulty").error("only a problem with a 'type' has a difficulty.")
    if section.randomize and not section.type and section.model is None:
        raise place.at("randomize").error("there is no 'model' to randomize.")
    if section.numbers and section.type:
        raise place.at("numbers").error("a problem with a 'type' draws its own numbers.")
    if section.require and not section.numbers:
        raise place.at("require").error("'require' needs 'numbers' to put conditions on.")
    if section.keep and (section.type or not section.randomize):
        raise place.at("keep").error("'keep' needs a 'model' and 'randomize: true'.")
    is_shaded = section.shade or any(part.shade for part in section.parts)
    if is_shaded and not section.type and section.model is None:
        raise place.at("shade").error("there is no 'model' whose nodes could be shaded.")
    faults = Faults()
    for index, part in enumerate(section.parts):
        with faults.gathered():
            _check_part(part, section, place.at("parts", index))
    faults.raise_any()


def _check_part(part: PartSection, section: ProblemSection, place: Place) -> None:
    if not part.questions and not part.text:
        raise place.error("a part needs 'ask', 'text' or both.")
    _check_answer(part, place)
    if part.ask is None and (part.method or part.order or part.random):
        raise place.error("'method', 'order' and 'random' need a question in 'ask'.")
    if not part.questions and (part.set or part.after):
        raise place.error("'set' and 'after' need a question in 'ask'.")
    if part.questions and not section.type and section.model is None:
        raise place.error(
            f"'{part.questions[0]}' needs the problem to have a 'model'. "
            "For a part that a person marks, write 'text:' before it."
        )


def _check_answer(part: PartSection, place: Place) -> None:
    if isinstance(part.choices, list) and not all(isinstance(c, str) for c in part.choices):
        if part.ask is not None or part.answer is not None:
            raise place.at("ask" if part.ask else "answer").error(
                "the questions in the choices key this part, so it takes no 'ask' or 'answer'."
            )
        return
    if part.ask is not None and part.answer is not None:
        raise place.at("answer").error("a part has a question in 'ask' or an 'answer', not both.")
    if isinstance(part.choices, list) and part.answer is None:
        raise place.at("choices").error(
            "choices of your own need an 'answer', such as A or [A, C], and no 'ask'. "
            "To have them made from a question, write their number."
        )
    if part.ask is None and part.answer is None and (part.choices or part.tolerance is not None):
        raise place.error("'choices' and 'tolerance' need a question in 'ask', or an 'answer'.")
