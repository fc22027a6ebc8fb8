"""The results that a derivation reaches on the way, each with the line that works it out.

Follow-through works these lines again with a student's values, and a marking scheme lists them.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import cast, get_args

import sympy
from msgspec import Struct

from derive.answers.answer_values import Answer
from derive.errors import InputError
from derive.exact.evaluation import evaluate, figure_value
from derive.exact.events import Either, Event, Run, Word
from derive.exact.expressions import (
    ALPHA,
    Call,
    Digits,
    Equation,
    Mul,
    Named,
    Node,
    Prob,
    Value,
    Vector,
    equation,
)
from derive.exact.values import Exact, equal
from derive.exact.walking import rewritten, walk
from derive.solvers.derivation import Derivation, Step

ValuePath = tuple[str | int, ...]  # the keys that lead to one value of an answer

_NODES = frozenset(get_args(Node))  # a set is searched far quicker than `isinstance` tries them
_ROUNDING = 6e-4  # relative; a line shows four significant digits


class WorkedLine(Struct, frozen=True, eq=False, dict=True):
    """`name = sides[0] = sides[1] …`. A cell of a table may have working and no name."""

    name: Node | None
    sides: tuple[Node, ...]
    value: Exact | None  # none for a line that only sets up, such as a balance equation
    is_rounded: bool = False
    step: int = 0

    @cached_property
    def identity(self) -> Hashable:
        return self.name and identity(self.name)

    def has_value(self, value: Exact) -> bool:
        return self.value is not None and agree(self.value, value, self.is_rounded)


class Asked(Struct, frozen=True, eq=False):
    """One value of a part's answer."""

    path: ValuePath
    right: Exact
    name: Node | None
    line: WorkedLine | None


def agree(one: Exact, other: Exact, is_rounded: bool = False) -> bool:
    if is_rounded and one.is_number and other.is_number and one.is_finite and other.is_finite:
        return bool(abs(one - other).evalf() <= abs(other).evalf() * _ROUNDING)
    return equal(one, other)


def identity(name: Node) -> Hashable:
    """Equal for two spellings of a name, such as P(a, b) and P(b, a).

    Names such as f₁ mean something else in another part, so compare their values too.
    """
    match name:
        case Prob(events, given) | Named("hat P", (), events, given):
            return "P", (), _unordered(events), _unordered(given)
        case Named(letter, index, arguments, given):
            return letter, index, _unordered(arguments), _unordered(given)
    return name


def _unordered(nodes: Iterable[Node]) -> tuple[str, ...]:
    def spelt(node: Node) -> str:
        if isinstance(node, Either):
            return repr(sorted(map(_unordered, node.options)))
        return f"{node.variable.name}={node.state}" if isinstance(node, Event) else repr(node)

    singles = (each for n in nodes for each in (n.events if isinstance(n, Run) else (n,)))
    return tuple(sorted(map(spelt, singles)))


def names_in(node: Node) -> Iterator[Prob | Named]:
    nodes = walk(node, lambda each: not isinstance(each, Prob | Named))
    return (each for each in nodes if isinstance(each, Prob | Named))


def is_arithmetic(node: Node) -> bool:
    return next(names_in(node), None) is None


def with_state(node: Node, event: Event) -> Node:
    """`P(B | c)` as `P(b | c)`."""

    def settled(each: Node) -> Node | None:
        if isinstance(each, Event) and each.state is None and each.variable == event.variable:
            return event
        return None

    return rewritten(node, settled)


def free_events(name: Node) -> list[Event]:
    return [n for n in walk(name) if isinstance(n, Event) and n.state is None and not n.bound]


def nodes_in(fact: object) -> Iterator[Node]:
    if isinstance(fact, (list, tuple, dict)):
        for item in fact.values() if isinstance(fact, dict) else fact:
            yield from nodes_in(item)
    elif not _NODES.isdisjoint(type(fact).__mro__):
        yield cast(Node, fact)


def equations_in(fact: object) -> Iterator[Equation]:
    return (node for node in nodes_in(fact) if isinstance(node, Equation))


def results_of(derivation: Derivation) -> list[WorkedLine]:
    """In the order of the solution. A result that is only stated again is listed once."""
    results: list[WorkedLine] = []
    latest: dict[Hashable, WorkedLine] = {}
    for number, step in enumerate(derivation.steps):
        for line in (each for whole in _lines(step) for each in _by_state(whole)):
            result = _result(line, number, latest)
            if result is None:
                continue
            before = latest.get(result.identity) if result.name else None
            is_restated = before and result.value is not None and before.has_value(result.value)
            if not (is_restated and all(isinstance(s, Value | Digits) for s in result.sides)):
                results.append(result)
                latest[result.identity] = result
    return results


def _lines(step: Step) -> Iterator[Equation]:
    facts = step.facts
    if "factor" in facts and facts.get("worked_out"):  # a factor's table, as in elimination
        for *events, working, value in facts["rows"]:
            name = facts["factor"]
            for event in events:
                name = with_state(name, event)
            yield equation(name, working, value)
    else:
        yield from equations_in([facts[name] for name in facts if name not in ("answer", "finds")])


def _by_state(line: Equation) -> Iterator[Equation]:
    """`P(B) = ⟨0.3, 0.7⟩` is a line for each state. So is `α⟨0.06, 0.14⟩`, for its score."""
    last = line.links[-1].right if line.links else None
    is_scaled = isinstance(last, Mul) and last.factors[0] == ALPHA
    vector = last.factors[-1] if isinstance(last, Mul) and is_scaled else last
    free = free_events(line.left) if isinstance(vector, Vector) else []
    if not (isinstance(vector, Vector) and len(free) == 1):
        yield line
        return
    for place, state in enumerate(free[0].variable.states[: len(vector.items)]):
        event = Event(free[0].variable, state)

        def item(node: Node, place: int = place) -> Node | None:
            return node.items[place] if isinstance(node, Vector) else None

        if is_scaled:
            yield equation(Named("score", (), (event,)), vector.items[place])
        else:
            sides = (line.left, *(link.right for link in line.links))
            yield equation(*(with_state(rewritten(side, item), event) for side in sides))


def _result(line: Equation, step: int, latest: Mapping[Hashable, WorkedLine]) -> WorkedLine | None:
    if not line.links or any(link.sign not in "=≈" for link in line.links):
        return None
    name: Node | None = line.left
    sides = tuple(link.right for link in line.links)
    if is_arithmetic(line.left):
        name, sides = None, (line.left, *sides)
    elif not isinstance(name, Prob | Named | Call | Mul):
        return None
    last = sides[-1]
    if isinstance(last, Value | Digits):
        exact = next((side for side in reversed(sides) if isinstance(side, Value)), None)
        if exact is None and isinstance(last, Digits):
            return WorkedLine(name, sides, figure_value(last), True, step)
        return WorkedLine(name, sides, exact and exact.exact, False, step)
    if isinstance(last, Named) and (same := latest.get(identity(last))):
        return WorkedLine(name, sides, same.value, same.is_rounded, step) if not sides[1:] else None
    value = None
    if is_arithmetic(last):
        with suppress(InputError):
            value = evaluate(last)
    return WorkedLine(name, sides, value, False, step)


def values_of(answer: Answer, path: ValuePath = ()) -> Iterator[tuple[ValuePath, Exact]]:
    if isinstance(answer, sympy.Basic):
        yield path, answer
    elif isinstance(answer, Mapping):
        for key, item in answer.items():
            yield from values_of(item, (*path, key))
    elif isinstance(answer, list | tuple):
        for place, item in enumerate(answer):
            yield from values_of(item, (*path, place))


def asked_values(derivation: Derivation, results: Iterable[WorkedLine]) -> list[Asked]:
    """Each value of the answer with its name and its line, where the derivation has them."""
    labels, found = derivation.labels(), []
    left = sorted(results, key=lambda result: result.name is not None)[::-1]  # last and named first
    for path, right in reversed([*values_of(derivation.answer)]):
        name = _label(labels, path)
        wanted = name and identity(name)
        fitting = (r for r in left if (not name or r.identity == wanted) and r.has_value(right))
        if line := next(fitting, None):
            left.remove(line)
        found.append(Asked(path, right, name or (line.name if line else None), line))
    return found[::-1]


def _label(labels: Mapping[str, Node | Step], path: ValuePath) -> Node | None:
    """What the paper calls the value's box. A table's row is labelled as a distribution."""
    row, *columns = path or ("",)
    label = labels.get(str(row))
    if not isinstance(label, Prob | Named):
        return None
    free = free_events(label)
    if not columns:
        return None if free else label
    if len(free) == len(columns) == 1 and columns[0] in free[0].variable.states:
        return with_state(label, Event(free[0].variable, str(columns[0])))
    return None


def words_about(name: Node) -> set[str]:
    """The variables, states and words that a name speaks of."""
    words: set[str] = set()
    for node in walk(name):
        if isinstance(node, Event) and node.state is not None:
            words |= {node.variable.name, node.state, f"{node.variable.name}={node.state}"}
        elif isinstance(node, Word):
            words.add(node.word)
    return words
