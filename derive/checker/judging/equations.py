"""Judges each step of one chain."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from typing import NamedTuple

import sympy
from msgspec import Struct

from derive.checker.judging import proportion
from derive.checker.judging.agreement import Comparison, Fit, Side, compared, is_ordered
from derive.checker.judging.explaining import explain, is_coincidence
from derive.checker.judging.memory import Memory
from derive.checker.judging.proportion import Scale
from derive.checker.judging.rounded_decimals import Readings, is_near, size
from derive.checker.judging.side_results import around, defined_values, enumerated_terms
from derive.checker.judging.side_values import Member, StepFrame
from derive.checker.judging.unknowns import Point
from derive.checker.meaning.beliefs import Beliefs
from derive.checker.meaning.cases import conditional
from derive.checker.nodes import is_closed
from derive.checker.report import Verdict
from derive.errors import InputError
from derive.exact.values import ONE, Exact, is_zero
from derive.mistakes.mistake import Mistake
from derive.records import replace

_MESSAGES: dict[Verdict, str] = {
    "correct": "This holds.",
    "rounded": "This holds to the digits shown.",
    "follows": "This is wrong only because it builds on an earlier mistake.",
    "coincidence": "This holds for these numbers, but not for every network with this graph.",
}

_SLIGHT_DRIFT = sympy.Rational(1, 50)


class Ruling(NamedTuple):
    verdict: Verdict
    message: str
    mistake: Mistake | None = None
    claims_nothing: bool = False


class WrittenStep(Struct, frozen=True):
    """A sign, the member after it, and the readable members before it, the latest first."""

    sign: str
    position: int
    right: Member
    lefts: Sequence[Member]  # the one before and the chain's first
    first: Member | None
    about: bool
    is_final: bool  # the next member is no other figure
    is_own: bool  # the chain does not start from anything in the model
    is_sound: bool  # each step before it in the chain holds


_ON_A_DOUBT = Ruling("unchecked", "Not checked: it builds on a figure that was not checked.")


def ruling(verdict: Verdict) -> Ruling:
    return Ruling(verdict, _MESSAGES[verdict])


class ChainJudge:
    def __init__(self, memory: Memory, frame: StepFrame, explains: bool = False) -> None:
        self._memory, self._frame, self._explains = memory, frame, explains
        self._sides: dict[Member, Side] = {}

    def side(
        self, member: Member, beliefs: Beliefs | None = None, point: Point | None = None
    ) -> Side:
        memory = self._memory
        if beliefs is None and point is None and member in self._sides:
            return self._sides[member]
        side = Side(
            self._frame,
            member,
            memory.evaluator(beliefs),
            memory.quantities.point | memory.solution | (point or {}),
        )
        return (
            side
            if beliefs is not None or point is not None
            else self._sides.setdefault(member, side)
        )

    def judge(self, step: WrittenStep) -> tuple[Ruling | None, Member]:
        """The ruling, unless the step claims nothing, and the member with its α settled."""
        if step.sign in "<>≤≥≠":
            return self._inequality(step), step.right
        comparison = Comparison(
            step.about, cache(lambda: self._readings(step)), step.is_final, step.is_own
        )
        is_single = len(self.side(step.right).sheet) == len(
            self._frame.groups(self.side(step.right).sheet)
        )
        if (step.sign == "∝" or step.right.scaled) and (is_single or self._frame.fixed):
            return self._one_state(step, comparison)
        if step.sign == "∝":
            return self._ruled(step, lambda a, b, _: comparison.proportional(a, b)), step.right
        return self._ruled(step, comparison.equal), step.right

    def _ruled(
        self,
        step: WrittenStep,
        test: Callable[[Side, Side, bool], Fit],
        factor: Exact | None = None,
    ) -> Ruling:
        memory = self._memory

        def fit(
            beliefs: Beliefs | None = None, point: Point | None = None, right: Side | None = None
        ) -> Fit:
            rights = [right or self.side(step.right, None, point)]
            if beliefs and not is_closed(step.right.node):
                rights.append(self.side(step.right, beliefs, point))
            fits = (
                test(
                    self._scaled(self.side(left, beliefs, point), step, factor),
                    each,
                    left is step.first,
                )
                for left in step.lefts
                for each in rights
            )
            found = next(filter(None, fits), None)
            # An exact value is called so, even if it also rounds a slip just before it.
            return "correct" if found == "rounded" and "correct" in fits else found

        if found := fit():
            is_lucky = (
                found == "correct"
                and step.sign == "="
                and is_coincidence(memory, self._frame, step.lefts, step.right)
            )
            return ruling("coincidence") if is_lucky else self._held(step, found, factor)
        for point in memory.points:
            with suppress(InputError):
                if found := fit(point=point):
                    return Ruling(found, f"This holds where {memory.describe(point)}.")
        with suppress(InputError):
            if memory.roundings and fit(memory.roundings):
                message = "This follows from the rounded figures above."
                return Ruling("rounded", message + self._drift(step, factor))
        with suppress(InputError):
            if (memory.has_erred or memory.beliefs != memory.roundings) and fit(memory.beliefs):
                return ruling("follows") if memory.has_erred else _ON_A_DOUBT
        for attempt in self._attempts(step):
            with suppress(InputError):
                if fit(*attempt):
                    return ruling("follows")
        if not self._explains:
            return Ruling("wrong", "")
        right = self.side(step.right)
        is_number = not any(value.free_symbols for value in right.sheet.values())
        symbols = {
            s for value in self.side(step.lefts[0]).sheet.values() for s in value.free_symbols
        }
        settling = [point for point in memory.points if is_number and symbols & point.keys()]
        at = max(reversed(settling), key=lambda point: len(symbols & point.keys()), default=None)
        lefts = [self._scaled(self.side(left, None, at), step, factor) for left in step.lefts]
        message, mistake = explain(memory, step.sign, lefts, right, lambda a, b: test(a, b, False))
        return Ruling("wrong", message + (f" Here {memory.describe(at)}." if at else ""), mistake)

    def _held(self, step: WrittenStep, verdict: Verdict, factor: Exact | None) -> Ruling:
        if verdict != "rounded":
            return ruling(verdict)
        figures = filter(None, (self.side(step.right).figures or {}).values())
        self._memory.note_rough(figure.number for figure in figures if figure.digits == 1)
        return Ruling(verdict, _MESSAGES[verdict] + self._drift(step, factor))

    def _drift(self, step: WrittenStep, factor: Exact | None) -> str:
        """Says so if rounding on the way has spoilt a result."""
        right = self.side(step.right)
        is_result = step.sign == "=" and not factor and len(right.figures or ()) == 1
        if step.first is None or not (is_result and step.is_sound):
            return ""
        ((cell, figure),) = (right.figures or {}).items()
        true = self.side(step.first).sheet.get(cell)
        if not (figure and true and true.is_number) or figure.shows(size(true)):
            return ""
        is_slight = is_near(right.sheet[cell], true, _SLIGHT_DRIFT)
        sentence = (
            f" Early rounding spoils it: the exact value is {self._memory.speaker.value(true)}."
        )
        return "" if is_slight else sentence

    @staticmethod
    def _scaled(side: Side, step: WrittenStep, factor: Exact | None) -> Side:
        """With ∝ for one state, the chain's query times the constant that it should have."""
        return (
            replace(side, factor=factor)
            if factor is not None and side.member is step.first
            else side
        )

    def _attempts(
        self, step: WrittenStep
    ) -> Iterator[tuple[Beliefs | None, Point | None, Side | None]]:
        """The readings under which a step would hold, had an earlier wrong one been right."""
        memory, right = self._memory, self.side(step.right)
        for figures in memory.consequences.repairs(right):
            yield None, None, replace(right, evaluator=replace(right.evaluator, figures=figures))
        yield from ((None, point, None) for point in memory.wrong_points)
        yield from (
            (beliefs, None, None) for beliefs in memory.consequences.solutions(memory.names)
        )

    def _readings(self, step: WrittenStep) -> Readings:
        """The values that the work has met by now, and that it could have on the way here."""
        memory, met = self._memory, set(self._memory.met)
        for member in (*step.lefts, step.right):
            is_equation = any(value.free_symbols for value in self.side(member).sheet.values())
            if is_closed(member.node) and (member is step.right or is_equation):
                continue
            seen: set[Exact] = set()
            for beliefs in (None, *([memory.beliefs] if memory.beliefs else [])):
                with suppress(InputError):
                    evaluator = replace(memory.evaluator(beliefs), seen=seen)
                    met.update(self._frame.sheet(member, evaluator).values())
            met |= defined_values(member, memory.evaluator(None)) if member is step.right else seen
        terms: list[Exact] = []
        with suppress(InputError):
            met |= around(self._frame, memory.quantities)
            terms += enumerated_terms(self._frame, memory.quantities)
        return Readings(met, memory.quantities.notation.entries, terms, step.about, memory.rough)

    def _one_state(self, step: WrittenStep, comparison: Comparison) -> tuple[Ruling | None, Member]:
        """∝ or α where the line itself cannot show the constant."""
        memory, frame, is_alpha = self._memory, self._frame, step.right.scaled
        bare = replace(step.right, alpha=ONE) if is_alpha else step.right

        def settled(constant: Exact) -> Member:
            return replace(step.right, alpha=1 / constant) if is_alpha else step.right

        before = step.lefts[0]
        if (
            before is not step.first
            and before.scaled == is_alpha
            and (is_alpha or step.sign == "∝")
        ):
            same = replace(step.right, alpha=before.alpha)
            if found := comparison.equal(self.side(before), self.side(same)):
                return ruling(found), same
        if (
            step.first is None
            or frame.query is None
            or len(self.side(bare).sheet) > len(frame.cases)
        ):
            return Ruling(
                "correct", "With one value on each side, this only sets a constant."
            ), bare
        first, right = self.side(step.first), self.side(bare)
        if len(right.sheet) > 1:
            return self._ruled(
                replace(step, right=bare, lefts=[step.first]),
                lambda a, b, _: comparison.proportional(a, b),
            ), settled(next(proportion.evidence_constants(frame, memory.quantities)))
        usual = list(proportion.evidence_constants(frame, memory.quantities))
        scale = Scale(
            step.position,
            conditional(frame.query, frame.cases[0]),
            comparison.constants(first, right),
            True,
        )
        others = proportion.other_constants(
            frame, bare, replace(memory.evaluator(None), alpha=ONE if is_alpha else memory.alpha)
        )
        for constants, fits in ((usual, ("correct", "rounded")), (others, ("correct",))):
            for constant in (c for c in constants if not is_zero(c)):
                if (
                    found := comparison.equal(replace(first, factor=constant), right)
                ) and found in fits:
                    memory.note_scale(scale)
                    memory.set_constant(constant)
                    return ruling(found), settled(constant)
        scale = replace(scale, usual=False)
        memory.note_scale(scale)
        ((value,), (written,)) = (side.values() for side in compared(first, right))
        is_free = proportion.is_shared(scale, memory.foreseen) or not (
            is_alpha or proportion.is_contradicted(scale, memory.foreseen)
        )
        if is_free and not (is_zero(value) or is_zero(written)):
            memory.set_constant(written / value)
            message = "This holds with a constant that the lines for the other states must share."
            return Ruling("correct", message), settled(written / value)
        memory.set_constant(usual[-1])
        lefts = [
            replace(m, alpha=ONE) if m.scaled else m for m in step.lefts if m is not step.first
        ]
        unscaled = replace(step, right=bare, lefts=[*lefts, step.first])
        return self._ruled(unscaled, comparison.equal, usual[-1]), settled(usual[-1])

    def _inequality(self, step: WrittenStep) -> Ruling | None:
        memory = self._memory

        def holds(left: Member, beliefs: Beliefs | None = None) -> bool | None:
            sides = compared(self.side(left, beliefs), self.side(step.right, beliefs))
            if memory.quantities.point or (is_closed(left.node) and is_closed(step.right.node)):
                written = (self._frame.sheet(m, memory.evaluator(None)) for m in (left, step.right))
                if any(value.free_symbols for sheet in written for value in sheet.values()):
                    return None  # an assumption about the symbols
            orders = {
                is_ordered(step.sign, sides[0][cell], value) for cell, value in sides[1].items()
            }
            return None if None in orders else any(orders) if step.sign == "≠" else all(orders)

        outcomes = [holds(left) for left in step.lefts]
        if any(outcomes) and outcomes[0] is not None:  # `0 < p < 1` does not claim that 0 < 1
            return ruling("correct")
        if None in outcomes:
            return None
        for verdict, beliefs in (("rounded", memory.roundings), ("follows", memory.beliefs)):
            if beliefs and any(holds(left, beliefs) for left in step.lefts):
                return ruling("rounded" if verdict == "rounded" else "follows")
        lefts = [self.side(left) for left in step.lefts]
        return Ruling("wrong", *explain(memory, step.sign, lefts, self.side(step.right), None))
