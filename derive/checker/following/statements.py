"""Follows one statement under one reading, in such a way that it can be taken back."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from derive.checker.following.defining import Definer
from derive.checker.following.equation_chains import ChainWalk, Followers
from derive.checker.following.members import Read, read_member
from derive.checker.following.readings import Reading
from derive.checker.following.remembering import Conclusion
from derive.checker.following.solved_equations import Solver
from derive.checker.following.step_marks import Mark, unreadable
from derive.checker.following.systems import System
from derive.checker.judging.equations import Ruling
from derive.checker.judging.independence import judge_independence
from derive.checker.judging.memory import Memory
from derive.checker.judging.proportion import Scale
from derive.checker.judging.rounded_decimals import figure_of
from derive.checker.judging.speaker import Speaker
from derive.checker.meaning.quantities import Quantities
from derive.checker.names.events import UnknownEventError
from derive.checker.names.interpretation import Interpretation, Lookup
from derive.checker.names.named_values import NamedValues
from derive.checker.parsing.claims import assigned_event, claims_nothing, read_independence
from derive.checker.parsing.expressions import Parser
from derive.checker.parsing.vocabulary import Author, Vocabulary
from derive.checker.reading.statements import Statement
from derive.checker.report import TypedStep
from derive.errors import InputError
from derive.exact.events import Event
from derive.exact.expressions import Frac
from derive.records import replace
from derive.typed_math.tokens import Token, source_of

_LOOKS_AHEAD = re.compile(r"[tnk] ?\+ ?1")


@dataclass(eq=False)
class Outcome:
    """What a statement comes to under one reading."""

    reading: Reading
    marks: list[Mark] = field(default_factory=list)
    conclusions: Sequence[Conclusion] = ()
    nodes: Sequence[Read] = ()  # a chain's members, as typed
    case: Event | None = None  # what a bare `B = true` sets
    distance: float = 0.0  # between the sides of its first wrong step
    lookups: Sequence[Lookup] = ()
    state: Sequence[dict[str, Any]] = ()  # of the follower, after it

    @property
    def merit(self) -> tuple[int, ...]:
        """Steps that hold count first. To be judged wrong is more than not to be judged at all."""
        verdicts = [mark.ruling.verdict for mark in self.marks]
        held, wrong = sum(mark.holds for mark in self.marks), verdicts.count("wrong")
        return held, verdicts.count("follows"), bool(wrong), -wrong

    @property
    def holds(self) -> bool:
        return bool(self.marks) and all(mark.holds for mark in self.marks)

    @property
    def is_faulted(self) -> bool:
        return any(mark.ruling.verdict == "wrong" for mark in self.marks)

    @property
    def is_garbled(self) -> bool:
        """Where most steps of a long chain fail, it was more likely misread than miscalculated."""
        wrong = sum(mark.ruling.verdict == "wrong" for mark in self.marks)
        return wrong >= 3 and 2 * wrong > len(self.marks)

    @property
    def is_unchecked(self) -> bool:
        return any(mark.ruling.verdict in ("unchecked", "unreadable") for mark in self.marks)


class Follower:
    def __init__(
        self,
        parts: Sequence[Quantities],
        interpretation: Interpretation,
        statements: Sequence[Statement],
        foreseen: Sequence[Scale],
    ) -> None:
        self._interpretation, author = interpretation, Author()
        self._parser_for = cache(
            lambda part: Parser(Vocabulary(NamedValues(parts[part], interpretation), author))
        )
        names = self._parser_for(0).names
        speaker = Speaker(parts[0].model, lambda: author.as_typed)
        self.memory = memory = Memory(names.named_values, speaker, foreseen)
        equations = (s for s in statements if not s.supposed and s.links and s.links[0].is_equality)
        solver = Solver(memory, {names.symbol(source_of(s.left)) for s in equations})
        system = System(memory)
        definer = Definer(memory, author, system)
        self._with = Followers(memory, self._parser_for(0), definer, solver, system)
        self._holders = (memory, author, solver, system, definer, interpretation.uses)
        self._state = self._saved()

    def _saved(self) -> list[dict[str, Any]]:
        return [dict(vars(holder)) for holder in self._holders]

    def _restore(self) -> None:
        for holder, fields in zip(self._holders, self._state, strict=True):
            vars(holder).update(fields)

    def resume(self, outcome: Outcome) -> None:
        """Takes this as what the statement came to. Until then, each reading starts afresh."""
        self._state = list(outcome.state)
        self._restore()
        self._interpretation.lookups.extend(outcome.lookups)

    def follow(self, reading: Reading, explains: bool) -> Outcome:
        self._restore()
        statement, parser = reading.statement, self._parser_for(reading.part)
        self._with = replace(self._with, parser=parser)
        self.memory.enter(parser.names.named_values)
        if reading.meaning:
            self._interpretation.uses.change(*reading.meaning)
        parser.names.labels.looks_ahead = int(bool(_LOOKS_AHEAD.search(statement.source)))
        lookups = self._interpretation.lookups
        start = len(lookups)
        if statement.perp:
            outcome = self._independence(reading, statement.perp)
        elif self._is_solution(statement) or not (
            self._is_value(statement) or claims_nothing(statement, parser)
        ):
            chain = ChainWalk(reading, self._with, explains)
            outcome = Outcome(reading, chain.marks, chain.conclusions, chain.as_typed)
            outcome.distance = chain.distance
        else:
            outcome = Outcome(reading, case=assigned_event(statement, parser))
        outcome.marks = [replace(mark, part=reading.part) for mark in outcome.marks]
        outcome.lookups, outcome.state = lookups[start:], self._saved()
        del lookups[start:]
        return outcome

    def _is_solution(self, statement: Statement) -> bool:
        """`x = 1` looks like a bare assignment, but not if x is being solved for."""
        symbol = self._with.parser.names.symbol(source_of(statement.left))
        return symbol is not None and not statement.supposed and self._with.solver.seeks(symbol)

    def _is_value(self, statement: Statement) -> bool:
        """Takes "let p = 0.3", after which a step may hold for that value only."""
        symbol = self._with.parser.names.symbol(source_of(statement.left))
        is_given = statement.supposed or symbol in self.memory.quantities.measurements.values()
        if symbol is None or not is_given or [link.sign.text for link in statement.links] != ["="]:
            return False
        value = read_member(statement.links[0].right, self._with.parser)
        if isinstance(value, InputError) or not (figure_of(value) or isinstance(value, Frac)):
            return False
        with suppress(InputError):
            self._with.solver.suppose(symbol, self.memory.evaluator(None).single(value, {}))
        return True

    def _independence(self, reading: Reading, sign: Token) -> Outcome:
        memory, statement = self.memory, reading.statement
        try:
            claim, states = read_independence(statement.left, self._with.parser)
            ruling = Ruling(*judge_independence(claim, states, memory.quantities, memory.speaker))
        except InputError as error:
            lacks_name = isinstance(error, UnknownEventError)
            return Outcome(reading, [Mark(sign.position, unreadable(error), lacks_name=lacks_name)])
        holds = ruling.verdict != "wrong"
        if not (holds or claim.denied):
            memory.note_false_independence(claim)
        mark = Mark(sign.position, ruling, claim, typed=TypedStep(tuple(statement.left)))
        return Outcome(reading, [mark], [Conclusion(sign.position, claim, claim, {}, holds)])
