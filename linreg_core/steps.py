"""Long jobs that a caller can pause, resume or drop."""

from collections.abc import Generator

# Yields the fraction done, now and then, and returns the result.
type Steps[Result] = Generator[float, None, Result]


def finish[Result](steps: Steps[Result]) -> Result:
    try:
        while True:
            next(steps)
    except StopIteration as end:
        result: Result = end.value
        return result
