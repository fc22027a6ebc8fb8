import subprocess
import sys
from fractions import Fraction

import networkx
import pytest
import sympy

import derive
from tests.pages import pdf_text


def test_a_dict_with_the_callers_own_symbols():
    p = sympy.Symbol("p", positive=True)
    variables = {
        "D": {"p": p},
        "T": {"parents": ["D"], "p": {True: 0.9, False: Fraction(1, 5)}},
    }
    model = derive.load({"kind": "bayes-net", "variables": variables})
    assert model.symbols == (p,)
    answer = derive.solve(model, "P(D=true | T=true)").answer
    assert sympy.cancel(answer - 9 * p / (9 * p + 2 * (1 - p))) == 0
    assert derive.solve(model, "P(d | t)", set={p: 0.1}).answer == sympy.Rational(1, 3)


def test_a_networkx_graph_with_tables_on_its_nodes():
    graph = networkx.DiGraph([("A", "C"), ("B", "C")])
    graph.nodes["A"]["p"] = graph.nodes["B"]["p"] = 0.5
    graph.nodes["C"]["p"] = {(a, b): int(a or b) for a in (True, False) for b in (True, False)}
    assert derive.solve(graph, "P(a | c)").answer == sympy.Rational(2, 3)
    with pytest.raises(derive.InputError, match="directed"):
        derive.load(networkx.Graph([(1, 2)]))


def test_notebooks_get_mathematics_and_figures():
    for shown in (derive.load("car"), derive.solve("car", "P(s)")):
        assert "<math" in shown._repr_html_() and "<svg" in shown._repr_html_()


def test_saving_in_each_format(tmp_path):
    solution = derive.solve("burglary", "P(b | j, m)")
    for suffix in ("tex", "html", "md"):
        assert "2084100239" in solution.save(tmp_path / f"s.{suffix}").read_text("utf-8")
    assert "2084100239" in pdf_text(solution.save(tmp_path / "s.pdf", engine="typst").read_bytes())
    with pytest.raises(derive.InputError, match=r"must end in \.pdf"):
        solution.save(tmp_path / "s.docx")


def test_help_imports_nothing_slow():
    command = [sys.executable, "-X", "importtime", "-m", "derive", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "Answer a question" in done.stdout
    assert {"click", "sympy", "networkx", "numpy", "pydantic"} & {*done.stderr.split()} == {"click"}


@pytest.mark.parametrize(
    ("entry", "meant"),
    [(1 - 0.9, "1/10"), (1 / 3, "1/3"), (1e-20 / 3, str(1e-20 / 3)), (0.3333, "0.3333")],
)
def test_a_float_loses_only_the_noise_of_its_arithmetic(entry, meant):
    model = {"kind": "bayes-net", "variables": {"A": {"p": entry}}}
    assert derive.solve(model, "P(a)").answer == sympy.Rational(meant)


def test_a_sympy_matrix_gives_its_rows():
    chain = {
        "kind": "markov-chain",
        "states": ["a", "b"],
        "initial": sympy.Matrix([1, 0]),
        "transition": sympy.Matrix([[0.75, 0.25], [0.5, 0.5]]),
    }
    assert derive.solve(chain, "P(X1=b)").answer == sympy.Rational(1, 4)


def test_one_file_is_divided_by_its_headings(tmp_path):
    (tmp_path / "hw.yaml").write_text(
        "problems: [{model: burglary, parts: [P(b)]}, {model: sprinkler, parts: [P(c)]}]"
    )
    built = derive.build(tmp_path / "hw.yaml", output=tmp_path / "out", engine="typst")
    (work := tmp_path / "work.txt").write_text("Problem 1\nP(b) = 0.001\nProblem 2\nP(c) = 0.4\n")
    checks = [derive.check(built.folder / "key.json", work, problem=n) for n in (1, 2)]
    assert [(c.verdict, [s.line for s in c.steps]) for c in checks] == [
        ("correct", [2]),
        ("wrong", [4]),
    ]
