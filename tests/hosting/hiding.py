"""The app, on a Streamlit that seems to have renamed something. Streamlit itself still sees it.

The file named by HIDDEN holds the missing attribute's name, and may change while the server runs.
"""

import builtins
import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2]))
from linreg_app.server import assets, internals, tuning


class Hiding:
    def __init__(self, real):
        vars(self)["real"] = real

    def __getattr__(self, name):
        if name in Path(os.environ["HIDDEN"]).read_text().split():
            raise AttributeError(f"no {name}")
        found = getattr(self.real, name)
        leads_on = name in ("net_util", "_session_mgr", "_session_storage", "uploaded_file_mgr")
        return Hiding(found) if leads_on or name in ("session_state", "_state") else found

    def __setattr__(self, name, value):
        setattr(self.real, name, value)


def hiding_import(name, namespace=None, *rest, real=builtins.__import__, **named):
    module = real(name, namespace, *rest, **named)
    return Hiding(module) if namespace is vars(internals) else module


if builtins.__import__.__name__ != "hiding_import":
    builtins.__import__ = hiding_import
    this_run, runtime = internals._this_run, internals._runtime
    internals._this_run = lambda: Hiding(this_run())
    internals._runtime = lambda: Hiding(runtime())
    tuning.SECONDS_BETWEEN_COLLECTIONS = 0.1
    if "index.html" in Path(os.environ["HIDDEN"]).read_text():
        internals.files = lambda _: Path(__file__).parent
        assets.FRONT_END = internals.front_end()

import streamlit as st  # noqa: E402

from app import main  # noqa: E402
from linreg_app import server  # noqa: E402

app = st.App(main, routes=server.routes("fit"), lifespan=server.lifespan)
