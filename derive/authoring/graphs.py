"""Graphs for questions about structure: scenes from stories, and lettered ones as exams have."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

from derive.assignments.problems import Draw, Rejected
from derive.authoring.networks import Scene, draw_scene
from derive.exact.chance import Chance
from derive.exact.events import Variable
from derive.models.elimination import choose_order, plan
from derive.models.factors import size_of
from derive.models.networks.separation import active_path, minimal_parents
from derive.slow_imports import networkx

__all__ = [
    "Lettered",
    "blanket_size",
    "draw_any_graph",
    "draw_graph",
    "draw_order",
    "draw_statements",
    "draw_story",
    "largest_factor",
    "minimal_parents",
]

_LETTERS = "ABCDEFGHJKLMNQRSTUVW"  # P is for probability; I and O look like digits
_LONGEST_ARROW = 4  # in letters; short arrows make a graph that is easy to read
_TRIES = 300


@dataclass(frozen=True)
class Lettered:
    """A connected graph with no story. Its names list parents before children."""

    graph: networkx.DiGraph
    states: Mapping[str, int]  # how many each variable has
    title: str = ""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.graph)

    @property
    def text(self) -> str:
        if set(self.states.values()) == {2}:
            return "Every variable of this Bayesian network is true or false."
        counts = ", ".join(f"${name}$ has {count}" for name, count in self.states.items())
        return f"The variables of this Bayesian network differ in their number of states: {counts}."

    def bare_model(self) -> dict[str, object]:
        variables = {
            name: {"parents": sorted(self.graph.pred[name])}
            | ({"states": [str(state + 1) for state in range(count)]} if count > 2 else {})
            for name, count in self.states.items()
        }
        return {"kind": "bayes-net", "variables": variables}


def draw_graph(chance: Chance, size: int, edges: int, most_states: int = 2) -> Lettered:
    """No variable has more than two parents."""
    names = _LETTERS[:size]
    near = [
        (names[a], names[b]) for a, b in combinations(range(size), 2) if b - a <= _LONGEST_ARROW
    ]
    for _ in range(_TRIES):
        graph = networkx.DiGraph()
        graph.add_nodes_from(names)
        for parent, child in chance.shuffled(near):
            if graph.number_of_edges() < edges and len(graph.pred[child]) < 2:
                graph.add_edge(parent, child)
        if graph.number_of_edges() == edges and networkx.is_weakly_connected(graph):
            return Lettered(graph, {name: chance.integer(2, most_states) for name in names})
    raise Rejected(f"no connected graph with {size} nodes and {edges} arrows was found")


def draw_any_graph(chance: Chance, size: int, edges: int) -> Lettered:
    """A graph with a common effect, under any letters, for answers that are sets of names."""
    graph = draw_graph(chance, size, edges).graph
    if all(len(graph.pred[name]) < 2 for name in graph):
        raise Rejected("the graph has no common effect")
    letters = dict(zip(graph, chance.sample(_LETTERS, size), strict=True))
    return Lettered(networkx.relabel_nodes(graph, letters), dict.fromkeys(letters.values(), 2))


def draw_story(draw: Draw, size: int, edges: int) -> Scene:
    """A scene with this many arrows, and a common effect among them."""

    def fits(scene: Scene) -> list[bool]:
        collider = any(len(parents) > 1 for parents in scene.parents.values())
        return [True] if collider and sum(map(len, scene.parents.values())) == edges else []

    return draw_scene(draw, size, fits)[0]


def draw_statements(
    chance: Chance, graph: "networkx.DiGraph", verdicts: Sequence[bool], width: int = 1
) -> list[str]:
    """Questions with these verdicts about one pair, each with one more variable observed.

    `width` is the size of the second set. No edge joins the two, which would settle them all.
    """
    parents = {name: [*graph.pred[name]] for name in graph}
    for _ in range(_TRIES):
        first, *others = chance.shuffled(list(graph))
        second, rest = sorted(others[:width]), others[width:]
        if any(graph.has_edge(first, name) or graph.has_edge(name, first) for name in second):
            continue
        start = chance.integer(0, 1)
        evidence = [sorted(rest[: start + count]) for count in range(len(verdicts))]
        if start + len(verdicts) <= len(rest) + 1 and all(
            bool(active_path(parents, [first], second, given)) != verdict
            for given, verdict in zip(evidence, verdicts, strict=True)
        ):
            pair = f"{first}; {', '.join(second)}"
            return [
                f"independent({pair} | {', '.join(g)})" if g else f"independent({pair})"
                for g in evidence
            ]
    raise Rejected("the graph has no statements with the verdicts that were drawn")


def draw_order(chance: Chance, graph: "networkx.DiGraph", extra: int) -> list[str]:
    """An order of the variables whose network needs this many more arrows than the graph."""
    for _ in range(_TRIES):
        order = chance.shuffled(list(graph))
        if sum(map(len, minimal_parents(graph, order).values())) == len(graph.edges) + extra:
            return order
    raise Rejected(f"no order needs {extra} more arrows")


def blanket_size(graph: "networkx.DiGraph", name: str) -> int:
    families = (member for child in graph.succ[name] for member in (child, *graph.pred[child]))
    return len({*graph.pred[name], *families} - {name})


def largest_factor(
    network: Lettered, observed: Iterable[str], hidden: Sequence[str], reorder: bool = False
) -> int:
    """The size of the largest factor made by eliminating these in turn, or in a good order."""
    variables = {n: Variable(n, tuple(map(str, range(k)))) for n, k in network.states.items()}
    fixed = set(observed)
    scopes = [
        tuple(variables[v] for v in (*network.graph.pred[name], name) if v not in fixed)
        for name in network.names
    ]
    order = [variables[name] for name in hidden]
    stages = plan(scopes, choose_order(scopes, order) if reorder else order)
    return max(size_of(stage.scope) for stage in stages[:-1])
