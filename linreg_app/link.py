"""The settings that a link holds. Their names and values are a stored format: docs/links.md."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar
from urllib.parse import unquote, urlencode

from linreg_app.datasets.builtin import CO2_YEARS, RIDER_COUNTS, RIDER_FEATURES
from linreg_app.datasets.problem import MOST_DEGREE

T = TypeVar("T")

MOST_PINS = 4
MOST_EDITS = 30
MOST_EPOCHS = 100_000
MOST_QUESTION_LENGTH = 300
MOST_NAME_LENGTH = 1000
# Large enough for a weight between the largest and smallest data, and still safe to square.
HUGE = 1e100


@dataclass(frozen=True, eq=False)
class Setting(Generic[T]):
    """`parse` raises ValueError, saying what is allowed, for text that is no value of this."""

    name: str
    parse: Callable[[str], T]
    format: Callable[[T], str] = str
    low: float = 0
    high: float = 0


# New values of settings. None returns a setting to its default.
Changes = dict[Setting[Any], Any]


def _short(value: float) -> str:
    """The shortest text that reads back as the same number."""
    return repr(float(value)).removesuffix(".0").replace("e+", "e")


def number(name: str, low: float, high: float) -> Setting[float]:
    def parse(text: str) -> float:
        try:
            if low <= (value := float(text)) <= high:
                return value
        except ValueError:
            pass
        kind = "a number" if low < 0 else "a positive number" if low else "zero or more"
        raise ValueError(kind if high == HUGE else f"{kind}, up to {high:,g}")

    return Setting(name, parse, _short, low, high)


def whole(name: str, low: int, high: int) -> Setting[int]:
    def parse(text: str) -> int:
        try:
            if low <= (value := float(text)) <= high and value.is_integer():
                return int(value)
        except ValueError:
            pass
        raise ValueError(f"a whole number from {low:,} to {high:,}")

    return Setting(name, parse, lambda value: str(int(value)), low, high)


def choice(name: str, *options: str) -> Setting[str]:
    return Setting(name, lambda text: options[options.index(text)])


def flag(name: str) -> Setting[bool]:
    return Setting(name, lambda text: bool(("0", "1").index(text)), lambda on: str(int(on)))


def words(name: str, longest: int) -> Setting[str]:
    def parse(text: str) -> str:
        if not 0 < len(text) <= longest:
            raise ValueError(f"up to {longest} characters")
        return text

    return Setting(name, parse)


def column_name(name: str) -> Setting[str]:
    """Any text. A ~ is written %7E, so that it can separate a list of names."""
    text = words(name, MOST_NAME_LENGTH)
    return Setting(
        name,
        lambda written: text.parse(unquote(written)),
        lambda value: value.replace("%", "%25").replace("~", "%7E"),
    )


def several(
    name: str, item: Setting[T], least: int, most: int, separator: str = "_"
) -> Setting[tuple[T, ...]]:
    def parse(text: str) -> tuple[T, ...]:
        parts = text.split(separator)
        if not least <= len(parts) <= most:
            raise ValueError(f"{least} to {most} values")
        return tuple(map(item.parse, parts))

    return Setting(name, parse, lambda values: separator.join(map(item.format, values)))


# The data
DATA = words("data", 200)
YEARS = several("years", whole("year", *CO2_YEARS), 2, 2)
CALENDAR = flag("calendar")
ROWS = whole("rows", 5, 500)
FEATURES = whole("features", 1, 200)
NOISE = number("noise", 0, 2)
SEED = whole("seed", 0, 9999)
TRUTH = choice("truth", "dense", "sparse")
HOLDOUT = flag("holdout")
SPLIT = choice("split", "time", "random")
TARGET = column_name("target")
COLUMNS = several("columns", column_name("column"), 1, 1000, "~")

# Fit a line
WEIGHT = number("weight", -HUGE, HUGE)
BIAS = number("bias", -HUGE, HUGE)
EXACT = flag("exact")
FEATURE = whole("feature", 1, 1000)
POINT = whole("point", 1, 2_000_000)
# Each edit is a point's number and its new x and y, or only its number if it is removed.
EDITS = several("edits", several("edit", BIAS, 1, 3), 1, MOST_EDITS, "~")

# Gradient descent
RATE = number("rate", 1 / HUGE, 1000)
EPOCHS = whole("epochs", 1, MOST_EPOCHS)
SCALING = choice("scaling", "raw", "centred", "standardised")
GRADIENT = choice("gradient", "mean", "sum")
START = several("start", BIAS, 2, 2)
STEP = whole("step", 0, MOST_EPOCHS)
RATES = several("rates", RATE, 1, MOST_PINS)

# Overfitting and the Lasso
MODE = choice("mode", "fresh", "added")
COUNT = whole("count", 1, 1000)
DEGREE = whole("degree", 1, MOST_DEGREE)
SEASONS = flag("seasons")
DRAWS = flag("draws")
ALPHA = number("alpha", 1 / HUGE, HUGE)
ALPHAS = several("alphas", ALPHA, 1, MOST_PINS)

# Bikeshare
USE = several("use", choice("feature", *RIDER_FEATURES, *RIDER_COUNTS), 1, 10)

# The screen
VIEW = words("view", 20)
PROJECTOR = flag("projector")
QUESTION = words("question", MOST_QUESTION_LENGTH)
HIDE = flag("hide")

SETTINGS: dict[str, Setting[Any]] = {
    value.name: value for value in list(globals().values()) if isinstance(value, Setting)
}

# These are places in the data. They go when the rows change, and they would tell of an upload.
IN_DATA_UNITS = (WEIGHT, BIAS, POINT, EDITS, START)
# What suits one dataset misleads on another.
PER_DATASET = (
    *IN_DATA_UNITS,
    *(TARGET, COLUMNS, HOLDOUT, SPLIT, EXACT, FEATURE, RATE, EPOCHS, SCALING, STEP, RATES),
    *(COUNT, DEGREE, ALPHA, ALPHAS),
)
SHAPING_DATA = (DATA, YEARS, CALENDAR, ROWS, FEATURES, NOISE, SEED, TRUTH, HOLDOUT, SPLIT)
PER_PAGE = (VIEW, STEP, QUESTION, HIDE)


def read_link(parameters: Mapping[str, str]) -> Changes:
    """The valid settings among a link's parameters. The others keep their defaults."""
    settings: Changes = {}
    for name, text in parameters.items():
        try:
            settings[SETTINGS[name]] = SETTINGS[name].parse(text)
        except (KeyError, ValueError):
            continue
    return settings


def write_link(settings: Changes) -> dict[str, str]:
    withheld = IN_DATA_UNITS if settings.get(DATA) == "upload" else ()
    return {
        setting.name: setting.format(settings[setting])
        for setting in SETTINGS.values()
        if setting in settings and setting not in withheld
    }


def full_link(address: str, settings: Changes) -> str:
    query = urlencode(write_link(settings), safe=":")
    return f"{address}?{query}" if query else address
