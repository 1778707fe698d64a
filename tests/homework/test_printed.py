"""Numbers are read back from each form in which Python prints them."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from linreg_app.checker.printed import read, read_start
from linreg_app.checker.tokens import MOST_CHARACTERS, MOST_NUMBERS
from linreg_app.methods.descent import MOST_EPOCHS


@pytest.mark.parametrize(
    "text",
    [
        "[-0.25, 2.5]",
        "−0.25,2.5",
        "array([-0.25,  2.5 ], dtype=float32)",
        "array([[-0.25],\n       [ 2.5 ]])",
        "-0.25\r\n2.5\r\n",
        "[np.float64(-0.25), np.float64(2.5)]",
        "(np.float64(-0.25), array([2.5]))",
        "[-2.5e-01  2.5e+00]",
        "Out[12]: tensor([-0.2500,  2.5000], grad_fn=<SubBackward0>)",
        "w = 2.5, b = -0.25",
        "slope: 2.5\nintercept: -0.25",
        "w[0] = -0.25\nw[1] = 2.5",
        "theta0=-0.25 theta1=2.5",
        "lr=0.01, epochs=50\nFinal weights after 50 epochs:\n[-0.25  2.5 ]",
        "Initial weights: [0.1 0.2]\nTrained weights: [-0.25 2.5]",
        "[[0.1 0.2]\n [0.3 1.2]\n [-0.25 2.5]]",
        "const   -0.25\nx1    2.5\ndtype: float64",
        str(pd.Series([-0.25, 2.5], name="w")),
        str(pd.DataFrame([-0.25, 2.5])),
    ],
)
def test_weights(text):
    paste = read(text, 2)[0]
    assert paste.weights.values.tolist() == [-0.25, 2.5] and paste.losses is None


@pytest.mark.parametrize(
    ("text", "epochs"),
    [
        ("Losses:\n1900.5\n30.25\n5.5", None),
        ("loss 1,900.5\nloss 30.25\nloss 5.5", None),
        ("Epoch 1: 1900.5\nEpoch 2: 30.25\nEpoch 3: 5.5", None),
        ("0 1900.5\n10 30.25\n20 5.5", [0, 10, 20]),
        (
            "Epoch 10/30 - loss: 1900.5 - val_loss: 7\nEpoch 20/30 - loss: 30.25\n"
            "Epoch 30/30 - loss: 5.5",
            [10, 20, 30],
        ),
        (
            "iter 0: w=[1. 2.], cost=1900.5\niter 5: w=[1. 3.], cost=30.25\niter 9, b=2, cost=5.5",
            [0, 5, 9],
        ),
    ],
)
def test_losses(text, epochs):
    paste = read(text, 2)[0]
    assert paste.losses.values.tolist() == [1900.5, 30.25, 5.5] and paste.weights is None
    assert np.array_equal(paste.losses.epochs, epochs)


def test_a_log_that_ends_with_the_weights_gives_both():
    paste = read("Epoch 0: loss 9.5\nEpoch 10: loss 5.4\n[0.25 2.5 ]", 2)[0]
    assert paste.losses.values.tolist() == [9.5, 5.4]
    assert paste.weights.values.tolist() == [0.25, 2.5]


def test_shortened_prints_keep_their_places():
    array = read(repr(np.arange(2000.0)), 2)[0]
    assert array.losses.values.tolist() == [0, 1, 2, 1997, 1998, 1999] and array.losses.gap == 3
    column = read(str(pd.Series(np.arange(100) / 2)), 2)[0]
    assert column.losses.epochs.tolist() == [0, 1, 2, 3, 4, 95, 96, 97, 98, 99]


def test_rounding_is_half_of_the_last_digit():
    paste = read("0.24 2.3153 1.5e3 189 0.", 2)[0]
    assert paste.losses.rounding == pytest.approx([0.005, 0.00005, 50, 0.5, 0.00005])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("hello", "No final weights or losses"),
        ("import numpy as np\nw = 3", "looks like code"),
        ("0,2357; 2,3153", "decimal point"),
        ("w = 2,3153\nb = 0,2357", "decimal point"),
        ("weights: 1 2 3", "a bias and 1 weight, but you gave 3"),
        ("[1, -2, 3]", "some are negative"),
        ("bias 3", "as well as the bias"),
        ("Epoch 99999999999999999999: 3", "Epochs up to"),
        pytest.param("1" * (MOST_CHARACTERS + 1), "characters", id="long"),
        pytest.param("1 " * (MOST_NUMBERS + 1), "110,000 numbers", id="many numbers"),
        pytest.param("\n" * (MOST_NUMBERS + 1), "or lines", id="many lines"),
        pytest.param("".join(f"x{k} 1\n" for k in range(2000)), "other text", id="many labels"),
        ("R-squared: 0.8975\nX shape: (120, 1)", "No final weights or losses"),
    ],
)
def test_refusal_names_its_cause(text, cause):
    with pytest.raises(ValueError, match=cause):
        read(text, 2)


def test_every_loss_of_the_longest_run_can_be_pasted():
    losses = list(np.random.default_rng(0).uniform(10, 200, MOST_EPOCHS))
    assert read(str(losses), 2)[0].losses.values.tolist() == losses


def test_start():
    assert read_start("0", 3) == (0, 0, 0)
    assert read_start("Initial weights: [1. 2.], bias: 3", 3) == (3, 1, 2)
    with pytest.raises(ValueError, match="must be a number"):
        read_start("nan 1 2", 3)


@given(st.lists(st.floats(0, 1e200), min_size=3, max_size=30))
def test_true_values_lie_within_the_rounding_of_any_print(values):
    array = np.array(values)
    for text in (str(values), str(array), repr(array[:, None]), str(list(array))):
        paste = read(text, 2)[0]
        assert (np.abs(paste.losses.values - array) <= paste.losses.rounding + 1e-15 * array).all()
