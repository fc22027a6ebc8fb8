"""Drawn problems of the built-in types. Several tests look at the same ones."""

from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from derive.assignments.drawing import Drawer
from derive.assignments.file import read_assignment

DIFFICULTIES = ("easy", "medium", "hard")


@cache
def drawn(name, difficulty, seed):
    with TemporaryDirectory() as folder:
        path = Path(folder, "hw.yaml")
        path.write_text(f"problems: [{{type: {name}, difficulty: {difficulty}}}]")
        return Drawer(read_assignment(path)).variant(str(seed))[0]
