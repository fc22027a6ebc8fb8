"""What a chain's arrows alone decide: its classes, their periods, and what can reach what.

Norris, Markov Chains, §1.2 and §1.8.

>>> from derive.models.loading import load_model
>>> [(c.states, c.recurrent, c.period) for c in classes(load_model("gamblers-ruin"))]
[(('0',), True, 1), (('1', '2', '3'), False, 2), (('4',), True, 1)]
"""

from collections.abc import Collection, Iterable
from math import gcd

from msgspec import Struct
from sympy.utilities.iterables import strongly_connected_components

from derive.errors import InputError
from derive.models.sequences.chain import Chain
from derive.slow_imports import networkx

MOST_STATES = 100


class CommunicatingClass(Struct, frozen=True):
    """States that communicate. In a finite chain, a class is recurrent just if it is closed."""

    states: tuple[str, ...]
    exit: tuple[str, str] | None  # an arrow that leaves it
    period: int | None  # none if its one state cannot return
    phases: tuple[tuple[str, ...], ...]  # the groups that it cycles through

    @property
    def recurrent(self) -> bool:
        return self.exit is None


def refuse_if_large(chain: Chain) -> None:
    if len(chain.states) > MOST_STATES:
        raise InputError(
            f"this question takes a chain of {MOST_STATES} states at most, "
            f"and this one has {len(chain.states):,}."
        )


def arrows(chain: Chain, stopped: Collection[str] = ()) -> "networkx.DiGraph[str]":
    """An arrow for each move that is possible; none leaves the `stopped` states."""
    refuse_if_large(chain)
    return networkx.DiGraph(
        {s: [] if s in stopped else [*chain.transition[s]] for s in chain.states}
    )


def classes(chain: Chain) -> list[CommunicatingClass]:
    """In the order of their first states."""
    refuse_if_large(chain)
    moves = [(source, target) for source in chain.states for target in chain.transition[source]]
    components = strongly_connected_components((chain.states, moves))
    found = [_described(chain, set(members)) for members in components]
    return sorted(found, key=lambda group: chain.states.index(group.states[0]))


def closed_classes(chain: Chain) -> list[CommunicatingClass]:
    return [group for group in classes(chain) if group.recurrent]


def leading_to(graph: "networkx.DiGraph[str]", targets: Iterable[str]) -> set[str]:
    """The targets, and the states from which one can be reached."""
    return {
        state for layer in networkx.bfs_layers(graph.reverse(), list(targets)) for state in layer
    }


def _described(chain: Chain, members: set[str]) -> CommunicatingClass:
    states = tuple(state for state in chain.states if state in members)
    moves = [(source, target) for source in states for target in chain.transition[source]]
    depth, reached = {states[0]: 0}, [states[0]]
    for source in reached:  # it grows as the search goes on
        for target in (t for t in chain.transition[source] if t not in depth):
            depth[target] = depth[source] + 1
            reached.append(target)
    period = gcd(*(depth[a] + 1 - depth[b] for a, b in moves if b in members))
    return CommunicatingClass(
        states,
        next((move for move in moves if move[1] not in members), None),
        period or None,
        tuple(tuple(s for s in states if depth[s] % period == phase) for phase in range(period)),
    )
