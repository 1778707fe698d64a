"""Reading tables, as ratios within one run: `python -m benchmarks.tables`."""

import gzip
import io
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.timing import best_of, print_table
from linreg_app.tables import TableError, read_table

ROWS, COLUMNS = 100_000, 20
# Arrow's memory is not seen by tracemalloc, so the peak is taken from a process of its own.
PEAK_MEMORY = """
import re, sys
from linreg_app.tables import read_table
def peak():
    return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
read_table(b"x,y\\n1,2\\n", "warm.csv")
before = peak()
read_table(open(sys.argv[1], "rb").read(), "table.csv")
print(peak() - before)
"""


def numbers(n_rows: int, n_columns: int = COLUMNS) -> pd.DataFrame:
    values = np.random.default_rng(0).normal(0, 2000, (n_rows, n_columns)).round(3)
    return pd.DataFrame(values).add_prefix("x")


def clean(n_rows: int, n_columns: int = COLUMNS) -> bytes:
    return numbers(n_rows, n_columns).to_csv(index=False).encode()


def messy(n_rows: int) -> bytes:
    """Windows-1252, a title, units, decimal commas, currency, dates, labels, gaps and a footer."""
    rng = np.random.default_rng(1)
    frame = numbers(n_rows)
    frame = frame.mask(rng.random(frame.shape) < 0.01)
    european = str.maketrans(".,", ",.")
    for name in "x0", "x1", "x2":
        frame[name] = frame[name].map("{:,.2f} €".format, "ignore").str.translate(european)
    frame["x3"] = pd.date_range("2001-01-01", periods=n_rows, freq="h").strftime("%d.%m.%Y %H:%M")
    frame["x4"] = rng.choice(["Köln", "Zürich", "St. Gallen"], n_rows)
    frame["x5"] = frame["x5"].abs().fillna(-9999)
    header, _, body = frame.to_csv(sep=";", decimal=",", na_rep="n/a", index=False).partition("\n")
    text = f"Messwerte 2024\n\n{header}\n{';'.join(['[kg]'] * COLUMNS)}\n{body}\nQuelle: Labor\n"
    return text.replace("\n", "\r\n").encode("cp1252")


def read(content: bytes) -> None:
    with suppress(TableError):
        read_table(content, "table.csv")


def read_with_pandas(content: bytes) -> None:
    pd.read_csv(io.BytesIO(content))


def ratio(content: bytes, other: Callable[[], None]) -> float:
    """The two are timed by turns, so that a busy moment slows both."""
    ours, theirs = np.min(
        [[best_of(partial(read, content), 1), best_of(other, 1)] for _ in range(7)], 0
    )
    return float(ours / theirs)


def peak_memory(content: bytes) -> int:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        path.write_bytes(content)
        return int(subprocess.check_output([sys.executable, "-c", PEAK_MEMORY, path]))


def measurements() -> Iterator[tuple[str, ...]]:
    def row(job: str, against: str, times: float, target: int | None = None) -> tuple[str, ...]:
        return job, against, f"{times:.2f}×", f"at most {target}×" if target else ""

    files = {"Clean": (clean(ROWS), clean(ROWS // 10)), "Messy": (messy(ROWS), messy(ROWS // 10))}
    plain = files["Clean"][0]
    pandas, peer = partial(read_with_pandas, plain), "`pandas.read_csv`, clean 100,000 × 20"
    for (kind, (large, small)), target in zip(files.items(), (3, 10), strict=True):
        assert read_table(large, "table.csv").frame.shape == (ROWS, COLUMNS)
        job = f"{kind} CSV, 100,000 × 20"
        yield row(job, peer, ratio(large, pandas), target)
        yield row(job, "its time for a tenth of the rows", ratio(large, partial(read, small)), 12)
        if sys.platform == "linux":
            growth = peak_memory(large) / peak_memory(small)
            yield row(job, "its peak memory for a tenth of the rows", growth, 12)

    spaced, wide = plain.replace(b",", b"  "), clean(2_000, 1_000)
    yield row("Columns between spaces, 100,000 × 20", peer, ratio(spaced, pandas))
    on_wide = ratio(wide, partial(read_with_pandas, wide))
    yield row("Clean CSV, 2,000 × 1,000", "`pandas.read_csv`, the same file", on_wide)
    yield row("Gzipped CSV, 100,000 × 20", peer, ratio(gzip.compress(plain, 1), pandas))
    yield row("Parquet, 100,000 × 20", peer, ratio(numbers(ROWS).to_parquet(), pandas))
    too_long, too_wide = b"1.5,2.5,3.5\n" * 1_000_001, (b"1.5," * 1_000 + b"1\n") * 10_000
    yield row("Refusing 1,000,001 rows", peer, ratio(too_long, pandas))
    yield row("Refusing 1,001 columns", peer, ratio(too_wide, pandas))


if __name__ == "__main__":
    print_table(["Job", "Against", "Ratio", "Target"], measurements())
