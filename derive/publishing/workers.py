"""Runs batches on every core, and stops them all at once."""

import os
import warnings
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import as_completed
from typing import TypeVar

from derive.errors import InputWarning
from derive.publishing.folders import interrupts_ignored

_Task = TypeVar("_Task")
_Result = TypeVar("_Result")


def cores() -> int:
    available = getattr(os, "sched_getaffinity", None)
    return len(available(0)) if available else os.cpu_count() or 1


def run_all(
    function: Callable[[_Task], _Result], tasks: Sequence[_Task], jobs: int
) -> Generator[_Result, None, None]:
    """Each task's result, as soon as it is done. Close the iterator to stop the rest."""
    if jobs == 1 or len(tasks) <= 1:
        yield from map(function, tasks)
        return
    # Unlike multiprocessing, loky neither forks Typst's threads nor runs the caller's script again.
    from loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(min(jobs, len(tasks)))
    try:
        with interrupts_ignored():  # workers inherit this, so Ctrl-C reaches only this process
            futures = [pool.submit(_noting_warnings, function, task) for task in tasks]
        for future in as_completed(futures):
            result, messages = future.result()
            for message in messages:
                warnings.warn(message, InputWarning, stacklevel=1)
            yield result
    finally:
        with interrupts_ignored():
            pool.shutdown(kill_workers=True)


def _noting_warnings(
    function: Callable[[_Task], _Result], task: _Task
) -> tuple[_Result, list[str]]:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", InputWarning)
        result = function(task)
    return result, [str(note.message) for note in caught if note.category is InputWarning]
