"""The variables and states that a student's words name. An unknown word is never just wrong."""

import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import cached_property

from derive.assignments.grading.lists import is_none, split, unwrapped
from derive.errors import InputError, suggestion
from derive.exact.events import Event, Variable
from derive.models.markov_chain import Chain
from derive.models.model import Model
from derive.models.naming import bare, find_state
from derive.solvers.queries import events_in
from derive.solvers.questions import parse_question


class Names:
    """Most answers use the key's own spellings, so the model is read only when one does not."""

    def __init__(self, read_model: Callable[[], Model]) -> None:
        self._read_model = read_model

    @cached_property
    def model(self) -> Model:
        return self._read_model()

    def name(self, text: str, known: Collection[str] = ()) -> str:
        """A variable or a state."""
        text = unwrapped(text)
        if text in known:
            return text
        model = self.model
        if variable := model.find_variable(text) or model.find_variable(text.upper()):
            return variable.name
        names = [name for v in model.variables for name in (v.name, *v.states)]
        names += model.states if isinstance(model, Chain) else ()
        if text in names:
            return text
        spellings = {name: name for name in (*names, *known)}
        spellings |= {v.label: v.name for v in model.variables if v.label}
        alike = {name for spelling, name in spellings.items() if _loose(spelling) == _loose(text)}
        if len(alike) != 1:
            raise InputError(f"'{text}' is no name in this problem.{suggestion(text, spellings)}")
        return alike.pop()

    def names(self, text: str, known: Collection[str] = ()) -> list[str]:
        """`A, B and C`, `{A B C}`, `ABC` or `none`."""
        if text not in known and is_none(text):
            return []
        pieces = split(text if text.startswith('"') else unwrapped(text), r"[,;\n]|->|\band\b")
        return [name for piece in pieces for name in self._run(piece, known)]

    def _run(self, text: str, known: Collection[str]) -> list[str]:
        for words in ([text], split(text, r"\s"), re.findall(r"[^\W\d]_?\d*|.", text)):
            with suppress(InputError):
                return [self.name(word, known) for word in words]
        return [self.name(text, known)]

    def label(self, text: str, labels: Sequence[str]) -> str:
        """Which of an answer's values this is: `true`, `T, F`, `¬b` or `P(B=true | J=true)`."""
        if text in labels or unwrapped(text) in labels:
            return text if text in labels else unwrapped(text)
        words = [unwrapped(word) for word in split(unwrapped(text), ",")]
        spellings = {_loose(",".join(words)), _loose(unwrapped(text.removeprefix("P")))}
        if len(alike := [label for label in labels if _loose(label) in spellings]) == 1:
            return alike[0]
        columns = zip(*(label.split(", ") for label in labels), strict=False)
        variables = [Variable("", tuple(dict.fromkeys(column))) for column in columns]
        with suppress(InputError, ValueError):
            if (label := ", ".join(map(state_of, variables, words))) in labels:
                return label
        with suppress(InputError):
            if (label := ", ".join(e.state or "" for e in self.events(text))) in labels:
                return label
        if (named := re.fullmatch(r"(?:\\?pi|π)_?(.+)", text)) and unwrapped(named[1]) in labels:
            return unwrapped(named[1])
        raise InputError(f"'{text}' names none of the values.{suggestion(text, labels)}")

    def assignment(self, text: str, names: Sequence[str]) -> dict[str, str]:
        """`rain, dry, dry`, `R D D`, `RDD`, `X1=rain, …` or `+b, ¬e`."""
        variables = [self.model.variable(name) for name in names]
        text = text if text.startswith('"') else unwrapped(text)
        for words in ([text], split(text, r"[,;\n]|->"), split(text, r"[,;\s]|->|-"), list(text)):
            with suppress(InputError):
                if len(words) == len(names):
                    return dict(zip(names, map(state_of, variables, words), strict=True))
        with suppress(InputError):
            events = self.events(", ".join(split(text, r"[,;\n]")).replace(": ", "="))
            given = {event.variable.name: event.state for event in events if event.state}
            if len(events) == len(names) and given.keys() == set(names):
                return given
        raise InputError(f"it should give a state for each of {', '.join(names[:12])}.")

    def events(self, text: str) -> tuple[Event, ...]:
        question = parse_question(text if re.match(r"[Pp]r?\(", text) else f"P({text})")
        return events_in(self.model, question.items)


def state_of(variable: Variable, text: str) -> str:
    """By its name or, if no other starts with it, its first letter."""
    text = text if text in variable.states else unwrapped(text)
    state = find_state(variable, text)
    starting = [s for s in variable.states if text.isalpha() and s[0].lower() == text.lower()]
    if state is None and len(starting) != 1:
        raise InputError(f"'{text}' is not a state.{suggestion(text, variable.states)}")
    return state or starting[0]


def _loose(name: str) -> str:
    return bare(name).casefold().replace(" ", "")
