"""The lasso page shows its known answers."""

import random
from functools import partial
from urllib.parse import urlencode

import numpy as np
import pytest
from scipy.stats import sem
from sklearn.linear_model import Lasso, Ridge
from sklearn.model_selection import cross_val_score

from linreg_app.lessons import read_link
from linreg_app.lessons.lasso import ALPHAS, results
from linreg_app.methods.least_squares import LeastSquares
from linreg_app.stage.gestures import respond
from tests.app.claims import beats, in_slices, numbers_in, prepared_prostate, r2, random_case
from tests.app.harness import build, charts, open_link, parse, table, trace, unpacked
from tests.app.test_every_combination import AWKWARD, assert_drawable
from tests.homework.test_script import assert_reproduces
from tests.homework.test_script import uploads as awkward_uploads


def test_the_lasso_page_standardises_real_features_on_the_training_rows():
    model = open_link("lasso?data=bikeshare&alpha=20").model
    X, y = model.problem.split.X_train, model.problem.split.y_train
    peer = Lasso(alpha=20, tol=1e-12).fit((X - X.mean(0)) / X.std(0), y)
    assert model.weights[1:] == pytest.approx(peer.coef_ / X.std(0), abs=1e-6)


@pytest.mark.parametrize("data", ["synthetic", "co2", "bikeshare"])
def test_the_alpha_slider_ends_where_every_weight_is_zero(data):
    *_, before, last = open_link(f"lasso?data={data}").sliders[0].stops
    assert open_link(f"lasso?data={data}&alpha={before}").model.weights[1:].any()
    assert not open_link(f"lasso?data={data}&alpha={last}").model.weights[1:].any()


def standardised(problem):
    X = problem.split.X_train
    return (X - X.mean(0)) / X.std(0), problem.split.y_train


PEERS = {"lasso": partial(Lasso, tol=1e-12, max_iter=10**6), "ridge": Ridge}


@pytest.mark.parametrize(
    ("address", "claim"),
    [
        ("lasso?data=co2&alpha=6.5", "Too much penalty: every weight is zero"),
        ("lasso?data=co2", "High powers run wild"),
        ("lasso?data=co2&penalty=ridge", "High powers run wild"),
        ("lasso", "The penalty helps"),
        ("lasso?penalty=ridge", "The penalty helps"),
        ("lasso?alpha=1e-7", "Too little penalty"),
        ("lasso?data=bikeshare&alpha=200", "The penalty hurts"),
    ],
)
def test_the_verdict_names_the_right_cause(address, claim):
    assert open_link(address).verdict.text.startswith(claim)


@pytest.mark.parametrize("seed", range(120))
def test_every_verdict_means_what_is_written(seed):
    draw = random.Random(seed)
    parameters, upload = random_case(draw)
    parameters["penalty"] = draw.choice(["lasso", "ridge"])
    stops = open_link(f"lasso?{urlencode(parameters)}&alpha=1", upload).sliders[0].stops
    parameters["alpha"] = alpha = draw.choice([*stops, *stops[-1:] * 10])

    def scores(**changes):
        """Of this draw, or the medians of its 30."""
        seeds = range(parameters["seed"], parameters["seed"] + (30 if is_median else 1))
        links = (urlencode(parameters | changes | {"seed": s, "draws": 0}) for s in seeds)
        models = [open_link(f"lasso?{link}", upload).model for link in links]
        pairs = [(m.predict(m.problem.split.X_val), m.problem) for m in models]
        own = [r2(problem.split.y_val, y_hat) for y_hat, problem in pairs]
        exact = [LeastSquares().fit(problem).validation_r2 for _, problem in pairs]
        return np.median(own), np.median(exact)

    stage = open_link(f"lasso?{urlencode(parameters)}", upload)
    text, tone = stage.verdict.text, stage.verdict.tone
    is_median = parameters.get("data") == "synthetic" and parameters["draws"] == 1
    here, plain = scores()
    assert len(numbers_in(text)) <= 2 and ("median" in text) == is_median
    assert stage.facts["validation_r2"] == pytest.approx(here, 1e-4, 1e-6)
    is_empty = not stage.model.weights[1:].any()
    tried = results.tried_alphas(stage.model.problem, stage.model.scaling, type(stage.model.method))

    def is_beaten(others, by):
        """By a model that the page gives at one of these alphas."""
        found = results.outcome(results.Fit(None, None, stage.model.method, stage.model))
        if is_median:  # The number in the sentence is the best median.
            return float(numbers_in(text)[1].rstrip(".")) > here + by - 1e-3
        best = tried[others][found.curve[others].argmax()] if others.any() else alpha
        return max(scores(alpha=best)[0], plain if others[-1] else -np.inf) > here + by

    meanings = {
        "Too much penalty: every": lambda: (
            tone == "bad" and is_empty and is_beaten(tried < alpha, 0)
        ),
        "Every weight is zero": lambda: tone == "plain" and is_empty and not beats(plain, here),
        "High powers run wild": lambda: (
            (tone, parameters["split"]) == ("warning", "time") and here < 0 and not is_empty
        ),
        "The penalty hurts": lambda: tone == "warning" and plain >= 0 and beats(plain, here),
        "Too much penalty": lambda: tone == "warning" and is_beaten(tried < alpha, 0.1),
        "Too little penalty": lambda: tone == "warning" and is_beaten(tried > alpha, 0.1),
        "Worse than the mean": lambda: tone == "bad" and here < 0,
        "The penalty helps": lambda: (
            tone == ("good" if here >= 0.5 else "plain") and beats(here, plain) and here >= 0
        ),
        "Little difference": lambda: tone == "plain" and abs(here - plain) <= 0.02 and here >= 0,
    }
    assert next(holds for claim, holds in meanings.items() if text.startswith(claim))(), text


@pytest.mark.parametrize("penalty", PEERS)
def test_the_bars_and_the_path_are_scikit_learns_weights_under_their_names(penalty):
    stage = open_link(f"lasso?data=bikeshare&alpha=40&penalty={penalty}")
    (bars, path), problem = charts(stage), stage.model.problem
    names, (X, y) = [column.name for column in problem.columns], standardised(problem)
    expected = dict(zip(names, PEERS[penalty](40).fit(X, y).coef_, strict=True))
    rows = dict(zip(bars.y.options["tickvals"], bars.y.options["ticktext"], strict=True))
    *drawn, zeros = bars.marks
    shown = {name: expected[name] for name in rows.values()}
    assert {rows[bar.y[0]]: bar.x[1] for bar in drawn} == pytest.approx(shown, abs=1e-6)
    assert {rows[row] for row in zeros.y} == {name for name in shown if shown[name] == 0}
    assert set(bars.y.options["ticktext"][:2]) == {"temperature", "working day"}

    steps, weights = trace(path, "temperature")
    powers = np.log10([float(text.replace(",", "")) for text in path.x.options["ticktext"][:2]])
    line = np.polyfit(path.x.options["tickvals"][:2], powers, 1)
    assert 10 ** np.polyval(line, path.marks[0].x[0]) == pytest.approx(40)
    peers = (PEERS[penalty](alpha).fit(X, y) for alpha in 10 ** np.polyval(line, steps[::6]))
    at = names.index("temperature")
    assert weights[::6] == pytest.approx([peer.coef_[at] for peer in peers], abs=1e-3)


@pytest.mark.parametrize("split", ["time", "random"])
@pytest.mark.parametrize("penalty", PEERS)
def test_the_folds_are_stretches_of_time_and_otherwise_shuffled(penalty, split):
    stage = open_link(f"lasso?data=bikeshare&view=folds&split={split}&penalty={penalty}")
    chart, (X, y) = charts(stage)[0], standardised(stage.model.problem)
    rows = np.random.default_rng(1).permutation(len(y)) if split == "random" else np.arange(len(y))
    alphas, means = trace(chart, "Mean")
    each_fold = trace(chart, "Each fold")[1].reshape(5, -1)
    (bars,) = (each for each in chart.traces if not each["name"])
    bar_alphas, ends = (unpacked(bars[axis]).reshape(-1, 3) for axis in "xy")
    for alpha, (low, high, _) in zip(bar_alphas[::4, 0], ends[::4], strict=True):
        peer, at = PEERS[penalty](alpha), np.argmax(alphas == alpha)
        losses = -cross_val_score(peer, X[rows], y[rows], cv=5, scoring="neg_mean_squared_error")
        assert each_fold[:, at] == pytest.approx(losses, 1e-4)
        assert [means[at], (high - low) / 2] == pytest.approx([losses.mean(), sem(losses)], 1e-3)
    chosen = np.abs(np.log(alphas / stage.model.method.alpha)).argmin()
    assert means[chosen] == pytest.approx(means.min(), 1e-6)


def test_each_objective_is_the_one_that_its_peer_minimises():
    for penalty, value in (
        ("lasso", lambda errors, w: np.mean(errors**2) / 2 + 20 * np.abs(w).sum()),
        ("ridge", lambda errors, w: errors @ errors + 20 * w @ w),
    ):
        model = open_link(f"lasso?data=bikeshare&alpha=20&penalty={penalty}").model
        X, y = standardised(model.problem)
        peer = PEERS[penalty](20).fit(X, y)
        assert model.method.objective(model)[1] == pytest.approx(
            value(y - peer.predict(X), peer.coef_)
        )


@pytest.mark.parametrize("alpha", [5, 150, 330])
@pytest.mark.parametrize("penalty", PEERS)
def test_the_ellipse_touches_the_diamond_or_circle_at_the_fit(penalty, alpha):
    stage = open_link(
        f"lasso?data=bikeshare&view=zeros&across=15&up=6&alpha={alpha}&penalty={penalty}"
    )
    X, y = standardised(stage.model.problem)
    assert [column.name for column in stage.model.problem.columns] == ["temperature", "month: July"]

    def drawn(chart, name):
        return np.column_stack(trace(chart, name))

    def loss(weights):
        return np.mean((y - y.mean() - weights @ X.T) ** 2, axis=1)

    expected = PEERS[penalty](alpha).fit(X, y).coef_
    assert drawn(charts(stage)[0], "The fit")[0] == pytest.approx(expected, abs=1e-3)
    assert ("at a corner" in stage.verdict.text) == (np.count_nonzero(expected) == 1)
    for chart, norm in zip(charts(stage), (1, 2) if penalty == "lasso" else (2, 1), strict=True):
        fit, ring, edge = (drawn(chart, name) for name in ("The fit", "Same loss", "Same penalty"))
        size = np.linalg.norm(fit[0], norm)
        assert loss(ring) == pytest.approx(loss(fit)[0], 1e-5)
        assert loss(fit) == pytest.approx(loss(expected[None]), 1e-3)
        assert np.linalg.norm(edge, norm, axis=1) == pytest.approx(size, 1e-5)
        assert np.linalg.norm(ring, norm, axis=1).min() == pytest.approx(size, 1e-5)


@pytest.mark.parametrize("data", ["synthetic", "co2", "bikeshare"])
def test_why_zeros_opens_on_a_corner(data):
    assert "at a corner" in open_link(f"lasso?view=zeros&data={data}").verdict.text


@pytest.mark.parametrize("query", ["", "penalty=ridge", "years=1960_1990", "seasons=0"])
def test_on_co2_one_click_leads_to_where_the_penalty_helps(query):
    settings = read_link(parse(f"lasso?data=co2&{query}")[1])
    press = {"kind": "press", "target": "Show where it helps"}
    changes = respond(build("lasso", settings), settings, press)
    assert build("lasso", settings.changed(changes)).verdict.text.startswith("The penalty helps")


def test_the_preset_alphas_are_for_synthetic_data_only():
    for data, has_presets in (("synthetic", True), ("co2", False), ("bikeshare", False)):
        labels = [button.label for button in open_link(f"lasso?data={data}").buttons]
        assert ("0.01" in labels) == has_presets


@pytest.mark.parametrize("penalty", PEERS)
def test_the_sweep_ends_on_the_score_of_the_other_views(penalty):
    address = f"lasso?rows=30&features=12&draws=1&penalty={penalty}"
    traces = charts(open_link(f"{address}&view=sweep"))[0].traces
    (curve,) = (unpacked(each["y"]) for each in traces if each["name"] == penalty.title())
    assert curve[-1] == pytest.approx(open_link(address).facts["validation_r2"], 1e-5)


def test_only_the_sweeps_view_fits_every_count(monkeypatch):
    monkeypatch.setattr("linreg_app.lessons.overfitting.results.prepare_sweep", None)
    for view in ("path", "zeros", "folds", "fit", "weights"):
        assert open_link(f"lasso?features=7&seed=321&draws=1&alphas=0.1&view={view}").swept is None


@pytest.mark.parametrize("view", ["path", "folds", "sweep", "compare"])
def test_work_done_in_slices_gives_the_same_stage(view, monkeypatch):
    columns = np.random.default_rng(0).normal(size=(13, 40))
    uploads = [
        table(columns[0] + columns[1], **{f"x{j}": columns[j] for j in range(1, 13)}) for _ in "ab"
    ]
    whole = open_link(f"lasso?view={view}", uploads[0])
    sliced, stops = in_slices(f"lasso?view={view}", monkeypatch, uploads[1])
    assert stops and sliced.verdict == whole.verdict


def test_ridge_gives_the_published_fit_of_the_prostate_data():
    features = prepared_prostate()
    address = "lasso?penalty=ridge&alpha=24&split=column&standardise=0&view=weights"
    stage = open_link(address, table(features.pop("lpsa"), **features))
    shown = {row[0]: row[1:] for panel in stage.panels for row in panel.rows}
    weights = [shown[name][0] for name in ("bias", "lcavol", "lweight", "svi")]
    assert weights == ["2.4642", "0.42098", "0.23879", "0.22712"]
    assert shown["Ridge loss"][1] == "0.49036" and "5.00 effective" in stage.verdict.more


@pytest.mark.parametrize(
    "query",
    [
        "penalty=ridge&features=12&view=sweep",
        "penalty=ridge&rows=20&features=40&alpha=1e-60",
        "penalty=ridge&data=co2",
        "penalty=ridge&data=bikeshare&pairs=1&trainrows=60",
        "penalty=ridge&data=bikeshare&standardise=0&view=zeros",
        "features=12&view=sweep",
        "data=co2&view=sweep",
        "data=bikeshare&view=zeros",
    ],
)
def test_the_script_reproduces_the_page(query, tmp_path):
    assert_reproduces(open_link(f"lasso?{query}"), tmp_path)


@pytest.mark.parametrize("name", awkward_uploads())
def test_the_script_reproduces_ridge_on_an_awkward_upload(name, tmp_path):
    stage = open_link("lasso?penalty=ridge&alpha=0.5&view=sweep", awkward_uploads()[name])
    assert_reproduces(stage, tmp_path, digits=4 if name == "durations" else 6)


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize("query", ["", "standardise=0", "pairs=1&trainrows=9"])
def test_awkward_uploads_are_drawn_with_each_new_setting(query, name):
    for view in ("path", "zeros", "folds", "fit", "weights", "sweep"):
        for penalty in PEERS:
            address = f"lasso?{query}&penalty={penalty}&view={view}"
            assert_drawable(open_link(address, AWKWARD[name]), address)


def pressed(label, settings):
    (button,) = (each for each in build("lasso", settings).buttons if each.label == label)
    return settings.changed(button.changes)


def test_each_penalty_keeps_its_own_alpha_and_pins():
    lasso = read_link({"alpha": "0.02", "alphas": "0.01_0.005", "features": "8"})
    ridge = pressed("Ridge", lasso)
    assert build("lasso", ridge).facts["alpha"] == 0.1 and ridge.get(ALPHAS) is None
    assert build("lasso", ridge).asks == build("lasso", lasso).asks
    back = pressed("Lasso", pressed("1", ridge))
    assert build("lasso", back).facts["alpha"] == 0.02 and back.get(ALPHAS) == (0.01, 0.005)
    assert build("lasso", pressed("Ridge", back)).facts["alpha"] == 1


def test_ridge_says_in_view_how_its_scale_differs():
    assert "the 100 squared" in open_link("lasso?penalty=ridge").notes[-1]
    assert (
        "the 30 squared" in open_link("lasso?penalty=ridge&data=bikeshare&trainrows=30").notes[-1]
    )


def test_the_bars_names_are_as_large_as_other_chart_text():
    assert "tickfont" not in charts(open_link("lasso"))[0].y.options


@pytest.mark.parametrize("penalty", PEERS)
def test_huge_weights_at_a_tiny_alpha_do_not_flatten_the_bars_of_a_good_fit(penalty):
    rng = np.random.default_rng(1)
    x = rng.uniform(30, 150, 25)
    upload = table(2 * x + rng.normal(0, 30, 25), x=x)
    bars = charts(open_link(f"lasso?data=upload&view=path&penalty={penalty}", upload))[0]
    assert bars.marks[0].x[1] > 0.05 * (bars.x.high - bars.x.low)
