"""Redraws the README's sample and the gallery of problem types. It needs poppler-utils."""

import io
import re
import shutil
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy
from PIL import Image

import derive
from derive.resources import bundled

DOCS = Path(__file__).parent
SAMPLE = DOCS.parent / "output" / "sample"
GALLERY_DPI, SAMPLE_DPI = 80, 90

MARGIN, BOTTOM = 56, 735  # points: a little outside the text
WIDEST_GAP = 18  # pixels


def pages(pdf: Path, dpi: int) -> list[Image.Image]:
    with TemporaryDirectory() as scratch:
        subprocess.run(["pdftoppm", "-png", "-r", str(dpi), pdf, Path(scratch, "page")], check=True)
        return [Image.open(io.BytesIO(p.read_bytes())) for p in sorted(Path(scratch).iterdir())]


def save(picture: Image.Image, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    picture.quantize(16, Image.Quantize.FASTOCTREE).save(path, optimize=True)


def top_of(phrase: str, boxes: str) -> float | None:
    words = r"</word>\s*<word[^>]*>".join(phrase.split())
    found = re.search(rf'yMin="([\d.]+)"[^>]*>{words}<', boxes)
    return float(found[1]) - 2 if found else None


def statement(homework: Path) -> Image.Image:
    """The problem alone: no title, no footer, no room to write, and no table of answer forms."""
    boxes = subprocess.run(["pdftotext", "-bbox", homework, "-"], capture_output=True, check=True)
    texts = boxes.stdout.decode().split("<page ")[1:]
    scale = GALLERY_DPI / 72
    strips = []
    for page, text in zip(pages(homework, GALLERY_DPI), texts, strict=True):
        start, end = (top_of(phrase, text) for phrase in ("Problem 1.", "If you type"))
        rows = slice(round((start or MARGIN) * scale), round((end or BOTTOM) * scale))
        strips.append(numpy.asarray(page)[rows, round(MARGIN * scale) : -round(MARGIN * scale)])
        if end:
            break
    whole = numpy.concatenate(strips)
    inked = (whole < 255).any(axis=(1, 2))
    return Image.fromarray(whole[numpy.convolve(inked, numpy.ones(WIDEST_GAP), "same") > 0])


def main() -> None:
    with TemporaryDirectory() as scratch:
        built = derive.build(SAMPLE / "assignment.yaml", output=Path(scratch, "sample"))
        for name in ("homework", "solutions"):
            pdf = Path(shutil.copy(built.folder / name / "1.pdf", SAMPLE / f"{name}.pdf"))
            save(pages(pdf, SAMPLE_DPI)[0], SAMPLE / f"{name}.png")
        for file in sorted((bundled("problems") / "types").glob("*.py")):
            name = file.stem.replace("_", "-")
            assignment = Path(scratch, f"{name}.yaml")
            assignment.write_text(f"problems: [{{type: {name}, difficulty: easy}}]")
            built = derive.build(assignment, output=Path(scratch, name), engine="typst")
            save(statement(built.folder / "homework" / "1.pdf"), DOCS / "gallery" / f"{name}.png")


if __name__ == "__main__":
    main()
