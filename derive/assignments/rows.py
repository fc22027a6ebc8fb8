"""A table of statements that share their choices, as a part for each statement.

Choices that were pasted with their letters lose them here too.

- text: Choose one for each.
  choices: [Always, Sometimes, Never]
  answer: {A chain has a limit.: B, A row sums to 1.: A}
"""

from decimal import Decimal

from derive.assignments.choices import as_typed, without_letters
from derive.reading.places import Data, Keys, Place
from derive.records import replace

_VERDICTS = ("true", "false", "yes", "no")


def with_rows_as_parts(file: Data, place: Place) -> tuple[Data, Place]:
    """An assignment file's content, and its lines under their new keys.

    Whatever has another shape stays as it is, for validation to report.
    """
    if not isinstance(file, dict) or not isinstance(problems := file.get("problems"), list):
        return file, place
    lines, new = dict(place.lines), []
    for number, problem in enumerate(problems):
        if isinstance(problem, dict) and isinstance(parts := problem.get("parts"), list):
            rows = [(index, row) for index, part in enumerate(parts) for row in _rows(part)]
            if len(rows) > len(parts):
                lines = _renumbered(lines, ("problems", number, "parts"), [n for n, _ in rows])
            problem = problem | {"parts": [row for _, row in rows]}
        new.append(problem)
    return file | {"problems": new}, replace(place, lines=lines)


def _rows(part: Data) -> list[Data]:
    if not isinstance(part, dict):
        return [part]
    choices = part.get("choices")
    if isinstance(choices, list) and all(isinstance(choice, str) for choice in choices):
        part = part | {"choices": [*without_letters([*map(str, choices)])]}
    if not isinstance(answers := part.get("answer"), dict):
        return [part]
    are_verdicts = all(str(answer).lower() in _VERDICTS for answer in answers.values())
    if not answers or not (are_verdicts or isinstance(choices, list)):
        return [part]
    rows: list[dict[str, Data]] = [
        {"shuffle": "false"} | part | {"text": statement, "answer": answer}
        for statement, answer in answers.items()
    ]
    if isinstance(part.get("text"), str):
        rows[0]["text"] = f"{part['text']}\n\n{as_typed(next(iter(answers)))}"
    for index, row in enumerate(rows):
        once = ["hint", "shade"] * (index > 0) + ["solution", "rubric"] * (row is not rows[-1])
        for key in once:
            row.pop(key, None)
    for row, share in zip(rows, _shares(part.get("points"), len(rows)), strict=False):
        row["points"] = share
    return [*rows]


def _shares(points: Data, count: int) -> list[str]:
    """In hundredths, with what is left over for the last."""
    if not (isinstance(points, str) and points.replace(".", "", 1).isdecimal()):
        return []
    each = Decimal(points[:20]) * 100 // count / 100
    return [str(each)] * (count - 1) + [str(Decimal(points) - each * (count - 1))]


def _renumbered(lines: dict[Keys, int], parts: Keys, origins: list[int]) -> dict[Keys, int]:
    """`origins` has, for each new part, the number of the part that it came from."""
    depth = len(parts)
    inside = {keys: line for keys, line in lines.items() if keys[:depth] == parts and keys[depth:]}
    return {keys: line for keys, line in lines.items() if keys not in inside} | {
        (*parts, new, *keys[depth + 1 :]): line
        for new, old in enumerate(origins)
        for keys, line in inside.items()
        if keys[depth] == old
    }
