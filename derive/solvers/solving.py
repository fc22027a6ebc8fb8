"""Answers a question about any model."""

from functools import lru_cache, partial

from derive.errors import InputError, suggestion
from derive.models.model import Model
from derive.records import replace
from derive.solvers.assumptions import assumptions
from derive.solvers.compound.disjunction import with_or
from derive.solvers.compound.every_setting import for_every_setting
from derive.solvers.derivation import Derivation
from derive.solvers.posteriors import overlaps, settled_posterior
from derive.solvers.queries import read_query, spelt_out
from derive.solvers.questions import Question, parse_question
from derive.solvers.registry import Options, QuestionType, misshapen, question_type, takes_no_method

_DEFAULTS = Options()


def solve(model: Model, text: str, options: Options = _DEFAULTS) -> Derivation:
    if options.after:
        learning, learnt = _learnt(model, options.after)
        return replace(solve(learnt, text, replace(options, after="")), after=learning)
    question = parse_question(text.strip())
    declared = question_type(model, question)
    _check_options(declared, question, options)
    if "(" not in declared.example and (question.groups or question.given):
        raise misshapen(model, question)
    if declared.events:
        groups = tuple(spelt_out(model, group) for group in question.groups)
        question = Question(question.name, groups, spelt_out(model, question.given))
    if declared.events and question.name == "P":
        derivation = _probability(model, question, options)
    else:
        derivation = declared.solver(model, question, options)
    assumed = derivation.assumptions or assumptions(model, derivation.answer)
    spelt = derivation.question or str(question)
    return replace(derivation, question=spelt, assumptions=assumed)


def _probability(model: Model, question: Question, options: Options) -> Derivation:
    """The question is spelt out. What is no plain probability is put together from several."""
    plain = partial(_probability, model, options=replace(options, is_a_term=True))
    if any(item.options for item in (*question.items, *question.given)):
        return with_or(model, question, plain)
    if not all(item.values for item in question.given):
        return for_every_setting(model, question, plain)
    if overlaps(query := read_query(model, question)):
        return settled_posterior(model, query)
    return question_type(model, question).solver(model, question, options)


def model_after(model: Model, after: str | None) -> Model:
    """The model with the tables that a question such as `em(1)` gives."""
    return _learnt(model, after)[1] if after else model


@lru_cache(maxsize=16)
def _learnt(model: Model, after: str) -> tuple[Derivation, Model]:
    try:
        derivation = solve(model, after)
    except InputError as error:
        raise InputError(f"after '{after}': {error.cause}", error.location) from None
    if derivation.new_tables is None:
        raise InputError(
            "'after' takes steps of EM that renew every table, such as em(1), or a chain's "
            f"estimates, and not '{after}'."
        )
    return derivation, derivation.new_tables.model()


def _check_options(declared: QuestionType, question: Question, options: Options) -> None:
    if options.random and not declared.takes_random:
        raise InputError(f"'{question}' takes no list of random numbers.")
    if (options.method or options.order) and not (declared.methods or declared.takes_order):
        raise takes_no_method(question)
    if options.method and options.method not in declared.methods:
        raise InputError(
            f"there is no method '{options.method}' for '{question}'."
            + suggestion(options.method, declared.methods)
        )
    if options.order and not declared.takes_order:
        raise InputError(f"'{question}' eliminates no variables, so it takes no order.")
