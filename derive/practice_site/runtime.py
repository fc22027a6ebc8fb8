"""The files that let a browser run derive: Pyodide, the libraries, derive itself and a math font.

npm and pip fetch what `pinned/` names by hash, once; it is then kept in the user's cache.

The modules that a rehearsal of marking imports go as bytecode. A library may import any of its
other modules for some student's input, so those go too, as bare source that is compiled on demand.
"""

import gzip
import hashlib
import json
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from importlib.metadata import files as files_of
from importlib.metadata import version
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from filelock import FileLock
from platformdirs import user_cache_path

from derive.errors import InputError
from derive.practice_site.imports import marking_modules, module_name, pure_libraries
from derive.resources import bundled

WEB = Path(__file__).with_name("web")
_PINNED = Path(__file__).with_name("pinned")
_PRECOMPILERS = (WEB / "precompile.mjs", Path(__file__).with_name("precompile.py"))
_FOR_PYODIDE = ("--platform", "pyemscripten_2026_0_wasm32", "--python-version", "3.14")

# By their names on the site. Some web hosts serve `.mjs` as a download, so none has that suffix.
_FROM_NPM = {
    "pyodide.js": "pyodide/pyodide.mjs",
    "math.woff2": "@fontsource/stix-two-math/files/stix-two-math-latin-400-normal.woff2",
}

# What no library imports by itself: its tests, tools and data, and its optional subpackages.
_UNUSED = (
    *("__pycache__", "tests", "benchmarks", "bin", "include", "*.dist-info"),
    *("f2py", "fft", "random", "v1", "*_tests.*", "lapack_lite.*"),
    *("*.pyi", "*.pxd", "*.a", "*.c", "*.gz", "*.xsl"),
)
_TEMPLATES = ("html/", "practice/", "wording/")
_SHOWN_ERROR_LINES = 4


def runtime_files() -> dict[str, bytes]:
    """Each file's content, by its name in the site's `runtime` folder."""
    modules = marking_modules()
    pure = pure_libraries(modules)
    versions = " ".join(f"{name}=={version(name)}" for name in pure)
    makers = (Path(__file__), *_PRECOMPILERS, *sorted(_PINNED.iterdir()))
    recipe = b"".join(map(Path.read_bytes, makers)) + versions.encode()
    own = {name: path.read_bytes() for name, path in _own_files(modules)}
    cache = user_cache_path("derive", appauthor=False, ensure_exists=True)
    with FileLock(cache / "runtime.lock"):
        fetched = _cached(cache, "libraries", recipe, partial(_fetch_libraries, pure))
        packed = _cached(cache, "derive", recipe + _joined(own), partial(_pack, own, fetched))
        files = (*(fetched / "runtime").iterdir(), *packed.iterdir())
        return {path.name: path.read_bytes() for path in sorted(files)}


def _cached(cache: Path, name: str, recipe: bytes, fill: Callable[[Path], None]) -> Path:
    """A folder that is filled once for each recipe. Those of other recipes go once it is whole."""
    folder = cache / f"{name}-{hashlib.sha256(recipe).hexdigest()[:12]}"
    if not folder.is_dir():
        shutil.rmtree(unfinished := cache / f"{name}-unfinished", ignore_errors=True)
        unfinished.mkdir()
        fill(unfinished)
        unfinished.rename(folder)
        for outdated in set(cache.glob(f"{name}-*")) - {folder}:
            # Renamed first, so that a half-deleted folder is never taken for a whole one.
            shutil.rmtree(outdated.rename(unfinished))
    return folder


def _fetch_libraries(pure: Mapping[str, str], folder: Path) -> None:
    npm = _program("npm")
    print("Fetching the browser's checker. This is done once, in a minute or two.", file=sys.stderr)
    for path in (*_PINNED.iterdir(), *_PRECOMPILERS):
        shutil.copy(path, folder)
    _run("npm", [npm, "ci", "--prefix", str(folder), "--ignore-scripts", "--no-audit"])
    pyodide, libraries = folder / "node_modules/pyodide", folder / "libraries"
    with ZipFile(pyodide / "python_stdlib.zip") as standard_library:
        standard_library.extractall(libraries)
    _install_wheels(folder / "wheels", libraries)
    _copy_pure(pure.values(), libraries)
    _precompile(folder, "compile_libraries", libraries)

    (runtime := folder / "runtime").mkdir()
    for name, source in _FROM_NPM.items():
        shutil.copyfile(folder / "node_modules" / source, runtime / name)
    (runtime / "licenses.txt").write_text("\n\n".join(_licenses(folder, pure)), "utf-8")
    lock = json.loads((pyodide / "pyodide-lock.json").read_bytes()) | {"packages": {}}
    machine = {path.name: path.read_bytes() for path in sorted(pyodide.glob("pyodide.asm.*"))}
    machine["pyodide-lock.json"] = json.dumps(lock).encode()
    (runtime / "python.bin").write_bytes(_archive(machine))


def _install_wheels(wheels: Path, libraries: Path) -> None:
    pip = [sys.executable, "-m", "pip", "install", "--target", str(wheels), "--no-compile"]
    # pip would hold the wheels' Python version against the one that it runs on.
    choice = ["--only-binary", ":all:", "--ignore-requires-python", *_FOR_PYODIDE]
    _run("pip", [*pip, *choice, "--require-hashes", "-r", str(_PINNED / "requirements.txt")])
    shutil.copytree(wheels, libraries, ignore=shutil.ignore_patterns(*_UNUSED), dirs_exist_ok=True)


def _copy_pure(modules: Iterable[str], libraries: Path) -> None:
    """From this installation, so that the browser computes as the command does.

    Where such a library has a compiled speed-up, it also works without it.
    """
    unused = shutil.ignore_patterns(*_UNUSED, "*.so", "*.pyd")
    for module in modules:
        spec = find_spec(module)
        assert spec and spec.origin
        shutil.copytree(Path(spec.origin).parent, libraries / module, ignore=unused)


def _own_files(modules: Mapping[str, Path | None]) -> Iterator[tuple[str, Path]]:
    for path in filter(None, modules.values()):
        yield path.relative_to(Path(__file__).parents[2]).as_posix(), path
    for name, path in _files_in(bundled("templates")):
        if name.startswith(_TEMPLATES):
            yield f"derive/templates/{name}", path


def _pack(own_files: Mapping[str, bytes], fetched: Path, folder: Path) -> None:
    with TemporaryDirectory(dir=folder) as scratch:
        own, libraries = Path(scratch, "modules"), fetched / "libraries"
        for name, content in own_files.items():
            (own / name).parent.mkdir(parents=True, exist_ok=True)
            (own / name).write_bytes(content)
        _precompile(fetched, "rehearse", libraries, own)
        imported = set(json.loads((listed := own / "imported.json").read_bytes()))
        listed.unlink()
        for name, root in (("libraries.bin", libraries), ("derive.bin", own)):
            (folder / name).write_bytes(_archive(dict(_shipped(root, imported))))


def _shipped(root: Path, imported: set[str]) -> Iterator[tuple[str, bytes]]:
    for name, path in _files_in(root):
        if path.suffix == ".py" and module_name(Path(name)) in imported:
            (bytecode,) = path.parent.glob(f"__pycache__/{path.stem}.*.pyc")
            yield f"{name}c", bytecode.read_bytes()
        elif path.suffix != ".pyc":
            yield name, path.read_bytes()


def _archive(files: Mapping[str, bytes]) -> bytes:
    """Compressed as a whole, which zip cannot do, and in the one way that browsers undo natively.

    Its name must not end in `.gz`, since some hosts would then unzip it.
    """
    by_kind = sorted(files.items(), key=lambda file: Path(file[0]).suffix)
    return gzip.compress(_joined(dict(by_kind)), mtime=0)


def _joined(files: Mapping[str, bytes]) -> bytes:
    """A line of JSON with each file's name and size, and then the files."""
    index = json.dumps([(name, len(content)) for name, content in files.items()])
    return b"".join([index.encode(), b"\n", *files.values()])


def _licenses(fetched: Path, pure: Iterable[str]) -> Iterator[str]:
    pyodide = json.loads((_PINNED / "package.json").read_bytes())["dependencies"]["pyodide"]
    yield f"Pyodide {pyodide}: Mozilla Public License 2.0. Its source is at pyodide.org."
    font = fetched / "node_modules/@fontsource/stix-two-math/LICENSE"
    yield f"STIX Two Math:\n\n{font.read_text('utf-8')}"
    for name, path in _files_in(fetched / "wheels"):
        if ".dist-info/" in name and path.name.upper().startswith("LICENSE"):
            yield f"{name}:\n\n{path.read_text('utf-8')}"
    for name in pure:
        for file in files_of(name) or ():
            if file.name.upper().startswith("LICENSE"):
                yield f"{name}:\n\n{file.read_text('utf-8')}"


def _precompile(fetched: Path, task: str, *folders: Path) -> None:
    _run("node", [_program("node"), str(fetched / "precompile.mjs"), task, *map(str, folders)])


def _program(name: str) -> str:
    if found := shutil.which(name):
        return found
    raise InputError(
        f"the site's checker is prepared with {name}, which comes with Node.js and is not "
        "installed. Install Node.js, or add --no-checker for problems and solutions alone."
    )


def _run(program: str, command: Sequence[str]) -> None:
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:
        said = "\n".join(done.stderr.strip().splitlines()[-_SHOWN_ERROR_LINES:])
        raise InputError(f"{program} could not prepare the site's checker. It said:\n{said}")


def _files_in(folder: Path) -> Iterator[tuple[str, Path]]:
    for path in sorted(folder.rglob("*")):
        if path.is_file():
            yield path.relative_to(folder).as_posix(), path
