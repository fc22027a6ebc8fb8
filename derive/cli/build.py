"""derive build"""

from pathlib import Path
from typing import Annotated

import typer

import derive
from derive.cli import shared
from derive.cli.shared import progress_bar
from derive.records import replace


def build(
    assignment: Annotated[Path, typer.Argument(help="An assignment, or a key.json to reprint.")],
    roster: Annotated[
        Path | None, typer.Option(help="A class list (CSV or xlsx): a variant per student.")
    ] = None,
    variants: Annotated[int | None, typer.Option(help="Variants with the IDs 1 to N.")] = None,
    versions: Annotated[
        str | None, typer.Option(metavar="A,B", help="Papers with no name, for many to sit.")
    ] = None,
    makeup: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Add a paper, but not to homework.pdf.")
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Rebuild or add just this student.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="The folder; by default output/NAME.")
    ] = None,
    engine: shared.EngineOption = "auto",
    jobs: Annotated[int | None, typer.Option(help="Processes; by default one per core.")] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Go on even if answers in the key there change.")
    ] = False,
    html: Annotated[bool, typer.Option("--html", help="Also write web pages.")] = False,
    fragments: Annotated[
        bool, typer.Option("--fragments", help="Also write each problem as LaTeX to \\input.")
    ] = False,
    no_solutions: Annotated[
        bool, typer.Option("--no-solutions", help="Leave the worked solutions for a later build.")
    ] = False,
    verify: Annotated[
        bool, typer.Option("--verify", help="Put every worked solution through the checker first.")
    ] = False,
    watch: Annotated[
        bool, typer.Option("--watch", help="Preview one paper, anew each time a file is saved.")
    ] = False,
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
        order = BuildOrder(assignment, roster, variants, only or (), output, engine)
        watch_until_stopped(replace(order, verify=verify, versions=listed))
        return

    with progress_bar("Building") as progress:
        built = derive.build(
            assignment,
            roster=roster,
            variants=variants,
            only=only or (),
            output=output,
            engine=engine,
            jobs=jobs,
            force=force,
            html=html,
            verify=verify,
            versions=() if versions is None else versions,
            makeup=makeup or (),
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
