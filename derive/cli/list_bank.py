"""derive list"""

from pathlib import Path

import click

import derive
from derive.cli import shared
from derive.resources import bundled, ready_models


@click.command("list")
@click.argument(
    "model", required=False, help="A model file or a ready model, to list its questions."
)
def list_bank(model: str | None) -> None:
    """List the problem types and the ready models, or the questions that a model takes."""
    if model is not None:
        loaded = derive.load(model)
        title = f"Questions for {model}, of kind {loaded.kind}. In the examples, put its own names."
        shared.print_table(title, ["", ""], loaded.questions.items())
        return

    from derive.assignments.bank import description, problem_types

    types = [[name, description(path)] for name, path in problem_types(Path()).items()]
    shared.print_table("Problem types (each easy, medium or hard)", ["", ""], types)
    shared.print_table("Ready models", ["", ""], map(_summary, ready_models().values()))
    samples = sorted((bundled("problems") / "assignments").glob("*.yaml"))
    title = "Sample assignments (derive new hw.yaml --sample NAME)"
    shared.print_table(title, ["", ""], map(_summary, samples))


def _summary(path: Path) -> list[str]:
    """A bundled file starts with a comment that describes it."""
    return [path.stem, path.read_text("utf-8").partition("\n")[0].removeprefix("# ")]
