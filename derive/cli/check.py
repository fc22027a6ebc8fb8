"""derive check"""

import sys
from pathlib import Path
from typing import Annotated

import typer

import derive
from derive.cli import shared
from derive.errors import Location


def check(
    model: Annotated[str, typer.Argument(help="A model file, a ready model, or a key.json.")],
    work: Annotated[Path, typer.Argument(help="LaTeX, Markdown or plain lines.")],
    given: Annotated[str | None, typer.Option(help='The observations: "E1:3=U U N".')] = None,
    question: Annotated[str | None, typer.Option(help="What was asked.")] = None,
    values: shared.SetOption = None,
    variant: Annotated[str | None, typer.Option(metavar="ID", help="With a key: whose.")] = None,
    problem: Annotated[
        str | None, typer.Option(metavar="2", help="With a key: a number, an id, or a part (2b).")
    ] = None,
    as_json: shared.JsonOption = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write a .pdf or .html file.")
    ] = None,
    engine: shared.EngineOption = "auto",
    paper: shared.PaperOption = "letter",
) -> None:
    """Check a hand derivation step by step, and name the mistake."""
    if output and output.resolve() == work.resolve():
        raise derive.InputError("the report would overwrite the work.", Location(str(work)))
    result = derive.check(
        model,
        work,
        given=given,
        question=question,
        set=shared.settings(values),
        variant=variant,
        problem=problem,
    )
    if output:
        shared.save(result, output, engine, paper)
    if as_json:
        shared.print_json(result.to_dict())
    else:
        shared.show(result)
    if result.verdict == "unreadable":
        first = next((step for step in result.steps if step.verdict == "unreadable"), None)
        line, cause = (first.line, first.message) if first else (None, "it has no step to check.")
        print(f"error: {Location(str(work), line)}: {cause}", file=sys.stderr)
    raise typer.Exit(("correct", "wrong", "unreadable").index(result.verdict))
