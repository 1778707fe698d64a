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
class Dependence:
    """The r columns of a summary that are `kept`, since each brings something new, and the rest.

    The `others` are constant or redundant. R[:, others] = R[:, kept] @ `recipes` (r, p - r), and
    no column draws on a later one.

    The rows of `Q` (r, m) are orthonormal, and the first k of them span the first k kept columns.
    It is None where the axes do that already. Row i of `W` (r, r) makes direction i from the kept
    columns, so the best weights for those alone are `along(z) @ W`.
    """

    kept: IntVector
    others: IntVector
    recipes: Matrix
    Q: Matrix | None
    W: Matrix

    def along(self, vectors: Matrix) -> Matrix:
        """How far a vector (m,), or each row of a stack, goes along each of the r directions."""
        return vectors[..., : len(self.kept)] if self.Q is None else vectors @ self.Q.T


def noise_level(
    spread: Vector, rounding: Vector | float, recipe: Matrix, of_members: Vector
) -> Vector:
    """The most that rounding can leave of a column, once `recipe` of the members is taken off."""
    return NOISE_SHARE * spread + rounding + np.abs(recipe) @ of_members


def find_dependence(summary: Summary) -> Dependence:
    """Go through the columns in order, keeping each that is more than noise from those before."""
    kept, Q, W = _leading_columns(summary) or _columns_one_by_one(summary)
    is_other = np.ones(len(summary.spread), dtype=bool)
    is_other[kept] = False
    (others,) = is_other.nonzero()
    found = Dependence(kept, others, np.empty((len(kept), len(others))), Q, W)
    for run in row_blocks(len(others), len(summary.z) + 1):
        columns = others[run]
        recipes = (found.along(summary.R[:, columns].T) * (kept < columns[:, None])) @ W
        found.recipes[:, run] = _pruned(recipes, columns, summary, found).T
    return found


def _leading_columns(summary: Summary) -> tuple[IntVector, None, Matrix] | None:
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
        for run in row_blocks(rank, rank + 1):
            # Row j of W, scaled to end in 1, is column j less the recipe that comes nearest to it.
            noise = noise_level(spread[run], 0, W[run] * new_parts[run, None], rounding)
            if not (new_parts[run] > noise).all():
                return None
    return np.arange(rank), None, W


def _columns_one_by_one(summary: Summary) -> tuple[IntVector, Matrix, Matrix]:
    R, spread, rounding = summary.R, summary.spread, summary.rounding
    basis = Basis(len(R), min(R.shape))
    kept = np.zeros(0, dtype=np.intp)
    for j in np.flatnonzero(spread):
        if basis.is_full:
            break
        amounts, rest, length = basis.split(R[:, j].copy())
        recipe = solve_triangle(basis.T, amounts)
        if length > noise_level(spread[j], rounding[j], recipe, rounding[kept]):
            basis.add(amounts, rest, length)
            kept = np.append(kept, j)
    return kept, basis.Q, invert_triangle(basis.T).T


def _pruned(recipes: Matrix, columns: IntVector, summary: Summary, found: Dependence) -> Matrix:
    """The recipes (k, r) of these columns, without the ingredients that rounding alone put there.

    Left in, they would name the wrong columns, and a trace of a tiny column in the recipe of a
    huge one would throw the shortest weights far off.
    """
    R, rounding, kept = summary.R, summary.rounding, found.kept
    members = R[:, : len(kept)] if found.Q is None else R[:, kept]
    # What a recipe fails to make shows how noisy its column really is.
    missed = lengths(recipes @ members.T - R[:, columns].T) * recipes.any(axis=1)
    noise = 10 * missed + rounding[columns] + np.abs(recipes) @ rounding[kept]
    is_needed = np.abs(recipes) > np.outer(noise, lengths(found.W.T))
    for i in np.flatnonzero((~is_needed & (recipes != 0)).any(axis=1)):
        needed, column = np.flatnonzero(is_needed[i]), R[:, columns[i]]
        ingredients, amounts = members[:, needed], recipes[i, needed]
        if np.linalg.norm(ingredients @ amounts - column) > rounding[columns[i]]:
            scale = summary.spread[kept[needed]]
            amounts = np.linalg.lstsq(ingredients / scale, column)[0] / scale
        if np.linalg.norm(ingredients @ amounts - column) <= noise[i]:
            recipes[i] = 0
            recipes[i, needed] = amounts
    return recipes
