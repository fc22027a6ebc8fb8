"""Problem types. The built-in ones load by path, exactly as an instructor's own do."""

import ast
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from traceback import extract_tb
from types import ModuleType

from derive.assignments.problems import Draw, Problem, Rejected
from derive.errors import InputError, Location, suggestion
from derive.reading.text import read_text
from derive.resources import bundled

_DEFINES_SAMPLE = re.compile(rb"^def sample\(", re.MULTILINE)


def problem_types(folder: Path | None = None) -> dict[str, Path]:
    """The types by name: built-in ones, and any in the folder, which come before those.

    A file counts only if it defines `sample`, so that other scripts there are never run.
    """
    files = sorted((bundled("problems") / "types").glob("*.py"))
    if folder is not None:
        own = (path for path in sorted(folder.glob("*.py")) if path.is_file())
        files += [path for path in own if _DEFINES_SAMPLE.search(path.read_bytes())]
    return {path.stem.replace("_", "-"): path.resolve() for path in files}


def find_type(name: str, folder: Path) -> Path:
    types = problem_types(folder)
    path = types.get(name.removesuffix(".py").replace("_", "-"))
    if path is None:
        raise InputError(f"there is no problem type '{name}'.{suggestion(name, types)}")
    return path


def description(path: Path) -> str:
    """The first line of a type's docstring, read without running the file."""
    with _blamed_on(path):
        return (ast.get_docstring(ast.parse(read_text(path))) or "").partition("\n")[0]


def sample(path: Path, draw: Draw) -> Problem:
    with _blamed_on(path):
        problem = _module(path, path.stat().st_mtime_ns).sample(draw)
    if not isinstance(problem, Problem) or not problem.parts:
        raise InputError("`sample` must return a Problem with a part in it.", Location(str(path)))
    return problem


@lru_cache(maxsize=256)
def _module(path: Path, version: int) -> ModuleType:
    """Runs the file once per version, and leaves no __pycache__ beside it."""
    module = ModuleType(f"derive_problem_type_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module  # dataclasses look for their module there
    exec(compile(read_text(path), path, "exec"), vars(module))  # noqa: S102
    return module


@contextmanager
def _blamed_on(path: Path) -> Iterator[None]:
    """An author's bug becomes a message with the line of their file."""
    try:
        yield
    except Rejected:
        raise
    except SyntaxError as error:
        location = Location(str(path), error.lineno)
        raise InputError(f"this is not valid Python: {error.msg}.", location) from None
    except Exception as error:
        lines = [f.lineno for f in extract_tb(error.__traceback__) if f.filename == str(path)]
        cause = str(error) if isinstance(error, InputError) else f"{type(error).__name__}: {error}"
        raise InputError(cause, Location(str(path), lines[-1] if lines else None)) from error
