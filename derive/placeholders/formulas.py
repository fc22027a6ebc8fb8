"""An answer that is a formula of `value(…)`s, taken apart so that its working can be shown."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property

import sympy
from jinja2 import nodes
from msgspec import Struct

from derive.errors import InputError
from derive.exact.expressions import Add, Frac, Mul, Neg, Node, Power, Value
from derive.notation.arranging import filled_in
from derive.placeholders.conditions import plain
from derive.placeholders.sandbox import evaluate_branch, syntax_tree
from derive.placeholders.scope import PLACEHOLDER, PlaceholderScope


class Quoted(Struct, frozen=True):
    """`value("stationary")["Rainy"]`: a question, and the keys that pick from its answer."""

    question: str
    keys: tuple[str, ...] = ()


Spelling = Callable[[Quoted], Node]


class Formula:
    def __init__(self, text: str, scope: PlaceholderScope) -> None:
        self._text, self._scope = text.strip(), scope
        self._trees = [syntax_tree(found[1]) for found in PLACEHOLDER.finditer(text)]

    @cached_property
    def quoted(self) -> list[Quoted]:
        return [*dict.fromkeys(each for tree in self._trees for each in self._quoted_in(tree))]

    @property
    def is_one_value(self) -> bool:
        """Whether it quotes a value and does nothing with it."""
        return bool(PLACEHOLDER.fullmatch(self._text) and self._as_quoted(self._trees[0]))

    def written(self, spelling: Spelling) -> Node | None:
        """With each quoted value spelt so. None unless it is plain arithmetic on them."""
        with suppress(InputError):
            pieces = [self._written(tree, spelling) for tree in self._trees]
            return pieces[0] if PLACEHOLDER.fullmatch(self._text) else self._around(pieces)
        return None

    def _around(self, pieces: list[Node]) -> Node:
        """The typed formula that holds the placeholders, read with a symbol for each."""
        names = [f"Q_{9000 + place}" for place in range(len(pieces))]
        unused = iter(names)
        whole = self._scope.computed(PLACEHOLDER.sub(lambda _: f"({next(unused)})", self._text))
        by_symbol = dict(zip(map(sympy.Symbol, names), pieces, strict=True))
        return filled_in(Value(whole, "." in PLACEHOLDER.sub("", self._text)), by_symbol)

    def _quoted_in(self, tree: nodes.Node) -> Iterator[Quoted]:
        with suppress(InputError):  # in a branch that is not taken
            if quoted := self._as_quoted(tree):
                yield quoted
            else:
                for child in tree.iter_child_nodes():
                    yield from self._quoted_in(child)

    def _as_quoted(self, tree: nodes.Node) -> Quoted | None:
        match tree:
            case nodes.Call(node=nodes.Name(name="value"), args=[question]):
                return Quoted(str(self._value(question)))
            case nodes.Getitem() | nodes.Getattr() if whole := self._as_quoted(tree.node):
                key = tree.attr if isinstance(tree, nodes.Getattr) else self._value(tree.arg)
                name = str(key).lower() if isinstance(key, bool) else str(key)
                return Quoted(whole.question, (*whole.keys, name))
        return None

    def _value(self, tree: nodes.Expr) -> object:
        is_plain = isinstance(tree, nodes.Const)
        return tree.as_const() if is_plain else evaluate_branch(tree, self._scope.names)

    def _written(self, tree: nodes.Expr, spelling: Spelling) -> Node:
        if quoted := self._as_quoted(tree):
            return spelling(quoted)
        if isinstance(tree, nodes.Neg):
            return Neg(self._written(tree.node, spelling))
        if isinstance(tree, nodes.BinExpr):
            left, right = (self._written(side, spelling) for side in (tree.left, tree.right))
            terms = left.terms if isinstance(left, Add) else (left,)
            factors = left.factors if isinstance(left, Mul) else (left,)
            joined: dict[str, Node] = {
                "+": Add((*terms, right)),
                "-": Add((*terms, Neg(right))),
                "*": Mul((*factors, right)),
                "/": Frac(left, right),
                "**": Power(left, right),
            }
            if tree.operator in joined:
                return joined[tree.operator]
        elif not any(self._quoted_in(tree)):
            number = self._value(tree)
            if isinstance(number, Value):
                return number
            if isinstance(exact := plain(number), int | sympy.Expr):
                return Value(sympy.S.One * exact, decimal=not isinstance(number, sympy.Expr))
        raise InputError("it is more than arithmetic.")
