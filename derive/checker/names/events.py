"""The event, variable or state that one of the author's own names stands for."""

import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from derive.checker.names.interpretation import Candidate, Interpretation, Name
from derive.checker.names.labels import Labels
from derive.checker.names.phrases import candidate, events_for_phrase, pole_of, state_with_pole
from derive.errors import InputError, suggestion
from derive.exact.events import Event, Outcome, Variable
from derive.records import replace
from derive.solvers.meanings import FamilyNotation, Support
from derive.solvers.queries import read_evidence
from derive.solvers.questions import parse_question
from derive.typed_math import codes
from derive.typed_math.symbols import spelling

OBSERVATIONS = "observations"

_FOR_OBSERVATIONS = re.compile(
    r"[xXeEdDoO]|(?i:evidence|data|features?|obs(ervations?)?|words|(doc(ument)?|d)\d*"
    r"|[xdo]?(new|test)(doc|data)?|(new)?(instance|sample|message|e?mail|sentence|text))"
)
_FOR_THE_CLASS = ("y", "c", "class", "label", "category", "ck", "ci", "cj", "yk", "yi", "yj", "vj")
_NUMBERED = re.compile(r"([^\W\d_]+)[ _^{(]*(\d{1,3})[)}]*")


class UnknownEventError(InputError):
    """A name inside P(…) that could not be tied to the model."""

    def __init__(self, name: str, known: Sequence[str] = (), cause: str = "") -> None:
        self.name, shown = name, codes.shown(name)
        usual = f"'{shown}' is not a variable or a state of the model.{suggestion(name, known)}"
        super().__init__(cause or usual)


class EventNames:
    def __init__(
        self, notation: FamilyNotation[Any], labels: Labels, interpretation: Interpretation
    ) -> None:
        self._notation, self._labels, self._interpretation = notation, labels, interpretation
        self._variables, self._target = notation.model.variables, notation.target
        self._features = [v for v in self._variables if self._target and v != self._target]

    def is_set_by_hand(self, name: str) -> bool:
        return spelling(name) in self._interpretation.by_hand

    def outcomes(self, name: str, taken: Collection[Variable]) -> tuple[Outcome, ...]:
        """`taken` has the variables that the probability names elsewhere."""
        variables = [v for v in self._variables if v.states and v not in taken]
        gloss = self._interpretation.glosses.of(name)
        found = events_for_phrase(name, gloss, variables, self._target, self._notation.given)
        measured = [e for e in self._notation.given if e.state == name and e.variable not in taken]
        found = [*(candidate(e, Support.USUAL) for e in measured), *found]
        found = [*self._of_classifier(name, taken), *found, *self._of_question(name, taken)]
        found += self.observations(name, is_rivalled=any(c.support for c in found))
        chosen = self._interpretation.choose(self.event_name(name), found, self.stated)
        if chosen is None:
            raise UnknownEventError(name, self._known_names())
        return tuple(chosen)

    def event_name(self, text: str) -> Name:
        """`x` has no usual meaning in a part in which nothing is observed."""
        return Name(
            "event", text, (True,) * (self.is_for_observations(text) and bool(self._notation.given))
        )

    @staticmethod
    def is_for_observations(name: str) -> bool:
        return bool(_FOR_OBSERVATIONS.fullmatch(spelling(name).rstrip("'*")))

    def observations(self, name: str, is_rivalled: bool = False) -> list[Candidate]:
        """`x`, `doc4` or `today` may stand for all that was observed."""
        if not self._notation.given:
            return []
        is_usual = self.is_for_observations(name) and not is_rivalled
        is_likely = self._target or self._notation.process or _FOR_OBSERVATIONS.fullmatch(name)
        support = Support.USUAL if is_usual else Support.LIKELY if is_likely else Support.POSSIBLE
        doubt = 0.3 * is_rivalled
        return [
            Candidate(OBSERVATIONS, "all that was observed", support, self._notation.given, doubt)
        ]

    def stated(self, text: str) -> Candidate:
        """What the user says that a name means: `Flu`, `Flu=true` or `observations`."""
        model = self._notation.model
        if text == OBSERVATIONS and self._notation.given:
            return self.observations("x")[0]
        if variable := model.find_variable(text):
            return candidate(Event(variable), Support.USUAL)
        try:
            events = read_evidence(model, parse_question(f"given({text})").items)
        except InputError as error:
            raise InputError(f"--mean: '{text}' is no event of the model: {error.cause}") from None
        return Candidate(text, text, Support.USUAL, events)

    def _of_question(self, name: str, taken: Collection[Variable]) -> list[Candidate]:
        """`C` is Cancer, if the question is about that and no other variable starts so."""
        question = self._notation.question
        alike = [v for v in self._variables if v.name[:1] == name and v not in taken]
        is_asked = question and any(item.name == v.name for item in question.items for v in alike)
        is_sure = is_asked and len(alike) == 1 and not self._target
        return [candidate(Event(alike[0]), Support.USUAL, 0.1)] if is_sure else []

    def _of_classifier(self, name: str, taken: Collection[Variable]) -> Iterator[Candidate]:
        """`y` is the class, `C_2` the second class, and `x_2` the second feature, as observed."""
        target, numbered = self._target, _NUMBERED.fullmatch(name)
        if target is None:
            return
        if spelling(name).lower() in _FOR_THE_CLASS:
            yield candidate(Event(target), Support.LIKELY, -0.1)
        if name in ("x", "X") and not self._notation.given:
            features = tuple(map(Event, self._features))
            yield Candidate("features", "all the features", Support.USUAL, features)
        if numbered and numbered[1].lower() in ("c", "y", "class", "ω", "w", "h", "k"):
            for place, state in enumerate(target.states if target not in taken else ()):
                is_next = numbered[2] in (state, str(place + 1))
                yield candidate(Event(target, state), Support.LIKELY, 0.2 * (not is_next))
        if numbered and (feature := self._numbered_feature(name)):
            seen = next((e for e in self._notation.given if e.variable == feature), Event(feature))
            yield candidate(seen, Support.LIKELY, 0.1)

    def _numbered_feature(self, name: str) -> Variable | None:
        numbered = _NUMBERED.fullmatch(name)
        if numbered and numbered[1].lower() in ("x", "a", "f", "e", "feature"):
            return dict(enumerate(self._features, start=1)).get(int(numbered[2]))
        return None

    def variable(self, name: str, value: str, taken: Collection[Variable]) -> Variable:
        """The variable in `name = value`, by the name's spelling or by who has that state."""
        variables = [v for v in self._variables if v not in taken]
        is_number = bool(re.fullmatch(r"-?[\d.]+", value))
        owners = [v for v in variables if self._plain_state(value, v) or is_number > bool(v.states)]
        alike = events_for_phrase(name, self._interpretation.glosses.of(name), variables)
        supports = {c.value[0].variable: c.support for c in reversed(alike)}
        if self._target and spelling(name).lower() in _FOR_THE_CLASS:
            supports[self._target] = Support.LIKELY
        if feature := self._numbered_feature(name):
            supports[feature] = Support.LIKELY
        if len(owners) == 1:
            is_telling = pole_of(value) is None and not is_number
            supports[owners[0]] = Support.USUAL if is_telling else Support.LIKELY
        found = [
            Candidate(
                v.name,
                f"the variable {v.name}",
                supports.get(v, Support.POSSIBLE),
                v,
                0.3 * (v not in owners),
            )
            for v in variables
            if v in owners or supports.get(v)
        ]

        def read(text: str) -> Candidate:
            stated = self.stated(text)
            return replace(stated, value=stated.value[0].variable)

        chosen: Variable | None = self._interpretation.choose(Name("variable", name), found, read)
        if chosen is None:
            cause = f"the model has no variable '{name}'.{suggestion(name, self._known_names())}"
            raise UnknownEventError(name, cause=cause)
        return chosen

    def _plain_state(self, text: str, variable: Variable) -> str | None:
        """The state by its name or first letters, or as yes or no in other words."""
        pole = pole_of(text)
        state = self._labels.state(text, variable, by_number=False)
        return state or (None if pole is None else state_with_pole(variable, pole))

    def state(self, text: str, variable: Variable) -> str:
        if state := self._plain_state(text, variable):
            return state
        found = [c for c in events_for_phrase(text, "", [variable]) if c.value[0].state]
        if pole_of(text) is not None or text.isdecimal():  # the states by number, in some order
            found = [replace(c, support=max(c.support, Support.LIKELY)) for c in found]
        chosen = self._interpretation.choose(Name("state", text, (variable.name,)), found)
        if chosen is None:
            cause = f"{variable.name} has no state '{text}'.{suggestion(text, variable.states)}"
            raise UnknownEventError(text, cause=cause)
        return str(chosen[0].state)

    def state_of_capital(self, variable: Variable) -> str | None:
        """What `B` speaks of in `P(B) = 0.001`: its true state, or else the one observed."""
        if variable.is_boolean:
            return variable.true_state
        seen = [event.state for event in self._notation.given if event.variable == variable]
        first = variable.states[0] if len(variable.states) == 2 else None
        usual = seen or [state_with_pole(variable, True) or first]
        found = [
            candidate(Event(variable, state), Support(state in usual))
            for state in variable.states
            if state in usual or len(variable.states) == 2
        ]
        chosen = self._interpretation.choose(Name("state", variable.name), found)
        return str(chosen[0].state) if chosen else None

    def _known_names(self) -> list[str]:
        return [text for v in self._variables for text in (v.name, v.label, *v.states) if text]
