"""derive schema"""

from typing import Annotated, Literal

import typer

from derive.cli import shared


def schema(
    file: Annotated[Literal["assignment", "model"], typer.Argument()] = "assignment",
) -> None:
    """Print the JSON Schema of a kind of file, so that an editor completes and checks it."""
    from derive.assignments.json_schemas import json_schema

    shared.print_json(json_schema(file))
