"""What a kind of answer may know of the part that it answers."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from msgspec import Struct

from derive.answers.answer_values import TOLERANCE, Answer, Notion
from derive.exact.events import Event, Variable
from derive.exact.values import Exact
from derive.models.model import Model


class Events(NamedTuple):
    """The two sides of the bar in `P(b | j, m)`."""

    targets: tuple[Event, ...] = ()
    given: tuple[Event, ...] = ()


class Subject(Protocol):
    """A part's question and model. The model is read only when an answer needs it."""

    @property
    def question(self) -> str:
        """Its name, such as `P` or `blanket`; empty if the instructor gave the answer."""

    @property
    def asks_for(self) -> Notion | None:
        """What the question declares that it is about. None if there is no model to ask."""

    @property
    def mentioned(self) -> Sequence[str]:
        """The names and states in the question, in its order."""

    @property
    def asked(self) -> Events:
        """The question's events; none if its arguments are something else."""

    @property
    def evidence(self) -> Sequence[Event]:
        """The events after the question's bar, whatever stands before it."""

    @property
    def model(self) -> Model | None: ...

    @property
    def variables(self) -> Sequence[Variable]:
        """The model's or, in a question about a chain's graph, those of the unrolled network."""

    @property
    def states(self) -> Sequence[str]:
        """A chain's states. Other models have none but their variables'."""

    @property
    def symbols(self) -> frozenset[Exact]:
        """The model's symbols."""

    def events(self, probability: str) -> Events:
        """The events of a typed `P(…)`. Raises `InputError` if the model has no such events."""

    def solve(self, name: str, order: Sequence[str] = ()) -> Answer:
        """The answer to the question of that name which has this question's arguments."""


class Context(Struct, frozen=True):
    subject: Subject
    tolerance: Exact = TOLERANCE  # relative
    choices: tuple[str, ...] = ()  # in Markdown, in the order of their letters
    label: str = ""  # the part's, such as 2b
    decimal_mark: str = ","  # settles a number such as 1,234
    accepts_coarse: bool = False  # whether a correct rounding counts, however few its digits
    doubts_close_calls: bool = False  # whether they raise `CloseCall`, or the tolerance decides
