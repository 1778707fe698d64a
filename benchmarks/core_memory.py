"""The core's peak memory beyond its result, as a multiple of the input's.

python -m benchmarks.core_memory
"""

import tracemalloc
from collections.abc import Callable

import linreg_core as core
from benchmarks.timing import print_table

SHAPES = ((17_000, 50), (1_000_000, 20), (20_000, 500), (3_000, 1_000), (100, 99), (200, 2_000))
JOBS: dict[str, Callable[[core.Matrix, core.Vector], object]] = {
    "Least squares": core.least_squares,
    "Descent": lambda X, y: core.GradientDescentRegressor(1e-4, 1000).fit(X, y),
    "Lasso path": core.lasso_path,
    "Cross-validation": core.cross_validate_lasso,
}


def multiples(n_rows: int, n_features: int) -> list[str]:
    split = core.make_linear_data(n_rows, 0, n_features, 0.2, seed=7, n_useful=20)
    cells = []
    for job in JOBS.values():
        tracemalloc.start()
        result = job(split.X_train, split.y_train)
        kept, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        del result
        cells.append(f"{(peak - kept) / split.X_train.nbytes:.2f}×")
    return [f"{n_rows:,} × {n_features:,}", *cells]


if __name__ == "__main__":
    print_table(["Rows × features", *JOBS], (multiples(*shape) for shape in SHAPES))
