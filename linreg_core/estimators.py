"""The solvers behind scikit-learn's interface, without importing scikit-learn."""

import inspect
import sys
import warnings
from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Matrix, Vector, as_alphas, as_matrix, as_numbers, as_rows, check_count
from .descent import Optimizer, starting_weights, train, updates_per_epoch
from .lasso import find_knots, lasso_knots
from .least_squares import least_squares
from .leave_one_out import ridge_leave_one_out
from .model import LinearFit, r2_score
from .ridge import ridge_svd
from .validation import FactoredFolds, best_alpha, search_lasso


class LinearEstimator(ABC):
    """ŷ = intercept_ + X · coef_. A subclass stores its settings and says how to solve."""

    @abstractmethod
    def _solve(self, X: Matrix, y: Vector) -> LinearFit: ...

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        """Learn from features X (N, p), with no column of ones, and a target y (N,)."""
        features, target = as_rows(X, self._as_target(y))
        if features.shape[1] == 0:
            raise ValueError(
                f"X has 0 feature(s) (shape={features.shape}) while a minimum of 1 is required."
            )
        fit = self._solve(features, target)
        self.intercept_, self.coef_ = fit.bias, fit.weights
        self.n_features_in_ = features.shape[1]
        vars(self).pop("feature_names_in_", None)
        if names := _column_names(X):
            self.feature_names_in_ = np.array(names, dtype=object)
        return self

    def predict(self, X: ArrayLike) -> Vector:
        name = type(self).__name__
        if not hasattr(self, "coef_"):
            error = _sklearn_class("NotFittedError", ValueError)
            raise error(f"This {name} is not fitted yet. Call fit first.")
        names, expected = _column_names(X), list(getattr(self, "feature_names_in_", []))
        if names and expected and names != expected:
            raise ValueError(f"X has the columns {names}, but {name} was fitted on {expected}.")
        X = as_matrix(X)
        if X.shape[1] != self.n_features_in_:
            raise ValueError(
                f"X has {X.shape[1]} features, but {name} is expecting "
                f"{self.n_features_in_} features as input."
            )
        return self.intercept_ + X @ self.coef_

    def score(self, X: ArrayLike, y: ArrayLike) -> float:
        """R² of the predictions for these rows."""
        return r2_score(self._as_target(y), self.predict(X))

    def _as_target(self, y: ArrayLike | None) -> Vector:
        if y is None:
            name = type(self).__name__
            raise ValueError(f"{name} requires y to be passed, but the target y is None.")
        y = as_numbers(y, "y")
        if y.shape[1:] == (1,):
            message = "A column-vector y was passed when a 1d array was expected."
            warnings.warn(message, _sklearn_class("DataConversionWarning", UserWarning), 3)
            return y[:, 0]
        return y

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        if unknown := params.keys() - self.get_params().keys():
            raise ValueError(f"{type(self).__name__} has no setting {sorted(unknown)}.")
        vars(self).update(params)
        return self

    def __repr__(self) -> str:
        settings = ", ".join(f"{name}={value!r}" for name, value in self.get_params().items())
        return f"{type(self).__name__}({settings})"

    def __sklearn_tags__(self) -> Any:
        # Only scikit-learn calls this, so by then it is loaded anyway.
        from sklearn.utils import RegressorTags, Tags, TargetTags

        return Tags("regressor", TargetTags(required=True), regressor_tags=RegressorTags())


def _column_names(X: object) -> list[str]:
    """The names of a DataFrame's columns, or none for a plain array."""
    names = list(getattr(X, "columns", []))
    return names if all(isinstance(name, str) for name in names) else []


def _sklearn_class(name: str, parent: type) -> Any:
    """scikit-learn's own exception if the program uses scikit-learn, or else its parent class."""
    return getattr(sys.modules.get("sklearn.exceptions"), name, parent)


class LinearRegression(LinearEstimator):
    """Exact least squares. `rank_`, `constant_` and `redundant_` describe the columns."""

    def __init__(self, fit_intercept: bool = True) -> None:
        self.fit_intercept = fit_intercept

    def _solve(self, X: Matrix, y: Vector) -> LinearFit:
        fit = least_squares(X, y, self.fit_intercept)
        self.rank_, self.constant_, self.redundant_ = fit.rank, fit.constant, fit.redundant
        return fit


class GradientDescentRegressor(LinearEstimator):
    """Gradient descent on the mean squared error. `trace_` holds every epoch."""

    def __init__(
        self,
        learning_rate: float = 0.01,
        epochs: int = 50,
        random_state: int | None = 1,
        batch_size: int | None = None,
        shuffle: bool = True,
        momentum: float = 0.0,
        optimizer: Optimizer = "sgd",
    ) -> None:
        self.learning_rate = learning_rate
        self.epochs = epochs
        self.random_state = random_state
        self.batch_size = batch_size
        self.shuffle = shuffle
        self.momentum = momentum
        self.optimizer = optimizer

    def _solve(self, X: Matrix, y: Vector) -> LinearFit:
        start = starting_weights(X.shape[1], self.random_state)
        check_count(self.epochs, "epochs", least=0)
        epoch_ends = np.arange(self.epochs + 1) * updates_per_epoch(len(y), self.batch_size)
        self.trace_ = train(
            X,
            y,
            self.learning_rate,
            self.epochs,
            start,
            batch_size=self.batch_size,
            shuffle=self.shuffle,
            momentum=self.momentum,
            optimizer=self.optimizer,
            seed=self.random_state,
            keep=epoch_ends,
        )
        last = self.trace_.weights[-1]
        return LinearFit(float(last[0]), last[1:].copy())


class Lasso(LinearEstimator):
    """The exact minimum of ‖y - Xw - b‖² / 2N + alpha ‖w‖₁."""

    def __init__(self, alpha: float = 1.0) -> None:
        self.alpha = alpha

    def _solve(self, X: Matrix, y: Vector) -> LinearFit:
        return lasso_knots(X, y, self.alpha).at(self.alpha)


class LassoCV(LinearEstimator):
    """The Lasso at `alpha_`, the one of `alphas_` with the least of the held-out `losses_`."""

    def __init__(self, cv: int = 5, alphas: ArrayLike | None = None) -> None:
        self.cv = cv
        self.alphas = alphas

    def _solve(self, X: Matrix, y: Vector) -> LinearFit:
        folds = FactoredFolds(X, y, self.cv)
        search = search_lasso(folds, self.alphas)
        self.alpha_, self.alphas_, self.losses_ = search.alpha, search.alphas, search.losses
        return find_knots(folds.whole, search.alpha).at(search.alpha)


class Ridge(LinearEstimator):
    """The exact minimum of ‖y - Xw - b‖² + alpha ‖w‖²."""

    def __init__(self, alpha: float = 1.0) -> None:
        self.alpha = alpha

    def _solve(self, X: Matrix, y: Vector) -> LinearFit:
        return ridge_svd(X, y).at(self.alpha)


class RidgeCV(LinearEstimator):
    """Ridge at `alpha_`, the one of `alphas_` with the least of the leave-one-out `losses_`."""

    def __init__(self, alphas: ArrayLike | None = None) -> None:
        self.alphas = alphas

    def _solve(self, X: Matrix, y: Vector) -> LinearFit:
        svd = ridge_svd(X, y)
        self.alphas_ = svd.default_alphas if self.alphas is None else as_alphas(self.alphas)
        self.losses_ = ridge_leave_one_out(X, y, svd, self.alphas_)
        self.alpha_ = best_alpha(self.alphas_, self.losses_)
        return svd.at(self.alpha_)
