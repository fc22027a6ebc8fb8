"""Which solver answers which question about which kind of model."""

from collections.abc import Callable, Collection, Iterable, Mapping
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any, Literal, TypeAlias, TypeVar

from msgspec import Struct

from derive.answers.answer_values import Notion
from derive.errors import InputError, suggestion
from derive.exact.events import Variable
from derive.models.family import family_part, kinds
from derive.models.model import Model
from derive.reading.places import Data
from derive.records import replace
from derive.solvers.derivation import Derivation
from derive.solvers.questions import Question

INFERENCE_METHODS = ("enumeration", "elimination", "propagation")

_TYPING_SLIP = 0.75  # how alike a word is to the one meant; "mle" and "sample" are 0.67 alike
_MODULE_STEMS = {"P": "probability", "map": "most_likely"}
_SHARED_QUESTIONS = "derive.spotting.spot_the_error"  # worked alike in each family that has them
SeedUse = Literal["own", "shared"]


class Options(Struct, frozen=True):
    method: str | None = None
    order: tuple[str, ...] = ()  # of elimination
    seed: str = "0"  # for questions that sample
    folder: Path = Path()  # where a file that the question names is looked for
    attachments: Mapping[str, Data] = {}  # such files, from a key
    random: tuple[str, ...] = ()  # numbers from 0 to 1 to sample with, in place of the seed
    after: str = ""  # a question such as `em(1)`, whose new tables replace the model's
    is_a_term: bool = False  # of a larger question, whose other terms have other observations


_Graph: TypeAlias = Callable[[Model, Question], Iterable[Variable]]
_Suits: TypeAlias = Callable[[Any], object]
_Solver = TypeVar("_Solver", bound=Callable[[Any, Question, Options], Derivation])


class QuestionType(Struct, frozen=True):
    """What a question declares about itself. Other code asks this, and never reads its name."""

    solver: Callable[[Any, Question, Options], Derivation]
    example: str

    events: bool
    """Whether its items are events, which a key spells `Variable=state`."""

    methods: tuple[str, ...]
    """What `--method` may be."""

    takes_order: bool

    seed: SeedUse | None
    """Whether an assignment draws a seed for it, and whether a problem's parts share that seed."""

    takes_random: bool
    """Whether it can sample from a given list of random numbers."""

    worked_in_steps: bool
    """Whether hand work on it should end in an equation that gives the answer."""

    gives_away: Mapping[str, str]
    """The model's views that show the answer, each with what a problem shows instead, if any."""

    asks_for: Notion | None
    """An independence may be stated with ⊥, and a limit may be written with lim or not exist."""

    graph: _Graph | None
    """For a question that is put to the model's network: the variables of that network."""

    suits: _Suits | None
    """Whether a model has the data, tables or symbols that it needs. Only lists ask this."""


_Test: TypeAlias = Callable[[Model, Question], object]

_QUESTION_TYPES: dict[str, dict[str, QuestionType]] = {}
_SPECIAL_FORMS: dict[tuple[str, str], tuple[_Test, QuestionType]] = {}


def answers(
    example: str,
    *families: type[Model] | str,
    events: bool = False,
    methods: tuple[str, ...] = (),
    takes_order: bool = False,
    seed: SeedUse | None = None,
    takes_random: bool = False,
    worked_in_steps: bool = False,
    gives_away: Mapping[str, str] | None = None,
    asks_for: Notion | None = None,
    graph: _Graph | None = None,
    suits: _Suits | None = None,
    only_if: _Test | None = None,
) -> Callable[[_Solver], _Solver]:
    """Registers a solver for the question that `example` shows, such as "blanket(A)".

    A family is a class or its kind. A question that can be worked by elimination takes an order.
    With `only_if`, the solver takes over a special form of a question that has another solver,
    whose module must import this one.
    """

    def register(solver: _Solver) -> _Solver:
        ordered = takes_order or "elimination" in methods
        declared = QuestionType(
            solver,
            example,
            events,
            methods,
            ordered,
            seed,
            takes_random,
            worked_in_steps,
            gives_away or {},
            asks_for,
            graph,
            suits,
        )
        name = example.partition("(")[0]
        for each in families:
            kind = each if isinstance(each, str) else each.kind
            if only_if:
                _SPECIAL_FORMS[kind, name] = only_if, declared
            else:
                _QUESTION_TYPES.setdefault(kind, {})[name] = declared
        return solver

    return register


def inherit(
    kind: str,
    parent: str,
    solver: Callable[[Any, Question, Options], Derivation],
    but: Collection[str],
    suits: Callable[[str, Any], object],
) -> None:
    """Gives a family each of another's questions that it has not registered, with one solver.

    `suits` takes a question's name and a model.
    """
    own = _QUESTION_TYPES.setdefault(kind, {})
    for name, declared in questions_about(parent).items():
        if name not in but:
            own.setdefault(name, replace(declared, solver=solver, suits=partial(suits, name)))


@cache
def questions_about(kind: str) -> dict[str, QuestionType]:
    """A family's questions, by name."""
    for module in _modules(kind):
        import_module(module)
    return dict(sorted(_QUESTION_TYPES[kind].items()))


def questions_for(model: Model) -> dict[str, QuestionType]:
    """Those of its family for which this model has what is needed."""
    offered = questions_about(model.kind).items()
    return {name: each for name, each in offered if each.suits is None or each.suits(model)}


def has_tables(model: Model) -> bool:
    """Whether its file leaves none out."""
    return not model.blanks


@cache
def _modules(kind: str) -> tuple[str, ...]:
    own = family_part(kind, "questions")
    shared = (family_part(other, "questions") for other in getattr(own, "SHARED_WITH", ()))
    modules = (
        module.name
        for package in (own, *shared)
        for module in iter_modules(package.__path__, f"{package.__name__}.")
    )
    return (*modules, _SHARED_QUESTIONS)


def _offered(kind: str, name: str) -> dict[str, QuestionType]:
    """The questions registered so far, after importing modules until one answers this name.

    That keeps start-up short. A module whose own name holds the question's is tried first.
    """
    offered, stem = _QUESTION_TYPES.setdefault(kind, {}), _MODULE_STEMS.get(name, name)
    if name in offered:
        return offered
    for module in sorted(_modules(kind), key=lambda module: stem not in module.rpartition(".")[2]):
        import_module(module)
        if name in offered:
            return offered
    return questions_about(kind)


def question_type(model: Model, question: Question) -> QuestionType:
    offered = _offered(model.kind, question.name)
    if question.name not in offered:
        raise _not_offered(model.kind, question.name)
    special = _SPECIAL_FORMS.get((model.kind, question.name))
    return special[1] if special and special[0](model, question) else offered[question.name]


def _not_offered(kind: str, name: str) -> InputError:
    if others := [other for other in kinds() if name in questions_about(other)]:
        return InputError(
            f"'{name}' is a question for models of kind {' or '.join(others)}, and this one's kind "
            f"is {kind}. Its questions are: {', '.join(questions_about(kind))}."
        )
    hint = suggestion(name, questions_about(kind), _TYPING_SLIP)
    return InputError(f"there is no question '{name}'.{hint}")


class MisshapenError(InputError):
    """A question's arguments do not fit it."""


def misshapen(model: Model, question: Question) -> InputError:
    example = question_type(model, question).example
    return MisshapenError(f"cannot read the question '{question}'. Write it like {example}.")


def takes_no_method(question: Question) -> InputError:
    return InputError(f"'{question}' has one way to be worked, so it takes no method or order.")
