"""An assignment's problems with their ids, and with those that it takes `from` other files.

A problem that is taken keeps the places of its keys, so its paths and its errors lead to the file
that it was written in.
"""

from collections import Counter
from pathlib import Path
from typing import NamedTuple, TypeAlias

from msgspec import Struct

from derive.assignments.rows import with_rows_as_parts
from derive.assignments.sections import FILE_WIDE
from derive.errors import Faults, InputError, suggestion
from derive.reading.places import Data, Keys, Place
from derive.reading.yaml_files import read_yaml
from derive.records import replace

LONGEST_CHAIN = 20  # of files that each take a problem from the next

# Each key of a problem, with its value and where that was written.
_Placed: TypeAlias = dict[str, tuple[Data, Place]]


class _Link(NamedTuple):
    path: Path
    id: str


class _File(Struct, frozen=True):
    content: dict[str, Data]
    place: Place
    problems: list[Data]

    @property
    def ids(self) -> list[str]:
        """By default a problem's type or model, and which occurrence of that it is."""
        seen: Counter[str] = Counter()
        ids = []
        for problem in (each if isinstance(each, dict) else {} for each in self.problems):
            stem = "" if problem.get("from") else _stem(problem)
            seen[stem] += 1
            default = stem if seen[stem] == 1 or not stem else f"{stem}-{seen[stem]}"
            ids.append(str(problem.get("as") or problem.get("id") or default))
        return ids


class WholeFile:
    """`content` has every problem written out. A wrong shape stays, for validation to report."""

    def __init__(self, path: Path) -> None:
        self._files: dict[Path, _File | None] = {}
        self.content, self.place = with_rows_as_parts(*read_yaml(path))
        self.ids: list[str] = []
        self.preambles: dict[str, tuple[str, Place]] = {}  # of the other files, by file
        if own := _as_file(self.content, self.place):
            self.ids = own.ids
            self._write_out(own)

    def _write_out(self, own: _File) -> None:
        faults, problems, places = Faults(), [*own.problems], dict[Keys, Place]()
        for index, problem in enumerate(own.problems):
            if not isinstance(problem, dict) or not (problem.get("from") or problem.get("as")):
                continue
            with faults.gathered():
                keys = self._problem(own, index, ())
                problems[index] = {key: value for key, (value, _) in keys.items()}
                places |= {("problems", index, key): place for key, (_, place) in keys.items()}
        faults.raise_any()
        self.content = own.content | {"problems": problems}
        self.place = replace(own.place, elsewhere=places)

    def _problem(self, file: _File, index: int, chain: tuple[_Link, ...]) -> _Placed:
        problem, here = file.problems[index], file.place.at("problems", index)
        written = problem if isinstance(problem, dict) else {}
        own = {key: (value, here.at(key)) for key, value in written.items()}
        name, id = written.get("from"), written.get("id")
        if name is None:
            if written.get("as"):
                raise here.at("as").error("'as' goes with 'from'. Name this problem with 'id'.")
            return own
        if not isinstance(name, str):
            raise here.at("from").error("'from' should be the name of one assignment file.")
        other = self._read(file.place.folder / name, here.at("from"))
        if not isinstance(id, str) or id not in other.ids:
            cause = f"{name} has no problem '{id}'" if id else f"'id' must name a problem of {name}"
            raise here.at("id").error(f"{cause}.{suggestion(str(id or ''), other.ids)}")
        if other.ids.count(id) > 1:
            raise here.at("id").error(f"{name} has {other.ids.count(id)} problems called '{id}'.")
        link = _Link(Path(other.place.file).resolve(), id)
        if link in chain or len(chain) == LONGEST_CHAIN:
            route = " → ".join(each.path.name for each in (*chain, link))
            end = (
                "goes round in a circle" if link in chain else f"passes over {LONGEST_CHAIN} files"
            )
            raise here.at("from").error(f"taking the problem '{id}' {end}: {route}.")
        settings = {
            key: (other.content[key], other.place.at(key))
            for key in FILE_WIDE
            if other.content.get(key) is not None and file.content.get(key) is None
        }
        taken = self._problem(other, other.ids.index(id), (*chain, link))
        merged = settings | {key: each for key, each in taken.items() if each[0] is not None} | own
        merged["id"] = own["as" if written.get("as") else "id"]
        return {key: each for key, each in merged.items() if key not in ("from", "as")}

    def _read(self, path: Path, asked_at: Place) -> _File:
        if path not in self._files:
            try:
                self._files[path] = _as_file(*with_rows_as_parts(*read_yaml(path)))
            except InputError as error:
                if error.location and error.location.line:
                    raise
                raise asked_at.error(f"{path}: {error.cause}") from None
        if (file := self._files[path]) is None:
            raise asked_at.error(f"{path} is no assignment: it has no list of 'problems'.")
        if isinstance(preamble := file.content.get("preamble"), str):
            self.preambles[file.place.file] = preamble, file.place.at("preamble")
        return file


def _as_file(content: Data, place: Place) -> _File | None:
    if isinstance(content, dict) and isinstance(problems := content.get("problems"), list):
        return _File(content, place, problems)
    return None


def _stem(problem: dict[str, Data]) -> str:
    model = problem.get("model")
    if isinstance(model, dict):
        return str(model.get("kind"))
    return str(problem.get("type") or (Path(str(model)).stem if model else "problem"))
