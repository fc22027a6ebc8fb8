"""Where a question about reaching starts, and the states that it lies between."""

import sympy
from msgspec import Struct

from derive.errors import InputError
from derive.exact.expressions import Named
from derive.exact.values import ONE, ZERO, Exact
from derive.families.birth_death.model import BirthDeath, index_of
from derive.families.birth_death.questions.arguments import is_any_state, state_in
from derive.families.birth_death.ruin import Barrier, RuinSolution, chance_between, time_between
from derive.families.birth_death.walk import RandomWalk
from derive.solvers.questions import Question
from derive.solvers.registry import misshapen


class FirstPassage(Struct, frozen=True):
    """A question's start, and what bounds the walk on either side of it."""

    model: BirthDeath
    is_time: bool
    start: Exact
    targets: tuple[Exact, ...]
    rivals: tuple[Exact, ...]
    low: Barrier
    high: Barrier

    def solved(self, walk: RandomWalk | None = None) -> RuinSolution:
        solver = time_between if self.is_time else chance_between
        return solver(walk or self.model.walk, self.low, self.high)

    def name(self, state: Exact) -> Named:
        return Named("t" if self.is_time else "h", (index_of(state),))

    def value(self, state: Exact, found: RuinSolution | None = None) -> Exact:
        if state in self.targets:
            return ZERO if self.is_time else ONE
        if Barrier(state, "rival") in (self.low, self.high):
            return sympy.oo if self.is_time else ZERO
        return (found or self.solved()).at(state)


def passage_in(model: BirthDeath, question: Question) -> FirstPassage:
    if len(question.groups) != 1 + (question.name == "before") or len(question.given) != 1:
        raise misshapen(model, question)
    walk, start = model.walk, state_in(model, question.given[0])
    targets, rivals, *_ = (
        *(
            tuple(dict.fromkeys(state_in(model, item) for item in group))
            for group in question.groups
        ),
        (),
    )
    if any(is_any_state(model, s) for s in (*targets, *rivals)) or set(targets) & set(rivals):
        raise InputError("the states to reach must differ, and be numbers or the last state.")

    def place(state: Exact) -> Exact:
        """A last state in letters lies above every number."""
        return state if state.is_number else ONE * 10**6

    ends = [Barrier(end, "rival" if walk.absorbs(end) else "open") for end in (ZERO, walk.last)]
    named = [Barrier(s, "target" if s in targets else "rival") for s in (*targets, *rivals)]
    named.sort(key=lambda side: place(side.state))
    is_general = is_any_state(model, start)
    is_inner = any(side.state not in (0, walk.last) for side in named)
    if is_general and is_inner and start.free_symbols & walk.last.free_symbols:
        raise InputError(f"from {start}, ask for the ends, or give the size a value.")
    if is_general and len(named) > 2:
        raise InputError("a formula in k takes two states to reach at most, one on each side.")
    # Any k lies between the two states, or else below the one, unless that is 0.
    at = place(named[-1].state) - ONE / 2 if is_general else place(start)
    at = ONE / 2 if at < 0 else at
    below = [side for side in named if place(side.state) <= at and side.state != walk.last]
    above = [side for side in named if side not in below]
    low, high = (below[-1:] or ends)[0], (above[:1] or ends)[-1]
    return FirstPassage(model, question.name == "steps", start, targets, rivals, low, high)
