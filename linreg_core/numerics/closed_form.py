"""Full-batch gradient descent in closed form, so that epoch 10⁹ costs no more than epoch 1.

Along an axis of the loss with curvature λ, each update multiplies the distance to the bottom by
1 - rate · λ. After t epochs (1 - rate · λ)ᵗ of it is left: a geometric sequence.
"""

import numpy as np

from ..arrays import IntVector, Matrix, Vector, row_blocks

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
    log_factors = np.log1p(-np.minimum(np.minimum(steps, 2 - steps), 1 - 1e-16))
    # A short way towards a far bottom, bottom + left · gap would cancel, so go from the start.
    is_far = (steps < 1e-3) & (np.abs(bottom) > np.abs(position))
    gap, anchor = (position - bottom)[:, None], np.where(is_far, position, bottom)[:, None]
    first_losses = (singular_values * position - Ut) ** 2

    weights, losses = np.empty((len(epochs), len(start))), np.empty(len(epochs))
    for run in row_blocks(len(epochs), len(start), least=len(start) // 8):
        exponents = np.outer(log_factors, 1.0 * epochs[run])
        # The bounds keep clear of the tiniest floats, on which processors are very slow.
        far_less_one = np.expm1(exponents.clip(-300.0, 300.0, out=exponents)[is_far])
        left = np.exp(exponents, out=exponents)
        losses[run] = first_losses @ left**2
        # A step above 1 overshoots, and is on the far side after each odd epoch.
        left[steps > 1] *= 1 - 2 * (epochs[run] & 1)
        left[is_far] = far_less_one
        left *= gap
        left += anchor
        np.matmul(left.T, axes, out=weights[run])
    if len(axes) < len(start):
        # With more weights than rows, part of the start lies along no axis, and never moves.
        weights += start - position @ axes
    weights[epochs == 0] = start
    return weights, losses
