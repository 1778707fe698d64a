"""The core's peak memory beyond its result, which must not grow with the rows.

python -m benchmarks.core_memory
"""

import tracemalloc
from collections.abc import Callable

import linreg_core as core
from benchmarks.timing import print_table

SHAPES = ((17_000, 50), (170_000, 50), (1_000_000, 20), (20_000, 500), (1_000, 1_000), (200, 2_000))
JOBS: dict[str, Callable[[core.Split], object]] = {
    "Least squares": lambda s: core.least_squares(s.X_train, s.y_train),
    "Descent": lambda s: core.GradientDescentRegressor(1e-4, 1000).fit(s.X_train, s.y_train),
    "Lasso path": lambda s: core.lasso_path(s.X_train, s.y_train),
    "Cross-validation": lambda s: core.cross_validate_lasso(s.X_train, s.y_train),
    "Sweep": core.score_vs_features,
    "Lasso sweep": lambda s: core.score_vs_features(s, alpha=0.05),
}


def working_bytes(job: str, n_rows: int, n_features: int, is_awkward: bool = False) -> int:
    """An awkward table has a column far from zero that nearly repeats another."""
    split = core.make_linear_data(n_rows, n_rows, n_features, 0.2, seed=7, n_useful=20)
    if is_awkward:
        split.X_train[:, 0] = 1e6 + split.X_train[:, 1] + 1e-4 * split.X_train[:, 0]
    tracemalloc.start()
    result = JOBS[job](split)
    kept, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    del result
    return peak - kept


if __name__ == "__main__":
    rows = (
        [f"{n:,} × {p:,}", *(f"{working_bytes(job, n, p) / 1e6:.1f} MB" for job in JOBS)]
        for n, p in SHAPES
    )
    print_table(["Rows × features", *JOBS], rows)
