"""Probabilities that are named and not worked out: `P(c | B, E)`, or `sum_b P(b | A) P(D | b)`."""

import re
from collections import Counter
from collections.abc import Iterator
from fractions import Fraction

from msgspec import Struct

from derive.answers.answer_values import Json
from derive.answers.kind import Form, Kind, Spelling
from derive.answers.stored import (
    loaded,
    misshapen,
)
from derive.answers.typed.punctuation import cleaned
from derive.errors import InputError
from derive.exact.chance import Chance

_EXAMPLE = "P(K1 | K2) P(K2)"
_SUM = re.compile(r"(?:sum|∑)_? ?(?:\{((?:[^{}]|\{[^{}]*\})+)\}|(\w'?)) ?")
_TERM = re.compile(r"(?:Pr|[Pp])\(([^()|]+)(?:\|([^()|]+))?\)[ ,;*]*")
_EVENT = re.compile(r"[-+¬~]?[^\W\d][\w:^'+-]*(?:=[\w+-]+)?")


class NamedTerm(Struct, frozen=True):
    events: tuple[str, ...]
    given: tuple[str, ...]

    def __str__(self) -> str:
        return f"P({' | '.join(', '.join(side) for side in (self.events, self.given) if side)})"

    @property
    def sides(self) -> tuple[frozenset[str], ...]:
        return tuple(frozenset(map(_bare, side)) for side in (self.events, self.given))


class TermProduct(Struct, frozen=True):
    """A product of terms, or a list of them, perhaps inside a sum."""

    summed: tuple[str, ...]
    terms: tuple[NamedTerm, ...]

    def __str__(self) -> str:
        opening = [f"sum_{{{', '.join(self.summed)}}}"] * bool(self.summed)
        return " ".join([*opening, *map(str, self.terms)])


def read_terms(text: str) -> TermProduct:
    rest, summed, terms = cleaned(text), list[str](), []
    while found := _SUM.match(rest):
        summed += _events(found[1] or found[2])
        rest = rest[found.end() :]
    while found := _TERM.match(rest):
        terms.append(NamedTerm(_events(found[1]), _events(found[2]) if found[2] else ()))
        rest = rest[found.end() :]
    if rest or not terms:
        raise InputError(f"it should be a probability or a product of them, like {_EXAMPLE}.")
    return TermProduct(tuple(summed), tuple(terms))


def _events(text: str) -> tuple[str, ...]:
    events = tuple(re.sub(r" *([-+=¬~]) *", r"\1", each.strip()) for each in text.split(","))
    if unclear := [event for event in events if not _EVENT.fullmatch(_bare(event))]:
        raise InputError(f"'{unclear[0]}' is no event.")
    return events


def _bare(event: str) -> str:
    return re.sub(r"[_{}]", "", event)


def _letters(events: frozenset[str]) -> set[str]:
    """What is left if `+c`, `c`, `C` and `C=true` are not told apart."""
    return {re.sub(r"^[-+¬~]|=.*", "", event).casefold() for event in events}


class NamedTerms(Kind[TermProduct, TermProduct]):
    form = Form("probabilities by name", _EXAMPLE)
    room_follows_work = False

    def load(self) -> TermProduct:
        try:
            return read_terms(loaded(str, self.stored, f'"{_EXAMPLE}"'))
        except InputError:
            raise misshapen(f'"{_EXAMPLE}"') from None

    def typed(self, spell: Spelling = str) -> str:
        return str(self.value)

    def read(self, text: str) -> TermProduct:
        """What stands before an equals sign is no label here, but a part of the answer."""
        return self.parse(re.sub(r"(?i)^\s*answer ?:", "", text))

    def parse(self, text: str) -> TermProduct:
        return read_terms(text)

    def grade(self, entry: TermProduct) -> Fraction:
        """Products that differ may still be equal, by the chain rule or by independence."""
        right = self.value
        same_sums = set(map(_bare, entry.summed)) == set(map(_bare, right.summed))
        ours, theirs = (Counter(term.sides for term in each.terms) for each in (right, entry))
        if same_sums and ours == theirs:
            return Fraction(1)
        if len(entry.terms) == len(right.terms) == 1 and not (entry.summed or right.summed):
            (events, given), (other_events, other_given) = (
                map(_letters, each.terms[0].sides) for each in (right, entry)
            )
            if events != other_events or (given != other_given and self.subject.model is None):
                return Fraction(0)
        raise InputError("it is not the key's expression, but may be equal to it.")

    def neighbours(self, chance: Chance) -> Iterator[Json]:
        first, *others = self.value.terms
        if first.given and not (others or self.value.summed):
            yield str(NamedTerm(first.given, first.events))
            yield str(NamedTerm(first.events + first.given, ()))

    def as_choice(self, spell: Spelling) -> str:
        return "$" + self.typed().replace("sum_", r"\sum_").replace("|", r"\mid") + "$"
