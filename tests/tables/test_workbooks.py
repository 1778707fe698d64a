import datetime as dt

import pandas as pd
import pytest

from linreg_app.tables import TableError, read_table
from tests.tables.workbooks import ods, xls, xlsx

ROWS = [["x", "y"], [1, 2.5], [2, 3.5], [4, 7.125]]
XY = {"x": [1, 2, 4], "y": [2.5, 3.5, 7.125]}
SHEETS = {
    "About": [["Made in the lab"], ["Version", 2]],
    "Data": [["Größe"], [], *ROWS],
    "More": [["a", "b"], [5, 6], [7, 9]],
}


@pytest.mark.parametrize("write", [xlsx, xls, ods])
def test_the_first_sheet_with_a_table_is_read_and_another_can_be_chosen(write):
    table = read_table(write(SHEETS), "misnamed.csv")
    assert table.frame.to_dict("list") == XY
    assert table.sheets == ("About", "Data", "More")
    assert table.lines.tolist() == [4, 5, 6]
    assert "“Data”" in table.notes[0]
    other = read_table(write(SHEETS), "a", sheet="More")
    assert other.frame.to_dict("list") == {"a": [5, 7], "b": [6, 9]}


def test_cells_keep_their_types():
    rows = [["day", "at", "ok", "y", "text", "true"]] + [
        [dt.date(2024, 1, n), dt.time(n, 0, 30), n > 1, y, f"{n},5", n + 0.125]
        for n, y in [(1, 1e-7), (2, "#DIV/0!"), (3, 1e22)]
    ]
    frame = read_table(xlsx({"S": rows}), "a.xlsx").frame
    assert frame.iloc[0].tolist() == [pd.Timestamp("2024-01-01"), 3630, "False", 1e-7, 1.5, 1.125]
    assert frame["y"].fillna(0).tolist() == [1e-7, 0, 1e22]


def test_a_label_merged_downwards_holds_for_each_row():
    rows = [["site", "y"], ["a", 1], [None, 2], ["b", 4]]
    content = xlsx({"S": rows}, lambda book: book["S"].merge_cells("A2:A3"))
    assert read_table(content, "a.xlsx").frame["site"].tolist() == ["a", "a", "b"]


def test_a_hidden_sheet_is_passed_over():
    def hide(book):
        book["Old"].sheet_state = "hidden"
        book.active = 1

    content = xlsx({"Old": [["a", "b"]] + [[1, 2]] * 9, "New": ROWS}, hide)
    assert read_table(content, "a.xlsx").frame.to_dict("list") == XY


def test_csv_lines_in_one_column_are_split():
    rows = [[f"{x};{y}"] for x, y in ROWS]
    assert read_table(xlsx({"S": rows}), "a.xlsx").frame.to_dict("list") == XY


def test_a_stray_cell_in_the_far_corner_is_refused_and_this_process_lives():
    content = xlsx({"S": ROWS}, lambda book: book["S"].cell(1_048_576, 16_384, 1))
    with pytest.raises(TableError, match="stray cell"):
        read_table(content, "a.xlsx")


@pytest.mark.parametrize(("sheet", "message"), [("Empty", "is empty"), ("Other", "no such sheet")])
def test_a_sheet_without_a_table_is_named(sheet, message):
    with pytest.raises(TableError, match=message):
        read_table(xlsx({"Empty": [], "Data": ROWS}), "a.xlsx", sheet=sheet)
