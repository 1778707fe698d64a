"""p-values and 95% intervals. SciPy is slow to import, so that waits until one is needed."""

import math

import numpy as np
from numpy.typing import ArrayLike
lazy from scipy import special

from linreg_core import Inference, Vector


def t_df(inference: Inference) -> float:
    """Stated uncertainties are known and not estimated, which makes t normal."""
    return math.inf if inference.has_stated_errors else inference.df or math.nan


def critical_t(inference: Inference) -> float:
    """The number of standard errors to either side that a 95% interval reaches."""
    return float(special.stdtrit(t_df(inference), 0.975))


def beyond_t(t: Vector | float, df: float) -> Vector:
    """The chance of a t at least this far from zero, on either side."""
    return np.asarray(2 * special.stdtr(df, -np.abs(t)))


def beyond_f(f: float, numerator_df: int, denominator_df: int) -> float:
    return float(special.fdtrc(numerator_df, denominator_df, f))


def beyond_chi2(chi2: float, df: int) -> float:
    return float(special.chdtrc(df, chi2))


def normal_quantiles(shares: ArrayLike) -> Vector:
    return np.asarray(special.ndtri(shares))
