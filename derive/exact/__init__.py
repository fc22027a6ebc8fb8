"""Exact values and the expression tree that everything else shares."""
