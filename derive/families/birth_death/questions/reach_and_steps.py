"""reach(N | k), before(N; 0 | k) and steps(0, N | k): ruin chances and times as formulas in k."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import sympy

from derive.errors import InputError
from derive.exact.counting import put_in
from derive.exact.expressions import (
    Equation,
    Link,
    Mul,
    Node,
    Value,
    equation,
)
from derive.exact.values import ONE, Exact, equal
from derive.exact.walking import rewritten
from derive.families.birth_death.mistakes import SWAPPED_RATES
from derive.families.birth_death.model import BirthDeath, index_of
from derive.families.birth_death.questions.arguments import (
    as_plain_chain,
    between,
    concluded,
    fits_a_matrix,
    is_any_state,
    part_with,
    require_free,
    taken_for_granted,
)
from derive.families.birth_death.questions.first_step import as_quotient, first_step_working
from derive.families.birth_death.questions.passage import FirstPassage, passage_in
from derive.families.birth_death.ruin import RuinSolution
from derive.families.birth_death.simplifying import simplified
from derive.families.birth_death.walk import K
from derive.mistakes.mistake import WrongAnswer
from derive.mistakes.of_tables import COMPLEMENT
from derive.notation.arranging import arranged
from derive.records import replace
from derive.solvers.derivation import Derivation, SolvedPart, Step, step
from derive.solvers.earlier_answers import EarlierAnswers
from derive.solvers.posteriors import is_short
from derive.solvers.questions import Question
from derive.solvers.registry import Options, answers
from derive.solvers.working import equations_in


@answers("before(N; 0 | k)", BirthDeath, worked_in_steps=True)
@answers("steps(0, N | k)", BirthDeath, worked_in_steps=True)
@answers("reach(N | k)", BirthDeath, worked_in_steps=True)
def reach_or_steps(model: BirthDeath, question: Question, options: Options) -> Derivation:
    passage = passage_in(model, question)
    if is_any_state(model, passage.start) or not fits_a_matrix(model):
        return _derivation(passage)
    with suppress(InputError):
        found = passage.solved()
        if found.gaps and not (found.condition or found.formula.has(sympy.Sum)):
            return _derivation(passage)
    return as_plain_chain(model, question, options)


def _derivation(passage: FirstPassage) -> Derivation:
    model, start, found = passage.model, passage.start, passage.solved()
    require_free(start, found.formula)
    answer = passage.value(start)
    general = equation(passage.name(K), model.value(found.formula))
    line = concluded(model, passage.name(start), answer, *_with_start(passage, found))
    last = step(
        "birth_death/ruin.result", line=line, special=_other_case(passage, found), answer=answer
    )
    working = [*first_step_working(passage, found)]
    if start != K and found.gaps and found.formula.has(K):
        shown = equation(general.left, as_quotient(passage, K) or model.value(found.formula))
        working.append(step("birth_death/ruin.general", line=shown))

    def shortcut(earlier: Sequence[SolvedPart]) -> list[Step] | None:
        part = part_with(general, earlier) if found.formula.has(K) else None
        if part is None:
            return None
        return [step("earlier_parts.found", parts=[part.label], results=[general]), last]

    def from_formula(earlier: Sequence[SolvedPart]) -> list[Step] | None:
        """The earlier part's formula had the size in letters."""
        size = {model.typed_last: model.walk.last}
        for part in earlier if found.formula.has(K) else ():
            for known in equations_in([dict(part.derivation.steps[-1].facts)]):
                end = known.links[-1].right
                there = put_in(end.exact, size) if isinstance(end, Value) else sympy.nan
                if known.left == general.left and equal(there, found.formula):
                    symbols = [Value(model.typed_last), *[Value(K)] * (start != K)]
                    return [
                        step("earlier_parts.substitute", part=part.label, symbols=symbols),
                        last,
                    ]
        return None

    def follows(earlier: EarlierAnswers) -> Exact:
        """From the student's formula in k for this question, or for the other side's chance."""
        own = earlier.value(general.left, found.formula)
        if own == found.formula and not passage.is_time:
            own = 1 - earlier.value(general.left, simplified(1 - found.formula))
        return answer if equal(own, found.formula) else put_in(own, {K: start})

    def wrong_answers() -> Iterator[WrongAnswer]:
        if not passage.is_time:
            yield WrongAnswer(COMPLEMENT, simplified(1 - answer))
        with suppress(InputError):
            walk = model.walk
            swapped = passage.solved(replace(walk, up=walk.down, down=walk.up))
            if not equal(wrong := passage.value(start, swapped), answer):
                yield WrongAnswer(SWAPPED_RATES, wrong)

    spans = _spans(passage, found)
    stated = [*spans, *([found.condition.line(model.decimal)] if found.condition else [])]
    conventions = [step("birth_death/ruin.assume", condition=stated)] * bool(stated)
    conventions += [step("markov_chain/conventions.hitting")] * (start in passage.targets)
    return Derivation(
        _ask(passage),
        "number",
        (*working, last),
        tuple(conventions),
        wrong_answers,
        assumptions=taken_for_granted(model, found.condition, *spans) * bool(answer.free_symbols),
        shortcut=shortcut,
        from_formula=from_formula,
        follows=follows,
        labels=lambda: {"": passage.name(start)},
    )


def _ask(passage: FirstPassage) -> Step:
    facts = {"targets": [*map(index_of, passage.targets)], "start": index_of(passage.start)}
    if passage.rivals:
        return step(
            "markov_chain/visits.ask_before", **facts, rivals=[*map(index_of, passage.rivals)]
        )
    if passage.is_time:
        return step("markov_chain/hitting.ask_time", **facts)
    return step("markov_chain/hitting.ask_chance", **facts)


def _spans(passage: FirstPassage, found: RuinSolution) -> list[Equation]:
    """Where k lies, and that a size in letters is above the states that the question names."""
    low, high, last = passage.low, passage.high, passage.model.walk.last
    named = [s for s in (passage.start, *passage.targets, *passage.rivals) if s.is_Integer and s]
    spans = (
        [Equation(Value(last), (Link(">", Value(max(named))),))]
        if named and last.free_symbols
        else []
    )
    if not is_any_state(passage.model, passage.start):
        return spans
    first, final = low.state, high.state
    if found.formula is sympy.oo:  # but it is 0 at a target
        first, final = first + int(low.role == "target"), final - int(high.role == "target")
    return [between(first, final, passage.start), *spans]


def _with_start(passage: FirstPassage, found: RuinSolution) -> list[Node]:
    """The formula with the start written in, and not yet worked out."""
    if quotient := as_quotient(passage, passage.start):
        return [quotient]
    if not passage.start.is_Integer or not is_short(found.formula) or found.formula.has(sympy.Sum):
        return []

    def written(node: Node) -> Node | None:
        if isinstance(node, Mul):  # a plain product has × between its numbers
            return Mul(tuple(rewritten(factor, written) for factor in node.factors))
        return Value(passage.start) if isinstance(node, Value) and node.exact == K else None

    is_inside = passage.start not in (passage.low.state, passage.high.state)
    return [rewritten(arranged(found.formula, passage.model.decimal), written)] * is_inside


def _other_case(passage: FirstPassage, found: RuinSolution) -> Step | None:
    """What holds where the formula's condition does not."""
    model, condition = passage.model, found.condition
    if condition is None or passage.start in (*passage.targets, *passage.rivals):
        return None
    other = sympy.oo if passage.is_time else ONE
    if condition.sign == "≠":
        try:
            level = passage.solved(model.walk.at({condition.left: condition.right}))
        except InputError:  # the rates are no probabilities there
            return None
        if level.condition:
            return None
        other = passage.value(passage.start, level)
    case, name = condition.opposite().line(model.decimal), passage.name(passage.start)
    return step("birth_death/ruin.apart", case=case, name=name, value=model.value(other))
