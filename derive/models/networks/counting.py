"""A network's tables, estimated from records by counting."""

from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import TypeAlias

from derive.errors import InputError
from derive.exact.chance import Chance
from derive.exact.events import Variable, assignments
from derive.exact.values import Exact
from derive.models.data_columns import declared_states_in, states_found, warn_of_gaps
from derive.models.factors import size_of
from derive.models.networks.datasets import Dataset, Record, read_dataset
from derive.models.tables import LARGEST_BLANK_TABLE, ProbabilityTable
from derive.models.tallies import Smoothing, Tally
from derive.reading.sheets import Sheet
from derive.records import replace

Tallies: TypeAlias = dict[tuple[str, ...], dict[str, Tally]]  # by the parents' states, and its own


def states_from(sheet: Sheet, name: str) -> tuple[str, ...]:
    """As the file declares them, or else as they first come up, with true before false."""
    if isinstance(declared := sheet.declared_type(name), tuple):
        return declared
    found = Variable(name, states_found(sheet, name, "states"))
    if set(found.states) <= {"true", "false"}:
        return ("true", "false")
    return (found.true_state, found.false_state) if found.is_boolean else found.states


class CountedData(Dataset, frozen=True, dict=True):
    """The records, and the parents of each variable whose table is estimated from them."""

    families: Mapping[Variable, tuple[Variable, ...]]
    k: Exact

    @classmethod
    def of(
        cls,
        sheet: Sheet,
        families: Mapping[Variable, tuple[Variable, ...]],
        k: Exact,
        counted_by: str | None = None,
        others: Iterable[Variable] = (),
    ) -> "CountedData":
        """The columns of `others` are not counted, and are kept for the likelihood."""
        variables = dict.fromkeys(v for child in families for v in (*families[child], child))
        seen = (variable for variable in others if sheet.find(variable.name) is not None)
        data = read_dataset(sheet, variables | dict.fromkeys(seen), counted_by)
        for variable in (column for column in data.columns if column in variables):
            remedy = "Such a record is left out of the tables that need the value."
            warn_of_gaps(sheet, variable.name, declared_states_in(sheet, variable), remedy)
        return cls(data.columns, data.records, counted_by, families, k)

    @cached_property
    def tallies(self) -> dict[Variable, Tallies]:
        return {variable: self._tallies(variable) for variable in self.families}

    def fill(self, blank: ProbabilityTable) -> ProbabilityTable:
        """The table from the counts. A row that has none keeps its symbols."""
        rows, undefined = {}, []
        for key, row in self.tallies[blank.variable].items():
            if is_undefined(row):
                undefined.append(key)
                rows[key] = blank.rows[key]
            else:
                rows[key] = tuple(tally.value for tally in row.values())
        return replace(blank, rows=rows, decimal=False, undefined=tuple(undefined))

    def redrawn(self, chance: Chance) -> "CountedData":
        """A resample of the records, of the same size, in which no count falls to zero."""
        kept: list[Record] = []
        seen: set[tuple[Variable, Record]] = set()
        for record in chance.shuffled(self.records):
            counted = {(variable, self._family(variable, record)) for variable in self.families}
            kept.append(chance.choice(self.records) if counted <= seen else record)
            seen |= counted
        return replace(self, records=chance.shuffled(kept))

    @cached_property
    def _positions(self) -> dict[Variable, list[int]]:
        return {
            variable: [self.columns.index(v) for v in (*parents, variable)]
            for variable, parents in self.families.items()
        }

    def _family(self, variable: Variable, record: Record) -> Record:
        return tuple(record[position] for position in self._positions[variable])

    def _tallies(self, variable: Variable) -> Tallies:
        parents = self.families[variable]
        if (size := size_of((*parents, variable))) > 10 * LARGEST_BLANK_TABLE:
            raise InputError(
                f"the table of {variable.name} would have {size:,} entries, and the limit is "
                f"{10 * LARGEST_BLANK_TABLE:,}."
            )
        counts = Counter(self._family(variable, record) for record in self.records)
        keys = (tuple(at.values()) for at in assignments(parents))
        return {
            key: Smoothing(self.k).tallies(variable, {s: counts[*key, s] for s in variable.states})
            for key in keys
        }


def is_undefined(row: Mapping[str, Tally]) -> bool:
    return all(tally.total == 0 and not tally.smoothed for tally in row.values())
