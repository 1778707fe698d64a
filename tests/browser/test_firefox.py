"""A pass through the lessons, an upload and the report in Debian's Firefox.

Playwright cannot open a tab in that build, so Mozilla's own Marionette drives it.
"""

import pytest
from marionette_driver import By, Wait
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette

from linreg_app.lessons import all_lessons
from tests.app.harness import open_link
from tests.browser.driver import DRAWING, IS_SETTLED, installed
from tests.browser.test_pages import CONTROLS, PAGES

KEYS = {"ArrowRight": Keys.ARROW_RIGHT, "End": Keys.END, "Home": Keys.HOME, "PageUp": Keys.PAGE_UP}
WATCH_FOR_ERRORS = """window.errors = [];
    window.onerror = (message) => errors.push(message);
    window.onunhandledrejection = ({ reason }) => errors.push(String(reason));"""

STANDS_STILL = """const [node, done] = arguments;
    const place = () => JSON.stringify(node.getBoundingClientRect()), before = place();
    setTimeout(() => requestAnimationFrame(() => done(place() === before)), 100);"""


class Firefox(Marionette):
    def evaluate(self, expression):
        return self.execute_script(f"return {expression}", sandbox=None)

    def wait_for(self, condition):
        return Wait(self, 30, 0.02).until(lambda _: condition())

    def find(self, selector):
        return self.find_element(By.CSS_SELECTOR, selector)

    def settle(self):
        self.wait_for(lambda: self.evaluate(f"Boolean({IS_SETTLED})"))

    def press(self, name):
        path = f"//*[self::a or self::button][contains(., '{name}')]"
        button = self.find_element(By.XPATH, path)
        # Marionette would click where it stood before the rest of its dialog was drawn.
        self.settle()
        self.wait_for(lambda: self.execute_async_script(STANDS_STILL, [button], sandbox=None))
        button.click()
        self.settle()

    def go_to(self, title):
        self.find_element(By.LINK_TEXT, title).click()
        self.wait_for(lambda: self.evaluate("document.querySelector('h1')?.innerText") == title)
        self.settle()

    @property
    def verdict(self):
        return self.find(".stage .verdict").text


@pytest.fixture
def firefox(tmp_path):
    prefs = {
        "network.dns.disabled": True,
        "browser.download.folderList": 2,
        "browser.download.dir": str(tmp_path),
    }
    log = str(tmp_path / "gecko.log")
    browser = Firefox(
        bin=installed("firefox-esr"), port=0, headless=True, prefs=prefs, gecko_log=log
    )
    try:
        browser.start_session({"timeouts": {"implicit": 30_000}})
        browser.set_window_rect(width=1280, height=800)
        yield browser
    finally:
        browser.quit()


def test_a_student_goes_through_the_lessons_and_takes_a_file_to_a_report(firefox, server, tmp_path):
    firefox.navigate(f"{server.url}/course")
    firefox.execute_script(WATCH_FOR_ERRORS, sandbox=None)
    for lesson in PAGES:
        firefox.go_to(all_lessons()[lesson].title)
        opening = firefox.evaluate(DRAWING)
        assert opening and firefox.verdict == open_link(lesson).verdict.text
        if lesson in CONTROLS:
            _, label, key = CONTROLS[lesson]
            firefox.find(f"[type=range][aria-label^='{label}']").send_keys(KEYS[key])
            firefox.settle()
        else:
            firefox.press("temperature")
        assert firefox.evaluate(DRAWING) != opening

    (file := tmp_path / "mine.csv").write_text("x,y\n1,3\n2,5\n3,7\n4,9\n")
    firefox.go_to("Your data")
    firefox.find("input[type=file]").send_keys(str(file))
    firefox.press("Next: your model")
    firefox.wait_for(lambda: firefox.evaluate("document.querySelector('.stage .chips') !== null"))
    assert "4 rows" in firefox.find(".stage .caption").get_property("textContent")

    firefox.go_to("Fit a line")
    end = firefox.find("[aria-label^='Right end']")
    height, before = end.rect["y"], firefox.verdict
    mouse = firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
    mouse.pointer_move(0, 0, origin=end).pointer_down()
    mouse.pointer_move(0, -60, duration=100, origin="pointer").pointer_up().perform()
    firefox.settle()
    assert end.rect["y"] == pytest.approx(height - 60, abs=2) and firefox.verdict != before
    firefox.press("Reveal the exact line")
    assert "y = 1 + 2" in (verdict := firefox.verdict)

    firefox.press("Take it away")
    firefox.press("Report")
    [report] = firefox.wait_for(lambda: [f for f in tmp_path.glob("*.html") if f.stat().st_size])
    assert firefox.evaluate("errors") == []
    firefox.navigate(report.as_uri())
    assert len(firefox.find_elements(By.CSS_SELECTOR, ".figure .trace .point")) == 4
    assert firefox.verdict == verdict
