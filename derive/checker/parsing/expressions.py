"""From tokens to the expression tree."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import pairwise, product

import sympy
from lark import ParseTree, Tree

from derive.checker.limits import DEEPEST_NESTING, LONGEST_EXPRESSION, MOST_OPERATIONS
from derive.checker.nodes import TRANSPOSED, Best
from derive.checker.parsing.events import ANY_TIME, EventReader
from derive.checker.parsing.functions import applied, binomial
from derive.checker.parsing.grammar import parse_terms
from derive.checker.parsing.indices import MATRICES, IndexReader
from derive.checker.parsing.terms import Term, Terms
from derive.checker.parsing.vocabulary import FUNCTIONS, PROBABILITY, Scope, Vocabulary, spelling
from derive.checker.reading import marks
from derive.checker.reading.tokens import Token, source_of
from derive.checker.report import UnreadableError
from derive.errors import InputError
from derive.exact import expressions as tree
from derive.exact.expressions import Node


@dataclass(frozen=True)
class _Context:
    terms: Sequence[Term]
    scope: Scope
    depth: int

    def term(self, token: object) -> Term:
        return self.terms[int(str(token))]


class Parser:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.names = vocabulary
        self.events = EventReader(vocabulary)
        self._indices = IndexReader(vocabulary, self.events)
        self._built = 0

    def parse(self, tokens: Sequence[Token]) -> Node:
        self._built = 0
        return self._expression(tokens, _Context((), {}, 0))

    def _expression(self, tokens: Sequence[Token], outer: _Context) -> Node:
        if len(tokens) > LONGEST_EXPRESSION:
            raise InputError(f"an expression may have {LONGEST_EXPRESSION:,} parts at most.")
        if len(halves := _cut(tokens, "∕")) == 2:
            return tree.Frac(*(self._expression(half, outer) for half in halves))
        terms = list(Terms(tokens, self.names))
        if sum(term.terminal in ("LARGE", "FUNCTION") for term in terms) > 10 * DEEPEST_NESTING:
            raise InputError("this expression has too many sums or functions.")
        context = _deeper(outer, terms, outer.scope)
        first, *rest = parse_terms(terms).children
        summands = [self._signed(first, context)]
        for sign, term in zip(rest[::2], rest[1::2], strict=True):
            summand = self._signed(term, context)
            summands.append(tree.Neg(summand) if _is_minus(sign, context) else summand)
        return tree.add(summands)

    def _signed(self, parsed: object, context: _Context) -> Node:
        *sign, body = _children(parsed)
        is_product = isinstance(body, Tree) and body.data == "product"
        node = (self._product if is_product else self._factor)(body, context)
        return tree.Neg(node) if sign and _is_minus(sign[0], context) else node

    def _product(self, parsed: object, context: _Context) -> Node:
        factors: list[Node] = []
        joint: list[Term] = []
        before, divided = None, False
        for child in _children(parsed):
            if isinstance(child, Tree) and child.data == "joint":
                joint = [context.term(token) for token in child.children]
                continue
            first = context.term(_children(child)[0])
            node = (self._large if first.terminal == "LARGE" else self._factor)(child, context)
            if before and not joint:
                _refuse_ambiguity(before, first, factors[-1], node, divided)
            node = tree.Neg(node) if len(joint) == 2 else node
            divided = bool(joint) and joint[0].terminal == "SLASH"
            if divided:
                kept = len(factors) - 1 if isinstance(factors[-1], tree.Value | tree.Digits) else 0
                factors[kept:] = [tree.Frac(tree.mul(factors[kept:]), node)]
            else:
                factors.append(node)
            before, joint = first, []
        return tree.mul(factors)

    def _factor(self, parsed: object, context: _Context) -> Node:
        first, *rest = _children(parsed)
        term = context.term(first)
        inner = _deeper(context, context.terms, context.scope) if rest else context
        if term.terminal == "FUNCTION":
            return applied(term.name, term.below, [self._factor(rest[0], inner)])
        base = self._atom(term, context)
        if not rest:
            return base
        exponent = self._signed(rest[1], inner)
        if base == tree.Named("e") and "e" not in self.names.scalars:
            return tree.Call("exp", (exponent,))
        is_transposed = exponent in (tree.Named("T"), tree.Named("⊤"))
        return tree.Power(base, TRANSPOSED if is_transposed else exponent)

    def _large(self, parsed: object, context: _Context) -> Node:
        place, body = _children(parsed)
        term = context.term(place)
        text = " ".join(
            later.token.source + "".join(group.source for group in later.groups)
            for later in context.terms[int(str(place)) + 1 :]
        )
        above = term.above.content if term.above else ""
        features = self._indices.features(term.below) if term.name == "prod" else None
        indices = (
            [features]
            if features
            else self._indices.bindings(term.below, above, text, context.scope)
        )
        if term.name in ("prod", "min"):
            indices = [list(_written_out(choices)) for choices in indices]
        ranging = tuple(v for choices in indices if (v := next(iter(choices[0].values())).ranging))
        nodes: list[Node] = []
        for chosen in product(*indices):
            scope = {**context.scope, **{k: v for part in chosen for k, v in part.items()}}
            node = self._signed(body, _deeper(context, context.terms, scope))
            if term.name == "argmax" and len(ranging) == len(indices):
                return Best("max", ranging, node)
            operator = "sum" if term.name == "sum" else "max"
            nodes.append(tree.Over(operator, ranging, node) if ranging else node)  # type: ignore[arg-type]
        if term.name in ("sum", "prod"):
            return (tree.add if term.name == "sum" else tree.mul)(nodes)
        return nodes[0] if len(nodes) == 1 else applied(term.name, "", nodes)

    def _atom(self, term: Term, context: _Context) -> Node:
        self._built += 1
        if self._built > MOST_OPERATIONS // 10:
            raise InputError("written out, this expression has too many terms.")
        if term.number is not None:
            return term.number
        if term.form == "group":
            node = self._group(term.token, context)
            shown = f"({marks.shown(term.token.content)})"
            return (
                self._indices.entry(node, shown, term.below, context.scope) if term.below else node
            )
        if term.form == "structure":
            parts = [self._argument(group, context) for group in term.groups]
            if term.name == marks.ROOT:
                return tree.Call("sqrt", tuple(parts))
            return tree.Frac(*parts) if term.name == marks.FRACTION else binomial(*parts)
        try:
            return self._name(term, context)
        except InputError as error:
            raise UnreadableError(error.cause, term.token.position) from None

    def _argument(self, token: Token, context: _Context) -> Node:
        return self._expression(token.inside if token.kind == "group" else [token], context)

    def _list(self, tokens: Sequence[Token], context: _Context) -> tuple[Node, ...]:
        return tuple(self._expression(item, context) for item in _cut(tokens, ",;"))

    def _group(self, group: Token, context: _Context) -> Node:
        rows = [
            row
            for row in _cut(group.inside, marks.ROW if group.text == marks.MATRIX else ";")
            if row
        ]
        if group.text == marks.MATRIX or len(rows) > 1:
            cells = [
                [self._expression(c, context) for c in _cut(row, "&,")]
                for row in map(_listed, rows)
            ]
            return _matrix(cells)
        items = self._list(_listed(group.inside) if group.text == "[" else group.inside, context)
        if len(items) == 1 and group.text != "⟨":
            return items[0]
        if all(isinstance(item, tree.Vector) for item in items):
            return _matrix([item.items for item in items if isinstance(item, tree.Vector)])
        return tree.Vector(items)

    def _name(self, term: Term, context: _Context) -> Node:
        name, below, scope = term.name, term.below, context.scope
        group = term.groups[0] if term.groups else None
        if group and name in FUNCTIONS and name not in self.names.functions:
            inside = group.inside
            if name == "N":
                inside = tuple(Token("other", ",", 0) if t.text == "|" else t for t in inside)
            return applied(name, below, self._list(inside, context))
        if group and name in PROBABILITY and not below and not term.above:
            if self.names.chain:
                with suppress(InputError):
                    return self._indices.entry(tree.Named("P"), "P", _pair(group), scope)
            return self.events.probability(group.content, scope)
        arguments = group.content if group else None
        if term.above and name in MATRICES[:2] and self.names.chain:
            power = tree.Power(tree.Named("P"), self._argument(term.above, context))
            shown = f"P^{marks.shown(term.above.content)}"
            index = below or arguments
            return self._indices.entry(power, shown, index, scope) if index else power
        symbol = None if group else self.names.symbol(name + below)
        if symbol is not None:
            value = tree.Value(symbol)
            return tree.Power(value, self._argument(term.above, context)) if term.above else value
        if not (group or below) and (state := name in scope and scope[name].state):
            return (
                self._expression([Token("number", state, 0)], context)
                if state.isdecimal()
                else tree.Named(name)
            )
        if name == "pi" and not (group or below or self.names.chain or "pi" in self.names.scalars):
            return tree.Value(sympy.pi)
        chain, is_bare = self.names.chain, not (group or below) and name not in self.names.scalars
        if chain and is_bare and name == "n" and (len(context.terms) > 1 or context.depth > 1):
            return tree.integer(chain.start + ANY_TIME)
        label = f"^{spelling(term.above.content)}" if term.above else ""
        return self._indices.named(name + label, below, arguments, scope)


def _pair(group: Token) -> str:
    if len(_cut(group.inside, ",")) != 2:
        raise InputError("not a pair of states")
    return group.content


def _deeper(context: _Context, terms: Sequence[Term], scope: Scope) -> _Context:
    if context.depth > DEEPEST_NESTING:
        raise InputError(f"an expression may be nested {DEEPEST_NESTING} deep at most.")
    return _Context(terms, scope, context.depth + 1)


def _children(parsed: object) -> list[ParseTree | object]:
    return list(parsed.children) if isinstance(parsed, Tree) else []


def _is_minus(token: object, context: _Context) -> bool:
    return context.term(token).terminal == "MINUS"


def _cut(tokens: Sequence[Token], separators: str) -> list[list[Token]]:
    pieces: list[list[Token]] = [[]]
    for token in tokens:
        if token.kind in ("other", "operator", "row") and token.text in tuple(separators):
            pieces.append([])
        else:
            pieces[-1].append(token)
    return pieces


def _listed(tokens: Sequence[Token]) -> list[Token]:
    """`0.4 0.2 0.4` with its commas."""
    listed = list(tokens[:1])
    for before, token in pairwise(tokens):
        is_apart = before.kind == token.kind == "number" and token.spaced and not token.is_tex
        listed += [replace(token, kind="other", text=",")] * is_apart + [token]
    return listed


def _matrix(rows: Sequence[Sequence[Node]]) -> Node:
    if len({len(row) for row in rows}) != 1:
        raise InputError("the rows of this matrix differ in length.")
    return tree.Matrix(tuple(map(tuple, rows)))


def _written_out(choices: list[Scope]) -> Iterator[Scope]:
    for choice in choices:
        binding = next(iter(choice.values()))
        if binding.ranging is None:
            yield choice
        for state in binding.ranging.states if binding.ranging else ():
            yield dict.fromkeys(choice, type(binding)(binding.variable, state=state))


def _is_whole(node: Node) -> bool:
    return isinstance(node, tree.Value) and bool(node.exact.is_Integer)


def _is_simple_fraction(node: Node) -> bool:
    return isinstance(node, tree.Frac) and _is_whole(node.numerator) and _is_whole(node.denominator)


def _refuse_ambiguity(before: Term, term: Term, left: Node, right: Node, divided: bool) -> None:
    """Two factors with no sign between them, where a reader could take them in two ways."""
    pair, cause = f"'{marks.shown(source_of([before.token, term.token]))}'", None
    if before.form == "number" and _is_whole(left) and term.form == "structure":
        if _is_simple_fraction(right):
            cause = "a whole number before a fraction may be a mixed number or a product. "
            cause += "Write + or × between them."
    elif before.form == term.form == "number" and not isinstance(left, tree.Power):
        cause = f"there is no sign between the numbers {pair}."
    elif before.terminal == "FUNCTION":
        cause = f"it is not clear how far {before.name} reaches. Put its argument in brackets."
    elif divided and isinstance(left, tree.Frac):
        is_coefficient = _is_simple_fraction(left) or (
            left.numerator == tree.integer(1) and term.token.spaced
        )
        if not is_coefficient:
            cause = "a/b c may be a/(b c) or (a/b) c. Add brackets."
    if cause:
        raise UnreadableError(cause, term.token.position)
