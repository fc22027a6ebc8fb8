"""Where the templates and the problem bank are."""

from pathlib import Path
from typing import Literal


def bundled(folder: Literal["templates", "problems"]) -> Path:
    """A wheel holds these folders inside the package; a checkout holds them beside it."""
    package = Path(__file__).resolve().parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


def ready_models() -> dict[str, Path]:
    return {path.stem: path for path in sorted((bundled("problems") / "models").glob("*.yaml"))}
