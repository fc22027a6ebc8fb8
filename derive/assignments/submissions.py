"""A folder of typed work: its files, and which problems each one works."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from derive.errors import InputError, Location

MOST_FILES = 5_000

# "## Problem 2", "\section*{Question 2: Sprinklers}", "**Exercise 2.**" or "Q2)".
_HEADING = re.compile(
    r"[ \t]*(?:\\noindent\s*)?(?:#+\s*|\\[a-z]+\*?\{|[*_]{1,2})*"
    r"(?:problem|question|exercise|q)[ .~#\\]*(\d+)(?!\d|\.\d)"
    r"(?=[ \t]*(?:$|[-–—:.()}*_\[]|[a-z]\b))",
    re.IGNORECASE,
)
_NUMBERED_HEADING = re.compile(r"[ \t]*(?:#+\s*|\\(?:sub)?section\*?\{)(\d+)(?!\d|\.\d)")
# "2a)", "**2(b)**" or "2.c:", in work whose problems have no headings of their own.
_NUMBERED_PART = re.compile(r"[ \t#*_]*(\d\d?)[ .]?(?:\([a-z]\)|[a-z][.):])(?![\w(]| *[-+/^=≈])")
_PROBLEM_IN_NAME = re.compile(r"(?<![a-z])(?:problem|question|exercise|p|q)[-_ ]?(\d+)(?!\d)")


class SubmittedSection(Struct, frozen=True):
    """The work on one problem. Other problems' lines are blank, so line numbers hold."""

    number: int
    text: str


def files_in(folder: Path, but: Path) -> list[Path]:
    """By their paths within the folder. Hidden files, and what a zip adds on macOS, are no work."""
    skipped = but.resolve()
    paths = [
        path.relative_to(folder)
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not path.resolve().is_relative_to(skipped)
    ]
    paths = [p for p in paths if not any(part.startswith((".", "__MACOSX")) for part in p.parts)]
    if not 0 < len(paths) <= MOST_FILES:
        cause = f"this folder has {len(paths):,} files; it may have from 1 to {MOST_FILES:,}."
        raise InputError(cause, Location(str(folder)))
    return paths


def sections_of(
    text: str, path: Path, problems: int, wanted: int | None
) -> Iterator[SubmittedSection]:
    """By the work's headings; without any, by the file's name, or else the one that is wanted."""
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    starts = _headings(lines, _HEADING) or _headings(lines, _NUMBERED_HEADING)
    starts = starts or _headings(lines, _NUMBERED_PART)
    if problems == 1:
        starts = {0: 1}  # whatever its headings number, it is not problems
    elif not starts:
        named = [*map(int, _PROBLEM_IN_NAME.findall(path.stem.lower()))]
        named = named or ([wanted] if wanted else [])
        if len(named) != 1:
            raise InputError("it has no heading such as 'Problem 2'. Say which with --problem.")
        starts = {0: named[0]}
    numbers = sorted(set(starts.values()))
    if unknown := [number for number in numbers if not 1 <= number <= problems]:
        raise InputError(f"it names problem {unknown[0]}, which the paper does not have.")
    if wanted and wanted not in numbers:
        raise InputError(f"it has no work on problem {wanted}.")
    owners: list[int | None] = []  # of each line; the preamble serves every problem
    for index in range(len(lines)):
        owners.append(starts.get(index, owners[-1] if owners else None))
    for number in [wanted] if wanted else numbers:
        kept = zip(lines, owners, strict=True)
        yield SubmittedSection(
            number, "\n".join(line * (owner in (number, None)) for line, owner in kept)
        )


def section_headed(text: str, number: int) -> str | None:
    """The work on one problem, if a heading such as `Problem 2` names it."""
    named = _headings(text.splitlines(), _HEADING).values()
    if number not in named:
        return None
    return next(sections_of(text, Path(), max(*named, 2), number)).text


def _headings(lines: Sequence[str], pattern: re.Pattern[str]) -> dict[int, int]:
    return {n: int(found[1]) for n, line in enumerate(lines) if (found := pattern.match(line))}
