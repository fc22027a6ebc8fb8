"""Who is in a build, and how its key relates to the one that is already there."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from derive.assignments.key import Key, KeyVariant
from derive.assignments.roster import Student, file_stem, read_roster
from derive.errors import InputError, Location, suggestion

MOST_VARIANTS = 10_000


def students_of(key: Key | None) -> list[Student]:
    """Those who have not dropped."""
    return [Student(v.id, v.name) for v in key.variants if not v.dropped] if key else []


def whole_class(roster: Path | None, variants: int | None, earlier: Key | None) -> list[Student]:
    """The roster, or 1 to N; with neither, the class of the earlier build."""
    if roster is not None and variants is not None:
        raise InputError("give a roster or a number of variants, not both.")
    if roster is not None:
        return read_roster(roster)
    if variants is None:
        return students_of(earlier)
    return numbered(variants)


def numbered(variants: int) -> list[Student]:
    if not 1 <= variants <= MOST_VARIANTS:
        raise InputError(f"the number of variants must be from 1 to {MOST_VARIANTS:,}.")
    return [Student(str(number), None) for number in range(1, variants + 1)]


def chosen(only: Sequence[str], known: Sequence[Student], listed_in: str | None) -> list[Student]:
    """The students of `--only`. If nothing lists the class, an unknown ID is a new student."""
    by_id = {student.id: student for student in known}
    for id in only:
        if not id.strip() or (listed_in and id not in by_id):
            raise InputError(f"{listed_in or 'the class'} has no ID '{id}'.{suggestion(id, by_id)}")
    return [by_id.get(id, Student(id, None)) for id in dict.fromkeys(only)]


def refuse_clashes(ids: Iterable[str]) -> None:
    """A student's files must not land on those of one from an earlier build."""
    seen: dict[str, str] = {}
    for id in ids:
        if (other := seen.setdefault(file_stem(id).casefold(), id)) != id:
            raise InputError(f"the IDs '{other}' and '{id}' would share a file name.")


def refuse_changed_answers(old: KeyVariant, new: KeyVariant, key: Path) -> None:
    asked = {part.label: (part.question, part.answer) for part in new.parts}
    for part in old.parts:
        if asked.get(part.label) != (part.question, part.answer):
            raise InputError(
                f"this build would change the answer to {part.label} of variant {old.id}. If those "
                "papers are handed out, build into another folder with -o; if not, add --force.",
                Location(str(key)),
            )
