"""`find-error` asks for the first wrong line of a student's work, `fix-error` for the value."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from derive.exact.expressions import Equation
from derive.mistakes.mistake import WrongAnswer
from derive.models.model import Model
from derive.records import replace
from derive.solvers.derivation import Derivation, step
from derive.solvers.posteriors import conclusion
from derive.solvers.questions import Question
from derive.solvers.registry import Options, answers

if TYPE_CHECKING:
    from derive.spotting.exercise import Exercise

_FAMILIES = ("bayes-net", "naive-bayes", "markov-chain", "hmm")


class StudentChain(Equation, frozen=True):
    """A chain of the fictional student's. Unlike derive's own, it may be false.

    It stands only among a derivation's `conventions`, and never in its steps.
    """


def _has_tables(model: Model) -> bool:
    """For two variables at least. A text or a measurement has none."""
    tabulated = [variable for variable in model.variables if variable.states]
    return not model.blanks and bool(model.process_states or tabulated[1:])


@answers("find-error(B=true | J=true)", *_FAMILIES, seed="shared", suits=_has_tables)
def find_error(model: Model, question: Question, options: Options) -> Derivation:
    exercise = _exercise(model, question, options)
    number, error = exercise.planted.line, exercise.planted.error
    line = exercise.right.lines[number - 1]
    corrected = Equation(line.subject, (line.link,))
    steps = (
        step("spotting.diagnosis", line=number, error=error, corrected=corrected),
        step("spotting.corrected", chains=exercise.right.chains),
        step("spotting.verdict", answer=number),
    )
    note = step("spotting.note", error=error)
    found = Derivation(step("spotting.find"), "line", steps, note=note, question=exercise.spelt)
    return _with_work(found, exercise)


@answers(
    "fix-error(B=true | J=true)", *_FAMILIES, seed="shared", worked_in_steps=True, suits=_has_tables
)
def fix_error(model: Model, question: Question, options: Options) -> Derivation:
    exercise = _exercise(model, question, options)
    query, right = exercise.query, exercise.right
    steps = (
        step("spotting.corrected", chains=right.chains),
        conclusion(query, {tuple(query.fixed.values()): right.values[-1]}, model.decimal),
    )

    def wrong_answers() -> Iterator[WrongAnswer]:
        yield WrongAnswer(exercise.planted.error.mistake, exercise.wrong.values[-1])
        yield from exercise.plain.wrong_answers()

    ask = step("spotting.fix", query=query.posterior())
    fixed = Derivation(
        ask, "number", steps, (), wrong_answers, question=exercise.spelt, labels=query.labels
    )
    return _with_work(fixed, exercise)


def _exercise(model: Model, question: Question, options: Options) -> "Exercise":
    from derive.spotting.exercise import Exercise  # few questions need it

    return Exercise(model, question, options)


def _with_work(derivation: Derivation, exercise: "Exercise") -> Derivation:
    chains = [StudentChain(chain.left, chain.links) for chain in exercise.wrong.chains]
    work = step("spotting.work", query=exercise.query.posterior(), chains=chains)
    return replace(
        derivation,
        conventions=(*exercise.plain.conventions, work),
        material=(work,),
        quotes=exercise.tables_used,
        attachments=exercise.attachments,
    )
