"""em(1 | E1:3=U U N) and expected(transition | …): Baum-Welch, and its expected counts."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import product

import sympy

from derive.answers.answer_values import Answer, AnswerKind
from derive.errors import InputError, suggestion
from derive.exact.events import Event
from derive.exact.expressions import (
    Equation,
    Frac,
    Named,
    Node,
    Prob,
    State,
    Value,
    add,
    equation,
    mul,
    result,
)
from derive.exact.values import Exact, exact_sum, is_zero, tidy
from derive.families.hmm.baum_welch import (
    TABLES,
    Expectation,
    Rows,
    baum_welch,
    maximised,
    tables_of,
)
from derive.families.hmm.questions.forward_backward import backward_steps, forward_steps, swept
from derive.families.markov_chain.questions.timeline import Setting, setting_for, timing
from derive.mistakes.conditioning import JOINT_AS_POSTERIOR
from derive.mistakes.learning import FORWARD_ONLY, LAST_TIME_COUNTED
from derive.mistakes.mistake import WrongAnswer
from derive.models.em import natural_log
from derive.models.sequences.chain import Hmm
from derive.records import replace
from derive.solvers.derivation import Derivation, NewTables, SolvedPart, Step, step
from derive.solvers.earlier_answers import EarlierAnswers
from derive.solvers.em_steps import (
    are_short_decimals,
    closing,
    conventions,
    figure,
    likelihoods,
    progress,
    read_steps,
)
from derive.solvers.queries import Query, read_evidence, spelt_out
from derive.solvers.questions import Item, Question
from derive.solvers.registry import Options, answers, misshapen

MOST_MOVES_SHOWN = 27
MOST_TIMES_SHOWN = 7

_Entry = tuple[str, str, str]  # its table, row and column


def _can_learn(hmm: Hmm) -> bool:
    return all(hmm.source.get(table) is not None for table in TABLES)


@answers("expected(transition | E1:3=u u v)", Hmm, suits=_can_learn)
def expected_counts(hmm: Hmm, question: Question, options: Options) -> Derivation:
    tables, setting = _tables(question.items), _setting(hmm, question)
    if len(tables) != 1 or tables == ["initial"]:
        raise misshapen(hmm, question)
    (table,), (start,) = tables, baum_welch(hmm, setting.later, 0)

    def wrong_answers() -> Iterator[WrongAnswer]:
        if _is_short(start):
            yield WrongAnswer(JOINT_AS_POSTERIOR, start.counts[table])
            yield WrongAnswer(FORWARD_ONLY, _expected(_Filtered(hmm, start.seen), table))

    last = step("hmm/em.count", counts=_counts(start, table), answer=_expected(start, table))
    return Derivation(
        step("hmm/em.ask_count", table=table, evidence=setting.query.in_full().given),
        "table",
        (step("hmm/em.idea"), *_e_step(setting, start, tables), last),
        timing(hmm, uses_initial=True),
        wrong_answers,
        question=_spelt(hmm, question),
        labels=partial(_sources, hmm),
    )


@answers("em(1 | E1:3=u u v)", Hmm, suits=_can_learn)
def learn(hmm: Hmm, question: Question, options: Options) -> Derivation:
    """`em(1; transition | …)` gives only that table."""
    count, setting = read_steps(hmm, question), _setting(hmm, question)
    tables = _tables(question.items[1:]) or [*TABLES]
    rounds = baum_welch(hmm, setting.later, count)
    start, old = rounds[0], tables_of(hmm)
    entries = [(t, key, column) for t in tables for key, row in old[t].items() for column in row]
    unseen = [(t, key) for t in tables for key in old[t] if is_zero(_row_total(start, t, key))]
    is_numeric = all(entry.is_number for entry in hmm.probabilities())
    facts = {
        "likelihoods": likelihoods([natural_log(r.total) for r in rounds]) if is_numeric else (),
        "answer": _as_answer(tables_of(rounds[-1].hmm), tables),
    }
    steps = [step("em.idea"), *_e_step(setting, start, tables)]
    counted = (table for table in tables if table != "initial" and _is_short(start))
    steps += [step("hmm/em.counts", counts=_counts(start, table)) for table in counted]
    lines = [_entry_line(start, e) for e in entries if _is_short(start) and e[:2] not in unseen]
    kept = [_name(entry) for entry in entries if entry[:2] in unseen]
    if lines and count == 1:
        steps.append(step("hmm/em.result", tables=tables, lines=lines, kept=kept, **facts))
    else:
        steps += [step("hmm/em.first_step", tables=tables, lines=lines, kept=kept)] if lines else []
        history = [tables_of(each.hmm) for each in rounds]
        values = [[each[t][key][column] for each in history] for t, key, column in entries]
        names = [_term(hmm, entry) for entry in entries]
        steps.append(step("em.progress", **progress(names, values), steps=count, **facts))
    kind: AnswerKind = "tables" if tables[1:] else "numbers" if tables == ["initial"] else "table"

    def shortcut(earlier: Sequence[SolvedPart]) -> list[Step]:
        """Expected counts that were an earlier part's answer are not tabulated again."""
        known = [part.derivation.steps[-1].facts.get("counts") for part in earlier]
        return [s for s in steps if "counts" not in s.facts or s.facts["counts"] not in known]

    def follows(earlier: EarlierAnswers) -> Answer:
        """Each row of expected counts that the student gave, divided by its total."""
        new = {name: dict(rows) for name, rows in tables_of(rounds[-1].hmm).items()}
        for table in tables:
            for key, row in earlier.answer(_expected(start, table)).items():
                if not is_zero(total := exact_sum(row.values())):
                    new[table][key] = {column: tidy(x / total) for column, x in row.items()}
        return _as_answer(new, tables)

    def learnt() -> Hmm:
        new = rounds[-1].hmm
        return replace(new, decimal=hmm.decimal and are_short_decimals(new.probabilities()))

    evidence = setting.query.in_full().given
    new_tables = NewTables(learnt, step("hmm/em.use_new_tables", steps=count, evidence=evidence))
    return Derivation(
        step("hmm/em.ask", steps=count, tables=tables, evidence=evidence),
        kind,
        tuple(steps),
        (*timing(hmm, uses_initial=True), *conventions(keeps_rows=bool(unseen))),
        partial(_wrong_tables, start, tables) if count == 1 and _is_short(start) else tuple,
        shortcut=shortcut,
        follows=follows if count == 1 else None,
        new_tables=new_tables if {*tables} == {*TABLES} else None,
        labels=partial(_sources, hmm) if kind == "table" else dict,
        question=_spelt(hmm, question),
    )


def _expected(of: Expectation, table: str) -> Rows:
    rows = of.counts[table].items()
    return {key: {c: tidy(x / of.total) for c, x in row.items()} for key, row in rows}


def _sources(hmm: Hmm) -> dict[str, Step]:
    return {state: step("labels.source", state=state) for state in hmm.states}


def _tables(items: Sequence[Item]) -> list[str]:
    names = [str(item) for item in items]
    if other := next((name for name in names if name not in TABLES), None):
        raise InputError(f"an HMM has no table '{other}'.{suggestion(other, TABLES)}")
    return [table for table in TABLES if table in names]


def _setting(hmm: Hmm, question: Question) -> Setting:
    evidence = read_evidence(hmm, question.given)
    if not evidence or any(hmm.is_state(event.variable) for event in evidence):
        raise misshapen(hmm, question)
    return setting_for(hmm, Query((Event(hmm.state_at(hmm.start)),), evidence))


def _spelt(hmm: Hmm, question: Question) -> str:
    return str(Question(question.name, question.groups, spelt_out(hmm, question.given)))


def _as_answer(rows: Mapping[str, Rows], tables: Sequence[str]) -> Answer:
    chosen = {table: rows[table].get("") or rows[table] for table in tables}
    return chosen if tables[1:] else chosen[tables[0]]


def _is_short(start: Expectation) -> bool:
    moves = (len(start.times) - 1) * len(start.hmm.states) ** 2
    signs = len(start.hmm.observations)
    return moves <= MOST_MOVES_SHOWN and max(len(start.times), signs) <= MOST_TIMES_SHOWN


def _e_step(setting: Setting, start: Expectation, tables: Sequence[str]) -> list[Step]:
    if not _is_short(start):
        return [step("hmm/em.summary", times=len(start.times), states=len(start.hmm.states))]
    trellis, times, states = setting.trellis, start.times, start.hmm.states
    ends = add(setting.value(start.alpha[times[-1]][state]) for state in states)
    evidence = Prob(setting.query.in_full().given)
    steps = [
        *forward_steps(setting, swept(trellis, trellis.forward(times[-1]))),
        step("hmm/recursions.total", total=equation(evidence, ends, setting.value(start.total))),
        *backward_steps(setting, swept(trellis, trellis.backward(times[0])), states),
    ]

    def row(factors: Sequence[Exact]) -> list[Node]:
        joint = tidy(sympy.Mul(*factors))
        worked = equation(mul(map(setting.value, factors)), setting.value(joint))
        return [worked, figure(tidy(joint / start.total))]

    if "transition" in tables and times[1:]:
        moves = product(times[:-1], states, states)
        rows = [[t, State(a), State(b), *row(start.move_factors(t, a, b))] for t, a, b in moves]
        steps.append(step("hmm/em.moves", rows=rows, total=setting.value(start.total)))
    if [*tables] != ["transition"]:
        visits = product(times, states)
        rows = [[t, State(s), *row([start.alpha[t][s], start.beta[t][s]])] for t, s in visits]
        steps.append(step("hmm/em.visits", rows=rows, total=setting.value(start.total)))
    return steps


def _counts(start: Expectation, table: str) -> dict[str, object]:
    """A table of expected counts, each with its sum if the working is shown."""
    value, rows = partial(Value, decimal=start.hmm.decimal), start.counts[table]

    def cell(key: str, column: str) -> Node:
        terms, count = start.terms(table, key, column), tidy(rows[key][column] / start.total)
        if not (_is_short(start) and terms):
            return figure(count)
        return equation(Frac(add(map(value, terms)), value(start.total)), result(count)[-1])

    return {
        "table": table,
        "columns": [*map(State, next(iter(rows.values())))],
        "rows": [[State(key), *(cell(key, c) for c in row)] for key, row in rows.items()],
    }


def _row_total(start: Expectation, table: str, key: str) -> Exact:
    return tidy(exact_sum(start.counts[table][key].values()))


def _name(entry: _Entry) -> Named:
    """The new entry in Rabiner's letters: π, a or b, with a hat."""
    table, key, column = entry
    if table == "initial":
        return Named("hat pi", (State(column),))
    if table == "transition":
        return Named("hat a", (State(key), State(column)))
    return Named("hat b", (State(key),), (State(column),))


def _term(hmm: Hmm, entry: _Entry) -> Prob:
    """The entry as a probability at the first times."""
    (table, key, column), time = entry, hmm.start
    variable = {"initial": hmm.state_at(time), "transition": hmm.state_at(time + 1)}
    given = (Event(hmm.state_at(time), key),) if key else ()
    return Prob((Event(variable.get(table, hmm.observation_at(time)), column),), given)


def _entry_line(start: Expectation, entry: _Entry) -> Equation:
    table, key, column = entry
    part, whole = start.counts[table][key][column], _row_total(start, table, key)
    ratio = Frac(Value(part, start.hmm.decimal), Value(whole, start.hmm.decimal))
    return equation(_name(entry), ratio, *closing(tidy(part / whole), start.hmm.decimal))


class _Filtered(Expectation):
    """The E step of someone who runs no backward pass, and normalizes at each time."""

    def move(self, time: int, source: str, target: str) -> Exact:
        return self._scaled(time + 1, sympy.Mul(*self.move_factors(time, source, target)[:-1]))

    def visit(self, time: int, state: str) -> Exact:
        return self._scaled(time, self.alpha[time][state])

    def _scaled(self, time: int, value: Exact) -> Exact:
        return tidy(value * self.total / exact_sum(self.alpha[time].values()))


def _wrong_tables(start: Expectation, tables: Sequence[str]) -> Iterator[WrongAnswer]:
    hmm = start.hmm
    filtered = maximised(hmm, _Filtered(hmm, start.seen).counts)
    yield WrongAnswer(FORWARD_ONLY, _as_answer(tables_of(filtered), tables))
    visits = {s: exact_sum(start.visit(time, s) for time in start.times) for s in hmm.states}
    if "transition" in tables and not any(map(is_zero, visits.values())):
        moves = start.counts["transition"].items()
        short = {key: {c: tidy(x / visits[key]) for c, x in row.items()} for key, row in moves}
        learnt = tables_of(maximised(hmm, start.counts)) | {"transition": short}
        yield WrongAnswer(LAST_TIME_COUNTED, _as_answer(learnt, tables))
