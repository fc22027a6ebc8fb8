"""What the names in hand work may mean. Each family's `notation.py` extends `FamilyNotation`.

A family lists the plausible meanings of a name and says how to work each out. The checker picks
one for the whole work, so a family need not be sure: `T_{21}` may be an entry of the transition
matrix or a mean passage time, and a chain offers both.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from functools import cached_property
from typing import Any, Generic, NamedTuple, Protocol, TypeAlias, TypeVar

import sympy
from msgspec import Struct

from derive.answers.answer_values import exact_values
from derive.errors import InputError
from derive.exact.events import Assignment, Event, Variable, Word, as_assignment
from derive.exact.values import Exact
from derive.models.family import family_part
from derive.models.loading import symbols_of
from derive.models.model import Model
from derive.records import replace
from derive.solvers.derivation import Derivation
from derive.solvers.queries import read_evidence
from derive.solvers.questions import Question, parse_question
from derive.solvers.registry import question_type

_Model = TypeVar("_Model", bound=Model)

Fact: TypeAlias = Event | Word
Slot: TypeAlias = Event | Word | str
"""A subscript or an argument: an event if it reads as one, and otherwise its text."""

Row: TypeAlias = tuple[Exact, ...]


class Support(IntEnum):
    """How much speaks for a meaning before any of the work's numbers are looked at."""

    POSSIBLE = 0  # only the name's shape fits; taken if several steps hold under it
    LIKELY = 1  # some books spell it so; taken if more holds than fails
    USUAL = 2  # the standard spelling; taken even if nothing holds


class CountAxis(Enum):
    """An axis that takes a whole number."""

    TIME = "time"
    STEPS = "steps"


Axis: TypeAlias = Variable | CountAxis


class Use(Struct, frozen=True):
    r"""A name as one step writes it, with a state filled in for every index of a sum.

    `\hat P(b | j)` has the name `hat P`, one argument, and one event given. Greek letters go by
    name. A variable with no state, as in `VPI(F)`, comes as an event with each state in turn.
    """

    name: str
    index: tuple[Slot, ...] = ()
    arguments: tuple[Slot, ...] = ()
    given: tuple[Slot, ...] = ()
    above: str = ""  # a superscript that is a label and not a power: `*`, or the `2` of `^{(2)}`
    stateless: tuple[Variable, ...] = ()  # those that were written with no state, as in `VPI(F)`

    @staticmethod
    def states(slots: Iterable[Slot]) -> dict[Variable, str]:
        """The slots as an assignment. Raises `InputError` unless each is an event with a state."""
        known = {}
        for slot in slots:
            if not (isinstance(slot, Event) and slot.state):
                raise InputError("each argument should be a state of one of the variables.")
            known[slot.variable] = slot.state
        return known


@dataclass(frozen=True)
class Meaning:
    """One thing that a name may stand for.

    With `axes`, `value` takes a state or a whole number for each axis. The checker finds them in
    the superscript, subscripts and arguments, in that order, however the author spells states.
    Axes of states that the author leaves off make a vector or a matrix. Without `axes`, `value`
    takes the `Use` itself. It raises `InputError` where there is no value.
    """

    name: str  # what `--mean` calls it, such as `forward`
    description: str = field(compare=False)  # completes "α stands for …"
    value: Callable[..., Exact] = field(compare=False)
    axes: tuple[Axis, ...] | None = field(default=None, compare=False)
    support: Support = field(default=Support.USUAL, compare=False)

    words: str = field(default="", compare=False)
    """A pattern for the words by which an author introduces it: "let T be the mean time …"."""

    chooses: Variable | None = field(default=None, compare=False)
    """Set if the value is one of this variable's states, as `state_value` gives it."""

    equations: Callable[[], Sequence[Row]] | None = field(default=None, compare=False)
    """For one axis of states: the linear equations that fix it, each ending in its right side."""

    is_reused: bool = field(default=False, compare=False)
    """Whether each statement may take another such meaning, as σ may be any feature's."""

    def spelt(self, name: str, usual: str = "", likely: str = "") -> "Meaning":
        """The meaning with the support that this name has, given two lists of spellings."""
        if name in usual.split():
            return replace(self, support=Support.USUAL)
        return replace(self, support=Support.LIKELY if name in likely.split() else Support.POSSIBLE)

    def turned(self, support: Support | None = None) -> "Meaning":
        """The meaning with its axes in the opposite order."""
        return replace(
            self,
            name=f"{self.name}-turned",
            description=f"{self.description}, with its indices the other way round",
            value=lambda *at: self.value(*at[::-1]),
            axes=self.axes and self.axes[::-1],
            support=self.support if support is None else support,
            equations=None,
        )


def state_value(state: str) -> Exact:
    """A state as the value of an argmax or a back-pointer."""
    return sympy.Integer(state) if state.isdecimal() else sympy.Symbol(state)


class Process(Protocol):
    """A model with the same variables at every time, so that an event may leave its time out."""

    states: tuple[str, ...]
    start: int

    def state_at(self, time: int) -> Variable: ...

    def variables_at(self, time: int) -> tuple[Variable, ...]:
        """The state variable, then any observation."""

    def time_of(self, variable: Variable) -> int: ...

    def is_state(self, variable: Variable) -> bool: ...


class Sought(NamedTuple):
    """What a question solves for: `gap` is zero at the answer."""

    gap: Exact
    unknowns: Collection[Exact]
    together: Mapping[Exact, Exact] = {}  # the values that other symbols have there


class Task(Struct, frozen=True, eq=False):
    """What a piece of work is about. A problem has one task for each of its parts."""

    model: Model
    given: str | None = None  # as in `E1:3=U U N`
    derivation: Derivation | None = None  # the question, solved
    label: str = ""
    values: Mapping[Exact, Exact] = {}  # that it gave the model's symbols
    observed: tuple[Event, ...] = ()  # over the whole problem, if other parts observe more
    is_asked: bool = True  # or else it is a step on the way, whose answer need not be reached


class FamilyNotation(Generic[_Model]):
    """What hand work on one task may refer to. As it stands, it knows only probabilities."""

    def __init__(self, model: _Model, task: Task) -> None:
        self.model, self.task = model, task
        self.question = parse_question(task.derivation.question) if task.derivation else None
        self.asks = self.question.name if self.question else ""

    def meanings(self, use: Use) -> Iterable[Meaning]:
        """What the name may stand for; of those with equal support, the likeliest first.

        The checker drops a meaning whose axes do not fit. A name with no meaning is the author's.
        """
        return ()

    def joint(self, known: Assignment, others: Sequence[Fact]) -> Exact:
        """The probability of these states together with words, or features left open."""
        if others:
            raise InputError(f"say which value {others[0].variable.name} has.")
        return self.model.probability(known)

    def table_entry(self, event: Event, given: Assignment) -> Exact | None:
        """P(event | given) if a table lists it, even in a row that cannot come up."""
        return None

    def find_word(self, text: str, absent: bool = False) -> Word | None:
        """The outcome that a word of a text stands for."""
        return None

    @property
    def process(self) -> Process | None:
        return None

    @property
    def target(self) -> Variable | None:
        """A classifier's class. All its other variables are features."""
        return None

    @property
    def is_estimated(self) -> bool:
        r"""Whether the model's own probabilities are estimates, so that `\hat P` means `P`."""
        return False

    @property
    def has_estimates(self) -> bool:
        r"""Whether the task asks for estimates, so that a plain `P` may be meant as `\hat P`."""
        return False

    @cached_property
    def given(self) -> tuple[Event, ...]:
        """What was observed: the task's own list, or else the question's evidence."""
        if self.task.given:
            return self._stated(self.task.given)
        return self.observed_in(self.question) if self.question else ()

    @property
    def observed(self) -> tuple[Event, ...]:
        """In a process, an observation keeps its time in a part that does not use it yet."""
        return self.task.observed or self.given

    @property
    def evidence(self) -> dict[Variable, str]:
        return as_assignment(self.given)

    def found(self, fact: str) -> Any:
        """A fact of the solution's last step, such as the samples that it drew; or None."""
        derivation = self.task.derivation
        return derivation.steps[-1].facts.get(fact) if derivation else None

    def observed_in(self, question: Question) -> tuple[Event, ...]:
        asked = {item.name for item in question.items} if question.given else set()
        return tuple(e for e in self.events_in(question) if e.variable.name not in asked)

    def events_in(self, question: Question) -> tuple[Event, ...]:
        """The question's events that have a state."""
        everything = [(*question.items, *question.given)]
        for items in [*everything * question_type(self.model, question).events, question.given]:
            try:
                return read_evidence(self.model, [item for item in items if item.values])
            except InputError:
                continue
        return ()

    def _stated(self, text: str) -> tuple[Event, ...]:
        try:
            return read_evidence(self.model, parse_question(f"given({text})").items)
        except InputError as error:
            cause = error.cause.replace(f"question 'given({text})'", f"'{text}'")
            raise InputError(f"--given: {cause}") from None

    @cached_property
    def symbols(self) -> frozenset[Exact]:
        """The symbols in the model's entries."""
        return frozenset(symbols_of(self.model))

    @cached_property
    def state_letters(self) -> frozenset[Exact]:
        """Those that stand for any state, in work whose results are formulas in the state."""
        return frozenset()

    @property
    def last_state(self) -> Exact:
        """Where a sum over such a letter ends, unless it says."""
        raise NotImplementedError

    def check_sum(self, last: Exact, is_of_names: bool) -> None:
        """Raises `InputError` if a sum over a state letter cannot be worked from its one term."""

    @cached_property
    def feature_symbols(self) -> Mapping[Exact, Variable | Fact]:
        """The symbols for a measurement, for 1 or 0 as an event holds, or for a word's count."""
        return {}

    @cached_property
    def entries(self) -> frozenset[Exact]:
        """The numbers that a student copies from the model's tables."""
        return frozenset(value for value in self.model.all_values() if value.is_Rational)

    def known_values(self) -> Iterable[Exact]:
        """Those that a sentence may quote without making a new claim."""
        answer = exact_values(self.task.derivation.answer) if self.task.derivation else ()
        return (*self.entries, *self.side_results(), *self.task.values.values(), *answer)

    def side_results(self) -> Iterable[Exact]:
        """Values that a student works out on the side and may round, such as a deviation."""
        return ()

    def total_weights(self) -> Iterable[Exact]:
        """What the model's weights add up to, if they are not probabilities."""
        return ()

    def sought(self) -> Sequence[Sought] | None:
        """The solutions, if the question asks to solve for a symbol."""
        return None

    def solved_for(self, unknowns: Iterable[Exact], values: Sequence[Exact]) -> list[Sought]:
        return [Sought(unknown - value, [unknown]) for unknown in unknowns for value in values]


def notation_for(task: Task) -> FamilyNotation[Any]:
    """That of the model's own family."""
    notation: type[FamilyNotation[Any]] = family_part(task.model.kind, "notation").NOTATION
    return notation(task.model, task)
