"""Whether a step holds and, if it does not, why."""
