"""Every other question about chains. Without a fixed size, just those about a few steps."""

from derive.errors import InputError
from derive.exact.expressions import Equation, Link, Value, integer
from derive.families.birth_death.model import WINDOW, BirthDeath
from derive.families.birth_death.questions import (  # noqa: F401  # these come first
    matrix_and_diagram,
    reach_and_steps,
    recurrence,
    stationary,
)
from derive.families.birth_death.questions.arguments import as_plain_chain, state_in
from derive.models.sequences.chain import Chain
from derive.records import replace
from derive.solvers.derivation import Derivation, step
from derive.solvers.queries import events_in
from derive.solvers.questions import Question
from derive.solvers.registry import Options, inherit

_OF_THE_GRAPH = ("factorization", "graph", "independent", "blanket")
_OF_FREE_TABLES = ("estimates", "likelihood", "mle", "parameters", "sentence", "table", "top")


def of_any_chain(model: BirthDeath, question: Question, options: Options) -> Derivation:
    if model.is_finite:
        return as_plain_chain(model, question, options)
    top = _highest_state(model, question)
    if top > WINDOW:
        raise InputError(f"the chain could pass state {WINDOW} by then, which is the limit.")
    found = as_plain_chain(model, question, options, top)
    if model.walk.is_endless:
        return found
    is_long = Equation(Value(model.walk.last), (Link(">", integer(top)),))
    stated = step("birth_death/ruin.assume", condition=is_long)
    return replace(found, conventions=(*found.conventions, stated), assumptions=(is_long,))


def _highest_state(model: BirthDeath, question: Question) -> int:
    """That the chain can be in by the last time that the question speaks of."""
    if question.name in ("first", "visits") and len(question.groups) == 2 and question.given:
        target, start = (state_in(model, g[0]) for g in (question.items, question.given))
        steps = question.groups[1][0].name
        if target.is_Integer and start.is_Integer and steps.isdecimal() and len(steps) < 10:
            return int(max(target, start + int(steps), 1))
    elif question.name in _OF_THE_GRAPH:
        return 1
    elif question.name in ("P", "map"):
        asked, given = events_in(model, question.items), events_in(model, question.given)
        end = max((model.time_of(event.variable) for event in (*asked, *given)), default=0)
        starts = [(model.time_of(e.variable), int(e.state)) for e in given if e.state]
        starts += [(0, int(state)) for state in model.initial or ()]
        named = (int(event.state) for event in asked if event.state)
        return max([1, *named, *(state + end - time for time, state in starts)])
    raise InputError(
        f"'{question}' needs a chain of a fixed size. Give 'last' a number, or its symbol a value."
    )


def _suits(name: str, model: BirthDeath) -> bool:
    return model.is_finite or name in (*_OF_THE_GRAPH, "first", "visits", "P", "map")


inherit(BirthDeath.kind, Chain.kind, of_any_chain, but=_OF_FREE_TABLES, suits=_suits)
