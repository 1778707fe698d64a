"""Every slider, button and tab of every lesson, in Chromium, on small and large data.

python -m benchmarks.controls [part of a dataset's name]
"""

import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from playwright.sync_api import Browser, expect

from benchmarks.timing import print_table
from tests.browser.driver import Student, launch_chromium, serve

LESSONS = ("Fit a line", "Gradient descent", "Overfitting", "Lasso")
LINKS = {
    "Defaults": "",
    "CO₂, all years": "?data=co2&years=1958_2020",
    "Bikeshare": "?data=bikeshare",
    "Synthetic, 150 × 200": "?data=synthetic&rows=150&features=200",
    "Synthetic, 500 × 200": "?data=synthetic&rows=500&features=200",
}
UPLOADS = ((200, 3), (100_000, 20), (1_000_000, 1), (3_000, 500))
# These have benchmarks of their own, or change the data under the rest.
LEFT_OUT = ("30 draws", "More features", "New draw")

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
    """The times of the sliders, and of the buttons and tabs."""
    page, sliders, others = student.page, {}, {}
    for tab in page.locator(".stage .tabs button").all_inner_texts():
        others[tab] = milliseconds(student, partial(student.view, tab))
        if tab.startswith("Compare"):
            continue
        for label in page.locator(".stage .slider span").all_inner_texts():
            sliders[f"{label}, in {tab}"] = milliseconds(
                student, partial(student.nudge, label, "ArrowLeft")
            )
    student.view(page.locator(".stage .tabs button").first.inner_text())
    for label in page.locator(".stage .buttons [aria-disabled=false]").all_inner_texts():
        if not label.startswith(LEFT_OUT):
            others[label] = milliseconds(student, partial(student.press, label))
    return sliders, others


def visit(student: Student, name: str) -> Iterator[list[str]]:
    for lesson in LESSONS:
        started = time.perf_counter()
        student.go_to(lesson)
        opening = time.perf_counter() - started
        sliders, others = use_everything(student)
        peer = others.pop("Compare with scikit-learn")
        slowest = max(others, key=lambda label: others[label])
        cells = [
            f"{max(sliders.values()):.0f}",
            f"{others[slowest]:.0f} ({slowest})",
            f"{peer:.0f}",
        ]
        yield [name, lesson, f"{1000 * opening:.0f}", *cells]
    student.page.close()


def measured(browser: Browser, url: str, wanted: str, file: Path) -> Iterator[list[str]]:
    for name, link in LINKS.items():
        if wanted in name:
            yield from visit(Student(browser, url).open(f"bikeshare{link}"), name)
    for n_rows, n_features in UPLOADS:
        if wanted in (name := f"Upload, {n_rows:,} × {n_features}"):
            student = Student(browser, url).open("data")
            student.page.set_default_timeout(120_000)
            save_table(file, n_rows, n_features)
            started = time.perf_counter()
            student.page.locator("input[type=file]").set_input_files(file)
            expect(student.page.get_by_role("button", name="Next")).to_be_visible()
            yield [name, "Your data", f"{1000 * (time.perf_counter() - started):.0f}", "", "", ""]
            yield from visit(student.settle(), name)


def main() -> None:
    header = ["Data", "Page", "Open, ms", "Slowest slider", "Slowest other", "scikit-learn tab"]
    with serve() as server, launch_chromium() as browser, TemporaryDirectory() as folder:
        wanted, file = " ".join(sys.argv[1:]), Path(folder, "table.csv")
        print_table(header, measured(browser, server.url, wanted, file))


if __name__ == "__main__":
    main()
