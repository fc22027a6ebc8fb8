"""Backward induction: average over what is seen, and maximize over what is chosen.

The tree branches only on decisions and observations. All other variables are summed out first,
by variable elimination, and no whole policy is ever listed.

Russell and Norvig (3rd ed.), §16.5. Whether to take an umbrella, without the forecast and with it:

>>> from derive.models.loading import load_model
>>> model = load_model("forecast")
>>> decision_tree(model, {}).value, decision_tree(model, {}, [model.variable("F")]).value
(70, 77)
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from operator import attrgetter
from typing import TypeAlias

from msgspec import Struct

from derive.errors import InputError
from derive.exact.events import Assignment, Variable, as_events, assignments
from derive.exact.values import Exact, exact_sum, is_zero, tidy
from derive.families.decision_network.best_actions import best_actions
from derive.families.decision_network.model import DecisionNetwork, Utility
from derive.models.elimination import marginal
from derive.models.factors import Factor, arithmetic_for, size_of
from derive.solvers.queries import impossible

MOST_HISTORIES = 20_000
MOST_SYMBOLIC_HISTORIES = 200


class Leaf(Struct, frozen=True):
    """Every decision is made. The value is the expected utility, given all that is known."""

    known: Assignment
    chance: Exact  # of the known chance variables, under these decisions
    value: Exact


class ChanceNode(Struct, frozen=True, dict=True):
    known: Assignment
    variables: tuple[Variable, ...]
    branches: Sequence[Tree]  # one for each case that is possible

    @cached_property
    def chance(self) -> Exact:
        return tidy(exact_sum(branch.chance for branch in self.branches))

    def share(self, branch: Tree) -> Exact:
        return tidy(branch.chance / self.chance)

    @cached_property
    def value(self) -> Exact:
        return tidy(exact_sum(self.share(branch) * branch.value for branch in self.branches))


class DecisionNode(Struct, frozen=True, dict=True):
    model: DecisionNetwork
    known: Assignment
    decision: Variable
    options: Mapping[str, Tree]

    @property
    def chance(self) -> Exact:
        """A decision cannot change what was seen before it."""
        return next(iter(self.options.values())).chance

    @property
    def values(self) -> dict[str, Exact]:
        return {action: option.value for action, option in self.options.items()}

    @cached_property
    def best(self) -> tuple[str, ...]:
        return best_actions(self.values, self.model.probabilities())

    @property
    def value(self) -> Exact:
        return self.options[self.best[0]].value


Tree: TypeAlias = Leaf | ChanceNode | DecisionNode
_Stage: TypeAlias = Variable | tuple[Variable, ...]  # a decision, or what is seen at once


def decision_tree(model: DecisionNetwork, known: Assignment, seen: Sequence[Variable] = ()) -> Tree:
    """What is left to see and to decide. `seen` is observed before anything else."""
    model.require_decided([*known, *seen], known)
    stages = _stages(model, known, seen)
    scope = [v for stage in stages for v in (stage if isinstance(stage, tuple) else (stage,))]
    _refuse_if_large(model, scope)
    chances = _summed(model, known, scope, None)
    worths = [_summed(model, known, scope, utility) for utility in model.utilities]

    def grown(at: Assignment, rest: Sequence[_Stage]) -> Tree | None:
        """The subtree for the stages that remain, or None if what is known is impossible."""
        if not rest:
            chance = chances.value(at)
            if is_zero(chance):
                return None
            return Leaf(at, chance, tidy(exact_sum(w.value(at) for w in worths) / chance))
        stage = rest[0]
        if isinstance(stage, tuple):
            branches = [b for case in assignments(stage) if (b := grown({**at, **case}, rest[1:]))]
            return ChanceNode(at, stage, branches) if branches else None
        options = {a: o for a in stage.states if (o := grown({**at, stage: a}, rest[1:]))}
        return DecisionNode(model, at, stage, options) if options else None

    tree = grown(known, stages)
    if tree is None:
        raise impossible(as_events(known))
    return tree


def levels(tree: Tree) -> Iterator[Sequence[Tree]]:
    """The nodes at each depth, from the root down. Those at one depth are of one sort."""
    nodes: Sequence[Tree] = [tree]
    while nodes:
        yield nodes
        nodes = [child for node in nodes for child in _children(node)]


def choices(tree: Tree) -> list[list[DecisionNode]]:
    """For each decision that is open, in order, every situation in which it may be made."""
    found = ([node for node in level if isinstance(node, DecisionNode)] for level in levels(tree))
    return [level for level in found if level]


def reached(
    tree: Tree, best: Callable[[DecisionNode], Sequence[str]] = attrgetter("best")
) -> list[DecisionNode]:
    """The situations that the best actions can lead to. Where actions tie, each is followed."""
    found: list[DecisionNode] = []
    nodes = [tree]
    for node in nodes:
        if isinstance(node, DecisionNode):
            found.append(node)
            nodes += [node.options[action] for action in best(node)]
        else:
            nodes += _children(node)
    return found


def _children(node: Tree) -> Sequence[Tree]:
    if isinstance(node, DecisionNode):
        return list(node.options.values())
    return node.branches if isinstance(node, ChanceNode) else ()


def _stages(model: DecisionNetwork, known: Assignment, seen: Sequence[Variable]) -> list[_Stage]:
    stages: list[_Stage] = []
    met, waiting = set(known), list(seen)
    for decision, observed in model.decisions.items():
        waiting += [variable for variable in observed if variable in model.tables]
        if decision not in known:
            new = tuple(variable for variable in dict.fromkeys(waiting) if variable not in met)
            stages += [new, decision] if new else [decision]
            met.update(new)
    return stages


def _refuse_if_large(model: DecisionNetwork, scope: Sequence[Variable]) -> None:
    numeric = all(value.is_Rational for value in model.all_values())
    limit = MOST_HISTORIES if numeric else MOST_SYMBOLIC_HISTORIES
    if size_of(scope) > limit:
        raise InputError(
            f"the decisions and observations can go {size_of(scope):,} ways, and the limit is "
            f"{limit:,}{'' if numeric else ' with symbols'}. Fix some of them after the bar."
        )


def _summed(
    model: DecisionNetwork, known: Assignment, scope: Sequence[Variable], utility: Utility | None
) -> Factor:
    """The product of the tables and of any utility, with all but the scope summed out."""
    arithmetic = arithmetic_for(model.all_values())
    relevant = model.network.relevant([*known, *scope, *(utility.parents if utility else ())])
    tables = (model.network.tables[variable] for variable in relevant)
    factors = [arithmetic.factor(table.scope, table.entries()) for table in tables]
    if utility:
        factors.append(arithmetic.factor(utility.parents, list(utility.values.values())))
    return marginal([factor.restrict(known) for factor in factors], scope)
