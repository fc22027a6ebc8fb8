"""EM for a network whose data have hidden variables or missing cells.

Russell and Norvig (3rd ed.), §20.3.2. One step moves the share of the first bag of candy from 0.6:

>>> from derive.models.loading import load_model
>>> network = load_model("candy")
>>> learnt = em(network, steps=1)[-1].network
>>> round(float(learnt.probability({network.variable("B"): "one"})), 4)
0.6124
"""

from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from typing import TypeAlias

from derive.errors import InputError
from derive.exact.events import Assignment, Variable, assignments
from derive.exact.values import Exact, exact_sum, is_zero, tidy
from derive.models.em import digits_in, natural_log, new_row, require_few_symbols, require_short
from derive.models.networks.datasets import Dataset, Record
from derive.models.networks.network import Network
from derive.models.tables import ProbabilityTable
from derive.records import replace

MOST_POSTERIORS = 5_000  # different records × variables × steps
MOST_SYMBOLIC_RECORDS = 8

Counts: TypeAlias = Mapping[tuple[str, ...], Exact]  # by the states of some variables


class Expectation:
    """The E step: the data as these tables would complete them."""

    def __init__(self, network: Network, data: Dataset) -> None:
        self.network, self.data = network, data

    @cached_property
    def chances(self) -> dict[Record, Exact]:
        """The probability of what each different record shows."""
        chances = {}
        for record in self.data.distinct:
            chances[record] = self.network.probability(self.data.known(record))
            if is_zero(chances[record]):
                shown = ", ".join(f"{v.name}={s}" for v, s in self.data.known(record).items())
                raise InputError(
                    f"the record {shown} has probability zero, so EM cannot use these tables."
                )
        return chances

    def counts(self, variables: Sequence[Variable]) -> Counts:
        """Each record adds its posterior over those of the variables that it lacks."""
        terms: dict[tuple[str, ...], list[Exact]] = {
            tuple(case.values()): [] for case in assignments(variables)
        }
        for record, times in self.data.distinct.items():
            known, chance = self.data.known(record), self.chances[record]
            missing = [variable for variable in variables if variable not in known]
            joints = self.network.joint(missing, known).values() if missing else [chance]
            for case, joint in zip(assignments(missing), joints, strict=True):
                states = known | case
                terms[tuple(states[v] for v in variables)].append(tidy(times * joint / chance))
        return {key: tidy(exact_sum(each)) for key, each in terms.items()}

    def count(self, case: Assignment) -> Exact:
        return self.counts([*case])[tuple(case.values())]

    @property
    def log_likelihood(self) -> Decimal:
        logs = (self.data.distinct[r] * natural_log(chance) for r, chance in self.chances.items())
        return sum(logs, Decimal())

    @property
    def digits(self) -> int:
        """About how many digits the expected counts have.

        Their common denominator is the product of every incomplete record's probability.
        """
        is_hidden = len(self.data.columns) < len(self.network.variables)
        divisors = (p for record, p in self.chances.items() if is_hidden or None in record)
        return digits_in({chance.p for chance in divisors if chance.is_Rational})


def maximised(table: ProbabilityTable, counts: Counts) -> ProbabilityTable:
    """The M step: the table that the counts of its scope would give as data."""
    states, rows = table.variable.states, {}
    for key, old in table.rows.items():
        row = new_row({s: counts[*key, s] for s in states}, dict(zip(states, old, strict=True)))
        rows[key] = tuple(row.values())
    return replace(table, rows=rows)


def em(network: Network, steps: int) -> list[Expectation]:
    """The E step for the given tables, and for those that each step of EM makes."""
    data = _data_for(network, steps)
    rounds = [Expectation(network, data)]
    for step in range(1, max(steps, 1) + 1):
        require_short(rounds[-1].digits, step)
        if step <= steps:
            tables = rounds[-1].network.tables.values()
            learnt = Network([maximised(t, rounds[-1].counts(t.scope)) for t in tables])
            rounds.append(Expectation(learnt, data))
    return rounds


def _data_for(network: Network, steps: int) -> Dataset:
    if network.data is None:
        raise InputError("EM needs 'data' to learn from, and this network has none.")
    if network.counts or any(table.blank for table in network.tables.values()):
        raise InputError("EM needs a table 'p' to start from for every variable.")
    records = len(network.data.distinct)
    if (size := records * len(network.variables) * max(steps, 1)) > MOST_POSTERIORS:
        raise InputError(
            f"different records × variables × steps come to {size:,}, and the limit for EM is "
            f"{MOST_POSTERIORS:,}."
        )
    small = f"{MOST_SYMBOLIC_RECORDS} different records"
    require_few_symbols(network.probabilities(), steps, records <= MOST_SYMBOLIC_RECORDS, small)
    return network.data
