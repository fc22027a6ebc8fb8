"""Assignments as question pools for course sites: Moodle XML and Canvas QTI."""
