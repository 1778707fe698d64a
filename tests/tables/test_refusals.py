"""Whatever is not a usable table gets a message that names the cause."""

import gzip

import pytest

from linreg_app.tables import TableError, read_table
from linreg_app.tables.limits import MAX_BYTES, MAX_COLUMNS, MAX_ROWS, MAX_UNPACKED_BYTES
from tests.tables.workbooks import archive, tall_xlsx, xlsx

TABLE = b"x,y\n1,2\n2,4\n3,7\n"
REFUSED = {
    "empty": (lambda: b"", "empty"),
    "blank": (lambda: b"\xef\xbb\xbf \r\n,,\r\n", "empty"),
    "a header alone": (lambda: b"x,y\n", "No rows of numbers"),
    "prose": (lambda: b"Dear class,\nbring your own data.\n", "No rows of numbers"),
    "a picture": (lambda: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "CSV or .xlsx"),
    "PDF": (lambda: b"%PDF-1.4\n1 0 obj\n2 0 obj\n", "not a table"),
    "JSON": (lambda: b'[\n {\n  "x": 1,\n  "y": 2\n }\n]', "not a table"),
    "HTML": (lambda: b"<!DOCTYPE html>\n<html>\n<p>404 1</p>", "not a table"),
    "gzip": (lambda: gzip.compress(TABLE, mtime=0), "CSV or .xlsx"),
    "zip": (lambda: archive({"a.csv": TABLE}), "Unzip"),
    "half a workbook": (lambda: xlsx({"S": [[1, 2]]})[:2000], "damaged"),
    "an open quote": (lambda: b'x,y\n1,2\n"2,4\n3,7\n4,9\n', "Row 3 opens a quotation"),
    "an open quote last": (lambda: b'x,y\n1,2\n2,"4\n3,7\n4,9\n', "Row 3 opens a quotation"),
    "ditto marks": (lambda: b'g,x,y\na,1,2\n",2,4\n",3,7\nb,4,9\n', "Row 3 opens a quotation"),
    "bytes": (lambda: b"1" * (MAX_BYTES + 1), "larger than 50 MB"),
    "rows": (lambda: b"x\n" + b"1\n" * (MAX_ROWS + 1), "more than 1,000,000 rows"),
    "columns": (lambda: (b"1," * MAX_COLUMNS + b"1\n") * 3, "1,001 columns"),
    "columns between spaces": (lambda: (b"1 " * MAX_COLUMNS + b"1\n") * 3, "1,001 columns"),
    "cells": (lambda: (b"1," * 999 + b"1\n") * 20_100, "limit is 20,000,000"),
    "unpacked": (lambda: archive({"xl/a": bytes(MAX_UNPACKED_BYTES + 1)}), "250 MB"),
    "rows of a sheet": (lambda: tall_xlsx(MAX_ROWS + 1), "more than 1,000,000 rows"),
    "columns of a sheet": (lambda: xlsx({"S": [[1] * 1001] * 2}), "1,001 columns"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_refusal_names_its_cause(case):
    make, message = REFUSED[case]
    with pytest.raises(TableError, match=message):
        read_table(make(), "a.csv")


def test_a_table_at_the_limits_is_read():
    assert read_table(b"x\n" + b"1\n" * MAX_ROWS, "a.csv").frame.shape == (MAX_ROWS, 1)
    assert read_table(tall_xlsx(MAX_ROWS), "a.xlsx").frame.shape == (MAX_ROWS, 1)
    assert read_table((b"1," * 999 + b"1\n") * 3, "a.csv").frame.shape == (3, MAX_COLUMNS)


@pytest.mark.parametrize(
    "overrides", [{"first_line": 99}, {"last_line": 1}, {"first_line": 4, "last_line": 2}]
)
def test_lines_that_hold_no_data_are_refused(overrides):
    with pytest.raises(TableError, match="No rows"):
        read_table(TABLE, "a.csv", **overrides)
