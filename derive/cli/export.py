"""derive export"""

from pathlib import Path
from typing import Annotated, Literal

import typer

import derive


def export(
    assignment: Annotated[Path, typer.Argument(help="An assignment file.")],
    to: Annotated[
        Literal["moodle", "canvas"], typer.Option(help="The course site.", case_sensitive=False)
    ],
    variants: Annotated[int, typer.Option(help="How many variants of each problem.")] = 10,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The file: .xml for Moodle, .zip for Canvas."),
    ] = None,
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
