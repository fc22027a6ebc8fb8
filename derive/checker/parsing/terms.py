"""Gathers tokens into the grammar's terms: a number, a probability, a name with its scripts."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

import sympy

from derive.checker.limits import LONGEST_NUMBER
from derive.checker.parsing.vocabulary import FUNCTIONS, Vocabulary, plain, spelling
from derive.checker.reading import marks
from derive.checker.reading.tokens import Token
from derive.checker.report import UnreadableError
from derive.exact.arithmetic import decimal_value
from derive.exact.expressions import Digits, Node, Value

_OPERATORS = {"+": "PLUS", "-": "MINUS", "*": "TIMES", ".*": "TIMES", "/": "SLASH"}
_LARGE = {"∑": "sum", "∏": "prod", "sum": "sum", "prod": "prod"}
_STRUCTURES = {marks.FRACTION: 2, marks.BINOMIAL: 2, marks.ROOT: 1}
_INFINITY = ("∞", "oo", "inf", "infinity")


@dataclass(frozen=True)
class Term:
    terminal: str  # in the grammar
    token: Token
    form: Literal["sign", "number", "group", "structure", "name"] = "sign"
    number: Node | None = None
    name: str = ""
    below: str = ""
    above: Token | None = None
    groups: tuple[Token, ...] = ()


class Terms:
    def __init__(self, tokens: Sequence[Token], vocabulary: Vocabulary) -> None:
        self._left = [token for token in tokens if token.kind not in ("row", "gap")][::-1]
        self._left = [token for token in self._left if not token.is_a("other", "&~")]
        self._names = vocabulary
        self._before = ""

    def __iter__(self) -> Iterator[Term]:
        while self._left:
            term = self._term(self._left.pop())
            self._before = term.terminal
            yield term

    def _next(self, ahead: int = 0) -> Token:
        return self._left[-1 - ahead] if ahead < len(self._left) else Token("end", "", 0)

    def _term(self, token: Token) -> Term:
        if token.kind == "operator" and token.text in _OPERATORS:
            return Term(_OPERATORS[token.text], token)
        if token.kind == "power":
            return Term("POWER", token)
        if token.kind == "number":
            return Term("ATOM", token, "number", self._number(token))
        if token.text in _INFINITY and token.kind != "quote":
            return Term("ATOM", token, "number", Value(sympy.oo))
        if token.kind == "group":
            below = self._script().content if self._takes("_") else ""
            return Term("ATOM", token, "group", below=below)
        if token.text == self._next(1).text == "|" and self._next().kind == "word":
            name, _ = self._left.pop(), self._left.pop()
            return Term("ATOM", token, "name", name=f"|{name.text}|")  # a vocabulary's size
        if token.text in _STRUCTURES:
            groups = tuple(self._script() for _ in range(_STRUCTURES[token.text]))
            return Term("ATOM", token, "structure", name=token.text, groups=groups)
        if token.kind in ("word", "name", "text") or token.text in (*_LARGE, "⊤"):
            return self._name(token)
        raise UnreadableError(_unexpected(token), token.position)

    def _takes(self, text: str) -> bool:
        return self._next().text == text and bool(self._left.pop())

    def _number(self, token: Token) -> Node:
        text = token.text
        if len(text) > LONGEST_NUMBER or re.search(r"[eE][-+]?\d{6}", text):
            raise UnreadableError("this number has too many digits to work with.", token.position)
        text = re.sub(rf"[,{marks.THIN}]|(?<!^0)‚(?=\d{{3}}(?!\d))", "", text).replace("‚", ".")
        if marks.BAR in text:
            return _repeating(text, token)
        if self._next().kind == "dots":
            self._left.pop()
        is_whole = text.isdecimal()
        if self._before != "POWER" and not (is_whole and self._before == "SLASH"):
            text += "" if "e" in text.lower() else self._power_of_ten()
        if self._takes("%"):
            return Digits(Decimal(text), percent=True)
        return Value(decimal_value(Decimal(text))) if text.isdecimal() else Digits(Decimal(text))

    def _power_of_ten(self) -> str:
        """Takes `× 10^{-4}`, and gives it as `e-4`."""
        if [self._next(n).text for n in range(2)] != ["*", "10"] or self._next(2).kind != "power":
            return ""
        count = 5 if self._next(3).kind == "operator" else 4
        exponent = "".join(plain(self._next(n).content) for n in range(3, count))
        if not re.fullmatch(r"[-+]? ?\d{1,5}", exponent) or self._next(count).kind == "power":
            return ""
        del self._left[-count:]
        return "e" + exponent.replace(" ", "")

    def _script(self) -> Token:
        """What follows `_`: a group, a number, a word or, in `π_iP` and `h_1p`, its start."""
        token = self._next()
        if token.kind not in ("group", "number", "word", "text", "name"):
            raise UnreadableError("a subscript or an argument is missing.", token.position or None)
        self._left.pop()
        if token.kind == "word" and len(token.text) > 1 and not self._is_one_word(token):
            self._left.append(replace(token, text=token.text[1:], source=token.text[1:]))
            return replace(token, text=token.text[0], source=token.text[0])
        is_numbered = self._next().text.isdecimal() and not (self._next().spaced or token.is_tex)
        if token.kind == "word" and is_numbered:
            return replace(token, source=token.source + self._left.pop().text)
        return token

    def _is_one_word(self, token: Token) -> bool:
        rest = token.text[1:]
        is_followed = self._next().text == "_" or self._next().kind == "group"
        splits = (rest in ("P", "p", "f", "h") and is_followed) or self._names.is_scalar(rest)
        return not (splits and (token.is_tex or rest == "P")) or token.text in ("ij", "ji")

    def _name(self, token: Token) -> Term:
        if token.kind == "word" and (letters := self._names.letters_of(token.text)):
            is_whole = self._next().kind == "group" and letters[-1] not in "Pp"
            is_whole = is_whole and not self._names.is_scalar(letters[-1])
            if not is_whole:
                self._left += [replace(token, text=c, source=c) for c in reversed(letters[1:])]
                token = replace(token, text=letters[0], source=letters[0])
        name = _LARGE.get(token.text) or spelling(token.text)
        if name == "arg" and self._next().text == "max":
            name += self._left.pop().text
        below, above = self._scripts(name)
        if name in ("sum", "prod") or (below and name in ("max", "min", "argmax")):
            if name in ("sum", "prod") and not below and token.kind == "word":
                return Term("ATOM", token, "name", name=name)
            return Term("LARGE", token, name=name, below=below, above=above)
        while self._takes("'"):
            name += "'"
        has_group = self._next().is_a("group", "([{" if name in FUNCTIONS else "([")
        if name in ("exp", "log", "ln", "sqrt", "sin", "cos") and not has_group:
            return Term("FUNCTION", token, name=name, below=below)
        has_group |= name in ("P", "Pr") and self._next().is_a("group", "{")
        is_call = has_group and self._is_call(name, below)
        groups = (self._left.pop(),) if is_call else ()
        return Term("ATOM", token, "name", name=name, below=below, above=above, groups=groups)

    def _scripts(self, name: str) -> tuple[str, Token | None]:
        """The subscript, and a superscript that is part of the name rather than a power."""
        below: list[str] = []
        above = None
        after = self._next()
        is_numbered = after.kind == "number" and after.text.isdecimal() and not after.spaced
        if is_numbered and name not in FUNCTIONS:
            below.append(self._left.pop().text)
        while True:
            if self._takes("_"):
                below.append(self._script().content)
            elif self._next().kind == "power" and above is None and self._is_label(name, below):
                self._left.pop()
                above = self._left.pop()
            else:
                return ",".join(below), above

    def _is_label(self, name: str, below: Sequence[str]) -> bool:
        script, after = self._next(1), self._next(2)
        if script.kind == "end":
            return False
        if name in ("sum", "prod") or script.content == "*" or after.text == "_":
            return True
        if name == "P" and self._names.chain:
            return bool(below) or (after.is_a("group", "([") and "," in after.content)
        is_bracketed = script.text == marks.OPEN and bool(re.fullmatch(r"\(.*\)", script.content))
        is_bracketed = is_bracketed or (script.text == "(" and script.content.isdecimal())
        return is_bracketed and name != "e" and not self._names.is_scalar(name + "".join(below))

    def _is_call(self, name: str, below: str) -> bool:
        """Whether the bracket after a name holds its arguments, or is a factor."""
        inside = self._next().inside
        whole = spelling(name + below)
        if name in FUNCTIONS or (name in ("P", "Pr") and not below and self._names.chain is None):
            return True
        if whole in self._names.functions and not self._names.is_scalar(whole):
            return True
        if any(token.text in ("|", "=") for token in inside):
            return True
        is_arithmetic = any(
            (token.kind == "operator" and place and inside[place - 1].text != ",")
            or token.is_a("group", "([")
            or token.text == marks.FRACTION
            or (token.kind == "number" and not token.text.isdecimal())
            for place, token in enumerate(inside)
        )
        if is_arithmetic:
            return name in ("P", "Pr") and any(token.kind == "arrow" for token in inside)
        if self._names.is_scalar(whole) or (name in ("alpha", "eta") and not below):
            words = [token.text for token in inside if token.kind in ("word", "text", "name")]
            return name == "p" and not below and not all(map(self._is_only_symbol, words))
        is_entry = self._names.chain is not None and name in ("pi", "h") and bool(below)
        return not is_entry or (below.isdecimal() and any(t.kind == "text" for t in inside))

    def _is_only_symbol(self, word: str) -> bool:
        is_symbol = all(map(self._names.is_scalar, self._names.letters_of(word) or [word]))
        return is_symbol and self._names.model.find_variable(word.upper()) is None


def _repeating(text: str, token: Token) -> Node:
    """0.16 with a bar over the 6."""
    start, period = text.split(marks.BAR)
    if "." not in start:
        raise UnreadableError("a bar over digits belongs after the decimal point.", token.position)
    places = len(start.partition(".")[2])
    tail = decimal_value(Decimal(period)) / (10 ** len(period) - 1) / 10**places
    return Value(decimal_value(Decimal(start)) + tail)


def _unexpected(token: Token) -> str:
    text = marks.shown(token.source)
    if token.kind == "unknown":
        return f"the command {text} is not known."
    if token.kind == "dots":
        return "the dots leave terms out; write them all."
    if token.text in tuple("([{⟨)]}⟩"):
        return f"the bracket {text} has no partner."
    if token.text == ",":
        return "a comma stands in a number or a formula; write decimals with a point."
    return f"'{text}' is not expected here."
