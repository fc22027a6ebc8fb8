"""From a network file's declarations to the content of the equivalent model file."""

from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import product
from math import prod
from typing import TypeVar

from msgspec import Struct

from derive.errors import InputError, Location, suggestion
from derive.reading.network_files.declarations import (
    MOST_ENTRIES,
    NUMBER,
    Declaration,
    DeclaredEntry,
    DeclaredList,
    DeclaredRow,
    DeclaredSum,
    DeclaredTable,
    DeclaredVariable,
)
from derive.reading.network_files.influence_diagrams import (
    decision_order,
    require_both_kinds,
    times,
    utility_weights,
)
from derive.reading.state_lists import join_states, split_states
from derive.records import replace

_Declared = TypeVar("_Declared", DeclaredVariable, DeclaredTable, DeclaredSum)
_States = tuple[str, ...]
_Variables = dict[str, DeclaredVariable]
_Tables = dict[str, DeclaredTable]
_Rows = dict[str, DeclaredRow]
_Sections = dict[str, object]
_Places = dict[tuple[str | int, ...], Location]


class NetworkFile(Struct, frozen=True):
    """A model file's content, with scalars as typed, and the source line of each path into it."""

    data: dict[str, object]
    lines: dict[tuple[str | int, ...], int]


def assemble(
    declarations: Iterable[Declaration], file: str, slack: str, remembers: bool = False
) -> NetworkFile:
    """A row may miss 1 by `slack`, and is then rescaled.

    `remembers` says that in this format a decision knows all that earlier ones knew, arc or no arc.
    """
    declared = list(declarations)
    variables = _by_name(
        ((d.name, d) for d in declared if isinstance(d, DeclaredVariable)), "declaration"
    )
    tables = _by_name(((d.child, d) for d in declared if isinstance(d, DeclaredTable)), "table")
    if not variables:
        raise InputError("it declares no variables.", Location(file))
    for name, variable in variables.items():
        if variable.kind == "decision":
            tables.setdefault(name, DeclaredTable(name, [], variable.location))
        if variable.kind != "utility":
            _check_states(variable)
    _check_tables(tables, variables)

    places: _Places = {}
    chances, all_sum_to_one = _chances(variables, tables, places)
    data: dict[str, object] = {"kind": "bayes-net"}
    data |= {**({} if all_sum_to_one else {"rescale": slack}), "variables": chances}
    if len(chances) < len(variables):
        require_both_kinds(variables)
        sums = _by_name(
            ((d.name, d) for d in declared if isinstance(d, DeclaredSum)), "declaration"
        )
        data |= {
            "kind": "decision-network",
            "utilities": _utilities(variables, tables, utility_weights(variables, sums), places),
            "decisions": _decisions(decision_order(variables, tables, remembers), tables, places),
        }
    return NetworkFile(data, {path: place.line for path, place in places.items() if place.line})


def _chances(variables: _Variables, tables: _Tables, places: _Places) -> tuple[_Sections, bool]:
    """Their sections, and whether every row sums to 1."""
    content: _Sections = {}
    all_sum_to_one = True
    for name, variable in variables.items():
        if variable.kind != "chance":
            continue
        table, path = tables[name], ("variables", name)
        rows = _with_impossible_rows(name, variables, tables)
        p = {key: [entry.text for entry in row.entries] for key, row in rows.items()}
        all_sum_to_one = all_sum_to_one and all(map(_sums_to_one, p.values()))
        content[name] = variable.section | {
            "parents": table.parents,
            "p": p if table.parents else p[""],
        }
        places[path] = places[*path, "states"] = variable.location
        places[*path, "parents"] = places[*path, "p"] = table.location
        for key, row in rows.items():
            places[(*path, "p", key) if table.parents else (*path, "p")] = row.location
    return content, all_sum_to_one


def _with_impossible_rows(name: str, variables: _Variables, tables: _Tables) -> _Rows:
    """A row of zeros stands for a case that cannot come up. If that is so, any row will do."""
    rows, variable = _rows(tables[name], variables), variables[name]
    empty = [key for key, row in rows.items() if all(map(_is_zero, row.entries))]
    parents = tables[name].parents
    causes = {
        parent: _rows(tables[parent], variables)
        for parent in (parents if empty else ())
        if variables[parent].kind == "chance" and {*tables[parent].parents} <= {*parents}
    }
    for key in empty if causes else ():
        at = dict(zip(parents, split_states(key), strict=True))
        chances = (
            table[join_states([at[p] for p in tables[parent].parents])].entries[
                variables[parent].states.index(at[parent])
            ]
            for parent, table in causes.items()
        )
        if any(map(_is_zero, chances)):
            line = rows[key].entries[0].line
            entries = [DeclaredEntry("0" if i else "1", line) for i in range(variable.width)]
            rows[key] = replace(rows[key], entries=entries)
    return rows


def _is_zero(entry: DeclaredEntry) -> bool:
    return not entry.text.strip("0.")


def _decisions(order: list[DeclaredVariable], tables: _Tables, places: _Places) -> _Sections:
    places |= {("decisions", decision.name): decision.location for decision in order}
    return {d.name: d.section | {"observes": tables[d.name].parents} for d in order}


def _utilities(
    variables: _Variables, tables: _Tables, weights: dict[str, Fraction], places: _Places
) -> _Sections:
    """A decision network's utilities simply add up, so each table is multiplied by its weight."""
    content: _Sections = {}
    for name, weight in weights.items():
        rows = _rows(tables[name], variables)
        values = {key: times(weight, row.entries[0], row.location) for key, row in rows.items()}
        content[name] = {"parents": tables[name].parents, "values": values}
        places["utilities", name] = tables[name].location
    return content


def _sums_to_one(entries: list[str]) -> bool:
    try:
        return sum(map(Fraction, entries)) == 1
    except (ValueError, ZeroDivisionError):  # the model's reader says what is wrong
        return False


def _by_name(named: Iterable[tuple[str, _Declared]], what: str) -> dict[str, _Declared]:
    found: dict[str, _Declared] = {}
    for name, item in named:
        if name in found and not _is_repeated(found[name], item):
            cause = f"{name} already has a {what}, on line {found[name].location.line}."
            raise InputError(cause, item.location)
        found[name] = item
    return found


def _is_repeated(first: object, second: object) -> bool:
    """Saying twice what a decision sees does no harm."""
    if not (isinstance(first, DeclaredTable) and isinstance(second, DeclaredTable)):
        return False
    return first.parents == second.parents and not (first.parts or second.parts)


def _check_states(variable: DeclaredVariable) -> None:
    if not variable.states:
        raise InputError(f"{variable.name} has no states.", variable.location)
    _check_distinct(variable.states, f"{variable.name} lists the state", variable.location)


def _check_distinct(names: list[str], phrase: str, location: Location) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError(f"{phrase} '{name}' twice.", location)


def _check_tables(tables: _Tables, variables: _Variables) -> None:
    size = 0
    for table in tables.values():
        family = [table.child, *table.parents]
        _check_distinct(family, f"the table of {table.child} names", table.location)
        for name in family:
            if name not in variables:
                cause = f"there is no variable '{name}'." + suggestion(name, variables)
                raise InputError(cause, table.location)
            if name != table.child and variables[name].kind == "utility":
                cause = f"{table.child} depends on the utility {name}, which derive can only add."
                raise InputError(cause, table.location)
        if variables[table.child].kind != "decision":
            size += prod(variables[name].width for name in family)
        if size > MOST_ENTRIES:
            cause = f"with {table.child}, the tables pass the limit of {MOST_ENTRIES:,} entries."
            raise InputError(cause, table.location)
    for name, variable in variables.items():
        if name not in tables:
            what = "utilities" if variable.kind == "utility" else "probabilities"
            raise InputError(f"{name} has no table of {what}.", variable.location)


def _rows(table: DeclaredTable, variables: _Variables) -> _Rows:
    """Every row by its key, with the last parent varying fastest."""
    child, parents = variables[table.child], [variables[name] for name in table.parents]
    combinations = list(product(*(parent.states for parent in parents)))
    given: dict[_States | None, DeclaredRow] = {}
    for part in table.parts:
        for row in [part] if isinstance(part, DeclaredRow) else _cut(part, child, combinations):
            _check_row(row, child, parents)
            if row.states in given:
                earlier = given[row.states].location.line
                cause = f"this row of {child.name} was already given on line {earlier}."
                raise InputError(cause, row.location)
            given[row.states] = row
    rows = {}
    for states in combinations:
        if states not in given and None not in given:
            what = f"row for ({join_states(states)})" if states else "entries"
            raise InputError(f"the table of {child.name} has no {what}.", table.location)
        rows[join_states(states)] = given.get(states) or given[None]
    return rows


def _cut(
    listing: DeclaredList, child: DeclaredVariable, combinations: list[_States]
) -> Iterator[DeclaredRow]:
    width, height = child.width, len(combinations)
    if len(listing.entries) != width * height:
        raise _count_error(f"the table of {child.name}", listing, width * height)
    for index, states in enumerate(combinations):
        if listing.child_varies_fastest:
            entries = listing.entries[index * width : (index + 1) * width]
        else:
            entries = listing.entries[index::height]
        yield DeclaredRow(states, entries, replace(listing.location, line=entries[0].line))


def _check_row(row: DeclaredRow, child: DeclaredVariable, parents: list[DeclaredVariable]) -> None:
    for entry in row.entries:
        if not NUMBER.fullmatch(entry.text):
            cause = f"'{entry.text}' in the table of {child.name} is not a number."
            raise InputError(cause, replace(row.location, line=entry.line))
    if len(row.entries) != child.width:
        raise _count_error(f"this row of {child.name}", row, child.width)
    if row.states is None:
        return
    if len(row.states) != len(parents):
        names = ", ".join(parent.name for parent in parents) or "it has none"
        cause = f"this row of {child.name} must name one state for each parent ({names})."
        raise InputError(cause, row.location)
    for state, parent in zip(row.states, parents, strict=True):
        if state not in parent.states:
            cause = f"{parent.name} has no state '{state}'." + suggestion(state, parent.states)
            raise InputError(cause, row.location)


def _count_error(what: str, part: DeclaredRow | DeclaredList, needed: int) -> InputError:
    cause = f"{what} needs {needed} entries, but has {len(part.entries)}."
    if len(part.entries) > needed and all(entry.text.isdigit() for entry in part.entries):
        cause += " Write decimals with a point, for a comma separates entries."
    return InputError(cause, part.location)
