"""What a student waits for in Chromium, beside Streamlit's floor and a tutorial-style page.

python -m benchmarks.browser [keys] [draws] [playback] [start]
"""

import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import median

from playwright.sync_api import Browser, Page

from benchmarks.timing import print_table
from tests.browser.driver import ROOT, Student, launch_chromium, serve

BASELINES = Path(__file__).parent / "baselines"
PRESSES = 30
SLIDERS = {
    "fit": "Weight",
    "descent": "Learning rate",
    "overfitting": "Number of features",
    "lasso": "Lasso alpha",
}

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

FRAME_RATE = """() => new Promise((resolve) => {
  let frames = 0;
  const start = performance.now();
  const count = (now) => now - start > 3000 ? resolve(frames / (now - start) * 1000)
    : (frames++, requestAnimationFrame(count));
  requestAnimationFrame(count);
})"""


def press_keys(
    browser: Browser, url: str, role: str, name: str, key: str, watched: str, presses: int = PRESSES
) -> tuple[float, int, float]:
    """The median milliseconds to repaint, all blank frames, and the most KB sent for a change."""
    page, received = browser.new_page(viewport={"width": 1280, "height": 720}), []
    page.on("websocket", lambda socket: socket.on("framereceived", received.append))
    page.goto(url)
    page.locator(watched).last.wait_for()
    page.wait_for_timeout(2500)
    page.get_by_role(role, name=name).focus()  # type: ignore[arg-type]
    laps, sizes = [], []
    for _ in range(presses):
        received.clear()
        page.evaluate(STOPWATCH, watched)
        page.keyboard.press(key)
        laps.append(page.evaluate("window.lap"))
        page.wait_for_timeout(250)
        sizes.append(sum(map(len, received)))
    page.close()
    return median(lap for lap, _ in laps), sum(blank for _, blank in laps), max(sizes) / 1000


def keys(browser: Browser, urls: dict[str, str]) -> None:
    rate = ("slider", "Learning rate", "ArrowLeft")
    floor = press_keys(browser, urls["floor"], *rate, "[data-testid=stText]")
    tutorial = press_keys(browser, urls["tutorial"], *rate, ".js-plotly-plot")

    def measured() -> Iterator[tuple[str, tuple[float, int, float]]]:
        yield "Floor", floor
        yield "Tutorial page", tutorial
        for page, label in SLIDERS.items():
            url = f"{urls['app']}/{page}"
            yield page, press_keys(browser, url, "slider", label, "ArrowLeft", ".stage")
        url = f"{urls['app']}/bikeshare"
        yield "bikeshare", press_keys(browser, url, "button", "wind", "Space", ".stage")
        for settings in ("view=contours", "data=bikeshare&view=contours&epochs=100000"):
            url = f"{urls['app']}/descent?{settings}"
            yield f"descent?{settings}", press_keys(browser, url, *rate, ".stage")

    header = ["Key press to repaint", "ms", "Faster than tutorial", "× floor", "Blank frames", "KB"]
    print_table(
        header,
        (
            [
                name,
                f"{ms:.0f}",
                f"{tutorial[0] / ms:.1f}×",
                f"{ms / floor[0]:.1f}",
                gaps,
                f"{kb:.0f}",
            ]
            for name, (ms, gaps, kb) in measured()
        ),
    )


def draws(browser: Browser, urls: dict[str, str]) -> None:
    def measured() -> Iterator[list[str]]:
        for alpha in (0.013, 0.0013, 0.00013):
            url = f"{urls['app']}/lasso?draws=1&alpha={alpha}"
            ms, _, _ = press_keys(browser, url, "slider", "Lasso alpha", "ArrowLeft", ".stage", 5)
            yield [f"near {alpha * 10 / 13:.1g}", f"{ms:.0f}"]

    print_table(["30 draws at a new alpha", "ms"], measured())


def playback(browser: Browser, urls: dict[str, str]) -> None:
    def frame_rate(settings: str) -> float:
        student = Student(browser, urls["app"]).open(f"descent?epochs=100000&{settings}")
        page: Page = student.page
        page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
        # At the top speed every screen frame is a new picture.
        page.get_by_label("Speed").select_option("6")
        page.get_by_role("button", name="Play").click()
        rate: float = page.evaluate(FRAME_RATE)
        page.close()
        return rate

    runs = ("view=loss", "view=contours", "view=contours&data=bikeshare")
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
    pages |= {name: (ROOT / "app.py", name) for name in (*SLIDERS, "bikeshare")}
    rounds = [{name: seconds(*page) for name, page in pages.items()} for _ in range(3)]
    times = {name: median(each[name] for each in rounds) for name in pages}
    rows = ([name, f"{s:.2f}", f"{times['Tutorial page'] / s:.2f}×"] for name, s in times.items())
    print_table(["Process start to first chart", "s", "Faster than tutorial"], rows)


def main() -> None:
    benchmarks = {each.__name__: each for each in (keys, draws, playback, start)}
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
