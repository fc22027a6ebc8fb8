"""What stands inside P(…)."""

import re
from contextlib import suppress
from itertools import accumulate, islice, product

from derive.checker.limits import MOST_TERMS, LimitError
from derive.checker.names.events import UnknownEventError
from derive.checker.names.interpretation import Candidate, Name
from derive.checker.nodes import events_of
from derive.checker.parsing.items import negated, spellings_of, split, unwrapped
from derive.checker.parsing.outcomes import RANGE, SEPARATORS, OutcomeReader, other_state
from derive.checker.parsing.state_sets import alternatives
from derive.checker.parsing.timed_events import Mention, TimedEvents
from derive.checker.parsing.vocabulary import Scope
from derive.errors import InputError
from derive.exact.events import Either, Event, Outcome, Variable, Word, flatten
from derive.exact.expressions import Add, Frac, Named, Neg, Node, Prob, State, add, integer
from derive.models.naming import find_state
from derive.records import replace
from derive.solvers.meanings import Support
from derive.typed_math import codes
from derive.typed_math.symbols import plain, spelling

_MOST_OPTIONS = 8  # each one more doubles the work
_PARAMETERS = re.compile(r"(?i:lambda|theta|phi|model|hmm)\d?|[ΘΦΛμM]|mu|\(?[AB]+pi\)?")
# P(A | B), set as A over B.
_STACKED = re.compile(rf"^[\s{{⟦]*{codes.FRACTION}\s*[{{⟦](.*?)[}}⟧]\s*[{{⟦]+(.*?)[\s}}⟧]*$")
_TABLE_READINGS = (
    Candidate("by-column", "each row given each column", Support.LIKELY, "{row} | {column}", 1),
    Candidate("by-row", "each column given each row", Support.LIKELY, "{column} | {row}", 1),
    Candidate("joint", "joint probabilities", Support.LIKELY, "{row}, {column}", 1),
)


class EventReader(OutcomeReader):
    """Also reads a whole probability, which may become a sum or a ratio of several."""

    def probability(self, text: str, scope: Scope) -> Node:
        """The model's own names are tried in every spelling before any name is guessed at."""
        forms = spellings_of(text)
        for form in forms:
            with suppress(InputError):
                return self._probability(form, scope, guesses=False)
        forms.sort(key=lambda form: -len(split(form, "|,")))
        try:
            return self._probability(forms[0], scope, guesses=True)
        except InputError:
            for form in (form for form in forms[1:] if form.count("=") > forms[0].count("=")):
                with suppress(InputError):
                    return self._probability(form, scope, guesses=True)
            raise

    def cell(self, row: str, column: str, table: str, scope: Scope) -> Node:
        form = self._names.interpretation.choose(Name("quantity", table), _TABLE_READINGS)
        if form is None:
            raise UnknownEventError(row, cause="this table could not be tied to the model.")
        return self.probability(form.format(row=row, column=column), scope)

    def _probability(self, text: str, scope: Scope, guesses: bool) -> Node:
        before, *after = split(_STACKED.sub(r"\1|\2", text), "|")
        if len(after) > 1:
            raise InputError("a probability has one bar at most.")
        if "∨" not in text:
            return self._term(before, "".join(after), scope, guesses)
        given, options = "".join(after), split(before, "∨")
        try:
            sides = map(self._without_parameters, (before, given))
            return Prob(*(self._with_or(side, scope, guesses) if side else () for side in sides))
        except InputError:
            if not guesses or len(options) != 2 or text.count("∨") > 1:
                raise
        # Words, sets of states and states with no time are read only in a plain probability.
        first, second = (self._term(option, given, scope, True) for option in options)
        if self._timed and not all(re.search("[=≠∈<>≤≥]", option) for option in options):
            if isinstance(first, Prob) and isinstance(second, Prob) and first.given == second.given:
                either = Either(tuple(tuple(events_of(term.events)) for term in (first, second)))
                return Prob((either,), first.given)
            raise InputError("say which time each state beside 'or' has.")
        return Add((first, second, Neg(self._term(",".join(options), given, scope, True))))

    def _with_or(self, text: str, scope: Scope, guesses: bool) -> tuple[Outcome, ...]:
        """One side of the bar. ∧ binds before ∨, and authors differ on the comma."""
        while (inside := _inside_brackets(text)) is not None:
            text = inside
        items, options = split(text, ",;"), split(text, "∨")
        if not options[1:]:
            items = split(text, SEPARATORS)
            if "∨" not in text:
                return self.outcomes(text, scope, set() if guesses else None)
            if not items[1:]:
                return self._neither(text, scope, guesses)
        if not options[1:] or (items[1:] and self._or_binds_first()):
            return tuple(each for item in items for each in self._with_or(item, scope, guesses))
        found: list[tuple[Event, ...]] = []
        for option in options:
            last = found[-1][-1].variable if found and "=" in text and "=" not in option else None
            if last and not self.variable(plain(option)) and find_state(last, plain(option)):
                option = f"{last.name}={option}"  # W = sun ∨ rain
            inner = flatten(self._with_or(option, scope, guesses))
            if any(isinstance(each, Word) for each in inner):
                raise InputError("'or' may join states, and not words.")
            ways = (o.options if isinstance(o, Either) else [tuple(events_of((o,)))] for o in inner)
            found += islice((sum(way, ()) for way in product(*ways)), _MOST_OPTIONS + 1)
        if len(found) > _MOST_OPTIONS:
            raise LimitError(f"'or' may join {_MOST_OPTIONS} events at most.")
        if not all(event.variable.states for option in found for event in option):
            raise InputError("'or' may join states, and not measurements.")
        return (Either(tuple(found)),)

    def _neither(self, text: str, scope: Scope, guesses: bool) -> tuple[Outcome, ...]:
        """¬(a ∨ b) is ¬a, ¬b."""
        match self._with_or(inner, scope, guesses) if (inner := negated(plain(text))) else ():
            case [Either(options)] if all(
                len(option) == 1 and len(option[0].variable.states) == 2 for option in options
            ):
                return tuple(
                    other_state(replace(e, state=e.state or e.variable.true_state))
                    for (e,) in options
                )
        raise InputError("this use of 'or' is not understood.")

    def _or_binds_first(self) -> bool:
        candidates = [
            Candidate("or-first", "a, (b or c)", Support.USUAL, (True,)),
            Candidate("comma-first", "(a, b) or c", Support.USUAL, (False,), 0.1),
        ]
        return bool(self._names.interpretation.choose(Name("habit", "a, b or c"), candidates)[0])

    def _term(self, before: str, after: str, scope: Scope, guesses: bool) -> Node:
        before, after = (self._without_parameters(side) for side in (before, after))
        span = RANGE.fullmatch(self.timed(before, scope)) if self._timed else None
        if span and int(span[2]) == int(span[3]) + 1:  # no observation is left, as in e_{t+1:t}
            condition = self._term(after, "", scope, guesses) if after else None
            return Frac(condition, condition) if condition else integer(1)
        if guesses and (spread := self._over_states(before, after, scope)):
            return spread
        if guesses and self._timed:
            return self._in_process(before, after, scope, self._timed)
        taken: set[Variable] | None = set() if guesses else None
        given = self.outcomes(after, scope, taken) if after else ()
        return Prob(self.outcomes(before, scope, taken), given)

    def _over_states(self, before: str, after: str, scope: Scope) -> Node | None:
        """A probability with an event that holds for several states, as a sum over them."""

        def event_named(text: str) -> Event | None:
            with suppress(InputError):
                return next(iter(events_of(self.outcomes(text, scope))), None)
            return None

        def written_out(side: str) -> list[str]:
            items = [plain(item) for item in split(side, SEPARATORS)]
            each = (
                alternatives(item, lambda name: self.variable(self.timed(name, scope)), event_named)
                or [item]
                for item in items
            )
            return [",".join(choice) for choice in islice(product(*each), MOST_TERMS + 1)]

        events, given = written_out(before), written_out(after)
        if len(events) * len(given) > MOST_TERMS:
            raise LimitError(f"a sum may have {MOST_TERMS:,} terms at most.")
        if '="' not in events[0] + given[0] or '="' in before + after:
            return None
        if len(given) == 1:
            return add(self._term(event, given[0], scope, True) for event in events)
        joints = (self._term(f"{e},{g}", "", scope, True) for e in events for g in given)
        return Frac(add(joints), add(self._term(g, "", scope, True) for g in given))

    def _without_parameters(self, text: str) -> str:
        """The λ of `P(O | λ)` names the model itself."""
        items = split(text, SEPARATORS)
        is_model = [
            bool(_PARAMETERS.fullmatch(spelling(item)))
            and not self.variable(plain(item))
            and (len(item) > 1 or not item.isascii() or self._names.labels.has_observations)
            and not self._names.chain_state(item)
            for item in items
        ]
        kept = (item for item, drops in zip(items, is_model, strict=True) if not drops)
        return ", ".join(kept) if any(is_model) else text

    def _in_process(self, before: str, after: str, scope: Scope, timed: TimedEvents) -> Node:
        is_initial = timed.is_start(plain(after))
        if not after and len(path := re.split(r"→|⟶|-+>", before, maxsplit=1)) == 2:
            after, before = path  # P(a → b) is a move from a
        given = self._mentions(after, scope, timed, False) if after and not is_initial else []
        events = self._mentions(before, scope, timed, any(m.role == 0 for m in given))
        lone, *others = events
        if lone.time is None and lone.role == 0 and lone.state and not (others or after):
            return self._lone_state(lone, timed)
        if len(given) > 1 and all(m.time is None and m.role == 0 for m in (*given, *events)):
            given = given[:: self._order_of_history()]
        return Prob(*map(tuple, timed.placed(events, given)))

    def _mentions(self, text: str, scope: Scope, timed: TimedEvents, emits: bool) -> list[Mention]:
        found: list[Mention] = []
        for item in split(unwrapped(plain(text)), SEPARATORS):
            name, *values = split(item, "=")
            if len(values) > 1 or not name:
                raise InputError("an event is missing, or has two equals signs.")
            try:
                found += map(timed.mention_of, events_of(self.outcomes(item, scope)))
            except InputError:
                name = self.timed(re.sub(r"(?<=\w)[(\[](.*)[)\]]$", r"_{\1}", name), scope)
                role = found[-1].role if found else 1 if emits and self._emits(name) else 0
                found += timed.mentions(name, values[0] if values else None, scope, role)
        return found

    def _emits(self, name: str) -> bool:
        """Whether `P(name | state)` is an emission, where the name may also be a state's."""
        process = self._names.process
        kinds = process.variables_at(process.start) if process else ()
        fits = [self._names.chain_state(name, kind.states) is not None for kind in kinds]
        return fits[1:] == [True] and not fits[0]

    def _lone_state(self, mention: Mention, timed: TimedEvents) -> Node:
        """`P(rain)` may be about the start, the step after it, or the long run."""
        assert self._names.process
        start = self._names.process.start
        candidates = [
            Candidate(id, description, Support.LIKELY, (time,), place / 10)
            for place, (id, description, time) in enumerate(
                [
                    ("start", "the state at the start", start),
                    ("long-run", "the state in the long run", None),
                    ("next", "the state after one step", start + 1),
                ]
            )
        ]
        chosen = self._names.interpretation.choose(
            Name("habit", "a state with no time"), candidates
        )
        if chosen is None:
            example = f"{self._names.process.state_at(start + 1).name}={mention.state}"
            raise UnknownEventError("", cause=f"say which time is meant, as in P({example}).")
        if chosen == (None,):
            return Named("pi^∞", (State(mention.state or ""),))
        return Prob(tuple(timed.placed([replace(mention, time=chosen[0])], [])[0]))

    def _order_of_history(self) -> int:
        candidates = [
            Candidate("earliest-first", "listed from the earliest", Support.USUAL, 1),
            Candidate("latest-first", "listed from the latest", Support.USUAL, -1, 0.1),
        ]
        return int(self._names.interpretation.choose(Name("habit", "the given states"), candidates))


def _inside_brackets(text: str) -> str | None:
    """What one pair of brackets around all of the text holds."""
    text = text.strip()
    depths = [*accumulate((sign in "([{") - (sign in ")]}") for sign in text)]
    return text[1:-1] if len(depths) > 1 and depths[-1] == 0 and min(depths[:-1]) > 0 else None
