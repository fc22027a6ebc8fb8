"""Names that the work defines: `Z = …`, `f_1(B, E) = …`, `s_{yes} = …`."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import TypeAlias

from msgspec import Struct

from derive.checker.nodes import Indexed, free_variables, parts, state_in
from derive.errors import InputError
from derive.exact.events import Event, Variable, Word
from derive.exact.expressions import Named, Node, State, Value
from derive.exact.walking import children
from derive.models.naming import find_state
from derive.typed_math.errors import DEEPEST_NESTING

Case: TypeAlias = Mapping[Variable, str]


class Definition(Struct, frozen=True, eq=False, dict=True):
    """The body keeps the meaning that its names had then, whatever is defined later."""

    head: Named
    body: Node
    earlier: tuple[Definition, ...]
    normalized: bool = False  # α stood in front

    @cached_property
    def uses(self) -> tuple[Definition, ...]:
        return tuple(dict.fromkeys(used_by(self.body, self.earlier)))

    @cached_property
    def depth(self) -> int:
        return 1 + max((used.depth for used in self.uses), default=0)

    @cached_property
    def variables(self) -> tuple[Variable, ...]:
        """Its arguments that stand for each state, then any other that its body leaves free."""
        loose = open_variables(self.body, self.earlier)
        return tuple(dict.fromkeys((*free_variables(self.head), *loose)))

    def bind(self, use: Named, case: Case) -> dict[Variable, str] | None:
        """The states of its arguments in this use, if it is a use of this definition."""
        pairs = _paired(self.head, use)
        bound: dict[Variable, str] = {}
        for own, other in pairs or ():
            text = slot_text(other, case)
            if not isinstance(own, Event):
                if text != slot_text(own, {}):
                    return None
                continue
            index = own.index if isinstance(own, Indexed) else own.variable
            state = find_state(index, text) if text else None
            if state is None or own.state not in (None, state):
                return None
            if own.state is None:
                bound[index] = state
        return None if pairs is None else bound


def defined(head: Named, body: Node, earlier: Sequence[Definition], scaled: bool) -> Definition:
    definition = Definition(head, body, tuple(earlier), scaled)
    if definition.depth > DEEPEST_NESTING:
        raise InputError(f"names may be defined by other names {DEEPEST_NESTING} deep at most.")
    return definition


def slots(named: Named) -> list[Node]:
    return list(children(named))


def slot_text(slot: Node, case: Case) -> str:
    """The state or label that an index or an argument has in this case."""
    match slot:
        case Event():
            return state_in(slot, case) or ("" if slot.variable.states else slot.variable.name)
        case State(name) | Word(_, name):
            return name
        case Value(exact):
            return str(exact)
    return ""


def _paired(head: Named, use: Named) -> list[tuple[Node, Node]] | None:
    """Arguments pair up by their variables where both name them, and else in order."""
    own, other = slots(head), slots(use)
    if head.name != use.name or len(own) != len(other) or len(head.given) != len(use.given):
        return None
    variables = [[s.variable for s in side if isinstance(s, Event)] for side in (own, other)]
    if len(variables[0]) == len(variables[1]) and variables[0] != variables[1]:
        if set(variables[0]) == set(variables[1]):
            events = {slot.variable: slot for slot in other if isinstance(slot, Event)}
            labels = iter(slot for slot in other if not isinstance(slot, Event))
            other = [events[s.variable] if isinstance(s, Event) else next(labels) for s in own]
        elif not any(v.name.rstrip("'") in "ijksxy" for side in variables for v in side):
            return None
    return list(zip(own, other, strict=True))


def may_mean(use: Named, definitions: Sequence[Definition]) -> list[Definition]:
    """The definitions of this name with these labels, whatever the states; the latest first."""
    return [
        definition
        for definition in reversed(definitions)
        if (pairs := _paired(definition.head, use)) is not None
        and all(
            isinstance(a, Event) or isinstance(b, Event) or slot_text(a, {}) == slot_text(b, {})
            for a, b in pairs
        )
    ]


def used_by(node: Node, definitions: Sequence[Definition]) -> Iterator[Definition]:
    for part in parts(node):
        if isinstance(part, Named):
            for definition in may_mean(part, definitions):
                yield definition
                is_partial = any(isinstance(s, Event) and s.state for s in slots(definition.head))
                has_events = any(isinstance(slot, Event) for slot in slots(part))
                if not is_partial and (definition.variables or not has_events):
                    break  # it hides all earlier ones


def all_used_by(node: Node, definitions: Sequence[Definition]) -> list[Definition]:
    found = list(dict.fromkeys(used_by(node, definitions)))
    for definition in found:
        found += [used for used in definition.uses if used not in found]
    return found


def open_variables(node: Node, definitions: Sequence[Definition]) -> tuple[Variable, ...]:
    """The free variables, with those that a defined name leaves free without listing them."""
    hidden = (
        variable
        for definition in used_by(node, definitions)
        for variable in definition.variables
        if variable not in free_variables(definition.head)
    )
    return tuple(dict.fromkeys((*free_variables(node), *hidden)))
