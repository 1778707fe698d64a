"""Two ways to make real data easier to overfit: fewer training rows, and more features."""

from dataclasses import replace
from itertools import islice

import numpy as np

from linreg_app.datasets import cached
from linreg_app.datasets.problem import Problem, pose_rows
from linreg_app.datasets.terms import Product
from linreg_app.lessons.overfitting.results import obstacle

MOST_PRODUCTS = 200
# Products may double the size of the table, and add this many cells besides.
SPARE_CELLS = 150_000
# A product outside this range of sizes could not be squared.
SMALLEST_PRODUCT, LARGEST_PRODUCT = 1e-90, 1e90


@cached.cached
def with_fewer_rows(problem: Problem, n_rows: int) -> Problem:
    """A random part of the training rows, which holds every smaller part. Validation is as it was.

    If nothing varies over so few rows, it takes twice as many.
    """
    if n_rows >= len(problem.train_rows):
        return problem
    order = np.random.default_rng(0).permutation(len(problem.train_rows))
    rows = problem.train_rows[np.sort(order[:n_rows])]
    fewer = pose_rows(problem.dataset, problem.holdout, rows, problem.val_rows)
    fewer = replace(fewer, key=(problem.key, "training rows", n_rows))
    return with_fewer_rows(problem, 2 * n_rows) if obstacle(fewer) else fewer


@cached.cached
def with_products(problem: Problem) -> Problem:
    """The columns, then the products of pairs of them that vary. Early columns are paired first."""
    columns, present = problem.columns, set(problem.columns)
    pairs = (
        Product(left, right)
        for at, right in enumerate(columns)
        for left in columns[:at]
        # Two levels of one category are never both 1.
        if set(left.features).isdisjoint(right.features)
        and present.isdisjoint([Product(left, right), Product(right, left)])
    )
    products = list(islice(pairs, most_products(problem)))
    X_train, X_val = problem.values(products)
    sizes = np.maximum(np.abs(X_train).max(axis=0), np.abs(X_val).max(axis=0))
    is_kept = (np.ptp(X_train, axis=0) > SMALLEST_PRODUCT) & (sizes < LARGEST_PRODUCT)
    kept = [products[at] for at in np.flatnonzero(is_kept)]
    return problem.with_columns([*columns, *kept]) if kept else problem


def most_products(problem: Problem) -> int:
    n_rows = len(problem.train_rows) + len(problem.val_rows)
    return min(MOST_PRODUCTS, len(problem.columns) + SPARE_CELLS // n_rows)
