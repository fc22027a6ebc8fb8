"""Bayesian networks."""

from derive.models.bayes_net.file import File, read
from derive.models.bayes_net.network import Network

__all__ = ["File", "Network", "read"]
