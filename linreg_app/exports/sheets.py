"""Numbers as CSV files, with every digit."""

import io
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import IO

import numpy as np
lazy import pyarrow as arrow
lazy from pyarrow import csv as arrow_csv

from linreg_app.datasets import cached
from linreg_app.datasets.dataset import RowLabels
from linreg_app.datasets.problem import Problem
from linreg_app.methods.method import Model, Sheet
from linreg_core import IntVector, Matrix, Vector

BLOCK_CELLS = 500_000
# A spreadsheet that splits lines at semicolons starts a new cell after each, even inside quotes.
FORMULA_START = re.compile(r'(^|;)(?=[ "]*[=+\-@＝＋－＠])')


def cell(text: str) -> str:
    """Users' text on one line. The apostrophe stops a spreadsheet from taking it for a formula."""
    one_line = " ".join("".join(c if c.isprintable() else " " for c in text).split())
    safe = FORMULA_START.sub(r"\1'", one_line)
    return '"' + safe.replace('"', '""') + '"' if re.search('[",;]', safe) else safe


def _encoded(text: str, rest: bytes = b"") -> bytes:
    # Without a byte-order mark, Excel garbles any name beyond ASCII.
    return text.encode("ascii" if text.isascii() and rest.isascii() else "utf-8-sig") + rest


def write_header(file: IO[bytes], names: Sequence[str]) -> None:
    file.write(_encoded(",".join(map(cell, names)) + "\n"))


def write_rows(
    file: IO[bytes], *parts: Matrix | Vector, starts: Callable[[slice], list[str]] | None = None
) -> None:
    """The `parts` side by side, each number as the shortest text that reads back as itself.

    `starts` gives the text that stands before the numbers, for each row of a block.
    """
    width = np.column_stack([part[:1] for part in parts]).shape[1]
    n_rows = max(1, BLOCK_CELLS // width)
    for first in range(0, len(parts[0]), n_rows):
        rows = slice(first, first + n_rows)
        block = np.column_stack([part[rows] for part in parts])
        # From buffers, because arrow.array would import pandas.
        columns = [
            arrow.Array.from_buffers(arrow.float64(), len(column), [None, arrow.py_buffer(column)])
            for column in np.ascontiguousarray(block.T, dtype=float)
        ]
        text = io.BytesIO()
        table = arrow.Table.from_arrays(columns, names=[""] * width)
        # Arrow formats numbers several times as fast as Python does.
        arrow_csv.write_csv(table, text, arrow_csv.WriteOptions(include_header=False))
        lines = text.getvalue()
        if starts:
            lines = "".join(
                map(str.__add__, starts(rows), lines.decode().splitlines(True), strict=True)
            ).encode()
        file.write(lines)


def table(names: Sequence[str], *parts: Matrix | Vector) -> bytes:
    file = io.BytesIO()
    write_header(file, names)
    write_rows(file, *parts)
    return file.getvalue()


def inputs(problem: Problem) -> tuple[list[str], Matrix, Matrix]:
    """The names, training rows and validation rows of what X is made from."""
    terms, split = problem.inputs, problem.split
    X_train, X_val = (
        (split.X_train, split.X_val) if terms == problem.columns else problem.values(terms)
    )
    return [term.label for term in terms], X_train, X_val


def weights(model: Model) -> bytes:
    """In the data's own units, and as the method saw them if it saw scaled features."""
    columns = {"weight": model.weights}
    if model.scaling != "raw":
        scaled = cached.scaling(model.problem, model.scaling).from_original(model.weights)
        columns[f"weight of the {model.scaling} feature"] = scaled
    names = ["bias", *(column.label for column in model.problem.columns)]
    rows = zip(map(cell, names), np.column_stack(list(columns.values())).tolist(), strict=True)
    lines = [",".join(["name", *columns]), *(",".join([n, *map(repr, row)]) for n, row in rows)]
    return _encoded("\n".join(lines) + "\n")


def predictions(model: Model) -> bytes:
    problem, split = model.problem, model.problem.split
    labels, target = problem.dataset.row_labels, problem.dataset.target.label
    names, train, validation = inputs(problem)
    heading = f"{labels.heading} (label)" if labels.heading in [*names, target] else labels.heading
    file = io.BytesIO()
    for use, rows, shown, X, y in (
        ("training", problem.train_rows, train, split.X_train, split.y_train),
        ("validation", problem.val_rows, validation, split.X_val, split.y_val),
    ):
        y_hat = model.predict(X)
        write_rows(file, shown, y, y_hat, y - y_hat, starts=partial(_starts, use, labels, rows))
    header = ",".join(map(cell, ["used for", heading, *names, target, "prediction", "residual"]))
    return _encoded(f"{header}\n", file.getvalue())


def _starts(use: str, labels: RowLabels, rows: IntVector, block: slice) -> list[str]:
    texts = labels.texts(rows[block])
    # Dates and line numbers are not users' text.
    return [
        f"{use},{text},"
        for text in (texts if labels.values.dtype.kind in "Miu" else map(cell, texts))
    ]


def written(sheet: Sheet) -> bytes:
    file = io.BytesIO()
    write_header(file, sheet.header)
    for block in sheet.blocks():
        write_rows(file, block)
    return file.getvalue()
