"""From an order of the variables and independence assertions to each variable's parents.

Only what follows in every distribution is used: symmetry, decomposition, weak union and
contraction. So X ⊥ A and X ⊥ B do not add up to X ⊥ A, B.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, pairwise, product
from typing import TypeAlias

from msgspec import Struct

from derive.errors import suggestion
from derive.exact.events import Variable
from derive.exact.expressions import Independence
from derive.models.networks.separation import active_path
from derive.reading.places import Place
from derive.slow_imports import networkx

MOST_VARIABLES_COMBINED = 10  # the consequences of assertions double with each variable

_INDEPENDENT = re.compile(r"_\|_|⊥⊥?|⫫|\\perp\b")
_BAR = re.compile(r"[|∣]|\\mid\b")

_Pair: TypeAlias = tuple[str, str, frozenset[str]]  # one variable ⊥ another | some more


class Assertion(Struct, frozen=True):
    left: tuple[str, ...]
    right: tuple[str, ...]
    given: tuple[str, ...]

    def __str__(self) -> str:
        given = f" | {', '.join(self.given)}" if self.given else ""
        return f"{', '.join(self.left)} _|_ {', '.join(self.right)}{given}"

    def about(self, variables: Mapping[str, Variable]) -> Independence:
        left, right, given = (
            tuple(variables[name] for name in side) for side in (self.left, self.right, self.given)
        )
        return Independence(left, right, given)

    def drops(self, name: str, conditions: set[str]) -> set[str]:
        """The conditions of P(name | conditions) that this assertion lets go."""
        other = self.right if name in self.left else self.left if name in self.right else ()
        if other and set(self.given) <= conditions <= {*self.left, *self.right, *self.given}:
            return conditions.intersection(other)
        return set()


class Ordering(Struct, frozen=True):
    assertions: Sequence[Assertion]
    parents: dict[str, list[str]]
    reasons: dict[str, list[Assertion]]  # empty where it takes the assertions' consequences


def read_ordering(order: Sequence[str], typed: Sequence[str], place: Place) -> Ordering:
    if repeated := next((name for name in order if order.count(name) > 1), None):
        raise place.at("order").error(f"the order names {repeated} twice.")
    if "" in order:
        raise place.at("order").error("list the variables by name, as in [A, B, C].")
    places = {
        _parsed(text, order, place.at("independent", index)): place.at("independent", index)
        for index, text in _rejoined(typed, place.at("independent"))
    }
    assertions = list(places)
    ordering = _ordering(order, assertions, [])
    if _unused(ordering) and len(order) <= MOST_VARIABLES_COMBINED:
        ordering = _ordering(order, assertions, _consequences(order, assertions))
    for assertion in _unused(ordering):
        places[assertion].warn(
            f"the network for this order cannot show '{assertion}', and keeps the arrows that "
            "may be needed. To drop an arrow, assert that a variable is independent of some "
            "earlier ones given all the other earlier ones."
        )
    return ordering


def _rejoined(typed: Sequence[str], place: Place) -> list[tuple[int, str]]:
    """Inside […], YAML splits `L _|_ D, I | G` at its comma. Each assertion, with its index."""
    starts = [index for index, text in enumerate(typed) if _INDEPENDENT.search(text)]
    if not starts:
        return list(enumerate(typed))
    for start, following in pairwise(starts):
        if following > start + 1 and not _BAR.search(loose := typed[following - 1]):
            raise place.at(following - 1).error(
                f"'{loose}' could belong to the assertion before it or to the one after it. "
                "Put each assertion in quotes, or on a line of its own after a dash."
            )
    bounds = [0, *starts[1:], len(typed)]
    return [(a, ", ".join(typed[a:b])) for a, b in pairwise(bounds)]


def _parsed(text: str, order: Sequence[str], place: Place) -> Assertion:
    left, *rest = _INDEPENDENT.split(text)
    sides = [left, *_BAR.split(rest[0])] if len(rest) == 1 else []
    groups = [tuple(name.strip() for name in side.strip(" {}()").split(",")) for side in sides]
    names = [name for group in groups for name in group]
    if len(groups) not in (2, 3) or "" in names:
        raise place.error(f"cannot read the assertion '{text}'. Write it like A _|_ B, C | D.")
    for name in names:
        if name not in order:
            raise place.error(f"'{name}' in '{text}' is not in the order.{suggestion(name, order)}")
        if names.count(name) > 1:
            raise place.error(f"'{text}' names {name} twice.")
    return Assertion(groups[0], groups[1], groups[2] if len(groups) == 3 else ())


def _ordering(
    order: Sequence[str], assertions: Sequence[Assertion], consequences: Sequence[Assertion]
) -> Ordering:
    parents, reasons = {}, {}
    for index, name in enumerate(order):
        conditions = set(order[:index])
        reasons[name] = _simplify(name, conditions, assertions)
        if _simplify(name, conditions, consequences):
            reasons[name] = []
        parents[name] = [earlier for earlier in order[:index] if earlier in conditions]
    return Ordering(assertions, parents, reasons)


def _simplify(name: str, conditions: set[str], assertions: Sequence[Assertion]) -> list[Assertion]:
    """Removes conditions while any assertion allows it, and returns those that did."""
    used = []
    bearing = [each for each in assertions if name in each.left or name in each.right]
    while usable := [each for each in bearing if each.drops(name, conditions)]:
        used.append(max(usable, key=lambda each: len(each.drops(name, conditions))))
        conditions -= used[-1].drops(name, conditions)
    return used


def _unused(ordering: Ordering) -> list[Assertion]:
    graph = networkx.DiGraph(ordering.parents).reverse()
    return [a for a in ordering.assertions if active_path(graph.pred, a.left, a.right, a.given)]


def _consequences(order: Sequence[str], assertions: Sequence[Assertion]) -> list[Assertion]:
    """All that follows about pairs of variables, which settles all that follows about sets.

    For pairs the four rules are one: x ⊥ y | S and x ⊥ z | S, y give x ⊥ z | S and x ⊥ y | S, z.
    """
    known: set[_Pair] = set()
    waiting = [pair for assertion in assertions for pair in _pairs(assertion)]
    while waiting:
        one, other, given = pair = waiting.pop()
        if pair in known:
            continue
        known |= {pair, (other, one, given)}
        for (x, y), z in product([(one, other), (other, one)], order):
            if z in given and (x, z, given - {z}) in known:
                waiting += [(x, y, given - {z}), (x, z, given - {z} | {y})]
            elif z not in given and (x, z, given | {y}) in known:
                waiting += [(x, z, given), (x, y, given | {z})]
    rows = sorted((x, y, tuple(sorted(given))) for x, y, given in known if x < y)
    return [Assertion((x,), (y,), given) for x, y, given in rows]


def _pairs(assertion: Assertion) -> Iterator[_Pair]:
    for x, y in product(assertion.left, assertion.right):
        others = [name for name in (*assertion.left, *assertion.right) if name not in (x, y)]
        for count in range(len(others) + 1):
            for moved in combinations(others, count):
                yield x, y, frozenset((*assertion.given, *moved))
