"""derive mark"""

from contextlib import suppress
from pathlib import Path

import click

import derive
from derive.cli import shared
from derive.cli.grade import report


@click.command()
@click.argument("scores", type=shared.PATH, help="The scores that `derive grade` wrote.")
@click.option("--marker", help="The name to save with each mark; by default your login.")
@click.option("--port", type=shared.PORT, default=0, help="By default, any free one.")
@click.option("--browser/--no-browser", default=True, help="Open the page in a browser.")
def mark(scores: Path, marker: str | None, port: int, browser: bool) -> None:
    """Mark what grading left for a person, on a page that only this computer can open."""
    import webbrowser

    with derive.mark(scores, marker=marker, port=port) as marking, suppress(KeyboardInterrupt):
        print(f"Open {marking.address}", flush=True)
        print("Each mark is saved as you make it. Ctrl-C writes the scores and stops.", flush=True)
        if browser:
            webbrowser.open(marking.address)
        marking.wait()
    report(marking.close())
