"""The clock and the table that every benchmark uses."""

import timeit
from collections.abc import Callable, Iterable, Sequence


def best_of(
    fn: Callable[[], object], repeats: int = 5, clock: Callable[[], float] = timeit.default_timer
) -> float:
    """Seconds taken by the fastest of `repeats` calls, the one least disturbed by other work."""
    return min(timeit.repeat(fn, number=1, repeat=repeats, timer=clock))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, each row as soon as it is ready."""
    print("| " + " | ".join(header) + " |")
    print("|" + " --- |" * len(header))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
