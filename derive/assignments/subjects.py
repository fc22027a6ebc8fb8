"""A part's question and model, as the kinds of answer see them."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property

import sympy

from derive.answers.answer_values import Answer, Notion
from derive.answers.context import Events
from derive.errors import InputError
from derive.exact.events import Event, Variable
from derive.exact.values import Exact
from derive.models.loading import symbols_of
from derive.models.model import Model
from derive.records import replace
from derive.solvers.queries import events_in
from derive.solvers.questions import Item, Question, parse_question
from derive.solvers.registry import Options, question_type
from derive.solvers.solving import solve


class PartSubject:
    """Implements `answers.context.Subject`. A part with no question has its text."""

    def __init__(
        self, question: str | None, text: str, read_model: Callable[[], Model | None]
    ) -> None:
        self._source, self._text, self._read_model = question, text, read_model

    @cached_property
    def _parsed(self) -> Question:
        return parse_question(self._source) if self._source else Question("")

    @property
    def question(self) -> str:
        return self._parsed.name

    @cached_property
    def asks_for(self) -> Notion | None:
        model = self.model if self._source else None
        return question_type(model, self._parsed).asks_for if model else None

    @cached_property
    def mentioned(self) -> Sequence[str]:
        if not self._source:
            return re.findall(r"\w+", self._text)
        return [*_words((*self._parsed.items, *self._parsed.given))]

    @cached_property
    def asked(self) -> Events:
        """A later group may hold something else, such as the name of a planted mistake."""
        for question in (self._parsed, replace(self._parsed, groups=self._parsed.groups[:1])):
            with suppress(InputError):
                return self._events(question)
        return Events()

    @cached_property
    def evidence(self) -> Sequence[Event]:
        with suppress(InputError):
            return self._events(replace(self._parsed, groups=())).given
        return ()

    @cached_property
    def model(self) -> Model | None:
        return self._read_model()

    @cached_property
    def variables(self) -> Sequence[Variable]:
        if self.model is None:
            return ()
        graph = question_type(self.model, self._parsed).graph if self._source else None
        return tuple(graph(self.model, self._parsed)) if graph else self.model.variables

    @property
    def states(self) -> Sequence[str]:
        return self.model.process_states if self.model else ()

    @cached_property
    def symbols(self) -> frozenset[Exact]:
        if self.model is None:
            return frozenset()
        measured = (sympy.Symbol(v.name) for v in self.model.variables if not v.states)
        return frozenset({*symbols_of(self.model), *measured})

    def events(self, probability: str) -> Events:
        return self._events(parse_question(probability))

    def _events(self, question: Question) -> Events:
        model = self._needed_model()
        return Events(events_in(model, question.items), events_in(model, question.given))

    def solve(self, name: str, order: Sequence[str] = ()) -> Answer:
        question = str(replace(self._parsed, name=name))
        return solve(self._needed_model(), question, Options(order=tuple(order))).answer

    def _needed_model(self) -> Model:
        if self.model is None:
            raise InputError("the key has no model by which to read it.")
        return self.model


def _words(items: Iterable[Item]) -> Iterator[str]:
    for item in items:
        yield from _words(sum(item.options, ())) if item.options else (item.name, *item.values)
