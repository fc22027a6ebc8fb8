"""What every kind of answer provides. An instance is one part's right answer."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any, ClassVar, Generic, Literal, Self, TypeAlias, TypeVar, cast

from derive.answers.answer_values import Answer, Json, exact_values
from derive.answers.context import Context
from derive.answers.fields import (
    WHOLE_ANSWER,
    Content,
    Field,
    Filled,
    Filling,
    Input,
    InputArea,
    InputBox,
    inputs_of,
    text_in,
)
from derive.answers.stored import loaded, misshapen, stored_value
from derive.answers.typed.amounts import AmountReader
from derive.answers.typed.model_names import ModelNames
from derive.answers.typed.punctuation import cleaned, first_reading
from derive.answers.typed.sentences import unframed, without_remark
from derive.answers.typed.value_labels import without_label
from derive.exact.chance import Chance
from derive.exact.values import Exact
from derive.records import replace

Value = TypeVar("Value")  # a right answer, loaded from the key
Entry = TypeVar("Entry")  # a student's answer, parsed
Spelling: TypeAlias = Callable[[str], str]  # how to print an exact value, given its stored text
Evidence: TypeAlias = Literal["values", "factorization"]

_VALUE = "\0"
_MARKDOWN_SIGN = re.compile(r"[\\`*_{}<>#|$~&%]|(?<=^\d)[.)]|^[-+]")
_MOST_LABELS = 3  # as in "Answer: P(b | j) = …"


@dataclass(frozen=True)
class Form:
    """A line of the homework's advice on typing. Its example must be no problem's answer."""

    what: str
    example: str


FORMULA = Form("a formula", "3*z^2/(1 + z)")


@dataclass(frozen=True)
class MarkedInput:
    """An input that a course site can mark by itself, with every right way to fill it."""

    input: Input
    accepted: tuple[Filling, ...]
    advice: str = ""


class Unmarkable(Exception):
    """Says why a course site cannot mark a part."""


class Kind(ABC, Generic[Value, Entry]):
    """Most kinds start from one of the `shapes`. The defaults suit an answer of one typed line."""

    shape: ClassVar[Any]
    """The type of the stored answer, as pydantic checks it."""

    example: ClassVar[str]
    """A stored answer in JSON, for the message about one of another shape."""

    form: ClassVar[Form]
    field: ClassVar[Field] = InputBox(WHOLE_ANSWER, "", "text")

    paper_field: ClassVar[Field | None] = None
    """What a paper has in place of `fields()`, if it differs."""

    whole: ClassVar[bool] = False
    """Whether its values are counts, which must be exact."""

    least_room: ClassVar[int] = 3
    """Centimetres to write in, however short the worked solution."""

    room_follows_work: ClassVar[bool] = True
    """False where the length of the worked solution would hint at the answer."""

    marked_by_hand: ClassVar[bool] = False

    offers_choices: ClassVar[bool] = False
    """Whether the question already lists what the answer may be, as yes or no does."""

    needs_tables: ClassVar[bool] = False
    """Whether a solution shows the model's numbers even if the answer holds none."""

    lists_mistakes: ClassVar[bool] = True
    """Whether markers gain from a table of what each mistake gives."""

    guessable_if_certain: ClassVar[bool] = False
    """Whether a draw is a poor one if every value in the answer is 0 or 1."""

    reached_by: ClassVar[Evidence | None] = None
    """What the checker looks for in hand work, to say that it reaches the answer."""

    def __init__(self, stored: object, context: Context) -> None:
        self.stored, self.context = cast(Json, stored), context  # `load` checks its shape
        self.subject = context.subject

    @cached_property
    def names(self) -> ModelNames:
        return ModelNames(self.subject)

    def like(self, stored: object) -> Self:
        """Another answer to the same question, such as a mistake's."""
        return type(self)(stored, self.context)

    def with_context(self, **changes: Any) -> Self:
        return type(self)(self.stored, replace(self.context, **changes))

    # Storing

    @classmethod
    def figures(cls, answer: Answer) -> list[Exact]:
        """The values in a solver's answer that hand work should arrive at."""
        return list(exact_values(answer))

    def load(self) -> Value:
        """`self.stored`, checked. Raises `InputError` if it has another shape."""
        value: Value = loaded(self.shape, self.stored, self.example)
        if not self.fits(value):
            raise misshapen(self.example)
        return value

    def fits(self, value: Value) -> bool:
        """What `shape` cannot check."""
        return True

    @cached_property
    def value(self) -> Value:
        return self.load()

    def check(self) -> None:
        """Raises `InputError` unless the stored answer can be graded against."""
        for text in self.exact_texts():
            stored_value(text)

    # Printing

    @abstractmethod
    def typed(self, spell: Spelling = str) -> str:
        """The answer as a student types it; of several right ones, the first."""

    def alternatives(self) -> list[str]:
        """The listed answers, besides the first, that are as right."""
        return []

    def for_markers(self, spell: Spelling) -> str:
        return self.typed(spell)

    def exact_texts(self) -> list[str]:
        """The exact values in the answer, as stored."""
        found: list[str] = []

        def note(text: str) -> str:
            found.append(text)
            return text

        self.typed(note)
        return found

    @cached_property
    def symbols(self) -> frozenset[Exact]:
        return frozenset(s for text in self.exact_texts() for s in stored_value(text).free_symbols)

    def forms(self) -> list[Form]:
        """What a student needs to know to type the answer."""
        return self.with_formula(self.form)

    def with_formula(self, form: Form) -> list[Form]:
        return [form, FORMULA] if self.symbols else [form]

    # Parsing and grading

    @cached_property
    def amounts(self) -> AmountReader:
        return AmountReader(self.context, self.symbols, tuple(self.exact_texts()), self.whole)

    def read(self, text: str) -> Entry:
        """Parses the text, after any labels that name what was asked, such as "Answer:"."""
        tidy = cleaned(text)
        if tidy != text:
            tidy = cleaned(text, self.names.in_model)
        return first_reading(dict.fromkeys(self._framings(tidy)), self._labelled)

    def _framings(self, text: str) -> Iterator[str]:
        """The text, then without its sentence, then without a remark after it.

        A verdict keeps the remark, which is its reason and must not contradict it.
        """
        yield text
        yield (bare := unframed(text, self.context.label, bool(self.context.choices)))
        if not self.offers_choices:
            yield without_remark(bare)

    def _labelled(self, text: str) -> Entry:
        return first_reading(self._without_labels(text), self.parse, blame_last=True)

    def _without_labels(self, text: str) -> Iterator[str]:
        yield text
        for _ in range(_MOST_LABELS):
            rest = without_label(text, self.names)
            if rest is None:
                return
            yield (text := rest)

    @abstractmethod
    def parse(self, text: str) -> Entry:
        """Understands all of a cleaned text, or raises `InputError`.

        It may use the right answer's names and shape, but never its values.
        """

    def echo(self, entry: Entry) -> str:
        """How the entry was read, for the student or a marker to see."""
        return str(entry)

    @abstractmethod
    def grade(self, entry: Entry) -> Fraction:
        """The entry's share of the points. Raises `InputError` if a person should decide."""

    # Fields

    @property
    def content(self) -> Content:
        """What a box for one of its values holds."""
        return "whole" if self.whole else "formula" if self.symbols else "number"

    def fields(self) -> list[Field]:
        """The inputs of a form on a screen."""
        return [self.field]

    def fields_on_paper(self) -> list[Field]:
        return [self.paper_field] if self.paper_field else self.fields()

    def from_fields(self, filled: Filled) -> str:
        """Filled `fields()` as typed text; empty if they are. Override this for several inputs."""
        (only,) = inputs_of(self.fields())
        return text_in(filled, only.name)

    def filled(self) -> Filled:
        """`fields()` with the right answer in them."""
        return {WHOLE_ANSWER: self.typed()}

    def blanks(self) -> list[MarkedInput]:
        """What a course site marks, each by itself. Raises `Unmarkable` if it cannot."""
        inputs, filled = list(inputs_of(self.fields())), self.filled()
        held = {each.holds for each in inputs if isinstance(each, InputBox | InputArea)}
        if "formula" in held:
            raise Unmarkable("its answer is not a plain number")
        if held & {"text", "drawing"}:
            raise Unmarkable("its right answers can be written in too many ways")
        needed = (i for i in inputs if not (isinstance(i, InputBox) and i.optional))
        return [MarkedInput(each, (filled[each.name],)) for each in needed]

    # Multiple choice

    def as_choice(self, spell: Spelling) -> str:
        """The answer in Markdown, as one of several choices. `spell` gives Markdown too."""
        answer = self.like(self.in_order())
        text = as_markdown(answer.typed(lambda _: _VALUE).replace(" -> ", " → ").replace('"', ""))
        values = iter(answer.exact_texts())
        return re.sub(_VALUE, lambda _: spell(next(values)), text)

    def in_order(self) -> object:
        """`self.stored` with any set of names sorted, so that an added name does not show."""
        return self.stored

    def neighbours(self, chance: Chance) -> Iterator[Json]:
        """Other answers that could be offered beside it, as stored. There may be no end of them."""
        return iter(())

    def magnitude(self) -> Exact | None:
        """The number by which such answers would be put in order, if they can be."""
        return None

    def resembles(self, other: Self) -> bool:
        """Whether another answer could pass for this one with a student who has not worked."""
        return True


def as_markdown(text: str) -> str:
    """Plain text, with nothing in it that Markdown or a placeholder would claim.

    A backslash before a square bracket would start a formula, so a space keeps it from a link.
    """
    return _MARKDOWN_SIGN.sub(r"\\\g<0>", text.replace("](", "] ("))
