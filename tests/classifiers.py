"""Building classifiers in tests."""

from derive.models.loading import read_model
from derive.reading.places import Place
from derive.solvers.registry import Options
from derive.solvers.solving import solve


def typed(value):
    if isinstance(value, dict):
        return {str(key): typed(item) for key, item in value.items()}
    return [typed(item) for item in value] if isinstance(value, list | tuple) else str(value)


def classifier(**keys):
    return read_model(typed({"kind": "naive-bayes", "class": "y", **keys}), Place("model.yaml"))


def answer(model, question, **options):
    return solve(model, question, Options(**options)).answer
