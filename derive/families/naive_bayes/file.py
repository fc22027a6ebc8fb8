"""From a model file to a classifier. What the file does not give is estimated from its data."""

from collections.abc import Mapping
from typing import TypeAlias, cast

from derive.exact.events import FALSE_WORDS, TRUE_WORDS, Variable
from derive.exact.values import Exact
from derive.families.naive_bayes import given_parameters
from derive.families.naive_bayes.features import Categorical, Feature
from derive.families.naive_bayes.file_schema import FeatureSection, File
from derive.families.naive_bayes.fitting import Training
from derive.families.naive_bayes.model import NaiveBayes
from derive.models import data_columns
from derive.models.entries import EntryReader, TypedTable
from derive.models.model import declared_states
from derive.models.records import inline, read_labelled_records
from derive.models.tallies import Smoothing
from derive.models.words import stop_words
from derive.reading.places import Data, Place
from derive.reading.schemas import validated
from derive.reading.sheets import Sheet, column_key
from derive.records import replace

MOST_CLASSES = 200
MOST_STATES = 2_000
FEWEST_ROWS_TO_DOUBT = 8  # from this many on, a column with no repeats looks like an ID

_Sections: TypeAlias = Mapping[str, FeatureSection]

_KEYS_OF_TYPE = {
    "categorical": ("states", "p"),
    "gaussian": ("mean", "variance"),
    "multinomial": ("words", "p"),
    "bernoulli": ("words", "p"),
}
_ESTIMATION_KEYS = (
    *("smoothing", "beta", "estimate", "smooth_prior", "variance", "shared_variance"),
    *("vocabulary", "stop_words"),
)


def read(data: dict[str, Data], place: Place, entries: EntryReader) -> NaiveBayes:
    file = validated(File, data, place)
    sections: _Sections = file.features or {}
    training, source = None, data
    _check_sections(file, place)
    if file.data is None:
        target = _given_target(file, place)
    else:
        here = place.at("data")
        sheet = read_labelled_records(file.data, here, file.target, list(sections), file.columns)
        if sheet.types:
            data = data | _declared_in(sheet, file)
            file = validated(File, data, place)
            sections = file.features or {}
        sections = sections or _other_columns(sheet, file)
        training = _training(file, sheet, sections, place, entries)
        target, source = training.target, data | {"data": inline(training.listed)}
    if not sections:
        raise place.error("a classifier needs 'features', or 'data' with a column for each.")
    if not 2 <= len(target.states) <= MOST_CLASSES:
        raise place.at("class").error(
            f"a classifier needs from 2 to {MOST_CLASSES} classes, "
            f"and '{target.name}' has {len(target.states):,}."
        )
    features = {
        name: _feature(name, sections[name], target, training, place.at("features", name), entries)
        for name in sorted(sections, key=lambda name: not _has_parameters(sections[name]))
    }
    if training and file.prior is None:
        prior = training.prior()
    else:
        typed = cast(TypedTable | None, file.prior)
        prior = Categorical(entries.table(typed, target, (), place.at("prior"), "prior"))
    decimal = entries.decimal and training is None
    return NaiveBayes(prior, [features[name] for name in sections], training, source, decimal)


def _has_parameters(section: FeatureSection) -> bool:
    return any(typed is not None for typed in (section.p, section.mean, section.variance))


def _check_sections(file: File, place: Place) -> None:
    for name, section in (file.features or {}).items():
        here = place.at("features", name)
        if name == file.target or (file.data and column_key(name) == column_key(file.target)):
            raise here.error(f"'{name}' is the class, so it cannot be a feature too.")
        allowed = {"type", "name", *_KEYS_OF_TYPE[section.type]}
        if stray := sorted(section.model_fields_set - allowed):
            raise here.at(stray[0]).error(f"{name}: a {section.type} feature has no '{stray[0]}'.")
    if file.counts is not None and file.data is None:
        raise place.at("counts").error("'counts' names a column of 'data', and there are no data.")
    for key in _ESTIMATION_KEYS if file.data is None else ():
        if getattr(file, key) != File.model_fields[key].default:
            place.at(key).warn(f"'{key}' has no effect, since there is no 'data' to estimate from.")


def _given_target(file: File, place: Place) -> Variable:
    """Without `classes`, they are the keys of the prior or, if that leaves one out, of a table."""
    sections = (file.features or {}).values()
    tables = (typed for s in sections for typed in (s.p, s.mean, s.variance))
    keyed = [list(typed) for typed in (file.prior, *tables) if isinstance(typed, dict)]
    classes = file.classes or max(keyed[:2], key=len, default=["true", "false"])
    return Variable(file.target, declared_states(classes, place.at("classes"), file.target))


def _declared_in(sheet: Sheet, file: File) -> dict[str, Data]:
    """The types and states that an ARFF file declares, where the model file leaves them open."""
    target = sheet.header[sheet.column(file.target)]
    sections = file.features or dict.fromkeys(_feature_columns(sheet, file), FeatureSection())
    features: dict[str, Data] = {}
    for name, section in sections.items():
        features[name] = typed = section.model_dump(exclude_unset=True)
        if _has_parameters(section):
            continue
        declared = sheet.declared_type(name)
        if isinstance(declared, tuple):
            if section.type == "categorical":
                typed.setdefault("states", list(declared))
        elif not typed:
            typed["type"] = "gaussian" if declared == "number" else "multinomial"
    classes, labels = sheet.declared_type(target), set(data_columns.cells(sheet, target))
    if file.classes or not (isinstance(classes, tuple) and labels - {"?", ""} <= set(classes)):
        return {"features": features}
    return {"features": features, "classes": [name for name in classes if name in labels]}


def _feature_columns(sheet: Sheet, file: File) -> list[str]:
    skipped = [sheet.header[sheet.column(name)] for name in (file.target, file.counts) if name]
    return [name for name in dict.fromkeys(sheet.header) if name and name not in skipped]


def _other_columns(sheet: Sheet, file: File) -> _Sections:
    names = _feature_columns(sheet, file)
    for name in names:
        if len(set(data_columns.cells(sheet, name))) == len(sheet.rows) >= FEWEST_ROWS_TO_DOUBT:
            cause = f"the column '{name}' is taken as categorical, but no value in it repeats."
            remedy = "List the 'features', to leave it out or to give it another type."
            data_columns.warn(sheet, sheet.rows[0], f"{cause} {remedy}")
    return dict.fromkeys(names, FeatureSection())


def _training(
    file: File, sheet: Sheet, sections: _Sections, place: Place, entries: EntryReader
) -> Training:
    measured = {
        name: s.type == "gaussian"
        for name, s in sections.items()
        if not _has_parameters(s) or sheet.find(name) is not None  # for the likelihood
    }
    measured[file.target] = False
    counts = data_columns.row_counts(sheet, file.counts, measured) if file.counts else None
    sheet = data_columns.narrowed(sheet, measured | ({file.counts: True} if file.counts else {}))
    classes = file.classes or data_columns.states_found(sheet, file.target, "classes")
    target = Variable(file.target, declared_states(classes, place.at("classes"), file.target))
    labels = data_columns.declared_states_in(sheet, target)
    listed = sheet = data_columns.labelled_rows(sheet, target.name, labels)
    if counts:
        counts = [count for count, label in zip(counts, labels, strict=True) if label]
        rows = zip(listed.rows, filter(None, labels), counts, strict=True)
        repeated = [(row, label) for row, label, count in rows for _ in range(count)]
        if not repeated:
            raise place.at("counts").error("every row that has a class has the count 0.")
        sheet = replace(listed, rows=tuple(row for row, _ in repeated))
        labels = [label for _, label in repeated]
    return Training(
        sheet,
        target,
        tuple(filter(None, labels)),
        _smoothing(file, place, entries),
        smooth_prior=file.smooth_prior,
        unbiased=file.variance == "unbiased",
        shared_variance=file.shared_variance,
        most_words=file.vocabulary,
        stop_words=stop_words(file.stop_words),
        listed=listed,
        counted_by=file.counts,
    )


def _smoothing(file: File, place: Place, entries: EntryReader) -> Smoothing:
    def constant(text: str, key: str, least: int) -> Exact:
        value = entries.value(text, place.at(key), key)
        if value.is_number and value < least:
            raise place.at(key).error(f"{key}: {value} is below {least}, the least it may be.")
        return value

    k, mode = constant(file.smoothing, "smoothing", 0), file.estimate == "map"
    if file.beta is None:
        if mode:
            raise place.at("estimate").error("'estimate: map' needs a prior, as in beta: [2, 2].")
        return Smoothing(k)
    if len(file.beta) != 2:
        raise place.at("beta").error("'beta' needs two values, a and b, as in [2, 2].")
    a, b = (constant(text, "beta", int(mode)) for text in file.beta)
    return Smoothing(k, (a, b), mode)


def _feature(
    name: str,
    section: FeatureSection,
    target: Variable,
    training: Training | None,
    place: Place,
    entries: EntryReader,
) -> Feature:
    training = None if _has_parameters(section) else training
    states = _states(name, section, training, place) if section.type == "categorical" else ()
    variable = Variable(name, states, section.name)
    if training:
        with place.blamed(name):
            return _estimated(variable, section, training, place)
    if section.type == "categorical":
        return Categorical(entries.table(section.p, variable, [target], place.at("p"), name))
    read_given = given_parameters.gaussian if section.type == "gaussian" else given_parameters.text
    return read_given(variable, target, section, place, entries)


def _estimated(
    variable: Variable, section: FeatureSection, training: Training, place: Place
) -> Feature:
    if section.type == "categorical":
        return training.categorical(variable)
    if section.type == "gaussian":
        return training.gaussian(variable)
    words = section.words and given_parameters.declared_words(
        section.words, place.at("words"), variable.name
    )
    return training.text(variable, section.type == "bernoulli", words)


def _states(
    name: str, section: FeatureSection, training: Training | None, place: Place
) -> tuple[str, ...]:
    if section.states is not None:
        return declared_states(section.states, place.at("states"), name)
    if training is None:
        named = given_parameters.keys_of_rows(section.p)
        lone_truth = len(named) == 1 and named[0].lower() in TRUE_WORDS | FALSE_WORDS
        return tuple(named) if named and not lone_truth else ("true", "false")
    states = data_columns.states_found(training.listed, name, "states")
    if len(states) > MOST_STATES:
        raise place.error(
            f"{name}: it has {len(states):,} different values, and the limit is {MOST_STATES:,}. "
            "Is it gaussian, or a text?"
        )
    return states
