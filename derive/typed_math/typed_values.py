"""One typed number or formula, such as `2 x 0.25`, `\\frac{p}{1+p}` or `2.84 e-1`."""

from collections.abc import Iterable, Iterator, Sequence

import sympy

from derive.errors import InputError
from derive.exact import expressions as tree
from derive.exact.evaluation import evaluate
from derive.exact.expressions import Node
from derive.exact.values import Exact
from derive.exact.walking import walk
from derive.typed_math.atoms import read_atoms
from derive.typed_math.errors import MOST_ANSWER_BITS
from derive.typed_math.functions import COUNTING_NAMES, applied, with_arguments_apart
from derive.typed_math.grammar import ArithmeticParser, Surroundings, cut
from derive.typed_math.symbols import Symbols, plain, spelling
from derive.typed_math.terminals import Terminal, TerminalReader
from derive.typed_math.tokens import Token, read_tokens

MOST_SUMS = 6  # and products, in one formula


def read_value(text: str, symbols: Iterable[Exact] = ()) -> Exact:
    """The exact, real value of the whole text. Any name but these symbols is refused.

    Decimals are exact: 0.1 is 1/10. `1,000` is a thousand, and `0,5` is refused.
    """
    tokens, known = read_tokens(list(read_atoms(with_arguments_apart(text)))), set(symbols)
    indices = {sympy.Symbol(n) for n in _indices(tokens) if not Symbols(known).is_scalar(n)}
    formula = FormulaParser(Symbols(known | indices)).parse(tokens)
    if any(_is_tower(part) for part in walk(formula)):
        raise InputError("an exponent is too intricate to work out.")
    value = real_value(formula, text)
    if loose := value.free_symbols & indices:
        raise InputError(f"'{min(map(str, loose))}' stands outside its sum or product.")
    if any(max(abs(n.p), n.q).bit_length() > MOST_ANSWER_BITS for n in value.atoms(sympy.Rational)):
        raise InputError("its numbers are too long to work with.")
    return value


def _indices(tokens: Sequence[Token]) -> Iterator[str]:
    """The letters that the formula's sums and products may run over."""
    for place, token in enumerate(tokens):
        yield from _indices(token.inside)
        if COUNTING_NAMES.get(token.text) in ("sum", "product"):
            for group in tokens[place + 1 : place + 5]:
                is_script = any(inner.kind == "sign" for inner in group.inside)
                for piece in [group.inside] if is_script else cut(group.inside, ",")[1:2]:
                    start = (piece[0].inside or piece)[:1] if piece else ()
                    yield from (each.text for each in start if each.kind == "word")


def real_value(formula: Node, text: str) -> Exact:
    calls = (part.function for part in walk(formula) if isinstance(part, tree.Call))
    if sum(function in ("sum", "product") for function in calls) > MOST_SUMS:
        raise InputError(f"a formula may have {MOST_SUMS} sums and products at most.")
    value = evaluate(formula)
    if value.has(sympy.zoo, sympy.nan, sympy.I) or (
        value.is_number and value.is_real is False and value.is_finite
    ):
        raise InputError(f"'{text}' has no real value.")
    return value


def _is_tower(node: Node) -> bool:
    """Whether it is a power of a power such as `2^2^n`, too large to compare at n = 40."""
    return isinstance(node, tree.Power) and any(
        isinstance(inner, tree.Power) and evaluate(inner.exponent).free_symbols
        for inner in walk(node.exponent)
    )


class FormulaParser(ArithmeticParser):
    """Arithmetic on numbers and symbols. `e` and `pi` are the constants unless they are symbols."""

    def __init__(self, symbols: Symbols) -> None:
        self._symbols = symbols

    def parse(self, tokens: Sequence[Token]) -> Node:
        if not tokens:
            raise InputError("a value is missing.")
        return super().parse(tokens)

    def _expression(self, tokens: Sequence[Token], outer: Surroundings) -> Node:
        if any(token.is_a("other", "&") for token in tokens):
            raise InputError("'&' is not expected here.")
        return super()._expression(tokens, outer)

    def _terms(self, tokens: Sequence[Token]) -> list[Terminal]:
        return list(TerminalReader(tokens, self._symbols))

    def _power(self, base: Node, exponent: Node) -> Node:
        is_exponential = base == tree.Value(sympy.E)
        return tree.Call("exp", (exponent,)) if is_exponential else tree.Power(base, exponent)

    def _name(self, term: Terminal, context: Surroundings) -> Node:
        if term.groups:
            return applied(term.name, term.below, self._list(term.groups[0].inside, context))
        name = plain(f"{term.name}_{term.below}" if term.below else term.name)
        if (symbol := self._symbols.symbol(name)) is not None:
            return tree.Value(symbol)
        if spelling(name) in ("e", "pi"):
            return tree.Value(sympy.E if name == "e" else sympy.pi)
        return self._unknown(name)

    def _unknown(self, name: str) -> Node:
        if not self._symbols:  # the o_2 that is read from 0.95o2 was never typed
            raise InputError(f"it should be a number, and has no place for '{name.split('_')[0]}'.")
        raise InputError(f"'{name}' is no symbol of this problem.")
