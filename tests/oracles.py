"""Random networks, and their joint distribution by brute force. Nothing here comes from derive."""

from fractions import Fraction
from itertools import product
from math import prod

import sympy
from hypothesis import strategies as st


@st.composite
def networks(draw, most_nodes=5, symbols=(), polytree=False):
    """A model file as a dict. Rows are keyed by tuples, and may hold zeros and the symbols."""
    count = draw(st.integers(2, most_nodes))
    names = [chr(ord("A") + index) for index in range(count)]
    states = {name: [f"s{n}" for n in range(draw(st.sampled_from([2, 2, 3])))] for name in names}
    variables, component = {}, {name: {name} for name in names}
    for index, name in enumerate(names):
        parents = []
        for candidate in draw(st.permutations(names[:index])):
            joined = polytree and candidate in component[name]
            if len(parents) < 3 and not joined and draw(st.booleans()):
                parents.append(candidate)
                merged = component[name] | component[candidate]
                component |= dict.fromkeys(merged, merged)
        rows = {
            key: draw(_rows(len(states[name]), symbols))
            for key in product(*(states[parent] for parent in parents))
        }
        variables[name] = {"states": states[name], "parents": parents, "p": rows.get((), rows)}
    declared = draw(st.permutations(names))
    return {"kind": "bayes-net", "variables": {name: variables[name] for name in declared}}


@st.composite
def _rows(draw, size, symbols):
    if symbols and draw(st.integers(0, 3)) == 0:
        symbol = draw(st.sampled_from(symbols))
        return [symbol, *[(1 - symbol) / (size - 1)] * (size - 1)]
    weights = draw(st.lists(st.integers(0, 9), min_size=size, max_size=size).filter(any))
    return [Fraction(weight, sum(weights)) for weight in weights]


def joint(network):
    """Every assignment, with its probability."""
    variables = network["variables"]
    for states in product(*(variable["states"] for variable in variables.values())):
        at = dict(zip(variables, states, strict=True))
        yield at, prod(_entry(variable, name, at) for name, variable in variables.items())


def _entry(variable, name, at):
    key = tuple(at[parent] for parent in variable["parents"])
    row = variable["p"][key] if key else variable["p"]
    return row[variable["states"].index(at[name])]


def probability(network, known):
    total = sum(p for at, p in joint(network) if known.items() <= at.items())
    return sympy.expand(sympy.Add(total))


def spelt(known):
    return ", ".join(f"{name}={state}" for name, state in known.items())
