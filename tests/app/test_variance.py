"""Bias and variance draws what an independent calculation gives, and keeps its test set sealed."""

import io
import random
import runpy
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from numpy.polynomial import Polynomial
from sklearn.model_selection import KFold, LeaveOneOut, TimeSeriesSplit

from linreg_app import link
from linreg_app.datasets import builtin
from linreg_app.datasets.curve import CurveSpec
from linreg_app.datasets.dataset import Variable
from linreg_app.datasets.own_split import own_split
from linreg_app.exports.bundle import bundle
from linreg_app.lessons import read_link
from linreg_app.lessons.variance.words import short
from linreg_app.lessons.work import Work
from linreg_app.stage import gestures, message
from linreg_app.stage.chart import RED
from tests.app.harness import build, charts, open_link, table, trace

VIEWS = ("sample", "samples", "samples&slopes=1", "folds", "folds&cv=loo", "rows", "test")
CURVE = builtin.synthetic(CurveSpec())
X, Y = CURVE.features[0].values, CURVE.target.values
TRAIN, VALIDATION, TEST = slice(15), slice(15, 45), slice(45, 75)


def error(x, y, degree, fitted, scored):
    return np.mean((Polynomial.fit(x[fitted], y[fitted], degree)(x[scored]) - y[scored]) ** 2)


def bent(n_rows, seed=0):
    draw = np.random.default_rng(seed)
    x = draw.uniform(10, 20, n_rows)
    return x, draw.uniform(0, 0.4) * (x - 14) ** 2 + draw.normal(size=n_rows)


def assert_drawn(chart, name, expected):
    assert trace(chart, name)[1] == pytest.approx(chart.y.near(expected), rel=1e-4, abs=1e-7)


def rows_of(stage):
    problem = stage.model.problem
    return problem.train_rows, problem.val_rows


def test_the_page_opens_on_a_line_that_underfits_beside_a_u():
    stage = open_link("variance")
    fit, errors = charts(stage)
    assert len(trace(fit, "Training")[0]) == 15 and len(stage.sliders) == 1
    for name, rows in (("Training", TRAIN), ("Validation", VALIDATION)):
        assert_drawn(errors, name, [error(X, Y, d, TRAIN, rows) for d in range(1, 15)])
    statuses = [open_link(f"variance?degree={d}").facts["status"] for d in (1, 4, 10)]
    assert statuses == ["underfitting", "right", "overfitting"]


def test_the_curve_that_is_drawn_is_the_polynomial_of_least_squares():
    (curve,) = charts(open_link("variance?degree=5"))[0].marks
    assert curve.y == pytest.approx(Polynomial.fit(X[TRAIN], Y[TRAIN], 5)(curve.x))


def thirty_fits(stage):
    marks = [mark for mark in charts(stage)[0].marks if mark.colour.startswith(RED)]
    assert len(marks) == 30
    return marks[0].x, np.array([mark.y for mark in marks])


@pytest.mark.parametrize("degree", [1, 3, 6])
def test_the_stack_is_that_of_the_thirty_fits_and_adds_up_to_their_error(degree):
    stage = open_link(f"variance?view=samples&degree={degree}")
    (x, fits), stack = thirty_fits(stage), charts(stage)[1]
    bars = replace(stack, traces=[each for each in stack.traces if "fill" in each])
    ends = [trace(bars, name)[1][5 * (degree - 1) :][:2] for name in ("Noise", "Bias", "Variance")]
    noise_free = Polynomial.fit(X[TRAIN], np.sin(5 * X[TRAIN]), degree)(x)
    parts = [0.25**2, np.mean((noise_free - np.sin(5 * x)) ** 2), fits.var(axis=0).mean()]
    assert np.ravel(ends) == pytest.approx(np.repeat(np.cumsum([0, *parts]), 2)[1:-1], rel=1e-5)
    assert trace(stack, "Expected")[1][degree - 1] == pytest.approx(sum(parts), rel=1e-5)
    assert charts(stage)[0].marks[-1].y == pytest.approx(noise_free)

    hat = np.vander(x, degree + 1) @ np.linalg.pinv(np.vander(X[TRAIN], degree + 1))
    assert parts[2] == pytest.approx(0.25**2 * np.mean(np.sum(hat**2, axis=1)), rel=0.3)


def test_real_data_is_resampled_and_shows_only_variance():
    x, y = bent(200)
    stage = open_link("variance?view=samples&degree=2", table(y, x=x))
    assert "bias2" not in stage.facts
    assert stage.facts["variance"] == pytest.approx(thirty_fits(stage)[1].var(axis=0).mean())
    # With unit noise, each of the three weights adds 1/N.
    assert stage.facts["variance"] == pytest.approx(3 / 128, rel=0.5)


def test_the_slopes_spread_by_about_the_standard_error():
    x = np.random.default_rng(1).normal(size=300)
    y = 3 * x + np.random.default_rng(2).normal(size=300)
    stage = open_link("variance?view=samples&slopes=1", table(y, x=x))
    chart, (train, _) = charts(stage)[1], rows_of(stage)
    formula = np.polyfit(x[train], y[train], 1, cov=True)[1][0, 0] ** 0.5
    spread = trace(chart, "One fit")[0].std(ddof=1)
    assert np.ptp(trace(chart, "± the formula")[0]) / 2 == pytest.approx(formula, rel=1e-4)
    assert np.ptp(trace(chart, "± their")[0]) / 2 == pytest.approx(spread, rel=1e-4)
    assert spread == pytest.approx(formula, rel=0.35)
    lines = charts(open_link("variance?view=samples", table(y, x=x)))[0]
    assert short(formula) in lines.layout["annotations"][0]["text"]


@pytest.mark.parametrize(
    ("cv", "in_time", "peer"),
    [("5", False, KFold(5)), ("10", True, TimeSeriesSplit(10)), ("loo", False, LeaveOneOut())],
)
def test_folds_are_those_of_scikit_learn(cv, in_time, peer):
    x, y = bent(140)
    upload = replace(table(y, x=x), time=-np.arange(140.0) if in_time else None)
    stage = open_link(f"variance?view=folds&cv={cv}&degree=3&fold=2", upload)
    rows = np.concatenate(rows_of(stage))
    rows = rows if in_time else rows[np.random.default_rng(1).permutation(len(rows))]
    splits = [(rows[fitted], rows[held]) for fitted, held in peer.split(rows)]
    assert not in_time or all(fitted.min() > held.max() for fitted, held in splits)
    losses = np.array([[error(x, y, d, *each) for each in splits] for d in range(1, 5)])
    fold, curve = charts(stage)
    assert trace(curve, "Held-out")[1][:4] == pytest.approx(curve.y.near(losses.mean(axis=1)), 1e-4)
    low, high = trace(curve, "Error bars")[1][:2]
    assert (high - low) / 2 == pytest.approx(losses[0].std(ddof=1) / len(splits) ** 0.5, 1e-4)

    dots, diamonds, *_, fit = fold.marks
    assert np.array_equal(dots.x, x[splits[1][0]]) and np.array_equal(diamonds.y, y[splits[1][1]])
    assert fit.y == pytest.approx(fold.y.near(Polynomial.fit(dots.x, dots.y, 3)(fit.x)))
    assert sum(each.n_rows for each in stage.extras[0].stretches) == 140


def test_leave_one_out_on_auto_is_the_textbooks_and_chooses_degree_two(shared_data):
    auto = np.loadtxt(shared_data / "textbook/Auto.csv", delimiter=",", skiprows=1, usecols=(0, 3))
    upload = table(auto[:, 0], horsepower=auto[:, 1])
    stages = [
        open_link(f"variance?view=folds&cv=loo&sealed=0&degree={d}", upload) for d in range(1, 6)
    ]
    printed = [24.231514, 19.248213, 19.334984, 19.424430, 19.033215]
    assert [stage.facts["cv_error"] for stage in stages] == pytest.approx(printed, rel=1e-7)
    assert "chooses degree 2," in stages[0].verdict.text


def test_the_learning_curve_ends_at_the_fit_to_all_rows_and_draws_the_rows_that_it_fits():
    x, y = bent(400)
    stage = open_link("variance?view=rows&degree=2&learned=30", table(y, x=x))
    (some, curve), (train, val) = charts(stage), rows_of(stage)
    for name, rows in (("Training", train), ("Validation", val)):
        sizes, errors = trace(curve, name)
        assert (sizes[-1], errors[-1]) == pytest.approx((256, error(x, y, 2, train, rows)), 1e-5)
    dots, fit = some.marks
    assert len(dots.x) == 30 and set(dots.x) < set(x[train])
    assert fit.y == pytest.approx(some.y.near(Polynomial.fit(dots.x, dots.y, 2)(fit.x)))


def test_more_rows_cure_variance_and_leave_bias():
    def last_error(degree):
        return trace(charts(open_link(f"variance?view=rows&degree={degree}"))[1], "Validation")[1]

    assert last_error(10)[-1] == pytest.approx(0.25**2, rel=0.2)
    assert last_error(1)[-1] > 3 * 0.25**2


def unzipped(stage):
    files = zipfile.ZipFile(io.BytesIO(bundle(stage, stage.model, "http://host/")))
    return {name: files.read(name) for name in files.namelist()}


@pytest.mark.parametrize("split", ["random", "time", "column"])
def test_nothing_on_the_page_or_in_an_export_depends_on_a_sealed_row(split):
    x, y = bent(90)
    other, group = bent(90, seed=1)[0], np.array(list("abc" * 30))
    part = np.array(["train", "test", "train", "validate", "train"] * 18)

    def upload():
        return table(y.copy(), x=x.copy(), other=other.copy(), group=group, part=part)

    def everything(dataset):
        stages = [
            open_link(f"variance?split={split}&degree=4&view={view}", dataset)
            for view in (*VIEWS, "compare")
        ]
        sent = {"answers": 0, "dragging": False, "notice": "", "projector": False}
        return [(message.encode(each, **sent), unzipped(each), each.facts) for each in stages]

    before = everything(upload())
    used = np.concatenate(rows_of(open_link(f"variance?split={split}", upload())))
    sealed = np.setdiff1d(np.arange(90), used)
    assert len(sealed) == 18 and (split != "column" or set(part[sealed]) == {"test"})
    # Enough to change the range of x, the likeliest feature and the levels of a category.
    x[sealed], other[sealed], y[sealed] = -1e3, 1e6 * sealed, 1e6 * sealed
    group[sealed] = "z"
    assert everything(upload()) == before


class Visit:
    """One student's gestures, with their settings kept as the app keeps them."""

    def __init__(self, **parameters):
        self.work = Work("variance").at_link("variance", read_link(parameters))

    @property
    def stage(self):
        return build("variance", self.work.settings)

    def do(self, kind, target, **details):
        gesture = {"kind": kind, "target": target, **details}
        self.work = self.work.changed(gestures.respond(self.stage, self.work.settings, gesture))
        return self.stage


def test_each_opening_is_counted_and_another_model_finds_the_set_sealed():
    visit = Visit(view="test", degree="4")
    assert "test_error" not in visit.stage.facts and visit.stage.facts["openings"] == 0
    first = visit.do("press", "Open the test set")
    assert first.facts["test_error"] == pytest.approx(error(X, Y, 4, TRAIN, TEST))
    assert first.verdict.tone == "good"
    assert trace(charts(first)[0], "Test")[1] == pytest.approx(Y[TEST], rel=1e-6)

    again = visit.do("type", "Degree", text="5")
    assert "test_error" not in again.facts and "opened once" in again.verdict.text
    reloaded = Visit(**link.write_link(visit.work.settings))
    second = reloaded.do("press", "Open the test set")
    assert "opened twice" in second.verdict.text and second.verdict.tone == "warning"
    assert reloaded.do("press", "New draw").facts["openings"] == 0


def test_using_the_test_rows_in_the_folds_counts_as_an_opening():
    visit = Visit(view="folds", data="bikeshare")
    assert sum(map(len, rows_of(visit.do("press", "Use all rows")))) == 731
    assert sum(map(len, rows_of(visit.do("press", "Use all rows")))) == 584
    assert "opened once" in visit.do("press", "Test set").verdict.text


@pytest.mark.parametrize(
    ("name", "cells", "parts"),
    [
        ("set", ["Train", "test", "valid", "training set"], ([0, 3], [2], [1])),
        ("train", ["T", "F", "T", "T"], ([0, 2, 3], [], [1])),
        ("train", [1, 0, np.nan, 1], ([0, 3], [], [1])),
        ("is_test", ["no", "yes", "no", "yes"], ([0, 2], [], [1, 3])),
        ("Validation", [0, 0, 0, 1], ([0, 1, 2], [3], [])),
        ("smoker", [1, 0, 1, 1], None),
        ("test", [55, 0, 1, 80], None),
        ("transport", ["train", "bus", "train", "test"], None),
        ("train", [1, 1, 1, 1], None),
    ],
)
def test_a_column_names_the_parts_or_answers_to_a_heading_that_does(name, cells, parts):
    found = own_split(table([1, 2, 3, 4], **{name: cells}))
    assert parts == (found and tuple(map(list, (found.train, found.validation, found.test))))


@pytest.mark.parametrize("is_spare", [False, True])
def test_every_lesson_can_split_by_the_datas_own_column(is_spare):
    (x, y), train = bent(40), np.arange(40) % 3 > 0
    upload = table(y, x=x, z=x**2, train=train)
    if is_spare:
        upload = replace(table(y, x=x, z=x**2), spare=(Variable("train", 1.0 * train),))
    problem = open_link("fit?holdout=1&split=column&exact=1", upload).model.problem
    assert [column.name for column in problem.columns] == ["x", "z"]
    assert np.array_equal(problem.split.y_val, y[~train])
    used = np.concatenate(rows_of(open_link("variance", upload)))
    assert sorted(used) == list(np.flatnonzero(train))


@pytest.mark.parametrize(
    "address",
    [
        "variance?degree=4",
        "variance?view=samples",
        "variance?view=samples&data=synthetic",
        "variance?view=samples&data=bikeshare&degree=2",
        "variance?view=folds&cv=10",
        "variance?view=folds&data=bikeshare",
        "variance?view=folds&data=co2&cv=loo",
        "variance?view=rows&degree=3",
    ],
)
def test_the_exported_script_works_out_the_open_views_table(address, tmp_path, monkeypatch):
    stage = open_link(address)
    for name, content in unzipped(stage).items():
        (tmp_path / name).write_bytes(content)
    monkeypatch.chdir(tmp_path)
    (sheet,) = stage.model.method.sheets(stage.model)
    (ours,) = sheet.blocks()
    assert np.array(runpy.run_path("regression.py")["table"])[:10] == pytest.approx(ours[:10], 1e-5)


def test_scikit_learn_agrees():
    assert "agree" in open_link("variance?degree=6&view=compare").verdict.text


def random_stage(view, seed):
    draw = random.Random(seed)
    address = f"variance?view={view}&degree={draw.choice([1, 2, 3, 4, 6, 9])}&seed={seed}"
    address += f"&cv={draw.choice(['5', '10', 'loo'])}&learned={draw.choice([5, 30, 500])}"
    if seed % 3 == 0:
        x, y = bent(draw.choice([12, 40, 300]), seed)
        return open_link(address, table(y * 10.0 ** draw.randint(-6, 6), x=x))
    address += f"&data={draw.choice(['curve', 'curve', 'synthetic', 'co2', 'bikeshare'])}"
    return open_link(f"{address}&rows={draw.choice([8, 15, 80])}&noise={draw.choice([0.05, 0.5])}")


@pytest.mark.parametrize("seed", range(24))
def test_each_verdict_is_true_of_its_chart(seed):
    stage = random_stage("sample", seed)
    errors, at = trace(charts(stage)[1], "Validation")[1], stage.facts["degree"] - 1
    lowest, margin = errors.min(), 0.01 * trace(charts(stage)[1], "Training")[1][0]
    assert {
        "About": errors[at] <= 1.1 * lowest + margin,
        "Overfitting:": errors[at] > 1.1 * lowest and errors.argmin() < at,
        "Underfitting:": errors[at] > 1.1 * lowest and errors.argmin() > at,
        "An": errors[:at].min(initial=np.inf) < errors[at] > errors[at:].min(),
    }[stage.verdict.text.split()[0]]

    stage = random_stage("samples", seed)
    assert short(stage.facts["variance"]) in stage.verdict.text or "almost" in stage.verdict.text
    if "bias2" in stage.facts:
        errors = trace(charts(stage)[1], "Expected")[1]
        is_high, is_bias = (
            errors[at] > 1.1 * errors.min(),
            stage.facts["bias2"] > stage.facts["variance"],
        )
        assert {
            "A good balance": errors[at] <= 1.1 * errors.min() + margin,
            "Mostly bias": is_high and is_bias,
            "Mostly variance": is_high and not is_bias,
        }[stage.verdict.text.partition(":")[0]]

    stage = random_stage("folds", seed)
    chart = charts(stage)[1]
    within = trace(chart, "Held-out")[1] <= trace(chart, "Best +")[1][0] * (1 + 1e-6)
    assert f"chooses degree {within.argmax() + 1}," in stage.verdict.text
    assert trace(chart, "Chosen")[0] == within.argmax() + 1

    stage = random_stage("rows", seed)
    (sizes, train), (_, errors) = (trace(charts(stage)[1], name) for name in ("Train", "Valid"))
    at = list(sizes).index(stage.facts["rows"])
    low, high = sorted([train[at], errors[at]])
    assert {
        "More rows help": errors[at] > 1.1 * errors[-1] or errors[at] > charts(stage)[1].y.high,
        "The errors stay apart": high > 1.1 * low,
        "The errors have met": high <= 1.1 * low + 0.01 * charts(stage)[1].y.high,
    }[stage.verdict.text.replace(",", ":").partition(":")[0]]


@pytest.mark.parametrize("row", range(6))
@pytest.mark.parametrize("learned", [7, 15, 100])
def test_one_outlier_does_not_make_distant_errors_meet(row, learned):
    x, noise = np.random.default_rng(0).normal(size=(2, 20_000))
    y = x + noise
    y[row] = 1e4
    stage = open_link(f"variance?view=rows&degree=9&learned={learned}", table(y, x=x))
    (sizes, train), (_, errors) = (trace(charts(stage)[1], name) for name in ("Train", "Valid"))
    at = list(sizes).index(learned)
    assert errors[at] > 2 * train[at] and "have met" not in stage.verdict.text


@pytest.mark.parametrize("row", range(8))
@pytest.mark.parametrize("degree", [1, 5])
def test_an_outlier_that_swamps_the_errors_makes_no_degree_about_right(row, degree):
    x, y = bent(60)
    y[row] = 5000
    stage = open_link(f"variance?degree={degree}", table(y, x=x))
    low, high = sorted([stage.facts["training_error"], stage.facts["validation_error"]])
    assert stage.verdict.tone != "good" or high < 11 * low + 1


@pytest.mark.parametrize("view", ["samples", "folds", "rows"])
@pytest.mark.parametrize("n_rows", [60, 20_000])
@pytest.mark.parametrize("row", range(4))
def test_an_outlier_that_stretches_the_axes_is_drawn(view, n_rows, row):
    x, y = bent(n_rows)
    y[row] = 5000
    chart = charts(open_link(f"variance?view={view}", table(y, x=x)))[0]
    assert chart.y.high < 5000 or 5000 in trace(chart, "Far from the rest")[1]
