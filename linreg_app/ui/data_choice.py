"""The list of datasets in a lesson's title row."""

import streamlit as st

from linreg_app import link
from linreg_app.datasets.dataset import Dataset
from linreg_app.lessons.data import DataUse
from linreg_app.lessons.sources import SOURCES
from linreg_app.stage import Option
from linreg_app.ui import controls, own_data, state


def pick(use: DataUse) -> None:
    if use.fixed:
        return
    labels = {name: source.label for name, source in SOURCES.items()} | own_data.options()
    picked = state.get(link.DATA)
    if picked:
        # The page says that it is missing, and never shows other data in its place.
        labels.setdefault(picked, picked.partition(":")[2] or "Your data")
    # Until one is picked the usual one is only a placeholder, so that picking it counts too.
    st.selectbox(
        options=list(labels),
        index=0 if picked else None,
        format_func=labels.__getitem__,
        placeholder=labels[use.usual],
        label_visibility="collapsed",
        width=210,
        **controls.tie(Option("Dataset", link.DATA, picked, labels)),
    )


def own_dataset(use: DataUse) -> Dataset | None:
    """The upload or course file that the lesson runs on, if its source is not built in."""
    source = use.source(state.settings())
    return None if source in SOURCES else own_data.open_dataset(source)
