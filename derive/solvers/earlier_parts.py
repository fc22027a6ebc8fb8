"""A part of a problem builds on those before it, and does not work their results out again."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

import sympy

from derive.exact.expressions import Equation, Node, Value, equation, result
from derive.exact.values import Exact, equal
from derive.notation.arranging import filled_in
from derive.records import replace
from derive.solvers.derivation import Derivation, SolvedPart, Step, step
from derive.solvers.posteriors import is_short
from derive.solvers.working import equations_in


def built_on(part: SolvedPart, earlier: Sequence[SolvedPart]) -> Derivation:
    """The part's derivation, with the same answer and fewer steps."""
    derivation = part.derivation
    comparable = [
        each
        for each in earlier
        if part.method in (None, each.method)
        and each.derivation.tables_meant == derivation.tables_meant
    ]
    if not earlier:
        return derivation
    same_model = [each for each in comparable if each.settings == part.settings]
    steps = (
        _substituted(part, comparable)
        or derivation.shortcut(same_model)
        or derivation.from_formula(
            [e for e in comparable if e.settings.items() < part.settings.items()]
        )
        or list(_without_known_results(derivation.steps, same_model))
    )
    stated = {condition for each in earlier for condition in each.derivation.assumptions}
    return replace(
        derivation,
        steps=tuple(_explained_once(steps, earlier)),
        assumptions=() if stated >= set(derivation.assumptions) else derivation.assumptions,
    )


def _explained_once(steps: Sequence[Step], earlier: Sequence[SolvedPart]) -> Iterator[Step]:
    """The fact `again` tells a step that an earlier part has used its method on other values."""
    firsts = {s.rule: s for part in reversed(earlier) for s in reversed(part.derivation.steps)}
    for each in steps:
        first = firsts.get(each.rule)
        is_again = first is not None and dict(first.facts) != dict(each.facts)
        yield each.with_facts(again=True) if is_again else each


def _substituted(part: SolvedPart, earlier: Sequence[SolvedPart]) -> list[Step] | None:
    """Values put into the formula that an earlier part found for the same question."""
    for each in earlier:
        added = {name: v for name, v in part.settings.items() if name not in each.settings}
        same = each.derivation.question == part.derivation.question
        if not (same and added and each.settings.items() <= part.settings.items()):
            continue
        formulas = _results(each.derivation.steps[-1])
        last = part.derivation.steps[-1]
        lines = {
            left: _put_in(left, formulas.get(left), added, value)
            for left, value in _results(last).items()
        }
        if lines and all(lines.values()):
            facts = {name: _with_lines(fact, lines) for name, fact in last.facts.items()}
            facts["answer"] = last.facts["answer"]
            symbols = [Value(symbol) for symbol in added]
            return [
                step("earlier_parts.substitute", part=each.label, symbols=symbols),
                step(last.rule, **facts),
            ]
    return None


def _results(last: Step) -> dict[Node, Value]:
    """The exact value that each of a step's equations comes to."""
    results = {}
    for line in equations_in(list(last.facts.values())):
        values = [link.right for link in line.links if isinstance(link.right, Value)]
        if values:
            results[line.left] = next(v for v in values if v.exact == values[-1].exact)
    return results


def _put_in(
    left: Node, formula: Value | None, settings: Mapping[Exact, Value], value: Value
) -> Equation | None:
    """None where the formula does not hold, as it may not if a symbol is 0 or 1."""
    if formula is None or not is_short(formula.exact):
        return None
    there = formula.exact.xreplace({symbol: v.exact for symbol, v in settings.items()})
    if there.has(sympy.nan, sympy.zoo) or not equal(there, value.exact):
        return None

    working = filled_in(formula, settings)
    return equation(left, working, *result(value.exact, value.decimal))


def _with_lines(fact: object, lines: Mapping[Node, Equation | None]) -> object:
    if isinstance(fact, list | tuple):
        return [_with_lines(item, lines) for item in fact]
    return lines.get(fact.left, fact) if isinstance(fact, Equation) else fact


def _without_known_results(steps: Sequence[Step], earlier: Sequence[SolvedPart]) -> Iterator[Step]:
    """A step may say, in the fact `finds`, which result each of its `equations` works toward.

    If it also `sums_up` the steps before it, they are not needed once its results are known.
    """
    if not any("finds" in each.facts for each in steps):
        yield from steps
        return
    known = {
        (line.left, link.right): part.label
        for part in reversed(earlier)
        for each in part.derivation.steps
        for line in equations_in(list(each.facts.values()))
        for link in line.links
    }

    def source(found: Equation | None) -> str | None:
        return known.get((found.left, found.links[0].right)) if found and found.links else None

    settled = (
        place
        for place, each in enumerate(steps)
        if each.facts.get("sums_up") and all(map(source, each.facts["finds"]))
    )
    for finding, group in groupby(
        steps[max(settled, default=0) :], lambda each: "finds" in each.facts
    ):
        run = list(group)
        old = [f for each in run if finding for f in each.facts["finds"] if source(f)]
        if not old:
            yield from run
            continue
        parts = sorted({source(found) or "" for found in old})
        yield step("earlier_parts.found", parts=parts, results=list(dict.fromkeys(old)))
        for each in run:
            pairs = zip(each.facts["equations"], each.facts["finds"], strict=True)
            if new := [line for line, found in pairs if not source(found)]:
                yield each.with_facts(equations=new)
