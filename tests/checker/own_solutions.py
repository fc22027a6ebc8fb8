"""derive's own worked solutions, as printed and with an error planted, before the checker.

`benchmarks/self_check.py` runs the same trials over many seeds.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from ruamel.yaml import YAML

from derive.assignments.attempts import Solved
from derive.assignments.drawing import Drawer
from derive.assignments.file import read_assignment
from derive.notation.styles import Style
from derive.publishing.verifying import PartWorking, workings
from derive.records import replace
from derive.rendering.papers import ProblemPages
from tests.checker.planting import Planted, plant

READY = YAML(typ="base").load(Path(__file__).with_name("ready.yaml"))


@cache
def ready(model):
    """The model with all its typical questions, as one problem."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "hw.yaml")
        path.write_text(json.dumps({"problems": [{"model": model, "parts": READY[model]}]}))
        return Drawer(read_assignment(path)).variant("1")[0]


@dataclass(frozen=True)
class Trial:
    """One part's solution in one notation."""

    name: str
    working: PartWorking
    style: str
    paper: str

    def complaints(self) -> list[str]:
        """Each step of the true solution that does not pass."""
        return [self._described(self.working, step) for step in self.working.faults]

    def planted(self) -> Planted | None:
        return plant(self.working, self.style, self.paper, Random(self.name))

    def misjudged(self, planted: Planted) -> list[str]:
        """Nothing if the planted step is marked wrong, and no other is marked at all."""
        faults = planted.working.faults
        if [(step.line, step.verdict) for step in faults] == [(planted.line, "wrong")]:
            return []
        line = planted.working.line(planted.line)
        heading = f"{self.name}: {planted.kind} on line {planted.line}\n  {line}"
        return [heading, *(self._described(planted.working, step) for step in faults)]

    def _described(self, working, step):
        place = f"{self.name}, line {step.line}"
        return f"{place}: {step.verdict}. {step.message}\n  {working.line(step.line)}"


def trials(name: str, solved: Solved, styles: Iterator[Style], paper: str) -> Iterator[Trial]:
    """Each worked part takes the next of the styles."""
    for part, derivation in zip(solved.record.parts, solved.derivations, strict=True):
        if derivation or part.statements:
            record, style = solved.record.model_copy(update={"parts": [part]}), next(styles)
            pages = ProblemPages(replace(solved, record=record, derivations=(derivation,)), style)
            for working in workings(pages, paper):
                yield Trial(f"{name} {style} {part.label} {part.question}", working, style, paper)
