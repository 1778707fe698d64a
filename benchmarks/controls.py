"""Every slider, button and tab of every lesson, in Chromium, on small and large data.

python -m benchmarks.controls [part of a dataset's name]
"""

import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from operator import itemgetter
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import Browser, expect

from benchmarks.classroom.students import LESSONS as PAGES
from benchmarks.timing import print_table
from linreg_app.lessons import all_lessons
from tests.browser.driver import Student, launch_chromium, serve

LESSONS = [all_lessons()[name].title for name in PAGES if name != "bikeshare"]
LINKS = {
    "Defaults": "",
    "CO₂, all years": "?data=co2&years=1958_2020",
    "Bikeshare": "?data=bikeshare",
    "Synthetic, 500 × 200": "?data=synthetic&rows=500&features=200",
}
UPLOADS = ((200, 3), (100_000, 20), (1_000_000, 1), (3_000, 500))
# These have benchmarks of their own, or change the data under the rest.
LEFT_OUT = ("30 draws", "More features", "New draw", "Show where")

# From the gesture until its answer has been drawn and painted.
STOPWATCH = """() => { window.lap = new Promise((resolve) => {
  const stage = document.querySelector(".stage");
  let start;
  const watcher = new MutationObserver(() => {
    if (stage.matches(".busy")) start ??= performance.now();
    else if (start) {
      watcher.disconnect();
      requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
    }
  });
  watcher.observe(stage, { attributeFilter: ["class"] });
}); }"""


def save_table(path: Path, n_rows: int, n_features: int) -> None:
    random = np.random.default_rng(n_rows)
    X = random.normal(size=(n_rows, n_features)) + random.normal(size=(n_rows, 1))
    y = X @ random.normal(size=n_features) + random.normal(size=n_rows)
    header = ",".join([*(f"x{j}" for j in range(n_features)), "y"])
    np.savetxt(path, np.column_stack([X, y]), "%.4f", ",", header=header, comments="")


def milliseconds(student: Student, gesture: Callable[[], object]) -> float:
    student.page.evaluate(STOPWATCH)
    gesture()
    lap: float = student.page.evaluate("window.lap")
    return lap


def use_everything(student: Student) -> tuple[dict[str, float], dict[str, float]]:
    """The times of the sliders, and of the buttons, chips and tabs."""
    page, sliders, others = student.page, {}, {}
    tabs = page.locator(".stage .tabs button").all_inner_texts()
    for tab in [*tabs[1:], *tabs[:1]] or ["its only view"]:
        if tabs:
            others[tab] = milliseconds(student, partial(student.view, tab))
        for slider in page.locator(".stage .slider [type=range]").all():
            key = "ArrowRight" if slider.input_value() == "0" else "ArrowLeft"
            label = f"{slider.get_attribute('aria-label')}, in {tab}"
            sliders[label] = milliseconds(student, partial(slider.press, key))
    buttons = page.locator(".stage .controls > .buttons [aria-disabled=false]")
    for label in buttons.all_inner_texts():
        # An earlier press may have taken it away.
        if not label.startswith(LEFT_OUT) and label in buttons.all_inner_texts():
            others[label] = milliseconds(student, partial(student.press, label))
    if (chips := page.locator(".stage .chips [aria-pressed]")).count() > 1:
        for state in "off", "on":
            others[f"A chip {state}"] = milliseconds(student, chips.first.click)
    return sliders, others


def slowest(times: dict[str, float]) -> str:
    return "{1:,.0f} ({0})".format(*max(times.items(), key=itemgetter(1))) if times else ""


def visit(student: Student, name: str) -> Iterator[list[str]]:
    for lesson in LESSONS:
        started = time.perf_counter()
        student.go_to(lesson)
        opening = time.perf_counter() - started
        yield [name, lesson, f"{1000 * opening:,.0f}", *map(slowest, use_everything(student))]
    student.page.close()


def measured(browser: Browser, url: str, wanted: str, file: Path) -> Iterator[list[str]]:
    for name, link in LINKS.items():
        if wanted in name:
            yield from visit(
                Student.in_new_profile(browser, url, reduced_motion="reduce").open(
                    f"bikeshare{link}"
                ),
                name,
            )
    for n_rows, n_features in UPLOADS:
        if wanted in (name := f"Upload, {n_rows:,} × {n_features}"):
            student = Student.in_new_profile(browser, url, reduced_motion="reduce").open("data")
            student.page.set_default_timeout(120_000)
            save_table(file, n_rows, n_features)
            started = time.perf_counter()
            student.page.locator("input[type=file]").set_input_files(file)
            expect(student.page.get_by_role("button", name="Next")).to_be_visible()
            yield [name, "Your data", f"{1000 * (time.perf_counter() - started):.0f}", "", ""]
            yield from visit(student.settle(), name)


def main() -> None:
    header = ["Data", "Page", "Open, ms", "Slowest slider", "Slowest other"]
    with serve() as server, launch_chromium() as browser, TemporaryDirectory() as folder:
        wanted, file = " ".join(sys.argv[1:]), Path(folder, "table.csv")
        print_table(header, measured(browser, server.url, wanted, file))


if __name__ == "__main__":
    main()
