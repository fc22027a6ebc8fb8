"""Records of a network's variables: data to learn from, or samples drawn from it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import TypeAlias

from msgspec import Struct

from derive.errors import InputError
from derive.exact.events import Event, Variable
from derive.models.data_columns import declared_states_in, row_counts
from derive.reading.places import Data
from derive.reading.sheets import Sheet

MOST_RECORDS_LISTED = 40

Record: TypeAlias = tuple[str | None, ...]  # None where a value is missing


class Dataset(Struct, frozen=True, dict=True):
    columns: tuple[Variable, ...]
    records: Sequence[Record]  # a row that occurs three times is here three times
    counted_by: str | None  # the file's column that says how often a row occurs

    def known(self, record: Record) -> dict[Variable, str]:
        """The states that the record has."""
        return {v: state for v, state in zip(self.columns, record, strict=True) if state}

    @cached_property
    def distinct(self) -> Counter[Record]:
        return Counter(self.records)

    @property
    def listable(self) -> bool:
        return len(self.distinct) <= MOST_RECORDS_LISTED

    @property
    def grouped(self) -> bool:
        """Whether equal records share a row, with their number."""
        return self.counted_by is not None or len(self.records) > MOST_RECORDS_LISTED

    def listing(self, numbered: bool = False) -> list[list[Event | int | str]]:
        if not self.listable:
            raise InputError(
                f"the data have {len(self.distinct):,} different records, and a page can show "
                f"{MOST_RECORDS_LISTED}. Leave 'data' out of 'show', and hand out the file."
            )
        if self.grouped:
            return [[*self.cells(record), count] for record, count in self.distinct.items()]
        return [[*[n][:numbered], *self.cells(record)] for n, record in enumerate(self.records, 1)]

    def cells(self, record: Record) -> list[Event | str]:
        return [Event(v, s) if s else "?" for v, s in zip(self.columns, record, strict=True)]

    def inline(self) -> Data:
        """The records as a model file holds them."""
        header = [variable.name for variable in self.columns]
        if self.counted_by is None:
            return [[*row] for row in (header, *self.records)]
        counted: list[Data] = [[*record, str(count)] for record, count in self.distinct.items()]
        return [[*header, self.counted_by], *counted]


def read_dataset(sheet: Sheet, variables: Iterable[Variable], counted_by: str | None) -> Dataset:
    """The columns of these variables, in the sheet's order."""
    columns = tuple(sorted(variables, key=lambda variable: sheet.column(variable.name)))
    records = list(zip(*(declared_states_in(sheet, v) for v in columns), strict=True))
    if counted_by is not None:
        counts = row_counts(sheet, counted_by, [variable.name for variable in columns])
        records = [r for r, count in zip(records, counts, strict=True) for _ in range(count)]
    return Dataset(columns, records, counted_by)
