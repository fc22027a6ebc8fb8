"""The cliques that an elimination order makes, and a junction tree of them."""

from derive.exact.expressions import Members
from derive.families.bayes_net.any_model import about_the_graph
from derive.families.bayes_net.mistakes import MISSING_FILL_IN
from derive.families.bayes_net.questions.elimination import completed, given_order
from derive.families.bayes_net.questions.moral_graph import (
    HasUndirectedGraph,
    drawn,
    undirected_graph,
)
from derive.mistakes.mistake import WrongAnswer
from derive.models.model import Model
from derive.models.networks.network import Network
from derive.models.networks.undirected import Clique, junction_links, maximal
from derive.records import replace
from derive.slow_imports import networkx
from derive.solvers.derivation import Derivation, step
from derive.solvers.questions import Question
from derive.solvers.registry import Options

_MOST_CLIQUES_DRAWN = 12


@about_the_graph("cliques", "factor-graph", takes_order=True)
@about_the_graph("junction-tree", "factor-graph", takes_order=True)
def cliques(model: HasUndirectedGraph, question: Question, options: Options) -> Derivation:
    """Several junction trees may be right, so a person marks that question."""
    assert isinstance(model, Model)
    graph = undirected_graph(model)
    named = given_order(model, options.order, (), {})
    order = completed([*graph.graph.edges], named, [v for v in model.variables if v not in named])
    removals = graph.removals(order)
    found = maximal([removal.clique for removal in removals])
    fill_in = [edge for removal in removals for edge in removal.fill_in]
    is_tree = question.name == "junction-tree"
    steps = (
        step(
            "bayes_net/cliques.removals",
            marriages=graph.added,
            rows=[(*removal, Members(removal.clique)) for removal in removals],
            kept=[place for place, removal in enumerate(removals) if removal.clique in found],
            graph=drawn(graph.with_edges(fill_in)),
        ),
        step(
            "bayes_net/cliques.result",
            cliques=[Members(clique) for clique in found],
            links=junction_links(found),
            tree=found if len(found) <= _MOST_CLIQUES_DRAWN else None,
            is_tree=is_tree,
            answer=_names(found),
        ),
    )
    ask = step(
        "bayes_net/cliques.ask", order=order, is_moral=isinstance(model, Network), is_tree=is_tree
    )

    def wrong_answers() -> list[WrongAnswer]:
        if not (fill_in and drawn(graph)):  # a large graph may have very many cliques
            return []
        own = sorted(_names([*map(graph.declared, networkx.find_cliques(graph.graph))]))
        return [WrongAnswer(MISSING_FILL_IN, own)]

    derivation = Derivation(ask, "other", steps)
    return derivation if is_tree else replace(derivation, kind="sets", wrong_answers=wrong_answers)


def _names(found: list[Clique]) -> list[list[str]]:
    return [[variable.name for variable in clique] for clique in found]
