"""The built-in datasets, each with the settings and controls that shape it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from linreg_app import link
from linreg_app.datasets import builtin
from linreg_app.datasets.curve import CurveSpec
from linreg_app.datasets.dataset import Dataset, SyntheticSpec
from linreg_app.settings import Setting, Settings
from linreg_app.stage.controls import Option, clearing

TRUTHS = {"dense": "Dense: all useful", "sparse": "Sparse: few useful"}


@dataclass(frozen=True)
class Source:
    """`open` gives the dataset and its controls, from the settings and a lesson's usual draw."""

    label: str
    open: Callable[[Settings, SyntheticSpec], tuple[Dataset, list[Option]]]
    # Its rows are different when one of these is.
    shaped_by: tuple[Setting[Any], ...] = ()


def _co2(settings: Settings, _: SyntheticSpec) -> tuple[Dataset, list[Option]]:
    first, last = sorted(settings.get(link.YEARS, (2010, 2019)))
    calendar = settings.get(link.CALENDAR, False)
    return builtin.co2(first, last, calendar), [
        Option("Years", link.YEARS, (first, last), limits=builtin.CO2_YEARS),
        Option("Calendar years as x", link.CALENDAR, calendar),
    ]


def _drawn(settings: Settings, usual: SyntheticSpec) -> tuple[SyntheticSpec, list[Option]]:
    """What every synthetic dataset lets the student set."""
    spec = replace(
        usual,
        rows=settings.get(link.ROWS, usual.rows),
        noise=settings.get(link.NOISE, usual.noise),
        seed=settings.get(link.SEED, usual.seed),
    )
    return spec, [
        Option("Training rows", link.ROWS, spec.rows, step=10),
        Option("Noise", link.NOISE, float(spec.noise), step=0.05),
        Option("Seed", link.SEED, spec.seed),
    ]


def _synthetic(settings: Settings, usual: SyntheticSpec) -> tuple[Dataset, list[Option]]:
    spec, (rows, *others) = _drawn(settings, usual)
    truth = settings.get(link.TRUTH, "sparse" if usual.sparse else "dense")
    features = settings.get(link.FEATURES, usual.features)
    if settings.get(link.WIDE):
        features = min(2 * spec.rows, int(link.FEATURES.high))
    return builtin.synthetic(replace(spec, features=features, sparse=truth == "sparse")), [
        rows,
        Option("Features", link.FEATURES, features, also=clearing(link.WIDE)),
        *others,
        Option("True weights", link.TRUTH, truth, TRUTHS),
    ]


def _curve(settings: Settings, _: SyntheticSpec) -> tuple[Dataset, list[Option]]:
    spec, options = _drawn(settings, CurveSpec())
    return builtin.synthetic(spec), options


SOURCES = {
    "co2": Source("CO₂", _co2, (link.YEARS, link.CALENDAR)),
    "synthetic": Source(
        "Synthetic",
        _synthetic,
        (link.ROWS, link.FEATURES, link.WIDE, link.NOISE, link.SEED, link.TRUTH),
    ),
    "curve": Source("Curved truth", _curve, (link.ROWS, link.NOISE, link.SEED)),
    "bikeshare": Source("Bikeshare", lambda *_: (builtin.bikeshare(), [])),
}


def shaped_by(source: str) -> tuple[Setting[Any], ...]:
    """A file's rows depend on which of its columns are chosen."""
    return SOURCES[source].shaped_by if source in SOURCES else (link.TARGET, link.COLUMNS)
