"""Marking schemes. The burglary network's values are Russell and Norvig's, §14.4."""

from fractions import Fraction

import pytest

from derive.assignments.drawing import Drawer
from derive.assignments.file import read_assignment
from derive.assignments.key import Key, KeyLandmark, KeyPart, KeyVariant
from derive.assignments.milestones.shares import formula_of, shares_of
from derive.notation.styles import DEFAULT_STYLE
from derive.notation.targets import to_latex
from derive.rendering.blocks import Heading
from derive.rendering.key_pages import key_document
from derive.rendering.papers import ProblemPages
from derive.rendering.templating import PLAIN


@pytest.fixture
def keyed(tmp_path):
    def records(problem, ids="1"):
        (tmp_path / "hw.yaml").write_text(f"seed: 1\nproblems: [{problem}]", "utf-8")
        drawer = Drawer(read_assignment(tmp_path / "hw.yaml"))
        drawn = {id: drawer.variant(id)[0] for id in ids}
        variants = [
            KeyVariant(id=id, problems=[ProblemPages(each, DEFAULT_STYLE, PLAIN).record])
            for id, each in drawn.items()
        ]
        models = {each.record.model: each.model.source for each in drawn.values()}
        return Key.model_validate_json(Key(models=models, variants=variants).as_text())

    return records


def texts(key, part=0):
    return [share.text for share in shares_of(key.variants[0].parts[part])[:-1]]


def test_a_posterior_has_each_factor_the_joint_and_the_normalizer(keyed):
    part = "{ask: 'P(B | J=true, M=true)', method: elimination, order: [A, E]}"
    first, second, joint, total = texts(keyed(f"{{model: burglary, parts: [{part}]}}"))
    assert first.startswith("f₁(b, e) ≈ 0.5985")  # 0.95 × 0.9 × 0.7 + 0.05 × 0.05 × 0.01
    assert second.startswith("f₂(b) ≈ 0.5922")
    assert joint == "P(b, j, m) ≈ 0.0005922, P(¬b, j, m) ≈ 0.001492"
    assert total == "P(j, m) ≈ 0.002084"


def test_what_an_earlier_part_found_earns_nothing_again(keyed):
    parts = "['forward(X2 | E1:3=U U N)', 'forward(X3 | E1:3=U U N)', 'P(E1:3=U U N)']"
    key = keyed(f"{{model: umbrella, parts: {parts}}}")
    assert texts(key) == ["α₁(rain) = 0.45, α₁(dry) = 0.1"]
    assert not any("α₁" in text or "α₂" in text for n in (1, 2) for text in texts(key, n))


def test_a_system_of_equations_is_a_milestone(keyed):
    (balance,) = texts(keyed("{model: weather, parts: [stationary]}"))
    assert balance.startswith("π_Sunny = 0.7 π_Sunny + 0.3 π_Rainy + 0.4 π_Cloudy")


def test_a_long_solution_has_five_milestones_and_a_choice_has_none(keyed):
    long = "{ask: 'P(E1:8=U U N U U N N U)', points: 6}"
    key = keyed(f"{{model: umbrella, parts: [{long}, {{ask: 'P(X2=rain | E1=U)', choices: 4}}]}}")
    assert [text[:2] for text in texts(key)] == ["α₁", "α₃", "α₆", "α₇", "α₈"]
    assert texts(key, 1) == []


def test_a_state_is_named_as_it_was_typed(keyed):
    states = r"['50% & up', 'a~^\b$']"
    rows = "[[0.8, 0.2], [0.2, 0.8]]"
    model = f"{{kind: markov-chain, states: {states}, initial: [0.5, 0.5], transition: {rows}}}"
    (step,) = texts(keyed(f"{{model: {model}, parts: [P(X2)]}}"))
    assert step == r"P(X₁ = 50% & up) = 0.5, P(X₁ = a~^\b$) = 0.5"


@pytest.mark.parametrize(
    ("points", "count", "shares"),
    [
        (12, 5, [2] * 6),
        (7, 3, [1.5, 1.5, 1.5, 2.5]),
        (2, 2, [0.5, 0.5, 1]),
        (0.5, 4, [0.25, 0.25]),
        (0.3, 2, [0.3]),
        (0, 1, [0]),
    ],
)
def test_the_shares_add_up_and_the_answer_has_no_less_than_a_milestone(points, count, shares):
    part = KeyPart(label="1a", points=points, milestones=[[KeyLandmark(latex="x")]] * count)
    assert [share.points for share in shares_of(part)] == [Fraction(str(x)) for x in shares]


@pytest.mark.parametrize(
    ("randomize", "pages"), [(True, ["Variant 1", "Variant 2"]), (False, ["Everyone"])]
)
def test_students_have_pages_of_their_own_unless_all_have_one_paper(keyed, randomize, pages):
    key = keyed(f"{{model: sprinkler, randomize: {randomize}, parts: [P(R | W=true)]}}", "12")
    booklet = key_document(key)
    headings = [block for block in booklet.blocks if isinstance(block, Heading)]
    assert [(h.content[0].text, h.starts_page) for h in headings] == [(p, randomize) for p in pages]


def test_a_log_likelihood_earns_once(keyed):
    def names(parts):
        key = keyed(f"{{model: linkage, parts: [{parts}, mle(t)]}}")
        return [text.partition(" =")[0] for text in texts(key, 1)]

    assert names("log-likelihood") == ["ℓ′(t)", "ℓ′′(t)"]
    assert "ℓ(t)" in names("likelihood")


@pytest.mark.parametrize(
    ("value", "shown"),
    [
        ("1/4", "x = 0.25"),
        ("-3/17", r"x = -3/17 \approx -0.176"),
        ("0.45812", r"x \approx 0.4581"),
        ("-1.25e-9", r"x = -1.25 \times 10^{-9}"),
        ("1.234567e+12", r"x \approx 1.235 \times 10^{12}"),
    ],
)
def test_a_milestone_shows_its_value_exactly_or_says_that_it_is_rounded(value, shown):
    assert to_latex(formula_of(KeyLandmark(latex="x", value=value))) == shown
