"""python -m benchmarks.classroom [scenario ...] [--seconds 20]"""

import argparse
import asyncio
from collections.abc import Iterator, Sequence

import psutil

from benchmarks.classroom import lessons, projector, uploads
from benchmarks.classroom.server import Rows
from benchmarks.timing import print_table
from linreg_app.server.tuning import allow_more_open_files

SCENARIOS = {
    scenario.__name__: scenario
    for scenario in (
        *(lessons.cost, lessons.lesson, lessons.join, lessons.drag, lessons.dearest),
        *(lessons.capacity, projector.question, projector.lines),
        *(uploads.upload, uploads.together, uploads.tour, uploads.changes, uploads.memory),
    )
}


async def next_row(rows: Rows) -> tuple[str, ...] | None:
    return await anext(rows, None)


def measure(names: Sequence[str], seconds: float) -> Iterator[tuple[str, ...]]:
    with asyncio.Runner() as runner:
        for name in names:
            rows = SCENARIOS[name](seconds)
            while row := runner.run(next_row(rows)):
                yield (*row, f"{psutil.getloadavg()[0]:.1f}")


parser = argparse.ArgumentParser(description="Play a class against a server on this machine.")
parser.add_argument("scenarios", nargs="*", help=f"some of: {', '.join(SCENARIOS)}")
parser.add_argument("--seconds", type=float, default=20, help="the length of a lesson")
options = parser.parse_args()
if unknown := set(options.scenarios) - set(SCENARIOS):
    parser.error(f"there is no scenario {', '.join(unknown)}")

allow_more_open_files()
print_table(
    ("Scenario", "Target", "Measured", "Load average"),
    measure(options.scenarios or list(SCENARIOS), options.seconds),
)
