"""Questions about Bayesian networks. Importing a module registers its solvers."""

from derive.solvers.bayes_net import factorization, probability, threshold

__all__ = ["factorization", "probability", "threshold"]
