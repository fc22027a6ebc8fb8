"""The steps from records to a likelihood and its logarithm, by the shortest route."""

from collections import Counter
from collections.abc import Sequence
from string import digits

from derive.exact.events import Assignment, as_events, assignments
from derive.exact.expressions import (
    Arrows,
    Call,
    Equation,
    Link,
    Named,
    Neg,
    Node,
    Power,
    Prob,
    State,
    Value,
    add,
    equation,
    integer,
    mul,
    result,
)
from derive.exact.values import MOST_SYMBOLS_TIDIED, Exact
from derive.models.factors import size_of
from derive.models.likelihood import Likelihood, RecordChance, product
from derive.models.loading import symbols_of
from derive.models.model import Model
from derive.models.sequences.chain import Chain
from derive.models.sequences.forward_backward import Trellis
from derive.models.tables import ProbabilityTable
from derive.notation.arranging import Monomial
from derive.records import replace
from derive.solvers.derivation import SolvedPart, Step, step
from derive.solvers.em_steps import figure
from derive.solvers.likelihoods import QUESTIONS, record_in
from derive.solvers.questions import Question, parse_question

MOST_RECORDS_WORKED = 12
MOST_ENTRIES_LISTED = 40
_MOST_FACTORS = 6  # in a record's product that is written out
_MOST_COMPLETIONS = 8
_MOST_EVENTS = 12
_PLAIN_DENOMINATOR = 1_000  # past it, a formula's numbers stay as powers
_MOST_NAMED = 4  # records in the product, before their values are put in

LOG_LIKELIHOOD = Named("ℓ")


def likelihood_name(model: Model) -> Named:
    is_taken = model.find_variable("L") or "L" in map(str, symbols_of(model))
    return Named("P", arguments=(State("data"),)) if is_taken else Named("L")


def continued(
    found: Likelihood,
    question: Question,
    log: Step,
    rest: Sequence[Step],
    earlier: Sequence[SolvedPart],
) -> Sequence[Step] | None:
    """The steps from the logarithm on, where an earlier part has the likelihood or that too."""
    asked = ((part, parse_question(part.derivation.question)) for part in earlier)
    same = [p for p, q in asked if q.name in QUESTIONS and record_in(q) == record_in(question)]
    for part in (p for p in same if rest and any(s.rule == log.rule for s in p.derivation.steps)):
        return [
            step("likelihood.cited", part=part.label, line=log.facts["line"], is_log=True),
            *rest,
        ]
    for part in same if _can_be_listed(found) else ():
        line = equation(likelihood_name(found.model), _collected(found))
        return [step("likelihood.cited", part=part.label, line=line), log, *rest]
    return None


def likelihood_steps(found: Likelihood, value: Exact | None = None) -> list[Step]:
    """They end in the `value` if there is one, and otherwise in a product of powers."""
    total, decimal = sum(record.times for record in found.records), found.model.decimal
    summary = step("likelihood.summary", total=total, is_summed=not found.is_product)
    opening, working = _by_entry(found) or _by_record(found) or (summary, [])
    is_collected = bool(found.symbols or not working) and _can_be_listed(found)
    ending: Sequence[Node | Link] = [_collected(found)] * is_collected
    if value is not None and value.is_number:
        ending = result(value, decimal)
    elif value is not None and (not ending or value.as_coeff_Mul()[0].q < _PLAIN_DENOMINATOR):
        ending = [Value(value, decimal)]
    line, impossible = equation(likelihood_name(found.model), *working, *ending), found.impossible()
    ruled_out = impossible and _term(impossible)
    return [opening, step("likelihood.product", line=line, total=total, impossible=ruled_out)]


def _by_entry(found: Likelihood) -> tuple[Step, list[Node]] | None:
    """Many records, or long ones, are quicker worked by counting each entry's uses."""
    is_long = any(len(record.tables or ()) > _MOST_FACTORS for record in found.records)
    is_quicker = found.is_product and (is_long or len(found.records) > MOST_RECORDS_WORKED)
    if not (uses := is_quicker and _uses(found)):
        return None
    rows = [[term, entry, count] for (term, entry), count in uses.items()]
    opening = step("likelihood.entries", rows=rows, is_chain=isinstance(found.model, Chain))
    return opening, [mul(_power(entry, count) for (_, entry), count in uses.items())]


def _by_record(found: Likelihood) -> tuple[Step, list[Node]] | None:
    records = found.records
    if len(records) > MOST_RECORDS_WORKED or any(len(r.known) > _MOST_EVENTS for r in records):
        return None
    hidden = [*dict.fromkeys(variable for record in records for variable in record.hidden)]
    lines = [_record_line(found, record) for record in records]
    opening = step("likelihood.records", lines=lines, hidden=hidden, kind=found.model.kind)
    if hidden and (trellises := _trellises(found)):
        totals = [replace(line, links=line.links[-1:]) for line in lines]
        opening = step("likelihood.forward", lines=totals, trellises=trellises)
    chances = [(_chance(found, record), record.times) for record in records]
    named = mul(_power(_term(record), record.times) for record in records)
    valued = mul(_power(Value(chance, found.model.decimal), n) for chance, n in chances)
    is_repeated = bool(found.symbols) and dict(chances) == found.powers  # by the last side
    return opening, [named] * (len(records) <= _MOST_NAMED) + [valued] * (not is_repeated)


def log_line(found: Likelihood, name: Node) -> Equation:
    """ℓ = log L = 9 log p + 3 log(1 − p)."""
    powers, decimal = found.powers, found.model.decimal
    terms = (
        signed(n, _times(abs(n), Call("log", (Value(f, decimal),)))) for f, n in powers.items()
    )
    whole = [Call("log", (likelihood_name(found.model),))] * bool(found.symbols)
    if found.impossible():
        return equation(name, Value(found.log))
    return equation(name, *whole, *[add(terms)] * (_can_be_listed(found) or bool(found.symbols)))


def signed(sign: int | Exact, term: Node) -> Node:
    return Neg(term) if sign < 0 else term


def _times(count: int, term: Node) -> Node:
    return term if count == 1 else Monomial((integer(count), term))


def _collected(found: Likelihood) -> Node:
    return mul(_power(Value(f, found.model.decimal), n) for f, n in found.powers.items())


def _can_be_listed(found: Likelihood) -> bool:
    return len(found.powers) <= MOST_ENTRIES_LISTED


def _power(base: Node, exponent: int) -> Node:
    return base if exponent == 1 else Power(base, integer(exponent))


def _term(record: RecordChance) -> Prob:
    return Prob(as_events(record.known), as_events(record.given))


def _chance(found: Likelihood, record: RecordChance) -> Exact:
    return product(found.factored(found.factors[record]))


def _record_line(found: Likelihood, record: RecordChance) -> Equation:
    """P(u, v) = 0.4 × 0.8 × 0.7 + 0.6 × 0.3 × 0.2 = 0.26, less any term that is zero."""
    tables, working = record.tables, []
    if tables and len(tables) <= 2 * _MOST_FACTORS and size_of(record.hidden) <= _MOST_COMPLETIONS:
        cases = ({**record.states, **case} for case in assignments(record.hidden))
        terms = [[table.entry(case) for table in tables] for case in cases]
        possible = [term for term in terms if all(entry.exact != 0 for entry in term)]
        working = [add(map(mul, possible or terms))]
    chance, decimal = _chance(found, record), found.model.decimal
    is_simpler = not working or len(chance.free_symbols) <= MOST_SYMBOLS_TIDIED
    ending = result(chance, decimal)[: 1 + (not chance.is_Rational)]
    return equation(_term(record), *working, *ending * is_simpler)


def _trellises(found: Likelihood) -> list[tuple[list[Node], list[list[Node]]]]:
    """The forward values of each sequence, as a header and a row for each state, if they fit."""
    chain, tables = found.model, []
    if not isinstance(chain, Chain) or found.symbols or len(chain.states) > _MOST_FACTORS:
        return []
    for record in found.records:
        origin = next(((chain.start, state) for state in record.given.values()), None)
        trellis = Trellis(chain, record.known, origin)
        if trellis.last - trellis.first >= _MOST_COMPLETIONS:
            return []
        columns = {c.time: trellis.values(c) for c in trellis.forward(trellis.last)}
        header: list[Node] = [Named("alpha", (integer(time),)) for time in columns]
        rows = [
            [State(s), *(_cell(c[s], chain.decimal) for c in columns.values())]
            for s in chain.states
        ]
        tables.append((header, rows))
    return tables


def _cell(value: Exact, decimal: bool) -> Node:
    return Value(value, decimal) if value.is_Rational and value.q <= 10**6 else figure(value)


def _uses(found: Likelihood) -> dict[tuple[Node, Value], int] | None:
    """How often the records use each entry, in the tables' order, unless they are too many."""
    uses: Counter[tuple[Node, Value]] = Counter()
    tables: dict[tuple[str, bool], int] = {}  # a chain has the same table at every time
    places: dict[tuple[Node, Value], list[int]] = {}
    for record in found.records:
        states = record.states
        for table in record.tables or ():
            use = _entry_name(found.model, table, states), table.entry(states)
            uses[use] += record.times
            if use not in places:
                stem = table.variable.name.rstrip(digits * isinstance(found.model, Chain))
                order = tables.setdefault((stem, bool(table.parents)), len(tables))
                places[use] = [order, *(v.states.index(states[v]) for v in table.scope)]
            if len(uses) > MOST_ENTRIES_LISTED:
                return None
    return {use: uses[use] for use in sorted(uses, key=places.__getitem__)}


def _entry_name(model: Model, table: ProbabilityTable, states: Assignment) -> Node:
    """A chain's entry holds at every time, so its name has none."""
    if not (isinstance(model, Chain) and table.parents):
        return table.term(states)
    source, target = (State(states[variable]) for variable in table.scope)
    if model.is_state(table.variable):
        return Arrows((source, target), (True,))
    return Named("P", (), (target,), (source,))
