"""Blocks as text: one writer for each kind of page or screen."""
