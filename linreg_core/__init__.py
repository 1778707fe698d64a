"""Linear regression in plain numpy: least squares and its errors, descent, the Lasso and Ridge.

Read `model.py` and `textbook.py` first, and then `least_squares.py`. Each topic's file opens with
its equation. Throughout, N counts the rows and p the features, (N, p) is an array's shape, and to
centre a column is to subtract its mean. `numerics/` holds what keeps the answers quick and exact.
"""

from . import textbook
from .arrays import IntVector, Matrix, Vector
from .convergence import Status
from .descent import (
    History,
    Optimizer,
    Trace,
    descend,
    starting_weights,
    train,
    training_loop,
    updates_per_epoch,
)
from .estimators import GradientDescentRegressor, Lasso, LassoCV, LinearRegression, Ridge, RidgeCV
from .features import Scaling, fit_scaling, one_hot, polynomial, seasonal
from .inference import Inference, infer
from .lasso import LassoKnots, LassoPath, alpha_max, lasso_knots, lasso_knots_in_steps, lasso_path
from .least_absolute import LeastAbsoluteFit, least_absolute
from .least_squares import LeastSquaresFit, least_squares, least_squares_by_count
from .leave_one_out import leave_one_out, leave_one_out_by_count
from .model import LinearFit, PenaltyPath, forward, loss, loss_gradient, r2_score, rmse, with_ones
from .ridge import RidgePath, RidgeSVD, ridge_path, ridge_svd
from .steps import Steps
from .surface import LossSurface, loss_surface, stability_limit
from .sweeps import (
    Penalty,
    ScoreBands,
    ScoreCurve,
    Sweep,
    prepare_sweep,
    score_bands,
    score_vs_features,
)
from .synthetic import make_linear_data
from .validation import (
    CountValidation,
    CrossValidation,
    Fold,
    Split,
    cross_validate_by_count,
    cross_validate_lasso,
    cross_validate_ridge,
    folds,
    split_rows,
)

__all__ = [
    "CountValidation",
    "CrossValidation",
    "Fold",
    "GradientDescentRegressor",
    "History",
    "Inference",
    "IntVector",
    "Lasso",
    "LassoCV",
    "LassoKnots",
    "LassoPath",
    "LeastAbsoluteFit",
    "LeastSquaresFit",
    "LinearFit",
    "LinearRegression",
    "LossSurface",
    "Matrix",
    "Optimizer",
    "Penalty",
    "PenaltyPath",
    "Ridge",
    "RidgeCV",
    "RidgePath",
    "RidgeSVD",
    "Scaling",
    "ScoreBands",
    "ScoreCurve",
    "Split",
    "Status",
    "Steps",
    "Sweep",
    "Trace",
    "Vector",
    "alpha_max",
    "cross_validate_by_count",
    "cross_validate_lasso",
    "cross_validate_ridge",
    "descend",
    "fit_scaling",
    "folds",
    "forward",
    "infer",
    "lasso_knots",
    "lasso_knots_in_steps",
    "lasso_path",
    "least_absolute",
    "least_squares",
    "least_squares_by_count",
    "leave_one_out",
    "leave_one_out_by_count",
    "loss",
    "loss_gradient",
    "loss_surface",
    "make_linear_data",
    "one_hot",
    "polynomial",
    "prepare_sweep",
    "r2_score",
    "ridge_path",
    "ridge_svd",
    "rmse",
    "score_bands",
    "score_vs_features",
    "seasonal",
    "split_rows",
    "stability_limit",
    "starting_weights",
    "textbook",
    "train",
    "training_loop",
    "updates_per_epoch",
    "with_ones",
]
