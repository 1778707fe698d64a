"""The memory that reading a workbook may take."""

import subprocess
import sys

import pytest

from linreg_app.tables import read_table
from tests.browser.driver import ROOT
from tests.tables.workbooks import xlsx

# In a process of its own, whose only child is the converter.
READ_AND_MEASURE = """
import resource, sys
from linreg_app.tables import TableError, read_table
try:
    read_table(sys.stdin.buffer.read(), "a.xlsx")
except TableError as error:
    print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, error)
"""


def with_a_cell_at(row, column):
    rows = [["x", "y"], [1, 2.5], [2, 3.5], [4, 7.125]]
    return xlsx({"S": rows}, lambda book: book["S"].cell(row, column, "note"))


@pytest.mark.skipif(sys.platform != "linux", reason="the measurement is in Linux's units")
def test_a_small_file_with_a_stray_far_cell_is_refused_before_it_takes_much_memory():
    # The rectangle up to this cell would take 1.6 GB.
    content, command = with_a_cell_at(1_000_000, 50), [sys.executable, "-c", READ_AND_MEASURE]
    done = subprocess.run(command, input=content, cwd=ROOT, capture_output=True, check=True)
    kilobytes, message = done.stdout.decode().split(maxsplit=1)
    assert "stray cell" in message
    assert int(kilobytes) < 500_000


def test_a_stray_cell_at_a_moderate_distance_leaves_the_table_readable():
    frame = read_table(with_a_cell_at(20_000, 26), "a.xlsx").frame
    assert frame["y"].dropna().tolist() == [2.5, 3.5, 7.125]
