"""The student's own figures for quantities, and what follows from them."""

from collections.abc import Mapping

import sympy
from msgspec import Struct

from derive.checker.meaning.quantities import Condition, Conditional, Key, Quantities, Quantity
from derive.exact.events import Either, Event, Variable
from derive.exact.expressions import Independence
from derive.exact.values import ONE, Exact, exact_sum
from derive.records import replace
from derive.solvers.meanings import Fact, Meaning


class Beliefs(Struct, frozen=True):
    quantities: Quantities
    stated: Mapping[Key, Exact] = {}
    independences: tuple[Independence, ...] = ()  # claimed, and false
    truths: Mapping[Key, Exact | None] = {}  # when each was stated

    def __bool__(self) -> bool:
        return bool(self.stated or self.independences)

    def stating(self, key: Key, value: Exact | None, true: Exact | None) -> "Beliefs":
        """With no value, the work has gone back to the true one."""
        if value is None and key not in self.stated:
            return self
        stated = {other: old for other, old in self.stated.items() if other != key}
        stated |= {} if value is None else {key: value}
        return replace(self, stated=stated, truths={**self.truths, key: true})

    def value(self, key: Key) -> Exact | None:
        """Nothing if the work gives no reason to take another value than the true one."""
        if isinstance(key, Quantity) and isinstance(key.name, Meaning):
            # In another part, the same name may be another sample's weight or another target's h.
            true = self.truths.get(key)
            return (
                self.stated.get(key) if true is None or true == self.quantities.value(key) else None
            )
        if key in self.stated or not isinstance(key, Conditional):
            return self.stated.get(key)
        for derive in (self._complement, self._independent, self._ratio, self._total):
            if (value := derive(key)) is not None:
                return value
        return None

    def _either(self, key: Conditional) -> Exact:
        return self.stated[key] if key in self.stated else self.quantities.value(key)

    def _complement(self, key: Conditional) -> Exact | None:
        event, *others = key.facts
        if others or not isinstance(event, Event):
            return None
        rest = [
            Conditional(frozenset({Event(event.variable, state)}), key.given)
            for state in event.variable.states
            if state != event.state
        ]
        is_stated = any(other in self.stated for other in rest)
        return ONE - exact_sum(map(self._either, rest)) if is_stated else None

    def _ratio(self, key: Conditional) -> Exact | None:
        if not key.given:
            return None
        keys = [Conditional(key.facts | key.given), Conditional(key.given)]
        joint, evidence = self.stated.get(keys[0]), self.value(keys[1])
        if joint is None and evidence is None:
            return None
        total = self._either(keys[1]) if evidence is None else evidence
        return self._either(keys[0]) / total if total != 0 else None

    def _total(self, key: Conditional) -> Exact | None:
        """P(e) as the sum of the stated P(x, e), or P(x, e) as P(x | e) P(e)."""
        for stated in reversed(list(self.stated)):
            if not isinstance(stated, Conditional):
                continue
            if stated.given and not key.given and stated.facts | stated.given == key.facts:
                return self.stated[stated] * self._either(Conditional(stated.given))
            extra = list(stated.facts - key.facts)
            is_wider = stated.given == key.given and stated.facts > key.facts and len(extra) == 1
            if is_wider and isinstance(extra[0], Event) and extra[0].variable.states:
                events = (Event(extra[0].variable, state) for state in extra[0].variable.states)
                terms = (Conditional(key.facts | {event}, key.given) for event in events)
                return exact_sum(map(self._either, terms))
        return None

    def _independent(self, key: Conditional) -> Exact | None:
        facts, given = _by_variable(key.facts), _by_variable(key.given)
        if any(isinstance(fact, Either) for fact in key.facts | key.given):
            return None
        for claim in self.independences:
            for left, right in ((claim.left, claim.right), (claim.right, claim.left)):
                kept = frozenset(fact for v, fact in given.items() if v not in right)
                if {fact.variable for fact in kept} != set(claim.given):
                    continue
                if facts.keys() <= set(left) and kept != key.given:
                    return self._either(Conditional(key.facts, kept))
                ours = frozenset(fact for v, fact in facts.items() if v in left)
                if ours and ours != key.facts and facts.keys() <= {*left, *right}:
                    halves = (Conditional(half, kept) for half in (ours, key.facts - ours))
                    return sympy.Mul(*map(self._either, halves))
        return None


def _by_variable(facts: frozenset[Condition]) -> Mapping[Variable, Fact]:
    return {fact.variable: fact for fact in facts if not isinstance(fact, Either)}
