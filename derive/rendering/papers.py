"""A student's homework and solutions as documents."""

from collections.abc import Container, Iterator, Sequence
from fractions import Fraction
from functools import cached_property, partial

import sympy

from derive.assignments.attempts import Solved
from derive.assignments.choices import as_typed
from derive.assignments.key import Cover, KeyLandmark, KeyPart, KeyProblem, KeyVariant
from derive.assignments.milestones.landmarks import Landmark, milestones_of
from derive.assignments.milestones.shares import stored_text
from derive.assignments.points import as_number
from derive.exact.expressions import Value, equation
from derive.exact.values import Exact
from derive.notation.styles import Style
from derive.notation.targets.latex import to_latex
from derive.reading.places import Place
from derive.records import replace
from derive.rendering.answer_fields import PaperFields
from derive.rendering.blocks import (
    Block,
    Document,
    ExamPart,
    Heading,
    OptionsBlock,
    PartBlock,
    Space,
)
from derive.rendering.box_labels import BoxLabels
from derive.rendering.inlines import Math, Text
from derive.rendering.narration import Blocks, Narrator, run_on
from derive.rendering.new_tables import tables_found, tables_meant
from derive.rendering.own_answers import AnswerWording, typing_advice
from derive.rendering.own_formulas import FormulaWorking
from derive.rendering.repeats import Repeats
from derive.rendering.templating import PLAIN, Theme
from derive.rendering.tightening import joined
from derive.rendering.writers.terminal import plain_text
from derive.solvers.derivation import Derivation, SolvedPart, step
from derive.solvers.earlier_parts import built_on
from derive.typed_math.entries import parse_entry


class ProblemPages:
    """One drawn problem, worded once for the homework, the solutions and the key."""

    def __init__(self, solved: Solved, style: Style, theme: Theme = PLAIN) -> None:
        self.solved = solved
        self.narrator = Narrator(solved.model, style, theme, solved.record.numbers)

    @cached_property
    def statement(self) -> Blocks:
        record, place = self.solved.record, self.solved.place
        with place.blamed():
            text = self.narrator.text(record.text, place.at("text"))
        with place.at("shade").blamed() if record.shade else place.blamed():
            return text + self.narrator.model(record.show, record.shade, record.conventions)

    @cached_property
    def answers(self) -> list[AnswerWording]:
        return [
            AnswerWording(
                part, self.narrator, self.solved.place.at("parts", index), self.solved.model
            )
            for index, part in enumerate(self.solved.record.parts)
        ]

    @cached_property
    def prompts(self) -> list[Blocks]:
        """Each part's question, with every convention that it uses."""
        return [asked + stated for asked, stated in zip(self._asked, self._stated, strict=True)]

    def _shaded_graph(self, index: int) -> Blocks:
        shade = self.solved.record.parts[index].shade
        with self._place(index, "shade").blamed():
            return self.narrator.shaded_graph(shade, self.solved.record.show) if shade else ()

    @cached_property
    def _asked(self) -> list[Blocks]:
        narrator = self.narrator
        return [
            run_on(
                narrator.wording.step(step("paper.settings", values=_settings(part))),
                tables_meant(narrator, self._any_question(index), self._questions_before(index)),
                self._text(index, "text"),
                self._standard_question(derivation) if derivation and part.restate else (),
                self._text(index, "hint"),
                self.answers[index].instruction() if part.conventions else (),
            )
            for index, (part, derivation) in enumerate(self._parts)
        ]

    def _any_question(self, index: int) -> Derivation | None:
        """The part's own, or that of one of its choices."""
        statements = self.answers[index].statements.values()
        return self.solved.derivations[index] or next(iter(statements), None)

    def _questions_before(self, index: int) -> list[tuple[str, Derivation]]:
        asked = enumerate(self.solved.record.parts[:index])
        return [(_letter(part), d) for n, part in asked if (d := self._any_question(n))]

    def _standard_question(self, derivation: Derivation) -> Blocks:
        """Its wording may declare `shown`, so as to point only to what is on the page."""
        return self.narrator.wording.step(derivation.ask.with_facts(shown=self.solved.record.show))

    @cached_property
    def _stated(self) -> list[Blocks]:
        return [
            self._fine_print(part, derivation)
            + self.narrator.conventions(derivation, part.conventions)
            if derivation
            else (self._formulas.get(part.label) or own).conventions() * part.conventions
            for (part, derivation), own in zip(self._parts, self.answers, strict=True)
        ]

    @cached_property
    def _formulas(self) -> dict[str, FormulaWorking]:
        """By label, for the parts whose answers quote the model."""
        record, model = self.solved.record, self.solved.model
        return {
            part.label: FormulaWorking(part, model, record.numbers, self.narrator)
            for part in record.parts
            if part.formulas and model
        }

    def _fine_print(self, part: KeyPart, derivation: Derivation) -> Blocks:
        steps = derivation.fine_print if part.conventions and not part.restate else ()
        return tuple(block for each in steps for block in self.narrator.wording.step(each))

    def printed_prompts(self, labels: Container[str] | None = None) -> Iterator[Blocks]:
        """On a page, which may have just some of the parts, each convention is stated once."""
        seen: list[Block] = []
        for index, part in enumerate(self.solved.record.parts):
            asked, stated = self._asked[index], self._stated[index]
            new = run_on(*((block,) for block in stated if block not in seen))
            yield run_on(asked, new) + self._shaded_graph(index)
            if labels is None or part.label in labels:
                seen += stated

    @cached_property
    def derivations(self) -> list[Derivation | None]:
        """As they are printed: each builds on the parts before it."""
        earlier: list[SolvedPart] = []
        built: list[Derivation | None] = []
        for part, derivation in self._parts:
            if derivation:
                solved = SolvedPart(_letter(part), derivation, _values(part), part.options.method)
                derivation = built_on(solved, earlier)
                earlier.append(solved)
            built.append(derivation)
        return built

    @cached_property
    def solutions(self) -> list[Blocks]:
        solutions, repeats = [], Repeats()
        found: list[SolvedPart] = []
        for index, part in enumerate(self.solved.record.parts):
            derivation = self.derivations[index]
            own = step(
                "paper.own_solution",
                solution=self._text(index, "solution"),
                rubric=self._text(index, "rubric"),
                worked=derivation is not None or not part.marked_by_hand,
            )
            worked = self._worked(part, derivation, repeats) if derivation else ()
            earlier = self._questions_before(index)
            learning = tables_found(self.narrator, self._any_question(index), earlier)
            worked = learning + worked + self.answers[index].reasons()
            ending = self.answers[index].conclusion()
            if not part.solution and (formula := self._formulas.get(part.label)):
                work = partial(self._worked, part, repeats=repeats)
                worked = formula.ingredients(_letter(part), found, work)
                ending = formula.conclusion(ending)
            elif whole := self.solved.derivations[index]:
                found.append(SolvedPart(_letter(part), whole, _values(part), part.options.method))
            worked += ending
            opening = self.narrator.wording.step(step("paper.solution"))
            solutions.append(run_on(opening, worked + self.narrator.wording.step(own)))
        return solutions

    def _worked(self, part: KeyPart, derivation: Derivation, repeats: Repeats) -> Blocks:
        pieces = repeats.shortened(_letter(part), self.narrator.steps(derivation))
        return joined(
            self.narrator.step(step("paper.repeat", parts=[x for x in p if x != _letter(part)]))
            if isinstance(p, list)
            else p
            for p in pieces
        )

    @property
    def record(self) -> KeyProblem:
        """The key's record, with each prompt as it is printed, each note and the milestones."""
        # A multiple choice is marked by its letter alone.
        schemes = milestones_of([None if part.choices else each for part, each in self._parts])
        parts = [
            part.model_copy(
                update={
                    "prompt": plain_text(prompt),
                    "note": own.note() or self._note(derivation),
                    "milestones": [[*map(self._stored, each)] for each in milestones],
                }
            )
            for (part, derivation), prompt, own, milestones in zip(
                self._parts, self.prompts, self.answers, schemes, strict=True
            )
        ]
        return self.solved.record.model_copy(update={"parts": parts})

    def _stored(self, landmark: Landmark) -> KeyLandmark:
        (math,) = self.narrator.wording.line(landmark.shown)
        assert isinstance(math, Math)
        value = "" if landmark.value is None else stored_text(landmark.value)
        return KeyLandmark(latex=to_latex(math.formula), value=value, rounded=landmark.is_rounded)

    def _note(self, derivation: Derivation | None) -> str:
        if derivation is None or derivation.note is None:
            return ""
        return " ".join(plain_text(self.narrator.wording.step(derivation.note)).split())

    def heading(self, number: int) -> Heading:
        record = self.solved.record
        title = f"Problem {number}" + (f". {record.title}" if record.title else "")
        return Heading((Text(title),), note=points_text(record.worth))

    def blocks(self, number: int, worked: bool, boxes: bool = False) -> Blocks:
        """A part that is not worked ends in room to work in, and in `boxes` for its answer."""
        has_boxes = boxes and not worked
        parts = self.parts_with_boxes() if has_boxes else self._plain_parts(worked, room=True)
        return (self.heading(number), *self.statement, *parts)

    def on_a_sheet(self, number: int, worked: bool) -> Blocks:
        """A lone part has no letter, and its points are the problem's."""
        first, *others = self._plain_parts(worked, room=False)
        parts = (first, *others) if others else first.blocks
        return (self.heading(number), *self.statement, *parts)

    def _plain_parts(self, worked: bool, room: bool) -> Iterator[PartBlock]:
        for index, prompt in enumerate(self.printed_prompts()):
            part = self.solved.record.parts[index]
            below = self.solutions[index] if worked else _room(part.space if room else 0)
            yield _labelled(part, prompt + self.answers[index].choices_in_print() + below)

    def parts_with_boxes(self) -> Iterator[PartBlock]:
        for part in self.answerable_parts:
            room, boxes = _room(part.room), (part.boxes,)
            are_options = all(isinstance(field, OptionsBlock) for field in part.boxes.fields)
            below = boxes + room if are_options else room + boxes
            yield replace(part.question, blocks=part.question.blocks + below)

    def solutions_alone(self) -> Iterator[PartBlock]:
        for part, solution in zip(self.solved.record.parts, self.solutions, strict=True):
            yield PartBlock(_letter(part), "", solution)

    @cached_property
    def box_labels(self) -> list[BoxLabels]:
        return [
            BoxLabels(part, part.right(self.solved.model), derivation, self.narrator.wording)
            for part, derivation in self._parts
        ]

    @cached_property
    def answerable_parts(self) -> tuple[ExamPart, ...]:
        """Each question, its room to work, and the boxes for its answer."""
        parts = []
        for index, prompt in enumerate(self.printed_prompts()):
            part, choices = self.solved.record.parts[index], self.answers[index].choices
            labels = self.box_labels[index]
            fields = PaperFields(part, labels.right.fields_on_paper(), labels, choices)
            parts.append(
                ExamPart(_labelled(part, prompt), fields.room, fields.boxes(), fields.options)
            )
        return tuple(parts)

    def check_texts(self) -> None:
        """Words each text whose placeholders might fail on this draw's numbers."""
        record = self.solved.record
        texts = [(record.text, self.solved.place.at("text"))]
        for index, part in enumerate(record.parts):
            keys = ("text", "hint", "solution", "rubric")
            texts += [(getattr(part, key), self._place(index, key)) for key in keys]
            texts += [(choice, self._place(index, "choices")) for choice in part.choices]
        for text, place in texts:
            self.narrator.text(text, place)

    @cached_property
    def _parts(self) -> list[tuple[KeyPart, Derivation | None]]:
        pairs = zip(self.solved.record.parts, self.solved.derivations, strict=True)
        return [(part, _with_choices(d) if d and part.choices else d) for part, d in pairs]

    def _text(self, index: int, key: str) -> Blocks:
        source = getattr(self.solved.record.parts[index], key)
        return self.narrator.text(as_typed(source), self._place(index, key))

    def _place(self, index: int, key: str) -> Place:
        return self.solved.place.at("parts", index, key)


def _with_choices(derivation: Derivation) -> Derivation:
    """A question's wording may declare `has_choices`, so as to ask for no more than they offer."""
    ask, *conventions = (
        each.with_facts(has_choices=True) for each in (derivation.ask, *derivation.conventions)
    )
    return replace(derivation, ask=ask, conventions=tuple(conventions))


def _letter(part: KeyPart) -> str:
    return f"({part.label.lstrip('0123456789')})"


def _labelled(part: KeyPart, blocks: Blocks) -> PartBlock:
    return PartBlock(_letter(part), points_text(part.worth), blocks)


def _room(centimetres: float) -> Blocks:
    return (Space(centimetres),) if centimetres else ()


def _settings(part: KeyPart) -> list[object]:
    return [equation(Value(symbol), value) for symbol, value in _values(part).items()]


def _values(part: KeyPart) -> dict[Exact, Value]:
    return {
        sympy.Symbol(name): Value(parse_entry(text), "/" not in text)
        for name, text in part.options.set.items()
    }


def points_text(points: Fraction) -> str:
    return f"{as_number(points)} {'point' if points == 1 else 'points'}"


def how_to_type(problems: Sequence[ProblemPages]) -> Blocks:
    advice = typing_advice([part for pages in problems for part in pages.solved.record.parts])
    return problems[0].narrator.wording.step(advice) if advice else ()


def paper(
    cover: Cover,
    variant: KeyVariant,
    problems: Sequence[ProblemPages],
    instructions: Blocks,
    worked: bool,
) -> Document:
    """A student's homework or, if worked, its solutions."""
    total = points_text(sum((problem.worth for problem in variant.problems), Fraction()))
    when = ["Solutions"] if worked else [cover.date, cover.due and f"Due {cover.due}"]
    boxes = cover.answer_boxes or cover.layout == "exam"
    is_sheet = cover.layout == "sheet"
    body = (
        block
        for number, problem in enumerate(problems, 1)
        for block in (
            problem.on_a_sheet(number, worked)
            if is_sheet
            else problem.blocks(number, worked, boxes)
        )
    )
    advice = how_to_type(problems) if cover.typed_answers and not worked else ()
    return Document(
        cover.title,
        tuple(body) if worked else (*instructions, *body, *advice),
        cover.course,
        subtitle=" · ".join(filter(None, [*when, total])),
        variant=variant.id,
        student=variant.name or "",
        name_line=not (worked or is_sheet),
        paper=cover.paper,
        is_compact=is_sheet and not worked,
        variant_word="Version" if cover.layout == "exam" and not variant.name else "Variant",
    )
