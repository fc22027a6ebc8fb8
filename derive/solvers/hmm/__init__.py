"""Questions about HMMs: all those about chains, and the values inside the three recursions."""

from derive.solvers import markov_chain
from derive.solvers.hmm import recursions

__all__ = ["markov_chain", "recursions"]
