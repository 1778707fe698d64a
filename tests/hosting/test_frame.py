"""The dashboard in a frame of a course's site, over HTTPS. Both host names lead to 127.0.0.1."""

import subprocess
from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser.driver import free_port, installed, serve
from tests.hosting.proxy import deployed_site, nginx

FOR_FRAMES = {
    "STREAMLIT_SERVER_XSRF_COOKIE_SAME_SITE": "none",
    "STREAMLIT_SERVER_XSRF_COOKIE_PARTITIONED": "true",
}
CHROMIUM_FLAGS = [
    "--host-resolver-rules=MAP course.test 127.0.0.1, MAP linreg.test 127.0.0.1, MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--test-third-party-cookie-phaseout",
    # Playwright would turn off the partitioned storage that Chromium gives to such a frame.
    "--disable-features=",
]
SELF_SIGN = (
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 "
    "-subj /CN=linreg.test -keyout key.pem -out certificate.pem"
)
FILE = {"name": "line.csv", "mimeType": "text/csv", "buffer": b"x,y\n1,3\n2,5\n3,8\n"}


@pytest.fixture(scope="module")
def strict_browser(playwright):
    """It refuses other sites' cookies unless they are partitioned."""
    options = {"executable_path": installed("chromium"), "args": CHROMIUM_FLAGS}
    with playwright.chromium.launch(**options) as chromium:
        yield chromium


@pytest.fixture
def page(strict_browser):
    with strict_browser.new_context(ignore_https_errors=True) as context:
        yield context.new_page()


@contextmanager
def course_site(folder, replicas):
    command = [installed("openssl"), *SELF_SIGN.split()]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    plain, secure = free_port(), free_port()
    listen = f"listen 127.0.0.1:{secure} ssl;"
    frame = f'<iframe src="https://linreg.test:{secure}/linreg/data" width="1200" height="700">'
    sites = f"""
        ssl_certificate certificate.pem; ssl_certificate_key key.pem;
        {deployed_site(f"{listen} listen 127.0.0.1:{plain};", replicas)}
        server {{
            {listen} server_name course.test;
            default_type text/html; return 200 '{frame}</iframe>';
        }}"""
    with nginx(folder, sites, f"http://127.0.0.1:{plain}/linreg"):
        yield f"https://course.test:{secure}/"


def status_of_upload(page):
    with page.expect_response("**/upload_file/**") as answer:
        page.frame_locator("iframe").locator("input[type=file]").set_input_files(FILE)
    return answer.value.status


def test_with_streamlits_usual_cookie_a_framed_upload_is_refused(page, tmp_path):
    with serve(base_path="linreg") as server, course_site(tmp_path, [server, server]) as url:
        page.goto(url)
        assert status_of_upload(page) == 403


def test_with_the_two_settings_a_framed_upload_reaches_its_replica_and_a_lesson(page, tmp_path):
    with ExitStack() as stack:
        replicas = [stack.enter_context(serve(base_path="linreg", env=FOR_FRAMES)) for _ in "ab"]
        page.goto(stack.enter_context(course_site(tmp_path, replicas)))
        assert status_of_upload(page) == 204
        # Without nginx's cookie, half of the uploads would still find their replica by luck.
        kept = [each for each in page.context.cookies() if each["name"] == "linreg_replica"]
        assert [each["partitionKey"] for each in kept] == ["https://course.test"]

        app = page.frame_locator("iframe")
        expect(app.get_by_test_id("stMain")).to_contain_text("line.csv is ready")
        app.get_by_role("link", name="Fit a line").click()
        expect(app.locator(".stage .caption")).to_contain_text("line.csv")
        page.frames[1].goto(page.frames[1].url)
        expect(app.locator(".stage .caption")).to_contain_text("line.csv")
