"""derive practice"""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import click

import derive
from derive.cli import shared
from derive.errors import InputError, Location


@click.command()
@click.argument(
    "assignment",
    type=shared.PATH,
    help="An assignment file or, with --serve, the folder of a site.",
)
@click.option("--variants", default=30, help="How many variants of each problem.")
@click.option("--output", "-o", type=shared.PATH, help="The site's folder.")
@click.option(
    "--checker/--no-checker",
    default=True,
    help="Without it, the site has problems and solutions alone.",
)
@click.option(
    "--reveal",
    multiple=True,
    help="Publish these though they solve students' papers: 1c,2 or all.",
)
@click.option(
    "--key",
    type=shared.PATH,
    multiple=True,
    help="The key.json of papers that were built far from here. Repeat it for each.",
)
@click.option("--serve", is_flag=True, help="Serve the site on localhost.")
@click.option("--port", type=shared.PORT, default=8000, help="The port for --serve.")
def practice(
    assignment: Path,
    variants: int,
    output: Path | None,
    checker: bool,
    reveal: Sequence[str],
    key: Sequence[Path],
    serve: bool,
    port: int,
) -> None:
    """Write a website on which students check their own answers and working."""
    folder = assignment
    if not assignment.is_dir():
        folder = derive.practice(
            assignment, variants=variants, output=output, checker=checker, reveal=reveal, key=key
        )
        print(f"Wrote {folder}. Put this folder on any web host.")
    elif not serve:
        cause = "this is a folder. Give an assignment file, or add --serve to look at a site."
        raise InputError(cause, Location(str(folder)))
    if serve:
        _serve(folder, port)


def _serve(folder: Path, port: int) -> None:
    from derive.practice_site.serving import server_for

    with server_for(folder, port) as server, suppress(KeyboardInterrupt):
        print(f"Open http://localhost:{server.server_port}/ (Ctrl-C stops it).", flush=True)
        server.serve_forever()
