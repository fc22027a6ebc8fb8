"""One draw of a problem with its parts solved, as the key records it."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from string import ascii_lowercase
from typing import cast

from msgspec import Struct, field
from pydantic import JsonValue

from derive.answers.answer_values import TOLERANCE, alike, as_json
from derive.assignments.choices import as_multiple_choice, roughly_printed, shuffled
from derive.assignments.key import (
    Key,
    KeyMistake,
    KeyPart,
    KeyProblem,
    PartOptions,
    model_name,
)
from derive.assignments.own_answers import OwnAnswer, formulas_in, own_answer
from derive.assignments.points import as_number, share_points
from derive.assignments.problems import Draw, Part, Problem, Rejected
from derive.assignments.recipes import Recipe
from derive.assignments.rooms import rooms
from derive.assignments.screening import faults
from derive.assignments.statements import are_statements, with_statements
from derive.errors import Faults, InputError, suggestion
from derive.mistakes.mistake import WrongAnswer
from derive.models.loading import read_stored_model
from derive.models.model import Model
from derive.models.redrawing import HIDDEN
from derive.placeholders.scope import PlaceholderScope
from derive.reading.float_noise import number_meant, without_noise
from derive.reading.places import Place
from derive.reading.python_values import as_data
from derive.solvers.derivation import Derivation
from derive.solvers.questions import parse_question
from derive.solvers.registry import SeedUse, question_type

_USUAL_TOLERANCE = float(TOLERANCE)
_MATH_SIGNS = ("$", r"\(", r"\[", "math(")
_ROUNDING = re.compile(
    r"(?i)\b(decimal (place|digit|point)s?|decimals|significant (digit|figure)s?|sig\.? ?figs?"
    r"|(\d|one|two|three|four) (digits?|places?)|\d ?(d\.?p|s\.?f)|to the nearest"
    r"|round(ed)? (to|off|your|all|each))\b"
)


class Solved(Struct, frozen=True):
    """A problem as the key records it, with what is needed to print it."""

    record: KeyProblem
    model: Model | None
    derivations: tuple[Derivation | None, ...]  # one per part
    place: Place
    rejections: Counter[str] = field(default_factory=Counter)  # why earlier draws were poor
    story: str = ""  # the title of the story that its type drew


def recall(key: Key, problem: KeyProblem, place: Place) -> Solved:
    """A problem of a key, solved again."""
    with place.blamed(f"problem '{problem.id}'"):
        model = key.model_of(problem)
        derivations = tuple(
            part.solved(model) if model and part.question else None for part in problem.parts
        )
    return Solved(problem, model, derivations, place)


def needs_seed(model: Model | None, part: Part) -> bool:
    return part.seed is None and not part.random and _seed_use(model, part) is not None


def _seed_use(model: Model | None, part: Part) -> SeedUse | None:
    if model is None or part.ask is None:
        return None
    try:
        return question_type(model, parse_question(part.ask.strip())).seed
    except InputError:  # solving the part reports this, with its line
        return None


class Attempt:
    """One draw of a problem, with its parts solved: the type's own, then the instructor's."""

    def __init__(
        self,
        recipe: Recipe,
        problem: Problem,
        draw: Draw,
        fresh: bool,
        numbers: Mapping[str, str] = {},
    ) -> None:
        self.problem = problem
        self.records: list[KeyPart] = []
        self.derivations: list[Derivation | None] = []
        self.faults: list[tuple[int, str]] = []
        self._work_seed: str | None = None
        with recipe.place.blamed(f"the model that '{recipe.id}' drew"):
            self.model = (
                None if problem.model is None else read_stored_model(as_data(problem.model))
            )
        self.scope = PlaceholderScope(self.model, numbers)
        self.parts = [*problem.parts]
        for index, section in enumerate(recipe.section.parts):
            with recipe.place.at("parts", index).blamed():
                self.parts.append(section.as_part(self.scope))
        errors = Faults()
        for index, part in enumerate(self.parts):
            typed = index - len(problem.parts)
            try:
                self._solve(recipe, index, part, draw)
            except InputError as error:
                if fresh and (typed < 0 or not recipe.type_file):
                    raise Rejected(error.cause) from None
                key, subject = ("ask", "") if part.ask else ("answer", "'answer'")
                with errors.gathered(), recipe.place.at("parts", typed, key).blamed(subject):
                    raise
        errors.raise_any()
        self._refuse_quoted_answers(recipe.place.at("parts"))

    def _refuse_quoted_answers(self, place: Place) -> None:
        for record, each in zip(self.records, self.derivations, strict=True):
            quoted = each.quotes if each and not each.after else ()
            if name := next((name for name in quoted if name in self.hidden_tables), None):
                raise place.error(
                    f"the work that part {record.label} prints has entries of the table that "
                    f"table({name}) asks for. Leave one of them out, or use another model for it."
                )

    def _seed(self, part: Part, draw: Draw) -> str | None:
        """Parts about a student's work share a seed, so that they are about the same work."""
        seed = str(draw.integer(0, 10**6)) if needs_seed(self.model, part) else part.seed
        if _seed_use(self.model, part) == "shared":
            seed = self._work_seed = part.seed or self._work_seed or seed
        return seed

    def _solve(self, recipe: Recipe, index: int, part: Part, draw: Draw) -> None:
        seed = self._seed(part, draw)
        options = PartOptions(
            method=part.method,
            order=[*part.order],
            set={name: number_meant(text) for name, text in part.set.items()},
            seed=seed,
            random=[*map(str, part.random)],
            after=part.after,
        )
        worded = (recipe.instructions, recipe.section.text or "")
        has_math = any(sign in part.text for sign in _MATH_SIGNS)
        record = KeyPart(
            label=f"{recipe.number}{_letters(index)}",
            question=part.ask,
            kind="other",
            options=options,
            text=part.text,
            hint=part.hint,
            solution=part.solution,
            rubric=part.rubric,
            restate=not has_math if part.restate is None else part.restate,
            conventions=part.conventions and recipe.section.conventions,
            shade=[*part.shade],
            tolerance=_tolerance(part, recipe),
            follow_through=_follows_through(part, recipe),
            rounding_asked=any(map(_ROUNDING.search, (*worded, part.text, part.hint))),
            digits=part.digits or recipe.section.digits,
        )
        derivation = None
        typed = index - len(self.problem.parts)
        place = recipe.place.at("parts", typed) if typed >= 0 else recipe.place.at("type")
        if isinstance(part.choices, Sequence) and are_statements(part.choices) and self.model:
            record = with_statements(record, part.choices, self.model, place.at("choices"))
        elif part.ask is not None and self.model is not None:
            derivation = record.solved(self.model, place.folder)
            self.scope.refuse_names_in(derivation.answer)
            wrong_answers = list(derivation.wrong_answers())
            record = _with_answer(record, derivation, wrong_answers)
            if part.screened:
                found = faults(derivation, wrong_answers, record.exact_tolerance)
                self.faults += [(index, fault) for fault in found]
        elif part.answer is not None:
            record = _with_own_answer(record, part, self.scope)
            if len({roughly_printed(c, self.scope) for c in record.choices}) < len(record.choices):
                self.faults.append((index, "two choices are the same"))
        self.records.append(record)
        self.derivations.append(derivation)

    def _with_choices(self, recipe: Recipe, index: int, draw: Draw) -> KeyPart:
        part, record = self.parts[index], self.records[index]
        count = recipe.section.choices if part.choices is None else part.choices
        if count and isinstance(count, int):
            # Students with one answer get the same wrong ones, or comparing papers would show it.
            chance = draw.aside("choices", index, str(record.answer), shared=True)
            record = as_multiple_choice(record, self.model, count, chance)
        shuffles = recipe.section.shuffle if part.shuffle is None else part.shuffle
        if record.choices and shuffles:
            record = shuffled(record, draw.aside("order of choices", index))
        return record

    def solved(self, recipe: Recipe, draw: Draw) -> Solved:
        section = recipe.section
        stated = [None] * len(self.problem.parts) + [_fraction(p.points) for p in section.parts]
        with recipe.place.at("points").blamed():
            points = share_points(_fraction(section.points), stated, [p.weight for p in self.parts])
        records = [
            self._with_choices(recipe, index, draw).model_copy(update={"points": as_number(share)})
            for index, share in enumerate(points)
        ]
        usual = rooms(records, self.derivations, recipe.is_in_exam)
        parts = [
            record.model_copy(update={"space": room if part.space is None else part.space})
            for record, part, room in zip(records, self.parts, usual, strict=True)
        ]
        record = KeyProblem(
            id=recipe.id,
            type=section.type,
            model=model_name(self.model.source) if self.model else None,
            title=self.problem.title if section.title is None else section.title,
            text="\n\n".join(filter(None, [section.text, self.problem.text])),
            show=self.views(recipe),
            numbers=dict(self.scope.numbers),
            shade=section.shade,
            conventions=section.conventions,
            parts=parts,
        )
        return Solved(record, self.model, tuple(self.derivations), recipe.place)

    def views(self, recipe: Recipe) -> list[str]:
        if self.model is None:
            return []
        choices = (recipe.section.show, self.problem.show, self._usual_views(self.model))
        views = list(next(choice for choice in choices if choice is not None))
        for view in views:
            if view not in self.model.views:
                hint = suggestion(view, self.model.views)
                raise recipe.place.at("show").error(f"this model cannot show '{view}'.{hint}")
        if "diagram" in views and "transition" in self.hidden_tables:
            raise recipe.place.at("show").error(
                "the diagram shows the answer to table(transition). Leave it out, or ask 'matrix'."
            )
        return views + [HIDDEN + name for name in self.hidden_tables]

    @property
    def hidden_tables(self) -> list[str]:
        """Those that parts ask for. One that EM gives is not the table on the paper."""
        return sorted({d.hides for d in self.derivations if d and d.hides and not d.after})

    def _usual_views(self, model: Model) -> list[str]:
        """Without those that would show an answer."""
        asked = (parse_question(record.question) for record in self.records if record.question)
        instead = {v: o for q in asked for v, o in question_type(model, q).gives_away.items()}
        instead |= {"diagram": ""} if "transition" in self.hidden_tables else {}
        return [shown for view in model.default_views if (shown := instead.get(view, view))]


def _with_answer(
    record: KeyPart, derivation: Derivation, wrong_answers: Sequence[WrongAnswer]
) -> KeyPart:
    mistakes: list[KeyMistake] = []
    for wrong in wrong_answers:
        mistake = KeyMistake(
            mistake=wrong.mistake.slug, answer=cast(JsonValue, as_json(wrong.answer))
        )
        if mistake not in mistakes and not alike(wrong.answer, derivation.answer, TOLERANCE):
            mistakes.append(mistake)
    return record.model_copy(
        update={
            "question": derivation.question,
            "answer": as_json(derivation.answer),
            "kind": derivation.kind,
            "mistakes": mistakes,
            "options": record.options.model_copy(
                update={"attachments": dict(derivation.attachments)}
            ),
        }
    )


def _with_own_answer(record: KeyPart, part: Part, scope: PlaceholderScope) -> KeyPart:
    choices = [*map(str, part.choices)] if isinstance(part.choices, Sequence) else []
    answer = as_data(part.answer)
    own = own_answer(answer if choices else without_noise(answer), choices, scope)
    if own.kind == "count" and part.tolerance:
        own = OwnAnswer("number", str(own.stored))
    formulas = formulas_in(answer)
    return record.model_copy(
        update={"kind": own.kind, "answer": own.stored, "choices": choices, "formulas": formulas}
    )


def _tolerance(part: Part, recipe: Recipe) -> float:
    stated = (part.tolerance, recipe.section.tolerance)
    return next((tolerance for tolerance in stated if tolerance is not None), _USUAL_TOLERANCE)


def _follows_through(part: Part, recipe: Recipe) -> bool:
    stated = (part.follow_through, recipe.section.follow_through)
    return next((choice for choice in stated if choice is not None), True)


def _letters(index: int) -> str:
    """a to z, then aa, ab and so on."""
    laps, letter = divmod(index, 26)
    return (_letters(laps - 1) if laps else "") + ascii_lowercase[letter]


def _fraction(points: Decimal | None) -> Fraction | None:
    return None if points is None else Fraction(points)
