"""Every example on the page about network questions runs."""

import re
import shlex
from pathlib import Path

import pytest

PAGE = (Path(__file__).parents[2] / "docs" / "network-questions.md").read_text(encoding="utf-8")
FILES = re.findall(r"```yaml\n# (\S+)\n(.*?)```", PAGE, re.DOTALL)


@pytest.mark.parametrize("line", re.findall(r"^derive (solve .*)", PAGE, re.MULTILINE))
def test_an_example_runs(line, command):
    for name, text in FILES:
        Path(name).write_text(text, encoding="utf-8")
    done = command(*shlex.split(line))
    assert (done.status, done.err) == (0, "")
