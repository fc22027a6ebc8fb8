"""From a statement's tokens to the expression tree, with the names of one model."""
