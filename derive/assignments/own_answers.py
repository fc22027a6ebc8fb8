"""An answer that the instructor gives, in place of a question for a solver."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

import sympy
from msgspec import Struct

from derive.answers.answer_values import Answer, AnswerKind, Json, as_json
from derive.answers.kinds.named_terms import read_terms
from derive.assignments.choices import letter_of
from derive.errors import InputError, suggestion
from derive.exact.values import Exact
from derive.models.loading import symbols_of
from derive.notation.signs import GREEK
from derive.placeholders.scope import PLACEHOLDER, PlaceholderScope
from derive.reading.places import Data
from derive.typed_math.entries import parse_entry

_VERDICTS: dict[str, tuple[AnswerKind, bool]] = {
    "true": ("true-false", True),
    "false": ("true-false", False),
    "yes": ("yes-no", True),
    "no": ("yes-no", False),
}
_PROBABILITY = re.compile(r"(?<![A-Za-z])(?:P|Pr)\(|(?<![A-Za-z])p\([^()]*(?:\||\\mid)")
_WORDS = re.compile(
    r"[^\W\d_]{3,}|[^\W\d_]{2,}(?:,? [^\W\d_]+)+\.?|[a-zA-Z]-[a-z]{6,}|\\text\{[^{}]*\}"
)
_OTHERWISE = "list 'choices' for it, or give it as the 'solution' of a part that a person marks."
_SUBSCRIPT = re.compile(r"_(?:\{(?:[^{}]|\{[^{}]*\})*\}|\\?\w+)")
_COUNTING = re.compile(r"\b(?:Sum|Product)(?=\()")
_POWER = r"(?:\^(?:\{[^{}]*\}|\w))?"
_FUNCTION = r"(?<![A-Za-z\\])(?:[A-Zfghu]|\\?(?:[A-Z][a-z]+|sigma|phi|psi|delta))|[Α-Ωσφψδ]"
# Notation that would be read as arithmetic on numbers though it may mean something else: its
# pattern, what else it may be, and how to write the arithmetic so that no doubt is left.
_DOUBTS = (
    (
        r"\\(?:mathbf|boldsymbol|bm|vec|mathbb|mathcal|top|intercal)\b",
        "has vectors, matrices or sets",
        "write its letters plain",
    ),
    (
        r"[^\d\s] ?\^ ?[{(]?(?:\\\w+\{)?T(?!\w| ?[-+]\w+[})])|ᵀ|[A-Z]\^\{?(?:c|\\pi)\b|\^\{\(\w\)",
        "may have a transpose or an upper index",
        "write the power with **, as in K**T",
    ),
    (
        r"(?:(?<![A-Za-z\\])[A-Z]|[A-Z][^()]*\)) ?(?:\^ ?[{(]?[-−]1\b|⁻¹)",
        "may have the inverse of a matrix",
        "divide with /, as in A/B",
    ),
    (
        rf"({_FUNCTION}) ?(?:\\left)?\((?![^()]*(?:\1|[,;]))"
        r"|[a-zA-Z] ?\[|\b[a-z]+\([tij] ?[-+] ?\d\)",
        "may apply a function",
        "multiply with *, as in N*(k - 1)",
    ),
    (
        rf"^(?!.*(?:/|\\.?frac)).*(?:(?<!\\)([A-Z])|\\pi|π){_POWER}[ )]*{_POWER}[ (]*(?!\1)[A-Z]",
        "may be a product of matrices",
        "multiply with *, as in T*K^2",
    ),
    (
        r"/\d+(?!\d|e[-+]?\d)[^\W\d]|/\d+\\(?!cdot|times|right)\w",
        "may divide by a product",
        "add brackets",
    ),
    (
        r"\d ?\+/?- ?[\d.]|^\d*\.\d+[-–]\d*\.\d+$",
        "may be a range, which is written as one value with a 'tolerance'",
        "put spaces around each sign",
    ),
)


class OwnAnswer(Struct, frozen=True):
    kind: AnswerKind
    stored: Json


def own_answer(typed: Data, choices: Sequence[str], scope: PlaceholderScope) -> OwnAnswer:
    """With choices, the answer is in letters that follow their order."""
    if choices:
        return _chosen(typed, choices, scope)
    answer = _computed(typed, scope)
    if isinstance(answer, str) and answer.strip().lower() in _VERDICTS:
        return OwnAnswer(*_VERDICTS[answer.strip().lower()])
    if isinstance(answer, bool):
        return OwnAnswer("true-false", answer)
    if isinstance(answer, list | tuple) and not _is_vector(answer, scope):
        return OwnAnswer("set", [_name(each, scope) for each in answer])
    if isinstance(answer, Mapping | list | tuple):
        return _labelled(_with_labels(answer), scope)
    if isinstance(answer, str) and _PROBABILITY.search(answer) and "value(" not in answer:
        try:
            return OwnAnswer("terms", str(read_terms(answer)))
        except InputError as error:
            way_out = "For any other formula, list 'choices', or give it as the 'solution'."
            raise InputError(f"{error.cause} {way_out}") from None
    value = _value(answer, scope)
    return OwnAnswer("count" if isinstance(value, int) else "number", as_json(value))


def formulas_in(typed: Data) -> list[str]:
    """The texts of an answer that put questions to the model."""
    if isinstance(typed, list | dict):
        items = typed.values() if isinstance(typed, dict) else typed
        return [text for item in items for text in formulas_in(item)]
    return [typed] if typed and "value(" in typed else []


def _computed(typed: Data, scope: PlaceholderScope) -> Answer:
    if isinstance(typed, list):
        return [_computed(each, scope) for each in typed]
    if isinstance(typed, dict):
        return {name: _computed(each, scope) for name, each in typed.items()}
    if not (typed and PLACEHOLDER.search(typed)):
        return typed
    _refuse_doubts(typed, scope)
    answer = scope.computed(typed)
    return _with_eulers_number(answer, typed, scope) if isinstance(answer, sympy.Expr) else answer


def _chosen(typed: Data, choices: Sequence[str], scope: PlaceholderScope) -> OwnAnswer:
    if isinstance(typed, list):
        named = [_chosen(each, choices, scope).stored for each in typed]
        if typed and all(isinstance(each, list) for each in typed):
            return OwnAnswer("all-of", named)
        letters = {str(x) for each in named for x in (each if isinstance(each, list) else [each])}
        return OwnAnswer("all-of", [*sorted(letters)])
    answer = _computed(typed, scope)

    def letter(name: Answer) -> str:
        """A name that the model gives, as `value("blanket(A)")` does, is never a letter."""
        is_typed = name == typed or any(f"{q}{name}{q}" in str(typed) for q in "'\"")
        return letter_of(str(name), choices, may_be_letter=is_typed)

    if isinstance(answer, list | tuple):
        return OwnAnswer("all-of", [*sorted(set(map(letter, answer)))])
    return OwnAnswer("one-of", letter(answer))


def _names(scope: PlaceholderScope) -> list[str]:
    model = scope.model
    return [*(v.name for v in model.variables), *model.process_states] if model else []


def _is_vector(answer: Sequence[Answer], scope: PlaceholderScope) -> bool:
    """Where states are numbered, different whole numbers are states. Words are always names."""
    names = _names(scope)
    are_numbered = any(name.isdecimal() for name in names)
    if any(each in names and not str(each).isdecimal() for each in answer):
        return False
    if are_numbered and all(isinstance(each, str) and each.isdecimal() for each in answer):
        return len({*answer}) < len(answer)
    return not all(isinstance(each, str) and each.isidentifier() for each in answer)


def _name(answer: Answer, scope: PlaceholderScope) -> str:
    names = _names(scope)
    if not isinstance(answer, str) or answer not in names:
        raise InputError(
            "without 'choices', a list of names is a set of the model's variables or states, "
            f"and '{answer}' is none.{suggestion(str(answer), names)}"
        )
    return answer


def _with_labels(answer: Answer) -> Any:
    """A list's values are numbered from 1. A student who types a label leaves its dollars out."""
    if isinstance(answer, list | tuple):
        answer = {str(place): each for place, each in enumerate(answer, 1)}
    if not isinstance(answer, Mapping):
        return answer
    plain = [x.replace("$", "") if re.fullmatch(r"\$[^$]+\$", x) else x for x in answer]
    labels = plain if len({*plain}) == len(plain) else answer
    return dict(zip(labels, map(_with_labels, answer.values()), strict=True))


def _labelled(answer: Mapping[str, Answer], scope: PlaceholderScope) -> OwnAnswer:
    """A value for each label, a row of them, or rows and tables."""
    values = _values(answer, scope)
    depths = {name: _depth(each) for name, each in values.items()}
    if max(depths.values()) > 2:
        raise InputError(f"'{max(depths, key=depths.__getitem__)}' is nested deeper than a table.")
    if all(isinstance(value, int) for value in values.values()):
        return OwnAnswer("counts", as_json(values))
    kinds: tuple[AnswerKind, ...] = ("numbers", "table", "tables")
    return OwnAnswer(kinds[max(depths.values())], _stored(values))


def _values(answer: Mapping[str, Answer], scope: PlaceholderScope) -> dict[str, Any]:
    if not answer:
        raise InputError("it has no values.")
    values = {}
    for name, each in answer.items():
        try:
            values[name] = (
                _values(each, scope) if isinstance(each, Mapping) else _value(each, scope)
            )
        except InputError as error:
            raise type(error)(f"under '{name}', {error.cause}") from None
    rows = [name for name, each in values.items() if isinstance(each, dict)]
    if rows and (single := next((name for name in values if name not in rows), None)):
        raise InputError(
            f"'{single}' is one value and '{rows[0]}' has several. Ask for them in separate parts."
        )
    return values


def _depth(value: object) -> int:
    """0 for a value, 1 for a row, 2 for a table; more for anything else."""
    if not isinstance(value, dict):
        return 0
    return 1 + max(map(_depth, value.values()))


def _stored(value: Any) -> Json:
    if isinstance(value, dict):
        return {name: _stored(each) for name, each in value.items()}
    return as_json(sympy.S.One * value)


def _value(answer: Answer, scope: PlaceholderScope) -> Exact | int:
    """Digits alone are a count, which must be exact. 0 and 1 are more often probabilities."""
    if isinstance(answer, sympy.Expr | int) and not isinstance(answer, bool):
        return answer
    if not isinstance(answer, str):
        raise InputError("it should be a number or a formula.")
    if answer in ("T", "F"):
        raise InputError(f"'{answer}' is unclear. Write true or false, or ${answer}$ for a symbol.")
    text = answer.strip().strip("$")
    if "value(" in text:
        raise InputError("put value(…) inside {{ and }}, and the whole answer in single quotes.")
    if text.casefold() in ("inf", "infinity", "∞", r"\infty"):
        return sympy.oo
    symbols = {*GREEK, *_symbols(scope)}
    if _WORDS.fullmatch(text) and not set(text.split()) <= symbols:
        raise InputError(f"'{text}' is in words: {_OTHERWISE}")
    _refuse_doubts(text, scope)
    try:
        value = parse_entry(text)
    except InputError as error:
        raise InputError(f"{error.cause} If it is no formula in numbers, {_OTHERWISE}") from None
    for name in sorted({*map(str, value.free_symbols)} - symbols):
        if re.fullmatch(r"[a-z][a-zA-Z]|[A-Z][a-z]", name):
            raise InputError(
                f"'{name}' may be a product or a name. Write {'*'.join(name)} or {'_'.join(name)}."
            )
    if re.fullmatch(r"\d+", text) and value > 1:
        return int(value)
    if scope.numbers and value.free_symbols and isinstance(value := scope.formula(text), int):
        return value
    return _with_eulers_number(value, text, scope)


def _symbols(scope: PlaceholderScope) -> set[str]:
    return {*scope.numbers, *map(str, symbols_of(scope.model) if scope.model else ())}


def _refuse_doubts(text: str, scope: PlaceholderScope) -> None:
    """A placeholder or a symbol of the model is surely a number."""
    known = _symbols(scope)
    plain = _COUNTING.sub(" 2 * ", PLACEHOLDER.sub(" 2 ", text))
    plain = re.sub(r"\\?([^\W\d]\w*)", lambda name: " 2 " if name[1] in known else name[0], plain)
    for pattern, doubt, mend in _DOUBTS:
        if re.search(pattern, _SUBSCRIPT.sub("", plain)):
            raise InputError(
                f"'{text}' {doubt}. If it is a formula in plain numbers, {mend}. "
                f"Otherwise {_OTHERWISE}"
            )


def _with_eulers_number(value: Exact, text: str, scope: PlaceholderScope) -> Exact:
    """In a model's entries `e` is a symbol, but nobody means one by `e^{-x}`."""
    e = sympy.Symbol("e")
    if e not in value.free_symbols or "e" in _symbols(scope):
        return value
    if re.search(r"(?<![A-Za-z_])e\}? ?\^ ?(?!\{?\d+(?![\w.\\/]))", text):
        return value.subs(e, sympy.E)
    if value.free_symbols == {e}:
        raise InputError(
            f"in '{text}', e may be 2.718… or a symbol. Write exp(1), or name the symbol otherwise."
        )
    return value
