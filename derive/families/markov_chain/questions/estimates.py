"""A chain's or an HMM's tables, from sequences in which the states are seen."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import pairwise

from derive.errors import InputError, suggestion
from derive.exact.events import Variable
from derive.exact.expressions import State
from derive.exact.values import Exact
from derive.families.markov_chain.ngrams import WordChain
from derive.families.markov_chain.questions.arguments import CHAINS
from derive.families.markov_chain.questions.ngrams import word_estimates
from derive.models.sequences.chain import Chain, Hmm, distribution
from derive.models.tallies import Smoothing, Tally
from derive.records import replace
from derive.solvers.derivation import Derivation, NewTables, step
from derive.solvers.questions import Question
from derive.solvers.registry import Options, answers, misshapen

_Tallies = Mapping[str, Mapping[str, Tally]]  # the initial distribution is one row, named ""


def _can_count(chain: Chain) -> bool:
    return isinstance(chain, WordChain) or bool(_paths(chain))


@answers(
    "estimates(transition)", *CHAINS, suits=_can_count, gives_away={"tables": "", "diagram": ""}
)
def estimates(chain: Chain, question: Question, options: Options) -> Derivation:
    if isinstance(chain, WordChain):
        return word_estimates(chain, question)
    if question.given or any(item.values for item in question.items):
        raise misshapen(chain, question)
    counted = _tallies(chain)
    names = [item.name for item in question.items] or [*counted]
    if other := next((name for name in names if name not in counted), None):
        raise InputError(f"the model has no table '{other}'.{suggestion(other, counted)}")
    asked = {name: rows for name, rows in counted.items() if name in names}
    tables = {name: _values(name, rows) for name, rows in asked.items()}
    answer = {name: rows.get("") or rows for name, rows in tables.items()}
    is_one = len(asked) == 1
    smoothing = step("markov_chain/estimates.convention", k=chain.smoothing or None)
    instruction = step("markov_chain/estimates.use", k=chain.smoothing or None)
    return Derivation(
        step("markov_chain/estimates.ask", names=[*asked]),
        "tables" if not is_one else "numbers" if "initial" in asked else "table",
        (
            step("markov_chain/estimates.rule", names=[*asked], k=chain.smoothing or None),
            step(
                "markov_chain/estimates.counted",
                tables=[_shown(name, rows) for name, rows in asked.items()],
                answer=answer[names[0]] if is_one else answer,
            ),
        ),
        (smoothing,),
        new_tables=NewTables(lambda: _fitted(chain, tables), instruction)
        if asked == counted
        else None,
        labels=lambda: (
            {state: step("labels.source", state=state) for state in chain.states}
            if is_one and "initial" not in asked
            else {}
        ),
    )


def _paths(chain: Chain) -> tuple[tuple[str | None, ...], ...]:
    return chain.paths if isinstance(chain, Hmm) else chain.data


def _tallies(chain: Chain) -> dict[str, _Tallies]:
    paths = _paths(chain)
    if not paths:
        needs = "'data' and the 'paths' of states" if isinstance(chain, Hmm) else "'data' or 'text'"
        raise InputError(f"'estimates' needs {needs} in the model.")
    if any(None in sequence for sequence in (*paths, *chain.data)):
        raise InputError("'estimates' counts sequences that have no gaps. For these, ask mle.")
    pairs: dict[str, list[tuple[str | None, str | None]]] = {
        "initial": [("", path[0]) for path in paths],
        "transition": [move for path in paths for move in pairwise(path)],
    }
    if isinstance(chain, Hmm):
        emitting = (path[chain.first_seen - chain.start :] for path in paths)
        both = zip(emitting, chain.data, strict=True)
        pairs["emission"] = [pair for path, seen in both for pair in zip(path, seen, strict=True)]
    tallies: dict[str, _Tallies] = {}
    for name, found in pairs.items():
        counts: dict[str | None, Counter[str]] = defaultdict(Counter)
        for row, column in found:
            counts[row][str(column)] += 1
        outcome: Variable = chain.variables_at(chain.start)[name == "emission"]
        rows = [""] if name == "initial" else chain.states
        tallies[name] = {s: Smoothing(chain.smoothing).tallies(outcome, counts[s]) for s in rows}
    return tallies


def _values(name: str, rows: _Tallies) -> dict[str, dict[str, Exact]]:
    for state, row in rows.items():
        if not any(tally.total or tally.smoothed for tally in row.values()):
            raise InputError(
                f"the data have nothing to count in the {name} row of state {state}, so it would "
                "be 0/0. Add data, or set 'smoothing'."
            )
    return {state: {c: tally.value for c, tally in row.items()} for state, row in rows.items()}


def _shown(name: str, rows: _Tallies) -> dict[str, object]:
    return {
        "name": name,
        "columns": [*map(State, next(iter(rows.values())))],
        "rows": [
            [*[State(s)] * bool(s), *map(Tally.worked, row.values())] for s, row in rows.items()
        ],
    }


def _fitted(chain: Chain, tables: Mapping[str, Mapping[str, Mapping[str, Exact]]]) -> Chain:
    rows = {
        name: {state: distribution(row, row.values()) for state, row in table.items()}
        for name, table in tables.items()
    }
    fitted = replace(
        chain, initial=rows["initial"][""], transition=rows["transition"], decimal=False
    )
    return replace(fitted, emission=rows["emission"]) if isinstance(fitted, Hmm) else fitted
