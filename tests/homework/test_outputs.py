"""Whole outputs, in the shapes that libraries, notebooks and consoles give them."""

import numpy as np
import pandas as pd
import pytest

from tests.homework.students import TASKS, check, train

CO2 = TASKS["co2"]


def outputs(**how):
    """Each is of the same run, which is right unless `how` says otherwise."""
    weights, losses = train(CO2, **how)
    (b, w), split = weights, CO2.problem.split
    y_hat = b + w * split.X_train[:, 0]
    mse = np.mean((y_hat - split.y_train) ** 2)
    rmse, named = np.sqrt(mse), f"w = {w:.6f}, b = {b:.6f}"
    path = {k: train(CO2, extra=k - 50, **how)[0] for k in (10, 20, 30, 40, 50)}

    def log(line, epochs=range(0, 50, 10)):
        return "\n".join(line.format(k=k, n=k + 1, loss=losses[k]) for k in epochs)

    def weights_log(line, epochs=path):
        return "\n".join(
            line.format(k=k, b=path[k][0], w=path[k][1], both=path[k], loss=losses[k - 1])
            for k in epochs
        )

    return {
        "R-squared": f"{named}\nR-squared: 0.8975",
        "R^2 after an array": f"{weights}\nR^2 = 0.8975",
        "shape": f"X shape: (120, 1)\n{weights}",
        "bare shapes": f"(120, 1) (120,)\n{weights}",
        "exit code": f"{weights}\n\nProcess finished with exit code 0",
        "MSE and RMSE": f"{named}\nMSE: {mse:.4f}\nRMSE: {rmse:.4f}",
        "RMSE alone": f"{named}\nRMSE: {rmse:.4f}",
        "bare RMSE": f"{weights}\n{rmse}",
        "bare scores": f"{w}\n{b}\n{rmse}\n0.8975",
        "m and c": f"m: {w}\nc: {b}",
        "a and b": f"a = {w:.5f}, b = {b:.5f}",
        "tuple": repr((np.array([w]), b, losses.tolist())),
        "pair": repr((weights, list(losses))),
        "tuple with a loss": repr((w, b, mse)),
        "heading": "epoch loss\n" + log("{k} {loss:.4f}"),
        "heading and weights": "epoch loss\n" + log("{k} {loss:.4f}") + f"\n{weights}",
        "one epoch": f"Epoch 50: {named}",
        "weights by epoch": weights_log("Epoch {k}: w = {w:.6f}, b = {b:.6f}"),
        "log that stops early": weights_log("Epoch {k}: w={w:.6f} b={b:.6f}", (10, 20, 30)),
        "arrays by epoch": weights_log("iter {k}: {both}"),
        "all by epoch": weights_log("Epoch {k:3} | Loss {loss:.4f} | w {w:.5f} | b {b:.5f}"),
        "log in blocks": weights_log("Epoch {k}\n  loss: {loss:.4f}\n  w: {w:.6f}\n  b: {b:.6f}"),
        "csv": "epoch,loss,w,b\n" + weights_log("{k},{loss},{w},{b}"),
        "ruled table": "| Epoch | Train loss | Val loss |\n|---|---|---|\n"
        + log("| {k} | {loss:.4f} | 7.5 |"),
        "equation": f"Fitted line: y = {w:.5f}x + {b:.5f}",
        "equation, bias first": f"y_hat = {b:.5f} + {w:.5f} * x",
        "dict": repr({"lr": 0.01, "epochs": 50, "w": w, "b": b, "n": 120}),
        "numbered weights": f"Theta 0: {b}\nTheta 1: {w}",
        "b0 and b1": f"b0 = {b}\nb1 = {w}",
        "m for the rows": f"m = 120\n{named}",
        "one label for both": f"(w,b) found by gradient descent: ({w:.6f},{b:.6f})",
        "start and end": f"Initial: w = 0.1, b = 0.2\nFinal: {named}\nTime: 0.003 s",
        "cost after": log("Cost after iteration {k}: {loss:f}"),
        "final loss": log("Epoch {k}, loss {loss:.4f}") + f"\nFinal loss: {mse:.4f}\n{named}",
        "every tenth": f"Loss every 10 epochs: {losses[::10]}",
        "predictions": f"Weights: {weights}\nPredictions: {y_hat[:5]}\nMAE: 1.93",
        "bare predictions": f"{weights}\n{y_hat[:8]}",
        "sklearn's names": f"Coefficients: \n [{w}]\nIntercept: {b}\n"
        f"Mean squared error: {mse:.2f}\nCoefficient of determination: 0.90",
        "beside sklearn": f"Mine: {named}\nsklearn: w = 2.3850, b = -0.2268",
        "torch log": log("Epoch [{n}/50], Loss: {loss:.4f}", range(9, 50, 10)),
        "torch tensors": log("{k} tensor({loss:.4f}, grad_fn=<MseLossBackward0>)"),
        "torch parameters": f"Parameter containing:\ntensor([[{w:.4f}]], requires_grad=True)\n"
        f"Parameter containing:\ntensor([{b:.4f}], requires_grad=True)",
        "torch state": f"OrderedDict([('linear.weight', tensor([[{w:.4f}]], device='cuda:0')), "
        f"('linear.bias', tensor([{b:.4f}], device='cuda:0'))])",
        "keras": log("Epoch {n}/50\n1/1 [======] - 0s 3ms/step - loss: {loss:.4f} - mae: 1.9"),
        "tensorflow": f"<tf.Variable 'w:0' shape=() dtype=float32, numpy={w:.6f}>\n"
        f"<tf.Variable 'b:0' shape=() dtype=float32, numpy={b:.6f}>",
        "progress bar": f"100%|██████████| 50/50 [00:00<00:00, 9120.11it/s]\n{weights}",
        "logging": log("2024-03-05 14:02:11,532 - INFO - epoch={k} loss={loss:.5f}"),
        "frame of losses": str(pd.DataFrame({"epoch": range(50), "loss": losses})),
        "frame of weights": str(pd.DataFrame({"feature": ["bias", "x"], "coef": weights})),
        "frame of one row": str(pd.DataFrame({"slope": [w], "intercept": [b], "r2": [0.9]})),
        "series": str(pd.Series(weights, ["Intercept", "years since 2010"])),
        "notebook": f"In [7]: w, b = fit(X, y, 0.01, 50)\n\nIn [8]: w, b\nOut[8]: {(w, b)!r}",
        "notebook's plot": f"{weights}\n[<matplotlib.lines.Line2D at 0x7f3a2c1d5e50>]\n"
        "<Figure size 640x480 with 1 Axes>",
        "%%time": f"{named}\nCPU times: user 2.1 ms, sys: 0 ns, total: 2.1 ms\nWall time: 2.3 ms",
        "prompt": f">>> w\narray([{w}])\n>>> b\n{b!r}\n>>> ",
        "PowerShell": f"PS C:\\hw 1> & C:/Python312/python.exe hw1.py\r\n{w} {b}\r\nPS C:\\hw 1>",
        "Code Runner": f'[Running] python -u "hw.py"\n{weights}\n\n'
        "[Done] exited with code=0 in 0.412 seconds",
        "warning": "/home/a/hw.py:14: DeprecationWarning: Conversion of an array with ndim > 0 "
        f"to a scalar is deprecated\n  b = float(b - 0.01 * db)\n{weights}",
        "messages": f"Loaded 120 rows\nStarting training...\n{weights}\nDone in 0.02s",
        "setting in the label": f"Learned parameters (lr=0.01): {weights}",
        "predicted weights": f"Predicted weights: {weights}",
        "gradient for slope": f"Gradient: {w}\nIntercept: {b}",
        "equation with no y": f"Regression equation: {w:.5f}x + {b:.5f}",
        "cost function": log("Iteration {k}: J(w,b) = {loss:.5f}"),
        "another language": f"Pendiente: {w}\nOrdenada: {b}",
    }


RIGHT, WRONG = outputs(), outputs(update="bias first")


@pytest.mark.parametrize("name", RIGHT)
def test_right_code_agrees_however_it_prints(name):
    told = check(CO2, RIGHT[name])
    assert told.tone == "good" and "agree with ours" in told.text, told.text


@pytest.mark.parametrize("name", WRONG)
def test_slip_is_named_however_it_prints(name):
    told = check(CO2, WRONG[name])
    assert told.tone != "good" and "the bias updated before" in told.text, told.text


def test_many_weights_are_found_among_other_numbers():
    task = TASKS["five"]
    weights, losses = train(task)
    names = ["const", *(f"x{j}" for j in range(5))]
    for text in (
        repr((weights[1:], weights[0], losses.tolist())),
        f"{pd.Series(weights, names)}\nR2: 0.5",
        f"(20, 5)\nw: {weights[1:, None]}\nb: {weights[0]}\nTest MSE: 3.1",
        f"Epoch 120: w = {weights[1:]}, b = {weights[0]}",
    ):
        assert check(task, text).text.startswith("Your weights"), text
        assert check(task, text).tone == "good", text
