"""How large a table may be, and the error for everything that is refused."""

from collections.abc import Iterator
from contextlib import contextmanager

MEGABYTE = 2**20
MAX_BYTES = 50 * MEGABYTE
MAX_UNPACKED_BYTES = 250 * MEGABYTE
MAX_ROWS = 1_000_000
MAX_COLUMNS = 1_000
MAX_CELLS = 20_000_000
# Titles and notes may stand around a table of the largest size, so the table starts within these.
SPARE_LINES = 5_000


class TableError(ValueError):
    """The file or the choice cannot be used. The message names the cause and the next step."""

    sheets: tuple[str, ...] = ()  # Of a workbook, as another of them may hold a table.


@contextmanager
def offering(sheets: tuple[str, ...]) -> Iterator[None]:
    """A refusal inside this block carries the workbook's sheets."""
    try:
        yield
    except TableError as error:
        error.sheets = sheets
        raise


def check_bytes(n_bytes: int, subject: str) -> None:
    if n_bytes > MAX_BYTES:
        raise TableError(
            f"{subject} is larger than {MAX_BYTES // MEGABYTE} MB, which is the limit. "
            "Save the rows and columns that you need as a new file."
        )


def check_size(n_rows: int, n_columns: int, spare_rows: int = 0) -> None:
    if n_rows - spare_rows > MAX_ROWS:
        raise TableError(
            f"The table has more than {MAX_ROWS:,} rows, which is the limit. "
            "Save the rows that you need as a new file."
        )
    if n_columns > MAX_COLUMNS:
        raise TableError(
            f"The table has {n_columns:,} columns, and the limit is {MAX_COLUMNS:,}. "
            "Save the columns that you need as a new file."
        )
    if (n_rows - spare_rows) * n_columns > MAX_CELLS:
        raise TableError(
            f"The table has {n_rows * n_columns:,} cells, and the limit is {MAX_CELLS:,}. "
            "Save fewer rows or columns as a new file."
        )
