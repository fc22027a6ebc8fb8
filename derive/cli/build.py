"""derive build"""

from collections.abc import Sequence
from pathlib import Path

import click

import derive
from derive.api.showing import Engine
from derive.cli import shared
from derive.records import replace


@click.command()
@click.argument("assignment", type=shared.PATH, help="An assignment, or a key.json to reprint.")
@click.option(
    "--roster", type=shared.PATH, help="A class list (CSV or xlsx): a variant per student."
)
@click.option("--variants", type=int, help="Variants with the IDs 1 to N.")
@click.option("--versions", metavar="A,B", help="Papers with no name, for many to sit.")
@click.option("--makeup", multiple=True, metavar="ID", help="Add a paper, but not to homework.pdf.")
@click.option("--only", multiple=True, metavar="ID", help="Rebuild or add just this student.")
@click.option("--output", "-o", type=shared.PATH, help="The folder; by default output/NAME.")
@shared.engine_option
@click.option("--jobs", type=int, help="Processes; by default one per core.")
@click.option("--force", is_flag=True, help="Go on even if answers in the key there change.")
@click.option("--html", is_flag=True, help="Also write web pages.")
@click.option("--fragments", is_flag=True, help="Also write each problem as LaTeX to \\input.")
@click.option("--no-solutions", is_flag=True, help="Leave the worked solutions for a later build.")
@click.option("--verify", is_flag=True, help="Put every worked solution through the checker first.")
@click.option("--watch", is_flag=True, help="Preview one paper, anew each time a file is saved.")
def build(
    assignment: Path,
    roster: Path | None,
    variants: int | None,
    versions: str | None,
    makeup: Sequence[str],
    only: Sequence[str],
    output: Path | None,
    engine: Engine,
    jobs: int | None,
    force: bool,
    html: bool,
    fragments: bool,
    no_solutions: bool,
    verify: bool,
    watch: bool,
) -> None:
    """Make homework PDFs, worked solutions and an answer key."""
    if watch:
        from derive.cli.watch import watch_until_stopped
        from derive.publishing.orders import BuildOrder

        if makeup or force or html or fragments or no_solutions:
            raise derive.InputError(
                "--watch makes only a preview, so it takes no --makeup, --force, --html, "
                "--fragments or --no-solutions."
            )
        listed = [name.strip() for name in versions.split(",")] if versions else []
        order = BuildOrder(assignment, roster, variants, only, output, engine)
        watch_until_stopped(replace(order, verify=verify, versions=listed))
        return

    with shared.progress_bar("Building") as progress:
        built = derive.build(
            assignment,
            roster=roster,
            variants=variants,
            only=only,
            output=output,
            engine=engine,
            jobs=jobs,
            force=force,
            html=html,
            verify=verify,
            versions=() if versions is None else versions,
            makeup=makeup,
            fragments=fragments,
            solutions=not no_solutions,
            progress=progress,
        )
    _report(built, html, fragments, not no_solutions)
    if verify:
        print(f"Verified: the checker passes all {built.verified:,} steps of the worked solutions.")


def _report(built: "derive.Build", html: bool, fragments: bool, solutions: bool) -> None:
    unchanged = f" ({len(built.unchanged):,} up to date already)" if built.unchanged else ""
    print(f"Built {_variants(len(built.variants))} in {built.folder}{unchanged}")
    for name, purpose in [
        ("homework.pdf", "every paper, for the printer"),
        ("homework/", "a PDF of each paper"),
        *([("solutions/", "their worked solutions")] if solutions else []),
        ("key.pdf", "the answers, for markers (also key.csv)"),
        ("key.json", "the record for grading, checking and reprints: keep it"),
        ("tex/", "the LaTeX sources" + ", and fragments/ for a document of your own" * fragments),
        *([("html/", "the same as web pages")] if html else []),
    ]:
        print(f"  {name:<14}{purpose}")
    for reason, count in built.engines.items():
        print(reason if len(built.engines) == 1 else f"{_variants(count)}: {reason}")
    if not solutions:
        print("For the worked solutions, build again without --no-solutions.")
    if built.makeups:
        print(f"Makeups, in homework/ but not in homework.pdf: {', '.join(built.makeups)}.")
    if built.kept:
        print(f"The key keeps {_variants(len(built.kept))} of earlier builds, not in homework.pdf.")


def _variants(count: int) -> str:
    return f"{count:,} {'variant' if count == 1 else 'variants'}"
