"""Ties a name such as `α_2(rain)` or `T_{21}` to one of the meanings that its family offers."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from math import prod
from typing import NamedTuple

from derive.checker.limits import MOST_OPERATIONS
from derive.checker.meaning.arrays import Array, array_of
from derive.checker.meaning.definitions import Case, slot_text
from derive.checker.meaning.quantities import Quantities, Quantity
from derive.checker.names.interpretation import Candidate, Interpretation, Lookup, Name
from derive.checker.names.labels import Labels
from derive.checker.nodes import state_in
from derive.errors import InputError
from derive.exact.events import Event, Variable, Word
from derive.exact.expressions import Named, Node
from derive.exact.walking import children
from derive.notation.signs import GREEK
from derive.records import replace
from derive.solvers.meanings import Meaning, Slot, Support, Use
from derive.typed_math import codes

_RUNS = ("abcdef", "xyzw", "wxyz", "pqrs", "uvw", "ABCDEF", "XYZW")
_MOST_LETTERS = 8


class Tie(NamedTuple):
    """A meaning, and where on its axes a name is. Axes that are left make a vector or a matrix."""

    meaning: Meaning
    at: tuple[str | int | Use, ...]

    @property
    def keys(self) -> Quantity | Array:
        rest = (self.meaning.axes or ())[len(self.at) :]
        states = [axis.states for axis in rest if isinstance(axis, Variable)]
        if not states:
            return Quantity(self.meaning, self.at)
        if prod(map(len, states)) > MOST_OPERATIONS:
            raise InputError("this model has too many states to write out its matrix.")
        cells = (Quantity(self.meaning, (*self.at, *at)) for at in product(*states))
        return array_of(cells, list(map(len, states)))


class NamedValues:
    def __init__(self, quantities: Quantities, interpretation: Interpretation) -> None:
        self.quantities, self.interpretation = quantities, interpretation
        self.labels = Labels(quantities.notation, interpretation)
        self._ties: dict[tuple[object, ...], tuple[Tie | None, list[Lookup]]] = {}

    def tie(self, node: Named, case: Case) -> Tie | None:
        """Nothing if the name is the author's own."""
        use, lookups = self._use(node, case), self.interpretation.lookups
        key = (use, *self.interpretation.uses.latest.items())
        if key in self._ties:
            lookups += self._ties[key][1]
        else:
            start = len(lookups)
            self._ties[key] = self._chosen(use), lookups[start:]
        return self._ties[key][0]

    def fitting(self, node: Named) -> list[Meaning]:
        """What the name could mean. Asking is no use of it."""
        use, start = self._use(node, {}), len(self.interpretation.lookups)
        found = [meaning for meaning in self.quantities.meanings(use) if self._placed(use, meaning)]
        del self.interpretation.lookups[start:]
        return found

    @property
    def meanings(self) -> list[Meaning]:
        """Those that the work has used so far."""
        return list(dict.fromkeys(tie.meaning for tie, _ in self._ties.values() if tie))

    def _use(self, node: Named, case: Case) -> Use:
        def slot(part: Node) -> Slot:
            if isinstance(part, Event) and self.quantities.model.find_variable(part.variable.name):
                return Event(part.variable, state_in(part, case))
            return part if isinstance(part, Word) else slot_text(part, case)

        name, _, above = node.name.replace(codes.HAT, "hat ").partition("^")
        events = (part for part in children(node) if type(part) is Event)
        stateless = tuple(e.variable for e in events if not (e.state or e.bound))
        index, arguments, given = (
            tuple(map(slot, parts)) for parts in (node.index, node.arguments, node.given)
        )
        return Use(name, index, arguments, given, above.strip("()"), stateless)

    def _chosen(self, use: Use) -> Tie | None:
        lookups = self.interpretation.lookups
        start = len(lookups)
        candidates = [*self._candidates(use), *self._for_one_state(use)]
        del lookups[start:]  # what was looked up for a meaning that is not taken does not count
        if not candidates:
            return None
        shape = bool(use.index), bool(use.arguments), use.above.isdecimal() or use.above
        usual = next((c for c in candidates if c.support is Support.USUAL), None)
        kind = usual and not usual.is_reused and usual.id  # which differs from part to part
        is_numbered = any(c.is_reused and c.value.axes is None for c in candidates)
        name = Name(
            "quantity", GREEK.get(use.name, use.name), (*shape, kind), use.index * is_numbered
        )
        chosen = self.interpretation.choose(name, candidates)
        return self._placed(use, chosen) if isinstance(chosen, Meaning) else chosen

    def _placed(self, use: Use, meaning: Meaning) -> Tie | None:
        at = (use,) if meaning.axes is None else self.labels.placed(use, meaning.axes)
        return None if at is None else Tie(meaning, at)

    def _candidates(self, use: Use) -> Iterator[Candidate]:
        """The author's own words for a name outweigh its spelling."""
        fitting = [m for m in self.quantities.meanings(use) if self._placed(use, m)]
        if use.above == "∞":  # the long run, and not Rabiner's initial π
            fitting = [m for m in fitting if m.equations or m.name == "limit"]
        gloss = self.interpretation.glosses.of(use.name).lower()
        described = [m for m in fitting if m.words and re.search(m.words, gloss)]
        if described and not any(m.support is Support.USUAL for m in described):
            fitting = [
                replace(m, support=min(m.support, Support.LIKELY))
                if m not in described
                else replace(m, support=Support(m.support + 1))
                for m in fitting
            ]
        if self.quantities.notation.question and any(m.support is Support.USUAL for m in fitting):
            fitting = [
                m for m in fitting if m.support
            ]  # the paper has fixed what the name is about
        for place, meaning in enumerate(fitting):
            doubt = place / 1000  # the family lists the likeliest first
            id, description = meaning.name, meaning.description
            yield Candidate(id, description, meaning.support, meaning, doubt, meaning.is_reused)

    def _for_one_state(self, use: Use) -> Iterator[Candidate]:
        """In `x = 0.9x + 0.4y`, each letter is the unknown of one state, in order or by initial."""
        process, letter = self.quantities.notation.process, use.name
        if process is None or use != Use(letter) or len(process.states) > _MOST_LETTERS:
            return
        first = (process.states[0],)
        usual = (m for name in ("h", "pi") for m in self.quantities.meanings(Use(name, first)))
        solved = [m for m in usual if m.equations and m.support is Support.USUAL]
        for rank, meaning in enumerate(solved[:2]):
            open_states = [s for s in process.states if self._is_sought(meaning, s)]
            states = [s for s in process.states if s.lower().startswith(letter.lower())]
            for run in (run for run in _RUNS if letter in tuple(run)):
                for among in (process.states, open_states):
                    states += among[run.index(letter) :][:1]
            for place, state in enumerate(dict.fromkeys(states)):
                id, description = f"{meaning.name}:{state}", f"{meaning.description}, at {state}"
                tie, doubt = Tie(meaning, (state,)), rank / 5 + place / 100
                yield Candidate(id, description, Support.LIKELY, tie, doubt)

    def _is_sought(self, meaning: Meaning, state: str) -> bool:
        """The chance or time from a target or a trap needs no letter."""
        with suppress(InputError):
            return self.quantities.value(Quantity(meaning, (state,))) not in (0, 1)
        return True
