"""The message for a step that does not hold, and the test for one that holds by luck."""

from collections.abc import Sequence

from derive.checker.judging.agreement import Side, compared, is_ordered
from derive.checker.judging.diagnosis import Agree, diagnose
from derive.checker.judging.memory import Memory
from derive.checker.judging.rounded_decimals import size
from derive.checker.judging.side_values import Cell, Member, Sheet, StepFrame
from derive.checker.meaning.definitions import all_used_by, may_mean
from derive.checker.meaning.quantities import Quantities
from derive.checker.nodes import NORMALIZERS, is_closed, parts
from derive.exact.events import Either, flatten
from derive.exact.expressions import Add, Digits, Mul, Named, Node, Prob, Value
from derive.exact.values import Exact, equal
from derive.mistakes.mistake import Mistake
from derive.records import replace

_MOST_CELLS_NAMED = 2
_MOST_DIGITS = 20


def explain(
    memory: Memory, sign: str, lefts: Sequence[Side], right: Side, agree: Agree | None
) -> tuple[str, Mistake | None]:
    """Both values, the states for which they differ, and the mistake if one explains them."""
    left = lefts[0]
    theirs, ours = compared(left, right)
    is_proportion = sign == "∝" and len(ours) > 1
    if is_proportion:
        theirs, ours = (_shares(left.frame, sheet) for sheet in (theirs, ours))
    cells = [
        c
        for c in ours
        if (not equal(theirs[c], ours[c]) if agree else not is_ordered(sign, theirs[c], ours[c]))
    ]
    shown = right.figures or {}
    cells = (
        [
            c
            for c in cells
            if not ((f := shown.get(c)) and f.digits > 1 and f.shows(size(theirs[c])))
        ]
        or cells
        or list(ours)
    )
    is_uniform = len(ours) > 1 and len({(theirs[cell], ours[cell]) for cell in ours}) == 1
    cells = cells[:1] if is_uniform else cells
    say, subject = memory.speaker, _subject(memory, left)
    sentences = []
    for cell in cells[:_MOST_CELLS_NAMED]:
        least = max(4, figure.digits + 1 if (figure := shown.get(cell)) else 0)
        digits = _digits_apart(theirs[cell], ours[cell], least)
        values = (say.value(sheet[cell], digits) for sheet in (theirs, ours))
        sentence = "{}{} is {}, but the right side is {}.".format(
            "" if is_uniform else _place(memory, left, cell), subject, *values
        )
        sentences.append(
            sentence
            if sentence.startswith(subject) and subject[:3] != "the"
            else sentence[0].upper() + sentence[1:]
        )
    if is_proportion:
        sentences.insert(0, "The sides are not proportional; here each is scaled to sum to 1.")
    if len(cells) > _MOST_CELLS_NAMED:
        sentences.append(f"They differ in {len(cells)} of {len(ours)} cases.")
    if memory.quantities.is_probed and not is_closed(left.member.node):
        sentences.append("These values are for one choice of the model's symbols.")
    if agree is None:
        return " ".join(sentences), None
    found = diagnose(memory.quantities, memory.speaker, lefts, right, agree)
    return " ".join([*sentences, *([found.sentence] if found else [])]), found and found.mistake


def _digits_apart(first: Exact, second: Exact, least: int) -> int:
    """Enough digits to show that two values differ."""
    a, b = size(first), size(second)
    if a is None or b is None:
        return least
    apart = (n for n in range(least, _MOST_DIGITS) if f"{a:.{n - 1}e}" != f"{b:.{n - 1}e}")
    return next(apart, least)


def _shares(frame: StepFrame, sheet: Sheet) -> Sheet:
    totals = frame.totals(sheet)
    return {
        cell: value / totals[cell] if totals[cell] != 0 else value for cell, value in sheet.items()
    }


def _subject(memory: Memory, left: Side) -> str:
    node = left.member.node
    if left.factor is not None:
        return f"{memory.speaker.node(node)} times the constant for this evidence"
    return memory.speaker.node(node) if isinstance(node, Prob | Named) else "the left side"


def _place(memory: Memory, side: Side, cell: Cell) -> str:
    states = memory.speaker.events(side.frame.states_of(cell, side.frame.variables))
    labels = memory.quantities.model.process_states
    count = max((max(place) + 1 for _, place in side.sheet if place), default=0)
    entry = " to ".join(
        labels[n] if labels and count == len(labels) else f"entry {n + 1}" for n in cell[1]
    )
    return f"for {', '.join(filter(None, (states, entry)))}, " if states or entry else ""


def is_coincidence(
    memory: Memory, frame: StepFrame, lefts: Sequence[Member], right: Member
) -> bool:
    """Whether a step between formulas fails in a network with the same graph and other numbers."""
    formulas = [left for left in lefts if _is_formula(memory, left)]
    if not (formulas and formulas[0] is lefts[0] and _is_formula(memory, right)):
        return False

    def fails_in(twin: Quantities | None) -> bool:
        if twin is None:
            return False
        evaluator = replace(memory.evaluator(None), quantities=twin)
        ours = frame.sheet(right, evaluator)
        return not any(_is_same(frame.sheet(left, evaluator), ours) for left in formulas)

    # A sum that is written out may rightly leave out the terms that a table's zero rules out.
    is_written_out = not frame.variables and isinstance(right.node, Add | Mul)
    return fails_in(memory.quantities.generic) and (
        not is_written_out or fails_in(memory.quantities.generic_but_for_zeros)
    )


def _is_same(theirs: Sheet, ours: Sheet) -> bool:
    return theirs.keys() == ours.keys() and all(equal(theirs[cell], ours[cell]) for cell in ours)


def _is_formula(memory: Memory, member: Member) -> bool:
    """Whether it is made of probabilities alone, with no number read from a table."""
    bodies = [d.body for d in all_used_by(member.node, memory.definitions)]
    leaves: list[Node] = [part for body in (member.node, *bodies) for part in parts(body)]
    terms = [leaf for leaf in leaves if isinstance(leaf, Prob)]
    has_number = any(
        isinstance(n, Digits) or (isinstance(n, Value) and n.exact != 1) for n in leaves
    )
    is_discrete = all(
        isinstance(o, Either) or o.variable.states
        for t in terms
        for o in flatten(t.events + t.given)
    )
    is_normalized = member.scaled and member.alpha is None
    has_constant = any(
        isinstance(leaf, Named)
        and not may_mean(leaf, memory.definitions)
        and not (is_normalized and leaf.name in NORMALIZERS)
        for leaf in leaves
    )
    return bool(terms) and is_discrete and not (has_number or has_constant)
