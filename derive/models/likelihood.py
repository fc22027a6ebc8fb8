"""The likelihood of a model's data: the product of the probabilities of its records.

Russell and Norvig (3rd ed.), §20.2.1. Of five candies, three are cherry:

>>> from derive.models.loading import read_stored_model
>>> bag = {"kind": "bayes-net", "variables": {"C": {"p": "theta"}}}
>>> model = read_stored_model(bag | {"data": [["C"], ["T"], ["T"], ["F"], ["T"], ["F"]]})
>>> Likelihood(model, model.records()).value
theta**3*(1 - theta)**2
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from itertools import product as every
from math import log10
from typing import TypeAlias

import sympy
from msgspec import Struct

from derive.errors import InputError
from derive.exact.events import Assignment, Variable
from derive.exact.values import MOST_SYMBOLS_TIDIED, ONE, ZERO, Exact, is_zero
from derive.models.em import MOST_DIGITS
from derive.models.loading import symbols_of
from derive.models.model import Model, Records
from derive.models.networks.network import Network, network_for
from derive.models.sequences.chain import Chain
from derive.models.tables import ProbabilityTable

MOST_CELLS_SUMMED = 20_000  # different records that need a sum × their variables
MOST_CELLS_IN_SYMBOLS = 400
MOST_TIMES_IN_SYMBOLS = 20  # of a sequence with hidden states
_HIGHEST_DEGREE_FACTORED = 60
_TRIED_VALUES = [sympy.Rational(n, 97) for n in (11, 1, 29, 43, 59, 71, 89, 96, 150, 250, 1100)]

Point: TypeAlias = dict[Exact, Exact]
Powers: TypeAlias = Mapping[Exact, int]  # each factor of a product, with its exponent


class RecordChance(Struct, frozen=True, eq=False):
    known: Assignment
    given: Assignment  # the first state of a chain that has no initial distribution
    times: int
    tables: Sequence[ProbabilityTable] | None  # that bear on it, if the model is made of tables
    hidden: tuple[Variable, ...]  # summed over

    @property
    def is_product(self) -> bool:
        return self.tables is not None and not self.hidden

    @property
    def states(self) -> Assignment:
        return {**self.given, **self.known}


class Likelihood:
    def __init__(self, model: Model, records: Records) -> None:
        self.model = model
        network = network_for(model, {variable for known, _ in records for variable in known})
        chances = (self._record(network, known, times) for known, times in records)
        self.records = [record for record in chances if record.known]  # any other is certain
        if not self.records:
            lack = "they show nothing that is left to chance" if records else "this model has none"
            raise InputError(f"a likelihood needs 'data', and {lack}.")
        self._require_few_sums()

    def _record(self, network: Network | None, known: Assignment, times: int) -> RecordChance:
        given, model = {}, self.model
        if isinstance(model, Chain) and model.initial is None:
            if (first := model.state_at(model.start)) not in known:
                model.needed_initial()
            given = {first: known[first]}
        own = {variable: state for variable, state in known.items() if variable not in given}
        if network is None:
            return RecordChance(own, given, times, None, ())
        relevant = [variable for variable in network.relevant(known) if variable not in given]
        hidden = tuple(variable for variable in relevant if variable not in known)
        return RecordChance(own, given, times, [network.tables[v] for v in relevant], hidden)

    def _require_few_sums(self) -> None:
        summed = [r for r in self.records if not r.is_product]
        cells = sum(len(r.known) + len(r.hidden) for r in summed)
        has_symbols = bool(symbols_of(self.model))
        if cells > (limit := MOST_CELLS_IN_SYMBOLS if has_symbols else MOST_CELLS_SUMMED):
            raise InputError(
                f"the different records that are no plain product have {cells:,} values, seen or "
                f"hidden, and the limit for a likelihood{' in symbols' * has_symbols} is {limit:,}."
            )
        longest = max((len(record.hidden) for record in summed), default=0)
        if has_symbols and longest > MOST_TIMES_IN_SYMBOLS:
            raise InputError(
                f"a record hides {longest:,} variables, and the limit for a likelihood in symbols "
                f"is {MOST_TIMES_IN_SYMBOLS}."
            )

    @cached_property
    def factors(self) -> dict[RecordChance, Powers]:
        """Those of each different record's probability."""
        return {record: self._factors(record) for record in self.records}

    def _factors(self, record: RecordChance) -> Powers:
        states, model = record.states, self.model
        if record.is_product:
            return Counter(table.entry(states).exact for table in record.tables or ())
        chance = model.probability(states)
        return {
            sympy.cancel(chance / model.probability(record.given)) if record.given else chance: 1
        }

    @cached_property
    def powers(self) -> Powers:
        powers = self.counted({record: record.times for record in self.records})
        if isinstance(self.model, Network):
            self.model.require_data(powers)
        return powers

    def counted(self, times: Mapping[RecordChance, int]) -> Powers:
        """The likelihood if each record occurred so many times."""
        powers: Counter[Exact] = Counter()
        for record, count in times.items():
            for factor, exponent in self.factors[record].items():
                powers[factor] += exponent * count
        return self.factored(powers)

    def factored(self, powers: Powers) -> Powers:
        """With like factors collected, numbers first, and each factor positive: 1 − p."""
        found: Counter[Exact] = Counter()
        for value, times in powers.items():
            if is_zero(value):
                return {ZERO: 1}
            number = ONE
            for base, exponent in _irreducible(value):
                if base.is_Rational:
                    number *= base**exponent
                elif base.is_Add and base.xreplace(self._point).is_negative:
                    number *= (-ONE) ** exponent
                    found[-base] += exponent * times
                else:
                    found[base] += exponent * times
            found[number] += times
        ordered = sorted(found, key=lambda f: 0 if f.is_number else 1 + sympy.count_ops(f))
        return {base: found[base] for base in ordered if found[base] and base != ONE}

    @cached_property
    def _point(self) -> Point:
        return _inner_point(self.model)

    @property
    def value(self) -> Exact:
        return product(self.powers)

    @property
    def log(self) -> Exact:
        return logarithm(self.powers)

    @cached_property
    def symbols(self) -> list[Exact]:
        return sorted({symbol for factor in self.powers for symbol in factor.free_symbols}, key=str)

    @property
    def is_product(self) -> bool:
        """Whether it is a product of entries, with no sum and no density."""
        return all(record.is_product for record in self.records)

    def impossible(self) -> RecordChance | None:
        return next((r for r, own in self.factors.items() if any(map(is_zero, own))), None)


def _inner_point(model: Model) -> Point:
    """Values for the symbols that make every entry a proper probability, if some are found."""
    entries = {entry for entry in model.probabilities() if entry.free_symbols}
    symbols = sorted(symbols_of(model), key=str)
    same = (dict.fromkeys(symbols, value) for value in _TRIED_VALUES)
    mixed = (
        dict(zip(symbols, each, strict=True)) for each in every(_TRIED_VALUES, repeat=len(symbols))
    )
    points = [*same, *islice(mixed, 1_000 if len(symbols) < 4 else 0)]
    values = (((entry.xreplace(point) for entry in entries), point) for point in points)
    return next((p for own, p in values if all(x.is_positive for x in own)), points[0])


def _irreducible(value: Exact) -> Iterator[tuple[Exact, int]]:
    pieces = (value,) if value.is_number else sympy.Mul.make_args(value)
    for base, exponent in (each.as_base_exp() for each in pieces):
        if base.is_number or not exponent.is_Integer:
            yield base**exponent, 1
        elif not _can_be_factored(base):
            yield from ((part, int(exponent)) for part in base.as_content_primitive())
        else:
            above, below = sympy.fraction(sympy.together(base))
            for part, times in ((above, int(exponent)), (below, -int(exponent))):
                number, factors = sympy.factor_list(part)
                yield number**times, 1
                yield from ((factor, int(n) * times) for factor, n in factors)


def _can_be_factored(value: Exact) -> bool:
    if len(value.free_symbols) > MOST_SYMBOLS_TIDIED or value.has(sympy.exp):
        return False
    exponents = (abs(power.exp) for power in value.atoms(sympy.Pow))
    return (
        bool(value.is_rational_function()) and max(exponents, default=1) <= _HIGHEST_DEGREE_FACTORED
    )


def product(powers: Powers) -> Exact:
    _require_short(powers, "Ask for log-likelihood.")
    return sympy.Mul(*(base**exponent for base, exponent in powers.items()))


def logarithm(powers: Powers) -> Exact:
    if ZERO in powers:
        return -sympy.oo
    _require_short(dict.fromkeys(powers, 1), "Use less data.")
    return sympy.Add(*(exponent * sympy.log(base) for base, exponent in powers.items()))


def near_product(powers: Powers) -> Exact:
    """The product or, if it is a number too long to write out, its first 30 digits."""
    if _digits(powers) <= MOST_DIGITS or not all(factor.is_positive for factor in powers):
        return product(powers)
    size = sympy.N(logarithm(powers), 50)
    if abs(size) > MOST_DIGITS:
        return product(powers)  # which refuses
    return sympy.Rational(str(sympy.N(sympy.exp(size), 30)))


def _digits(powers: Powers) -> float:
    return sum(abs(n) * log10(max(abs(f.p), f.q)) for f, n in powers.items() if f.is_Rational)


def _require_short(powers: Powers, remedy: str) -> None:
    if (digits := _digits(powers)) > MOST_DIGITS:
        raise InputError(
            f"the exact answer would have about {digits:,.0f} digits, and the limit is "
            f"{MOST_DIGITS:,}. {remedy}"
        )
