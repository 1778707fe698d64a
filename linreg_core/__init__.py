"""Linear regression in plain numpy: least squares, gradient descent and the Lasso."""

from . import textbook
from .arrays import IntVector, Matrix, Vector
from .descent import Status, Trace, descend, starting_weights
from .estimators import GradientDescentRegressor, Lasso, LassoCV, LinearRegression
from .features import Scaling, fit_scaling, one_hot, polynomial, seasonal
from .inference import Inference, infer
from .lasso import LassoKnots, LassoPath, alpha_max, lasso_knots, lasso_path
from .least_squares import LeastSquaresFit, least_squares
from .model import LinearFit, forward, loss, loss_gradient, r2_score, rmse, with_ones
from .surface import LossSurface, loss_surface, stability_limit
from .sweeps import ScoreBands, ScoreCurve, Sweep, prepare_sweep, score_bands, score_vs_features
from .synthetic import make_linear_data
from .validation import CrossValidation, Split, cross_validate_lasso, split_rows

__all__ = [
    "CrossValidation",
    "GradientDescentRegressor",
    "Inference",
    "IntVector",
    "Lasso",
    "LassoCV",
    "LassoKnots",
    "LassoPath",
    "LeastSquaresFit",
    "LinearFit",
    "LinearRegression",
    "LossSurface",
    "Matrix",
    "Scaling",
    "ScoreBands",
    "ScoreCurve",
    "Split",
    "Status",
    "Sweep",
    "Trace",
    "Vector",
    "alpha_max",
    "cross_validate_lasso",
    "descend",
    "fit_scaling",
    "forward",
    "infer",
    "lasso_knots",
    "lasso_path",
    "least_squares",
    "loss",
    "loss_gradient",
    "loss_surface",
    "make_linear_data",
    "one_hot",
    "polynomial",
    "prepare_sweep",
    "r2_score",
    "rmse",
    "score_bands",
    "score_vs_features",
    "seasonal",
    "split_rows",
    "stability_limit",
    "starting_weights",
    "textbook",
    "with_ones",
]
