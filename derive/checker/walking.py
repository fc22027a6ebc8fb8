"""One pass through a piece of work, statement by statement, under one setting."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import takewhile

import sympy

from derive.checker.judging.agreement import compared
from derive.checker.judging.chains import ChainJudge, Ruling, Step
from derive.checker.judging.figures import is_near
from derive.checker.judging.frames import Frame, Member, Sheet
from derive.checker.judging.independence import judge_independence
from derive.checker.judging.memory import ALPHA_KEY, Memory
from derive.checker.judging.proportion import Scale
from derive.checker.judging.unknowns import roots
from derive.checker.limits import MOST_CASES
from derive.checker.meaning.definitions import defined, may_mean, slot_text, slots
from derive.checker.meaning.evaluation import UndefinedNameError, chosen_state
from derive.checker.meaning.settings import Setting
from derive.checker.nodes import NORMALIZERS, Best, is_closed, parts
from derive.checker.parsing.claims import claims_nothing, read_independence
from derive.checker.parsing.expressions import Parser
from derive.checker.parsing.vocabulary import Vocabulary, plain, spelling
from derive.checker.reading.statements import Link, Statement
from derive.checker.reading.tokens import Token, source_of
from derive.errors import InputError
from derive.exact import expressions as tree
from derive.exact.events import Event
from derive.exact.expressions import Named, Node
from derive.exact.values import ONE, Exact, equal
from derive.models.naming import find_state

_DEFINITION = Ruling("correct", "This is a definition, which itself claims nothing.")
_PREMISE = Ruling("correct", "This equation is being solved, so it claims nothing itself.")


@dataclass(frozen=True)
class Mark:
    position: int  # of the step's sign
    ruling: Ruling
    statement: Node | None = None
    continues: bool = False


@dataclass(frozen=True)
class Conclusion:
    """Where a chain starts and ends."""

    position: int
    subject: Node
    end: Node
    values: Sheet
    holds: bool  # whether its end equals its start


class Walk:
    def __init__(
        self, setting: Setting, statements: Sequence[Statement], foreseen: Sequence[Scale] = ()
    ) -> None:
        self.memory = Memory(setting, foreseen)
        symbols = [coordinate.symbol for coordinate in self.memory.quantities.coordinates]
        self._parser = Parser(Vocabulary(setting.model, setting.given, symbols))
        self.marks: list[Mark] = []
        self.conclusions: list[Conclusion] = []
        self._worked_out: set[object] = set()  # definitions, and α, that have been given a number
        lefts = (
            self._parser.names.symbol(source_of(s.left))
            for s in statements
            if s.links and s.links[0].sign.text in "=≈"
        )
        self._solved_for = set(filter(None, lefts))
        for statement in statements:
            if statement.doubted:
                continue
            if statement.perp:
                self._claim(statement, statement.perp)
            elif not claims_nothing(statement, self._parser):
                self._chain(statement)

    def _claim(self, statement: Statement, sign: Token) -> None:
        memory, claim = self.memory, None
        try:
            claim, states = read_independence(statement.left, self._parser)
            ruling = Ruling(*judge_independence(claim, states, memory.quantities, memory.speaker))
        except InputError as error:
            ruling = _unreadable(error)
        if claim and ruling.verdict == "wrong" and not claim.denied:
            memory.beliefs.independences.append(claim)
            memory.has_erred = True
        if claim and ruling.verdict != "unreadable":
            self.conclusions.append(
                Conclusion(sign.position, claim, claim, {}, ruling.verdict != "wrong")
            )
        self.marks.append(Mark(sign.position, ruling, claim))

    def _read(self, tokens: Sequence[Token], after: Node | None = None) -> Node | InputError:
        if not tokens:
            return InputError("one side of this step is missing.")
        text = plain(source_of(tokens))
        if after is not None and self._is_choice(after):
            states = (find_state(v, text) for v in self._choices(after))
            if state := next(filter(None, states), None):
                return tree.Value(chosen_state(state))
        try:
            return self._parser.parse(tokens)
        except InputError as error:
            return error

    def _is_choice(self, node: Node) -> bool:
        return isinstance(node, Best)

    def _choices(self, node: Node) -> Sequence[tree.Variable]:
        return node.variables if isinstance(node, Best) else ()

    def _chain(self, statement: Statement) -> None:
        nodes = [self._read(statement.left)]
        for link in statement.links:
            before = nodes[-1]
            nodes.append(self._read(link.right, None if isinstance(before, InputError) else before))
        links = statement.links
        try:
            is_defined = self._define(nodes, links)
        except InputError as error:
            nodes[1], is_defined = error, False
            nodes[0] = error
        self.memory.constant = None
        readable = [node for node in nodes if not isinstance(node, InputError)]
        frame = Frame(readable or [tree.integer(0)], self.memory.definitions)
        if (self._parser.events.negates_capitals and not frame.targets) or self._is_about_events(
            frame, readable
        ):
            frame.as_events()
        judge = ChainJudge(self.memory, frame)
        members = [self._member(n, judge, frame, place > 0) for place, n in enumerate(nodes)]
        rulings: list[Ruling | None] = []
        for place, link in enumerate(links, start=1):
            is_definition = is_defined and place == 1 and not isinstance(members[1], InputError)
            ruling = _DEFINITION if is_definition else self._step(judge, members, place, link)
            rulings.append(ruling)
            if ruling and not (link.loose and ruling.verdict in ("wrong", "unreadable")):
                self._mark(link, ruling, frame, nodes[place - 1 : place + 1], place > 1)
        with suppress(InputError):
            self._remember(judge, members, links, rulings)

    def _is_about_events(self, frame: Frame, nodes: Sequence[Node]) -> bool:
        """Work that writes ¬B means the event by B, except where it lists a value per state."""
        has_list = any(
            isinstance(p, tree.Vector | tree.Matrix) or p == tree.ALPHA
            for n in nodes
            for p in parts(n)
        )
        return self._parser.events.negates_capitals and not has_list

    def _mark(
        self,
        link: Link,
        ruling: Ruling,
        frame: Frame,
        nodes: Sequence[Node | InputError],
        continues: bool,
    ) -> None:
        left, right = nodes
        sign = "=" if link.sign.text == "≜" else link.sign.text
        statement = None
        if not (isinstance(left, InputError) or isinstance(right, InputError)):
            statement = tree.Equation(left, (tree.Link(sign, right),))  # type: ignore[arg-type]
        if not frame.is_whole and ruling.verdict == "correct":
            sample = f"It was tested for {len(frame.cases)} combinations of states, as there are over {MOST_CASES}."
            ruling = ruling._replace(message=f"{ruling.message} {sample}")
        self.marks.append(Mark(link.sign.position, ruling, statement, continues))

    def _member(
        self, node: Node | InputError, judge: ChainJudge, frame: Frame, is_later: bool
    ) -> Member | InputError:
        """The node as a member, if it has a value."""
        if isinstance(node, InputError):
            return node
        is_query = (
            frame.query is not None
            or bool(frame.variables)
            or any(isinstance(p, tree.Vector) for p in parts(node))
        )
        member = Member(node, is_later and is_query and self._has_normalizer(node))
        try:
            _ = judge.side(member).sheet
        except InputError as error:
            return error
        return member

    def _has_normalizer(self, node: Node) -> bool:
        factors = (
            node.factors
            if isinstance(node, tree.Mul)
            else (node,)
            if isinstance(node, tree.Frac)
            else ()
        )
        ends = [
            end
            for f in factors
            for end in ((f.numerator, f.denominator) if isinstance(f, tree.Frac) else (f,))
        ]
        ends += [end.factors[0] for end in ends if isinstance(end, tree.Mul)]
        return any(
            end == Named(name)
            and (name != "Z" or not may_mean(Named(name), self.memory.definitions))
            for end in ends
            for name in NORMALIZERS
        )

    def _step(
        self, judge: ChainJudge, members: list[Member | InputError], place: int, link: Link
    ) -> Ruling | None:
        right, before, first = members[place], members[place - 1], members[0]
        if isinstance(right, InputError):
            return None if _is_assumption(link, right) else _unreadable(right)
        lefts = [m for m in dict.fromkeys((before, first)) if isinstance(m, Member)]
        is_trailing = any(token.kind == "dots" for token in link.right)
        sign = "=" if link.sign.text in "≈≜" else link.sign.text
        anchor = next((m for m in lefts if m == first), None)
        step = Step(
            sign, link.sign.position, right, lefts, anchor, link.sign.text == "≈" or is_trailing
        )
        try:
            ruling, members[place] = judge.judge(step) if lefts else (None, right)
            if ruling and ruling.verdict in ("wrong", "follows") and sign == "=" and lefts:
                ruling = self._as_solving(judge, step, ruling, place)
        except InputError as error:
            return _unreadable(error)
        if isinstance(before, InputError) and (not lefts or (ruling and ruling.verdict == "wrong")):
            if _is_assumption(link, before):
                return None
            return _unreadable(
                before
                if place == 1
                else InputError("what stands before this sign could not be read.")
            )
        return ruling

    def _as_solving(self, judge: ChainJudge, step: Step, ruling: Ruling, place: int) -> Ruling:
        """An equation that is true for some values of a symbol may be there to be solved."""
        memory, left = self.memory, step.lefts[0]
        gaps = [
            a - b
            for a, b in zip(
                *(s.values() for s in compared(judge.side(left), judge.side(step.right))),
                strict=True,
            )
        ]
        if len(gaps) != 1 or not gaps[0].free_symbols:
            return ruling
        is_plain = place == 1 and is_closed(left.node) and is_closed(step.right.node)
        is_lone = is_plain and isinstance(left.node, tree.Value) and left.node.exact.is_Symbol
        solutions = list(
            roots(
                gaps[0],
                [left.node.exact]
                if is_lone and isinstance(left.node, tree.Value)
                else gaps[0].free_symbols,
            )
        )
        solved = [point for point in solutions if point.keys() <= self._solved_for]
        if any(point.keys() & old.keys() for point in solutions for old in memory.points):
            if not (
                is_lone
                and memory.quantities.setting.asks not in ("threshold", "boundary")
                and self._was_solved
            ):
                memory.wrong_points += solutions
                self._was_solved = is_lone
                return ruling
        is_proper = len(gaps[0].free_symbols) == 1 and any(
            v.is_comparable and 0 < v < 1 for p in solutions for v in p.values()
        )
        is_constant = not any(v.free_symbols for v in judge.side(step.right).sheet.values())
        is_between_terms = (
            not is_closed(step.right.node)
            and place == 1
            and isinstance(left.node, tree.Prob)
            and isinstance(step.right.node, tree.Prob)
        )
        is_premise = (solved and (is_plain or is_constant or is_between_terms)) or (
            is_plain and (is_proper or (is_constant and solutions))
        )
        if ruling.verdict == "follows" or not is_premise:
            return ruling
        memory.points += solved or solutions
        self._was_solved = is_lone
        return _PREMISE

    _was_solved = False

    def _define(self, nodes: list[Node | InputError], links: Sequence[Link]) -> bool:
        """Takes the first step as a definition, if its left side is a name that is free for one."""
        head, body, memory = nodes[0], nodes[1], self.memory
        if (
            type(head) is not Named
            or links[0].sign.text not in "=≈≜∝"
            or isinstance(body, InputError)
        ):
            return self._define_backwards(nodes, links)
        if not self._is_free(head, body):
            return False
        scaled = self._has_normalizer(body) and (
            bool(slots(head)) or any(isinstance(p, tree.Vector) for p in parts(body))
        )
        definition = defined(head, body, memory.definitions, scaled)
        frame = Frame([head, body], memory.definitions)
        try:
            sheet = frame.sheet(Member(body, scaled), memory.evaluator(None))
        except InputError as error:
            nodes[1] = error
            return False
        if (
            head.name == "pi"
            and memory.quantities.setting.stationary
            and not any(c[1] for c in sheet)
            and not frame.variables
        ):
            raise InputError(f"the chain has no state '{slot_text(slots(head)[0], {})}'.")
        if head == tree.ALPHA and len(sheet) == 1:
            memory.alpha = next(iter(sheet.values()))
            memory.beliefs.stated.pop(ALPHA_KEY, None)
            self._worked_out.add(memory.alpha)
        memory.definitions.append(definition)
        names, label = (
            self._parser.names,
            spelling(head.name + "".join(slot_text(s, {}) for s in head.index)),
        )
        (names.functions if head.arguments else names.scalars).add(label)
        (names.scalars if head.arguments else names.functions).discard(label)
        if is_closed(body) or any(
            not isinstance(n, InputError) and is_closed(n) for n in nodes[2:]
        ):
            self._worked_out.add(definition)
        return True

    def _define_backwards(self, nodes: list[Node | InputError], links: Sequence[Link]) -> bool:
        """`… = f_1(B)` names what stands before it."""
        body, head = nodes[-2:]
        is_name = type(head) is Named and (head.arguments or head == Named("Z"))
        if (
            is_name
            and isinstance(head, Named)
            and not isinstance(body, InputError)
            and not isinstance(body, tree.Prob)
        ):
            if not may_mean(head, self.memory.definitions):
                with suppress(InputError):
                    self._define([head, body], links[-1:])
        return False

    def _is_free(self, head: Named, body: Node) -> bool:
        """Whether `head = body` defines the name, perhaps anew, rather than stating its value."""
        memory = self.memory
        evaluator, frame = memory.evaluator(None), Frame([head], memory.definitions)
        if (
            head.name in NORMALIZERS
            and not slots(head)
            and memory.alpha is not None
            and not may_mean(head, memory.definitions[-1:])
        ):
            if head.name != "Z" or not may_mean(head, memory.definitions):
                return memory.alpha in self._worked_out and not self._holds(head, body)
        found = [evaluator.definition_of(head, case) for case in frame.cases]
        if not all(found):
            return evaluator.keys(head, frame.cases[0]) is None
        definition = next(filter(None, found))[0]
        if self._holds(head, body):
            return False
        is_instance = (
            any(isinstance(s, Event) and s.state is None for s in slots(definition.head))
            and not frame.variables
        )
        if any(isinstance(part, tree.Over) for part in parts(body)):
            return True
        is_latest = (
            definition is memory.definitions[-1]
            and isinstance(body, tree.Digits | tree.Value)
            and not isinstance(definition.body, tree.Digits | tree.Value)
            and self.conclusions[-1:]
            and self.conclusions[-1].subject == head
        )
        return not (
            is_instance or is_latest or (is_closed(body) and definition not in self._worked_out)
        )

    def _holds(self, head: Named, body: Node) -> bool:
        judge = ChainJudge(self.memory, Frame([head, body], self.memory.definitions))
        with suppress(InputError):
            theirs, ours = compared(judge.side(Member(head)), judge.side(Member(body)))
            return all(equal(theirs[cell], ours[cell]) for cell in ours)
        return False

    def _remember(
        self,
        judge: ChainJudge,
        members: Sequence[Member | InputError],
        links: Sequence[Link],
        rulings: Sequence[Ruling | None],
    ) -> None:
        memory = self.memory
        verdicts = [ruling.verdict if ruling else None for ruling in rulings]
        for member in members:
            if isinstance(member, Member):
                values = judge.side(member).sheet.values()
                memory.met.update(values if len(values) <= 32 else ())
        for place, link in enumerate(links):
            pair = members[place : place + 2]
            if (
                link.sign.text in "=≈"
                and isinstance(pair[0], Member)
                and isinstance(pair[1], Member)
                and verdicts[place] in ("correct", "wrong")
            ):
                is_wrong = verdicts[place] == "wrong"
                left = (
                    members[0]
                    if is_wrong and is_closed(pair[0].node) and isinstance(members[0], Member)
                    else pair[0]
                )
                memory.consequences.equations.append(
                    (judge.side(left), judge.side(pair[1]), is_wrong)
                )
        count = len(list(takewhile(lambda link: link.sign.text in "=≈≜∝", links)))
        run = [m for m in members[: count + 1] if isinstance(m, Member)]
        if len(run) < 2:
            return
        first, last = judge.side(run[0]), judge.side(run[-1])
        is_wrong = bool({"wrong", "follows"} & set(verdicts[:count]))
        memory.has_erred |= is_wrong
        is_scaled = (
            any(link.sign.text == "∝" for link in links[:count]) and rulings[0] is not _DEFINITION
        )
        self._note_alpha(judge, run)
        holds = all(
            equal(a, b) for a, b in zip(first.sheet.values(), last.sheet.values(), strict=False)
        )
        if not is_scaled or holds:
            self.conclusions.append(
                Conclusion(
                    links[count - 1].sign.position,
                    run[0].node,
                    run[-1].node,
                    last.sheet,
                    not is_wrong or holds,
                )
            )
        if is_scaled or run[-1].scaled:
            self._remember_scaled(judge, run, is_wrong and not holds)
            return
        for member in run[:-1]:
            memory.believe(judge.side(member), last, is_wrong)
        if is_wrong:
            start = min(n for n, verdict in enumerate(verdicts) if verdict in ("wrong", "follows"))
            for member in members[start + 1 : count + 1]:
                if isinstance(member, Member):
                    memory.consequences.carried += _differences(
                        judge.side(member).sheet, first.sheet
                    )

    def _note_alpha(self, judge: ChainJudge, run: Sequence[Member]) -> None:
        """α keeps the value that it had in the latest chain that used it."""
        for member in (member for member in run if member.scaled):
            bare = judge.side(replace(member, alpha=ONE))
            totals = set(bare.frame.totals(bare.sheet).values())
            alpha = member.alpha if member.alpha is not None else 1 / totals.pop()
            if member is next(m for m in run if m.scaled):
                self.memory.alpha = alpha
                self._worked_out.discard(alpha)
            for beliefs in (self.memory.beliefs, self.memory.roundings):
                beliefs.stated[ALPHA_KEY] = alpha
        if run[0].node == tree.ALPHA or (any(m.scaled for m in run) and not run[-1].scaled):
            self._worked_out.add(self.memory.alpha)

    def _remember_scaled(self, judge: ChainJudge, run: Sequence[Member], is_wrong: bool) -> None:
        """Scores stand for the joint probabilities, up to their constant."""
        memory, first = self.memory, judge.side(run[0])
        if first.frame.query is None:
            return
        scores = judge.side(replace(run[-1], alpha=ONE) if run[-1].scaled else run[-1])
        joint = Member(tree.Prob(first.frame.query.events + first.frame.query.given))
        joints = judge.side(joint).sheet
        evidence = next((v / first.sheet[c] for c, v in joints.items() if first.sheet.get(c)), ONE)
        constant = evidence if memory.constant is None else memory.constant
        if (
            memory.constant is None
            and not is_wrong
            and not all(map(_is_close, scores.sheet.values(), joints.values()))
        ):
            return
        memory.believe(first, replace(scores, factor=evidence / constant), is_wrong, joint=True)
        if is_wrong:
            memory.consequences.carried += _differences(
                scores.sheet, replace(first, factor=constant).sheet
            )


def _is_close(value: Exact, other: Exact) -> bool:
    return is_near(value, other, sympy.Rational(1, 10))


def _differences(written: Sheet, true: Sheet) -> Iterator[tuple[Exact, Exact]]:
    return (
        (v, true[cell]) for cell, v in written.items() if cell in true and not equal(v, true[cell])
    )


def _is_assumption(link: Link, error: InputError) -> bool:
    """`0 < k < 1` or `t ≥ 1`, about a letter that has no value."""
    return link.sign.text in "<>≤≥≠" and isinstance(error, UndefinedNameError)


def _unreadable(error: InputError) -> Ruling:
    return Ruling(
        "unreadable",
        error.cause[0].upper() + error.cause[1:]
        if error.cause[1:2].isalpha() and error.cause[:2].islower() and "_" not in error.cause[:8]
        else error.cause,
    )
