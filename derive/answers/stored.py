"""Answers as `key.json` holds them: exact values as text, and names as students must type them."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import cache, lru_cache
from typing import Annotated, Any, TypeAlias, TypeVar

import sympy
from pydantic import AfterValidator, BeforeValidator, Field, TypeAdapter, ValidationError

from derive.answers.answer_values import Json
from derive.errors import InputError
from derive.exact.values import Exact, rounded
from derive.typed_math.entries import parse_exact

NONE = "none"

_Shape = TypeVar("_Shape")
_RATIO = re.compile(r"(-?\d+)(?:/(0*[1-9]\d*))?")
_PLAIN_NAME = re.compile(r'[^\s,;:=|"()\[\]{}]+')


def _as_text(value: object) -> object:
    """Someone who edits a key may type a number without quotes."""
    return str(value) if isinstance(value, int | float) and not isinstance(value, bool) else value


ExactText: TypeAlias = Annotated[str, BeforeValidator(_as_text)]
WholeText = Annotated[int, AfterValidator(str)]
NotEmpty: TypeAlias = Annotated[_Shape, Field(min_length=1)]


def loaded(shape: type[_Shape], stored: Json, example: str) -> _Shape:
    """The stored answer, if it has this shape. The example, in JSON, goes into the error."""
    try:
        value: _Shape = _adapter(shape).validate_python(stored)  # type: ignore[arg-type]
    except ValidationError:
        raise misshapen(example) from None
    return value


def misshapen(example: str) -> InputError:
    return InputError(f"its answer in the key should be like {example}.")


@cache
def _adapter(shape: type) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


@lru_cache(maxsize=4096)
def stored_value(text: str) -> Exact:
    if ratio := _RATIO.fullmatch(text):  # far quicker, and nearly every value is one
        return sympy.Rational(int(Decimal(ratio[1])), int(Decimal(ratio[2] or 1)))
    return parse_exact(text)


@lru_cache(maxsize=4096)
def as_decimal(text: str, digits: int = 4) -> str:
    """A stored value to some significant digits; a formula stays as it is."""
    value = stored_value(text)
    if not (value.is_number and value.is_finite):
        return text
    number = rounded(value, digits)
    return format(number.normalize(), "f" if -6 <= number.adjusted() < 9 else "e")


def quoted(name: str) -> str:
    return name if _PLAIN_NAME.fullmatch(name) else f'"{name}"'


def listed(names: Iterable[str]) -> str:
    return ", ".join(map(quoted, names))


def braced(names: Iterable[str]) -> str:
    return f"{{{listed(names)}}}"


def quoted_label(label: str) -> str:
    """A value's label may be several states, as in `true, false`."""
    return label if all(map(_PLAIN_NAME.fullmatch, label.split(", "))) else f'"{label}"'
