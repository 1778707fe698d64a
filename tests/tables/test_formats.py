"""Archives, statistics packages' files and code pages give the table that a plain file does."""

import datetime as dt
import gzip
import io
import zipfile

import pandas as pd
import pyreadstat
import pytest

from linreg_app.tables import TableError, read_table
from tests.tables.workbooks import archive, xlsx

CSV = b"x,y\n1,2.5\n2,3.5\n4,7\n"
XY = {"x": [1, 2, 4], "y": [2.5, 3.5, 7]}


def columns(table):
    return table.frame.astype(object).where(table.frame.notna(), None).to_dict("list")


@pytest.mark.parametrize(
    "content",
    [
        gzip.compress(CSV, mtime=0),
        archive({"d/a.data": CSV, "d/a.names": "Words. " * 99, "__MACOSX/d/._a.data": "x" * 99}),
        archive({"a.xlsx": xlsx({"S": [["x", "y"], *zip(*XY.values(), strict=True)]})}),
    ],
    ids=["gzip", "zip", "zipped workbook"],
)
def test_the_table_in_an_archive_is_read(content):
    table = read_table(content, "a")
    assert (columns(table), table.doubts) == (XY, [])


def test_an_archive_of_several_tables_offers_the_others():
    content = archive({"test.csv": b"x\n1\n2\n", "train.csv": CSV})
    (doubt,) = (d for d in read_table(content, "a.zip").decisions if d.doubt)
    assert (doubt.value, list(doubt.others)) == ("train.csv", ["test.csv"])
    other = read_table(content, "a.zip", **doubt.changed({"last_line": 2}, "test.csv"))
    assert (columns(other), other.doubts) == ({"x": [1, 2]}, [])


def test_a_zip_that_cannot_be_unpacked_a_piece_at_a_time_is_refused():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_BZIP2) as packed:
        packed.writestr("a.csv", CSV)
    with pytest.raises(TableError, match="rare kind of compression"):
        read_table(buffer.getvalue(), "a.zip")


TYPED = {
    "town": ["Åre", "a, b", "1,5", "Bath"],
    "day": [pd.Timestamp(2024, 1, day) for day in (1, 2, 3, 4)],
    "x": [None, 1.234, 950, 2.125],
    "y": [None, 1e-7, 0.1 + 0.2, -3],
}


@pytest.mark.parametrize(
    "write",
    [
        pd.DataFrame.to_parquet,
        lambda frame, path: frame.to_stata(path, write_index=False),
        lambda frame, path: frame.to_stata(path, write_index=False, version=118),
        pyreadstat.write_sav,
    ],
    ids=["Parquet", "old Stata", "Stata", "SPSS"],
)
def test_typed_files_keep_their_names_and_values(write, tmp_path):
    write(pd.DataFrame(TYPED), tmp_path / "a")
    table = read_table((tmp_path / "a").read_bytes(), "a")
    assert (columns(table), table.lines.tolist(), table.doubts) == (TYPED, [1, 2, 3, 4], [])


def test_a_surveys_labels_and_missing_codes_come_from_the_file(tmp_path):
    pyreadstat.write_sav(
        pd.DataFrame({"sex": [1, 2, 1], "trust": [1, 4, 8]}),
        tmp_path / "a",
        variable_value_labels={"sex": {1: "male", 2: "female"}, "trust": {1: "not at all"}},
        missing_ranges={"trust": [8]},
    )
    content = (tmp_path / "a").read_bytes()
    expected = {"sex": ["male", "female", "male"], "trust": [1, 4, None]}
    assert columns(read_table(content, "a")) == expected
    assert columns(read_table(content, "a", value_labels=False))["sex"] == [1, 2, 1]


def test_rows_filtered_out_of_sight_are_a_doubt():
    def hide(book):
        book["S"].row_dimensions[3].hidden = True

    content = xlsx({"Notes": [["none"]], "S": [["x", "y"], [1, 2], [2, 9], [3, 6]]}, hide)
    (doubt,) = (d for d in read_table(content, "a").decisions if d.doubt)
    visible = read_table(content, "a", **doubt.changed({}, *doubt.others))
    assert (columns(visible), visible.doubts) == ({"x": [1, 3], "y": [2, 6]}, [])
    assert [lines.tolist() for lines in visible.skipped.values()] == [[3]]


def test_durations_past_a_day_are_seconds():
    seconds = [5_400, 93_630, 4_000_000]
    rows = [[n, dt.timedelta(seconds=length)] for n, length in enumerate(seconds)]
    table = read_table(xlsx({"S": [["n", "t"], *rows]}), "a")
    assert (columns(table)["t"], table.columns["t"].unit) == (seconds, "seconds")


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1251", ["рост", "вес"]),
        ("cp1250", ["długość", "ciężar"]),
        ("cp1254", ["yaş", "ağırlık"]),
        ("gbk", ["身高", "体重"]),
        ("cp949", ["키", "몸무게"]),
        ("shift_jis", ["身長", "気温、℃"]),
        ("mac_roman", ["Größe", "Länge"]),
    ],
)
def test_a_code_page_is_a_doubt_that_shows_the_header_in_each(encoding, names):
    content = f"{names[0]} 2024\n\n{','.join(names)}\n1,2\n2,5\n".encode(encoding)
    (doubt,) = (d for d in read_table(content, "a").decisions if d.doubt)
    page = next(page for page, label in doubt.others.items() if ", ".join(names) in label)
    table = read_table(content, "a", **doubt.changed({}, page))
    assert (list(table.frame), table.doubts) == (names, [])


@pytest.mark.parametrize(("chosen", "name"), [(None, "UTF-8"), ("cp1252", "Western European")])
def test_plain_ascii_is_said_to_be_in_a_code_page_only_if_that_was_chosen(chosen, name):
    content = b"kids,spend\n0,10\n1,14\n2,19\n3,22\n4,28\nmore,35\n"
    assert read_table(content, "a", encoding=chosen).notes[0] == f"Read the text as {name}."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name", ["y", "вес", "体重"])
def test_unicode_is_read_without_a_doubt(encoding, name):
    table = read_table(f"x,{name}\n1,2.5\n2,3.5\n4,7\n".encode(encoding), "a")
    assert (list(table.frame), table.doubts) == (["x", name], [])


@pytest.mark.parametrize("padding", [b"\x1a", bytes(500), bytes(501)], ids=len)
def test_padding_at_the_end_is_not_text(padding):
    assert columns(read_table(CSV + padding, "a")) == XY
