"""Data whose true weights are known."""

import numpy as np

from .arrays import check_count, check_not_negative
from .validation import Split


def make_linear_data(
    n_train: int,
    n_val: int,
    n_features: int,
    noise: float,
    seed: int,
    n_useful: int | None = None,
) -> Split:
    """y = X w + b + ε, with X uniform on [0, 1), w and b uniform on [0.2, 1.2), ε ~ N(0, noise²).

    With `n_useful`, only the first that many features have a weight other than zero.
    """
    check_count(n_train, "n_train", least=1)
    check_count(n_val, "n_val", least=0)
    check_count(n_features, "n_features", least=1)
    check_not_negative(noise, "noise")
    check_count(seed, "seed", least=0)

    random = np.random.default_rng(seed)
    # The truth is drawn first, so that asking for more rows does not change it.
    bias = random.uniform(0.2, 1.2)
    weights = random.uniform(0.2, 1.2, n_features)
    if n_useful is not None:
        check_count(n_useful, "n_useful", least=0)
        weights[n_useful:] = 0

    X_train = random.random((n_train, n_features))
    y_train = X_train @ weights + bias + noise * random.standard_normal(n_train)
    X_val = random.random((n_val, n_features))
    y_val = X_val @ weights + bias + noise * random.standard_normal(n_val)
    return Split(X_train, y_train, X_val, y_val, weights, bias)
