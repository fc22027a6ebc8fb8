"""em(1) and expected(…), worked as by hand: each record once for each way to fill it in."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby

from msgspec import Struct

from derive.answers.answer_values import Answer
from derive.exact.events import Assignment, Variable, as_events, assignments
from derive.exact.expressions import Equation, Frac, Named, Prob, Value, add, equation, integer, mul
from derive.exact.values import ONE, ZERO, Exact, exact_sum, is_zero, tidy
from derive.families.bayes_net.em import Counts, Expectation, em, maximised
from derive.mistakes.conditioning import JOINT_AS_POSTERIOR
from derive.mistakes.learning import DIVIDED_BY_ALL_RECORDS, DROPPED_RECORDS, HARD_ASSIGNMENT
from derive.mistakes.mistake import Mistake, WrongAnswer
from derive.models.factors import size_of
from derive.models.networks.datasets import Record
from derive.models.networks.network import Network
from derive.models.tables import ProbabilityTable
from derive.records import replace
from derive.solvers.derivation import Derivation, NewTables, Step, step
from derive.solvers.earlier_answers import EarlierAnswers
from derive.solvers.em_steps import (
    are_short_decimals,
    closing,
    conventions,
    likelihoods,
    progress,
    read_steps,
)
from derive.solvers.posteriors import (
    MOST_RESULTS_SHOWN,
    answer_kind,
    is_printable,
    overlaps,
    shaped,
)
from derive.solvers.queries import read_query, variables_in
from derive.solvers.questions import Question
from derive.solvers.registry import Options, answers, misshapen

_Entry = tuple[Assignment, Assignment]  # a state, and those of its parents

MOST_COMPLETIONS = 32
_MOST_COMPLETIONS_SIFTED = 256  # for those that can occur
MOST_FACTORS = 5  # in a product that is written out


class Completion(Struct, frozen=True):
    record: Record
    times: int  # that the record occurs
    filled: Assignment
    states: Assignment
    joint: Exact
    share: Exact  # its posterior, given the record

    @property
    def weight(self) -> Exact:
        return tidy(self.times * self.share)


def _can_learn(network: Network) -> bool:
    return network.data is not None and not network.counts and not network.blanks


@answers("expected(A=true, B=true)", Network, events=True, worked_in_steps=True, suits=_can_learn)
def expected_count(network: Network, question: Question, options: Options) -> Derivation:
    query = read_query(network, question)
    if question.given or overlaps(query):
        raise misshapen(network, question)
    (start,) = em(network, 0)
    rows = completions(start)

    def answer(counts: Counts) -> Answer:
        return shaped(query, lambda case: counts[tuple(case.values())])

    last = step(
        "bayes_net/em.count",
        lines=[count_line(start, rows, case) for case in query.cases()[:MOST_RESULTS_SHOWN]],
        answer=answer(start.counts(query.variables)),
    )

    def wrong_answers() -> Iterator[WrongAnswer]:
        for mistake, weighted in misweighted(rows):
            yield WrongAnswer(mistake, answer(counted(weighted, query.variables)))

    ask = step("bayes_net/em.ask_count", events=query.targets, free=query.free)
    return Derivation(
        ask,
        answer_kind(query),
        (e_step(start, rows), last),
        (),
        wrong_answers,
        follows=lambda earlier: shaped(query, partial(_own_count, start, rows, earlier)),
    )


@answers("em(1)", Network, suits=_can_learn)
def learn(network: Network, question: Question, options: Options) -> Derivation:
    """`em(1; A, B)` gives only these variables' tables."""
    count, named = read_steps(network, question), question.items[1:]
    if question.given or any(item.values for item in named):
        raise misshapen(network, question)
    variables = variables_in(network, named) or network.order
    rounds = em(network, count)
    start, rows = rounds[0], completions(rounds[0])
    entries = [entry for variable in variables for entry in _entries(network, variable)]
    is_worked = bool(rows) and len(entries) <= MOST_RESULTS_SHOWN
    unseen = [given for _, given in entries if is_worked and is_zero(start.count(given))]
    lines = [entry_line(start, *e) for e in entries if is_worked and e[1] not in unseen]
    is_numeric = all(entry.is_number for entry in network.probabilities())
    facts = {
        "likelihoods": likelihoods([r.log_likelihood for r in rounds]) if is_numeric else (),
        "answer": _as_answer(rounds[-1].network.tables[variable] for variable in variables),
    }
    steps = [step("em.idea"), e_step(start, rows)]
    if lines:
        steps.append(_counts(start, rows, [e for e in entries if e[1] not in unseen]))
    kept = [network.tables[v].term({**given}) for (v,), given in entries if given in unseen]
    worked = {"lines": lines, "kept": [*dict.fromkeys(kept)]}
    if lines and count == 1:
        steps.append(step("em.result", **worked, **facts))
    else:
        steps += [step("em.first_step", **worked)] if lines else []
        steps.append(step("em.progress", **_progress(rounds, entries), steps=count, **facts))
    terms = [network.tables[variable].term() for variable in variables] if named else []
    new_tables = NewTables(
        partial(_with_tables_of, rounds[-1].network, network),
        step("bayes_net/em.use_new_tables", steps=count),
    )
    return Derivation(
        step("bayes_net/em.ask", steps=count, terms=terms),
        "table",
        tuple(steps),
        conventions(keeps_rows=bool(unseen) or not is_worked),
        partial(_wrong_tables, start, rows if count == 1 else (), variables),
        follows=partial(_own_tables, start, rows, variables) if lines and count == 1 else None,
        labels=lambda: {n: p for v in variables for n, p in network.tables[v].row_labels().items()},
        new_tables=None if named else new_tables,
    )


def _with_tables_of(learnt: Network, network: Network) -> Network:
    """The data stay, and samples from the old tables do not."""
    decimal = network.decimal and are_short_decimals(learnt.probabilities())
    tables = [replace(table, decimal=decimal) for table in learnt.tables.values()]
    return Network(tables, ordering=network.ordering, data=network.data)


def _own_count(
    start: Expectation, rows: Sequence[Completion], earlier: EarlierAnswers, case: Assignment
) -> Exact:
    """A student's own expected count, or the one that follows from their posteriors."""
    weights = (
        row.times
        * earlier.value(
            Prob(as_events(row.filled), as_events(start.data.known(row.record))), row.share
        )
        for row in rows
        if case.items() <= row.states.items()
    )
    return earlier.value(count_name(case), start.count(case), exact_sum(weights) if rows else None)


def _own_tables(
    start: Expectation,
    rows: Sequence[Completion],
    variables: Sequence[Variable],
    earlier: EarlierAnswers,
) -> Answer:
    count, tables = partial(_own_count, start, rows, earlier), {}
    for table in (start.network.tables[variable] for variable in variables):
        variable = table.variable
        for given, old in zip(assignments(table.parents), table.rows.values(), strict=True):
            row, total = dict(zip(variable.states, old, strict=True)), count(given)
            if not is_zero(total):
                row = {state: tidy(count({**given, variable: state}) / total) for state in row}
            if len(row) == 2:  # as in the solution, which works out one state
                row[variable.false_state] = ONE - row[variable.true_state]
            tables[table.row_name([*given.values()])] = row
    return tables


def _entries(network: Network, variable: Variable) -> Iterator[_Entry]:
    """The entries to work out. Of a variable with two states, only one state is shown."""
    states = [variable.true_state] if len(variable.states) == 2 else variable.states
    for given in assignments(network.parents[variable]):
        yield from (({variable: state}, given) for state in states)


def _counts(start: Expectation, rows: Sequence[Completion], entries: Sequence[_Entry]) -> Step:
    needed = (part for case, given in entries for part in (given, {**given, **case}) if part)
    cases = {frozenset(case.items()): case for case in needed}
    return step("bayes_net/em.counts", lines=[count_line(start, rows, c) for c in cases.values()])


def _progress(rounds: Sequence[Expectation], entries: Sequence[_Entry]) -> dict[str, object]:
    tables = [each.network.tables for each in rounds]
    places = [(variable, {**given, **case}) for case, given in entries for variable in case]
    return progress(
        [tables[0][variable].term(at) for variable, at in places],
        [[each[variable].entry(at).exact for each in tables] for variable, at in places],
    )


def _as_answer(tables: Iterable[ProbabilityTable]) -> dict[str, dict[str, Exact]]:
    return {
        table.row_name(key): dict(zip(table.variable.states, row, strict=True))
        for table in tables
        for key, row in table.rows.items()
    }


def _wrong_tables(
    start: Expectation, rows: Sequence[Completion], variables: Sequence[Variable]
) -> Iterator[WrongAnswer]:
    tables = [start.network.tables[variable] for variable in variables]
    for mistake, weighted in misweighted(rows):
        learnt = (maximised(table, counted(weighted, table.scope)) for table in tables)
        yield WrongAnswer(mistake, _as_answer(learnt))
    if rows and any(table.parents for table in tables):
        shares = {
            table.row_name(key): {
                state: tidy(counts[*key, state] / len(start.data.records))
                for state in table.variable.states
            }
            for table, counts in ((table, counted(rows, table.scope)) for table in tables)
            for key in table.rows
        }
        yield WrongAnswer(DIVIDED_BY_ALL_RECORDS, shares)


def completions(expectation: Expectation) -> list[Completion]:
    """Each possible way to fill in each record; none if they are too many to work by hand."""
    network, data, found = expectation.network, expectation.data, []
    missing = {r: [v for v in network.order if v not in data.known(r)] for r in data.distinct}
    most = _MOST_COMPLETIONS_SIFTED if ZERO in network.probabilities() else MOST_COMPLETIONS
    if sum(map(size_of, missing.values())) > most:
        return []
    for record, times in data.distinct.items():
        for filled in assignments(missing[record]):
            states = data.known(record) | filled
            if not is_zero(joint := network.probability(states)):
                share = tidy(joint / expectation.chances[record])
                found.append(Completion(record, times, filled, states, joint, share))
    return found if len(found) <= MOST_COMPLETIONS else []


def e_step(expectation: Expectation, rows: Sequence[Completion]) -> Step:
    network, data = expectation.network, expectation.data
    if not rows:
        return step("bayes_net/em.summary", records=len(data.distinct))
    body: list[list[object]] = []
    for record, group in groupby(rows, lambda row: row.record):
        for index, row in enumerate(group):
            heading = [*data.cells(record), row.times]
            entries = [table.entry(row.states) for table in network.ordered_tables]
            joint = Value(row.joint, network.decimal)
            body.append(
                [
                    *([""] * len(heading) if index else heading),
                    as_events(row.filled),
                    (equation(mul(entries), joint) if len(entries) <= MOST_FACTORS else joint)
                    if row.filled
                    else "",
                    *(Value(value, network.decimal) for value in (row.share, row.weight)),
                ]
            )
    return step("bayes_net/em.completions", columns=data.columns, rows=body)


def count_name(case: Assignment) -> Named:
    return Named("hat N", (), as_events(case))


def count_line(expectation: Expectation, rows: Sequence[Completion], case: Assignment) -> Equation:
    """N(b, c) = 3/4 + 2 + 1/2 = 13/4 = 3.25."""
    decimal = expectation.network.decimal
    weights = [Value(row.weight, decimal) for row in rows if case.items() <= row.states.items()]
    working = [add(weights)] if rows else []
    return equation(count_name(case), *working, *closing(expectation.count(case), decimal))


def entry_line(expectation: Expectation, case: Assignment, given: Assignment) -> Equation:
    """The new P(c | b) = N(b, c) / N(b) = 3.25 / 5 = 0.65."""
    decimal, both = expectation.network.decimal, {**given, **case}
    part, whole = expectation.count(both), expectation.count(given)
    below = count_name(given) if given else integer(len(expectation.data.records))
    numbers = Frac(Value(part, decimal), Value(whole, decimal))
    return equation(
        Named("hat P", (), as_events(case), as_events(given)),
        Frac(count_name(both), below),
        *[numbers] * (is_printable(part) and is_printable(whole)),
        *closing(tidy(part / whole), decimal),
    )


def counted(rows: Iterable[Completion], variables: Sequence[Variable]) -> Counts:
    counts = {tuple(case.values()): ZERO for case in assignments(variables)}
    for row in rows:
        counts[tuple(row.states[variable] for variable in variables)] += row.weight
    return {key: tidy(count) for key, count in counts.items()}


def misweighted(rows: Sequence[Completion]) -> Iterator[tuple[Mistake, list[Completion]]]:
    """The completions, with the weights that each mistake gives them."""
    if not any(row.filled for row in rows):
        return
    yield JOINT_AS_POSTERIOR, [replace(r, share=r.joint) if r.filled else r for r in rows]
    if complete := [row for row in rows if not row.filled]:
        yield DROPPED_RECORDS, complete
    if all(row.share.is_Rational for row in rows):
        records = [[*group] for _, group in groupby(rows, lambda row: row.record)]
        tops = [[r for r in each if r.share == max(x.share for x in each)] for each in records]
        if all(len(top) == 1 for top in tops):
            yield HARD_ASSIGNMENT, [replace(row, share=ONE) for (row,) in tops]
