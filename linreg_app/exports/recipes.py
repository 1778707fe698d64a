"""The functions that exported scripts are made of.

Their source is copied into the script, so each may use only numpy and the others here. They are
written to be read, and tests hold their results equal to those of the solvers behind the pages.
"""

import numpy as np

from linreg_core import Matrix, Vector


def mean_and_spread(X: Matrix) -> tuple[Vector, Vector]:
    """Each column's mean and standard deviation. A column that does not vary gets a spread of 1."""
    offsets = X - X[0]  # Large, close values such as timestamps keep their digits this way.
    mean, spread = X[0] + offsets.mean(axis=0), offsets.std(axis=0)
    return mean, np.where(spread > np.spacing(np.abs(mean)), spread, 1.0)


def least_squares(X: Matrix, y: Vector) -> Vector:
    """The bias and weights with the least loss: w = (XᵀX)⁻¹Xᵀy, found without the inverse."""
    mean, spread = mean_and_spread(X)
    weights = np.linalg.lstsq((X - mean) / spread, y - y.mean(), rcond=1e-15)[0] / spread
    return np.append(y.mean() - mean @ weights, weights)


def shortest_least_squares(X: Matrix, y: Vector) -> Vector:
    """The bias and weights with the least loss. XᵀX has no inverse here, so many weights do
    equally well, and these are the shortest."""
    mean, spread = mean_and_spread(X)
    Z = (X - mean) / spread
    U, lengths, axes = np.linalg.svd(Z - Z.mean(axis=0), full_matrices=len(X) < X.shape[1])
    rounding = 1e-11 + np.max(np.spacing(np.abs(mean)) / spread)
    rank = np.count_nonzero(lengths > rounding * np.sqrt(len(X)))
    weights = ((y - y.mean()) @ U[:, :rank] / lengths[:rank]) @ axes[:rank] / spread

    # Moving along the other axes changes no prediction, so take off whatever lies along them.
    idle = (np.where(np.abs(axes[rank:]) > rounding, axes[rank:], 0) / spread).T
    idle = idle / np.linalg.norm(idle, axis=0)
    weights -= idle @ np.linalg.lstsq(idle, weights * idle.any(axis=1), rcond=1e-15)[0]
    return np.append(y.mean() - mean @ weights, weights)


def lasso(X: Matrix, y: Vector, alpha: float) -> Vector:
    """The bias and weights that minimise ‖y - Xw - b‖² / 2N + alpha ‖w‖₁.

    A huge penalty makes every weight zero. As the penalty a falls, the weights in use follow the
    straight line w = fit - a · shrink, until one reaches zero or another feature joins.
    """
    mean, spread = mean_and_spread(X)
    # This triangle has few rows, and ‖z - R w‖² is the loss of all the real ones.
    triangle = np.linalg.qr(np.column_stack([X - mean, y - y.mean()]), "r") / np.sqrt(len(y))
    R, z = triangle[:, :-1], triangle[:, -1]
    signs, weights = np.zeros(X.shape[1]), np.zeros(X.shape[1])
    for _ in range(100 * len(signs)):
        used = signs != 0
        Q, T = np.linalg.qr(R[:, used])
        lean = np.linalg.solve(T.T, signs[used])
        fit, shrink = np.linalg.solve(T, np.column_stack([z @ Q, lean])).T

        # A feature joins when its pull on the residuals, pull + a · drift, grows to ±a.
        new_part = R - Q @ (Q.T @ R)
        pull, drift = (z - Q @ (z @ Q)) @ new_part, (Q @ lean) @ R
        can_join = np.linalg.norm(new_part, axis=0) > 1e-11 * spread
        can_join &= np.abs(pull) > 4e-15 * spread * np.linalg.norm(z)
        switch_at = can_join * np.abs(pull) / np.maximum(1 - np.sign(pull) * drift, 1e-15)
        switch_at[used] = np.divide(fit, shrink, where=signs[used] * fit < 0, out=0 * fit)

        first = np.argmax(switch_at >= (1 - 1e-9) * switch_at.max())
        if switch_at[first] <= alpha:
            weights[used] = fit - alpha * shrink
            return np.append(y.mean() - mean @ weights, weights)
        signs[first] = 0 if used[first] else np.sign(pull[first])
    raise ArithmeticError("The features keep switching in and out.")


def scores(weights: Vector, X: Matrix, y: Vector) -> tuple[float, float, float]:
    """The loss (the mean squared error), the RMSE and R². The bias is weights[0]."""
    loss = np.mean((y - weights[0] - X @ weights[1:]) ** 2)
    return loss, np.sqrt(loss), 1 - loss / np.var(y) if np.ptp(y) else np.nan
