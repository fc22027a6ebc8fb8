"""The stationary distribution of one closed class, by the route with the easiest arithmetic."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TypeAlias

from derive.exact.expressions import Frac, Named, Node, State, Value, add, equation, integer, mul
from derive.exact.values import ONE, Exact, equal, exact_sum, tidy
from derive.families.markov_chain.graph_walks import GraphWalk, degrees
from derive.families.markov_chain.long_run import is_balanced, neighbours, stationary_on
from derive.families.markov_chain.questions.communicating_classes import members
from derive.families.markov_chain.questions.substitution import MOST_EQUATIONS_SHOWN, LinearSystem
from derive.models.sequences.chain import Chain
from derive.records import replace
from derive.slow_imports import networkx
from derive.solvers.derivation import Step, step
from derive.solvers.posteriors import is_short

Shares: TypeAlias = Mapping[str, Exact]

_MOST_STATES_BY_EQUATIONS = 3  # up to here, the balance equations are as short as any route
_FEWEST_STATES_BY_PAIRS_IN_CYCLES = 5  # detailed balance is then a guess, which must be checked
_MOST_STATES_BY_PAIRS = 30
_MOST_PAIRS_CHECKED = 6
_MOST_STATES_LISTED = 8


def balance(
    chain: Chain, states: Sequence[str], named: bool, wanted: Sequence[str] = ()
) -> tuple[list[Step], dict[str, Exact]]:
    """The working, and the distribution. A short route may work out just the `wanted` states."""
    share = stationary_on(chain, states)
    if len(states) == 1:
        return [step("markov_chain/stationary.absorbing", state=State(states[0]))], share
    heading = members(states) if named else None
    shown = wanted or (states if len(states) <= MOST_EQUATIONS_SHOWN else ())
    if all(map(is_short, share.values())):
        for route in (_by_columns, _by_degrees, _by_detailed_balance):
            if steps := route(chain, share, shown, heading):
                return steps, share
    return _by_equations(chain, share, heading), share


def pi(state: str) -> Named:
    return Named("pi", (State(state),))


def _by_columns(chain: Chain, share: Shares, shown: Sequence[str], heading: object) -> list[Step]:
    """The shares are equal just if the matrix is doubly stochastic."""
    if len(share) < 3 or not all(equal(p, ONE / len(share)) for p in share.values()):
        return []
    return [
        step(
            "markov_chain/stationary.doubly_stochastic",
            members=heading,
            is_whole=len(share) == len(chain.states),
            count=len(share),
            values=[equation(pi(s), Value(share[s], chain.decimal)) for s in shown],
        )
    ]


def _by_degrees(chain: Chain, share: Shares, shown: Sequence[str], heading: object) -> list[Step]:
    degree = degrees(chain, [*share])
    if degree is None or (
        len(share) <= _MOST_STATES_BY_EQUATIONS and not isinstance(chain, GraphWalk)
    ):
        return []

    def value(exact: Exact) -> Value:
        return Value(exact, chain.decimal)

    alike: dict[Exact, list[str]] = defaultdict(list)
    for state in share:
        alike[degree[state]].append(state)
    whole, name = value(tidy(exact_sum(degree.values()))), Named("D")
    terms = (mul([*[integer(len(s))] * (len(s) > 1), value(d)]) for d, s in alike.items())
    return [
        step(
            "markov_chain/stationary.degrees",
            members=heading,
            is_weighted=any(degree[s] != len(chain.transition[s]) for s in share),
            has_loops=any(s in chain.transition[s] for s in share),
            groups=[[value(d), len(s), _some(s, shown)] for d, s in alike.items()],
            total=equation(name, add(terms), whole),
            values=[equation(pi(s), Frac(value(degree[s]), whole), value(share[s])) for s in shown],
        )
    ]


def _some(states: Sequence[str], shown: Sequence[str]) -> list[State | str]:
    """As many as fit a table's cell, and first those that are asked about."""
    listed = sorted(states, key=lambda state: state not in shown)[:_MOST_STATES_LISTED]
    return [*map(State, listed), *["…"] * (len(listed) < len(states))]


def _by_detailed_balance(
    chain: Chain, share: Shares, shown: Sequence[str], heading: object
) -> list[Step]:
    """Along a tree of moves, which fixes every ratio. The other moves are checked."""
    if not _MOST_STATES_BY_EQUATIONS < len(share) <= _MOST_STATES_BY_PAIRS:
        return []
    pairs = neighbours(chain, [*share])
    if len(share) <= len(pairs) and len(share) < _FEWEST_STATES_BY_PAIRS_IN_CYCLES:
        return []
    if not all(is_balanced(chain, share, *pair) for pair in pairs):
        return []

    def value(exact: Exact) -> Value:
        return Value(exact, chain.decimal)

    base = next(iter(share))
    ratios = {state: tidy(p / share[base]) for state, p in share.items()}

    def by_base(state: str) -> Node:
        return mul([*[value(ratios[state])] * (ratios[state] != 1), pi(base)])

    def flow(a: str, b: str) -> Node:
        return mul([value(chain.entry(a, b)), pi(a)])

    tree = [*networkx.bfs_edges(networkx.Graph(pairs), base)]
    lines = [
        equation(
            pi(b),
            mul([Frac(value(chain.entry(a, b)), value(chain.entry(b, a))), pi(a)]),
            by_base(b),
        )
        for a, b in tree
    ]
    others = [(a, b) for a, b in pairs if (a, b) not in tree and (b, a) not in tree]
    checks = [
        equation(
            flow(a, b), mul([value(tidy(ratios[a] * chain.entry(a, b))), pi(base)]), flow(b, a)
        )
        for a, b in others[:_MOST_PAIRS_CHECKED]
    ]
    facts = {"lines": lines, "checks": checks, "unchecked": len(others) - len(checks)}
    return [
        step("markov_chain/stationary.detailed_balance", members=heading, base=pi(base), **facts),
        _normalised(share, base, [s for s in shown if s != base], chain.decimal),
    ]


def _by_equations(chain: Chain, share: Shares, heading: object) -> list[Step]:
    """Writes the balance equations, drops one, solves, normalizes and checks."""
    states = [*share]
    if len(states) > MOST_EQUATIONS_SHOWN:
        return [step("markov_chain/stationary.summary", count=len(states))]
    inflows = {
        b: {a: chain.entry(a, b) for a in states if b in chain.transition[a]} for b in states
    }
    whole = LinearSystem("pi", inflows, chain.decimal)
    if all(list(row.values()) == [1] for row in inflows.values()):
        facts = {"equations": whole.equations(), "share": Value(share[states[0]])}
        return [step("markov_chain/stationary.cycle", members=heading, **facts)]
    dropped = min(reversed(states), key=partial(_work_without, whole))
    kept = _without(whole, dropped)
    steps = [
        step(
            "markov_chain/stationary.balance",
            members=heading,
            equations=whole.equations(),
            dropped=State(dropped),
        )
    ]
    if not kept.is_small or not all(map(is_short, share.values())):
        return [*steps, step("markov_chain/stationary.summary", count=len(states))]
    return [*steps, *_solution(whole, kept, dropped, share)]


def _without(whole: LinearSystem, dropped: str) -> LinearSystem:
    return replace(whole, rows={s: row for s, row in whole.rows.items() if s != dropped})


def _work_without(whole: LinearSystem, dropped: str) -> tuple[int, int]:
    """A teacher drops the equation that leaves the fewest unknowns to substitute."""
    rows = _without(whole, dropped).rows
    others = sum(len(row.keys() - {state, dropped}) for state, row in rows.items())
    return others, -len(whole.rows[dropped])


def _solution(
    whole: LinearSystem, kept: LinearSystem, dropped: str, share: Mapping[str, Exact]
) -> list[Step]:
    def value(exact: Exact) -> Value:
        return Value(exact, whole.decimal)

    ratios = {state: tidy(p / share[dropped]) for state, p in share.items()}
    down, up = kept.substitution({state: {dropped: ratios[state]} for state in kept.rows})
    row = whole.rows[dropped]
    numbers = whole.written(row, {state: value(p) for state, p in share.items()})
    return [
        step("markov_chain/stationary.solve", base=pi(dropped), down=down, up=up),
        _normalised(share, dropped, [*kept.rows], whole.decimal),
        step(
            "markov_chain/stationary.check",
            line=equation(whole.written(row), numbers, value(share[dropped]), pi(dropped)),
        ),
    ]


def _normalised(share: Shares, base: str, others: Sequence[str], decimal: bool) -> Step:
    def value(exact: Exact) -> Value:
        return Value(exact, decimal)

    ratios = {state: tidy(p / share[base]) for state, p in share.items()}
    total = equation(
        add(map(pi, share)),
        mul([add(map(value, ratios.values())), pi(base)]),
        mul([value(tidy(exact_sum(ratios.values()))), pi(base)]),
        integer(1),
    )
    values = [
        equation(pi(s), mul([value(ratios[s]), value(share[base])]), value(share[s]))
        for s in others
    ]
    first = equation(pi(base), value(share[base]))
    return step("markov_chain/stationary.normalise", total=total, values=[first, *values])
