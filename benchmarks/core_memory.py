"""The core's peak memory beyond its result, as a multiple of the input's.

python -m benchmarks.core_memory
"""

import tracemalloc
from collections.abc import Callable

import linreg_core as core
from benchmarks.timing import print_table

TALL = ((17_000, 50), (1_000_000, 20), (20_000, 500), (3_000, 1_000), (1_500, 1_000))
SQUARE_AND_WIDE = ((1_000, 1_000), (500, 1_000), (200, 2_000), (50, 5_000), (100, 99))
JOBS: dict[str, Callable[[core.Split], object]] = {
    "Least squares": lambda s: core.least_squares(s.X_train, s.y_train),
    "Descent": lambda s: core.GradientDescentRegressor(1e-4, 1000).fit(s.X_train, s.y_train),
    "Lasso path": lambda s: core.lasso_path(s.X_train, s.y_train),
    "Cross-validation": lambda s: core.cross_validate_lasso(s.X_train, s.y_train),
    "Sweep": core.score_vs_features,
    "Lasso sweep": lambda s: core.score_vs_features(s, alpha=0.05),
}


def peak_multiple(job: str, n_rows: int, n_features: int) -> float:
    """A sweep's input includes as many validation rows as training rows."""
    n_val = n_rows if job.lower().endswith("sweep") else 0
    split = core.make_linear_data(n_rows, n_val, n_features, 0.2, seed=7, n_useful=20)
    tracemalloc.start()
    result = JOBS[job](split)
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    del result
    return (peak - kept) / (split.X_train.nbytes + split.X_val.nbytes)


if __name__ == "__main__":
    rows = (
        [f"{n:,} × {p:,}", *(f"{peak_multiple(job, n, p):.2f}×" for job in JOBS)]
        for n, p in TALL + SQUARE_AND_WIDE
    )
    print_table(["Rows × features", *JOBS], rows)
