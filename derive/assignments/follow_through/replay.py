"""A later part's solution, worked again line by line with a student's earlier values.

A line uses an earlier value if it names it. Where a line shows only numbers, a number stands for
a result that has the same value; if it could be a given of the problem too, both are tried.
"""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from math import prod
from typing import Any, TypeAlias, TypeVar

import sympy
from msgspec import Struct

from derive.answers.answer_values import Answer
from derive.assignments.follow_through.fairness import (
    IMPOSSIBLE,
    cannot_be,
    flaw_in_value,
    flaw_of_a_guess,
)
from derive.assignments.follow_through.given import (
    AnsweredPart,
    WorkedPart,
    entries_multiplied,
    value_at,
)
from derive.assignments.follow_through.laws import laws, laws_of_either, sides_of
from derive.assignments.follow_through.line_formulas import (
    LineFormula,
    Operand,
    formula_in,
    formula_of,
)
from derive.errors import InputError
from derive.exact.events import Event
from derive.exact.expressions import Node, Prob
from derive.exact.values import ONE, Exact, is_zero, rounded, tidy
from derive.models.model import Model
from derive.solvers.working import (
    Asked,
    ValuePath,
    WorkedLine,
    agree,
    identity,
    names_in,
    words_about,
)
from derive.typed_math.entries import parse_entry

_Answer = TypeVar("_Answer")
MOST_READINGS = 256


class Slip(Struct, frozen=True):
    """A wrong earlier answer that went into a value."""

    label: str
    flaw: str = ""  # why nothing is earned from it


class Carried(Struct, frozen=True):
    value: Any
    sources: frozenset[Slip] = frozenset()


class EarlierValue(Struct, frozen=True, eq=False, dict=True):
    """One value of an earlier answer."""

    label: str
    name: Node | None
    right: Exact
    carried: Carried
    words: frozenset[str]
    entries: Hashable = None

    @cached_property
    def identity(self) -> Hashable:
        return self.name and identity(self.name)


# The lines whose values have changed. There are several readings where a number is ambiguous.
_Reading: TypeAlias = Mapping[WorkedLine, Carried]
_Origin: TypeAlias = WorkedLine | EarlierValue | None  # none for a given of the problem


class Replay:
    def __init__(self, later: WorkedPart, model: Model, earlier: Sequence[AnsweredPart]) -> None:
        """`model` has the later part's values for its symbols."""
        self._later, self._model, self._earlier = later, model, earlier
        self._own = [value for given in earlier for value in _own_values(given, later)]
        self._lines = [line for line in later.results if line.value is not None]

    def outcomes(self, labels: frozenset[str]) -> Iterator[Carried]:
        """What the part comes to for a student who uses their answers to these parts."""
        own = [value for value in self._own if value.label in labels]
        earlier = [given for given in self._earlier if given.label in labels]
        derivation = self._later.derivation
        for reading in self._readings(own):
            lookup = _Lookup(own, earlier, self._lines, reading)
            if derivation.follows:
                answer = derivation.follows(lookup)
            else:
                values = {asked.path: lookup.asked(asked) for asked in self._later.asked}
                answer = _with_values(derivation.answer, values)
            yield Carried(answer, frozenset(lookup.sources))
        for formulas in self._other_ways:
            lookup = _Lookup(own, earlier, (), {})
            values = {
                path: formula.at([lookup.named(o.name, o.value) for o in formula.operands])
                for path, formula in formulas.items()
            }
            yield Carried(_with_values(derivation.answer, values), frozenset(lookup.sources))

    def _readings(self, own: Sequence[EarlierValue]) -> list[_Reading]:
        readings: list[_Reading] = [{}]
        for line in self._lines if own else ():
            if stated := _stating(line, own):
                readings = [{**each, line: stated.carried} for each in readings]
            elif line in self._formulas:
                readings = [new for each in readings for new in self._worked(line, each, own)]
            if len(readings) > MOST_READINGS:
                raise _ambiguous()
        return readings

    def _worked(
        self, line: WorkedLine, reading: _Reading, own: Sequence[EarlierValue]
    ) -> Iterator[_Reading]:
        formula = self._formulas[line]

        def carried(operand: Operand, origin: _Origin) -> Carried:
            found = reading.get(origin) if isinstance(origin, WorkedLine) else None
            if isinstance(origin, EarlierValue) and origin in own:
                found = origin.carried
            return found if found and found.sources else Carried(operand.value)

        options = [
            dict.fromkeys(carried(operand, origin) for origin in origins)
            for operand, origins in zip(formula.operands, self._origins[line], strict=True)
        ]
        if prod(map(len, options)) > MOST_READINGS:
            raise _ambiguous()
        outcomes: dict[Carried | None, None] = {}
        for chosen in product(*options):
            sources = frozenset(source for each in chosen for source in each.sources)
            if not sources:
                outcomes[None] = None
                continue
            value = _short(formula.at([each.value for each in chosen]))
            if cannot_be(line.name, value, line.value):
                sources = frozenset(Slip(s.label, s.flaw or IMPOSSIBLE) for s in sources)
                value = value if value.is_real else line.value
            outcomes[Carried(value, sources)] = None
        return ({**reading, line: each} if each else reading for each in outcomes)

    @cached_property
    def _formulas(self) -> dict[WorkedLine, LineFormula]:
        formulas, known = {}, dict[Hashable, WorkedLine]()
        for line in self._lines:
            with suppress(InputError):  # a line that is no arithmetic, such as one with a matrix
                if formula := formula_of(line, known):
                    formulas[line] = formula
            known[line.identity] = line
        return formulas

    @cached_property
    def _origins(self) -> dict[WorkedLine, list[list[_Origin]]]:
        """For each operand of each line, all that it may stand for.

        Numbers that play one role in a step are all results or all givens. So a role with a number
        that is no result holds givens, and one whose different numbers are all results, results.
        """
        found = {
            (line, operand): self._candidates(line, operand)
            for line, formula in self._formulas.items()
            for operand in formula.operands
        }
        roles: dict[Hashable, dict[Exact, bool]] = defaultdict(dict)
        for (line, operand), (candidates, _) in found.items():
            role = roles[line.step, operand.place]
            role[operand.value] = role.get(operand.value, True) and bool(candidates)
        givens = set(self._model.all_values())

        def origins(line: WorkedLine, operand: Operand) -> list[_Origin]:
            candidates, is_named = found[line, operand]
            role = roles[line.step, operand.place] if operand.place else {}
            if is_named:
                return [*candidates]
            may_be_given = operand.value in givens or operand.value.is_Integer
            if not all(role.values()):
                return [
                    c for c in candidates if isinstance(c, WorkedLine) and not may_be_given
                ] or [None]
            is_result = len(role) > 1 or not may_be_given
            return [*candidates] if candidates and is_result else [*candidates, None]

        return {
            line: [origins(line, operand) for operand in formula.operands]
            for line, formula in self._formulas.items()
        }

    def _candidates(
        self, line: WorkedLine, operand: Operand
    ) -> tuple[list[WorkedLine | EarlierValue], bool]:
        """The results that have the operand's value, and whether its name settles which it is."""
        before = [
            each
            for each in self._lines[: self._lines.index(line)]
            if agree(each.value, operand.value, each.is_rounded or operand.is_rounded)
        ]
        own = [each for each in self._own if agree(operand.value, each.right, operand.is_rounded)]
        if operand.name:
            wanted = identity(operand.name)
            same: list[WorkedLine | EarlierValue] = [*own, *before]
            if named := [each for each in same if each.identity == wanted]:
                return named[-1:] if isinstance(named[-1], WorkedLine) else named, True
            if isinstance(operand.name, Prob):  # a table's entry, or a result of its own
                before, own = [], [each for each in own if each.name is None]
        subject = operand.name if isinstance(operand.name, Prob) else line.name
        nearest = self._nearest(frozenset(words_about(subject) if subject else ()))
        return [*before, *(each for each in own if each in nearest)], False

    def _nearest(self, words: frozenset[str]) -> list[EarlierValue]:
        """Of each earlier answer's values that no line works out, those most about these words."""
        most: dict[str, int] = defaultdict(lambda: 1)
        for value in self._own:
            most[value.label] = max(most[value.label], len(value.words & words))
        return [v for v in self._not_worked if len(v.words & words) == most[v.label]]

    @cached_property
    def _not_worked(self) -> list[EarlierValue]:
        return [v for v in self._own if not any(_stating(line, [v]) for line in self._lines)]

    @cached_property
    def _other_ways(self) -> list[dict[ValuePath, LineFormula]]:
        """For each law that leads from an earlier probability to those asked, their formulas."""
        ways: dict[Hashable, dict[ValuePath, LineFormula]] = defaultdict(dict)
        wrong = {value.identity: value for value in self._own if value.carried.sources}
        kinds = {(v.label, *map(tuple, s)): s for v in wrong.values() if (s := sides_of(v.name))}
        answered = [sides for value in self._own if (sides := sides_of(value.name))]
        for asked, (kind, earlier) in product(self._later.asked, kinds.items()):
            sides = sides_of(asked.name)
            for name, law in (
                laws(sides, earlier, answered) if sides else laws_of_either(asked.name)
            ):
                if not any(identity(term) in wrong for term in names_in(law)):
                    continue
                with suppress(InputError):  # such as a condition that cannot happen
                    formula = formula_in(law, {n: self._probability(n) for n in names_in(law)})
                    if agree(formula.at([o.value for o in formula.operands]), asked.right):
                        ways[kind, name][asked.path] = formula
        return [*ways.values()]

    def _probability(self, name: Node) -> Exact:
        events, given = sides_of(name) or ({}, {})
        if any(self._model.find_variable(v.name) != v for v in (*events, *given)):
            raise InputError("it is about any time, as in P(Xn=a).")
        below = self._model.probability(given) if given else ONE
        if is_zero(below):
            raise InputError("its condition cannot happen.")
        return tidy(self._model.probability(events | given) / below)


@dataclass
class _Lookup:
    """One reading's `EarlierAnswers`. It notes the wrong ones that it hands out."""

    own: Sequence[EarlierValue]
    earlier: Sequence[AnsweredPart]
    lines: Sequence[WorkedLine]
    reading: _Reading
    sources: set[Slip] = field(default_factory=set)

    def value(self, name: Node, right: Exact, reworked: Exact | None = None) -> Exact:
        wanted = identity(name)
        for each in reversed(self.own):
            if each.identity == wanted and agree(each.right, right):
                return self._noted(each.carried, right)
        if reworked is not None and not agree(reworked, right):
            return reworked
        lines = (x for x in reversed(self.lines) if x.identity == wanted and x.has_value(right))
        return self._of_line(next(lines, None), right)

    def named(self, name: Node | None, right: Exact) -> Exact:
        return self.value(name, right) if name else right

    def asked(self, asked: Asked) -> Exact:
        if asked.line:
            return self._of_line(asked.line, asked.right)
        value = self.named(asked.name, asked.right)
        if value == asked.right and (other := _complement(asked.name)):
            return ONE - self.value(other, ONE - asked.right)
        return value

    def answer(self, right: _Answer) -> _Answer:
        for given in reversed(self.earlier):
            if given.is_wrong and given.right == right:
                flaws = (flaw_in_value(given, asked) for asked in given.worked.asked)
                flaw = IMPOSSIBLE if IMPOSSIBLE in flaws else flaw_of_a_guess(given)
                self.sources.add(Slip(given.label, flaw))
                return given.answer  # type: ignore[return-value]
        return right

    def _of_line(self, line: WorkedLine | None, right: Exact) -> Exact:
        return self._noted(self.reading.get(line) if line else None, right)

    def _noted(self, carried: Carried | None, right: Exact) -> Exact:
        if carried is None or not carried.sources:
            return right
        self.sources |= carried.sources
        return carried.value


def _own_values(given: AnsweredPart, later: WorkedPart) -> Iterator[EarlierValue]:
    """With the values that the later part gives to symbols which the earlier one left open."""
    settings, earlier = later.part.options.set, given.worked.part.options.set
    has_same_tables = given.worked.part.options.after == later.part.options.after
    if not (has_same_tables and earlier.items() <= settings.items()):
        return
    values = {sympy.Symbol(name): parse_entry(text) for name, text in settings.items()}
    stated = {identity(asked.name) for asked in given.worked.asked if asked.name}
    for asked in given.worked.asked:
        if given.worked.part.kind == "samples":
            states = (value_at(x, asked.path[:1])["states"] for x in (given.answer, given.right))
            if next(states) != next(states):  # the weight of another sample
                continue
        own = value_at(given.answer, asked.path)
        is_wrong = own != asked.right or not given.is_read
        sources = frozenset([Slip(given.label, flaw_in_value(given, asked))] if is_wrong else [])
        own, right = own.xreplace(values), asked.right.xreplace(values)
        other = _complement(asked.name)
        other = other if other and identity(other) not in stated else None
        keys = {word for key in asked.path for word in (key, *re.split(r"\W+", str(key)))}
        for name, carried, truth, entries in (
            (asked.name, own, right, entries_multiplied(asked.line)),
            *([(other, ONE - own, ONE - right, None)] if other else []),
        ):
            words = frozenset(map(str, (words_about(name) if name else set()) | keys))
            yield EarlierValue(given.label, name, truth, Carried(carried, sources), words, entries)


def _complement(name: Node | None) -> Node | None:
    """P(¬b | c) for P(b | c)."""
    match name:
        case Prob((Event(variable, state),), given) if len(variable.states) == 2:
            return Prob(tuple(Event(variable, s) for s in variable.states if s != state), given)
    return None


def _stating(line: WorkedLine, own: Sequence[EarlierValue]) -> EarlierValue | None:
    """The latest earlier answer that is this line's result."""
    entries = entries_multiplied(line)
    for each in reversed(own):
        is_named = line.name and each.identity == line.identity
        if (is_named or (entries and each.entries == entries)) and line.has_value(each.right):
            return each
    return None


def _with_values(answer: Any, values: Mapping[Any, Exact], path: tuple[Any, ...] = ()) -> Answer:
    if isinstance(answer, Mapping):
        return {key: _with_values(item, values, (*path, key)) for key, item in answer.items()}
    if isinstance(answer, list | tuple):
        return [_with_values(item, values, (*path, n)) for n, item in enumerate(answer)]
    return values.get(path, answer)


def _short(value: Exact) -> Exact:
    """A density is carried as a decimal, since nested exponentials grow slow to compare."""
    if value.is_Rational or not (value.is_number and value.is_real and value.is_finite):
        return value
    return sympy.Rational(*rounded(value, 15).as_integer_ratio())


def _ambiguous() -> InputError:
    return InputError("too many numbers in the solution have the same value as that answer.")
