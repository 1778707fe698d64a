"""Whatever is not a usable table gets a message that names the cause."""

import bz2
import gzip
import lzma
import pickle
import tarfile

import pandas as pd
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
    "noise": (lambda: bytes(range(256)), "not text"),
    "a picture": (lambda: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "a picture"),
    "PDF": (lambda: b"%PDF-1.4\n1 0 obj\n2 0 obj\n", "a PDF"),
    "JSON": (lambda: b'[\n {\n  "x": 1,\n  "y": 2\n }\n]', "JSON"),
    "HTML": (lambda: b"<!DOCTYPE html>\n<html>\n<p>404 1</p>", "a web page"),
    "Word": (lambda: archive({"word/document.xml": "<w/>"}), "a Word document"),
    "bzip2": (lambda: bz2.compress(TABLE), "a bzip2 archive"),
    "xz": (lambda: lzma.compress(TABLE), "an xz archive"),
    "tar.gz": (lambda: gzip.compress(tarfile.TarInfo("a.csv").tobuf()), "a tar archive"),
    "a pickle": (lambda: pickle.dumps([1, 2]), "a Python pickle"),
    "R": (lambda: gzip.compress(b"RDX3\nX\n\0\0\0\3"), "an R data file"),
    "an empty zip": (lambda: archive({}), "holds no file"),
    "a zip in a zip": (lambda: archive({"a.zip": archive({"a.csv": TABLE})}), "inside an archive"),
    "half a gzip": (lambda: gzip.compress(TABLE)[:20], "cut short"),
    "a large gzip": (lambda: gzip.compress(bytes(MAX_BYTES + 1), 1), "Unpacked.* 50 MB"),
    "a large zip": (lambda: archive({"a.csv": bytes(MAX_BYTES + 1)}), "Unpacked.* 50 MB"),
    "half a Parquet file": (lambda: pd.DataFrame({"x": [1]}).to_parquet()[:99], "Parquet file is"),
    "rows of a Parquet file": (
        lambda: pd.DataFrame({"x": [True] * 2 * MAX_ROWS}).to_parquet(),
        "more than 1,000,000 rows",
    ),
    "half a workbook": (lambda: xlsx({"S": [[1, 2]]})[:2000], "damaged"),
    "an open quote": (lambda: b'x,y\n1,2\n"2,4\n3,7\n4,9\n', "Row 3 opens a quotation"),
    "an open quote last": (lambda: b'x,y\n1,2\n2,"4\n3,7\n4,9\n', "Row 3 opens a quotation"),
    "ditto marks": (lambda: b'g,x,y\na,1,2\n",2,4\n",3,7\nb,4,9\n', "Row 3 opens a quotation"),
    "bytes": (lambda: b"1" * (MAX_BYTES + 1), "larger than 50 MB"),
    "rows": (lambda: b"x\n" + b"1\n" * (MAX_ROWS + 1), "more than 1,000,000 rows"),
    "columns": (lambda: (b"1," * MAX_COLUMNS + b"1\n") * 3, "1,001 columns"),
    "columns between spaces": (lambda: (b"1 " * MAX_COLUMNS + b"1\n") * 3, "1,001 columns"),
    "cells": (lambda: (b"1," * 999 + b"1\n") * 20_100, "limit is 20,000,000"),
    "unpacked": (lambda: archive({"xl/workbook.xml": bytes(MAX_UNPACKED_BYTES + 1)}), "250 MB"),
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
