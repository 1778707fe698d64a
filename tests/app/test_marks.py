"""What is sent of a mark lies on the mark, however far its points are from the chart."""

import base64

import numpy as np
import pytest

from linreg_app.stage import marks
from linreg_app.stage.chart import RED, Axis, Mark

UNIT = Axis("", 0, 1)


def sent(mark):
    message = marks.encode(mark, UNIT, UNIT)
    x, y = (np.frombuffer(base64.b64decode(message[name]), "<i2") / marks.PARTS for name in "xy")
    return message, np.column_stack([x, y])


def distance(spots, start, end):
    """From each spot to a segment."""
    way = end - start
    along = np.clip((spots - start) @ way / (way @ way or 1), 0, 1)
    return np.hypot(*(start + along[:, None] * way - spots).T)


def in_view(start, end):
    spots = start + np.linspace(0, 1, 2001)[:, None] * (end - start)
    return spots[(abs(spots - 0.5) <= 0.5).all(axis=1)]


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("kind", ["line", "sticks"])
def test_each_segment_looks_the_same_in_view_after_it_is_cut(kind, seed):
    random = np.random.default_rng(seed)
    spots = 0.5 + random.normal(size=(20, 2)) * 10 ** random.uniform(-1, 2, (20, 1))
    message, cut = sent(Mark(kind, *spots.T, RED))
    wanted = np.stack([spots[:-1], spots[1:]], 1) if kind == "line" else spots.reshape(-1, 2, 2)
    assert message["kind"] == "sticks"
    for whole, part in zip(wanted, cut.reshape(-1, 2, 2)[-len(wanted) :], strict=True):
        assert (distance(in_view(*whole), *part) < 1e-3).all()
        assert (distance(in_view(*part), *whole) < 1e-3).all()


@pytest.mark.parametrize("order", [1, -1])
def test_a_segment_to_an_enormous_point_keeps_its_slope(order):
    _, cut = sent(Mark("sticks", [0.5, 2e70][::order], [0.25, 1e70][::order], RED))
    np.testing.assert_allclose(cut[::order], [[0.5, 0.25], [3.9, 1.95]], atol=2e-4)


def test_a_line_that_plays_is_cut_in_each_frame():
    message, cut = sent(Mark("line", [[0, 1], [0, 1]], [[0, 1], [0, 39]], RED))
    frames = cut.reshape(2, message["size"], 2)[:, -2:]
    np.testing.assert_allclose(frames, [[[0, 0], [1, 1]], [[0, 0], [0.1, 3.9]]], atol=2e-4)


def test_a_missing_point_leaves_a_gap():
    _, cut = sent(Mark("line", [0, 0.2, 0.5, 0.8, 1], [0, 0.2, np.nan, 0.8, 1], RED))
    drawn = np.vstack([in_view(*stick) for stick in cut.reshape(-1, 2, 2)])
    assert abs(drawn - 0.5).min() == pytest.approx(0.3, abs=1e-3)
