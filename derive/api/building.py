"""Building an assignment, and auditing its draws."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from derive.api.showing import Engine, FilePath, one_of
from derive.assignments.audit import ProblemAudit, audit_problem
from derive.assignments.file import read_assignment
from derive.errors import InputError
from derive.publishing import builds
from derive.publishing.builds import Build
from derive.publishing.classes import numbered
from derive.publishing.workers import cores, run_all

__all__ = ["Build", "audit", "build"]


def build(
    assignment: FilePath,
    *,
    roster: FilePath | None = None,
    variants: int | None = None,
    only: str | int | Sequence[str | int] = (),
    output: FilePath | None = None,
    engine: Engine = "auto",
    jobs: int | None = None,
    force: bool = False,
    html: bool = False,
    verify: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Build:
    """Makes homework, solutions and a key from an assignment file, or reprints from a `key.json`.

    With `verify`, nothing is written unless the checker passes every step of the solutions.
    `progress` is called with the number of variants done and the number in all.
    """
    if jobs is not None and jobs < 1:
        raise InputError("the number of jobs must be at least 1.")
    order = builds.Order(
        Path(assignment),
        None if roster is None else Path(roster),
        variants,
        [str(only)] if isinstance(only, str | int) else [str(id) for id in only],
        None if output is None else Path(output),
        one_of(engine, Engine, "engine"),
        jobs,
        force,
        html,
        verify,
    )
    return builds.build(order, progress or (lambda done, total: None))


def audit(assignment: FilePath, *, variants: int = 300) -> list[ProblemAudit]:
    """For each problem, over many draws: distinct answers, the spread of work, and rejections."""
    read = read_assignment(Path(assignment))
    each = partial(audit_problem, read, draws=len(numbered(variants)))
    audits = {result.id: result for result in run_all(each, read.recipes, cores())}
    return [audits[recipe.id] for recipe in read.recipes]
