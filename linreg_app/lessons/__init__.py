"""A folder for each lesson: its text, settings, results, charts and sentences."""

import pkgutil
from collections.abc import Mapping
from functools import cache
from importlib import import_module
from typing import Any

from linreg_app import link
from linreg_app.lessons.lesson import Lesson
from linreg_app.settings import Setting, Settings, read

__all__ = ["Lesson", "all_lessons", "all_settings", "read_link"]


@cache
def all_lessons() -> dict[str, Lesson]:
    """Each folder's `LESSON`, by the folder's name, which is also its page's."""
    names = [module.name for module in pkgutil.iter_modules(__path__) if module.ispkg]
    return {name: import_module(f"{__name__}.{name}").LESSON for name in names}


@cache
def all_settings() -> dict[str, Setting[Any]]:
    by_name: dict[str, Setting[Any]] = {}
    for setting in (*link.SHARED, *(s for each in all_lessons().values() for s in each.settings)):
        if by_name.setdefault(setting.name, setting) is not setting:
            raise ValueError(f"Two settings are named {setting.name}.")
    return by_name


def read_link(parameters: Mapping[str, str]) -> Settings:
    known = all_settings()
    return read({known[name]: text for name, text in parameters.items() if name in known})
