"""Mistakes in reading independence off a graph. Each turns a true denial into a false claim."""

from abc import abstractmethod
from collections.abc import Iterator

from derive.exact.expressions import Independence, Node
from derive.mistakes.mistake import Mistake, Rewrite
from derive.mistakes.situation import Situation
from derive.records import replace


class FalseIndependence(Mistake):
    @abstractmethod
    def overlooks_path(self, claim: Independence, situation: Situation) -> bool:
        """Whether the mistake finds no active path between two sides that have one."""

    def rewrites(self, formula: Node, situation: Situation) -> Iterator[Rewrite]:
        if isinstance(formula, Independence) and formula.denied:
            path = situation.path(formula.left, formula.right, formula.given)
            if path and self.overlooks_path(formula, situation):
                claim = replace(formula, denied=False)
                yield Rewrite(self, claim, formula, claim, path=path)


class ColliderAsBlocking(FalseIndependence):
    def overlooks_path(self, claim: Independence, situation: Situation) -> bool:
        return not situation.path(claim.left, claim.right, claim.given, colliders_open=False)


class NoEdgeAsIndependent(FalseIndependence):
    def overlooks_path(self, claim: Independence, situation: Situation) -> bool:
        path = situation.path(claim.left, claim.right, claim.given, colliders_open=False)
        return path is not None and len(path.stops) > 2


COLLIDER_AS_BLOCKING = ColliderAsBlocking(
    "collider-as-blocking",
    "collider",
    "treats a collider as blocking though it or a descendant is observed",
)
NO_EDGE_AS_INDEPENDENT = NoEdgeAsIndependent(
    "no-edge-as-independent", "no edge", "takes variables with no edge between them for independent"
)
