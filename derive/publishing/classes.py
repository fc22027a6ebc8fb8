"""Who is in a build, and how its key relates to the one that is already there."""

import warnings
from collections.abc import Collection, Iterable, Sequence
from difflib import SequenceMatcher, get_close_matches
from pathlib import Path

from derive.assignments.key import Key, KeyVariant
from derive.assignments.roster import Student, file_stem, loose_id, read_roster
from derive.errors import InputError, InputWarning, Location, suggestion
from derive.records import replace

MOST_VARIANTS = 10_000
_ONE_SLIP_AWAY = 0.75  # the likeness of two four-letter IDs that differ in one letter


def students_of(key: Key | None) -> list[Student]:
    """Those who have not dropped."""
    return [Student(v.id, v.name) for v in key.variants if not v.dropped] if key else []


def makeups_of(key: Key | None, besides: Sequence[Student]) -> list[Student]:
    """No list of the class need name them, and yet they have not dropped."""
    listed = {student.id for student in besides}
    variants = key.variants if key else []
    return [Student(v.id, v.name) for v in variants if v.makeup and v.id not in listed]


def whole_class(
    roster: Path | None, variants: int | None, versions: Sequence[str], earlier: Key | None
) -> list[Student]:
    """The roster, the versions, or 1 to N; with none of them, the class of the earlier build."""
    if versions:
        if roster is not None or variants is not None:
            raise InputError("versions take the place of a roster or a number of variants.")
        if "" in versions or len(set(versions)) < len(versions):
            raise InputError("name each version once, as in A,B.")
        return [Student(version, None) for version in versions]
    if roster is not None and variants is not None:
        raise InputError("give a roster or a number of variants, not both.")
    if roster is not None:
        return _with_earlier_ids(read_roster(roster), earlier)
    if variants is None:
        return students_of(earlier)
    return numbered(variants)


def _with_earlier_ids(students: list[Student], earlier: Key | None) -> list[Student]:
    """Whoever has a paper under another of their row's IDs keeps it, and so keeps that paper.

    The name must agree too, since a site's own number may be somebody else's ID.
    """
    names = {variant.id: variant.name for variant in earlier.variants} if earlier else {}

    def kept(student: Student) -> Student:
        cells = (student.id, *student.identifiers.values())
        ids = (id for cell in cells for id in (cell, f"#{cell}"))  # as Brightspace writes it
        old = next((id for id in ids if id in names and names[id] == student.name), student.id)
        return replace(student, id=old)

    renamed = [kept(student) for student in students]
    return renamed if len({student.id for student in renamed}) == len(students) else students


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
        if "," in id and id not in by_id:
            raise InputError(f"the class has no ID '{id}'. For several students, repeat --only.")
        if id not in by_id and (close := _mistyped(id, by_id)):
            message = (
                f"'{id}' is added as a new student, though the key has '{close}'. If you meant "
                "that one, build it too; the next build with the roster drops the other."
            )
            warnings.warn(message, InputWarning, stacklevel=1)
    return [by_id.get(id, Student(id, None)) for id in dict.fromkeys(only)]


def _mistyped(id: str, known: Collection[str]) -> str | None:
    """The ID that was perhaps meant. Where a class has 0041 and 0042, a new 0043 is no slip."""
    for close in get_close_matches(id, known, 1, _ONE_SLIP_AWAY):
        likeness = SequenceMatcher(None, close, id).ratio()
        if not get_close_matches(close, {*known} - {close}, 1, likeness):
            return close
    return None


def refuse_clashes(ids: Iterable[str]) -> None:
    """A student's files must not land on those of one from an earlier build."""
    seen: dict[str, str] = {}
    for id in ids:
        if (other := seen.setdefault(file_stem(id).casefold(), id)) != id:
            raise InputError(f"the IDs '{other}' and '{id}' would share a file name.")


def refuse_respelt_ids(earlier: Key, students: Iterable[Student], key: Path) -> None:
    """A spreadsheet that makes 41 of 0041 would give that student a second, different paper."""
    current = {loose_id(student.id): student.id for student in students_of(earlier)}
    known = {variant.id for variant in earlier.variants}
    for student in students:
        if student.id not in known and (old := current.get(loose_id(student.id))):
            raise InputError(
                f"it has the ID '{old}', and '{student.id}' would get a different paper. If they "
                "are one student, spell the ID as before; if not, add --force.",
                Location(str(key)),
            )


def warn_of_other_problems(earlier: Key, built: Sequence[KeyVariant]) -> None:
    """`--only` after an edit sets a few students other work than the rest have."""
    ids = {variant.id for variant in built}
    others = [v for v in earlier.variants if not v.dropped and v.id not in ids]
    if others and _outline(others[0]) != _outline(built[0]):
        message = (
            f"variant {built[0].id} has other problems or points than variant {others[0].id}, "
            "since the assignment has changed. Build without --only to make the class alike."
        )
        warnings.warn(message, InputWarning, stacklevel=1)


def _outline(variant: KeyVariant) -> list[object]:
    return [(problem.id, problem.worth) for problem in variant.problems]


def refuse_changed_answers(old: KeyVariant, new: KeyVariant, key: Path) -> None:
    asked = {part.label: (part.question, part.answer) for part in new.parts}
    for part in old.parts:
        if asked.get(part.label) != (part.question, part.answer):
            raise InputError(
                f"this build would change the answer to {part.label} of variant {old.id}. If those "
                "papers are handed out, build into another folder with -o; if not, add --force.",
                Location(str(key)),
            )
