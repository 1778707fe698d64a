"""Full-batch gradient descent in closed form, so that epoch 10⁹ costs no more than epoch 1.

Along an axis of the loss with curvature λ, each update multiplies the distance to the bottom by
1 - rate · λ. After t epochs (1 - rate · λ)ᵗ of it is left: a geometric sequence.
"""

import numpy as np

from ..arrays import IntVector, Matrix, Vector

# Below this singular value an axis is level, and has no bottom to go to.
LEVEL = 1e-150


def descent_history(
    axes: Matrix, singular_values: Vector, Ut: Vector, rate: float, start: Vector, epochs: IntVector
) -> tuple[Matrix, Vector]:
    """The weights (k, p + 1) after each of `epochs`, and their losses less the floor."""
    position = axes @ start
    bottom = np.divide(Ut, singular_values, out=position.copy(), where=singular_values > LEVEL)
    steps = rate * 2 * singular_values**2
    # |1 - step| = 1 - shrink. Its powers go through log1p, which does not lose a tiny step.
    shrink = np.minimum(np.minimum(steps, 2 - steps), 1 - 1e-16)
    exponents = np.outer(np.log1p(-shrink), 1.0 * epochs)
    # The bounds keep clear of the tiniest floats, on which processors are very slow.
    exponents.clip(-300.0, 300.0, out=exponents)
    left = np.exp(exponents)
    # A step above 1 overshoots, and is on the far side after each odd epoch.
    left[steps > 1] *= 1 - 2 * (epochs & 1)
    gap = position - bottom
    positions = left * gap[:, None]
    positions += bottom[:, None]
    # A short way towards a far bottom that sum would cancel, so measure from the start.
    is_far = (steps < 1e-3) & (np.abs(bottom) > np.abs(position))
    positions[is_far] = position[is_far, None] + np.expm1(exponents[is_far]) * gap[is_far, None]

    weights = positions.T @ axes
    if len(axes) < len(start):
        # With more weights than rows, part of the start lies along no axis, and never moves.
        weights += start - position @ axes
    weights[epochs == 0] = start
    return weights, (singular_values * position - Ut) ** 2 @ left**2
