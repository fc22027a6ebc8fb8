"""What the placeholders of one student's problem can see: its model and its named numbers."""

import re
from collections.abc import Mapping
from decimal import Decimal
from difflib import get_close_matches
from functools import cached_property

import sympy
from msgspec import Struct

from derive.answers.answer_values import Answer, exact_values
from derive.errors import InputError
from derive.exact.counting import put_in
from derive.exact.events import Outcome, Run
from derive.exact.expressions import Digits, Prob, Value
from derive.exact.values import COUNTING, Exact, exact_text, typed_text
from derive.models.model import Model
from derive.models.redrawing import Given
from derive.placeholders.conditions import Only, plain
from derive.placeholders.filters import exact_number
from derive.placeholders.sandbox import NoRealValue, evaluate
from derive.solvers.queries import events_in, outcomes_in
from derive.solvers.questions import Item, parse_question
from derive.solvers.solving import solve
from derive.typed_math.entries import parse_entry, parse_exact

PLACEHOLDER = re.compile(r"""\{\{((?:"[^"]*"|'[^']*'|[^{}"'])+)\}\}""")

_LONGEST_ANSWER = 2_000  # characters


class PlaceholderScope(Struct, frozen=True, dict=True):
    model: Model | None = None
    numbers: Mapping[str, str] = {}
    """As they print: 45 is a count, and 45.0, 0.45, 9/20 and 45% are not."""

    @cached_property
    def names(self) -> dict[str, object]:
        numbers = {name: _as_printed(text) for name, text in self.numbers.items()}
        return numbers | {"value": self._value, "math": self._math}

    @cached_property
    def givens(self) -> list[Given]:
        return self.model.givens() if self.model else []

    def computed(self, text: str) -> Answer:
        """One placeholder gives its own value. Several, or one within a formula, give a formula."""
        if len(text) > _LONGEST_ANSWER:
            raise InputError(f"an answer may have {_LONGEST_ANSWER:,} characters at most.")
        if whole := PLACEHOLDER.fullmatch(text.strip()):
            return _as_answer(evaluate(whole[1], self.names))
        numbers = PLACEHOLDER.sub(lambda p: f"({exact_text(self._number(p[1]))})", text)
        return self._with_numbers(parse_exact(numbers))

    def formula(self, text: str) -> Exact | int:
        """Arithmetic as in a model's entry. Counts that are not divided give a count."""
        value = parse_entry(text.strip())
        used = (typed for name, typed in self.numbers.items() if value.has(parse_entry(name)))
        is_count = not re.search(r"[/÷.%]|frac|over", " ".join([text, *used]))
        value = self._with_numbers(value)
        return int(value) if is_count and value.is_Integer else value

    def filled(self, text: str) -> str:
        """With each placeholder's number typed in, for a question or a model to read."""
        return PLACEHOLDER.sub(lambda p: typed_text(self._number(p[1]), decimal=True), text)

    def typed(self, text: str) -> str:
        """A value that may name numbers, in placeholders or not, with those typed in."""
        text = self.filled(text)
        if not parse_entry(text.strip()).has(*map(parse_entry, self.numbers)):
            return text
        return self.numbers.get(text.strip()) or exact_text(sympy.S.One * self.formula(text))

    def _number(self, expression: str) -> Exact:
        return exact_number(plain(evaluate(expression, self.names)))

    def _with_numbers(self, formula: Exact) -> Exact:
        point = {parse_entry(name): parse_entry(text) for name, text in self.numbers.items()}
        value = put_in(formula, point) if formula.has(*COUNTING) else formula.xreplace(point)
        if value.has(sympy.zoo, sympy.nan, sympy.I):
            raise NoRealValue("it has no real value.")
        self.refuse_misspelt_names(value.free_symbols)
        return value

    def refuse_names_in(self, answer: Answer) -> None:
        """A question such as `power(n)` takes its n for a symbol."""
        for name in self.numbers:
            if any(value.has(parse_entry(name)) for value in exact_values(answer)):
                raise InputError(
                    f"to put the number '{name}' in a question, write {{{{ {name} }}}}."
                )

    def refuse_misspelt_names(self, symbols: set[Exact]) -> None:
        """A slip in a number's name would otherwise become a symbol of the key."""
        for symbol in sorted(map(str, symbols)):
            if len(symbol) > 2 and (close := get_close_matches(symbol, self.numbers, 1, 0.75)):
                raise InputError(f"'{symbol}' is not among the numbers. Did you mean '{close[0]}'?")

    def _value(self, question: str, *more: object, **options: object) -> object:
        if more or options:
            raise InputError(
                "value(…) takes one question in quotes, and nothing else. "
                "Options such as 'order' go in a part with 'ask'."
            )
        model = self._needed_model()
        derivation = solve(model, str(question))
        match derivation.kind, derivation.answer:
            case "distributions" | "choice", [only]:
                return Only([only])
            case _, sympy.Expr() as number:
                return Value(number, model.decimal)
        return derivation.answer

    def _math(self, text: str) -> object:
        """`P(B | J=true)`, or the events `J=true, M=true`, in the assignment's notation."""
        whole = str(text).lstrip().startswith("P(")
        question = parse_question(str(text).strip() if whole else f"P({text})")
        events, given = (tuple(map(self._outcome, s)) for s in (question.items, question.given))
        return Prob(events, given) if whole else events

    def _outcome(self, item: Item) -> Outcome:
        first, *rest = outcomes_in(self._needed_model(), [item])
        return Run(events_in(self._needed_model(), [item])) if rest else first

    def _needed_model(self) -> Model:
        if self.model is None:
            raise InputError("value(…) and math(…) work only in a problem that has a model.")
        return self.model


def _as_printed(text: str) -> object:
    if re.fullmatch(r"-?\d+", text):
        return int(text)
    if text.endswith("%"):
        return Digits(Decimal(text[:-1]), percent=True)
    return Value(parse_entry(text), decimal="/" not in text)


def _as_answer(result: object) -> Answer:
    match value := plain(result):
        case bool() | int() | str() | sympy.Expr():
            return value
        case Mapping():
            return {str(name): _as_answer(item) for name, item in value.items()}
        case list() | tuple():
            return [_as_answer(item) for item in value]
    raise InputError("its placeholder gives no number, verdict or name.")
