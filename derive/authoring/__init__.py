"""What a problem type imports.

A problem type is one Python file. Its docstring's first line describes it, and its function
`sample(draw: Draw) -> Problem` makes one student's problem.
"""

from derive.assignments.problems import Draw, Part, Problem, Rejected
from derive.solvers.questions import quoted

__all__ = ["Draw", "Part", "Problem", "Rejected", "quoted"]
