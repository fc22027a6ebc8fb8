"""The one error that users see, and help with wording it."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches

_MOST_CHOICES_LISTED = 12


@dataclass(frozen=True)
class Location:
    """A file and, where it is known, a line counted from 1."""

    file: str
    line: int | None = None

    def __str__(self) -> str:
        return self.file if self.line is None else f"{self.file}, line {self.line}"


class InputError(ValueError):
    """Input that derive cannot use. The message names the place and the cause."""

    def __init__(self, cause: str, location: Location | None = None) -> None:
        super().__init__(cause, location)
        self.cause = cause
        self.location = location

    def __str__(self) -> str:
        return self.cause if self.location is None else f"{self.location}: {self.cause}"


class InputWarning(UserWarning):
    """Input that was usable, but perhaps not what its author meant."""


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence to append to an error: the closest choice, or else the choices."""
    by_lower_case = {choice.lower(): choice for choice in choices}
    if close := get_close_matches(word.lower(), by_lower_case, n=1):
        return f" Did you mean '{by_lower_case[close[0]]}'?"
    names = list(by_lower_case.values())
    if not names:
        return ""
    more = ", …" if len(names) > _MOST_CHOICES_LISTED else "."
    return f" Choose from: {', '.join(names[:_MOST_CHOICES_LISTED])}{more}"
