"""derive solve"""

from collections.abc import Sequence
from pathlib import Path
from typing import get_args

import click

import derive
from derive.api.showing import Engine, Paper
from derive.cli import shared
from derive.errors import InputError, Location
from derive.notation.styles import DEFAULT_STYLE, Style


@click.command()
@click.argument("model", help="A model file, or the name of a ready model.")
@click.argument("question", help='Such as "P(B | J=true, M=true)".')
@click.option(
    "--method",
    help="enumeration, elimination or propagation; "
    "for sampling, prior, rejection, weighting or gibbs.",
)
@click.option("--order", metavar="A,E", help="The order of elimination.")
@shared.set_option
@shared.after_option
@click.option("--seed", default="0", help="For sample(…).")
@click.option("--random", metavar="0.31,0.58", help="The random numbers to sample with.")
@click.option(
    "--notation",
    type=click.Choice(get_args(Style)),
    default=DEFAULT_STYLE,
    help="How events are written.",
)
@click.option("--digits", type=int, help="Print the working to this many significant digits.")
@shared.json_option
@click.option("--output", "-o", type=shared.PATH, help="Write a .pdf, .tex, .html or .md file.")
@click.option("--fragment", is_flag=True, help="With -o NAME.tex: no preamble, ready to \\input.")
@shared.engine_option
@shared.paper_option
def solve(
    model: str,
    question: str,
    method: str | None,
    order: str | None,
    values: Sequence[str],
    after: str | None,
    seed: str,
    random: str | None,
    notation: Style,
    digits: int | None,
    as_json: bool,
    output: Path | None,
    fragment: bool,
    engine: Engine,
    paper: Paper,
) -> None:
    """Answer a question about a model, with the worked solution."""
    if fragment and output is None:
        raise InputError("--fragment needs a file to write, as in: -o solution.tex")
    loaded, settings = derive.load(model), shared.settings(values)
    try:
        solution = derive.solve(
            loaded,
            question,
            method=method,
            order=order or (),
            set=settings,
            after=after,
            seed=seed,
            random=random or (),
            notation=notation,
            digits=digits,
        )
    except InputError as error:
        raise InputError(error.cause, error.location or Location(model)) from None
    if output:
        shared.save(solution, output, engine, paper, fragment)
    if as_json:
        shared.print_json(solution.to_dict())
    elif not output:
        shared.show(solution)
