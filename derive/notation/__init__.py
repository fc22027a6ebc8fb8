"""Expressions as they are written: the notations, and one printer for each target."""
