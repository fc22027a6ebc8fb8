"""A chain's communicating classes, each recurrent with its period, or transient."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from fractions import Fraction

from derive.answers.answer_values import Json
from derive.answers.fields import LINES
from derive.answers.kind import Form, Kind, Spelling
from derive.answers.shapes import mean
from derive.answers.stored import NotEmpty, braced
from derive.errors import InputError
from derive.exact.chance import Chance
from derive.records import replace

_CLASS = re.compile(r"\{([^{}]*)\}|\[([^\[\]]*)\]")
_NATURE = r"(?=:? (?:is |are )?(?:recurrent|transient|absorbing|closed|open))"
_IN_ROUND_BRACKETS = re.compile(rf"(?i)\(([^()]*)\){_NATURE}")
_BARE_STATES = re.compile(rf"(?im)(?:^|(?<=;)) ?(\w+(?:, ?\w+)*){_NATURE}")
_CLASS_NAME = re.compile(r"(?i)\b(?:class ?\d*|c_?\d+) ?[:=] ?(?=[{\[])")
_TRAIT = re.compile(
    r"(?P<transient>transient|not closed|not recurrent|open)|(?P<absorbing>absorbing)"
    r"|(?P<recurrent>(?:positive )?recurrent|closed|persistent)|(?P<aperiodic>aperiodic)"
    r"|(?:periodic\W*(?:with )?)?(?:period|d)(?: of| is)?[ =:]*(?P<period>\d{1,6})\b"
    r"|no period|periodic|\b(?:is|are|and|with|both|each|all|a|class(?:es)?|states?)\b|[\s,;:()=.-]"
)
_ADVICE = "write each class in braces, then recurrent or transient."


@dataclass(frozen=True)
class StateClass:
    states: list[str]
    recurrent: bool | None  # a student may leave this out, and the period
    period: int | None

    def __str__(self) -> str:
        nature = {True: " recurrent", False: " transient", None: ""}[self.recurrent]
        period = f", period {self.period}" if self.period and self.recurrent else ""
        return f"{braced(self.states)}{nature}{period}"


class ClassList(Kind[list[StateClass], list[StateClass]]):
    shape = NotEmpty[list[StateClass]]
    example = '[{"states": ["pink"], "recurrent": true, "period": 1}]'
    form = Form("classes", "{pink, teal} recurrent, period 2; {gray} transient")
    field = LINES
    least_room = 5
    room_follows_work = False

    def typed(self, spell: Spelling = str) -> str:
        return self.echo(self.value)

    def parse(self, text: str) -> list[StateClass]:
        text = _CLASS_NAME.sub("", text)
        if not _CLASS.search(text):
            text = _IN_ROUND_BRACKETS.sub(r"{\1}", text)
        if not _CLASS.search(text):
            text = _BARE_STATES.sub(r"{\1}", text)
        known = [state for each in self.value for state in each.states]
        found = list(_CLASS.finditer(text))
        if not found:
            raise InputError(_ADVICE)
        sets = [self.names.names((each[1] or each[2] or "").strip(), known) for each in found]
        ends = [0, *(at for each in found for at in each.span()), len(text)]
        between = [text[start:end] for start, end in zip(ends[::2], ends[1::2], strict=True)]
        words = _words_after(between) if not between[0].strip() else _words_before(between)
        return [_described(states, said) for states, said in zip(sets, words, strict=True)]

    def echo(self, entry: list[StateClass]) -> str:
        return "; ".join(map(str, entry))

    def grade(self, entry: list[StateClass]) -> Fraction:
        """A class earns for its states, its nature and, if it is recurrent, its period."""
        by_states = {frozenset(each.states): each for each in self.value}
        earned = Fraction()
        for given in entry:
            if right := by_states.pop(frozenset(given.states), None):
                period = [given.period == right.period] if right.recurrent else []
                earned += mean([True, given.recurrent == right.recurrent, *period])
        return earned / max(len(self.value), len(entry))

    def neighbours(self, chance: Chance) -> Iterator[Json]:
        wrong: list[Json] = []
        for index, each in enumerate(self.value):
            changed = [replace(each, recurrent=not each.recurrent, period=each.period or 1)]
            if each.recurrent:
                changed += [replace(each, period=n) for n in (1, 2, 3) if n != each.period]
            others = self.value[:index], self.value[index + 1 :]
            wrong += [[asdict(c) for c in (*others[0], one, *others[1])] for one in changed]
        yield from chance.shuffled(wrong)


def _words_after(between: Sequence[str]) -> list[str]:
    """In `{0}, {4} absorbing`, a class that only a comma follows shares the next one's words."""
    words = list(between[1:])
    for index in reversed(range(len(words) - 1)):
        if words[index].strip() in ("", ",", "and", ", and"):
            words[index] = words[index + 1]
    return words


def _words_before(between: Sequence[str]) -> Iterator[str]:
    """`recurrent: {a, b} (period 2), {d}; transient: {c}`: a heading holds up to the next."""
    groups: list[tuple[str, list[str]]] = [(between[0], [])]
    for after in between[1:]:
        found = re.fullmatch(r"(?s)(.*?)([a-zA-Z][a-zA-Z ]*:\s*)", after)
        groups[-1][1].append(found[1] if found else after)
        groups += [(found[2], [])] if found else []
    for heading, words in groups:
        last = words[-1] if words else ""
        if re.search(r"(?i)\b(?:both|each|all)\b", last):
            words = [f"{own} {last}" for own in words]
        yield from (f"{heading} {own}" for own in words)


def _described(states: list[str], words: str) -> StateClass:
    text = words.casefold()
    if _TRAIT.sub("", text):
        raise InputError(f"'{words.strip()}' should be like recurrent, period 2.")
    traits = [(found.lastgroup, found["period"]) for found in _TRAIT.finditer(text)]
    natures = {t != "transient" for t, _ in traits if t in ("transient", "recurrent", "absorbing")}
    periods = {int(n or 1) for t, n in traits if t in ("period", "aperiodic", "absorbing")}
    if len(natures) > 1 or len(periods) > 1:
        raise InputError(f"'{words.strip()}' says two things of one class.")
    return StateClass(states, next(iter(natures), None), next(iter(periods), None))
