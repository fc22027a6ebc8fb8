from datetime import datetime

import pytest
from openpyxl import Workbook

from derive.errors import InputError, InputWarning
from derive.reading.sheets import read_sheet


@pytest.mark.parametrize(
    ("value", "number_format", "text"),
    [
        (1.0, "General", "1"),
        (0.1 + 0.2, "General", "0.3"),
        (123, "000000", "000123"),
        (0.125, "0%", "12.5%"),
        (-2.5, "#,##0.00", "-2.50"),
        (1 / 3, "# ?/?", "1/3"),
        (1.23456789012345e17, "General", "1.23456789012345E+17"),
        (True, "General", "TRUE"),
        (datetime(2024, 1, 4), "d-mmm", "4 Jan 2024"),
        ("=1/4", "General", "=1/4"),
    ],
)
def test_cells_as_they_were_seen(tmp_path, value, number_format, text):
    workbook = Workbook()
    tab = workbook.active
    tab["A1"], tab["B3"], tab["C3"], tab["B4"], tab["C4"] = "Title", "id", "x", "a", value
    tab["C4"].number_format = number_format
    workbook.save(tmp_path / "t.xlsx")
    sheet = read_sheet(tmp_path / "t.xlsx")
    assert sheet.header == ("id", "x")
    assert [(row.cells, row.line) for row in sheet.rows] == [(("a", text), 4)]


def test_expected_names_choose_the_tab(tmp_path):
    workbook = Workbook()
    workbook.active.append(["notes"])
    workbook.create_sheet("Marks").append(["id"])
    workbook.save(tmp_path / "t.xlsx")
    assert read_sheet(tmp_path / "t.xlsx", ["ID"]).header == ("id",)
    with pytest.warns(InputWarning, match="not 'Marks'"):
        assert read_sheet(tmp_path / "t.xlsx").header == ("notes",)


@pytest.mark.parametrize(
    ("content", "cause"), [(b"PK\x03\x04cut", "damaged"), (b"\xd0\xcf\x11\xe0", "old .xls")]
)
def test_unreadable_workbooks(tmp_path, content, cause):
    (tmp_path / "t.xlsx").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_sheet(tmp_path / "t.xlsx")
