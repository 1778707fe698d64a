"""Which columns add nothing to those before them, and what each of those is made of."""

from dataclasses import dataclass

import numpy as np

from .arrays import IntVector, Matrix, Vector, lengths, row_blocks
from .basis import Basis
from .summary import Summary
from .triangles import invert_triangle, solve_triangle

# Centring hides how large a column once was, and so how coarsely it was rounded: kelvin, once
# standardised, differs from celsius in the 13th digit. Less than this share of a column is noise.
NOISE_SHARE = 1e-11


@dataclass(frozen=True)
class KeptColumns:
    """The r columns of a summary's R that each bring something new: R[:, kept] = Qᵀ T.

    The rows of `Q` (r, m) are orthonormal directions, and T (r, r) is an upper `triangle`, so the
    first k directions span the first k kept columns. Q is None if R's own first r rows serve.
    `W` is the inverse of Tᵀ. It shows how far rounding can move each weight.
    """

    R: Matrix
    kept: IntVector
    Q: Matrix | None
    triangle: Matrix
    W: Matrix

    @property
    def n_columns(self) -> int:
        return int(self.R.shape[1])

    def fit(self, targets: Matrix, counts: IntVector | None = None) -> Matrix:
        """The best fit to a target (m,), or to each row of a stack, as amounts of the directions.

        With `counts`, row i may use only the first counts[i] columns.
        """
        amounts = targets[..., : len(self.kept)] if self.Q is None else targets @ self.Q.T
        return amounts if counts is None else amounts * (self.kept < counts[:, None])

    def predictions(self, fit: Matrix) -> Matrix:
        """A fit as a value for each of R's rows, or for the first r if there is no Q."""
        return fit if self.Q is None else fit @ self.Q

    def solve(self, fit: Matrix) -> Matrix:
        """The weights (r,) of the kept columns that make a fit, or a row for each row of fits."""
        return solve_triangle(self.triangle, fit.T).T

    def spread_out(self, kept_weights: Matrix) -> Matrix:
        """The same weights for all p columns, with 0 for those that are not kept."""
        weights = np.zeros((*kept_weights.shape[:-1], self.n_columns))
        weights[..., self.kept] = kept_weights
        return weights


@dataclass(frozen=True)
class Dependence(KeptColumns):
    """The `others` are constant or redundant: R[:, others] = R[:, kept] @ `recipes` (r, p - r).

    No column draws on a later one.
    """

    others: IntVector
    recipes: Matrix


def noise_level(
    spread: Vector, rounding: Vector | float, recipe: Matrix, of_members: Vector
) -> Vector:
    """The most that rounding can leave of a column, once `recipe` of the members is taken off."""
    return NOISE_SHARE * spread + rounding + np.abs(recipe) @ of_members


def find_dependence(summary: Summary) -> Dependence:
    """Go through the columns in order, keeping each that is more than noise from those before."""
    columns = _leading_columns(summary) or _columns_one_by_one(summary)
    is_other = np.ones(columns.n_columns, dtype=bool)
    is_other[columns.kept] = False
    (others,) = is_other.nonzero()
    recipes = np.empty((len(columns.kept), len(others)))
    for run in row_blocks(len(others), len(summary.z) + 1):
        recipes[:, run] = _recipes_for(others[run], columns, summary).T
    return Dependence(**vars(columns), others=others, recipes=recipes)


def _leading_columns(summary: Summary) -> KeptColumns | None:
    """The usual case at one stroke: the first columns, as many as have room, are independent.

    R is a triangle already, so its own rows are their directions.
    """
    rank = min(summary.R.shape)
    T, spread, rounding = summary.R[:rank, :rank], summary.spread[:rank], summary.rounding[:rank]
    new_parts = np.abs(T.diagonal())
    if not (new_parts > NOISE_SHARE * spread).all():
        return None
    with np.errstate(all="ignore"):
        W = invert_triangle(T).T
        for run in row_blocks(rank, rank + 1):
            # Row j of W, scaled to end in 1, is column j less the recipe that comes nearest to it.
            noise = noise_level(spread[run], 0, W[run] * new_parts[run, None], rounding)
            if not (new_parts[run] > noise).all():
                return None
    return KeptColumns(summary.R, np.arange(rank), None, T, W)


def _columns_one_by_one(summary: Summary) -> KeptColumns:
    R, spread, rounding = summary.R, summary.spread, summary.rounding
    basis = Basis(len(R), min(R.shape))
    kept = np.zeros(0, dtype=np.intp)
    for j in np.flatnonzero(spread):
        if basis.is_full:
            break
        amounts, rest, length = basis.split(R[:, j].copy())
        recipe = solve_triangle(basis.triangle, amounts)
        if length > noise_level(spread[j], rounding[j], recipe, rounding[kept]):
            basis.add(amounts, rest, length)
            kept = np.append(kept, j)
    return KeptColumns(R, kept, basis.Q, basis.triangle, invert_triangle(basis.triangle).T)


def _recipes_for(others: IntVector, columns: KeptColumns, summary: Summary) -> Matrix:
    """The recipes (k, r) of these columns, without the ingredients that rounding alone puts there.

    Left in, they would name the wrong columns, and a trace of a tiny column in the recipe of a
    huge one would throw the shortest weights far off.
    """
    R, rounding, kept = summary.R, summary.rounding, columns.kept
    wanted = R[:, others].T
    recipes = columns.solve(columns.fit(wanted, counts=others))
    # What a recipe fails to make shows, to within a factor of ten, how noisy its column really is.
    made = columns.predictions(recipes @ columns.triangle.T)
    missed = lengths(made - wanted) * recipes.any(axis=1)
    noise = 10 * missed + rounding[others] + np.abs(recipes) @ rounding[kept]
    # Noise can move an amount by up to its own length times that of the ingredient's column of W.
    is_needed = np.abs(recipes) > np.outer(noise, lengths(columns.W.T))
    for i in np.flatnonzero((~is_needed & (recipes != 0)).any(axis=1)):
        needed = np.flatnonzero(is_needed[i])
        ingredients, amounts = R[:, kept[needed]], recipes[i, needed]
        if np.linalg.norm(ingredients @ amounts - wanted[i]) > rounding[others[i]]:
            scale = summary.spread[kept[needed]]
            amounts = np.linalg.lstsq(ingredients / scale, wanted[i])[0] / scale
        if np.linalg.norm(ingredients @ amounts - wanted[i]) <= noise[i]:
            recipes[i] = 0
            recipes[i, needed] = amounts
    return recipes
