"""derive schema"""

from typing import Literal

import click

from derive.cli import shared


@click.command()
@click.argument("file", type=click.Choice(["assignment", "model"]), default="assignment")
def schema(file: Literal["assignment", "model"]) -> None:
    """Print the JSON Schema of a kind of file, so that an editor completes and checks it."""
    from derive.assignments.json_schemas import json_schema

    shared.print_json(json_schema(file))
