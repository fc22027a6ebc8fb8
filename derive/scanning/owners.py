"""Whose each page is. A page that could be somebody else's goes to a person."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from itertools import groupby, pairwise

from derive.assignments.grading.record import Attachment, Placement, Stray
from derive.assignments.key import Key, KeyVariant
from derive.assignments.roster import Student, loose_id
from derive.assignments.scan_forms import ScanForm
from derive.records import replace
from derive.scanning.page_contents import PageContents, cutting, digits_in, reading_of
from derive.scanning.pile import Pile, ScannedPage

REPEATED = "the same picture as another page"
_AWAITS = "awaits a person"
_IN_ORDER = 0.8  # the share of a stack's pages that must follow on, for its order to be trusted
_MOST_LIKELY = 9


@dataclass(eq=False)
class ReadPage:
    """A scanned page, with what is known of it."""

    scan: ScannedPage
    whole: Attachment
    variant: KeyVariant | None = None  # this and the next two are what its code says
    form: ScanForm | None = None
    page: int = 0
    reading: PageContents | None = None  # none unless it is aligned
    student: str = ""
    rivals: list["ReadPage"] = field(default_factory=list)  # other scans, until a person chooses
    fate: str = ""  # why it does not count

    @property
    def digits(self) -> str:
        return digits_in(self.reading.digits) if self.reading else "?"

    @property
    def has_grid(self) -> bool:
        return bool(self.form and self.form.id_grid)

    def cutting(self, name: str) -> Attachment:
        return replace(self.whole, path=cutting(self.whole.path, name))


class Owners:
    """Gives each leaf its student, or else makes a stray of it."""

    def __init__(self, key: Key, pile: Pile, placements: Mapping[str, Placement]) -> None:
        self._placements = placements
        self._roster = _Roster(pile.roster)
        self.strays: dict[str, Stray] = {}
        papers = {v.codes.number: v for v in key.variants if v.codes}
        self.leaves = [_leaf(scan, pile, key, papers) for scan in pile.pages]
        inked = [leaf for leaf in self.leaves if leaf.scan.state != "blank"]
        known = [leaf for leaf in inked if leaf.variant and leaf.scan.state != "mixed"]
        for leaf in known:
            if leaf.variant and not leaf.has_grid:
                leaf.student = leaf.variant.id
        covers = [leaf for leaf in known if leaf.has_grid and leaf.page == 1]
        self._name_covers(covers)
        self._join_covers([leaf for leaf in known if leaf.has_grid], inked, covers)
        self._ask_for_the_unknown(inked, set(known))
        self._ask_for_the_doubled(inked)

    def _ask(
        self, leaf: ReadPage, cause: str, likely: Iterable[str], *pictures: Attachment, id: str = ""
    ) -> bool:
        """Whether a person has answered. Their answer then holds."""
        id, shown = id or leaf.scan.id, pictures or (leaf.whole,)
        hints = tuple(dict.fromkeys(filter(None, likely)))[:_MOST_LIKELY]
        asks_page = not leaf.variant or leaf.scan.state == "mixed"
        self.strays.setdefault(
            id, Stray(id, f"{leaf.scan.place}: {cause}", shown, hints, asks_page)
        )
        placement = self._placements.get(id)
        leaf.student = self._roster.spelt(placement.student) if placement else ""
        leaf.fate = "" if leaf.student else "set aside" if placement else _AWAITS
        if asks_page and placement and placement.page:
            leaf.page = placement.page
        return placement is not None

    def _name_covers(self, covers: Sequence[ReadPage]) -> None:
        """Two covers with one ID may be two students', one of whom slipped, so neither counts."""
        matches = {cover: self._roster.matching(cover.digits) for cover in covers}
        scans = defaultdict(set)
        for cover, ids in matches.items():
            scans[ids[0] if len(ids) == 1 else ""].add(cover.scan.id)
        for cover, ids in matches.items():
            digits = cover.digits
            if not digits.isdecimal():
                cause = f"the ID reads as '{digits}'." if digits else "the ID's circles are blank."
            elif len(ids) != 1:
                cause = f"the ID {digits} fits {'several' if ids else 'nobody'} on the roster."
            elif len(scans[ids[0]]) > 1:
                cause = f"another cover has the ID {digits} too."
            elif cover.scan.id in self._placements:
                cause = f"the ID reads as {digits}."
            else:
                cover.student = ids[0]
                continue
            name = cover.cutting("name") if cover.reading else cover.whole
            self._ask(cover, cause, ids + self._roster.near(digits), name)

    def _join_covers(
        self, leaves: Sequence[ReadPage], inked: Sequence[ReadPage], covers: Sequence[ReadPage]
    ) -> None:
        """A later page of a version goes by its last digits, and by its place in the stack."""
        behind: dict[ReadPage, ReadPage] = {}
        for _, stack in groupby(leaves, lambda leaf: leaf.scan.stack):
            behind |= _covers_by_order(list(stack))
        by_ending = defaultdict(list)
        for cover in covers:
            assert cover.form and cover.variant
            for ending in self._endings(cover):
                by_ending[cover.variant.id, ending].append(cover)

        def disagrees(leaf: ReadPage, cover: ReadPage) -> bool:
            is_clear = re.fullmatch(r"\d{3}", leaf.digits) and self._endings(cover)
            return bool(is_clear) and leaf.digits not in self._endings(cover)

        mixed = {cover for leaf, cover in behind.items() if disagrees(leaf, cover)}
        # A loose page may be that of a student whose cover is lost or in doubt.
        unseen = self._roster.ids - {cover.student for cover in covers}
        open_endings = {number[-3:] for id in unseen for number in self._roster.numbers(id)}
        joined = set()
        for leaf in (leaf for leaf in leaves if leaf.page > 1):
            assert leaf.variant
            before, alike = behind.get(leaf), by_ending.get((leaf.variant.id, leaf.digits), [])
            own = None
            # A cover in doubt has no digits to disagree with until a person has named it.
            if before and (before in alike or before not in mixed or before.fate == _AWAITS):
                own = before
            elif not before and len({cover.student or cover.scan.id for cover in alike}) == 1:
                own = None if alike[0].student and leaf.digits in open_endings else alike[0]
            if own and leaf.scan.id not in self._placements:
                leaf.student, leaf.fate = own.student, own.fate
                joined.add(leaf.scan.id)
            elif leaf.scan.id in joined:
                leaf.fate = REPEATED
            else:
                cause = f"neither its digits nor the order tell whose page {leaf.page} this is."
                likely = [cover.student for cover in alike] + self._roster.ending_in(leaf.digits)
                likely += (x.student for x in (before, *_neighbours(inked, leaf)) if x)
                self._ask(leaf, cause, likely)

    def _endings(self, cover: ReadPage) -> set[str]:
        """What the student would fill in at the top of a page."""
        ids = [cover.digits, *self._roster.numbers(cover.student)]
        return {id[-3:] for id in ids if re.fullmatch(r"\d{3}", id[-3:])}

    def _ask_for_the_unknown(self, inked: Sequence[ReadPage], known: set[ReadPage]) -> None:
        for leaf in (leaf for leaf in inked if leaf not in known):
            if leaf.scan.state == "mixed":
                cause = "it shows the codes of more than one page. Scan it again, flat and alone."
            elif leaf.scan.code:
                cause = "it is a page of another exam, or of another build of this one."
            else:
                cause = "it has no code that can be read. It may be a back, or a loose sheet."
            self._ask(leaf, cause, (each.student for each in _neighbours(inked, leaf)))

    def _ask_for_the_doubled(self, inked: Sequence[ReadPage]) -> None:
        """The first scan counts, and keeps its marks, until a person puts another in its place."""
        copies = defaultdict(list)
        for leaf in inked:
            if leaf.student and leaf.variant:
                copies[leaf.student, leaf.page].append(leaf)
        for (student, page), (first, *later) in copies.items():
            seen = {first.scan.id}
            for leaf in later:
                if leaf.scan.id in seen:
                    leaf.student, leaf.fate = "", REPEATED
                    continue
                seen.add(leaf.scan.id)
                cause = (
                    f"it is a second scan of {student}'s page {page}. Give it to them in place of "
                    f"the first ({first.scan.place}, shown below it), or set it aside."
                )
                if not self._ask(
                    leaf, cause, [student], leaf.whole, first.whole, id=f"{leaf.scan.id}-again"
                ):
                    first.rivals.append(leaf)
                elif leaf.student == student:
                    first.student, first.fate = "", f"replaced by {leaf.scan.place}"
                    if first.has_grid:  # its code does not say that it was theirs
                        cause = f"another scan has taken its place as {student}'s page {page}."
                        self._ask(first, cause, [], id=f"{first.scan.id}-replaced")
                    first = leaf


class _Roster:
    """Students by the digits of their IDs. With no roster, any ID is taken as it is."""

    def __init__(self, students: Sequence[Student]) -> None:
        self._numbers = {
            s.id: [n for id in (s.id, *s.identifiers.values()) if (n := _digits_of(id))]
            for s in students
        }
        self.ids = set(self._numbers)
        self._by_number = defaultdict(set)
        for id, numbers in self._numbers.items():
            for number in numbers:
                self._by_number[loose_id(number[-10:])].add(id)

    def numbers(self, id: str) -> list[str]:
        return self._numbers.get(id, [_digits_of(id)])

    def matching(self, digits: str) -> list[str]:
        if not digits.isdecimal():
            return []
        return sorted(self._by_number.get(loose_id(digits), ())) if self._numbers else [digits]

    def ending_in(self, digits: str) -> list[str]:
        return [id for id, each in self._numbers.items() if any(n[-3:] == digits for n in each)]

    def spelt(self, typed: str) -> str:
        """As the roster has it."""
        alike = self.matching(typed)
        return alike[0] if len(alike) == 1 and typed not in self._numbers else typed

    def near(self, digits: str) -> list[str]:
        close = get_close_matches(digits.lstrip("0"), self._by_number, _MOST_LIKELY, 0.7)
        return [id for number in close for id in sorted(self._by_number[number])]


def _digits_of(id: str) -> str:
    """A login such as ada7 is no student number."""
    digits = re.sub(r"\D", "", id)
    return digits if 2 * len(digits) > len(id) else ""


def _leaf(scan: ScannedPage, pile: Pile, key: Key, papers: Mapping[str, KeyVariant]) -> ReadPage:
    leaf = ReadPage(scan, Attachment(pile.picture(scan), "answer", scan.id))
    code = scan.code
    if scan.state == "blank":
        leaf.fate = "blank"
    elif code and code.number in papers and code.form in key.scan_forms:
        leaf.variant, leaf.form, leaf.page = (
            papers[code.number],
            key.scan_forms[code.form],
            code.page,
        )
        if scan.state == "aligned":
            leaf.reading = reading_of(leaf.whole.path, leaf.form, code.page)
    return leaf


def _neighbours(leaves: Sequence[ReadPage], leaf: ReadPage) -> list[ReadPage]:
    at = leaves.index(leaf)
    return [*leaves[max(0, at - 1) : at], *leaves[at + 1 : at + 2]]


def _covers_by_order(stack: list[ReadPage]) -> dict[ReadPage, ReadPage]:
    """The cover that each page lies behind, if the stack is in order from one end or the other."""
    stack = max(stack, stack[::-1], key=_share_in_order)
    if _share_in_order(stack) < _IN_ORDER:
        return {}
    behind: dict[ReadPage, ReadPage] = {}
    for run, following in pairwise([*_runs(stack), []]):
        cover = run[0]
        assert cover.form
        # A run that breaks off before a page that is no cover may have taken in a stranger's.
        is_closed = len(run) == cover.form.pages or not following or following[0].page == 1
        if cover.page == 1 and is_closed:
            behind |= dict.fromkeys(run[1:], cover)
    return behind


def _runs(stack: Sequence[ReadPage]) -> Iterator[list[ReadPage]]:
    """Pages of one version whose numbers rise."""
    run = [stack[0]]
    for before, leaf in pairwise(stack):
        if leaf.variant is not before.variant or leaf.page <= before.page:
            yield run
            run = []
        run.append(leaf)
    yield run


def _share_in_order(stack: Sequence[ReadPage]) -> float:
    """A stack in order starts with a cover, and has one after each last page."""

    def follows(before: ReadPage | None, leaf: ReadPage) -> bool:
        if before is None or (before.form and before.page == before.form.pages):
            return leaf.page == 1
        return leaf.variant is before.variant and leaf.page == before.page + 1

    return sum(map(follows, [None, *stack], stack)) / len(stack)
