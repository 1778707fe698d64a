"""Opens a lesson link without a browser, and returns the stage that it shows."""

import base64
import runpy
from functools import cache
from urllib.parse import parse_qsl

import numpy as np
from streamlit.testing.v1 import AppTest

from linreg_app import link
from linreg_app.datasets.dataset import Dataset, Variable
from linreg_app.lessons import all_lessons, read_link
from linreg_app.lessons.lesson import staged
from linreg_app.paths import ROOT
from linreg_app.stage.chart import Chart

LESSONS = tuple(name for name in all_lessons() if name not in ("check", "course"))
SCRIPT = """
import runpy
import streamlit as st
from linreg_app.ui import own_data, state
state.open_page({page!r})
if "upload for the test" in st.session_state:
    linked = state.settings().values
    own_data.use_upload(st.session_state.pop("upload for the test"))
    state.update(dict(linked))
runpy.run_path({path!r}, run_name="__main__")
"""


def parse(address):
    page, _, query = address.strip("/").partition("?")
    return page or "fit", dict(parse_qsl(query))


def run_link(address, upload=None):
    """The whole page, through Streamlit."""
    page, parameters = parse(address)
    path = ROOT / "pages" / f"{page}.py"
    app = AppTest.from_string(SCRIPT.format(page=page, path=str(path)), default_timeout=120)
    app.query_params.update(parameters)
    if upload is not None:
        app.session_state["upload for the test"] = upload
        app.query_params["data"] = "upload"
    app.run()
    assert not app.exception, (address, app.exception[0].value, app.exception[0].stack_trace)
    return app


@cache
def page_build(page):
    return runpy.run_path(str(ROOT / "pages" / f"{page}.py"))["build"]


def build(page, settings, upload=None):
    """The lesson's pure function, with no Streamlit session."""
    problem = all_lessons()[page].data.open(settings, upload).pose()
    return staged(page_build(page), settings, problem)


def open_link(address, upload=None):
    page, parameters = parse(address)
    settings = read_link(parameters)
    if settings.get(link.DATA, "").startswith("course:"):
        return run_link(address).session_state["desk"].stage
    return build(page, settings, upload)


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
