"""Which columns add nothing to those before them, and how to share the weights among them."""

from dataclasses import dataclass

import numpy as np

from .arrays import IntVector, Matrix, Vector, lengths
from .basis import Basis, invert_triangle, span
from .summary import Summary

# Centring hides how large a column once was, and so how coarsely it was rounded: kelvin, once
# standardised, differs from celsius in the 13th digit. Less than this share of a column is noise.
NOISE_SHARE = 1e-11
# Weights can differ hugely in size. Each round of shortening makes up what the last one lost.
ROUNDS = 3


@dataclass(frozen=True)
class Dependence:
    """The r columns of a summary that each bring something new, and the others in their terms.

    `recipes` is (r, p): R = R[:, kept] @ recipes, and no column draws on a later one.
    `Q` (r, m) and `W` (r, r) are the `Basis` of the kept columns, in order, so the best weights
    for those alone are (Q z) W.
    """

    kept: IntVector
    recipes: Matrix
    Q: Matrix
    W: Matrix

    @property
    def others(self) -> IntVector:
        """The columns that are constant or redundant."""
        return np.delete(np.arange(self.recipes.shape[1]), self.kept)


def noise_level(spread: Vector, rounding: Vector, recipe: Matrix, of_members: Vector) -> Vector:
    """The most that rounding can leave of a column, once `recipe` of the members is taken off."""
    return NOISE_SHARE * spread + rounding + np.abs(recipe) @ of_members


def find_dependence(summary: Summary) -> Dependence:
    """Go through the columns in order, keeping each that is more than noise from those before."""
    R = summary.R
    kept, Q, W = _leading_columns(summary) or _columns_one_by_one(summary)
    recipes = np.eye(len(kept), R.shape[1])
    if len(kept) < R.shape[1]:
        recipes = W.T @ ((Q @ R) * np.less.outer(kept, np.arange(R.shape[1])))
        recipes[:, kept] = 0
        _prune(recipes, summary, kept, W)
        recipes[:, kept] = np.eye(len(kept))
    return Dependence(kept, recipes, Q, W)


def _leading_columns(summary: Summary) -> tuple[IntVector, Matrix, Matrix] | None:
    """The usual case at one stroke: the first columns, as many as have room, are independent.

    R is a triangle already, so their directions are the axes.
    """
    rank = min(summary.R.shape)
    T, spread, rounding = summary.R[:rank, :rank], summary.spread[:rank], summary.rounding[:rank]
    new_parts = np.abs(T.diagonal())
    if not (new_parts > NOISE_SHARE * spread).all():
        return None
    with np.errstate(all="ignore"):
        W = invert_triangle(T).T
        # Row j of W, scaled to end in 1, holds the recipe that comes nearest to column j.
        noise = noise_level(spread, rounding, np.tril(W, -1) * new_parts[:, None], rounding)
    if not (new_parts > noise).all():
        return None
    return np.arange(rank), np.eye(rank, len(summary.R)), W


def _columns_one_by_one(summary: Summary) -> tuple[IntVector, Matrix, Matrix]:
    R, spread, rounding = summary.R, summary.spread, summary.rounding
    basis = Basis(len(R), min(R.shape))
    kept = np.zeros(0, dtype=np.intp)
    for j in np.flatnonzero(spread):
        if basis.is_full:
            break
        row, length = basis.split(R[:, j].copy())
        recipe = row[len(R) : len(R) + len(kept)]
        if length > noise_level(spread[j], rounding[j], recipe, rounding[kept]):
            basis.add(row, length)
            kept = np.append(kept, j)
    return kept, basis.Q, basis.W


def _prune(recipes: Matrix, summary: Summary, kept: IntVector, W: Matrix) -> None:
    """Clear each recipe of the ingredients that rounding alone put there.

    Left in, they would name the wrong columns, and a trace of a tiny column in the recipe of a
    huge one would throw the shortest weights far off.
    """
    members, rounding = summary.R[:, kept], summary.rounding
    # What a recipe fails to make shows how noisy its column really is.
    missed = lengths((members @ recipes - summary.R).T) * recipes.any(axis=0)
    noise = 10 * missed + rounding + rounding[kept] @ np.abs(recipes)
    is_needed = np.abs(recipes) > np.outer(lengths(W.T), noise)
    for j in np.flatnonzero((~is_needed & (recipes != 0)).any(axis=0)):
        needed, column = np.flatnonzero(is_needed[:, j]), summary.R[:, j]
        ingredients, amounts = members[:, needed], recipes[needed, j]
        if np.linalg.norm(ingredients @ amounts - column) > rounding[j]:
            scale = summary.spread[kept[needed]]
            amounts = np.linalg.lstsq(ingredients / scale, column)[0] / scale
        if np.linalg.norm(ingredients @ amounts - column) <= noise[j]:
            recipes[:, j] = 0
            recipes[needed, j] = amounts


def shortest_weights(dependence: Dependence, kept_weights: Vector) -> Vector:
    """The shortest weights (p,) that predict just what these weights (r,) of the kept columns do.

    They have nothing along the idle directions or, which is the same, they are a mix of the
    recipes' rows. The first view is the more exact, but a wide table has too many idle directions.
    """
    rank, p = dependence.recipes.shape
    weights = np.zeros(p)
    if p - rank <= max(rank, 200):
        weights[dependence.kept] = kept_weights
        idle = idle_directions(dependence)
        for _ in range(ROUNDS):
            weights -= (idle @ weights) @ idle
    else:
        rows = span(dependence.recipes)
        for _ in range(ROUNDS):
            weights += (rows.W @ (kept_weights - dependence.recipes @ weights)) @ rows.Q
    return weights


def idle_directions(dependence: Dependence) -> Matrix:
    """Orthonormal changes of the weights that change no prediction, one for each of `others`.

    Each involves only its own column and earlier ones.
    """
    others = dependence.others
    trades = np.zeros((len(others), dependence.recipes.shape[1]))
    trades[:, dependence.kept] = -dependence.recipes[:, others].T
    trades[np.arange(len(others)), others] = 1
    return span(trades).Q
