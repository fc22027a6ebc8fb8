"""Whole builds: the documents for a class, and the folder that they land in."""
