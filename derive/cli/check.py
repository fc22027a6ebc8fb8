"""derive check"""

import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

import derive
from derive.api.showing import Engine, Paper
from derive.cli import shared
from derive.errors import Location

if TYPE_CHECKING:
    from derive.api.submissions import SubmissionRow

_MOST_FILES_LISTED = 20


@click.command()
@click.argument("model", help="A model file, a ready model, or a key.json.")
@click.argument(
    "work", type=shared.PATH, help="A PDF, .docx, notebook or text; or a class's folder or zip."
)
@click.option("--given", help='The observations: "E1:3=U U N".')
@click.option("--question", help="What was asked.")
@shared.set_option
@shared.after_option
@click.option(
    "--mean", multiple=True, metavar="D=Flu=true", help="Say what one of the author's names means."
)
@click.option("--variant", metavar="ID", help="With a key: whose.")
@click.option("--problem", metavar="2", help="With a key: a number, an id, or a part (2b).")
@shared.json_option
@click.option(
    "--output", "-o", type=shared.PATH, help="Write a .pdf or .html file; for a folder, a folder."
)
@click.option(
    "--reports",
    type=click.Choice(["auto", "html", "pdf"]),
    default="auto",
    help="With a folder: the reports' format. auto: pdf for a PDF, else html.",
)
@shared.engine_option
@shared.paper_option
def check(
    model: str,
    work: Path,
    given: str | None,
    question: str | None,
    values: Sequence[str],
    after: str | None,
    mean: Sequence[str],
    variant: str | None,
    problem: str | None,
    as_json: bool,
    output: Path | None,
    reports: Literal["auto", "html", "pdf"],
    engine: Engine,
    paper: Paper,
) -> None:
    """Check a hand derivation step by step, and name the mistake."""
    if work.is_dir() or work.suffix.lower() == ".zip":
        from derive.api.submissions import TABLE, default_output

        if given or question or values or after or variant or mean:
            raise derive.InputError("with a folder, the key says what each student was asked.")
        folder = output or default_output(work)
        rows = derive.check_class(
            model, work, output=folder, problem=problem, reports=reports, engine=engine, paper=paper
        )
        _tell_of_folder(rows, folder / TABLE, as_json)
        return
    if output and output.resolve() == work.resolve():
        raise derive.InputError("the report would overwrite the work.", Location(str(work)))
    result = derive.check(
        model,
        work,
        given=given,
        question=question,
        set=shared.settings(values),
        after=after,
        variant=variant,
        problem=problem,
        mean=dict(map(_meaning, mean)),
    )
    if output:
        shared.save(result, output, engine, paper)
    if as_json:
        shared.print_json(result.to_dict())
    else:
        shared.show(result)
    if result.verdict in ("unreadable", "incomplete"):
        unseen = ("unreadable", "unchecked")
        first = next((step for step in result.steps if step.verdict in unseen), None)
        line, cause = (first.line, first.message) if first else (None, "it has no step to check.")
        file = f"{work}, {first.place}" if first and first.place else str(work)
        print(f"error: {Location(file, line)}: {cause}", file=sys.stderr)
    sys.exit({"correct": 0, "wrong": 1}.get(result.verdict, 2))


def _meaning(option: str) -> tuple[str, str]:
    name, _, meaning = (piece.strip() for piece in option.partition("="))
    if not (name and meaning):
        raise derive.InputError(f"cannot read --mean {option}. Write it like --mean D=Flu=true.")
    return name, meaning


def _tell_of_folder(rows: "list[SubmissionRow]", table: Path, as_json: bool) -> None:
    from derive.rendering.reports.steps import printable

    if as_json:
        shared.print_json({"checks": [row._asdict() for row in rows]})
        return
    counts = Counter(row.verdict for row in rows)
    tally = ", ".join(f"{count:,} {verdict}" for verdict, count in counts.most_common())
    print(f"Wrote {table}, with the reports beside it: {tally}.")
    for row in [row for row in rows if row.remark][:_MOST_FILES_LISTED]:
        print(printable(f"  {row.file}{row.problem and f', problem {row.problem}'}: {row.remark}"))
