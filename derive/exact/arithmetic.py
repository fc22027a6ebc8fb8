"""Typed arithmetic, such as `0.95`, `19/20`, `95%` or `1 - q^2`, read as an exact value."""

import re
from decimal import Decimal
from functools import cache, lru_cache

import sympy
from lark import Lark, LarkError, Token, Transformer, v_args

from derive.errors import InputError
from derive.exact.values import Exact

LONGEST_ENTRY = 500
LARGEST_EXPONENT = 1000
MOST_POWER_BITS = 100_000
DEEPEST_BRACKETS = 50

FUNCTIONS = {
    "exp": sympy.exp,
    "log": sympy.log,
    "sqrt": sympy.sqrt,
    "sin": sympy.sin,
    "cos": sympy.cos,
}
CONSTANTS = {"pi": sympy.pi, "oo": sympy.oo}

_NUMBER = r"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?"
_GRAMMAR = rf"""
?sum: product | sum "+" product -> add | sum "-" product -> subtract
?product: signed | product "*" signed -> multiply | product "/" signed -> divide
?signed: power | "-" signed -> negate | "+" signed
?power: atom | atom ("^" | "**") signed -> power
?atom: NUMBER -> number | NUMBER "%" -> percent | NAME -> name
     | NAME "(" sum ")" -> call | "(" sum ")"
NUMBER: /{_NUMBER}/
NAME: /[^\W\d]\w*/
%ignore /\s+/
"""
_TYPOGRAPHY = str.maketrans({"−": "-", "–": "-", "×": "*", "·": "*", "⁄": "/"})


def parse_entry(text: str) -> Exact:
    """Read one value that a person typed. Decimals are exact: 0.1 is 1/10."""
    if len(text) > LONGEST_ENTRY:
        raise InputError(f"an entry may have {LONGEST_ENTRY} characters; this has {len(text)}.")
    return parse_exact(text)


@lru_cache(maxsize=8192)
def parse_exact(text: str) -> Exact:
    """Read a value of any length, such as one that `exact_text` wrote."""
    if re.fullmatch(_NUMBER, text):
        return decimal_value(Decimal(text))
    _refuse_deep_brackets(text)
    try:
        value: Exact = _parser().parse(text.translate(_TYPOGRAPHY))
    except LarkError:
        raise InputError(f"'{text}' is not a number or a formula. {_advice(text)}") from None
    if value.has(sympy.zoo, sympy.nan, sympy.I):
        raise InputError(f"'{text}' has no real value.")
    return value


def decimal_value(number: Decimal) -> Exact:
    if number and abs(number.adjusted()) > MOST_POWER_BITS:
        raise InputError(f"{number:.3e} is too large or too small to work with exactly.")
    return sympy.Rational(*number.as_integer_ratio())


def bounded_power(base: Exact, exponent: Exact) -> Exact:
    """`base ** exponent`, refused if working it out would take unbounded time or memory."""
    if exponent.is_number and exponent.is_finite:
        bits = sum(max(abs(n.p), n.q).bit_length() for n in base.atoms(sympy.Rational))
        inner = max((abs(p.exp) for p in base.atoms(sympy.Pow) if p.exp.is_Rational), default=1)
        size = abs(exponent)
        if size * inner > LARGEST_EXPONENT or size * bits > MOST_POWER_BITS:
            raise InputError(
                f"this power is too large: the limits are an exponent of {LARGEST_EXPONENT:,} "
                f"and a result of {MOST_POWER_BITS:,} bits."
            )
    return base**exponent


def _refuse_deep_brackets(text: str) -> None:
    depth = 0
    for bracket in re.findall(r"[()]", text):
        depth += 1 if bracket == "(" else -1
        if depth > DEEPEST_BRACKETS:
            raise InputError(f"brackets may be nested {DEEPEST_BRACKETS} deep at most.")


def _advice(text: str) -> str:
    if re.fullmatch(r"\s*\d+,\d+\s*%?", text):
        return f"Write decimals with a point: {text.replace(',', '.')}."
    if re.search(r"[\d)]\s*[A-Za-z(]", text):
        return "Write a product with *, as in 2*p."
    return "Write it like 0.95, 19/20, 95% or 1-p."


@v_args(inline=True)
class _Evaluate(Transformer[Token, Exact]):
    def number(self, digits: str) -> Exact:
        return decimal_value(Decimal(digits))

    def percent(self, digits: str) -> Exact:
        return self.number(digits) / 100

    def name(self, name: str) -> Exact:
        if name in FUNCTIONS:
            raise InputError(f"{name} needs an argument, as in {name}(2).")
        return CONSTANTS[name] if name in CONSTANTS else sympy.Symbol(str(name))

    def call(self, name: str, argument: Exact) -> Exact:
        if name == "atan":  # in closed forms of powers; without an argument it is a plain symbol
            return sympy.atan(argument)
        if name not in FUNCTIONS:
            raise InputError(
                f"'{name}' is not a function ({', '.join(FUNCTIONS)}). "
                f"Write a product with *, as in {name}*(…)."
            )
        if name == "exp" and argument.has(sympy.log):
            # SymPy turns exp(n*log(b)) into b**n at once.
            for term in sympy.Add.make_args(argument):
                multiple, logarithm = term.as_coeff_Mul()
                if isinstance(logarithm, sympy.log):
                    bounded_power(logarithm.args[0], multiple)
        return FUNCTIONS[name](argument)

    def add(self, left: Exact, right: Exact) -> Exact:
        return left + right

    def subtract(self, left: Exact, right: Exact) -> Exact:
        return left - right

    def multiply(self, left: Exact, right: Exact) -> Exact:
        return left * right

    def divide(self, left: Exact, right: Exact) -> Exact:
        return left / right

    def negate(self, value: Exact) -> Exact:
        return -value

    def power(self, base: Exact, exponent: Exact) -> Exact:
        return bounded_power(base, exponent)


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, start="sum", parser="lalr", transformer=_Evaluate())
