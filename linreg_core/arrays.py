"""The array types of the core, and the checks that every input passes."""

import math
from collections.abc import Iterator
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike, NDArray

type Matrix = NDArray[np.float64]
type Vector = NDArray[np.float64]
type IntVector = NDArray[np.intp]

EPS = float(np.finfo(np.float64).eps)
# This many floats stay in the processor's cache while they are worked on.
CACHED_VALUES = 2**15


def as_numbers(values: ArrayLike, name: str) -> Matrix:
    """`values` as finite floats of any shape, without a copy if they are that already."""
    if hasattr(values, "toarray"):
        raise ValueError(f"{name} is a sparse matrix. Pass {name}.toarray() instead.")
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "cmM":
            array = array.astype(np.float64, copy=False)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a regular array of numbers: {error}") from None
    if array.dtype.kind == "c":
        raise ValueError(f"Complex data not supported: {name} must hold real numbers.")
    if array.dtype.kind in "mM":
        raise ValueError(f"{name} holds dates or durations. Turn them into numbers, such as years.")

    # One fast pass: any bad value spoils the sum of squares.
    flat = array.ravel(order="K")
    if not math.isfinite(np.vdot(flat, flat)):
        for test, cause in ((np.isnan, "a missing value (NaN)"), (np.isinf, "an infinite value")):
            is_bad = test(array)
            if is_bad.any():
                where = ", ".join(map(str, np.unravel_index(is_bad.argmax(), is_bad.shape)))
                raise ValueError(f"{name} has {cause} at {name}[{where}].")
    return array


def as_matrix(values: ArrayLike, name: str = "X", n_columns: int | None = None) -> Matrix:
    """A table of finite floats, with `n_columns` columns if that is given."""
    matrix = as_numbers(values, name)
    if matrix.ndim != 2:
        raise ValueError(
            f"{name} must have 2 dimensions (rows, features), but its shape is {matrix.shape}. "
            f"Reshape your data: {name}.reshape(-1, 1) makes a single feature."
        )
    if n_columns is not None and matrix.shape[1] != n_columns:
        raise ValueError(f"{name} has {matrix.shape[1]} features, but {n_columns} are expected.")
    return matrix


def as_vector(values: ArrayLike, name: str = "y", length: int | None = None) -> Vector:
    """A list of finite floats, with `length` entries if that is given."""
    vector = as_numbers(values, name)
    if vector.ndim != 1:
        raise ValueError(f"{name} must have 1 dimension, but its shape is {vector.shape}.")
    if length is not None and len(vector) != length:
        raise ValueError(f"{name} has {len(vector)} values, but {length} are expected.")
    return vector


def as_rows(X: ArrayLike, y: ArrayLike, suffix: str = "") -> tuple[Matrix, Vector]:
    """Features (N, p) and target (N,) with at least one row. `suffix` ends their names."""
    X, y = as_matrix(X, f"X{suffix}"), as_vector(y, f"y{suffix}")
    if len(X) != len(y):
        raise ValueError(f"X{suffix} has {len(X)} rows, but y{suffix} has {len(y)}.")
    if len(y) == 0:
        raise ValueError(f"X{suffix} and y{suffix} have no rows.")
    return X, y


def as_weights(W: ArrayLike, n_features: int) -> Matrix:
    """One set of weights (p + 1,) or a stack of them (k, p + 1), bias first."""
    W = as_numbers(W, "weights")
    if W.ndim not in (1, 2) or W.shape[-1] != n_features + 1:
        raise ValueError(
            f"Expected a bias and {n_features} weights in each row, but the shape is {W.shape}."
        )
    return W


def as_alphas(alphas: ArrayLike) -> Vector:
    alphas = as_vector(alphas, "alphas")
    if len(alphas) == 0 or alphas.min() < 0:
        raise ValueError("alphas must hold at least one alpha, and none below 0.")
    return alphas.copy()


def check_count(value: int, name: str, least: int) -> None:
    if not isinstance(value, Integral) or value < least:
        raise ValueError(f"{name} must be a whole number, {least} or more, but it is {value!r}.")


def check_choice(value: str, name: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {choices}, but it is {value!r}.")


def check_not_negative(value: float, name: str) -> None:
    if not isinstance(value, Real) or not 0 <= float(value) < np.inf:
        raise ValueError(f"{name} must be a finite number, 0 or more, but it is {value!r}.")


def lengths(vectors: Matrix) -> Vector:
    """The Euclidean length of each row."""
    squares: Vector = np.vecdot(vectors, vectors)
    return np.sqrt(squares)


def varies(mean: Vector, spread: Vector) -> NDArray[np.bool_]:
    """Whether each column varies by more than the rounding of its values."""
    return spread > EPS * np.abs(mean)


def row_blocks(n_rows: int, n_columns: int, least: int = 1) -> Iterator[slice]:
    """Runs of rows that fit in the processor's cache, unless that is fewer than `least` rows."""
    size = max(CACHED_VALUES // n_columns, least, 1)
    return (slice(first, min(first + size, n_rows)) for first in range(0, n_rows, size))
