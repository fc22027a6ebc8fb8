"""derive new"""

import re
from pathlib import Path

import click

from derive.cli import shared
from derive.errors import InputError, Location, suggestion
from derive.resources import bundled

_SEED = re.compile(rb"^seed: \S+", re.MULTILINE)


@click.command()
@click.argument("assignment", type=shared.PATH, required=False, help="Such as hw4.yaml.")
@click.option("--sample", metavar="NAME", help="Start from a sample; see derive list.")
@click.option("--problem", metavar="NAME", help="Start a problem type of your own.")
def new(assignment: Path | None, sample: str | None, problem: str | None) -> None:
    """Write a commented starter file."""
    if assignment is None and problem is None:
        raise InputError("name the file to write, as in: derive new hw4.yaml")
    own_problem = ""
    if problem is not None:
        name = Path(problem).name.removesuffix(".py")
        if not re.fullmatch(r"\w[\w-]*", name):
            raise InputError(
                f"a problem type's name has letters, digits and hyphens, not '{name}'."
            )
        folder = assignment.parent if assignment else Path(problem).parent
        path = _copy(bundled("problems") / "starters" / "problem_type.py", folder / f"{name}.py")
        own_problem = f"\n  - type: {name}\n"
        print(f"Wrote {path}. An assignment beside it sets it with:  - type: {name}")
    if assignment is not None and not (problem and assignment.exists()):
        target = assignment if assignment.suffix else assignment.with_suffix(".yaml")
        path = _copy(_starter(sample), target, own_problem)
        papers = "--versions A,B" if b"\nlayout: exam" in path.read_bytes() else "--variants 3"
        print(f"Wrote {path}. Edit it, then run:  derive build {path} {papers}")


def _starter(sample: str | None) -> Path:
    if sample is None:
        return bundled("problems") / "starters" / "assignment.yaml"
    samples = {path.stem: path for path in sorted(bundled("problems").glob("assignments/*.yaml"))}
    if sample not in samples:
        raise InputError(f"there is no sample '{sample}'.{suggestion(sample, samples)}")
    return samples[sample]


def _copy(source: Path, target: Path, ending: str = "") -> Path:
    from derive.publishing.folders import write_file
    from derive.publishing.seeds import fresh_seed

    if target.exists():
        raise InputError("this file already exists. Choose another name.", Location(str(target)))
    # Two files with one seed draw the same numbers, so one's solutions would give away the other's.
    seed = f"seed: {fresh_seed()}".encode()
    write_file(target, _SEED.sub(seed, source.read_bytes(), count=1) + ending.encode())
    return target
