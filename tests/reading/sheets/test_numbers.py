from fractions import Fraction

import pytest

from derive.errors import InputError
from derive.reading.sheets import Sheet, read_sheet


def numbers(*cells):
    return Sheet.of([["x", "y"], *([cell, "a"] for cell in cells)], "t.csv").numbers("x")


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        ("0.1", "1/10"),
        ("0,125", "1/8"),
        ("−2,5", "-5/2"),
        (".5", "1/2"),
        ("1.234", "1.234"),
        ("1,234.5", "1234.5"),
        ("1.234,5", "1234.5"),
        ("1\u202f234", "1234"),
        ("1'234'567", "1234567"),
        ("12,34,567", "1234567"),
        ("1,5E-3", "3/2000"),
        ("12.5%", "1/8"),
        ("1/3", "1/3"),
    ],
)
def test_exact_values(cell, value):
    assert numbers(cell) == [Fraction(value)]


def test_missing_cells():
    assert numbers("", "NA", "n/a", "?", "NaN", "null") == [None] * 6


def test_other_cells_settle_the_decimal_mark():
    assert numbers("1,500", "2,5")[0] == Fraction(3, 2)
    assert numbers("1,500", "2.5")[0] == 1500
    assert numbers("1.500", "2,5")[0] == 1500


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("1,500", "two ways. Write 1500 .* or 1.5000"),
        ("4-Jan", "is a date"),
        ("5 kg", "not a number"),
        ("1/0", "not a number"),
        ("1e999999999", "not a number"),
    ],
)
def test_errors_name_line_and_value(cell, cause):
    with pytest.raises(InputError, match=f"line 3: '{cell}' in column 'x' .*{cause}"):
        numbers("1", cell)


def test_a_point_between_semicolons_is_in_doubt(tmp_path):
    (tmp_path / "t.csv").write_text("x;y\n1.500;a\n")
    with pytest.raises(InputError, match="two ways"):
        read_sheet(tmp_path / "t.csv").numbers(0)
