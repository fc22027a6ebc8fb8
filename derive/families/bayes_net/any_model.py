"""Every model is a network: a question about the graph is put to a classifier's, or a chain's."""

import re
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from functools import partial
from typing import Any, TypeVar

from derive.errors import InputError
from derive.exact.events import Variable
from derive.models.model import Model
from derive.models.networks.network import Network, bare_network
from derive.models.sequences.chain import Chain
from derive.records import replace
from derive.solvers.derivation import Derivation, step
from derive.solvers.queries import variables_in
from derive.solvers.questions import Item, Question
from derive.solvers.registry import MisshapenError, Options, answers, misshapen

USUAL_STEPS = 4  # as many as a paper draws
MOST_STEPS = 100
MOST_NODES_DRAWN = 20

_CLASSIFIER, _CHAINS = "naive-bayes", ("markov-chain", "hmm")

GraphSolver = Callable[[Network, Question, Options], Derivation]
_Solver = TypeVar("_Solver", bound=Callable[[Any, Question, Options], Derivation])


class Span(Enum):
    """How far a chain is unrolled, where the question names variables and no number of steps."""

    PAST = "to the latest of them; later times cannot change the answer"
    NAMED = "to the latest of them"
    FUTURE = "beyond them, so that each has all of its children"


def about_the_graph(
    example: str,
    *more_families: str,
    span: Span = Span.NAMED,
    counts_states: bool = False,
    explains: bool = False,
    **declared: Any,
) -> Callable[[_Solver], _Solver]:
    """As `answers`, for a network and for every model that can be drawn as one.

    With `explains`, the solution for such a model first says why its network is as it is.
    """

    def register(solver: _Solver) -> _Solver:
        def for_any(model: Model, question: Question, options: Options) -> Derivation:
            if model.kind not in (_CLASSIFIER, *_CHAINS):
                return solver(model, question, options)
            bare, _ = without_steps(model, question)
            if "(" not in example and (bare.groups or bare.given):
                raise misshapen(model, question)
            return on_network(solver, model, question, options, span, counts_states, explains)

        answers(example, Network, *more_families, **declared)(for_any)
        # Their factors follow from the kind of model, so they need not stand in for the graph.
        hidden = dict.fromkeys(declared.get("gives_away", ()), "")
        others: dict[str, Any] = declared | {
            "gives_away": hidden,
            "graph": partial(graph_of, span=span),
        }
        answers(example, _CLASSIFIER, **others)(for_any)
        answers(_in_time(example), *_CHAINS, **others)(for_any)
        return solver

    return register


def _in_time(example: str) -> str:
    """The example with a chain's variables in place of a network's, or with a number of steps."""
    letters = list(dict.fromkeys(re.findall(r"\b[A-Z]\b", example)))
    timed = re.sub(r"\b([A-Z])\b(=true)?", lambda m: f"X{letters.index(m[1]) + 1}", example)
    return timed if letters else f"{example}({USUAL_STEPS})"


def on_network(
    solver: GraphSolver,
    model: Model,
    question: Question,
    options: Options,
    span: Span = Span.NAMED,
    counts_states: bool = False,
    explains: bool = False,
) -> Derivation:
    parents = graph_of(model, question, span)
    if counts_states and (endless := [v.name for v in parents if not v.states]):
        raise InputError(f"'{question}' counts states, and {endless[0]} has no list of them.")
    bare, steps = without_steps(model, question)
    try:
        derivation = solver(bare_network(parents), bare, options)
    except MisshapenError:  # its example is a network's
        raise misshapen(model, question) from None
    if explains:
        is_drawn = derivation.kind != "graph" and len(parents) <= MOST_NODES_DRAWN
        opening = step(
            "as_network.opening",
            kind=model.kind,
            order=model.order if isinstance(model, Chain) else 1,
            parents=parents if is_drawn else None,
        )
        derivation = replace(derivation, steps=(opening, *derivation.steps))
    variables = list(parents)
    if not isinstance(model, Chain):
        ask = step("as_network.ask_classifier", target=variables[0], ask=derivation.ask)
        return replace(derivation, ask=ask)
    if span is Span.PAST and not steps:
        return derivation
    # It is no convention, which a page states once: the next part may take other steps.
    count = model.time_of(variables[-1]) - model.start + 1
    taken = step("as_network.unrolled", variables=variables, steps=count)
    ask = step("as_network.ask_unrolled", taken=taken, ask=derivation.ask)
    return replace(derivation, ask=ask, fine_print=(taken, *derivation.fine_print))


def graph_of(model: Model, question: Question, span: Span) -> Mapping[Variable, Sequence[Variable]]:
    """Each variable's parents, in as much of the model as the question is about."""
    if not isinstance(model, Chain):
        target, *features = model.variables
        return {target: (), **dict.fromkeys(features, (target,))}
    question, steps = without_steps(model, question)
    names = (
        Item(name)
        for item in (*question.items, *question.given)
        for name in re.findall(r"[^\s<>→←-]+", item.name)  # an item may be an arrow
    )
    latest = max(map(model.time_of, variables_in(model, names)), default=None)
    last = model.start + (steps or USUAL_STEPS) - 1
    if latest is not None and not steps:
        last = max(last, latest + model.order) if span is Span.FUTURE else latest
    if latest is not None and latest > last:
        raise InputError(f"{steps} steps end at time {last}, and the question names {latest}.")
    return model.parents_until(last)


def without_steps(model: Model, question: Question) -> tuple[Question, int | None]:
    """A chain's question may end in the number of time steps: `moral(3)`, `descendants(X2; 5)`."""
    item, *others = question.groups[-1] if question.groups else (Item(""),)
    is_number = re.fullmatch(r"[-+]?[\d.]+", item.name) and not (others or item.values)
    if not (isinstance(model, Chain) and is_number):
        return question, None
    if not (item.name.isdecimal() and len(item.name) < 10 and 1 <= int(item.name) <= MOST_STEPS):
        raise InputError(f"{question.name}(…) takes a whole number from 1 to {MOST_STEPS:,}.")
    return replace(question, groups=question.groups[:-1]), int(item.name)
