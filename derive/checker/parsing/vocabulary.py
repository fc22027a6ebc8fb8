"""The names that a model and a piece of work give a meaning."""

import re
from collections.abc import Mapping, Sequence
from typing import TypeAlias

import sympy
from msgspec import Struct

from derive.checker.names.events import EventNames
from derive.checker.names.named_values import NamedValues
from derive.exact.events import Event, Variable
from derive.exact.expressions import Named
from derive.notation.signs import GREEK
from derive.solvers.meanings import Support
from derive.typed_math import codes
from derive.typed_math.symbols import Symbols, spelling

FUNCTIONS = ("exp", "log", "ln", "sqrt", "sin", "cos", "max", "min", "N", "sum", "prod", "argmax")
PROBABILITY = (
    "P",
    "p",
    "Pr",
    "pr",
    "PR",
    "Prob",
    "prob",
    "Probability",
    "probability",
    "ℙ",
    codes.HAT + "P",
    codes.HAT + "p",
)


class Binding(Struct, frozen=True):
    """What the index of a sum or product stands for in its body."""

    variable: Variable | None = None  # the variable whose state it is, if its name tells
    ranging: Variable | None = None  # what the sum ranges over, if it is not written out
    state: str | None = None  # this term's value, if it is
    event: Event | None = None  # this term's feature, in a product over features


Scope: TypeAlias = Mapping[str, Binding]


class Author:
    """What the work has shown of its author's own notation, in whichever part."""

    def __init__(self) -> None:
        self.scalars: frozenset[str] = frozenset()  # names that are defined without arguments
        self.functions: frozenset[str] = frozenset()  # and with them
        self.as_typed: Mapping[Event, str] = {}  # the latest spelling of each event
        self.negates_capitals = False  # it has written ¬B, so its B may be an event

    def define(self, name: str, has_arguments: bool) -> None:
        self.scalars = self.scalars - {name} if has_arguments else self.scalars | {name}
        self.functions = self.functions | {name} if has_arguments else self.functions - {name}

    def spell(self, event: Event, typed: str) -> None:
        if self.as_typed.get(event) != typed:
            self.as_typed = {**self.as_typed, event: typed}

    def note_negation(self, of_capital: bool) -> None:
        self.negates_capitals |= of_capital


class Vocabulary(Symbols):
    def __init__(self, named_values: NamedValues, author: Author) -> None:
        self.named_values, self.author, quantities = named_values, author, named_values.quantities
        self.notation = notation = quantities.notation
        self.model, self.given, self.model_symbols = (
            notation.model,
            notation.given,
            quantities.symbols,
        )
        self.process, self.target = notation.process, notation.target
        self.labels, self.interpretation = named_values.labels, named_values.interpretation
        self.events = EventNames(notation, self.labels, self.interpretation)
        measured = [sympy.Symbol(v.name) for v in self.model.variables if not v.states]
        super().__init__({*self.model_symbols, *measured, *notation.feature_symbols})

    def is_scalar(self, name: str) -> bool:
        return super().is_scalar(name) or spelling(name) in self.author.scalars

    def letters_of(self, word: str) -> list[str] | None:
        is_name = word in (*FUNCTIONS, *PROBABILITY, *self.author.functions)
        if (
            re.fullmatch("[A-D][a-z]", word)
            and sympy.Symbol(word[1]) in self.notation.state_letters
        ):
            return list(word)  # the Bk of A + Bk
        return None if is_name else super().letters_of(word)

    def is_known(self, word: str) -> bool:
        """Whether a word may be part of a formula."""
        if word in (*GREEK, *GREEK.values(), *FUNCTIONS, *PROBABILITY, "arg", "oo", "inf"):
            return True
        if self.symbol(word) is not None or self.model.find_variable(word):
            return True
        return all(self.symbol(letter) is not None for letter in word)

    def has_usual_meaning(self, named: Named) -> bool:
        meanings = self.named_values.fitting(named)
        return any(meaning.support is Support.USUAL for meaning in meanings)

    def is_probability(self, name: str) -> bool:
        """With a hat, P is an estimate, which is the model's own only if that was estimated."""
        return name in PROBABILITY and (self.notation.is_estimated or codes.HAT not in name)

    @property
    def features(self) -> list[Variable]:
        return [variable for variable in self.model.variables if variable != self.target]

    def chain_state(self, text: str, states: Sequence[str] = ()) -> str | None:
        """The state of a process that has this name or, alone among them, these first letters."""
        states = tuple(states or (self.process.states if self.process else ()))
        return self.labels.state(text, Variable("", states), by_number=False)
