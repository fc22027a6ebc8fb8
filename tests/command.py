"""Runs the `derive` command in this process, where its imports are already paid for."""

import json
import sys
from dataclasses import dataclass

import pytest

from derive.cli import main


@dataclass
class Done:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def command(capsys, monkeypatch, tmp_path):
    """Call it with the words after `derive`. It works in `tmp_path`."""
    monkeypatch.chdir(tmp_path)

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["derive", *map(str, words)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Done(stop.value.code, *capsys.readouterr())

    return run
