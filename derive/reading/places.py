"""Where in a file a value came from, so that a message can point at it."""

import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

from msgspec import Struct

from derive.errors import InputError, InputWarning, Location
from derive.reading.text import read_text
from derive.records import replace

# A file's content: every scalar is the text that was typed, and an empty one is None.
Data: TypeAlias = "str | list[Data] | dict[str, Data] | None"
Keys: TypeAlias = tuple[str | int, ...]


class Place(Struct, frozen=True):
    """A value's position: its file, and the keys that lead to it."""

    file: str
    folder: Path = Path()  # where the files that it names are looked for
    lines: Mapping[Keys, int] = {}
    keys: Keys = ()
    elsewhere: Mapping[Keys, "Place"] = {}  # values from other files

    def at(self, *keys: str | int) -> "Place":
        for depth in range(1, len(keys) + 1) if self.elsewhere else ():
            if origin := self.elsewhere.get(self.keys + keys[:depth]):
                return origin.at(*keys[depth:])
        return replace(self, keys=self.keys + keys)

    @property
    def location(self) -> Location:
        """The value's line or, if it has none, the line of the nearest value around it."""
        prefixes = (self.keys[:length] for length in range(len(self.keys), -1, -1))
        return Location(self.file, next((self.lines[p] for p in prefixes if p in self.lines), None))

    def location_of(self, culprit: str) -> Location:
        """A text may run over many lines of its file. This is the first that holds the culprit."""
        start = self.location.line or 1
        lines = enumerate(read_text(Path(self.file)).split("\n")[start - 1 :], start)
        return Location(self.file, next((n for n, line in lines if culprit in line), start))

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.location)

    def warn(self, cause: str) -> None:
        warnings.warn(f"{self.location}: {cause}", InputWarning, stacklevel=2)

    @contextmanager
    def blamed(self, subject: str = "") -> Iterator[None]:
        """Gives this place, and a subject, to any error that has no place of its own."""
        try:
            yield
        except InputError as error:
            if error.location is not None:
                raise
            raise self.error(f"{subject}: {error.cause}" if subject else error.cause) from None
