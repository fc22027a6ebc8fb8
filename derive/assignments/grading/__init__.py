"""Marking students' typed answers against a key."""
