"""Marks that change with playback, and any mark as browser/overlay.js draws it."""

from base64 import b64encode
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from linreg_app.stage.chart import Axis, Mark, packed
from linreg_core import Matrix

# A place on an axis travels as a two-byte count of these parts of the axis's length.
PARTS = 8192
# Two bytes reach this many lengths from the middle of the axis.
REACH = 3.4
# Between two ends that are both further off than this, rounding decides where a segment passes.
TOO_FAR = 1e11


@dataclass(frozen=True, kw_only=True)
class Trail(Mark):
    """A "line" or "dots" that playback draws bit by bit: the first `counts[k]` points at frame k.

    With `has_head`, the newest point is drawn large.
    """

    counts: ArrayLike
    dash: str = "solid"
    has_head: bool = True


@dataclass(frozen=True, kw_only=True)
class Lights(Mark):
    """Points that stay in place, of which frame k shows those that are true in `lit[k]`."""

    lit: ArrayLike

    @property
    def plays(self) -> bool:
        return True


def places(axis: Axis, values: ArrayLike) -> str:
    return _packed(axis.fraction(values))


def encode(mark: Mark, x: Axis, y: Axis) -> dict[str, Any]:
    """A line that leaves the reach of two bytes travels as "sticks", each cut where it leaves."""
    kind, across, up = mark.kind, x.fraction(mark.x), y.fraction(mark.y)
    is_within_reach = np.all(abs(across - 0.5) <= REACH) and np.all(abs(up - 0.5) <= REACH)
    is_cut = kind in ("line", "sticks") and not is_within_reach
    if is_cut:
        spots = np.stack(np.broadcast_arrays(across, up), axis=-1)
        if kind == "line":
            # Each point ends one stick, the first of which has no length.
            before = np.concatenate([spots[..., :1, :], spots[..., :-1, :]], axis=-2)
            spots = np.stack([before, spots], axis=-2).reshape(*spots.shape[:-2], -1, 2)
        spots = _cut(spots.reshape(-1, 2, 2) - 0.5).reshape(spots.shape) + 0.5
        kind, across, up = "sticks", spots[..., 0], spots[..., 1]
    sent = {
        "kind": kind,
        "colour": mark.colour,
        "width": mark.width,
        "plays": mark.plays,
        "size": up.shape[-1],
        "x": _packed(across),
        "y": _packed(up),
    }
    if isinstance(mark, Trail):
        counts = packed(np.asarray(mark.counts) * (2 if is_cut else 1), "i2")["bdata"]
        sent |= {"counts": counts, "dash": mark.dash, "head": mark.has_head}
    if isinstance(mark, Lights):
        sent["lit"] = b64encode(np.packbits(np.asarray(mark.lit)).tobytes()).decode()
    return sent


@np.errstate(all="ignore")
def _cut(sticks: Matrix) -> Matrix:
    """The part of each stick (n, 2 ends, x and y) within REACH of 0, by Liang-Barsky clipping.

    To clip x and y apart would turn it. One that is wholly outside shrinks to a corner.
    """
    distances = abs(sticks).max(axis=2)
    # Measured from the nearer end, a stick keeps its digits however far off the other is.
    is_turned = (distances[:, 0] > distances[:, 1])[:, None, None]
    near, far = np.where(is_turned, sticks[:, ::-1], sticks).transpose(1, 0, 2)
    way = far - near
    to_low, to_high = (-REACH - near) / way, (REACH - near) / way
    enters = np.fmin(to_low, to_high).max(axis=1, initial=0)
    leaves = np.fmax(to_low, to_high).min(axis=1, initial=1)
    cut = near[:, None] + np.column_stack([enters, leaves])[..., None] * way[:, None]
    is_seen = (enters <= leaves) & (distances.min(axis=1) < TOO_FAR)
    return np.where(is_seen[:, None, None], np.where(is_turned, cut[:, ::-1], cut), -REACH)


def _packed(fractions: Matrix) -> str:
    """What is out of reach, or no number, is put out of sight."""
    within = np.fmin(np.fmax(fractions, 0.5 - REACH), 0.5 + REACH)
    return packed((within * PARTS).round(), "i2")["bdata"]
