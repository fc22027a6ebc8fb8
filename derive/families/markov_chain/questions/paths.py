"""The probability of a whole path: one factor for each step, and one for each observation."""

import sympy
from msgspec import Struct

from derive.exact.events import Assignment, Event
from derive.exact.expressions import Frac, Node, Prob, Value, integer, mul
from derive.exact.values import ZERO, Exact, tidy
from derive.families.markov_chain.ngrams import START, WordChain
from derive.families.markov_chain.questions.timeline import Setting, Values, in_runs
from derive.models.sequences.chain import Chain

MOST_FACTORS_SHOWN = 16


class PathFactor(Struct, frozen=True):
    term: Prob
    number: Node
    value: Exact


class PathProduct(Struct, frozen=True):
    """A path's factors up to its first zero. Later ones would condition on the impossible."""

    factors: list[PathFactor]

    @property
    def value(self) -> Exact:
        return tidy(sympy.Mul(*(factor.value for factor in self.factors)))

    def working(self) -> list[Node]:
        if len(self.factors) > MOST_FACTORS_SHOWN:
            return []
        return [mul(f.term for f in self.factors), mul(f.number for f in self.factors)]


def path_start(setting: Setting) -> int | None:
    """Where the targets begin, if they have a state at every time and nothing else is known."""
    chain, targets = setting.chain, set(setting.query.variables)
    times = [chain.time_of(variable) for variable in targets]
    known = targets | {event.variable for event in setting.base}
    whole = all(chain.state_at(t) in known for t in range(min(times), max(times) + 1))
    if setting.later or not whole or (chain.order > 1 and needs_lead(setting, min(times))):
        return None
    return min(times)


def needs_lead(setting: Setting, first: int) -> bool:
    """Whether the distribution of the path's first state has to be worked out."""
    return first > (setting.origin[0] + 1 if setting.origin else setting.chain.start)


def path_product(setting: Setting, case: Assignment, lead: Values | None = None) -> PathProduct:
    """`lead` is the distribution of the first state, where that is in no table."""
    chain, known = setting.chain, {**setting.query.observed, **case}
    times = [chain.time_of(variable) for variable in case]
    state = setting.origin[1] if setting.origin else START
    factors: list[PathFactor] = []
    for time in range(min(times), max(times) + 1):
        variable, *observations = chain.variables_at(time)
        event, before = Event(variable, known[variable]), state
        if variable in case:
            state = chain.after(before, known[variable])
            if lead is not None and time == min(times):
                share = lead.get(state, ZERO)
                factors.append(PathFactor(setting.prob([event]), setting.value(share), share))
            else:
                earlier = map(chain.state_at, range(max(chain.start, time - chain.order), time))
                term = Prob((event,), in_runs(chain, (Event(v, known[v]) for v in earlier)))
                factors.append(_step(setting, term, before, known[variable]))
        for seen in (v for v in observations if v in case):
            if not factors or factors[-1].value != 0:
                entry = chain.emitted(state).get(case[seen], ZERO)
                factors.append(
                    PathFactor(
                        Prob((Event(seen, case[seen]),), (event,)), setting.value(entry), entry
                    )
                )
        if factors[-1].value == 0:
            break
    return PathProduct(factors)


def _step(setting: Setting, term: Prob, before: str, value: str) -> PathFactor:
    chain: Chain = setting.chain
    if isinstance(chain, WordChain):
        count, total = chain.counts[before][value], chain.counts[before].total()
        return PathFactor(term, Frac(integer(count), integer(total)), sympy.Rational(count, total))
    entry = (chain.transition[before] if term.given else chain.needed_initial()).get(value, ZERO)
    return PathFactor(term, Value(entry, chain.decimal), entry)
