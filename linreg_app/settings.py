"""What a setting is: a parameter of a link, with its limits and what it belongs to."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from enum import IntEnum
from typing import Any, overload
from urllib.parse import unquote

MOST_NAME_LENGTH = 1000
# Large enough for a weight between the largest and smallest data, and still safe to square.
HUGE = 1e100


class Scope(IntEnum):
    """What a setting belongs to. It is put away when that is left, and comes back with it."""

    STUDENT = 0
    PAGE = 1
    # What suits one dataset misleads on another.
    DATASET = 2
    # One of the data's rows, names or values, which means nothing once the data is different.
    TABLE = 3
    # A place in the model's units, which means nothing once the data or its terms are different.
    ROWS = 4


@dataclass(frozen=True, eq=False)
class Setting[T]:
    """`parse` raises ValueError, saying what is allowed, for text that is no value of this."""

    name: str
    parse: Callable[[str], T]
    format: Callable[[T], str] = str
    low: float = 0
    high: float = 0
    options: tuple[str, ...] = ()
    scope: Scope = Scope.DATASET

    def of(self, scope: Scope) -> Setting[T]:
        return replace(self, scope=scope)


# New values of settings. None returns a setting to its default.
type Changes = dict[Setting[Any], Any]


@dataclass(frozen=True)
class Settings:
    """Only those that the student or a link has set. Whoever reads one gives its default."""

    values: Mapping[Setting[Any], Any] = field(default_factory=dict)

    @overload
    def get[T](self, setting: Setting[T]) -> T | None: ...
    @overload
    def get[T](self, setting: Setting[T], default: T) -> T: ...
    def get[T](self, setting: Setting[T], default: T | None = None) -> T | None:
        value: T | None = self.values.get(setting, default)
        return value

    def changed(self, changes: Changes) -> Settings:
        """A value goes through its text, so that a page only ever shows what its link would."""
        values = {setting: self.values[setting] for setting in self.values.keys() - changes.keys()}
        for setting, value in changes.items():
            if value is not None:
                values |= read({setting: setting.format(value)}).values
        return Settings(values)

    def only(self, *scopes: Scope) -> Settings:
        return Settings(
            {each: value for each, value in self.values.items() if each.scope in scopes}
        )


def read(texts: Mapping[Setting[Any], str]) -> Settings:
    """The valid ones. The others keep their defaults."""
    values = {}
    for setting, text in texts.items():
        with suppress(ValueError):
            values[setting] = setting.parse(text)
    return Settings(values)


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
    return Setting(name, lambda text: options[options.index(text)], options=options)


def flag(name: str) -> Setting[bool]:
    texts = ("0", "1")
    return Setting(name, lambda text: bool(texts.index(text)), texts.__getitem__, options=texts)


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


def several[T](
    name: str, item: Setting[T], least: int, most: int, separator: str = "_"
) -> Setting[tuple[T, ...]]:
    def parse(text: str) -> tuple[T, ...]:
        parts = text.split(separator)
        if not least <= len(parts) <= most:
            raise ValueError(f"{least} to {most} values")
        return tuple(map(item.parse, parts))

    return Setting(name, parse, lambda values: separator.join(map(item.format, values)))
