import json
import re
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
from ruamel.yaml import YAML

from derive.resources import bundled, ready_models

SAMPLES = sorted(bundled("problems").glob("assignments/*.yaml"))


def test_json_is_one_object(command):
    done = command("solve", "burglary", "P(B | J=true, M=true)", "--json", "-o", "s.tex")
    assert done.status == 0
    assert done.json["answer"]["true"] == "592242590/2084100239"
    assert "2084100239" in done.json["steps"][-1]["text"]


@pytest.mark.parametrize(
    ("notation", "spelling"),
    [
        ("aima", "P(b | ¬j)"),
        ("berkeley", "P(+b | −j)"),
        ("koller", "P(b¹ | j⁰)"),
        ("explicit", "P(B = true | J = false)"),
    ],
)
def test_the_terminal_in_each_notation(command, notation, spelling):
    assert spelling in command("solve", "burglary", "P(b | ~j)", "--notation", notation).out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["solve", "burglary", "P(X)"], "burglary: the model has no variable 'X'"),
        (["solve", "nothing.yaml", "P(X)"], "nothing.yaml: there is no such file"),
        (["solve", "car", "P(S)", "--set", "p"], "--set p=1/3"),
        (["build", "hw.yaml"], "hw.yaml: there is no such file"),
        (["new"], "name the file"),
    ],
)
def test_bad_input_is_one_line_and_status_2(command, words, message):
    done = command(*words)
    assert (done.status, done.out, done.err.count("\n")) == (2, "", 1)
    assert message in done.err


def test_list_names_types_and_models(command):
    listing = command("list").out
    assert "variable-elimination" in listing and "burglary" in listing


def test_the_starters_build_and_are_never_overwritten(command):
    assert command("new", "hw.yaml", "--problem", "screening").status == 0
    done = command("build", "hw.yaml", "--variants", 2, "--engine", "typst")
    assert done.status == 0 and "Typst" in done.out
    key = json.loads(Path("output/hw/key.json").read_text("utf-8"))
    assert key["variants"][1]["problems"][2]["title"] == "Screening"
    assert "already exists" in command("new", "hw.yaml").err


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda path: path.stem)
def test_each_sample_builds_where_it_is_copied(command, sample):
    command("new", "hw.yaml", "--sample", sample.stem)
    done = command("build", "hw.yaml", "--engine", "typst")
    assert (done.status, done.err) == (0, "")


def as_an_editor_reads(path):
    return json.loads(json.dumps(YAML(typ="safe").load(path)))


def test_the_schemas_accept_the_bundled_files_and_refuse_a_misspelt_key(command):
    starter = bundled("problems") / "starters/assignment.yaml"
    for kind, paths in [("assignment", [starter, *SAMPLES]), ("model", ready_models().values())]:
        validator = jsonschema.Draft202012Validator(command("schema", kind).json)
        for path in paths:
            validator.validate(as_an_editor_reads(path))
            assert not validator.is_valid(as_an_editor_reads(path) | {"titel": "x"})


@pytest.mark.parametrize(
    ("model", "question", "answer"),
    [
        ("burglary", "P(a | b, e)", "19/20"),
        ("burglary", "P(j | a, m)", "9/10"),
        ("umbrella", "P(Xn=rain | X0=rain)", "(2/5)**n/2 + 1/2"),
    ],
)
def test_a_new_process_imports_just_the_solver_that_it_needs(model, question, answer):
    program = (
        f"import sys, derive; print(derive.solve('{model}', '{question}').answer, *sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert printed.startswith(answer)
    assert not re.search(r"networkx| numpy|questions\.(cliques|hitting)", printed)


def test_a_misspelt_command_is_answered_with_the_nearest(command):
    done = command("buld", "hw.yaml")
    assert (done.status, "Did you mean 'build'?" in done.err) == (2, True)
