"""derive export"""

from pathlib import Path
from typing import Literal

import click

import derive
from derive.cli import shared


@click.command()
@click.argument("assignment", type=shared.PATH, help="An assignment file.")
@click.option(
    "--to",
    type=click.Choice(["moodle", "canvas"], case_sensitive=False),
    required=True,
    help="The course site.",
)
@click.option("--variants", default=10, help="How many variants of each problem.")
@click.option(
    "--output", "-o", type=shared.PATH, help="The file: .xml for Moodle, .zip for Canvas."
)
def export(
    assignment: Path, to: Literal["moodle", "canvas"], variants: int, output: Path | None
) -> None:
    """Write question pools for Moodle or Canvas."""
    exported = derive.export(assignment, to, variants=variants, output=output)
    print(f"Wrote {exported.path}")
    for name, count in exported.pools.items():
        print(f"  {name}: {f'a pool of {count} variants' if count > 1 else 'the same for all'}")
    for label, reason in exported.essays.items():
        print(f"Part {label} is an essay question: {reason}.")
    for note in exported.notes:
        print(note)
