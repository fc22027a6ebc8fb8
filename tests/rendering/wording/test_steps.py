from fractions import Fraction
from textwrap import dedent

import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from derive.errors import InputError
from derive.exact.events import Event, Variable
from derive.exact.expressions import Independence, Prob, Value, equation
from derive.notation.printer import Notation
from derive.rendering.blocks import (
    Boxed,
    Equations,
    Gallery,
    Items,
    Paragraph,
    Space,
    Table,
    Verbatim,
)
from derive.rendering.inlines import Math, Text
from derive.rendering.templating import Theme
from derive.rendering.wording import Wording
from derive.rendering.writers.terminal import plain_text
from derive.solvers.derivation import step

A, B, C = (Variable(name) for name in "ABC")
NOTATION = Notation("explicit", (A, B, C))
PRIOR = equation(Prob((Event(A, "true"),)), Value(sympy.Rational(1, 3)))
CHAIN = NOTATION.chain(PRIOR)


@pytest.fixture
def word(tmp_path_factory):
    def worded(body, helpers="", **facts):
        folder = tmp_path_factory.mktemp("theme")
        (folder / "wording").mkdir()
        names = ", ".join(facts)
        source = f"{helpers}\n{{% macro rule({names}) %}}\n{dedent(body)}\n{{% endmacro %}}"
        (folder / "wording/topic.md.j2").write_text(source, encoding="utf-8")
        return Wording(NOTATION, Theme(folder)).step(step("topic.rule", answer=0, **facts))

    return worded


def paragraph(text):
    return Paragraph((Text(text),))


def test_values_are_never_read_as_markdown(tmp_path):
    (tmp_path / "wording").mkdir()
    (tmp_path / "wording/t.md.j2").write_text(
        "{% macro strong(x) %}**{{ x }}**{% endmacro %}{% macro say(x) %}A {{ strong(x) }} b"
        "{% endmacro %}"
    )
    wording = Wording(NOTATION, Theme(tmp_path))

    @given(st.text("*_`$\\{}[]()<>&#|-\n1a \ue000\U000f0000\U000f0001", min_size=1))
    def check(text):
        expected = Paragraph((Text("A "), Text(text, bold=True), Text(" b")))
        assert wording.step(step("t.say", x=text)) == (expected,)

    check()


def test_nodes_and_sympy_values_are_math(word):
    half = sympy.Rational(1, 2)
    assert word("{{ v }} has {{ p }}", v=A, p=half) == (
        Paragraph((Math(NOTATION.formula(A)), Text(" has "), Math(NOTATION.formula(Value(half))))),
    )


def test_equations_alone_are_displayed_and_merge(word):
    claim = Independence((A,), (B,))
    blocks = word("So\n\n{{ e }}\n{{ e }}\n\n{{ more }}", e=PRIOR, more=[claim])
    assert blocks == (paragraph("So"), Equations((CHAIN, CHAIN, NOTATION.chain(claim))))


def test_an_equation_in_a_sentence_stays_inline(word):
    assert word("As {{ e }}", e=PRIOR) == (Paragraph((Text("As "), Math(NOTATION.formula(PRIOR)))),)


def test_a_block_parts_its_paragraph(word):
    assert word("Above\n{{ space(2) }}\nbelow") == (
        paragraph("Above"),
        Space(2),
        paragraph("below"),
    )


def test_steps_nest_inside_lists(word):
    inner = "{% macro inner(n) %}Case {{ n }}{% endmacro %}"
    steps = [step("topic.inner", n=1), step("topic.inner", n=2)]
    assert word("- {{ steps }}", inner, steps=steps) == (
        Items(((paragraph("Case 1"), paragraph("Case 2")),)),
    )


def test_table_cells_take_any_value(word):
    helper = "{% macro total() %}\n*Total*\n{% endmacro %}"
    body = '{{ table([v, "n"], [["a|b", 1]], [[total()]], "Of " ~ v, keys=1, marked=[0]) }}'
    a = Math(NOTATION.formula(A))
    assert word(body, helper, v=A) == (
        Table(
            header=((a,), (Text("n"),)),
            rows=(((Text("a|b"),), (Text("1"),)),),
            footer=(((Text("Total", italic=True),), ()),),
            caption=(Text("Of "), a),
            keys=1,
            marked=frozenset({0}),
        ),
    )


def test_boxed_takes_values_or_prose(word):
    body = "{{ boxed(e) }}\n\n{% call boxed() %}\n    It is {{ 3 }}.\n{% endcall %}"
    assert word(body, e=PRIOR) == (Boxed((Equations((CHAIN,)),)), Boxed((paragraph("It is 3."),)))


def test_gallery_flattens_and_vanishes_when_empty(word):
    table = Table(((Text("x"),),), ())
    assert word("{{ gallery(none, [t, [t]]) }} {{ gallery([]) }}", t=table) == (
        Gallery((table, table)),
    )


def test_numbered_verbatim_and_tone(word):
    body = '{{ display(e) }}{{ numbered([e]) }}{{ verbatim("*a*") }}{{ tone("bad", "no") }}'
    assert word(body, e=PRIOR) == (
        Equations((CHAIN,)),
        Equations((CHAIN,), numbered=True),
        Verbatim("*a*"),
        Paragraph((Text("no", tone="bad"),)),
    )


@pytest.mark.parametrize(
    ("expression", "x", "shown"),
    [
        ("x", [A, "b", 3], "A, b, 3"),
        ("x | listed", [A, B, C], "A, B and C"),
        ('x | map(attribute="name") | listed("or")', [A, B], "A or B"),
        ("x | listed", [A], "A"),
        ('x | listed(none="nothing")', [], "nothing"),
        ('x | join("; ")', [A, B], "A; B"),
        ('x | plural("is", "are")', [A], "is"),
        ('x | plural("row")', 0, "rows"),
        ("x | about", sympy.Rational(2, 3), "0.667"),
        ("x | about", Fraction(1, 2), "0.5"),
        ("x | about", 12345, "12300"),
        ("x | about", sympy.Symbol("p"), "p"),
        ("x | percent", Value(sympy.Rational(2, 7)), "28.6%"),
        ("x | percent", 1, "100%"),
        ("x | grouped", 1234567, "1,234,567"),
        ("x | grouped", 2**100, "about 1.27 × 10³⁰"),
        ("x | grouped", 10**20, "10²⁰"),
        ('"a" ~ ("b" if x) ~ 1', False, "a1"),
    ],
)
def test_filters(word, expression, x, shown):
    assert plain_text(word(f"{{{{ {expression} }}}}", x=x)) == shown


def test_a_macro_reads_on_inside_a_sentence(word):
    helper = "{% macro who(v) %}\nthe *node* {{ v }}\n{% endmacro %}"
    blocks = word("{{ who(v) | trim | capitalize }} and {{ who(v) }}, too.", helper, v=A)
    assert plain_text(blocks) == "The node A and the node A, too."


def test_an_unknown_name_in_an_own_template_is_located(word):
    with pytest.raises(InputError, match=r"topic.md.j2, line 3: .*'missing' is undefined"):
        word("{{ missing }}")
