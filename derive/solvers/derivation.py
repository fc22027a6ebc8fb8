"""A derivation is data: steps that hold expressions and reasons, and no prose or markup."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from types import MappingProxyType
from typing import Any, TypeAlias, TypeVar

from msgspec import Struct

from derive.answers.answer_values import Answer, AnswerKind
from derive.exact.expressions import Node, Value
from derive.exact.values import Exact
from derive.mistakes.mistake import WrongAnswer
from derive.models.model import Model
from derive.reading.places import Data
from derive.records import replace
from derive.solvers.earlier_answers import EarlierAnswers

_Key = TypeVar("_Key")
_Item = TypeVar("_Item")


class Step(Struct, frozen=True):
    """The rule `hmm/viterbi.ties` is worded by the macro `ties` of `hmm/viterbi.md.j2`.

    The facts are that macro's arguments. The last step of a derivation has the fact `answer`.
    """

    rule: str
    facts: Mapping[str, Any]

    def with_facts(self, /, **facts: object) -> "Step":
        return step(self.rule, **{**self.facts, **facts})


def step(rule: str, /, **facts: object) -> Step:
    return Step(rule, MappingProxyType(facts))


def deferred(rule: str, shown: Callable[[], Mapping[str, object]], /, **facts: object) -> Step:
    """A step with further facts that only lay out values, and are made when someone reads them."""
    return Step(rule, Lazy(shown, facts))


class Lazy(Mapping[_Key, _Item]):
    """A mapping that is worked out on first use, but for the items that are `ready`."""

    def __init__(
        self, make: Callable[[], Mapping[_Key, _Item]], ready: Mapping[_Key, _Item] | None = None
    ) -> None:
        self._make = make
        self._ready = ready or {}

    @cached_property
    def _all(self) -> Mapping[_Key, _Item]:
        return {**self._make(), **self._ready}

    def __getitem__(self, key: _Key) -> _Item:
        return self._ready[key] if key in self._ready else self._all[key]

    def __iter__(self) -> Iterator[_Key]:
        return iter(self._all)

    def __len__(self) -> int:
        return len(self._all)


Labels: TypeAlias = Mapping[str, Node | Step]


class NewTables(Struct, frozen=True):
    """What a question such as `em(1)` makes of the model, for other questions to be put to."""

    model: Callable[[], Model]
    instruction: Step  # tells a student to use them


class Derivation(Struct, frozen=True):
    ask: Step
    """The question in words, for a part that has no text of its own."""

    kind: AnswerKind
    steps: tuple[Step, ...]

    conventions: tuple[Step, ...] = ()
    """Printed with the question, whoever words it. Students see these."""

    wrong_answers: Callable[[], Iterable[WrongAnswer]] = tuple
    """What the catalogued mistakes that can be made here would give; worked out on demand."""

    attachments: Mapping[str, Data] = {}
    """What a key must keep to solve this again: a file that it names, or the planted error."""

    note: Step | None = None
    """A sentence for markers, beside the answer in the key. Students never see it."""

    material: tuple[Step, ...] = ()
    """Those of the `conventions` that cannot be switched off, such as the work to be checked."""

    fine_print: tuple[Step, ...] = ()
    """What the key assumes and only `ask` says. It is printed if other words replace `ask`."""

    question: str = ""
    """With every state spelt `Variable=state`. If empty, `solve` fills in it and `assumptions`."""

    assumptions: tuple[Node, ...] = ()
    """What a symbolic answer takes for granted."""

    shortcut: Callable[[Sequence["SolvedPart"]], Sequence[Step] | None] = lambda _: None
    """Other steps to the same answer, if one of these earlier parts allows a shorter way."""

    from_formula: Callable[[Sequence["SolvedPart"]], Sequence[Step] | None] = lambda _: None
    """The same, from earlier parts that left a symbol open to which this part gives a value."""

    follows: Callable[[EarlierAnswers], Answer] | None = None
    """The answer that follows from a student's earlier answers, or None if none does.

    Follow-through works the steps' equations again by itself. This is for a last step that is no
    equation, such as picking the best action.
    """

    labels: Callable[[], Labels] = dict
    """What the answer's boxes, or its table's rows, are called, by their names in the answer.

    A lone value has the name "". A box that is left out is labelled with its name, and no more.
    """

    column_labels: Callable[[], Labels] = dict

    statement: Step | None = None
    """A yes-or-no question as a choice of a select-all. Without it, the choice is `ask`."""

    hides: str | None = None
    """The name of the model's table that is the answer, which the paper must not print."""

    quotes: tuple[str, ...] = ()
    """The names of the tables whose entries its `material` prints, each beside its term."""

    new_tables: NewTables | None = None

    after: "Derivation | None" = None
    """The question whose `new_tables` this one was put to."""

    digits: int | None = None
    """The significant digits to print the working with, if any were asked for."""

    def with_digits(self, digits: int | None) -> "Derivation":
        return replace(self, digits=digits, after=self.after and self.after.with_digits(digits))

    @property
    def tables_meant(self) -> Step | None:
        return self.after.new_tables.instruction if self.after and self.after.new_tables else None

    @property
    def answer(self) -> Answer:
        answer: Answer = self.steps[-1].facts["answer"]
        return answer


class SolvedPart(Struct, frozen=True):
    """A derivation as one part of a problem."""

    label: str  # such as (a)
    derivation: Derivation
    settings: Mapping[Exact, Value]  # the values that the part gives to the model's symbols
    method: str | None
