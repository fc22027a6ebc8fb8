"""Follows one chain of equations from its first member to its last."""

from contextlib import suppress
from itertools import pairwise
from typing import cast

import sympy
from msgspec import Struct

from derive.checker.following.defining import Definer
from derive.checker.following.doubts import Failure, doubt_about
from derive.checker.following.laws import is_law
from derive.checker.following.members import (
    Read,
    UntiedError,
    has_figure,
    has_list,
    over_axis,
    read_member,
    read_members,
    under,
    with_capitals_settled,
    with_repeats_merged,
)
from derive.checker.following.readings import Reading
from derive.checker.following.remembering import Conclusion, Judged, remember
from derive.checker.following.solved_equations import Solver
from derive.checker.following.step_marks import Mark, unchecked, unreadable
from derive.checker.following.systems import System
from derive.checker.judging.agreement import Side
from derive.checker.judging.equations import ChainJudge, Ruling, WrittenStep
from derive.checker.judging.equations import ruling as verdict_ruling
from derive.checker.judging.memory import Memory
from derive.checker.judging.rounded_decimals import figure_of, size
from derive.checker.judging.side_values import Member, MisfitError, StepFrame
from derive.checker.limits import MOST_CASES
from derive.checker.meaning.definitions import all_used_by
from derive.checker.meaning.evaluation import unknowns_in
from derive.checker.names.events import UnknownEventError
from derive.checker.nodes import is_closed, parts
from derive.checker.parsing.expressions import Parser
from derive.checker.reading.table_claims import as_shown
from derive.checker.report import TypedStep
from derive.errors import InputError
from derive.exact import expressions as tree
from derive.exact.events import Variable
from derive.exact.expressions import Node
from derive.records import replace

_LAW = Ruling("correct", "This holds for any events.")
_LONGEST_CHOOSER = 16  # tokens, as in π*(T=test, R=closed)


class Followers(Struct, frozen=True):
    """What one pass through the work keeps from chain to chain."""

    memory: Memory
    parser: Parser
    definer: Definer
    solver: Solver
    system: System


class ChainWalk:
    def __init__(self, reading: Reading, followers: Followers, explains: bool) -> None:
        statement, self._note, self._explains = reading.statement, reading.note, explains
        self._statement, self._links, self._with = statement, statement.links, followers
        memory, parser = self._memory, self._parser = followers.memory, followers.parser
        parser.events.is_vague = False
        memory.set_constant(None)
        self.as_typed = read_members(statement, parser, self._chooser())
        nodes = [under(reading.given, node, parser) for node in self.as_typed]
        nodes = list(map(with_repeats_merged, nodes)) if reading.merges_repeats else nodes
        axis = reading.axis
        nodes = over_axis(nodes, axis, parser) if axis else with_capitals_settled(nodes, parser)
        self._nodes = nodes
        is_partial = statement.is_conditional and isinstance(nodes[0], tree.Named)
        signs = [link.sign.text for link in self._links]
        self._definitions = {} if is_partial else followers.definer.define(nodes, signs)
        self._frame = self._framed([node for node in nodes if not isinstance(node, InputError)])
        self._judge = ChainJudge(memory, self._frame, explains)
        self._members = [self._member(node, place > 0) for place, node in enumerate(nodes)]
        self._first = 0  # the place of the member that all later ones are held against
        self._rulings: list[Ruling | None] = []
        self._is_doubted = False
        self.distance = 0.0  # between the sides of the first wrong step, from 0 to 1 for each value
        self.marks: list[Mark] = []
        self.conclusions: list[Conclusion] = []
        for place in range(1, len(nodes)):
            self._rulings.append(ruling := self._ruled(place))
            self.marks += [self._mark(place, ruling)] if ruling else []
        self._remember()
        is_wrong = any(mark.ruling.verdict == "wrong" for mark in self.marks)
        if is_wrong and len(nodes) - 1 in self._definitions:
            memory.spoil_latest_definition()

    def _chooser(self) -> Variable | None:
        left = self._statement.left
        if (
            not left
            or self._parser.names.is_probability(left[0].text)
            or len(left) > _LONGEST_CHOOSER
        ):
            return None
        head = read_member(left, self._parser)
        with suppress(InputError):
            tie = self._memory.names.tie(head, {}) if type(head) is tree.Named else None
            return tie.meaning.chooses if tie else None
        return None

    def _framed(self, nodes: list[Node]) -> StepFrame:
        """A name that is defined in capitals and then given a number is of their true states."""
        frame = StepFrame(nodes or [tree.integer(0)], self._memory.definitions)
        is_number = len(nodes) > 1 and is_closed(nodes[-1]) and has_figure(nodes[-1])
        if is_number and type(nodes[0]) is tree.Named:
            frame.narrow_to_true(unless=any(map(has_list, nodes)))
        return frame

    def _member(self, node: Read, is_later: bool) -> Member | InputError:
        if isinstance(node, InputError):
            return node
        is_distribution = bool(self._frame.query or self._frame.variables) or has_list(node)
        member = Member(node, is_later and is_distribution and self._with.definer.is_scaled(node))
        try:
            return member if self._judge.side(member).sheet else InputError("this has no value.")
        except InputError as error:
            return UntiedError(error.cause) if self._has_unknown_name(node) else error

    def _has_unknown_name(self, node: Node) -> bool:
        evaluator, case = self._memory.evaluator(None), self._frame.cases[0]
        for name in (p for p in parts(node) if type(p) is tree.Named and p != tree.ALPHA):
            with suppress(InputError):
                if unknowns_in(evaluator.single(name, case)):
                    return True
        return False

    def _is_open(self, member: Member) -> bool:
        """Whether it holds unknowns that the equations so far do not settle."""
        return any(map(unknowns_in, self._judge.side(member).sheet.values()))

    def _ruled(self, place: int) -> Ruling | None:
        link = self._links[place - 1]
        if place in self._definitions and isinstance(self._members[place], Member):
            return self._definitions[place]
        try:
            ruling = self._step(place)
        except InputError as error:
            is_open = any(
                isinstance(member, Member) and self._is_open(member)
                for member in self._members[place - 1 : place + 1]
            )
            is_read = is_open or isinstance(error, UntiedError | MisfitError)
            ruling = (unchecked if is_read else unreadable)(error)
        if link.sign.text in "<>≤≥≠" and place < len(self._links):
            self._first = place  # what follows is about the right side alone
        if link.is_guessed and isinstance(self._members[place], InputError):
            self._first = place  # nothing has shown that it belongs to the chain above
        if ruling is None or ruling.verdict not in ("wrong", "unreadable"):
            return ruling
        is_wrong = ruling.verdict == "wrong"
        if is_wrong and self._uses_spoilt_name(place):
            return verdict_ruling("follows")
        if link.is_guessed:
            self._first = place
        valued = [isinstance(m, Member) and not self._is_open(m) for m in self._members]
        is_vague = self._parser.events.is_vague
        failure = Failure(
            self._statement,
            place,
            is_wrong,
            self._nodes,
            valued,
            self._frame,
            self._memory,
            is_vague,
        )
        if doubt := doubt_about(failure):
            self._is_doubted |= not link.is_guessed
            return unchecked(UntiedError(doubt))
        return ruling

    def _uses_spoilt_name(self, place: int) -> bool:
        sides = (node for node in self._nodes[: place + 1] if not isinstance(node, InputError))
        used = (d for node in sides for d in all_used_by(node, self._memory.definitions))
        return not self._memory.spoilt.isdisjoint(used)

    def _step(self, place: int) -> Ruling | None:
        members, link = self._members, self._links[place - 1]
        first, before, right = members[self._first], members[place - 1], members[place]
        is_order = link.sign.text in "<>≤≥≠"
        lefts = [member for member in dict.fromkeys((before, first)) if isinstance(member, Member)]
        if isinstance(right, InputError) or not lefts:
            return self._without_value(place)
        known = [left for left in lefts if not self._is_open(left)]
        if self._is_open(right) or not known:
            return None if is_order else self._with_unknowns(lefts[0], right, link.sign.text)
        count = len(self._judge.side(right).sheet)
        known = [left for left in known if len(self._judge.side(left).sheet) == count] or known
        anchor = known[-1] if first in known else None
        is_own = anchor is None or is_closed(anchor.node) or 1 in self._definitions
        sign = "=" if link.sign.text in "≈≜" else link.sign.text
        about = link.sign.text == "≈" or any(token.kind == "dots" for token in link.right)
        figures = {f.number for node in self._nodes[place : place + 2] if (f := figure_of(node))}
        is_sound = all(mark.holds or mark.ruling.claims_nothing for mark in self.marks)
        step = WrittenStep(
            sign,
            link.sign.position,
            right,
            known,
            anchor,
            about,
            len(figures) < 2,
            is_own,
            is_sound,
        )
        ruling, members[place] = self._judge.judge(step)
        sides = self._judge.side(known[0]), self._judge.side(right)
        if ruling and ruling.verdict == "wrong" and sign == "=":
            if self._with.system.excuse(*sides):
                self._judge = ChainJudge(self._memory, self._frame, self._explains)
                return self._with_unknowns(known[0], right, sign)
            ruling = self._with.solver.excuse(*sides, is_first=place == 1) or ruling
        if ruling and ruling.verdict == "wrong":
            self.distance = self.distance or _distance(self._judge.side(known[-1]), sides[1])
            if before not in known:
                return self._after_unread(before, ruling)
        self._with.system.note(*sides)
        return ruling

    def _after_unread(self, before: Member | InputError, ruling: Ruling) -> Ruling:
        """The step fails against the chain's start, but it may follow from what was not read."""
        if not isinstance(before, Member | UntiedError | UnknownEventError):
            return unreadable(InputError("what stands before this sign could not be read."))
        doubt = UntiedError(
            "it may follow from an earlier mistake, by a step that was not checked."
        )
        return unchecked(doubt) if self._memory.has_erred else ruling

    def _with_unknowns(self, left: Member, right: Member, sign: str) -> Ruling:
        if sign == "∝" or self._statement.is_conditional:
            raise UntiedError("some name in it could not be tied to the model.")
        ruling = self._with.system.judge(self._judge.side(left), self._judge.side(right))
        self._judge = ChainJudge(
            self._memory, self._frame, self._explains
        )  # the unknowns have new values
        return ruling

    def _without_value(self, place: int) -> Ruling | None:
        """For a step of which one side has no value."""
        sides, link = self._members[place - 1 : place + 1], self._links[place - 1]
        error = next(side for side in reversed(sides) if isinstance(side, InputError))
        if not isinstance(error, UntiedError | UnknownEventError):
            is_repeated = error is sides[0] and place > 1
            lost = InputError("what stands before this sign could not be read.")
            return unreadable(lost if is_repeated else error)
        if link.sign.text in "<>≤≥≠" and isinstance(error, UntiedError):
            return None
        is_formula = not any(isinstance(side, Member) and has_figure(side.node) for side in sides)
        if isinstance(error, UnknownEventError) and is_formula and link.sign.text == "=":
            if (
                isinstance(self._nodes[0], tree.Prob)
                and all(isinstance(member, Member) for member in self._members[:place])
                and not self._is_worked
                and error.name
            ):
                return unreadable(error)  # it brings in a variable that the model does not have
            if is_law(self._statement.members[place - 1], link.right, self._parser.names):
                return _LAW
        return unchecked(error)

    @property
    def _is_worked(self) -> bool:
        return any(not isinstance(node, InputError) and has_figure(node) for node in self._nodes)

    def _mark(self, place: int, ruling: Ruling) -> Mark:
        link, (left, right) = self._links[place - 1], self._nodes[place - 1 : place + 1]
        statement = None
        if not (isinstance(left, InputError) or isinstance(right, InputError)):
            sign = cast(tree.Sign, link.sign.text.replace("≜", "="))
            statement = tree.Equation(left, (tree.Link(sign, right),))
        if not self._frame.is_whole and ruling.verdict == "correct":
            sample = f"It was tested for {len(self._frame.cases)} of over {MOST_CASES} cases."
            ruling = ruling._replace(message=f"{ruling.message} {sample}")
        if self._note and ruling.verdict not in ("unchecked", "unreadable") and not self.marks:
            ruling = ruling._replace(message=f"{ruling.message} {self._note}")
        member = self._members[place]
        is_value = isinstance(member, Member) and is_closed(member.node)
        is_shown = place > 1 and self._rulings[-2] is not None
        before = () if is_shown else as_shown(self._statement.members[place - 1])
        return Mark(
            link.sign.position,
            ruling,
            statement,
            ruling.verdict == "correct" and self._is_vacuous(place),
            TypedStep(before, link.sign, tuple(link.right)),
            any(isinstance(node, UnknownEventError) for node in (left, right)),
            tuple(self._judge.side(member).sheet.values()) if is_value else (),  # type: ignore[arg-type]
        )

    def _is_vacuous(self, place: int) -> bool:
        """`π_1 = π_2 = 0` is meant to be about such states, and says so, as does `m_1 = ∞`."""
        sides = [side for side in self._members[place - 1 : place + 1] if isinstance(side, Member)]
        named = [side for side in sides if not is_closed(side.node)]
        values = [value for side in named for value in self._judge.side(side).sheet.values()]
        if len(named) == 2 and all(value is sympy.oo for value in values):
            return True
        return (
            len(sides) == 2
            and Member(tree.integer(0)) not in self._members
            and all(
                any(isinstance(part, tree.Named) and part.name == "pi" for part in parts(side.node))
                and all(value == 0 for value in self._judge.side(side).sheet.values())
                for side in sides
            )
        )

    def _remember(self) -> None:
        """A join that was guessed in vain ends one chain, and starts another."""
        members = [
            m if isinstance(m, Member) and not self._is_open(m) else None for m in self._members
        ]
        chain = Judged(self._judge, members, self._links, self._rulings, self._is_doubted)
        ends = [0, *[self._first] * bool(self._first), len(members)]
        for start, end in pairwise(ends):
            steps = slice(start, end - 1)
            part = replace(
                chain,
                members=members[start:end],
                links=self._links[steps],
                rulings=self._rulings[steps],
            )
            with suppress(InputError):
                self.conclusions += remember(self._memory, part)


def _distance(left: Side, right: Side) -> float:
    pairs = [
        (size(value), size(right.sheet.get(cell, value))) for cell, value in left.sheet.items()
    ]
    known = [(a, b) for a, b in pairs if a is not None and b is not None]
    return sum(float(abs(a - b) / (abs(a) + abs(b))) for a, b in known if a != b)
