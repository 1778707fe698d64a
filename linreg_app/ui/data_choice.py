"""Which dataset a lesson uses, and which of its rows validate."""

import streamlit as st

from linreg_app import link
from linreg_app.datasets import builtin
from linreg_app.datasets.dataset import Dataset, Recipe
from linreg_app.datasets.problem import Holdout, Problem
from linreg_app.results import cached
from linreg_app.ui import controls, own_data, show, state

BUILT_IN = {"co2": "CO₂", "synthetic": "Synthetic", "bikeshare": "Bikeshare"}
ROWS_CHANGE = link.IN_DATA_UNITS


def open_lesson(
    title: str, default: str, recipe: Recipe | None = None, must_validate: bool = False
) -> Problem:
    """Draw the page's heading and the data's settings. `recipe` holds the synthetic defaults."""
    options = BUILT_IN | own_data.options()
    wanted = state.get(link.DATA, default)
    if wanted == "upload" or wanted.startswith("course:"):
        # The page says that it is missing, and never shows other data in its place.
        options.setdefault(wanted, "Your data" if wanted == "upload" else wanted.partition(":")[2])

    with show.heading(title):
        source = controls.pick(
            "Dataset",
            link.DATA,
            options,
            default,
            link.PER_DATASET,
            st.selectbox,
            label_visibility="collapsed",
            width=210,
        )
    dataset = None if source in BUILT_IN else own_data.open_dataset(source)
    with st.sidebar.expander("Data settings"):
        dataset = dataset or _built_in(source, recipe)
        holdout = _holdout(dataset, must_validate)
    with show.working(dataset):
        return cached.pose(dataset, holdout)


def _built_in(source: str, recipe: Recipe | None) -> Dataset:
    if source == "bikeshare":
        return builtin.bikeshare()
    if source == "co2":
        years = controls.span("Years", link.YEARS, builtin.CO2_YEARS, (2010, 2019), ROWS_CHANGE)
        calendar = controls.switch("Calendar years as x", link.CALENDAR, False, ROWS_CHANGE)
        return builtin.co2(*years, calendar)

    default = recipe or Recipe()
    rows = controls.amount("Training rows", link.ROWS, default.rows, 10, ROWS_CHANGE)
    features = controls.amount(
        "Features", link.FEATURES, default.features, 1, (*ROWS_CHANGE, link.COUNT)
    )
    noise = controls.amount("Noise", link.NOISE, default.noise, 0.05, ROWS_CHANGE)
    seed = controls.amount("Seed", link.SEED, default.seed, 1, ROWS_CHANGE)
    truths = {"dense": "Dense: all useful", "sparse": "Sparse: few useful"}
    usual = "sparse" if default.sparse else "dense"
    truth = controls.pick("True weights", link.TRUTH, truths, usual, ROWS_CHANGE)
    return builtin.synthetic(Recipe(rows, features, noise, seed, truth == "sparse"))


def _holdout(dataset: Dataset, must_validate: bool) -> Holdout:
    is_synthetic = dataset.recipe is not None
    label = "Hold out validation rows"
    if not (must_validate or controls.switch(label, link.HOLDOUT, is_synthetic, ROWS_CHANGE)):
        return Holdout()
    if is_synthetic:
        return Holdout("random")
    in_time = dataset.time is not None
    kinds = {
        "time": "The latest fifth" if in_time else "The last fifth",
        "random": "A random fifth",
    }
    usual = "time" if in_time else "random"
    if controls.pick("Validation rows", link.SPLIT, kinds, usual, ROWS_CHANGE) == "time":
        return Holdout("time")
    return Holdout("random", controls.amount("Seed", link.SEED, 1, 1, ROWS_CHANGE))


def chosen_column(problem: Problem, label: str) -> int:
    """Of many weights, the one that the page puts in the student's hands."""
    if len(problem.columns) == 1:
        return 0
    names = {at + 1: column.name for at, column in enumerate(problem.columns)}
    usual = cached.strongest_column(problem) + 1
    return controls.pick(label, link.FEATURE, names, usual, ROWS_CHANGE, st.selectbox) - 1
