"""Each export and the checker, against the plain way to do the same job.

Run `python -m benchmarks.homework`. With `--million` it also exports 1,000,000 rows.
"""

import io
import sys
import tracemalloc
import zipfile

import numpy as np
import plotly.graph_objects as go

from benchmarks.timing import best_of, print_table
from linreg_app.checker.diagnosis import diagnose
from linreg_app.checker.printed import read
from linreg_app.checker.search import Task
from linreg_app.datasets.dataset import Dataset, Variable
from linreg_app.datasets.problem import Holdout, pose
from linreg_app.exports import sheets
from linreg_app.exports.bundle import bundle
from linreg_app.exports.report import report
from linreg_app.lessons.descent import results as descent
from linreg_app.lessons.descent import views, words
from linreg_app.lessons.descent.setup import start_at
from linreg_app.methods.descent import Descent
from linreg_app.stage import Stage
from linreg_core import textbook, with_ones

RATE = 0.001


def upload(n_rows, n_features):
    """Measurements to three decimals, as a file would hold them."""
    random = np.random.default_rng(0)
    columns = random.normal(1, 1, (n_features, n_rows)).round(3)
    target = (columns.sum(axis=0) + random.normal(size=n_rows)).round(3)
    features = tuple(Variable(f"x{j}", column) for j, column in enumerate(columns))
    return pose(Dataset("upload", Variable("y", target), features), Holdout())


def saved(*columns):
    file = io.BytesIO()
    np.savetxt(file, np.column_stack(columns), "%.17g", ",")
    return file.getvalue()


def zipped(content):
    with zipfile.ZipFile(io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as files:
        files.writestr("data.csv", content)


def jobs(n_rows, n_features, epochs):
    """Each is a name, our way, the plain way's name, and the plain way."""
    problem = upload(n_rows, n_features)
    X, y = problem.split.X_train, problem.split.y_train
    method = Descent(RATE, epochs, start_at(problem, 0, None), "mean")
    run = descent.run(problem, "raw", method)
    model, charts = run.model, views.report(descent.Race(run, []))
    stage, A = Stage("", words.verdict(run), charts, model=model), with_ones(X)

    def loop():
        return textbook.LinearModel(n_features).train(A, y, RATE, epochs)

    def to_html():
        for at, chart in enumerate(charts):
            go.Figure(chart.figure()).to_html(include_plotlyjs=at == 0)

    def check(text):
        return lambda: diagnose(Task(problem, "raw", method), read(text, n_features + 1))

    # Half the rate gives the losses of a missing factor of 2.
    faulty = textbook.LinearModel(n_features).train(A, y, RATE / 2, epochs)
    tenths = range(0, epochs, max(epochs // 10, 1))
    losses = loop()
    log = "".join(f"Epoch {k}: loss {losses[k]:.4f}\n" for k in tenths)
    log += f"Weights: {model.weights}\nR-squared: 0.9\nProcess finished with exit code 0"
    return [
        (
            "Script and data",
            lambda: bundle(stage, model, ""),
            "savetxt, zip",
            lambda: zipped(saved(X, y)),
        ),
        ("Report", lambda: report("", stage, model, ""), "Plotly's to_html", to_html),
        ("Weights", lambda: sheets.weights(model), "savetxt", lambda: saved(model.weights)),
        (
            "Predictions",
            lambda: sheets.predictions(model),
            "savetxt",
            lambda: saved(X, y, y_hat := model.predict(X), y - y_hat),
        ),
        (
            "Loss history",
            lambda: sheets.written(*method.sheets(model)),
            "loop, savetxt",
            lambda: saved(loop()),
        ),
        ("Check right weights", check(str(model.weights)), "one loop", loop),
        ("Check faulty losses", check(str(faulty)), "one loop", loop),
        ("Check a console's log", check(log), "one loop", loop),
    ]


def peak_megabytes(job):
    tracemalloc.start()
    job()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 2**20


def rows(sizes):
    for n_rows, n_features, epochs in sizes:
        repeats = 1 if n_rows * n_features * epochs > 10**8 else 5
        for name, ours, plain_name, plain in jobs(n_rows, n_features, epochs):
            peak = peak_megabytes(ours)
            mine, theirs = best_of(ours, repeats), best_of(plain, repeats)
            size = f"{n_rows:,} × {n_features}, {epochs:,} epochs"
            yield (
                name,
                size,
                f"{1000 * mine:,.2f}",
                f"{peak:,.0f}",
                plain_name,
                f"{theirs / mine:.3g}×",
            )


if __name__ == "__main__":
    sizes = [(120, 1, 50), (120, 1, 100_000), (500, 300, 100), (100_000, 20, 200)]
    sizes += [(1_000_000, 19, 20)] * ("--million" in sys.argv)
    print_table(["Job", "Input", "ms", "Peak MB", "Against", "Times as fast"], rows(sizes))
