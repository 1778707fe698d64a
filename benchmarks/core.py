"""Time the core beside its peers: `python -m benchmarks.core [part of a job's name]`.

Each job goes from the raw arrays to the finished result, unless its name says otherwise.
"""

import argparse
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from time import process_time

import numpy as np
from sklearn import linear_model
from sklearn.exceptions import ConvergenceWarning
from statsmodels.regression.quantile_regression import QuantReg

import linreg_core as core
from benchmarks import core_peers as peers
from benchmarks.timing import best_of, print_table

type Call = Callable[[], object]
# Our call, and each peer's by name. The fastest peer is the one reported.
type Race = tuple[Call, dict[str, Call]]
type Rows = Callable[[], tuple[core.Matrix, core.Vector]]

LESSON_ALPHAS = (0.01, 0.001, 0.0001)


@dataclass(frozen=True)
class Job:
    name: str
    target: str
    set_up: Callable[[], Race]


@cache
def lesson(n_rows: int = 100, n_features: int = 99, seed: int = 7) -> core.Split:
    return core.make_linear_data(n_rows, n_rows, n_features, 0.2, seed)


def synthetic(n_rows: int, n_features: int) -> tuple[core.Matrix, core.Vector]:
    split = core.make_linear_data(n_rows, 0, n_features, 0.2, seed=7)
    return split.X_train, split.y_train


def with_a_repeat(n_rows: int, n_features: int) -> tuple[core.Matrix, core.Vector]:
    X, y = synthetic(n_rows, n_features)
    X[:, -1] = X[:, 0]
    return X, y


def powers(n_rows: int, degree: int) -> tuple[core.Matrix, core.Vector]:
    x, y = synthetic(n_rows, 1)
    return core.polynomial(2 * x[:, 0] - 1, degree), y


def sweeps(fresh: bool, alpha: float, draws: int, n: int = 100, p: int = 99) -> Race:
    """Several draws, because the number of knots differs a good deal from one to the next."""
    splits = [lesson(n, p, seed) for seed in range(draws)]
    peer = "loop of `Lasso`" if alpha else "loop of `lstsq`"
    rival = partial(peers.lasso_sweep, alpha=alpha) if alpha else peers.lstsq_sweep
    return (
        lambda: [core.prepare_sweep(split, fresh).scores(alpha) for split in splits],
        {peer: lambda: [rival(split, fresh) for split in splits]},
    )


def path(rows: Rows) -> Race:
    X, y = rows()
    smallest = core.alpha_max(X, y) / 1000
    return lambda: core.lasso_path(X, y), {"`lars_path`": lambda: peers.lars_path(X, y, smallest)}


def cross_validation(rows: Rows) -> Race:
    X, y = rows()
    return lambda: core.LassoCV().fit(X, y), {
        "`LassoCV`": lambda: linear_model.LassoCV().fit(X, y),
        "`LassoLarsCV`": lambda: linear_model.LassoLarsCV().fit(X, y),
    }


def single_lasso(rows: Rows, alpha: float) -> Race:
    X, y = rows()
    peer = linear_model.Lasso(alpha)
    return lambda: core.Lasso(alpha).fit(X, y), {"`Lasso`": lambda: peer.fit(X, y)}


def least_squares(rows: Rows) -> Race:
    X, y = rows()
    A = core.with_ones(X)
    return lambda: core.least_squares(X, y), {"`lstsq`": lambda: np.linalg.lstsq(A, y)}


def descent(rows: Rows, epochs: int, prepared: bool = False) -> Race:
    X, y = rows()
    surface, A, start = core.loss_surface(X, y), core.with_ones(X), core.starting_weights(len(X.T))
    rate = surface.stability_limit / 2
    return (
        lambda: core.descend(surface if prepared else core.loss_surface(X, y), rate, epochs, start),
        {"plain loop": lambda: peers.descent_loop(A, y, rate, epochs, start)},
    )


def mini_batches(rows: Rows, batch_size: int, epochs: int) -> Race:
    """`SGDRegressor` always takes one row at a time, in compiled code, and keeps no history."""
    X, y = rows()
    ours = core.GradientDescentRegressor(0.005, epochs, batch_size=batch_size)
    # Its loss is half the squared error, so the same step takes twice the rate.
    settings = {"learning_rate": "constant", "eta0": 0.01, "max_iter": epochs, "tol": None}
    peer = linear_model.SGDRegressor(penalty=None, **settings)
    return lambda: ours.fit(X, y), {"`SGDRegressor`": lambda: peer.fit(X, y)}


def least_absolute(n_rows: int) -> Race:
    X, y = synthetic(n_rows, 1)
    peer = QuantReg(y, core.with_ones(X))
    return lambda: core.least_absolute(X, y), {"`QuantReg`": peer.fit}


def inference(rows: Rows) -> Race:
    X, y = rows()
    return lambda: core.infer(X, y), {"statsmodels": lambda: peers.statsmodels_report(X, y)}


def ridge_cv(rows: Rows, n_alphas: int) -> Race:
    (X, y), alphas = rows(), np.logspace(-3, 3, n_alphas)
    ours, peer = core.RidgeCV(alphas), linear_model.RidgeCV(alphas)
    return lambda: ours.fit(X, y), {"`RidgeCV`": lambda: peer.fit(X, y)}


def degrees(n_rows: int) -> Race:
    X, y = powers(n_rows, 15)
    return lambda: core.leave_one_out_by_count(X, y), {
        "loop of `lstsq`": lambda: peers.leave_one_out_refits(X, y)
    }


def sized(make: Callable[..., tuple[core.Matrix, core.Vector]], n: int, p: int) -> tuple[str, Rows]:
    return f"{n:,} × {p}", partial(make, n, p)


def sweep_jobs() -> Iterator[Job]:
    for fresh, mode in ((True, "10 sweeps, new problems"), (False, "10 sweeps, one problem")):
        for alpha in (0, *LESSON_ALPHAS):
            yield Job(f"{mode}, alpha {alpha}", "10×", partial(sweeps, fresh, alpha, 10))
    for n, p in ((100, 300), (500, 300)):
        for alpha in 0, 0.001:
            name = f"Sweep, new problems, {n} × {p}, alpha {alpha}"
            yield Job(name, "10×", partial(sweeps, True, alpha, 1, n, p))


def lasso_jobs() -> Iterator[Job]:
    for n, p, target in ((100, 99, "2×"), (100, 300, ""), (2000, 200, "2×")):
        size, rows = sized(synthetic, n, p)
        yield Job(f"Lasso path, {size}", target, partial(path, rows))
    for n, p in ((100, 99), (17_000, 50), (50_000, 150), (170_000, 50), (1_000_000, 20)):
        size, rows = sized(synthetic, n, p)
        yield Job(f"Cross-validation, {size}", "2×", partial(cross_validation, rows))
    for n, p, alpha in ((100, 10, 0.01), (100, 99, 0.01), (100, 99, 0.0001), (17_000, 50, 0.001)):
        size, rows = sized(synthetic, n, p)
        yield Job(f"One Lasso fit, {size}, alpha {alpha}", "", partial(single_lasso, rows, alpha))


def least_squares_jobs() -> Iterator[Job]:
    small = ((120, 1), (100, 99), (2000, 20))
    for n, p in (*small, (17_000, 50), (170_000, 50), (20_000, 500), (100_000, 20), (10**6, 20)):
        size, rows = sized(synthetic, n, p)
        target = "" if (n, p) in small else "2×"
        yield Job(f"Least squares, {size}", target, partial(least_squares, rows))
    size, rows = sized(synthetic, 200, 2000)
    yield Job(f"Least squares, {size}", "", partial(least_squares, rows))
    size, rows = sized(with_a_repeat, 170_000, 50)
    yield Job(f"Least squares, {size}, a column repeated", "2×", partial(least_squares, rows))
    size, rows = sized(powers, 100_000, 15)
    yield Job(f"Least squares, {size}, powers of one feature", "", partial(least_squares, rows))


def descent_jobs() -> Iterator[Job]:
    for n, p in ((120, 1), (2000, 20), (17_000, 50), (100, 20), (500, 50), (2000, 100), (100, 99)):
        size, rows = sized(synthetic, n, p)
        for epochs in 1000, 10_000:
            yield Job(f"Descent, {size}, {epochs:,} epochs", "10×", partial(descent, rows, epochs))
        ready = partial(descent, rows, 1000, prepared=True)
        yield Job(f"Descent, {size}, 1,000 epochs, surface ready", "", ready)


def training_jobs() -> Iterator[Job]:
    for n, p, epochs in ((120, 1, 50), (17_000, 50, 5)):
        size, rows = sized(synthetic, n, p)
        for batch in 1, 32:
            name = f"Mini-batches of {batch}, {size}, {epochs} epochs"
            yield Job(name, "", partial(mini_batches, rows, batch, epochs))
    for n in 120, 1_000_000:
        yield Job(f"Least absolute error, {n:,} rows", "", partial(least_absolute, n))


def model_jobs() -> Iterator[Job]:
    for n, p in ((120, 1), (17_000, 50), (1_000_000, 20)):
        size, rows = sized(synthetic, n, p)
        yield Job(f"Inference, {size}", "3×" if n > 120 else "", partial(inference, rows))
    for n, p in ((100, 99), (17_000, 50), (170_000, 50)):
        size, rows = sized(synthetic, n, p)
        for count in 3, 60:
            name = f"Ridge by leave-one-out, {size}, {count} alphas"
            yield Job(name, "5×" if n > 100 else "", partial(ridge_cv, rows, count))
    for n in 30, 100, 400:
        yield Job(f"Leave-one-out at 15 degrees, {n} rows", "100×", partial(degrees, n))


def seconds(call: Call) -> float:
    """The best processor time of the calls that fit in a third of a second, and three at least."""
    first = best_of(call, 1, process_time)
    return min(first, best_of(call, int(np.clip(0.3 / first, 2, 200)), process_time))


def run(job: Job) -> list[str]:
    ours, rivals = job.set_up()
    our_time = seconds(ours)
    peer_time, peer = min((seconds(call), name) for name, call in rivals.items())
    times = [f"{1000 * time:,.2f}" for time in (our_time, peer_time)]
    return [job.name, peer, *times, f"{peer_time / our_time:.2f}×", job.target]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", nargs="?", default="", help="run only the jobs that contain this")
    wanted = parser.parse_args().name.lower()
    # The peers run at their default tolerances, even where that stops them short of the answer.
    warnings.simplefilter("ignore", ConvergenceWarning)
    groups = (sweep_jobs, lasso_jobs, least_squares_jobs, descent_jobs, training_jobs, model_jobs)
    jobs = [job for group in groups for job in group() if wanted in job.name.lower()]
    print_table(["Job", "Peer", "Ours (ms)", "Peer (ms)", "Ratio", "Target"], map(run, jobs))


if __name__ == "__main__":
    main()
