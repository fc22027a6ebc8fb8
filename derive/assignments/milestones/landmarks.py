"""Which lines of a solution are its milestones."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

from msgspec import Struct

from derive.exact.events import Event, flatten
from derive.exact.expressions import Digits, Frac, Named, Node, Prob, Value, equation
from derive.exact.values import Exact
from derive.exact.walking import walk
from derive.records import replace
from derive.solvers.derivation import Derivation
from derive.solvers.posteriors import is_short
from derive.solvers.working import WorkedLine, asked_values, identity, is_arithmetic, results_of

MOST_MILESTONES = 5
_MOST_LINES = 4  # of one milestone, such as a factor's entries
_MOST_NODES = 45  # in a formula that fits a line of the key
_ENOUGH = 3  # with fewer results than this, setting the problem up is a milestone too


class Landmark(Struct, frozen=True):
    """A named number to look for in the work or, with no value, an equation."""

    shown: Node
    value: Exact | None = None
    is_rounded: bool = False


def milestones_of(derivations: Sequence[Derivation | None]) -> Iterator[list[list[Landmark]]]:
    """For each part of a problem. What an earlier part has worked out earns nothing again."""
    seen: set[Hashable] = set()
    for derivation in derivations:
        lines = [line for line in results_of(derivation) if line.name] if derivation else []
        new = {_mark(line): line for line in reversed(lines) if _mark(line) not in seen}
        fresh = [line for line in lines if new.get(_mark(line)) is line]
        seen |= new.keys()
        yield _chosen(derivation, fresh) if derivation and fresh else []


def _mark(line: WorkedLine) -> Hashable:
    """ℓ and ℓ(p) are one name."""
    name, mark = line.name, line.identity
    if isinstance(name, Named) and all(_is_a_symbol(each) for each in name.arguments):
        mark = identity(replace(name, arguments=()))
    return mark, line.sides[0] if line.value is None else line.value


def _is_a_symbol(node: Node) -> bool:
    return isinstance(node, Value) and bool(node.exact.is_Symbol)


def _chosen(derivation: Derivation, fresh: Sequence[WorkedLine]) -> list[list[Landmark]]:
    """The set-up, the results on the way or, if there are none, the answer's own arithmetic."""
    answers = [asked.line for asked in asked_values(derivation, fresh)]
    last = len(derivation.steps) - 1
    results: dict[Hashable, list[Landmark]] = defaultdict(list)
    set_up: dict[int, list[Landmark]] = defaultdict(list)
    sums: list[Landmark] = []
    for line in fresh:
        if line.value is None:
            set_up[line.step] += _equation(line, line.sides[-1]) if line.step < last else []
        elif line in answers:
            working = (side for side in line.sides if not _is_a_number(side))
            sums += _equation(line, next(filter(is_arithmetic, working), None))
        elif not (line.step == last and answers) and not _is_copied(line):
            results[_family(line.name)] += _result(line, line.value)
    found = _spread([each for each in results.values() if each])
    opening = next((each for each in set_up.values() if each and len(found) < _ENOUGH), [])
    is_a_system = len(opening) > 1
    chosen = [opening, *(found or [[] if is_a_system else sums])]
    return [each[:_MOST_LINES] for each in chosen if each]


def _is_copied(line: WorkedLine) -> bool:
    """From a table, from the prior, or from another line."""
    first, *rest = line.sides
    is_prior = isinstance(first, Prob) and not first.given and len(rest) == 1
    return is_prior or (not rest and isinstance(first, Value | Digits | Named))


def _is_a_number(side: Node) -> bool:
    """2/6 is the answer already, and no step towards it."""
    parts = (side.numerator, side.denominator) if isinstance(side, Frac) else (side,)
    return all(isinstance(part, Value | Digits) for part in parts)


def _result(line: WorkedLine, value: Exact) -> list[Landmark]:
    if value.is_number and value.is_finite and line.name:
        return [Landmark(line.name, value, line.is_rounded)]
    return _equation(line, line.sides[-1]) if is_short(value) else []


def _equation(line: WorkedLine, side: Node | None) -> list[Landmark]:
    """The first side stands in for one that is too long."""
    for each in (side, line.sides[0]) if side else ():
        if line.name and sum(1 for _ in walk(each)) <= _MOST_NODES:
            return [Landmark(equation(line.name, each))]
    return []


def _family(name: Node | None) -> Hashable:
    """The same for the entries of one table, such as α₂(rain) and α₂(dry), or w₁ and w₂."""
    if isinstance(name, Prob):
        sides = (flatten(name.events), flatten(name.given))
        return tuple(frozenset(e.variable for e in s if isinstance(e, Event)) for s in sides)
    return (name.name, name.index if name.arguments else ()) if isinstance(name, Named) else None


def _spread(found: list[list[Landmark]]) -> list[list[Landmark]]:
    """Of a long solution, the last two results, and others from all along the way."""
    if len(found) <= MOST_MILESTONES:
        return found
    early, count = found[:-2], MOST_MILESTONES - 2
    return [
        *(early[place * (len(early) - 1) // (count - 1)] for place in range(count)),
        *found[-2:],
    ]
