"""The settings that all lessons share, and links. Both are a stored format: docs/links.md."""

import re
from dataclasses import replace
from typing import Any
from urllib.parse import unquote, urlencode

from linreg_app.datasets.builtin import CO2_YEARS
from linreg_app.datasets.formula import Factor, Formula
from linreg_app.datasets.transforms import TRANSFORMS
from linreg_app.settings import (
    HUGE,
    Changes,
    Scope,
    Setting,
    Settings,
    choice,
    column_name,
    flag,
    number,
    several,
    whole,
    words,
)

LANDING_PAGE = "fit"
MOST_EDITS = 30
MOST_QUESTION_LENGTH = 300
MOST_OMITTED = 30
MOST_NAMES, MOST_NAME_LENGTH = 30, 60


def _source(text: str) -> str:
    if not re.fullmatch("co2|synthetic|curve|bikeshare|upload|course:.{1,193}", text):
        raise ValueError("the name of a dataset")
    return text


def _parse_name(text: str) -> tuple[int, str, str]:
    column, name, unit = map(unquote, text.split(":"))
    if not name or max(len(name), len(unit)) > MOST_NAME_LENGTH:
        raise ValueError(f"up to {MOST_NAME_LENGTH} characters")
    return whole("column", 0, 9999).parse(column), name, unit


def _format_name(named: tuple[int, str, str]) -> str:
    escaped = {ord(mark): f"%{ord(mark):X}" for mark in "%~:"}
    return ":".join(str(part).translate(escaped) for part in named)


# The data
DATA = Setting("data", _source, scope=Scope.STUDENT)
YEARS = several("years", whole("year", *CO2_YEARS), 2, 2)
CALENDAR = flag("calendar")
ROWS = whole("rows", 5, 500)
FEATURES = whole("features", 1, 200)
WIDE = flag("wide")
NOISE = number("noise", 0, 2)
SEED = whole("seed", 0, 9999)
TRUTH = choice("truth", "dense", "sparse")
TARGET = column_name("target")
COLUMNS = several("columns", column_name("column"), 1, 1000, "~")
HOLDOUT = flag("holdout")
SPLIT = choice("split", "time", "random", "column")
FEATURE = whole("feature", 1, 1000)

# The model. A column goes by its number, so that an address tells nothing of what is in a file.
COLUMN = whole("column", 1, 9999)
TERMS = several("terms", several("term", Setting("factor", Factor.parse), 1, 2, "x"), 1, 1000)
TRANSFORM = choice("transform", *TRANSFORMS)
SIGMA = replace(COLUMN, name="sigma")
ONLY = several("only", whole("number", 1, 9999), 2, 2)
OMIT = several("omit", whole("row", 1, 10**7), 1, MOST_OMITTED).of(Scope.TABLE)
NAMES = several("names", Setting("name", _parse_name, _format_name), 1, MOST_NAMES, "~").of(
    Scope.TABLE
)
# These change what a row's numbers are, and a new name does not.
FORMULA: tuple[Setting[Any], ...] = (TERMS, TRANSFORM, SIGMA, ONLY, OMIT)

ANY_NUMBER = number("number", -HUGE, HUGE)
# Each edit is a point's number and its new x and y, or only its number if it is removed.
EDITS = several("edits", several("edit", ANY_NUMBER, 1, 3), 1, MOST_EDITS, "~").of(Scope.ROWS)
ALL_ROWS = flag("allrows").of(Scope.ROWS)

# The screen
VIEW = words("view", 20).of(Scope.PAGE)
PROJECTOR = flag("projector").of(Scope.STUDENT)
QUESTION = words("question", MOST_QUESTION_LENGTH).of(Scope.PAGE)
HIDE = flag("hide").of(Scope.PAGE)

SHARED: tuple[Setting[Any], ...] = (
    *(DATA, YEARS, CALENDAR, ROWS, FEATURES, WIDE, NOISE, SEED, TRUTH, TARGET, COLUMNS),
    *(HOLDOUT, SPLIT, FEATURE, EDITS, ALL_ROWS, VIEW, PROJECTOR, QUESTION, HIDE),
    *(*FORMULA, NAMES),
)


def read_formula(settings: Settings) -> Formula:
    get = settings.get
    return Formula(
        get(TERMS, ()),
        get(TRANSFORM, ""),
        get(SIGMA, 0),
        get(ONLY, ()),
        get(OMIT, ()),
        get(NAMES, ()),
    )


def write_formula(formula: Formula) -> Changes:
    values = (formula.terms, formula.transform, formula.uncertainty, formula.only, formula.omitted)
    written = zip((*FORMULA, NAMES), (*values, formula.names), strict=True)
    return {setting: value or None for setting, value in written}


def linked_scopes(settings: Settings) -> list[Scope]:
    """Names and places in an upload would tell of its contents, so they stay out of the address."""
    is_upload = settings.get(DATA) == "upload"
    return [scope for scope in Scope if not (is_upload and scope > Scope.DATASET)]


def write_link(settings: Settings) -> dict[str, str]:
    """In a fixed order, so that the same settings always make the same address."""
    linked = settings.only(*linked_scopes(settings)).values
    ordered = sorted(linked, key=lambda setting: (setting is not DATA, setting.name))
    return {setting.name: setting.format(linked[setting]) for setting in ordered}


def full_link(address: str, settings: Settings) -> str:
    query = urlencode(write_link(settings), safe=":")
    return f"{address}?{query}" if query else address


def page_link(page: str, settings: Settings) -> str:
    """Relative to the app's own address."""
    return full_link("" if page == LANDING_PAGE else page, settings)
