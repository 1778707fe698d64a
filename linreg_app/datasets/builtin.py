"""The datasets that come with the dashboard."""

import calendar
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from linreg_app.datasets.curve import CurveSpec, draw_curve
from linreg_app.datasets.dataset import Dataset, RowLabels, SyntheticSpec, Variable
from linreg_app.memory import SHARED
from linreg_app.paths import DATA_FOLDER
from linreg_core import make_linear_data

CO2_YEARS = (1958, 2020)
RIDER_FEATURES = (
    "month",
    "weather",
    "working day",
    "year",
    "temperature",
    "humidity",
    "wind",
    "holiday",
)
# Together these two give the target away: casual = total - registered.
RIDER_COUNTS = ("registered", "total")


@cache
def _table(file_name: str) -> NDArray[Any]:
    # numpy reads it, because importing pandas would delay the first chart.
    return np.genfromtxt(
        DATA_FOLDER / file_name, delimiter=",", names=True, dtype=None, encoding="utf-8"
    )


@lru_cache
def co2(first: int = 2010, last: int = 2019, calendar_years: bool = False) -> Dataset:
    """The rise in CO₂ since the first month, against time."""
    table = _table("co2.csv")
    months = table[(first <= table["year"]) & (table["year"] < last + 1)]
    years = months["year"]
    return Dataset(
        name=f"CO₂ at Mauna Loa, {first} to {last}",
        target=Variable("CO₂ rise", months["co2"] - months["co2"][0], "ppm"),
        features=(
            Variable("year", years.copy(), first_year=0)
            if calendar_years
            else Variable(f"years since {first}", years - first, first_year=first),
        ),
        time=years,
        credit="Scripps CO₂ Program, Keeling et al. 2005 (release of 2020); CC BY 4.0",
        private=False,
        key=f"co2 {first} {last} {calendar_years}",
        seasonal=True,
        labels=RowLabels(
            "month", np.floor(12 * (years - 1970)).astype(int).astype("datetime64[M]")
        ),
    )


def synthetic(spec: SyntheticSpec) -> Dataset:
    """The training rows, followed by the validation rows."""
    return SHARED.get(spec, lambda: draw(spec))


def draw(spec: SyntheticSpec) -> Dataset:
    if isinstance(spec, CurveSpec):
        return draw_curve(spec)
    split = make_linear_data(
        spec.rows, spec.rows, spec.features, spec.noise, spec.seed, spec.n_useful
    )
    assert split.true_bias is not None and split.true_weights is not None
    columns = np.vstack([split.X_train, split.X_val]).T
    names = ["x"] if spec.features == 1 else [f"x{j + 1}" for j in range(spec.features)]
    truth = f"{spec.n_useful} useful features" if spec.sparse else "dense weights"
    return Dataset(
        name=f"Synthetic, {truth}, noise {spec.noise:g}, seed {spec.seed}",
        target=Variable("y", np.r_[split.y_train, split.y_val]),
        features=tuple(map(Variable, names, columns, strict=True)),
        credit="Drawn at random by the dashboard",
        private=False,
        key=repr(spec),
        synthetic=spec,
        true_weights=np.r_[split.true_bias, split.true_weights],
    )


@lru_cache
def bikeshare(features: tuple[str, ...] = RIDER_FEATURES) -> Dataset:
    """Casual riders a day. Its `time` counts days since 1970."""
    target, variables, dates = _riders()
    return Dataset(
        name="Bikeshare in Washington, 2011 and 2012",
        target=target,
        features=tuple(variables[name] for name in features),
        time=dates.astype(np.float64),
        credit="Capital Bikeshare; Fanaee-T and Gama 2013, UCI Machine Learning Repository",
        private=False,
        key=f"bikeshare {features}",
        labels=RowLabels("date", dates),
        spare=tuple(variables[name] for name in RIDER_COUNTS if name not in features),
    )


@cache
def _riders() -> tuple[Variable, dict[str, Variable], NDArray[np.datetime64]]:
    table = _table("bikeshare.csv")
    dates = table["date"].astype("datetime64[D]")
    months_since_1970 = dates.astype("datetime64[M]").astype(np.float64)

    def column(name: str, unit: str = "") -> Variable:
        return Variable(name, table[name.replace(" ", "_")].astype(np.float64), unit)

    variables = [
        Variable("month", months_since_1970 % 12, levels=tuple(calendar.month_name[1:])),
        column("weather", "1 clear to 3 rain"),
        column("working day"),
        Variable("year", months_since_1970 // 12 - (2011 - 1970), "0 is 2011, 1 is 2012"),
        column("temperature", "°C"),
        column("humidity", "%"),
        column("wind"),
        column("holiday"),
        *(column(name, "riders") for name in RIDER_COUNTS),
    ]
    target = Variable("casual riders", column("casual").values)
    return target, {variable.name: variable for variable in variables}, dates
