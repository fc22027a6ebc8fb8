"""table(outlook): write the table of a categorical feature, or of the class."""

from derive.errors import InputError
from derive.families.bayes_net.questions.estimates import counted_table
from derive.families.bayes_net.questions.table import owner_of_table, written
from derive.families.naive_bayes.features import Categorical
from derive.families.naive_bayes.model import NaiveBayes
from derive.families.naive_bayes.questions.conventions import conventions_for
from derive.records import replace
from derive.solvers.derivation import Derivation, step
from derive.solvers.questions import Question
from derive.solvers.registry import Options, answers


@answers("table(outlook)", NaiveBayes)
def table(model: NaiveBayes, question: Question, options: Options) -> Derivation:
    variable = owner_of_table(model, question)
    part = model.features.get(variable, model.prior)
    if not isinstance(part, Categorical):
        raise InputError(f"{variable.name} is not categorical. Ask estimates({variable.name}).")
    found = written(part.table)
    if not part.estimated:
        return found
    counted = counted_table(part.table, part.tallies)
    result = step(
        "bayes_net/table.counted", parents=part.table.parents, counted=counted, answer=found.answer
    )
    return replace(found, steps=(result,), conventions=conventions_for(model, [variable]))
