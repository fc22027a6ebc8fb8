"""Hand derivations, read and judged against a model."""
