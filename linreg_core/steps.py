"""Long jobs that a caller can pause, resume or drop."""

from collections.abc import Generator
from typing import TypeAlias, TypeVar

Result = TypeVar("Result")
# Yields the fraction done, now and then, and returns the result.
Steps: TypeAlias = Generator[float, None, Result]


def finish(steps: Steps[Result]) -> Result:
    try:
        while True:
            next(steps)
    except StopIteration as end:
        result: Result = end.value
        return result
