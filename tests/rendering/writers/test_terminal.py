import re
from io import StringIO

import pytest
from rich.cells import cell_len
from rich.console import Console

from derive.rendering.blocks import Boxed, Equations, Paragraph, Table
from derive.rendering.inlines import Text
from derive.rendering.writers.terminal import line_text, plain_text, write_terminal
from tests.rendering.writers.screen_samples import AWKWARD, BLOCKS, TABLE, line, long_sum


def printed(blocks, width=80, colour=False):
    screen = StringIO()
    console = Console(
        file=screen,
        width=width,
        force_terminal=colour,
        color_system="standard" if colour else None,
        no_color=False,
    )
    console.print(write_terminal(blocks, width))
    return screen.getvalue()


@pytest.mark.parametrize("width", [30, 55, 80, 200])
def test_everything_fits_and_no_term_is_lost(width):
    screen = printed(BLOCKS, width)
    assert max(map(cell_len, screen.splitlines())) <= width
    assert all(str(1000 + n) in screen for n in range(30))
    assert "…" not in screen


def test_a_long_sum_wraps_at_operators_below_its_sign():
    assert printed([Equations((long_sum(6),))], 30).splitlines() == [
        "  s = 1000 + 1001 + 1002",
        "      + 1003 + 1004 + 1005",
        "    = t",
    ]


def test_numbered_links_have_a_line_each():
    assert plain_text([Equations((long_sum(2), long_sum(1)), numbered=True)]).splitlines() == [
        "(1)  s = 1000 + 1001",
        "(2)    = t",
        "(3)  s = 1000",
        "(4)    = t",
    ]


def test_text_is_not_rich_markup():
    assert printed([Boxed((Paragraph(line(AWKWARD)),)), TABLE], 200).count(AWKWARD) == 2


def test_control_characters_are_harmless():
    assert line_text(line("a\x1b[2J\x9b\rb\u202e")) == "a\ufffd[2J\ufffd\ufffdb\ufffd"


def test_tones_are_colours():
    assert "\x1b[31mno" in printed([Paragraph((Text("no", tone="bad"),))], colour=True)


def test_a_wide_table_continues_below_with_its_keys():
    cells = tuple(line(f"c{n:03}") for n in range(40))
    screen = printed([Table((), ((line("key"), *cells),), keys=1)], 60)
    assert re.findall(r"c\d+", screen) == [f"c{n:03}" for n in range(40)]
    assert all("key" in row for row in screen.splitlines() if "c0" in row)


def test_plain_text_does_not_wrap():
    text = plain_text(BLOCKS)
    assert "s = " + " + ".join(str(1000 + n) for n in range(30)) + " = t" in text
    assert f"Figure: {AWKWARD}" in text
    assert "(a) [2 points] Add." in text
