"""Events of a process, which people write with any letter for a variable and often with no time."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, TypeAlias

from msgspec import Struct

from derive.checker.names.events import UnknownEventError
from derive.checker.names.interpretation import Candidate, Name
from derive.checker.names.phrases import events_for_phrase, opposite
from derive.checker.nodes import Indexed
from derive.checker.parsing.items import negated, unwrapped
from derive.checker.parsing.vocabulary import Binding, Scope, Vocabulary
from derive.exact.events import Event, Variable
from derive.models.naming import find_state
from derive.records import replace
from derive.solvers.meanings import Support
from derive.typed_math.symbols import spelling

Role: TypeAlias = Literal[0, 1]  # a place in `Process.variables_at`: the state, or the observation

_TIMED = re.compile(r"(\D+?)[ _^]*[{(\[]*(\d{1,5})(?::(\d{1,5}))?[})\]]*")
_BETWEEN = re.compile(r"\s*(?:-+>|[→⟶⇒,;]|(?<=\w)-(?=\w)|\bthen\b)\s*|\s+")
_BEFORE_THE_START = re.compile(r"(?i)<?(s|start|begin|init(ial)?|bos)>?|[∅πsq]_?\{?0?\}?")
_RELATIVE_TIMES = {
    r"day after( tomorrow)?|in (two|2) days": 2,
    r"tomorrow|next( day| state)?": 1,
    r"today|now|current(ly)?( state)?": 0,
    r"yesterday|prev(ious)?( day| state)?": -1,
}
_LETTERS: tuple[str, str] = ("q s z h x w i state", "o e y v x w obs")
_FREE_INDEX = re.compile(r"(?:[sSqv]_?\{?)?([ijklsxy]'*)\}?")


class Mention(Struct, frozen=True):
    """A state or an observation. With `is_relative`, its time counts from "today"."""

    role: Role
    state: str | None
    time: int | None = None
    is_relative: bool = False
    index: Variable | None = None  # stands for each state in turn
    is_bound: bool = False


class TimedEvents:
    def __init__(self, vocabulary: Vocabulary) -> None:
        assert vocabulary.process
        self._names, self._process = vocabulary, vocabulary.process
        self._kinds = self._process.variables_at(self._process.start)

    def mentions(self, name: str, value: str | None, scope: Scope, role: Role) -> list[Mention]:
        """One item inside P(…). `role` is the likelier one for a name that fits both."""
        timed = _TIMED.fullmatch(name)
        if value is None:
            found = self._listed(name, scope, role) or self._lettered(name)
            is_all = self._names.labels.has_observations and self._names.events.is_for_observations(
                name
            )
            return found or ([] if is_all else self._in_words(name)) or self._all_observations(name)
        letter = timed[1] if timed else name
        found = self._listed(unwrapped(value), scope, self._likelier_role(letter), numbered=True)
        if not found:
            raise UnknownEventError(value)
        if timed:
            return [replace(m, time=int(timed[2]) + n) for n, m in enumerate(found)]
        offset = _relative_time(name)
        return found if offset is None else [replace(found[0], time=offset, is_relative=True)]

    def is_start(self, name: str) -> bool:
        """Whether this is the `start` of `P(hot | start)`."""
        is_state = any(find_state(kind, name) for kind in self._kinds)
        return not is_state and bool(_BEFORE_THE_START.fullmatch(name)) and name not in "sSq"

    def _likelier_role(self, letter: str) -> Role:
        own = [kind.name.rstrip("0123456789").lower() for kind in self._kinds]
        is_observation = letter.lower() in (*own[1:], *"oeyv") and letter.lower() != own[0]
        return 1 if is_observation and own[1:] else 0

    def _listed(self, text: str, scope: Scope, role: Role, numbered: bool = False) -> list[Mention]:
        """`rain`, `hot hot cold`, `a → b` or `HHT`."""
        for parts in ([text], _BETWEEN.split(text), re.findall(r"\D\d*|\d", text), list(text)):
            for roles in ([role], [1 - role], [role, 1 - role]) if len(parts) < 200 else ():
                found = [self._single(part, scope, roles, numbered) for part in parts]
                if parts and all(found):
                    return list(filter(None, found))
        return []

    def _single(
        self, text: str, scope: Scope, roles: Sequence[int], numbered: bool
    ) -> Mention | None:
        text, index = unwrapped(text.strip()), _FREE_INDEX.fullmatch(text)
        binding = scope.get(spelling(text)) or (scope.get(index[1]) if index else None)
        for role in (r for r in roles if r < len(self._kinds)):
            kind, mention = self._kinds[role], Mention(1 if role else 0, None)
            if binding and (found := self._bound(binding, kind, mention)):
                return found
            is_exact = any(find_state(other, text) for other in self._kinds if other != kind)
            if find_state(kind, text) or not is_exact:
                if state := self._names.labels.state(text, kind, by_number=numbered):
                    return replace(mention, state=state)
                if (inner := negated(text)) and (
                    state := self._names.chain_state(inner, kind.states)
                ):
                    other = opposite(Event(kind, state))
                    return replace(mention, state=other.state) if other else None
                if index and not binding and (numbered or text in "ij"):
                    return replace(mention, index=Variable(index[1], kind.states))
        return None

    def _bound(self, binding: Binding, kind: Variable, mention: Mention) -> Mention | None:
        if binding.ranging is None:
            state = self._names.labels.state(binding.state or "", kind)
            return replace(mention, state=state) if state else None
        fits = set(binding.ranging.states) <= set(kind.states)
        return replace(mention, index=binding.ranging, is_bound=True) if fits else None

    def _lettered(self, name: str) -> list[Mention]:
        """`q_2`, `o_{1:3}`, `o_1 o_2`, `sun_2`, or `S_2` for the second state."""
        parts = re.findall(r"[^\W\d_]+_?\{?\d+\}?", name)
        if len(parts) > 1 and spelling("".join(parts)) == spelling(name):
            return [mention for part in parts for mention in self._lettered(part)]
        timed = _TIMED.fullmatch(name)
        if timed is None:
            return []
        letter, first, last = timed[1], int(timed[2]), int(timed[3] or timed[2])
        candidates = list(self._meanings_of_letter(letter, first, is_run=bool(timed[3])))
        meaning = self._names.interpretation.choose(Name("variable", letter), candidates)
        if meaning is None or last - first > 10_000:
            return []
        if meaning.time is None:
            return [
                replace(meaning, state=self._names.labels.state(name, self._kinds[meaning.role]))
            ]
        return [self._as_seen(replace(meaning, time=time)) for time in range(first, last + 1)]

    def _meanings_of_letter(self, letter: str, number: int, is_run: bool) -> Iterator[Candidate]:
        for role, kind in enumerate(self._kinds):
            mention, noun = Mention(1 if role else 0, None, 0), ("state", "observation")[role]
            usual = _LETTERS[role].split()
            is_own = letter.lower() == kind.name.rstrip("0123456789").lower()
            if state := self._names.chain_state(letter, kind.states):
                support = Support.LIKELY if len(letter) == 1 else Support.USUAL
                yield Candidate(state, f"{state} at a time", support, replace(mention, state=state))
            if is_own or letter.lower() in usual:
                doubt = 0.0 if is_own else 0.1 + usual.index(letter.lower()) / 100
                yield Candidate(noun, f"the {noun} at a time", Support.LIKELY, mention, doubt)
                if not is_run and self._names.labels.state(f"{letter}{number}", kind):
                    by_number = replace(mention, time=None)
                    description = f"the {noun} with that number"
                    yield Candidate(f"{noun}-number", description, Support.LIKELY, by_number, 0.3)

    def _as_seen(self, mention: Mention) -> Mention:
        is_open = mention.role and mention.state is None and mention.time is not None
        seen = self._names.labels.observed(mention.time or 0) if is_open else None
        return replace(mention, state=seen.state) if seen else mention

    def _in_words(self, phrase: str) -> list[Mention]:
        """ "it rains tomorrow", or "sunny on day 2"."""
        offset, day = (
            _relative_time(phrase),
            re.search(r"(?i)\b(day|time|step|t) ?=? ?(\d+)", phrase),
        )
        rest = re.sub("|".join(_RELATIVE_TIMES), "", phrase.replace(day[0], "") if day else phrase)
        kinds = [Variable("", kind.states) for kind in self._kinds]
        gloss = self._names.interpretation.glosses.of(phrase)
        found = [c for c in events_for_phrase(rest, gloss, kinds) if c.support and c.value[0].state]
        found = [replace(c, id=c.id[1:], description=c.id[1:]) for c in found]
        chosen = found and self._names.interpretation.choose(Name("event", rest.strip()), found)
        if not chosen:
            return []
        time = int(day[2]) if day else offset
        role: Role = 1 if chosen[0].variable != kinds[0] else 0
        return [Mention(role, chosen[0].state, time, is_relative=not day and offset is not None)]

    def _all_observations(self, name: str) -> list[Mention]:
        names, process = self._names, self._process
        candidates = names.events.observations(name) if names.labels.has_observations else []
        own = names.events.event_name(name)
        events = names.interpretation.choose(own, candidates, names.events.stated)
        if events is None:
            raise UnknownEventError(name, [state for kind in self._kinds for state in kind.states])
        return [
            Mention(0 if process.is_state(e.variable) else 1, e.state, process.time_of(e.variable))
            for e in events
        ]

    def mention_of(self, event: Event) -> Mention:
        index = event.index if isinstance(event, Indexed) else None
        role: Role = 0 if self._process.is_state(event.variable) else 1
        time = self._process.time_of(event.variable)
        return Mention(role, event.state, time, index=index, is_bound=event.bound)

    def placed(self, events: Sequence[Mention], given: Sequence[Mention]) -> list[list[Event]]:
        """Gives each mention a time. A run counts from the start, and what is given comes first."""
        both = self._from_today([*self._as_observed(given, events), *events])
        first = self._names.labels.first_time
        for role in (1, 0):
            own = [n for n, mention in enumerate(both) if mention.role == role]
            others = [m.time for m in both if m.role != role and m.time is not None]
            # One state beside several observations is the one at the last of them.
            time = max(others) if len(own) == 1 and others else min(others, default=first)
            for n in own:
                known = both[n].time
                time = time if known is None else known
                both[n], time = replace(both[n], time=time), time + 1
        found = list(map(self._event, both))
        return [found[len(given) :], found[: len(given)]]

    def _as_observed(self, given: Sequence[Mention], events: Sequence[Mention]) -> list[Mention]:
        """The observations in `P(X_2 | lo, hi)` have the times at which the problem makes them."""
        observed = sorted(
            map(self.mention_of, self._names.notation.observed), key=lambda m: m.time or 0
        )
        first = observed[: len(given)]
        is_run = [replace(m, time=None) for m in first] == list(given) and all(
            m.role for m in given
        )
        if not (given and is_run and all(m.time is not None and not m.is_relative for m in events)):
            return list(given)
        candidates = [
            Candidate("first", "the first that were made", Support.USUAL, first, 0, True),
            Candidate("beside", "made at the state's own time", Support.USUAL, given, 0.1, True),
        ]
        name = Name("habit", "observations with no time")
        return list(self._names.interpretation.choose(name, candidates))

    def _from_today(self, mentions: list[Mention]) -> list[Mention]:
        offsets = [m.time or 0 for m in mentions if m.is_relative]
        today = self._process.start - min([0, *offsets])
        return [replace(m, time=today + (m.time or 0)) if m.is_relative else m for m in mentions]

    def _event(self, mention: Mention) -> Event:
        name = self._process.variables_at(mention.time or 0)[mention.role].name
        variable = self._names.model.variable(name)
        if mention.index and mention.index != variable:
            return Indexed(variable, bound=mention.is_bound, index=mention.index)
        return Event(variable, mention.state, mention.is_bound)


def _relative_time(text: str) -> int | None:
    found = (
        n for words, n in _RELATIVE_TIMES.items() if re.search(rf"(?i)(?<![a-z])({words})", text)
    )
    return next(found, None)
