"""A problem's `numbers` and `require`: named numbers that its text, model and answers share."""

import keyword
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TypeAlias

import sympy
from msgspec import Struct
from pydantic import Field

from derive.assignments.problems import Rejected
from derive.errors import InputError
from derive.exact.chance import Chance
from derive.exact.values import Exact, exact_text, terminating, typed_text
from derive.models.model import Model
from derive.placeholders.sandbox import NoRealValue, evaluate
from derive.placeholders.scope import PLACEHOLDER, PlaceholderScope
from derive.reading.places import Data, Place
from derive.reading.schemas import Scalar, Section
from derive.typed_math.entries import parse_entry

MOST_NUMBERS = 100
MOST_TRIES = 5_000

_TAKEN = ("value", "math", "range", "true", "false", "none", "loop", "self")
_AS_JINJA = {"^": "**", "=": "==", "≤": "<=", "≥": ">=", "≠": "!=", "×": "*", "−": "-"}
_SIGN = re.compile(r""""[^"]*"|'[^']*'|[<>!=]=|[\^=≤≥≠×−]""")

Numbers: TypeAlias = dict[str, str]  # each as it prints; see `Scope.numbers`


class Range(Section):
    first: Scalar = Field(alias="from")
    to: Scalar
    step: Scalar | None = None
    """By default 1, or one in the last place of a decimal or a percentage."""


NumberRule: TypeAlias = Range | list[Scalar] | Scalar


class NamedNumbers(Struct, frozen=True):
    rules: Mapping[str, NumberRule]
    conditions: Sequence[str]
    place: Place  # of the problem

    def __post_init__(self) -> None:
        for name, rule in self.rules.items():
            here = self.place.at("numbers", name)
            if name.lower() in _TAKEN or keyword.iskeyword(name) or not _is_symbol(name):
                raise here.error(f"'{name}' cannot name a number. Use a word such as n_spam.")
            if rule == []:
                raise here.error(f"list at least one value for '{name}'.")

    @property
    def drawn(self) -> list[str]:
        """The names that are left to chance. The others are formulas in these."""
        return [name for name, rule in self.rules.items() if not isinstance(rule, str)]

    def draw(
        self, chance: Chance, tries: int = MOST_TRIES, fixed: Numbers | None = None
    ) -> Numbers:
        """Numbers that meet every condition that does not need the model."""
        failures: Counter[tuple[str, tuple[str | int, ...]]] = Counter()
        for _ in range(tries):
            numbers: Numbers = {}
            try:
                for name in self.rules:
                    numbers[name] = (fixed or {}).get(name) or self._one(name, numbers, chance)
            except Rejected as reason:
                failures[str(reason), ("numbers", name)] += 1
                continue
            if (index := self._first_unmet(PlaceholderScope(None, numbers), False)) is None:
                return numbers
            failures[f"'{self.conditions[index]}' was false", ("require", index)] += 1
        (cause, keys), count = failures.most_common(1)[0]
        raise self.place.at(*keys).error(
            f"none of {tries:,} draws of the numbers will do: {count:,} times, {cause}. "
            "Widen the ranges, or make one depend on another, as in {from: 1, to: n - 1}."
        )

    def unmet_by(self, model: Model | None, numbers: Numbers) -> str | None:
        """The first false one of the conditions that ask the model, with value(…)."""
        index = self._first_unmet(PlaceholderScope(model, numbers), True)
        return None if index is None else self.conditions[index]

    def _first_unmet(self, scope: PlaceholderScope, asks_model: bool) -> int | None:
        for index, condition in enumerate(self.conditions):
            if ("value(" in condition) == asks_model:
                with self.place.at("require", index).blamed(f"'{condition}'"):
                    if not _holds(condition, scope):
                        return index
        return None

    def _one(self, name: str, earlier: Numbers, chance: Chance) -> str:
        rule, scope = self.rules[name], PlaceholderScope(None, earlier)
        with self.place.at("numbers", name).blamed(f"'{name}'"):
            if isinstance(rule, Range):
                return _from_range(rule, scope, chance)
            formula = rule if isinstance(rule, str) else chance.choice(rule)
            return _as_printed(_value(formula, scope), [formula], scope)


def _is_symbol(name: str) -> bool:
    try:
        return name.isidentifier() and bool(parse_entry(name).is_Symbol)
    except InputError:
        return False


def _holds(condition: str, scope: PlaceholderScope) -> bool:
    whole = PLACEHOLDER.fullmatch(condition.strip())
    expression = _SIGN.sub(lambda s: _AS_JINJA.get(s[0], s[0]), whole[1] if whole else condition)
    try:
        verdict = evaluate(expression, scope.names)
    except NoRealValue:
        return False
    if not isinstance(verdict, bool):
        raise InputError("a condition compares, as in linked < spam.")
    return verdict


def _value(formula: str, scope: PlaceholderScope) -> Exact | int:
    try:
        value = scope.computed(formula) if PLACEHOLDER.search(formula) else scope.formula(formula)
    except NoRealValue:
        raise Rejected(f"'{formula}' had no value") from None
    if isinstance(value, bool) or not isinstance(value, int | sympy.Expr):
        raise InputError("its placeholder gives no number.")
    if isinstance(value, sympy.Expr) and value.free_symbols:
        unknown = min(map(str, value.free_symbols))
        raise InputError(f"'{unknown}' is not a number that is listed above it.")
    if isinstance(value, sympy.Expr) and not value.is_finite:
        raise InputError("a number must be finite.")
    return value


def _from_range(rule: Range, scope: PlaceholderScope, chance: Chance) -> str:
    typed_step = rule.step or _last_place(rule.first, rule.to)
    first, last, step = (_value(text, scope) for text in (rule.first, rule.to, typed_step or "1"))
    if typed_step is None and not isinstance(first, int):
        if parse_entry(PLACEHOLDER.sub("x", rule.first)).is_number:
            raise InputError("a range of fractions needs a 'step', such as 1/10.")
        first = int(sympy.ceiling(first))
    if not step > 0:
        raise InputError("its 'step' must be above 0.")
    if first > last:
        raise Rejected(f"the range from {rule.first} to {rule.to} was empty")
    steps = int(sympy.floor(sympy.S.One * (last - first) / step))
    value = first + step * chance.integer(0, steps)
    return _as_printed(value, [rule.first, typed_step or ""], scope)


def _last_place(*ends: str) -> str | None:
    """The finest step that a range's ends are typed in: 0.01 for 0.1 to 0.25, and 1% for 85%."""
    steps = [
        ("0." + "1".zfill(len(found[1])) if found[1] else "1") + found[2]
        for end in ends
        if (found := re.fullmatch(r"-?\d*(?:\.(\d+))? ?(%?)", end.strip()))
        and (found[1] or found[2])
    ]
    return min(steps, key=parse_entry, default=None)


def _as_printed(value: Exact | int, formulas: Sequence[str], scope: PlaceholderScope) -> str:
    """A count, a percentage, a fraction or a decimal, as what it was made from is."""
    if isinstance(value, int):
        return exact_text(sympy.Integer(value))
    words = re.findall(r"[^\W\d]\w*", " ".join(formulas))
    typed = " ".join([*formulas, *(scope.numbers.get(word, "") for word in words)])
    is_share = all("%" in scope.numbers.get(word, "") for word in words) and abs(value) <= 1
    if (is_share or not words) and "%" in typed and terminating(value) is not None:
        return f"{typed_text(100 * value, decimal=True)}%"
    if value.is_Integer:
        return f"{exact_text(value)}.0"
    return typed_text(value, decimal=not re.search(r"/|frac", typed))


def with_numbers(model: Data, numbers: Numbers) -> Data:
    """A model file's content for these numbers. Its entries name them as they name symbols."""
    scope = PlaceholderScope(None, numbers)
    if not isinstance(filled := _filled(model, scope), dict):
        return filled
    match filled:
        case {"counts": str(column), "data": [list(header), *rows]} if column in header:
            counted = (_counted(row, header.index(column), scope) for row in rows)
            filled["data"] = [header, *counted]
    own = filled.get("numbers")
    return filled | {"numbers": {**(own if isinstance(own, dict) else {}), **numbers}}


def _filled(data: Data, scope: PlaceholderScope) -> Data:
    if isinstance(data, dict):
        return {key: _filled(each, scope) for key, each in data.items()}
    if isinstance(data, list):
        return [_filled(each, scope) for each in data]
    names = "|".join(scope.numbers)  # "spam%" is read as 45% is
    return data and scope.filled(re.sub(rf"\b({names}) ?%", r"{{ \1 }}%", data))


def _counted(row: Data, column: int, scope: PlaceholderScope) -> Data:
    if not (isinstance(row, list) and row[column:] and isinstance(count := row[column], str)):
        return row
    return [*row[:column], str(_value(count, scope)), *row[column + 1 :]]
