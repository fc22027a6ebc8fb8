"""What the work has established so far: its names, its figures, and its mistakes."""

from collections.abc import Iterable, Sequence
from decimal import Decimal

from derive.checker.judging.agreement import Side
from derive.checker.judging.consequences import Consequences
from derive.checker.judging.proportion import Scale
from derive.checker.judging.speaker import Speaker
from derive.checker.judging.unknowns import Point, asked_points
from derive.checker.meaning.beliefs import Beliefs
from derive.checker.meaning.cases import conditional, key_of
from derive.checker.meaning.definitions import Case, Definition
from derive.checker.meaning.evaluation import Evaluator
from derive.checker.meaning.quantities import Conditional, Key, Quantity
from derive.checker.names.named_values import NamedValues
from derive.exact.expressions import ALPHA, Independence, Named, Prob
from derive.exact.values import Exact, equal
from derive.records import replace

_ALPHA: Key = Quantity("alpha")


class Memory:
    """Only its methods change it. They never change a value in place, so a shallow copy of its
    fields is enough to go back to, when a statement is read in another way.
    """

    def __init__(self, names: NamedValues, speaker: Speaker, foreseen: Sequence[Scale]) -> None:
        self.names, self.quantities = names, names.quantities  # those of the part at hand
        self.speaker = speaker
        self.foreseen = foreseen  # the scales of the whole work, from an earlier pass
        self.definitions: tuple[Definition, ...] = ()
        self.spoilt: frozenset[Definition] = frozenset()  # names for the end of a wrong chain
        self.alpha: Exact | None = None  # of the latest query that used it
        self.alpha_is_settled = False  # so that a new value for it is for another query
        self.constant: Exact | None = None  # behind the ∝ or α of the chain at hand
        self.scales: tuple[Scale, ...] = ()
        self.rough: frozenset[Decimal] = frozenset()  # results that were rounded to one digit
        self.met: frozenset[Exact] = frozenset()
        self.roundings = Beliefs(self.quantities)  # figures that are right to their digits
        self.beliefs = Beliefs(self.quantities)  # those, and the wrong or doubtful ones
        self.has_erred = False
        self.consequences = Consequences()
        self.solution: Point = {}  # of the equations in the author's own unknowns
        self.wrong_points: tuple[Point, ...] = ()
        self._supposed: tuple[Point, ...] = ()

    def enter(self, names: NamedValues) -> None:
        """Goes on in another part. Figures are forgotten if that part changes the model."""
        self.names, self.quantities = names, names.quantities
        self.beliefs, self.roundings = (
            replace(beliefs, quantities=self.quantities)
            if beliefs.quantities.notation.task.model is self.quantities.notation.task.model
            else Beliefs(self.quantities)
            for beliefs in (self.beliefs, self.roundings)
        )

    @property
    def points(self) -> tuple[Point, ...]:
        """Values for symbols at which a step may hold, though it is no identity."""
        return (*asked_points(self.quantities), *self._supposed)

    def evaluator(self, beliefs: Beliefs | None) -> Evaluator:
        alpha = self.alpha if beliefs is None else beliefs.stated.get(_ALPHA, self.alpha)
        return Evaluator(self.quantities, self.names, self.definitions, alpha, beliefs)

    def describe(self, point: Point) -> str:
        return " and ".join(f"{symbol} is {self.speaker.value(v)}" for symbol, v in point.items())

    def define(self, definition: Definition) -> None:
        self.definitions += (definition,)

    def spoil_latest_definition(self) -> None:
        self.spoilt |= {self.definitions[-1]}

    def meet(self, values: Iterable[Exact]) -> None:
        self.met = self.met.union(values)

    def note_rough(self, figures: Iterable[Decimal]) -> None:
        self.rough = self.rough.union(figures)

    def note_error(self, carried: Iterable[tuple[Exact, Exact]]) -> None:
        """`carried` has each value that the error gave, with the true one."""
        self.has_erred = True
        self.consequences = self.consequences.with_figures(carried)

    def note_equation(self, left: Side, right: Side, is_wrong: bool) -> None:
        self.consequences = self.consequences.with_equation(left, right, is_wrong)

    def note_false_independence(self, claim: Independence) -> None:
        self.has_erred = True
        self.beliefs = replace(self.beliefs, independences=(*self.beliefs.independences, claim))

    def note_scale(self, scale: Scale) -> None:
        self.scales += (scale,)

    def set_constant(self, constant: Exact | None) -> None:
        self.constant = constant

    def set_alpha(self, value: Exact, as_written: Exact | None, is_settled: bool) -> None:
        self.alpha, self.alpha_is_settled = value, is_settled
        self._state(_ALPHA, as_written, None, is_sound=True)

    def settle_alpha(self) -> None:
        self.alpha_is_settled = True

    def suppose(self, points: Iterable[Point]) -> None:
        self._supposed += tuple(points)

    def note_wrong_points(self, points: Iterable[Point]) -> None:
        self.wrong_points += tuple(points)

    def set_solution(self, solution: Point) -> None:
        self.solution = solution

    def believe(self, subject: Side, figures: Side, is_sound: bool, joint: bool = False) -> None:
        """Notes the values that the work gives a lone probability or name."""
        frame, node = subject.frame, subject.member.node
        for number, case in enumerate(frame.cases):
            for cell, key in frame.spread(_keys(subject, case), number).items():
                if key is None or cell not in figures.sheet:
                    continue
                value, true = figures.sheet[cell], subject.sheet.get(cell)
                if joint and isinstance(key, Conditional) and isinstance(node, Prob):
                    key = Conditional(key.facts | key.given)
                    true = self.quantities.value(key)
                is_true = true is not None and equal(value, true)
                self._state(key, None if is_true else value, true, is_sound)

    def _state(self, key: Key, value: Exact | None, true: Exact | None, is_sound: bool) -> None:
        self.beliefs = self.beliefs.stating(key, value, true)
        if is_sound:
            self.roundings = self.roundings.stating(key, value, true)


def _keys(side: Side, case: Case) -> object:
    node, evaluator = side.member.node, side.evaluator
    if isinstance(node, Prob):
        return conditional(node, case)
    if type(node) is not Named:
        return None
    if node == ALPHA:
        return _ALPHA
    found = evaluator.definition_of(node, case)
    return key_of(*found) if found else evaluator.keys(node, case)
