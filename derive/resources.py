"""Where the templates and the problem bank are, and where compiled files are kept."""

import os
import sys
from pathlib import Path
from typing import Literal

IS_IN_A_BROWSER = sys.platform == "emscripten"


def bundled(folder: Literal["templates", "problems"]) -> Path:
    """A wheel holds these folders inside the package; a checkout holds them beside it."""
    package = Path(__file__).resolve().parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


def cache_folder(name: str) -> Path | None:
    """A folder in the user's cache, if there is one to write to. Nothing in it is needed."""
    if IS_IN_A_BROWSER:  # a practice site is sent with what a rehearsal has left here
        folder = Path(__file__).with_name("cache") / name
    else:
        from platformdirs import user_cache_path

        folder = user_cache_path("derive", appauthor=False) / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return folder if os.access(folder, os.W_OK) else None


def compiled_grammar(name: str) -> str | bool:
    """Lark's `cache` option. It notices when the file is stale."""
    folder = cache_folder("grammars")
    return str(folder / name) if folder else False


def ready_models() -> dict[str, Path]:
    return {path.stem: path for path in sorted((bundled("problems") / "models").glob("*.yaml"))}
