"""Opens a lesson link without a browser, and returns the stage that it shows."""

import base64
from urllib.parse import parse_qsl

import numpy as np
from streamlit.testing.v1 import AppTest

from linreg_app.datasets.dataset import Dataset, Variable
from linreg_app.figures.chart import Chart
from linreg_app.paths import ROOT

LESSONS = ("fit", "descent", "overfitting", "lasso", "bikeshare")
SCRIPT = """
import runpy
from linreg_app.ui import state
state.open_page({page!r})
runpy.run_path({path!r})
"""


def run_link(link, upload=None, folder=ROOT / "pages"):
    page, _, query = link.strip("/").partition("?")
    path = folder / f"{page or 'fit'}.py"
    app = AppTest.from_string(SCRIPT.format(page=page, path=str(path)), default_timeout=120)
    app.query_params.update(parse_qsl(query))
    if upload is not None:
        app.session_state["uploaded dataset"] = upload
        app.query_params["data"] = "upload"
    app.run()
    assert not app.exception, (link, app.exception[0].value, app.exception[0].stack_trace)
    return app


def open_link(link, upload=None):
    return run_link(link, upload).session_state["stage"]


def table(target, **features):
    """An uploaded dataset. A feature of strings is a category."""

    def variable(name, values):
        if isinstance(values[0], str):
            levels, codes = np.unique(values, return_inverse=True)
            return Variable(name, codes.astype(float), levels=tuple(levels.tolist()))
        return Variable(name, np.asarray(values, float))

    columns = tuple(variable(name, values) for name, values in features.items())
    return Dataset("mine.csv", variable("y", target), columns)


def charts(stage):
    return [panel for panel in stage.panels if isinstance(panel, Chart)]


def unpacked(array):
    if isinstance(array, list):
        return np.array(array, float)
    return np.frombuffer(base64.b64decode(array["bdata"]), array["dtype"]).astype(float)


def trace(chart, name):
    (found,) = (each for each in chart.traces if each["name"].startswith(name))
    return unpacked(found["x"]), unpacked(found["y"])
