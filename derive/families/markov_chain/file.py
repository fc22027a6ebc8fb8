"""The model file of a chain, and the part of it that an HMM shares."""

from dataclasses import dataclass
from functools import partial
from typing import Annotated, Literal, TypeAlias, cast

from pydantic import BeforeValidator, Field, TypeAdapter, ValidationError

from derive.errors import InputError, suggestion
from derive.exact.events import Event, Variable
from derive.exact.expressions import Named, Node, Prob, State
from derive.exact.values import ONE, Exact, equal, exact_sum
from derive.families.markov_chain.graph_walks import (
    GraphWalk,
    TypedEdges,
    moves_along,
    read_weights,
)
from derive.families.markov_chain.ngrams import END, START, FittedRows, WordChain, count_words
from derive.models.entries import EntryReader, TypedRow, TypedTable
from derive.models.model import declared_states
from derive.models.naming import find_state, state_of
from derive.models.sequences.chain import MOST_STEPS, Chain, Distribution, distribution
from derive.models.words import sentences_in
from derive.reading.places import Data, Place
from derive.reading.schemas import Names, Scalar, Section, validated
from derive.reading.sheets import is_missing
from derive.reading.sheets.matrices import read_matrix
from derive.reading.text import read_text
from derive.records import replace
from derive.typed_math.entries import parse_entry

LARGEST_TEXT = 5_000_000
HIGHEST_ORDER = 20

_Rows: TypeAlias = dict[str, TypedRow] | list[TypedRow]
# In a file it may also be the name of a sheet, which `with_matrices` replaces by its rows.
TypedRows: TypeAlias = Annotated[
    _Rows, BeforeValidator(lambda rows: rows, json_schema_input_type=_Rows | str)
]


class ChainSection(Section):
    states: Names | None = None
    start: Annotated[int, Field(ge=0, le=1_000_000)] = 0
    """The time that `initial` describes."""
    initial: TypedRow | None = None
    """An entry for each state. Only the questions that use it need it."""
    transition: TypedRows | None = None
    """A row for each state that is left, keyed by it or in order; or the name of a CSV or xlsx
    file that holds the matrix. Left out, it gets symbols."""
    state_variable: Scalar = "X"
    """The state at time 3 is this name followed by 3."""
    data: list[Scalar | list[Scalar]] = []
    """Sequences from time `start` on, such as "a a ? b", of states or an HMM's observations."""
    smoothing: Scalar = "0"
    """What `estimates` adds to each count of the data."""


class File(ChainSection):
    """A Markov chain."""

    kind: Literal["markov-chain"]
    edges: TypedEdges | None = None
    """In place of `transition`: a walk on an undirected graph, such as [A - B - C, C - D: 2]."""
    text: Scalar | list[Scalar] | None = None
    """In place of the tables: a text file beside this one, or the text as a list of lines."""
    order: Annotated[int, Field(ge=1, le=HIGHEST_ORDER)] = 1
    """With `text`: how many words back the next word depends on."""


def read(data: dict[str, Data], place: Place, entries: EntryReader) -> Chain:
    data = with_matrices(data, place)
    file = validated(File, data, place)
    if file.text is not None:
        return _word_chain(file, file.text, data, place)
    if file.order != 1:
        raise place.at("order").error("'order' goes with 'text'. A table has order 1.")
    if file.edges is not None:
        return _graph_walk(file, file.edges, data, place, entries)
    tables = ChainReader(file, place, entries)
    initial = tables.initial()
    transition = tables.rows("transition", file.transition, tables.state)
    return Chain(
        source=data,
        states=tables.state.states,
        start=file.start,
        initial=initial or tables.blank_initial(),
        transition=transition,
        state_name=tables.state.name,
        data=tables.sequences(tables.state, file.data),
        smoothing=tables.smoothing(),
        decimal=entries.decimal,
    )


def with_matrices(data: dict[str, Data], place: Place) -> dict[str, Data]:
    """The file's content, with the rows of each sheet that it names in place of that name."""
    data = dict(data)
    for key, across in (("transition", "states"), ("emission", "observations")):
        if isinstance(name := data.get(key), str):
            states, columns = (_names(data.get(listed)) for listed in ("states", across))
            if key == "emission" and not (states and columns):
                continue  # the check of the whole file says which key is missing
            matrix = read_matrix(place.folder / name, states, columns)
            data["states"] = list(matrix.row_names)
            data[key] = [list(row) for row in matrix.entries]
    return data


def _names(typed: Data) -> list[str] | None:
    try:
        return TypeAdapter(Names).validate_python(typed)
    except ValidationError:
        return None


def variable_name(name: str, place: Place) -> str:
    if not name.isalpha():
        raise place.error(
            f"'{name}' cannot name a variable: use letters only, as the time follows."
        )
    return name


@dataclass
class ChainReader:
    file: ChainSection
    place: Place
    entries: EntryReader

    def __post_init__(self) -> None:
        if self.file.states is None:
            raise self.place.error("the key 'states' is missing.")
        self.state = Variable(
            variable_name(self.file.state_variable, self.place.at("state_variable")),
            declared_states(self.file.states, self.place.at("states"), "states"),
        )

    def initial(self) -> Distribution | None:
        return None if self.file.initial is None else self._initial()

    def smoothing(self) -> Exact:
        place = self.place.at("smoothing")
        k = self.entries.value(self.file.smoothing, place, "smoothing")
        if k.is_negative or (k != 0 and not self.file.data):
            raise place.error("smoothing needs 'data' to count, and cannot be negative.")
        return k

    def sequences(
        self, seen: Variable, typed: list[str | list[str]], key: str = "data"
    ) -> tuple[tuple[str | None, ...], ...]:
        sequences = []
        if len(typed) > 1 and all(isinstance(x, str) and find_state(seen, x) for x in typed):
            raise self.place.at(key).error(
                f"'{key}' is a list of sequences. For one sequence, write [[a, b, a]] or [a b a]."
            )
        for index, sequence in enumerate(typed):
            cells = sequence.replace(",", " ").split() if isinstance(sequence, str) else sequence
            with self.place.at(key, index).blamed():
                if not 0 < len(cells) <= MOST_STEPS:
                    raise InputError(f"a sequence needs from 1 to {MOST_STEPS:,} steps.")
                gaps = {cell for cell in cells if is_missing(cell) and not find_state(seen, cell)}
                sequences.append(tuple(None if c in gaps else state_of(seen, c) for c in cells))
        return tuple(sequences)

    def blank_initial(self) -> Distribution | None:
        """A chain that is all symbols starts in symbols too."""
        return self._initial() if self.file.transition is None else None

    def rows(self, key: str, typed: TypedRows | None, to: Variable) -> dict[str, Distribution]:
        """A row over the states of `to` for each state of the chain."""
        place, states = self.place.at(key), self.state.states
        if typed is not None and _looks_transposed(typed):
            raise place.error(
                f"{key}: the columns sum to 1 and the rows do not, so the matrix looks transposed. "
                "Each row belongs to one current state, and must sum to 1."
            )
        if not isinstance(typed, list):
            name = partial(self._entry_name, to)
            rows = [*self.entries.table(typed, to, [self.state], place, key, name).rows.values()]
        elif len(typed) == len(states):
            rows = [
                self.entries.row(row, to, place.at(index), f"{key}, row '{states[index]}'")
                for index, row in enumerate(typed)
            ]
        else:
            raise place.error(f"{key}: there are {len(typed)} rows for {len(states)} states.")
        return {s: distribution(to.states, row) for s, row in zip(states, rows, strict=True)}

    def _entry_name(self, to: Variable, row: tuple[str, ...], column: str) -> Node:
        """An entry holds at every time, so its name has no time of its own."""
        if to == self.state:
            return Named("P", (State(row[0]), State(column)))
        seen, hidden = (replace(v, name=f"{v.name}_t") for v in (to, self.state))
        return Prob((Event(seen, column),), (Event(hidden, row[0]),))

    def _initial(self) -> Distribution:
        first = Variable(f"{self.state.name}{self.file.start}", self.state.states)
        typed = cast("TypedTable | None", self.file.initial)
        table = self.entries.table(typed, first, [], self.place.at("initial"), "initial")
        return distribution(first.states, table.rows[()])


def _looks_transposed(typed: TypedRows) -> bool:
    rows = list(typed.values() if isinstance(typed, dict) else typed)
    lists = [row if isinstance(row, list) else [] for row in rows]
    if len(named := [row for row in rows if isinstance(row, dict)]) == len(rows):
        columns = {key for row in named for key in row}
        lists = [[row.get(key, "0") for key in columns] for row in named]
    if len(lists) < 2 or len({len(row) for row in lists}) > 1 or len(lists[0]) < 2:
        return False
    try:
        matrix = [[parse_entry(text.strip()) for text in row] for row in lists]
    except InputError:
        return False
    return not all(_near_one(exact_sum(row)) for row in matrix) and all(
        _near_one(exact_sum(column)) for column in zip(*matrix, strict=True)
    )


def _near_one(total: Exact) -> bool:
    return bool(abs(total - 1) * 200 < 1) if total.is_Rational else equal(total, ONE)


def _graph_walk(
    file: File, edges: TypedEdges, data: dict[str, Data], place: Place, entries: EntryReader
) -> GraphWalk:
    if file.transition is not None:
        raise place.at("transition").error(
            "'transition' is worked out from 'edges'. Give one or the other."
        )
    weights = read_weights(edges, place.at("edges"), entries)
    named = sorted(weights, key=int) if all(map(str.isdecimal, weights)) else [*weights]
    tables = ChainReader(file.model_copy(update={"states": file.states or named}), place, entries)
    states = tables.state.states
    for name in weights:
        if name not in states:
            raise place.at("edges").error(f"'{name}' is not a state.{suggestion(name, states)}")
    for state in states:
        if state not in weights:
            raise place.at("states").error(
                f"no edge meets state {state}. If the walk stays there, add {state} - {state}."
            )
    return GraphWalk(
        source=data,
        states=states,
        start=file.start,
        initial=tables.initial(),
        transition=moves_along(weights, states),
        state_name=tables.state.name,
        data=tables.sequences(tables.state, file.data),
        smoothing=tables.smoothing(),
        decimal=entries.decimal
        and not all(w.is_Integer for r in weights.values() for w in r.values()),
        weights={state: weights[state] for state in states},
    )


def _word_chain(
    file: File, typed: str | list[str], data: dict[str, Data], place: Place
) -> WordChain:
    if file.data:
        raise place.at("data").error("the 'text' is this chain's data. Give one or the other.")
    if file.smoothing != "0":
        raise place.at("smoothing").error("a word chain is estimated without smoothing.")
    for key in ("states", "initial", "transition", "edges"):
        if getattr(file, key) is not None:
            raise place.at(key).error(f"'{key}' is worked out from 'text'. Give one or the other.")
    if isinstance(typed, list):
        text = "\n".join(typed)
    else:
        text = typed if "\n" in typed else read_text(place.folder / typed, LARGEST_TEXT)
    counts = count_words(sentences_in(text), file.order)
    if not counts:
        raise place.at("text").error("the text has no words.")
    transition = FittedRows(counts, file.order)
    words = {word: None for row in counts.values() for word in row if word != END}
    return WordChain(
        source=data | {"text": [text]},
        decimal=False,
        states=tuple(counts),
        start=file.start,
        initial=transition[START],
        transition=transition,
        state_name=variable_name(file.state_variable, place.at("state_variable")),
        order=file.order,
        text=text,
        counts=counts,
        words=(*words, END),
    )
