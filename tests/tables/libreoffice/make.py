"""Has LibreOffice save the workbooks in this folder. They were saved by version 7.4.

Run it with `soffice` on PATH. The data is made up. The formula has no result until LibreOffice
computes one.
"""

import datetime as dt
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from openpyxl import Workbook

FORMATS = ["DD/MM/YYYY", "YYYY-MM-DD HH:MM", "[HH]:MM:SS", "0.0%", "General", "#,##0.00", "General"]
RUNS = [
    (dt.date(2024, 2, 28), dt.timedelta(minutes=45, seconds=30), 0.125, 1.234, "kept"),
    (dt.date(2024, 2, 29), dt.timedelta(hours=2), 0.5, 20, "kept"),
    (dt.date(2024, 3, 1), dt.timedelta(hours=5), 0.07, 3.5, "filtered"),
    (dt.date(2024, 3, 4), dt.timedelta(hours=26, minutes=15), 1.1, 4000, "kept"),
]


def workbook():
    book = Workbook()
    sheet = book.active
    sheet.append(["day", "start", "duration", "share", "mass", "product", "status"])
    for line, (day, duration, share, mass, status) in enumerate(RUNS, start=2):
        start = dt.datetime.combine(day, dt.time(9, 30))
        sheet.append([day, start, duration, share, mass, f"=D{line}*E{line}", status])
        for cell, number_format in zip(sheet[line], FORMATS, strict=True):
            cell.number_format = number_format
        sheet.row_dimensions[line].hidden = status == "filtered"
    sheet.auto_filter.ref = sheet.dimensions
    sheet.auto_filter.add_filter_column(6, ["kept"])
    return book


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        workbook().save(source := Path(folder) / "runs.xlsx")
        office = ["soffice", "--headless", f"-env:UserInstallation={Path(folder).as_uri()}"]
        for kind in "xlsx", "xls", "ods":
            target = ["--convert-to", kind, "--outdir", Path(__file__).parent]
            subprocess.run([*office, *target, source], check=True)
