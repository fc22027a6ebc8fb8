"""Which part of a problem each statement belongs to, by its label or by the order of the work."""

from collections.abc import Sequence
from string import digits

from derive.checker.reading.headings import cited_parts, part_labels
from derive.checker.reading.line_numbers import Lines
from derive.checker.reading.statements import Statement
from derive.checker.report import CheckedAnswer
from derive.records import replace
from derive.solvers.meanings import Task


class WorkOutline:
    """`tasks` ends in one with no question if the work has a part that is not being checked."""

    def __init__(self, tasks: Sequence[Task], lines: Lines) -> None:
        self._lines = lines
        self._letters = [task.label.lstrip(digits) for task in tasks]
        self._labels = part_labels(lines.text) if all(self._letters) else {}
        has_other = not set(self._labels.values()) <= set(self._letters)
        self._count = len(tasks)
        self.tasks = [*tasks, *[Task(tasks[0].model, tasks[0].given)] * has_other]

    def parts_at(self, line: int) -> range:
        """The labelled part, and any after it whose labels the student has left out."""
        letter = next((self._labels[n] for n in reversed(self._labels) if n <= line), None)
        if letter is None:
            return range(self._count)
        if letter not in self._letters:
            return range(self._count, self._count + 1)
        first, labelled = self._letters.index(letter), set(self._labels.values()) - {letter}
        later = (n for n in range(first + 1, self._count) if self._letters[n] in labelled)
        return range(first, next(later, self._count))

    def scoped(self, statement: Statement) -> Statement:
        """A sentence on the line before a formula may cite a part, too."""
        line = self._lines.of(statement.start)
        cited = cited_parts("\n".join(self._lines.texts[max(line - 2, 0) : line]))
        numbers = (n for n, letter in enumerate(self._letters) if letter in cited)
        return replace(statement, parts=self.parts_at(line), cited=frozenset(numbers))

    def owner(self, line: int, judged_in: int, answers: Sequence[CheckedAnswer]) -> str:
        """A step that would hold in any part belongs to the first whose answer is yet to come."""
        own = self.parts_at(line)
        ends = {a.label: a.line for a in answers if a.line}
        later = [n for n in own if n >= judged_in or judged_in not in own]
        waiting = (n for n in later if ends.get(self.tasks[n].label, 0) >= line)
        passed = [n for n in later if self.tasks[n].label in ends]
        return self.tasks[next(waiting, passed[-1] if passed else later[0])].label
