"""Prints a worked solution with one line made false."""

import re
from dataclasses import dataclass
from decimal import Decimal

import networkx
import sympy

from derive.errors import InputError
from derive.exact import expressions as tree
from derive.exact.events import Event
from derive.exact.values import terminating
from derive.exact.walking import walk
from derive.models.networks.network import network_for
from derive.notation.printer import Notation
from derive.publishing.verifying import PartWorking, as_printed
from derive.records import fields_of, replace
from derive.rendering.narration import Narrator
from derive.rendering.wording import Wording
from tests.checker.valuing import NoValueError, Valuer, free_variables

KINDS = ("changed entry", "dropped factor", "swapped condition", "denied independence")

_MODELS_NAMES = ("alpha", "beta", "delta", "pi", "h", "P")
_MARKER = r"\ge "  # as wide as the sign that it stands in for, so the lines break alike
_LATEX = {"=": "=", "≈": r"\approx", "∝": r"\propto"}
_MOST_TRIED = 60


@dataclass(frozen=True)
class Planted:
    kind: str
    working: PartWorking
    line: int


class _Printer(Notation):
    """Notes each claim that it prints, and prints `new` in place of the first `old`."""

    def __init__(self, style, model, old=None, new=None):
        super().__init__(style, model.variables)
        self.claims, self._old, self._new = [], old, new

    def chain(self, equation):
        return super().chain(self._seen(equation, tree.Equation))

    def formula(self, node):
        return super().formula(self._seen(node, tree.Independence))

    def _seen(self, node, kind):
        if not isinstance(node, kind):
            return node
        self.claims.append(node)
        return self._new if node == self._old and self.claims.count(node) == 1 else node

    def solution(self, task):
        narrator = Narrator(task.model, self.style)
        narrator.wording = Wording(self)
        return narrator.solution(task.derivation)


def plant(working, style, paper, random):
    """One error, of a kind drawn from those that the solution has a place for; else None."""
    task, true = working.task, working.latex
    printer = _Printer(style, task.model)
    printer.solution(task)
    claims = list(dict.fromkeys(printer.claims))
    for kind in random.sample(KINDS, len(KINDS)):
        if kind == "denied independence":
            found = _denial(task.model, claims, random)
        else:
            found = _false_equation(kind, task.model, claims, random)
        if found:
            old, new, sign = found
            blocks = _Printer(style, task.model, old, new).solution(task)
            latex = as_printed(blocks, task.label, paper)
            if sign:
                before, after = _around_marker(latex, true)
                latex = f"{before}{_LATEX[sign]} {after}"
            else:
                before = latex[: next(n for n, sign in enumerate(true) if sign != latex[n])]
            line = before.count("\n") + 1
            return Planted(kind, PartWorking(task, latex), line)
    return None


def _around_marker(latex, true):
    """A solution may have the marker's sign of its own, as in "for k ≥ 1"."""
    places = [found.end() for found in re.finditer(re.escape(_MARKER), latex)]
    (end,) = (end for end in places if len(places) == 1 or latex[end - 12 : end] not in true)
    return latex[: end - len(_MARKER)], latex[end:]


def _denial(model, claims, random):
    for claim in random.sample(claims, len(claims)):
        if isinstance(claim, tree.Independence) and not claim.denied:
            sets = [set(claim.left), set(claim.right), set(claim.given)]
            network = network_for(model, set.union(*sets))
            if network and networkx.is_d_separator(network.graph, *sets):
                return claim, replace(claim, denied=True), None
    return None


def _false_equation(kind, model, claims, random):
    equations = [claim for claim in claims if isinstance(claim, tree.Equation)]
    valuer = Valuer(model, equations)
    places = [
        (equation, place, part)
        for equation, place in _claiming_links(equations)
        for part in _parts(equation.links[place].right)
        if _CHANGES[kind](part, random)
    ]
    for equation, place, part in random.sample(places, min(len(places), _MOST_TRIED)):
        link = equation.links[place]
        right = _replaced(link.right, part, _CHANGES[kind](part, random))
        if _is_false(valuer, equation.left, link, right):
            links = (*equation.links[:place], tree.Link("≥", right), *equation.links[place + 1 :])
            return equation, replace(equation, links=links), link.sign
    return None


def _claiming_links(equations):
    """A definition cannot be false, so the first step about a new name is left alone."""
    names = set()
    for equation in equations:
        left, is_new = equation.left, False
        if isinstance(left, tree.Named) and left.name not in _MODELS_NAMES:
            is_new = (left.name, left.index) not in names
            names.add((left.name, left.index))
        for place, link in enumerate(equation.links):
            if link.sign in _LATEX and (place or not is_new):
                yield equation, place


def _is_false(valuer, left, link, right):
    """Whether `right` differs from the true member by more than its sign allows."""
    variables = free_variables(tree.Add((link.right, right)))
    try:
        old, new = (valuer.values(member, variables) for member in (link.right, right))
    except (NoValueError, InputError):  # as when a decision is swapped to before the bar
        return False
    parts = list(walk(link.right))
    if link.sign == "∝" or tree.ALPHA in parts:
        has_one_constant = not free_variables(tree.Prob(getattr(left, "given", ())))
        if not (has_one_constant and sum(old) and sum(new)):
            return False
        old, new = ([value / sum(side) for value in side] for side in (old, new))
    is_figure = isinstance(link.right, tree.Digits | tree.Vector)
    is_rounded = link.sign == "≈" or any(isinstance(part, tree.Digits) for part in parts)
    margin = sympy.Rational(1, 100 if is_rounded and not is_figure else 10**20)
    return any(abs(sympy.N(a - b, 30)) > margin * abs(a) for a, b in zip(old, new, strict=True))


def _changed_entry(node, random):
    """One digit of a decimal moves by two or more, so that it is no rounding; a count by one."""
    number = node.number if isinstance(node, tree.Digits) else None
    if isinstance(node, tree.Value) and node.exact.is_Rational:
        number = terminating(node.exact) if node.decimal and node.exact.q > 1 else None
        if number is None:
            return replace(node, exact=node.exact + sympy.Rational(1, node.exact.q))
    if number is None:
        return None
    sign, digits, exponent = number.as_tuple()
    place = random.randrange(len(digits))
    digit = random.choice([d for d in range(1, 10) if abs(d - digits[place]) >= 2])
    changed = Decimal((sign, (*digits[:place], digit, *digits[place + 1 :]), exponent))
    return tree.Digits(changed, getattr(node, "percent", False))


def _dropped_factor(node, random):
    if not isinstance(node, tree.Mul) or node.factors[:-1] == (tree.ALPHA,):
        return None
    place = random.choice([n for n, factor in enumerate(node.factors) if factor != tree.ALPHA])
    return tree.mul(node.factors[:place] + node.factors[place + 1 :])


def _swapped_condition(node, random):
    """P(a | b, c) becomes P(b | a, c)."""
    if not (isinstance(node, tree.Prob) and node.given):
        return None
    place = random.randrange(len(node.given))
    given = node.given[:place] + node.events + node.given[place + 1 :]
    return tree.Prob((node.given[place],), given)


_CHANGES = dict(zip(KINDS, (_changed_entry, _dropped_factor, _swapped_condition), strict=False))


def _parts(node):
    """The places for an error: not the index of a name, nor the inside of an event."""
    if isinstance(node, tuple):
        for item in node:
            yield from _parts(item)
    elif fields := fields_of(node):
        yield node
        if not isinstance(node, tree.Named | tree.Prob | Event):
            for held in fields.values():
                yield from _parts(held)


def _replaced(root, old, new):
    """Only the first occurrence, since equal entries may be one object."""
    left = [new]

    def visit(node):
        if node is old and left:
            return left.pop()
        if isinstance(node, tuple):
            return tuple(map(visit, node))
        if not fields_of(node) or isinstance(node, tree.Named | tree.Prob | Event):
            return node
        return replace(node, **{name: visit(held) for name, held in fields_of(node).items()})

    return visit(root)
