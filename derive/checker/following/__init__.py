"""Follows the work from top to bottom, keeping what each statement defines and establishes."""
