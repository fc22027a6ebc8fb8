"""What an expression is worth in a model, with the names that the work has defined."""
