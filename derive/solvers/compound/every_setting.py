"""P(S=true | W, M): a posterior for every setting of the evidence that has no state."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from msgspec import Struct

from derive.answers.answer_values import Answer
from derive.errors import InputError
from derive.exact.events import Assignment, Event, Variable, as_events, assignments, events_for
from derive.exact.expressions import Equation, Frac, Node, Prob, Value, add, equation, result
from derive.exact.values import Exact, exact_sum, is_zero, tidy
from derive.mistakes.conditioning import JOINT_AS_POSTERIOR
from derive.mistakes.mistake import WrongAnswer
from derive.models.factors import size_of
from derive.models.model import Model
from derive.models.networks.network import Network
from derive.solvers.compound.workings import Solve, Workings, value_in
from derive.solvers.derivation import Derivation, step
from derive.solvers.posteriors import MOST_RESULTS_SHOWN, is_short, overlaps
from derive.solvers.queries import ImpossibleError, Query, events_in, read_evidence, read_query
from derive.solvers.questions import Question

MOST_CASES_NORMALISED = 8  # with more, the evidence gets a probability of its own


class _Posterior(Struct, frozen=True):
    """One value of the answer."""

    setting: Assignment
    case: Assignment
    value: Exact
    ratio: tuple[Exact, Exact] | None = None


def for_every_setting(model: Model, question: Question, solve: Solve) -> Derivation:
    query, varied = _read(model, question)
    granted = model.granted([e.variable for e in query.evidence], query.variables)
    work = Workings(solve)
    if set(varied) <= set(granted) or _is_a_table(model, query):
        found = _one_by_one(work, query, varied)
    else:
        work.steps.append(step("compound.plan_settings", joint=_joint(query, granted, {})))
        found = _from_joints(work, query, varied, granted, model.decimal)
    if not found:
        raise ImpossibleError("no setting of the evidence can occur, so nothing follows from it.")
    possible = [each.setting for each in found]
    impossible = [as_events(at) for at in assignments(varied) if at not in possible]

    def name(setting: Assignment) -> str:
        states = ", ".join(f"{variable.name}={state}" for variable, state in setting.items())
        return f"{', '.join(v.name for v in query.free)} | {states}" if query.free else states

    def shaped(value_of: Callable[[_Posterior], Exact]) -> Answer:
        if not query.free:
            return {name(each.setting): value_of(each) for each in found}
        rows: dict[str, dict[str, Exact]] = {}
        for each in found:
            rows.setdefault(name(each.setting), {})[query.key(each.case)] = value_of(each)
        return rows

    def line(each: _Posterior) -> Equation:
        sides = [Value(side, model.decimal) for side in each.ratio or () if is_short(side)]
        working = [Frac(*sides)] if len(sides) == 2 else []
        asked = _at(query, each.setting).posterior(each.case)
        return equation(asked, *working, *result(each.value, model.decimal))

    last = step(
        "compound.settings",
        results=[*map(line, found)],
        impossible=impossible,
        answer=shaped(lambda each: each.value),
    )
    joints = WrongAnswer(JOINT_AS_POSTERIOR, shaped(lambda p: p.ratio[0] if p.ratio else p.value))
    return Derivation(
        step(
            "compound.ask_settings",
            query=query.posterior(),
            varied=varied,
            has_impossible=bool(impossible),
            **work.method,
        ),
        "table" if query.free else "numbers",
        (*work.steps, last),
        tuple(work.conventions),
        lambda: [joints] * any(each.ratio for each in found),
        assumptions=tuple(work.assumptions),
        fine_print=(step("compound.only_possible"),) * bool(impossible),
        labels=lambda: {name(at): _at(query, at).posterior() for at in possible},
    )


def _read(model: Model, question: Question) -> tuple[Query, list[Variable]]:
    evidence = events_in(model, question.given)
    varied = [event.variable for event in evidence if event.state is None]
    if endless := next((variable for variable in varied if not variable.states), None):
        raise InputError(f"say which value {endless.name} has, as in {endless.name}=….")
    stated = [i for i in question.given if all(e.state for e in events_in(model, [i]))]
    known = {event.variable for event in read_evidence(model, stated)}
    query = Query(read_query(model, Question("P", question.groups)).targets, evidence)
    if overlaps(query) or not {*varied}.isdisjoint({*known, *query.variables}):
        raise InputError(f"'{question}' names a variable twice. Keep it in one place.")
    if (count := size_of([*varied, *query.free])) > MOST_RESULTS_SHOWN:
        raise InputError(
            f"the answer would have {count:,} values, and the limit is {MOST_RESULTS_SHOWN}. "
            "Give some of the variables a state."
        )
    return query, varied


def _is_a_table(model: Model, query: Query) -> bool:
    """Whether the model lists the answer as it stands."""
    target, *others = query.variables
    tables = model.tables.values() if isinstance(model, Network) else model.tables_for([target])
    given = {event.variable for event in query.evidence}
    return not others and any(t.variable == target and {*t.parents} == given for t in tables or ())


def _at(query: Query, setting: Assignment) -> Query:
    evidence = (Event(e.variable, setting.get(e.variable, e.state)) for e in query.evidence)
    return Query(query.targets, tuple(evidence))


def _joint(query: Query, granted: Sequence[Variable], case: Assignment | None) -> Prob:
    """P(targets, evidence) or, with no case, P(evidence). What is granted stays after the bar."""
    targets = () if case is None else events_for(query.variables, case)
    seen = tuple(event for event in query.evidence if event.variable not in granted)
    return Prob(targets + seen, tuple(e for e in query.evidence if e.variable in granted))


def _one_by_one(work: Workings, query: Query, varied: Sequence[Variable]) -> list[_Posterior]:
    found = []
    for setting in assignments(varied):
        with suppress(ImpossibleError):
            values = work.find(query.targets, _at(query, setting).evidence, restate=False)
            found += [_Posterior(setting, case, value_in(values, case)) for case in query.cases()]
    return found


def _from_joints(
    work: Workings,
    query: Query,
    varied: Sequence[Variable],
    granted: Sequence[Variable],
    decimal: bool,
) -> list[_Posterior]:
    """One joint table serves every setting."""
    is_small = 0 < size_of(query.variables) <= MOST_CASES_NORMALISED or not query.fixed
    seen = [event for event in query.evidence if event.variable not in granted]
    found, totals = [], list[Equation]()
    for outer in assignments(v for v in varied if v in granted):
        given = [e for e in _at(query, outer).evidence if e.variable in granted]
        try:
            targets = events_for(query.variables) if is_small else query.targets
            joints = work.find([*targets, *seen], given, restate=not is_small)
            evidence = {} if is_small else work.find(seen, given)
        except ImpossibleError:
            continue
        for inner in assignments(v for v in varied if v not in granted):
            setting = {variable: {**outer, **inner}[variable] for variable in varied}
            here = _at(query, setting)
            known = {v: state for v, state in here.observed.items() if v not in granted}
            if is_small:
                cases = list(assignments(query.variables))
                parts = [value_in(joints, case | known) for case in cases]
                total = tidy(exact_sum(parts))
                sums: list[Node] = [
                    add(_joint(here, granted, case) for case in cases),
                    add(Value(part, decimal) for part in parts),
                ]
                sums = sums[bool(totals) :] if len(cases) <= MOST_CASES_NORMALISED else []
                totals.append(equation(_joint(here, granted, None), *sums, Value(total, decimal)))
            else:
                total = value_in(evidence, known)
            for case in [] if is_zero(total) else query.cases():
                joint = value_in(joints, case | known)
                found.append(_Posterior(setting, case, tidy(joint / total), (joint, total)))
    work.steps += [step("compound.totals", totals=totals)] * bool(totals)
    order = list(assignments(varied))
    return sorted(found, key=lambda each: order.index(dict(each.setting)))
