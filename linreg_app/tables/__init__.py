"""Bytes, as people save them, to a typed table and a note of each decision."""

from linreg_app.tables.limits import TableError
from linreg_app.tables.reader import read_table
from linreg_app.tables.table import ColumnInfo, Decision, Table

__all__ = ["ColumnInfo", "Decision", "Table", "TableError", "read_table"]
