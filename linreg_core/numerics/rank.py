"""Numerical rank: which columns are combinations of those before them, up to rounding.

This is a rank-revealing QR that keeps the columns in order, so that the later of two repeats is
the one named, and one factorisation serves every count of leading columns.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..arrays import IntVector, Matrix, Vector, lengths
from .qr import RFactor
from .triangular import solve_triangle
from .updated_qr import UpdatedQR

# Centring hides how large a column once was, and so how coarsely it was rounded: kelvin, once
# standardised, differs from celsius in the 13th digit. Less than this share of a column is noise.
NOISE_SHARE = 1e-11


@dataclass(frozen=True)
class Columns:
    """R (m, p) and `targets` (k, m), reflected so that the r independent columns are a triangle.

    `inverse` (r, r) inverts that `triangle`. The dependent columns are constant or redundant:
    R[:, dependent] = R[:, independent] @ `coefficients`, and none draws on a later column.
    """

    R: Matrix
    targets: Matrix
    independent: IntVector
    dependent: IntVector
    triangle: Matrix
    inverse: Matrix
    coefficients: Matrix

    def projections(self, targets: Matrix, counts: IntVector) -> Matrix:
        """Row i is the part of targets[i] that the first counts[i] columns can make."""
        return targets * (np.arange(len(self.R)) < self.independent.searchsorted(counts)[:, None])

    def back_substitute(self, targets: Matrix) -> Matrix:
        """The basic solution (k, p) for each target: 0 for every dependent column."""
        weights = np.zeros((len(targets), self.R.shape[1]))
        top = targets[:, : len(self.triangle)]
        weights[:, self.independent] = solve_triangle(self.triangle, top.T).T
        return weights


def noise_level(
    factor: RFactor, columns: IntVector | int, coefficients: Matrix, members: IntVector
) -> Vector:
    """The most that rounding can leave of columns, once these amounts of members are taken off."""
    rounding = factor.rounding
    own = NOISE_SHARE * factor.spread[columns] + rounding[columns]
    return own + np.abs(coefficients) @ rounding[members]


def find_rank(factor: RFactor, targets: Matrix | None = None) -> Columns:
    """Keep each column that is more than noise from those before. The default target is z."""
    R, targets = factor.R, factor.z[None, :] if targets is None else targets
    independent = np.arange(min(R.shape))
    triangle = R[: len(independent), : len(independent)]
    inverse = _inverse_if_independent(factor, triangle)
    if inverse is None:
        qr = UpdatedQR(factor, targets)
        for j in np.flatnonzero(factor.spread).tolist():
            coefficients, length = qr.project(j)
            if length and abs(length) > noise_level(factor, j, coefficients, qr.features):
                qr.add(qr.n_active, j, 1.0, coefficients, length)
        R, _, reflected = qr.parts()
        targets, independent = reflected.T, qr.features[: qr.n_active]
        triangle = np.triu(R[: qr.n_active, independent])
        inverse = solve_triangle(triangle, np.eye(len(triangle)))
    dependent = np.delete(np.arange(R.shape[1]), independent)
    coefficients = np.zeros((len(independent), len(dependent)))
    columns = Columns(R, targets, independent, dependent, triangle, inverse, coefficients)
    if coefficients.size:
        coefficients[:] = _coefficients(factor, columns).T
    return columns


def in_row_space(factor: RFactor, columns: Columns, centred: Matrix) -> NDArray[np.bool_]:
    """Whether new rows, less x̄, keep each dependence (k, d). If so, all best fits agree on them."""
    members, made = centred[:, columns.independent], centred[:, columns.dependent]
    noise = noise_level(factor, columns.dependent, columns.coefficients.T, columns.independent)
    # The coefficients are noisy too, which tells more the further out a row is.
    reach = 10 + lengths(members @ columns.inverse)
    return np.abs(made - members @ columns.coefficients) <= np.outer(reach, noise)


@np.errstate(all="ignore")
def _inverse_if_independent(factor: RFactor, triangle: Matrix) -> Matrix | None:
    """The usual case at one stroke: the first columns, as many as have room, are independent."""
    new_parts, leading = np.abs(triangle.diagonal()), np.arange(len(triangle))
    if not (new_parts > NOISE_SHARE * factor.spread[leading]).all():
        return None
    inverse = solve_triangle(triangle, np.eye(len(triangle)))
    # Column j of the inverse, scaled to end in 1, takes from column j what the earlier ones make.
    coefficients = np.triu(inverse * new_parts, 1).T
    is_new = new_parts > noise_level(factor, leading, coefficients, leading)
    return inverse if is_new.all() else None


def _coefficients(factor: RFactor, columns: Columns) -> Matrix:
    """A row for each dependent column, without the members that rounding alone puts there.

    Left in, they would name the wrong columns, and a trace of a tiny column in a huge one would
    throw the minimum-norm weights far off.
    """
    independent, dependent, rounding = columns.independent, columns.dependent, factor.rounding
    members, wanted = columns.R[:, independent], columns.R[:, dependent].T
    top = columns.projections(wanted, dependent)[:, : len(independent)]
    found = solve_triangle(columns.triangle, top.T).T
    # What they fail to make shows, to within a factor of ten, how noisy the column really is.
    missed = lengths(found @ members.T - wanted) * found.any(axis=1)
    noise = 10 * missed + rounding[dependent] + np.abs(found) @ rounding[independent]
    # Noise can move a coefficient by its own length times that of the member's row of the inverse.
    is_needed = np.abs(found) > np.outer(noise, lengths(columns.inverse))
    for i in np.flatnonzero((~is_needed & (found != 0)).any(axis=1)):
        needed, amounts = members[:, is_needed[i]], found[i, is_needed[i]]
        if lengths(needed @ amounts - wanted[i]) > rounding[dependent[i]]:
            scale = lengths(needed.T)
            amounts = np.linalg.lstsq(needed / scale, wanted[i])[0] / scale
        if lengths(needed @ amounts - wanted[i]) <= noise[i]:
            found[i], found[i, is_needed[i]] = 0, amounts
    return found
