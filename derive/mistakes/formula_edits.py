"""Finding and changing the probabilities in a formula."""

from collections.abc import Callable, Iterable, Iterator

from derive.exact.events import Assignment, Event, Outcome, Variable, flatten
from derive.exact.expressions import Mul, Named, Node, Prob, mul
from derive.exact.walking import rewritten, walk
from derive.records import replace

LEFT_OUT = Mul(())  # in the place of a factor, it drops out of the product


def events_in(outcomes: Iterable[Outcome]) -> tuple[Event, ...]:
    return tuple(outcome for outcome in flatten(outcomes) if isinstance(outcome, Event))


def variables_of(events: Iterable[Event]) -> tuple[Variable, ...]:
    return tuple(event.variable for event in events)


def events_of(term: Prob) -> dict[Variable, Event]:
    """What stands before the bar, then what stands after it."""
    return {event.variable: event for event in events_in(term.events + term.given)}


def subject_of(term: Prob) -> Variable:
    return next(iter(events_of(term)))


def states_in(term: Prob) -> dict[Variable, str]:
    return {v: event.state for v, event in events_of(term).items() if event.state is not None}


def parts_of(formula: Node) -> Iterator[Node]:
    """The formula and all below it, without the insides of a probability or a name."""
    return walk(formula, lambda part: not isinstance(part, Prob | Named))


def terms_of(formula: Node) -> list[Prob]:
    """Its distinct probabilities, from left to right, but for those of a text's words."""
    terms = dict.fromkeys(part for part in parts_of(formula) if isinstance(part, Prob))
    return [t for t in terms if all(isinstance(o, Event) for o in flatten(t.events + t.given))]


def products_of(formula: Node) -> list[Mul]:
    return [part for part in parts_of(formula) if isinstance(part, Mul)]


def events_of_product(product: Mul) -> dict[Variable, Event]:
    terms = (factor for factor in product.factors if isinstance(factor, Prob))
    return {v: event for term in terms for v, event in events_of(term).items()}


def each_term(formula: Node, change: Callable[[Prob], Node]) -> Node:
    """The formula with each probability changed. A product within a product joins it."""

    def changed(part: Node) -> Node | None:
        if isinstance(part, Mul):
            factors = (each_term(factor, change) for factor in part.factors)
            return mul(f for c in factors for f in (c.factors if isinstance(c, Mul) else (c,)))
        return change(part) if isinstance(part, Prob) else None

    return rewritten(formula, changed)


def replaced(formula: Node, old: Prob, new: Node) -> Node:
    return each_term(formula, lambda term: new if term == old else term)


def replaced_once(formula: Node, old: Prob, new: Node) -> Iterator[Node]:
    """The formula with one copy of a probability replaced, for each copy if there are several."""
    count = sum(part == old for part in parts_of(formula))
    for chosen in range(count if count > 1 else 0):
        yield _with_copy_replaced(formula, old, new, chosen)


def _with_copy_replaced(formula: Node, old: Prob, new: Node, chosen: int) -> Node:
    copies = iter([old] * chosen + [new])
    return each_term(formula, lambda term: next(copies, old) if term == old else term)


def filled(formula: Node, case: Assignment, bound: bool = False) -> Node:
    """With these states for the free variables or, if `bound`, for those of a sum."""

    def fill(part: Node) -> Node | None:
        is_open = isinstance(part, Event) and part.state is None and part.bound == bound
        if isinstance(part, Event) and is_open:
            index = getattr(part, "index", part.variable)  # hand work may write X_1 = i
            return Event(part.variable, case[index]) if index in case else None
        return None

    return rewritten(formula, fill)


def with_state(term: Prob, variable: Variable, state: str) -> Prob:
    def changed(outcomes: Iterable[Outcome]) -> tuple[Event, ...]:
        return tuple(
            Event(variable, state) if e.variable == variable else e for e in events_in(outcomes)
        )

    return replace(term, events=changed(term.events), given=changed(term.given))
