"""Questions about factor graphs. Those about messages are shared with networks."""

from derive.solvers.bayes_net import propagation
from derive.solvers.factor_graph import weights

__all__ = ["propagation", "weights"]
