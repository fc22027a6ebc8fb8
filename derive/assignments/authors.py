"""Whose work a file is, by its path. Where the path leaves any doubt, a person must say."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from anyascii import anyascii
from msgspec import Struct

from derive.assignments.grading.students import canvas_id_in
from derive.assignments.key import Key, KeyVariant

# How Moodle, Blackboard and Brightspace name a download. The student chose only the `rest`.
_SITES = [
    re.compile(rf"(?:.*/)?{pattern}(?P<rest>.*)")
    for pattern in (
        r"(?P<who>[^/]+?)_\d+_assignsubmission_",
        r"[^/]*?_(?P<who>[^_/]+)_attempt_\d{4}-",
        r"\d+-\d+ - (?P<who>[^/]+?) ?- \w{3,} \d+, \d{4}",
    )
]
_CANVAS = re.compile(r"(?:.*/)?(?P<who>[^\W\d_]+)_(?:LATE_|late_)?(?P<id>\d+)_\d+_(?P<rest>.*)")
_YEAR = re.compile(r"(?:19|20)\d\d")
_DATE = re.compile(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d")
_PROBLEM = re.compile(r"(?:problem|question|exercise|p|q)\d*|\d\d?")
_ORDINARY = re.compile(
    r"(?:hw|homework|assignment|sheet|set|ps|pset|quiz|exam|lab|week|problem|question|exercise|part"
    r"|p|q|v|page|work|answer|solution|submission|final|late|copy|main|id|student)?s?(?:\d+[a-z]?)?"
)
_BEFORE_A_PARTNER = frozenset({"with", "w", "and", "partner", "partners", "collaborator", "thanks"})
_MOST_WORDS = 8  # in a name or an address
_MOST_LIKELY = 5
_SHORT_ID, _LONG_ID = 2, 5  # characters


class Authorship(Struct, frozen=True):
    variant: KeyVariant | None  # none if a person must say
    doubt: str = ""
    likely: tuple[str, ...] = ()  # students' IDs, the likeliest first


def authors_of(paths: Iterable[Path], key: Key) -> dict[Path, Authorship]:
    """Each path is relative to the folder of hand-ins."""
    students = _Class(key)
    return {path: students.author(path.with_suffix("").as_posix()) for path in paths}


class _Mention(Struct, frozen=True):
    """Words of a path that spell a student's ID, login, address or full name."""

    ids: frozenset[str]  # several, if they are namesakes
    phrase: Sequence[str]
    start: int
    end: int

    @property
    def text(self) -> str:
        return "".join(self.phrase[self.start : self.end])

    @property
    def beside(self) -> list[str]:
        return [*self.phrase[: self.start], *self.phrase[self.end :]]

    def is_inside(self, other: "_Mention") -> bool:
        """As Wei Li is in Wei Li Chen."""
        is_covered = other.start <= self.start and self.end <= other.end
        return other.phrase is self.phrase and is_covered and other.text != self.text


class _Class:
    def __init__(self, key: Key) -> None:
        self._key = key
        self._title_words = set(_words(f"{key.title} {key.course}"))
        self._by_name = _index((name, v) for v in key.variants for name in _rotations(v))
        self._by_id = _index((" ".join(_words(id)), v) for v in key.variants for id in _ids(v))
        self._by_name_word = _index((w, v) for v in key.variants for w in _words(v.name or ""))
        self._on_canvas = {canvas_id_in(v.identifiers): v.id for v in key.variants}

    def author(self, path: str) -> Authorship:
        if site := next(filter(None, (pattern.fullmatch(path) for pattern in _SITES)), None):
            ids = self._by_site(site["who"], site["rest"])
        elif (site := _CANVAS.fullmatch(path)) and not self._is_typed_by_hand(site["who"]):
            ids = self._by_canvas(site["who"], site["id"], site["rest"])
        else:
            ids = self._by_hand(path)
        if len(ids) == 1:
            return Authorship(self._key.variant(*ids))
        likely = self._likely(f"{site['who']}/{site['rest']}" if site else path)
        who = f"may point to {' or '.join(likely)}" if likely else "points to no student of the key"
        return Authorship(None, f"its name {who}. Rename it to the student's ID.", likely)

    def _by_site(self, who: str, rest: str) -> frozenset[str]:
        """The site knows who uploaded it. The student's own words only tell namesakes apart."""
        named, own = self._spelt(_words(who)), self._by_hand(rest)
        if named:
            return named if len(named) == 1 else named & own
        return frozenset(id for id in own if not self._key.variant(id).name)

    def _by_canvas(self, who: str, canvas_id: str, rest: str) -> frozenset[str]:
        if id := self._on_canvas.get(canvas_id):
            named = self._spelt(_words(who))
            return frozenset([id] if id in named or not named else [])
        # A student who has another number on Canvas is a namesake of this one.
        found = map(self._key.variant, self._by_site(who, rest))
        return frozenset(v.id for v in found if not canvas_id_in(v.identifiers))

    def _is_typed_by_hand(self, first_word: str) -> bool:
        """`hw_1041_2_final` and `lovelace_1041_2_final` only look like names from Canvas."""
        word = "".join(_words(first_word))
        is_part_of_a_name = word in self._by_name_word and word not in self._by_name
        return is_part_of_a_name or self._is_ordinary(word)

    def _by_hand(self, path: str) -> frozenset[str]:
        """The student whom every mention fits, if one is sure and nobody else is hinted at."""
        mentions, words = self._mentions(path), _words(path)
        ids = frozenset.intersection(*(m.ids for m in mentions)) if mentions else frozenset()
        if len(ids) != 1:
            return frozenset()
        variant = self._key.variant(*ids)
        own = {*_words(" ".join([variant.name or "", *_ids(variant)])), *_rotations(variant)}
        unknown = {word for word in words if word not in own and not self._is_ordinary(word)}
        hints_at_another = any(len(word) > 1 and word in self._by_name_word for word in unknown)
        is_sure = any(self._is_sure(mention, words, unknown) for mention in mentions)
        return ids if is_sure and not hints_at_another else frozenset()

    def _is_sure(self, mention: _Mention, words: Sequence[str], unknown: set[str]) -> bool:
        """`unknown` are the path's words that are neither ordinary nor the student's own."""
        text = mention.text
        if _BEFORE_A_PARTNER & unknown & set(words[: words.index(mention.phrase[mention.start])]):
            return False
        if _YEAR.fullmatch(text):
            return not unknown
        if text.isalpha():  # one more word may make it somebody else's name
            return unknown.isdisjoint(mention.beside)
        is_long = len(text) >= _LONG_ID and not _DATE.fullmatch(text)
        return is_long or not mention.start or unknown.isdisjoint(mention.beside)

    def _mentions(self, path: str) -> list[_Mention]:
        found = [
            mention
            for index, phrase in enumerate(map(_words, re.split("/| - ", path)))
            for mention in self._mentions_in(phrase)
            if not self._is_a_coincidence(mention, is_first=not (index or mention.start))
        ]
        return [m for m in found if not any(m.is_inside(other) for other in found)]

    def _mentions_in(self, phrase: Sequence[str]) -> Iterator[_Mention]:
        for start in range(len(phrase)):
            for end in range(start + 1, min(start + _MOST_WORDS, len(phrase)) + 1):
                if ids := self._spelt(phrase[start:end]):
                    yield _Mention(ids, phrase, start, end)

    def _is_a_coincidence(self, mention: _Mention, is_first: bool) -> bool:
        """A year, the course's number and the 2 of `problem-2` may each equal somebody's ID."""
        text = mention.text
        if len(text) <= _SHORT_ID:
            return not is_first
        is_common = _YEAR.fullmatch(text) or text in self._title_words
        is_alone = not mention.start and all(map(_PROBLEM.fullmatch, mention.beside[:1]))
        is_in_a_date = mention.beside[:1] and mention.beside[0].isdigit()
        return bool(is_common and (is_in_a_date or not is_alone))

    def _spelt(self, words: Sequence[str]) -> frozenset[str]:
        nobody = frozenset[str]()
        named = self._by_name.get("".join(words), nobody)
        return named | self._by_id.get(" ".join(words), nobody)

    def _is_ordinary(self, word: str) -> bool:
        return word in self._title_words or _ORDINARY.fullmatch(word) is not None

    def _likely(self, path: str) -> tuple[str, ...]:
        """Those who are mentioned, and then those with the most words of their name in it."""
        mentioned = [id for mention in self._mentions(path) for id in sorted(mention.ids)]
        hinted = Counter(id for w in _words(path) for id in sorted(self._by_name_word.get(w, ())))
        ranked = [*mentioned, *(id for id, _ in hinted.most_common(_MOST_LIKELY))]
        return tuple(dict.fromkeys(ranked))[:_MOST_LIKELY]


def _words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", anyascii(text).lower())


def _rotations(variant: KeyVariant) -> set[str]:
    """The letters of the name, begun at any of its words: Canvas writes `lovelaceada`."""
    words = _words(variant.name or "")
    return {"".join(words[start:] + words[:start]) for start in range(len(words))}


def _ids(variant: KeyVariant) -> set[str]:
    """No student knows the number that Canvas has for them."""
    return {variant.id} | set(variant.identifiers.values()) - {canvas_id_in(variant.identifiers)}


def _index(pairs: Iterable[tuple[str, KeyVariant]]) -> dict[str, frozenset[str]]:
    """A student on the roster comes before a dropped paper of the same name."""
    found = defaultdict(list)
    for spelling, variant in pairs:
        found[spelling].append(variant)
    return {
        spelling: frozenset(v.id for v in [v for v in variants if not v.dropped] or variants)
        for spelling, variants in found.items()
    }
