"""What a student waits for in Chromium, beside Streamlit's floor and a tutorial-style page.

python -m benchmarks.browser [drag] [keys] [playback] [start]
"""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import numpy as np
from playwright.sync_api import Browser, Page

from benchmarks.timing import print_table
from tests.browser.driver import ROOT, Student, launch_chromium, serve

BASELINES = Path(__file__).parent / "baselines"
PRESSES = 20
MOVES = 120
# The first slider of each is moved, unless another control is named.
LINKS = ("fit", "descent", "overfitting", "lasso", "variance")
HEAVY_LINKS = ("descent?data=bikeshare&epochs=100000", "lasso?draws=1", "variance?view=samples")
CHIPS = ("bikeshare", "model?data=bikeshare")
POINTS = {"fit": "the line", "fit?view=points": "a point", "descent": "the start"}

# From the key going down until every watched element has changed and the next frame is painted.
# A frame in which fewer charts have anything drawn than before counts as blank.
STOPWATCH = """(selector) => {
  // One point of each trace is enough, and looking at them all would slow what is being timed.
  const marks = (node) => [...node.querySelectorAll(".trace path:last-child, .marks path")];
  const look = () => [...document.querySelectorAll(selector)].map((node) =>
    node.matches(".stage, .js-plotly-plot")
      ? marks(node).map((path) => path.getAttribute("d") + path.getAttribute("transform")).join()
      : node.textContent);
  const drawn = () =>
    [...document.querySelectorAll(".js-plotly-plot")].filter((plot) => marks(plot).length).length;
  const [before, charts] = [look(), drawn()];
  window.lap = new Promise((resolve) => addEventListener("keydown", ({ timeStamp }) => {
    let blanks = 0;
    const frame = () => {
      blanks += drawn() < charts;
      const now = look();
      if (now.length < before.length || now.some((seen, at) => !seen || seen === before[at]))
        return requestAnimationFrame(frame);
      setTimeout(() => resolve([performance.now() - timeStamp, blanks]));
    };
    requestAnimationFrame(frame);
  }, { once: true, capture: true }));
}"""

# Counts the painted frames that show a newer answer than the frame before.
ANSWER_COUNTER = """() => {
  const stage = document.querySelector(".stage");
  const times = (window.answerTimes = []);
  let shown = stage.dataset.answers;
  const frame = (now) => {
    if (shown !== (shown = stage.dataset.answers)) times.push(now);
    requestAnimationFrame(frame);
  };
  requestAnimationFrame(frame);
}"""

FRAME_RATE = """() => new Promise((resolve) => {
  let frames = 0;
  const start = performance.now();
  const count = (now) => now - start > 3000 ? resolve(frames / (now - start) * 1000)
    : (frames++, requestAnimationFrame(count));
  requestAnimationFrame(count);
})"""


def opened(browser: Browser, url: str, watched: str = ".stage") -> Page:
    """With reduced motion, or the descent would be playing."""
    page = browser.new_page(viewport={"width": 1280, "height": 720}, reduced_motion="reduce")
    page.goto(url)
    page.locator(watched).last.wait_for()
    page.wait_for_timeout(2000)
    return page


def press_keys(browser: Browser, url: str, watched: str = ".stage") -> tuple[float, int]:
    """The median milliseconds to repaint, and all blank frames."""
    page, laps = opened(browser, url, watched), []
    chip = page.locator(".stage .chips").get_by_role("button", name="wind", exact=True)
    control, keys = page.get_by_role("slider"), ["ArrowLeft"] * 2 + ["ArrowRight"] * 2
    if watched == ".stage":
        control = page.locator(".stage").get_by_role("slider")
    if chip.count():
        control, keys = chip, ["Space"]
    elif control.first.input_value() in ("0", "1"):
        keys.reverse()
    control.first.focus()
    for key in islice(cycle(keys), PRESSES):
        page.evaluate(STOPWATCH, watched)
        page.keyboard.press(key)
        laps.append(page.evaluate("window.lap"))
        page.wait_for_timeout(150)
    page.close()
    return median(lap for lap, _ in laps), sum(blank for _, blank in laps)


def floor_ms(browser: Browser, urls: dict[str, str]) -> float:
    return press_keys(browser, urls["floor"], "[data-testid=stText]")[0]


def keys(browser: Browser, urls: dict[str, str]) -> None:
    floor = floor_ms(browser, urls)
    tutorial = press_keys(browser, urls["tutorial"], ".js-plotly-plot")

    def row(name: str, ms: float, blanks: int) -> list[object]:
        return [name, f"{ms:.0f}", f"{tutorial[0] / ms:.1f}×", f"{ms / floor:.2f}", blanks]

    def rows() -> Iterator[list[object]]:
        yield row("Floor", floor, 0)
        yield row("Tutorial page", *tutorial)
        for link in (*LINKS, *CHIPS, *HEAVY_LINKS):
            yield row(link, *press_keys(browser, f"{urls['app']}/{link}"))

    header = ["Key press to repaint", "ms", "Faster than tutorial", "× floor", "Blank frames"]
    print_table(header, rows())


def along_slider(page: Page) -> list[tuple[float, float]]:
    """To and fro, far enough in each move to reach another stop."""
    slider = page.locator(".stage").get_by_role("slider").first
    box, n_steps = slider.bounding_box(), min(int(slider.get_attribute("max")), 50)
    places = [
        (box["x"] + 8 + (box["width"] - 16) * step / n_steps, box["y"] + box["height"] / 2)
        for step in range(n_steps + 1)
    ]
    return places + places[-2:0:-1]


def from_handle(page: Page) -> list[tuple[float, float]]:
    """To and fro between the first ringed handle and the middle of its chart."""
    ring = page.locator(".stage .ring").first
    boxes = ring.bounding_box(), ring.locator("..").bounding_box()
    ends = [(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) for box in boxes]
    places = list(map(tuple, np.linspace(*ends, 25).tolist()))
    return places + places[-2:0:-1]


def between_answers(page: Page, places: list[tuple[float, float]]) -> tuple[float, float]:
    """The mean and p95 in milliseconds. Chromium takes one move of the mouse in each frame."""
    page.mouse.move(*places[0])
    page.mouse.down()
    page.evaluate(ANSWER_COUNTER)
    for x, y in islice(cycle(places), 1, MOVES):
        page.mouse.move(x, y)
    gaps = np.diff(page.evaluate("window.answerTimes"))
    page.close()
    return gaps.mean(), np.percentile(gaps, 95)


def drag(browser: Browser, urls: dict[str, str]) -> None:
    floor = floor_ms(browser, urls)
    drags = [(link, link, along_slider) for link in (*LINKS, *HEAVY_LINKS)]
    drags += [(f"{link}: {what}", link, from_handle) for link, what in POINTS.items()]

    def rows() -> Iterator[list[str]]:
        yield ["Floor's repaint", f"{floor:.0f}", "", "1.00"]
        for name, link, route in drags:
            page = opened(browser, f"{urls['app']}/{link}")
            mean, p95 = between_answers(page, route(page))
            yield [name, f"{mean:.0f}", f"{p95:.0f}", f"{mean / floor:.2f}"]

    print_table(["Time between answers in a drag", "Mean, ms", "p95", "× floor"], rows())


def playback(browser: Browser, urls: dict[str, str]) -> None:
    def frame_rate(settings: str) -> float:
        student = Student.in_new_profile(browser, urls["app"]).open(
            f"descent?epochs=100000&step=0&{settings}"
        )
        page: Page = student.page
        page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
        # At the top speed every screen frame is a new picture.
        page.get_by_label("Speed").select_option("6")
        page.get_by_role("button", name="Play").click()
        rate: float = page.evaluate(FRAME_RATE)
        page.close()
        return rate

    pins = "runs=0.02_100~0.005_100___momentum~0.1_100___adam"
    runs = ("view=loss", "view=contours", f"view=contours&{pins}", "view=contours&data=bikeshare")
    rows = ([settings, f"{frame_rate(settings):.0f}"] for settings in runs)
    print_table(["Playback, CPU throttled 4×", "Frames a second"], rows)


def start(browser: Browser, _: dict[str, str]) -> None:
    def seconds(script: Path, page_name: str) -> float:
        page, started = browser.new_page(), time.perf_counter()
        with serve(script=script) as server:
            page.goto(f"{server.url}/{page_name}")
            page.locator(".js-plotly-plot .trace path").first.wait_for(state="attached")
            taken = time.perf_counter() - started
            page.close()
        return taken

    pages = {"Tutorial page": (BASELINES / "tutorial.py", "")}
    pages |= {name: (ROOT / "app.py", name) for name in ("fit", "descent", "lasso", "model")}
    rounds = [{name: seconds(*page) for name, page in pages.items()} for _ in range(3)]
    times = {name: median(each[name] for each in rounds) for name in pages}
    rows = ([name, f"{s:.2f}", f"{times['Tutorial page'] / s:.2f}×"] for name, s in times.items())
    print_table(["Process start to first chart", "s", "Faster than tutorial"], rows)


def main() -> None:
    benchmarks = {each.__name__: each for each in (drag, keys, playback, start)}
    with ExitStack() as stack:
        servers = {
            "app": serve(),
            "floor": serve("--runner.postScriptGC=false", script=BASELINES / "floor.py"),
            "tutorial": serve(script=BASELINES / "tutorial.py"),
        }
        urls = {name: stack.enter_context(server).url for name, server in servers.items()}
        browser = stack.enter_context(launch_chromium())
        for name in sys.argv[1:] or benchmarks:
            benchmarks[name](browser, urls)
            print()


if __name__ == "__main__":
    main()
