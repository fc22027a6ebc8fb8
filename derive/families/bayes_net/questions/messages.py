"""Sum-product message passing, for polytrees and factor graphs alike.

Either is a tree whose nodes may hold a table and whose edges each carry one variable. A message
multiplies its sender's table by the messages from the other neighbors, and sums out the rest.

Bishop, Pattern Recognition and Machine Learning, §8.4.4.
"""

from collections.abc import Collection, Sequence
from functools import cached_property

from msgspec import Struct

from derive.errors import InputError
from derive.exact.events import Assignment, Variable, assignments, events_for
from derive.exact.expressions import Arrows, Named, Node, Value, add, mul, summed
from derive.exact.values import ONE
from derive.families.bayes_net.questions.joints import lacks_entries
from derive.models.elimination import Scope, Stage, run
from derive.models.factors import Factor
from derive.models.networks.factor_graph import FactorGraph, Potential
from derive.models.networks.network import Network
from derive.models.tables import ProbabilityTable
from derive.slow_imports import networkx

Site = Variable | Named  # a node of the tree


class Tree(Struct, frozen=True):
    graph: "networkx.Graph"  # each edge has the `variable` that its messages are about
    tables: dict[Site, ProbabilityTable | Potential]
    factors: dict[Site, Factor]  # a variable of a factor graph has no table, and a factor of ones

    @staticmethod
    def links(model: Network | FactorGraph) -> "networkx.Graph":
        graph = networkx.Graph()
        graph.add_nodes_from(model.variables)
        if isinstance(model, Network):
            graph.add_edges_from((p, child, {"variable": p}) for p, child in model.graph.edges)
        else:
            for label, scope in model.scopes.items():
                graph.add_edges_from((label, v, {"variable": v}) for v in scope)
        return graph

    @classmethod
    def of(cls, model: Network | FactorGraph) -> "Tree":
        graph = cls.links(model)
        if isinstance(model, Network):
            _refuse_loops(graph, "a polytree, with at most one undirected path between two nodes")
            return cls(
                graph,
                {v: model.tables[v] for v in model.variables},
                {v: model.factor(v) for v in model.variables},
            )
        _refuse_loops(graph, "a tree")
        factors: dict[Site, Factor] = dict(zip(model.scopes, model.factors, strict=True))
        for variable in model.variables:
            ones = [ONE] * len(variable.states)
            factors[variable] = model.factors[0].arithmetic.factor([variable], ones)
        return cls(graph, {potential.label: potential for potential in model.potentials}, factors)

    def roots(self, variables: Sequence[Variable]) -> list[Variable]:
        """The first of these variables in each connected part."""
        roots, seen = [], set()
        for variable in variables:
            if variable not in seen:
                roots.append(variable)
                seen.update(networkx.node_connected_component(self.graph, variable))
        return roots


def _refuse_loops(graph: "networkx.Graph", shape: str) -> None:
    if not networkx.is_forest(graph):
        names = [site.name for site, _ in networkx.find_cycle(graph)]
        raise InputError(
            f"belief propagation needs {shape}, and this graph has the loop "
            f"{' – '.join([*names, names[0]])}. Ask for P(…) with --method elimination."
        )


class Message(Struct, frozen=True):
    source: Site
    target: Site
    round: int
    number: int


class Passing:
    """Messages are planned first, and all worked out when a value is wanted.

    Factors are numbered: the tree's own first, then each stage's result. `carried` variables are
    never summed out, which gives their joint distribution.
    """

    def __init__(
        self, model: Network | FactorGraph, known: Assignment, carried: Collection[Variable] = ()
    ) -> None:
        self.model, self.known, self._carried = model, known, carried
        self.tree = Tree.of(model)
        self.own = [factor.restrict(known) for factor in self.tree.factors.values()]
        self.stages: list[Stage] = []
        self.messages: dict[tuple[Site, Site], Message] = {}
        self._sites = list(self.tree.factors)
        self._numbers = {site: number for number, site in enumerate(self._sites)}
        self._scopes = [factor.scope for factor in self.own]
        self._sent: dict[int, Message] = {}

    def collect(self, root: Site, away_from: Site | None = None) -> None:
        """Sends the messages toward a root, but for those from one of its neighbors."""
        graph = self.tree.graph
        part = networkx.restricted_view(graph, [away_from], []) if away_from else graph
        for near, far in reversed(list(networkx.bfs_edges(part, root))):
            self.send(far, near)

    def distribute(self, root: Site) -> None:
        for near, far in networkx.bfs_edges(self.tree.graph, root):
            self.send(near, far)

    def send(self, source: Site, target: Site) -> Message:
        incoming = [self.messages[s, source] for s in self.tree.graph[source] if s != target]
        number = self._stage(source, incoming, self.tree.graph.edges[source, target]["variable"])
        message = Message(source, target, 1 + max((m.round for m in incoming), default=0), number)
        self.messages[source, target] = self._sent[number] = message
        return message

    def gather(self, variable: Variable, keep: bool = True) -> int:
        """The number of the product of all that reaches a variable."""
        incoming = [self.messages[site, variable] for site in self.tree.graph[variable]]
        return self._stage(variable, incoming, variable if keep else None)

    def _stage(self, site: Site, incoming: Sequence[Message], kept: Variable | None) -> int:
        uses = (self._numbers[site], *(message.number for message in incoming))
        present = dict.fromkeys(variable for number in uses for variable in self._scopes[number])
        scope = tuple(v for v in present if v == kept or v in self._carried)
        self.stages.append(Stage(tuple(v for v in present if v not in scope), uses, scope, ()))
        self._scopes.append(scope)
        return len(self._scopes) - 1

    @cached_property
    def factors(self) -> list[Factor]:
        return run(self.own, self.stages)

    @cached_property
    def by_name(self) -> bool:
        return lacks_entries(self.tree.tables.values())

    def stage(self, number: int) -> Stage:
        return self.stages[number - len(self.own)]

    def name(self, message: Message, at: Assignment, bound: Scope = ()) -> Node:
        about = self.tree.graph.edges[message.source, message.target]["variable"]
        scope = dict.fromkeys([about, *self._scopes[message.number]])
        index = Arrows((message.source, message.target), (True,))
        return Named("mu", (index,), events_for(scope, {**at, **self.known}, bound))

    def formula(self, number: int, at: Assignment | None = None, bound: Scope = ()) -> Node:
        """A stage's sum in symbols."""
        stage = self.stage(number)
        return summed(stage.summed, mul(self._terms(stage, at or {}, (*stage.summed, *bound))))

    def written_out(self, number: int, at: Assignment) -> Node:
        stage = self.stage(number)
        return add(mul(self._terms(stage, {**at, **rest})) for rest in assignments(stage.summed))

    def numbers(self, number: int, at: Assignment) -> Node:
        """The numbers for `written_out`, in the same order."""
        stage = self.stage(number)
        return add(
            mul(self.value(used, {**at, **rest}) for used in self._shown(stage))
            for rest in assignments(stage.summed)
        )

    def value(self, number: int, at: Assignment) -> Value:
        if number < len(self.own):
            return self.tree.tables[self._sites[number]].entry({**at, **self.known})
        return Value(self.factors[number].value(at), self.model.decimal)

    def _terms(self, stage: Stage, at: Assignment, bound: Scope = ()) -> list[Node]:
        return [
            self.name(self._sent[number], at, bound)
            if number in self._sent
            else self.tree.tables[self._sites[number]].term({**at, **self.known}, bound)
            for number in self._shown(stage)
        ]

    def _shown(self, stage: Stage) -> Sequence[int]:
        """What a stage uses, less a factor of ones."""
        return stage.uses if self._sites[stage.uses[0]] in self.tree.tables else stage.uses[1:]
