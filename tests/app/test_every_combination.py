"""No page, dataset or limit of a control gives a traceback or an empty chart."""

import random
from urllib.parse import urlencode

import numpy as np
import plotly.graph_objects as go
import pytest

from linreg_app import link
from linreg_app.lessons import all_lessons, all_settings
from linreg_app.stage import message
from tests.app.harness import LESSONS, charts, open_link, table, unpacked

CHOOSE_DATA = [name for name in LESSONS if not all_lessons()[name].data.fixed]
# Each setting's own ends or options are tried, unless it has values here.
LIMITS = {
    "data": ["co2", "synthetic", "curve", "bikeshare"],
    "years": ["1958_2020", "2020_2020", "1958_1958", "2019_1990"],
    "calendar": ["1"],
    "rows": ["5", "500"],
    "features": ["1", "2", "120"],
    "noise": ["0", "2"],
    "seed": ["0", "9999"],
    "truth": ["sparse", "dense"],
    "holdout": ["0", "1"],
    "split": ["time", "random"],
    "weight": ["-1e100", "1e100", "1e-300"],
    "bias": ["-1e100", "1e100"],
    "exact": ["1"],
    "feature": ["1", "1000"],
    "point": ["1", "2000000"],
    "edits": ["1~2~3~4", "1_1e100_-1e100~2_1e45_-1e45", "121_0_0~999999_1_1~2_5"],
    "rate": ["1e-100", "1e-8", "10", "1000"],
    "epochs": ["1", "100000"],
    "scaling": ["raw", "centred", "standardised"],
    "gradient": ["sum"],
    "start": ["1e100_-1e100", "0_0"],
    "step": ["0", "777", "100000"],
    "rates": ["1e-100_1000_0.01_0.5"],
    "mode": ["added"],
    "count": ["1", "1000"],
    "degree": ["1", "15"],
    "seasons": ["0"],
    "draws": ["1"],
    "alpha": ["1e-100", "1e-5", "1e100"],
    "alphas": ["1e-100_1e100_0.01_1"],
    "use": ["holiday", "month", "total_registered", "year_year"],
    "hide": ["0", "0", "0", "1"],
}
for name, setting in all_settings().items():
    if setting.options or setting.high:
        LIMITS.setdefault(name, setting.options or [str(setting.low), str(setting.high)])
noise = np.random.default_rng(0).normal(size=(40, 40))
AWKWARD = {
    "one row": table([2], x=[1]),
    "two rows": table([2, 3], x=[1, 2]),
    "all constant": table([2, 2, 2], x=[5, 5, 5]),
    "all zero": table([0] * 12, x=[0] * 12),
    "constant feature": table(noise[0], x=[5] * 40),
    "constant target": table([3] * 40, x=noise[0], z=noise[1]),
    "perfect fit": table(2 * np.arange(40), x=np.arange(40)),
    "timestamps": table(noise[0], t=4e9 + 100 * np.arange(40)),
    "repeated": table(noise[0], a=noise[1], b=noise[1] + 273.15, c=[1] * 40),
    "two groups": table(noise[0], group=["a", "b"] * 20),
    "one group": table(noise[0], group=["a"] * 40),
    "a group a row": table(noise[0], name=[f"n{i}" for i in range(40)]),
    "wide": table(noise[0, :8], **{f"x{j}": noise[j, :8] for j in range(1, 30)}),
    "wild scales": table(1e12 * noise[0], tiny=1e-12 * noise[1], huge=1e15 * noise[2]),
    "largest values": table(1e44 * noise[0], x=1e44 * noise[1]),
    "smallest values": table(1e-44 * noise[0], x=1e-44 * noise[1]),
    "steepest line": table(1e44 * noise[0], x=1e-44 * noise[1]),
    "flattest line": table(1e-44 * noise[0], x=1e44 * noise[1]),
    "far outliers": table(noise[0], x=np.where(noise[2] > 1.5, 1e30, noise[1])),
    "tiny target": table(1e-12 * noise[0], x=noise[1]),
}


def assert_drawable(stage, where):
    assert stage.verdict.text and "nan" not in stage.verdict.text.split(), where
    assert stage.panels or "hidden" in stage.verdict.text, where
    for chart in charts(stage):
        assert chart.x.low < chart.x.high and chart.y.low < chart.y.high, (where, chart.title)
        in_view = [
            (abs(chart.x.fraction(unpacked(each["x"])) - 0.5) <= 0.501)
            & (abs(chart.y.fraction(unpacked(each["y"])) - 0.5) <= 0.501)
            for each in chart.traces
        ]
        in_view += [abs(chart.x.fraction(mark.x).ravel() - 0.5) <= 0.5 for mark in chart.marks]
        assert np.concatenate(in_view).any() or chart.layout, (where, chart.title)
    sent = message.encode(stage, answers=0, dragging=False, notice="", projector=False)
    assert len(sent) <= 58_000, where


def views(address, upload=None):
    stage = open_link(address, upload)
    return ([tab.changes[link.VIEW] for tab in stage.tabs] or [""]) + [*stage.unlisted_views]


@pytest.mark.parametrize("data", LIMITS["data"])
@pytest.mark.parametrize("page", LESSONS)
def test_each_view_of_each_dataset_is_a_valid_plotly_figure(page, data):
    for view in views(f"{page}?data={data}"):
        stage = open_link(f"{page}?data={data}&view={view}")
        assert_drawable(stage, view)
        for chart in charts(stage):
            go.Figure(chart.figure())


@pytest.mark.parametrize("seed", range(30))
@pytest.mark.parametrize("page", CHOOSE_DATA)
def test_random_mixtures_of_limits(page, seed):
    draw = random.Random(f"{page} {seed}")
    settings = {name: draw.choice(values) for name, values in LIMITS.items() if draw.random() < 0.4}
    address = f"{page}?{urlencode(settings)}"
    address += f"&view={draw.choice(views(address))}"
    assert_drawable(open_link(address), address)


@pytest.mark.parametrize("use", LIMITS["use"])
def test_bikeshare_with_few_features(use):
    for view in views("bikeshare"):
        assert_drawable(open_link(f"bikeshare?use={use}&view={view}"), view)


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.parametrize("page", CHOOSE_DATA)
def test_awkward_uploads(page, name):
    for at, view in enumerate(views(f"{page}?holdout=1", AWKWARD[name])):
        address = f"{page}?view={view}&exact=1&step=0&holdout={at % 2}"
        assert_drawable(open_link(address, AWKWARD[name]), address)


def test_a_validation_row_far_from_the_training_rows_lowers_the_highest_degree():
    upload = table(noise[0], x=np.r_[noise[1, :-1], 1e12])
    stage = open_link("overfitting?split=time", upload)
    assert_drawable(stage, "far validation row")
    assert stage.sliders[0].stops[-1] == 3
