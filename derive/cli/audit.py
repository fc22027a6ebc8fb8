"""derive audit"""

from dataclasses import asdict
from pathlib import Path

import click

import derive
from derive.cli import shared


@click.command()
@click.argument("assignment", type=shared.PATH, help="An assignment file.")
@click.option("--variants", default=300, help="How many students to draw for.")
@shared.json_option
def audit(assignment: Path, variants: int, as_json: bool) -> None:
    """Report how varied and how fair each problem's draws are."""
    audits = derive.audit(assignment, variants=variants)
    if as_json:
        shared.print_json({"problems": [asdict(a) | {"shared": str(a.shared)} for a in audits]})
        return
    shared.print_table(
        f"{variants:,} draws of each problem",
        [
            "Problem",
            "Distinct answers",
            "Share all answers",
            "Work: least, median, most",
            "Rejected",
        ],
        [
            [
                each.id,
                str(each.distinct),
                f"{float(each.shared):.1%}",
                ", ".join(map(str, each.work)),
                str(sum(each.rejections.values())),
            ]
            for each in audits
        ],
    )
    rejections = [[a.id, str(n), reason] for a in audits for reason, n in a.rejections.items()]
    if rejections:
        shared.print_table("Rejected draws", ["Problem", "Times", "Reason"], rejections)
    print("Work counts the numbers and probabilities that the worked solution writes down.")
