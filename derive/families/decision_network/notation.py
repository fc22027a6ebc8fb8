"""What hand work on decisions may refer to: U(…), EU(a | e), MEU(e), VPI(F | e), π(e)."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import islice

from derive.answers.answer_values import exact_values
from derive.errors import InputError
from derive.exact.events import Assignment, Event, Variable, assignments
from derive.exact.values import ZERO, Exact, is_zero, tidy
from derive.families.decision_network.decision_tree import DecisionNode, decision_tree
from derive.families.decision_network.model import DecisionNetwork, Utility
from derive.models.naming import bare
from derive.records import replace
from derive.solvers.meanings import (
    Fact,
    FamilyNotation,
    Meaning,
    Slot,
    Sought,
    Support,
    Task,
    Use,
    state_value,
)

_Known = frozenset[tuple[Variable, str]]

_NOTHING = ("", "∅", "{}", "ø", "Ø", "emptyset", "varnothing", "none")  # MEU(∅) has no evidence
_POLICIES = ("pi", "delta", "policy", "plan")
_MOST_WAYS = 16


class DecisionNotation(FamilyNotation[DecisionNetwork]):
    def __init__(self, model: DecisionNetwork, task: Task) -> None:
        super().__init__(model, task)
        self._value = cache(self._solved)

    def meanings(self, use: Use) -> Iterator[Meaning]:
        name, slots = use.name, _slots(use)
        if not all(isinstance(slot, Event) or slot in _NOTHING for slot in slots):
            return
        own = [u for u in self.model.utilities if bare(u.name) == bare(name)]
        for utility in own if slots else ():
            yield Meaning("utility", f"the utility {utility.name}", partial(_entry, utility))
        if name in ("U", "u") and slots:
            yield Meaning("total-utility", "the total utility", self._total, None, Support.LIKELY)
        if name in ("EU", "EV", "EMV", "E", "Q", "MEU", "V"):
            usual, likely = "EU MEU" if slots else "MEU", "EU MEU EV EMV E"
            plain = Meaning("expected-utility", "the expected utility", self._best, is_reused=True)
            yield plain.spelt(name, usual, likely)
            if any(set(u.parents) <= {*self.model.decisions} for u in self.model.utilities):
                description = "the expected utility, without what earlier decisions cost"
                gain = Meaning("expected-gain", description, self._without_costs, is_reused=True)
                yield gain.spelt(name, likely=likely)
        if name in ("VPI", "VOI", "VoI", "EVPI", "EVSI") and slots:
            yield Meaning("information", "the value of information", self._gain)
        if choice := self._choice(use):
            decision = choice.decision
            description = f"the best action for {decision.name}"
            best = Meaning(f"best-{decision.name}", description, self._action, is_reused=True)
            # Elsewhere a bare π may be any policy that the author is weighing.
            is_best = use.above == "*" or self.asks in ("plan", "policy")
            usual = name if is_best else "policy plan"
            yield replace(best, chooses=decision).spelt(name, usual, "pi delta")

    def _choice(self, use: Use) -> DecisionNode | None:
        """The decision that π(closed) or δ(T=test, R=closed) is about: the next one to make."""
        if use.name in _POLICIES and _slots(use) and not use.stateless:
            seen = set(self.model.decisions).union(*self.model.decisions.values())
            with suppress(InputError):
                known = self._implied(_known(_slots(use)))
                tree = decision_tree(self.model, known) if known.keys() <= seen else None
                return tree if isinstance(tree, DecisionNode) else None
        return None

    def _action(self, use: Use) -> Exact:
        choice = self._choice(use)
        if choice is None:
            raise InputError("say what is known when the decision is made.")
        if len(choice.best) > 1:
            raise InputError("several actions tie for the best.")
        return state_value(choice.best[0])

    def _best(self, use: Use) -> Exact:
        """Any decision that is not named is made as well as it can be. MEU(F) averages over F."""
        seen = tuple(v for v in use.stateless if v in self.model.tables and use.name == "MEU")
        known = {v: state for v, state in _known(_slots(use)).items() if v not in seen}
        return self._value(frozenset(self._implied(known).items()), seen)

    def _without_costs(self, use: Use) -> Exact:
        """A decision tree often charges for a test only where it is decided on."""
        known = self._implied(_known(_slots(use)))
        chosen = {} if use.name == "MEU" else _known(use.arguments)
        last = [decision for decision in self.model.decisions if decision in chosen][-1:]
        made = {d for d in self.model.decisions if d in known and d not in last}
        costs = (u.entry(known).exact for u in self.model.utilities if set(u.parents) <= made)
        return tidy(self._best(use) - sum(costs))

    def _implied(self, known: Assignment) -> Assignment:
        """With the decisions that go without saying: only a test has a result."""
        if open_ones := [d for d in self.model.decisions_behind(known) if d not in known]:
            ways = islice(assignments(open_ones), _MOST_WAYS + 1)
            tried = [{**way, **known} for way in ways]
            possible = [each for each in tried if not is_zero(self.model.probability(each))]
            if len(possible) == 1 and len(tried) <= _MOST_WAYS:
                return possible[0]
        return known

    def joint(self, known: Assignment, others: Sequence[Fact]) -> Exact:
        return super().joint(self._implied(known), others)

    def _gain(self, use: Use) -> Exact:
        """Berkeley writes VPI(F | e), and Russell and Norvig VPI_e(F)."""
        seen = tuple(_known(use.arguments or use.index))
        conditions = (*use.given, *(use.index if use.arguments else ()))
        if any(variable in self.model.decisions for variable in seen):
            raise InputError("only a chance variable can be seen.")
        given = frozenset(_known(conditions).items())
        return tidy(self._value(given, seen) - self._value(given, ()))

    def _solved(self, known: _Known, seen: tuple[Variable, ...]) -> Exact:
        """A sum over cases may include one that cannot come up, whose chance 0 cancels it."""
        if is_zero(self.model.probability(dict(known))):
            return ZERO
        return decision_tree(self.model, dict(known), seen).value

    def _total(self, use: Use) -> Exact:
        return tidy(sum(_entry(utility, use) for utility in self.model.utilities))

    def table_entry(self, event: Event, given: Assignment) -> Exact | None:
        table = self.model.tables.get(event.variable)
        if table is None or given.keys() != set(table.parents):
            return None
        return table.entry({**given, event.variable: event.state or ""}).exact

    def sought(self) -> Sequence[Sought] | None:
        if self.asks != "threshold" or self.task.derivation is None:
            return None
        values = list(exact_values(self.task.derivation.answer))
        return self.solved_for([self.found("symbol")], values)


def _slots(use: Use) -> tuple[Slot, ...]:
    return (*use.index, *use.arguments, *use.given)


def _known(slots: Sequence[Slot]) -> dict[Variable, str]:
    return Use.states(slot for slot in slots if slot not in _NOTHING)


def _entry(utility: Utility, use: Use) -> Exact:
    known = _known(_slots(use))
    if lacking := [parent.name for parent in utility.parents if parent not in known]:
        raise InputError(f"{utility.name} depends on {', '.join(lacking)} too.")
    return utility.entry(known).exact


NOTATION = DecisionNotation
