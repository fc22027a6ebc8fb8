"""From tokens to the expression tree: numbers, brackets, products, fractions and powers."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import lark
import sympy
from lark import ParseTree, Tree
from lark.lexer import Lexer
from msgspec import Struct

from derive.errors import InputError
from derive.exact import expressions as tree
from derive.exact.expressions import Node
from derive.records import replace
from derive.resources import compiled_grammar
from derive.typed_math import codes
from derive.typed_math.errors import DEEPEST_NESTING, LONGEST_EXPRESSION, UnreadableError
from derive.typed_math.functions import applied, binomial
from derive.typed_math.terminals import Terminal
from derive.typed_math.tokens import Token, source_of

_GRAMMAR = """
sum: term ((PLUS | MINUS) term)*
term: (PLUS | MINUS)? product
product: factor (joint? factor)* (joint? large)? | large
joint: (TIMES | SLASH) (PLUS | MINUS)?
large: LARGE term
factor: ATOM | ATOM POWER exponent | FUNCTION factor
exponent: (PLUS | MINUS)? factor
%declare ATOM FUNCTION LARGE POWER PLUS MINUS TIMES SLASH
"""


class _NoLexer(Lexer):
    """Lark needs a lexer, though `_parsed` feeds it the terminals one by one."""

    def __init__(self, _: object) -> None:
        pass

    def lex(self, *_: object) -> Sequence[lark.Token]:  # type: ignore[override]
        return ()


@cache
def _parser() -> lark.Lark:
    tables = compiled_grammar("arithmetic")
    return lark.Lark(_GRAMMAR, start="sum", parser="lalr", lexer=_NoLexer, cache=tables)


def _parsed(terms: Sequence[Terminal]) -> ParseTree:
    """A tree whose tokens are places in `terms`."""
    parser = _parser().parse_interactive("")
    for place, term in enumerate(terms):
        try:
            parser.feed_token(lark.Token(term.kind, str(place)))
        except lark.UnexpectedToken:
            cause = f"'{codes.shown(term.token.source)}' is not expected here."
            raise UnreadableError(cause, term.token.position) from None
    try:
        parsed: ParseTree = parser.feed_eof()  # type: ignore[no-untyped-call]
    except lark.UnexpectedToken:
        raise UnreadableError("the expression ends too soon.") from None
    return parsed


class Surroundings(Struct, frozen=True):
    terms: Sequence[Terminal]
    scope: Mapping[str, Any]  # what the indices of the sums around stand for
    depth: int

    def term(self, token: object) -> Terminal:
        return self.terms[int(str(token))]


class ArithmeticParser(ABC):
    """A subclass says how tokens gather into terms, and what names mean."""

    longest_expression: float = LONGEST_EXPRESSION

    def parse(self, tokens: Sequence[Token]) -> Node:
        return self._expression(tokens, Surroundings((), {}, 0))

    @abstractmethod
    def _terms(self, tokens: Sequence[Token]) -> list[Terminal]: ...

    @abstractmethod
    def _name(self, term: Terminal, context: Surroundings) -> Node: ...

    def _large(self, parsed: object, context: Surroundings) -> Node:
        """A sum or product with its index and limits, such as Σ_{j=0}^{k-1} or Σ_{j≥1}."""
        place, body = children(parsed)
        term = context.term(place)
        below = [token for group in term.groups for token in group.inside]
        sign = below[1].text if len(below) > 2 else ""
        if sign != ("=" if term.above else "≥"):
            raise InputError(f"give this {term.name} its limits, as in \\sum_{{j=0}}^{{n}}.")
        later = pairwise(context.terms[int(str(place)) :])
        if term.name == "product" and any((a.kind, b.kind) == ("SLASH", "LARGE") for a, b in later):
            raise InputError("it is not clear how far this product reaches. Put it in brackets.")
        index, first = (self._expression(part, context) for part in (below[:1], below[2:]))
        last = self._argument(term.above, context) if term.above else tree.Value(sympy.oo)
        inside = self._signed(body, deeper(context, context.terms, context.scope))
        return applied(term.name, "", (inside, index, first, last))

    def _entry(self, of: Node, term: Terminal, context: Surroundings) -> Node:
        """The entry that a subscript picks from a bracket, as in `(P^2)_{12}`."""
        raise UnreadableError("a bracket cannot have a subscript here.", term.token.position)

    def _power(self, base: Node, exponent: Node) -> Node:
        return tree.Power(base, exponent)

    def _expression(self, tokens: Sequence[Token], outer: Surroundings) -> Node:
        if len(tokens) > self.longest_expression:
            raise InputError(f"an expression may have {LONGEST_EXPRESSION:,} parts at most.")
        for infix, structure in ((codes.OVER, codes.FRACTION), (codes.CHOOSE, codes.BINOMIAL)):
            if len(halves := cut(tokens, infix)) == 2:
                return _structure(structure, [self._expression(half, outer) for half in halves])
        words = [place for place, token in enumerate(tokens) if token.text == "choose"]
        if len(words) == 1 and outer.depth and 0 < words[0] < len(tokens) - 1:  # (n choose k)
            halves = [list(tokens[: words[0]]), list(tokens[words[0] + 1 :])]
            if not any(token.text == "," for token in halves[1][0].inside):
                return binomial(*(self._expression(half, outer) for half in halves))
        terms = self._terms(tokens)
        if sum(term.kind in ("LARGE", "FUNCTION") for term in terms) > 10 * DEEPEST_NESTING:
            raise InputError("this expression has too many sums or functions.")
        context = deeper(outer, terms, outer.scope)
        first, *rest = _parsed(terms).children
        summands = [self._signed(first, context)]
        for sign, term in zip(rest[::2], rest[1::2], strict=True):
            summand = self._signed(term, context)
            summands.append(tree.Neg(summand) if _is_minus(sign, context) else summand)
        return tree.add(summands)

    def _signed(self, parsed: object, context: Surroundings) -> Node:
        *sign, body = children(parsed)
        is_product = isinstance(body, Tree) and body.data == "product"
        node = (self._product if is_product else self._factor)(body, context)
        return tree.Neg(node) if sign and _is_minus(sign[0], context) else node

    def _product(self, parsed: object, context: Surroundings) -> Node:
        factors: list[Node] = []
        joint: list[Terminal] = []
        before, divided = None, False
        for child in children(parsed):
            if isinstance(child, Tree) and child.data == "joint":
                joint = [context.term(token) for token in child.children]
                continue
            first = context.term(children(child)[0])
            node = (self._large if first.kind == "LARGE" else self._factor)(child, context)
            if before and not joint:
                _refuse_ambiguity(before, first, factors[-1], node, divided)
            node = tree.Neg(node) if len(joint) == 2 and joint[1].kind == "MINUS" else node
            divided = bool(joint) and joint[0].kind == "SLASH"
            if divided:
                kept = len(factors) - 1 if isinstance(factors[-1], tree.Value | tree.Digits) else 0
                factors[kept:] = [tree.Frac(tree.mul(factors[kept:]), node)]
            else:
                factors.append(node)
            before, joint = first, []
        return tree.mul(factors)

    def _factor(self, parsed: object, context: Surroundings) -> Node:
        first, *rest = children(parsed)
        term = context.term(first)
        inner = deeper(context, context.terms, context.scope) if rest else context
        if term.kind == "FUNCTION":
            return applied(term.name, term.below, [self._factor(rest[0], inner)])
        base = self._atom(term, context)
        base = tree.Call("factorial", (base,)) if term.has_factorial else base
        if not rest:
            return base
        return self._power(base, self._signed(rest[1], inner))

    def _atom(self, term: Terminal, context: Surroundings) -> Node:
        if term.number is not None:
            return term.number
        if term.form == "group":
            node = self._group(term.token, context)
            return self._entry(node, term, context) if term.below else node
        if term.form == "structure":
            return _structure(term.name, [self._argument(group, context) for group in term.groups])
        try:
            return self._name(term, context)
        except InputError as error:
            raise UnreadableError(error.cause, term.token.position) from None

    def _argument(self, token: Token, context: Surroundings) -> Node:
        return self._expression(token.inside if token.kind == "group" else [token], context)

    def _list(self, tokens: Sequence[Token], context: Surroundings) -> tuple[Node, ...]:
        return tuple(self._expression(item, context) for item in cut(tokens, ",;"))

    def _group(self, group: Token, context: Surroundings) -> Node:
        rows = [
            row
            for row in cut(group.inside, codes.ROW if group.text == codes.MATRIX else ";")
            if row
        ]
        if group.text == codes.MATRIX or len(rows) > 1:
            cells = [
                [self._expression(c, context) for c in cut(row, "&,")] for row in map(_listed, rows)
            ]
            return _matrix(cells)
        items = self._list(_listed(group.inside) if group.text == "[" else group.inside, context)
        if len(items) == 1 and group.text != "⟨":
            return items[0]
        if all(isinstance(item, tree.Vector) for item in items):
            return _matrix([item.items for item in items if isinstance(item, tree.Vector)])
        return tree.Vector(items)


def _structure(mark: str, parts: Sequence[Node]) -> Node:
    if mark == codes.ROOT:
        return tree.Call("sqrt", tuple(parts))
    if mark == codes.NTH_ROOT:
        return tree.Power(parts[1], tree.Frac(tree.integer(1), parts[0]))
    return tree.Frac(*parts) if mark == codes.FRACTION else binomial(*parts)


def deeper(
    context: Surroundings, terms: Sequence[Terminal], scope: Mapping[str, Any]
) -> Surroundings:
    if context.depth > DEEPEST_NESTING:
        raise InputError(f"an expression may be nested {DEEPEST_NESTING} deep at most.")
    return Surroundings(terms, scope, context.depth + 1)


def children(parsed: object) -> list[ParseTree | object]:
    return list(parsed.children) if isinstance(parsed, Tree) else []


def _is_minus(token: object, context: Surroundings) -> bool:
    return context.term(token).kind == "MINUS"


def cut(tokens: Sequence[Token], separators: str) -> list[list[Token]]:
    pieces: list[list[Token]] = [[]]
    for token in tokens:
        if token.kind in ("other", "operator", "row") and token.text in tuple(separators):
            pieces.append([])
        else:
            pieces[-1].append(token)
    return pieces


def _listed(tokens: Sequence[Token]) -> list[Token]:
    """Puts commas between numbers that only spaces part, as in `[0.4 0.2 0.4]`."""
    listed = list(tokens[:1])
    for before, token in pairwise(tokens):
        is_apart = before.kind == token.kind == "number" and token.spaced and not token.is_tex
        listed += [replace(token, kind="other", text=",")] * is_apart + [token]
    return listed


def _matrix(rows: Sequence[Sequence[Node]]) -> Node:
    if len({len(row) for row in rows}) != 1:
        raise InputError("the rows of this matrix differ in length.")
    return tree.Matrix(tuple(map(tuple, rows)))


def _is_whole(node: Node) -> bool:
    return isinstance(node, tree.Value) and bool(node.exact.is_Integer)


def _is_simple_fraction(node: Node) -> bool:
    return isinstance(node, tree.Frac) and _is_whole(node.numerator) and _is_whole(node.denominator)


def _refuse_ambiguity(
    before: Terminal, term: Terminal, left: Node, right: Node, divided: bool
) -> None:
    """Refuses two factors with no sign between them, if a reader could take them in two ways."""
    pair, cause = f"'{codes.shown(source_of([before.token, term.token]))}'", None
    if before.has_factorial and not divided:
        return
    if before.form == "number" and _is_whole(left) and term.form == "structure":
        if _is_simple_fraction(right):
            cause = "a whole number before a fraction may be a mixed number or a product. "
            cause += "Write + or × between them."
    elif before.form == term.form == "number" and not isinstance(left, tree.Power):
        cause = f"there is no sign between the numbers {pair}."
    elif before.kind == "FUNCTION":
        cause = f"it is not clear how far {before.name} reaches. Put its argument in brackets."
    elif divided and isinstance(left, tree.Frac):
        is_coefficient = _is_simple_fraction(left) or (
            left.numerator == tree.integer(1) and term.token.spaced
        )
        if not is_coefficient:
            cause = "a/b c may be a/(b c) or (a/b) c. Add brackets."
    if cause:
        raise UnreadableError(cause, term.token.position)
