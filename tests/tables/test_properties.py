"""Random tables in random ordinary forms read back; random bytes give a table or our error."""

import csv
import datetime as dt
import io
from contextlib import suppress

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from linreg_app.datasets.advice import advise
from linreg_app.datasets.selection import select, suggest
from linreg_app.tables import TableError, read_table
from tests.tables.workbooks import ods, xls, xlsx

NAMES = ["height", "Größe", "mass [kg]", "price, net", "Sepal.Length", "dose 2", "y", "site"]
LABELS = ["north", "south east", "Zürich", 'the "old" one', "a, b", "c; d"]
DATE_FORMATS = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%y", "%d %b %Y", "%B %d, %Y"]
ABOVE = [[], ["Survey of 2024"], ["# made by a logger, version 2.1"], ["Exported:", "2024-05-01"]]
BELOW = [[], ["Source: the lab"], ["* estimated"]]


def random_column(kind, n_rows, marks, rng):
    """The values, and the cells that spell them."""
    if kind == "text":
        labels = rng.choice(LABELS, n_rows).tolist()
        return labels, labels
    if kind == "date":
        # The 25th of a month settles the order of day and month.
        steps = [0, *rng.integers(0, 4000, n_rows - 1).tolist()]
        days = [dt.datetime(2001, 3, 25) + dt.timedelta(step) for step in steps]
        spelling = rng.choice(DATE_FORMATS)
        return days, [day.strftime(spelling) for day in days]
    numbers = rng.normal(0, 10 ** rng.integers(1, 7), n_rows).round(2).tolist()
    form = rng.choice(["{:.2f}", "{:,.2f}", "{:,.2f} €", "${:.2f}", "{:.2f}%", "{:.12e}"])
    cells = [form.format(number).translate(str.maketrans(".,", marks)) for number in numbers]
    if rng.random() < 0.5:
        gap = rng.integers(n_rows)
        numbers[gap], cells[gap] = np.nan, rng.choice(["NA", "?", "#N/A", "n/a", "null"])
    return numbers, cells


@st.composite
def saved_tables(draw):
    def one_of(*options):
        return draw(st.sampled_from(options))

    rng = np.random.default_rng(draw(st.integers(0, 2**32)))
    more = draw(st.lists(st.sampled_from(["number", "text", "date"]), min_size=1, max_size=5))
    kinds, names = rng.permutation(["number", *more]), rng.permutation(NAMES).tolist()
    n_rows, marks = draw(st.integers(4, 30)), one_of(".,", ",.", ",\u00a0", ".'")
    values, cells = zip(*(random_column(kind, n_rows, marks, rng) for kind in kinds), strict=True)
    expected = pd.DataFrame(dict(zip(names, values, strict=False)))

    header, body = list(expected), [list(row) for row in zip(*cells, strict=True)]
    if draw(st.booleans()):
        body.insert(rng.integers(1, n_rows), one_of([], header))
    above = [*draw(st.lists(st.sampled_from(ABOVE), max_size=3)), *one_of([], [[]])]
    rows = [*above, header, *body, *draw(st.lists(st.sampled_from(BELOW), max_size=2))]
    if draw(st.booleans()):
        width = len(header) + one_of(0, 2)
        rows = [row + [""] * (width - len(row)) for row in rows]
    text = io.StringIO()
    csv.writer(
        text,
        delimiter=one_of(",", ";", "\t", "|"),
        lineterminator=one_of("\n", "\r\n", "\r"),
        quoting=one_of(csv.QUOTE_MINIMAL, csv.QUOTE_ALL),
    ).writerows(rows)
    return text.getvalue().encode(one_of("utf-8", "utf-8-sig", "utf-16", "cp1252")), expected


@settings(max_examples=150)
@given(saved_tables())
def test_a_table_in_any_ordinary_form_reads_back(saved):
    content, expected = saved
    pd.testing.assert_frame_equal(read_table(content, "a.csv").frame, expected, check_exact=True)


def assert_table_or_refusal(content, **overrides):
    with suppress(TableError):
        table = read_table(content, "a.csv", **overrides)
        assert len(table.frame) == len(table.lines) > 0
        assert list(table.frame) == list(table.columns)
        dataset = select(table, "a", *suggest(table)).dataset
        assert all(np.isfinite(v.values).all() for v in (dataset.target, *dataset.features))
        assert all(advise(dataset))


PIECES = [
    *',,,;;\t  \n\n\n\r"|#.-%$:()eé',
    *["0", "1", "2", "35", "1.5", "-999", "1e308", "x", "NA", "Total", "1/2/24", "9:30"],
]
OVERRIDES = st.fixed_dictionaries(
    {},
    optional={
        "separator": st.sampled_from(",;\t| "),
        "first_line": st.integers(1, 6),
        "last_line": st.integers(1, 9),
        "header_line": st.integers(0, 6),
        "header_rows": st.integers(0, 3),
        "keep_odd_rows": st.booleans(),
        "types": st.sampled_from([{"column 1": kind} for kind in ("number", "date", "text")]),
    },
)


@settings(max_examples=150)
@given(st.binary() | st.lists(st.sampled_from(PIECES), min_size=8).map("".join).map(str.encode))
def test_random_bytes_give_a_table_or_a_refusal(content):
    assert_table_or_refusal(content)


@settings(max_examples=100)
@given(saved_tables(), st.floats(0, 1), OVERRIDES)
def test_a_truncated_file_under_any_overrides_gives_a_table_or_a_refusal(saved, share, overrides):
    assert_table_or_refusal(saved[0][: int(share * len(saved[0]))], **overrides)


@settings(max_examples=20)
@given(st.sampled_from([xlsx, xls, ods]), st.integers(4, 1800), st.binary(max_size=4))
def test_a_damaged_workbook_gives_a_table_or_a_refusal(write, at, noise):
    content = write({"S": [["x", "y"], [1, 2], [2, 5]]})
    assert_table_or_refusal(content[:at] + noise + (content[at + len(noise) :] if noise else b""))
