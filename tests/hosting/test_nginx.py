"""deploy/nginx.conf in a real nginx, with only its ports changed, before two replicas."""

import os
import shutil
import subprocess
from contextlib import ExitStack, contextmanager
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.driver import ROOT, free_port, serve, wait_until_healthy

SURROUNDINGS = """
daemon off; master_process off; pid nginx.pid;
events {{}}
http {{
    access_log off;
    client_body_temp_path body; proxy_temp_path proxy;
    fastcgi_temp_path fastcgi; uwsgi_temp_path uwsgi; scgi_temp_path scgi;
    {site}
}}
"""


@contextmanager
def nginx(folder, site, url):
    program = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx is not installed")
    (folder / "nginx.conf").write_text(SURROUNDINGS.format(site=site))
    with subprocess.Popen([program, "-p", folder, "-c", "nginx.conf", "-e", "stderr"]) as process:
        try:
            wait_until_healthy(url, process)
            yield url
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def replicas():
    with ExitStack() as stack:
        yield [stack.enter_context(serve(base_path="linreg")) for _ in range(2)]


@pytest.fixture(scope="module")
def proxy(replicas, tmp_path_factory):
    site, port = (ROOT / "deploy" / "nginx.conf").read_text(), free_port()
    site = site.replace("listen 8080;", f"listen 127.0.0.1:{port};")
    for usual, replica in zip((8501, 8502), replicas, strict=True):
        site = site.replace(f"127.0.0.1:{usual};", f"{urlsplit(replica.url).netloc};")
    with nginx(tmp_path_factory.mktemp("nginx"), site, f"http://127.0.0.1:{port}/linreg") as url:
        yield url


def shared_link(student):
    student.press("Share")
    return student.page.get_by_role("dialog").locator("code").inner_text()


def test_the_charts_follow_a_slider_and_share_gives_the_proxys_address(new_student, proxy):
    student = new_student(proxy).open("descent")
    before = student.drawing
    assert student.type("Learning rate", 0.002).drawing != before
    assert shared_link(student) == f"{proxy}/descent?rate=0.002"


@pytest.mark.parametrize("path", ["/fit", "/", ""])
def test_every_address_of_the_landing_page_keeps_its_settings(new_student, proxy, path):
    student = new_student(proxy)
    student.page.goto(f"{proxy}{path}?weight=2")
    assert student.settle().query == {"weight": "2"}
    drawn = student.type("Bias", 1).drawing
    other = new_student(proxy)
    other.page.goto(shared_link(student))
    assert other.settle().drawing == drawn


def test_charts_load_on_the_landing_page_after_a_page_that_has_none(new_student, proxy):
    assert new_student(proxy).open("data").go_to("Fit a line").drawing


def has_a_student(replica):
    connections = psutil.Process(replica.process.pid).net_connections()
    return any(connection.status == psutil.CONN_ESTABLISHED for connection in connections)


def test_students_at_one_ip_address_spread_out_and_upload_to_their_own_replica(
    new_student, proxy, replicas
):
    # Larger than the 1 MB that nginx allows unless told otherwise.
    rows = "".join(f"{x / 7:.9f},{2 * x / 7 + 1:.9f}\n" for x in range(60_000))
    file = {"name": "line.csv", "mimeType": "text/csv", "buffer": f"x,y\n{rows}".encode()}
    served = set()
    for _ in range(20):
        student = new_student(proxy).open("data")
        served |= {replica.url for replica in replicas if has_a_student(replica)}
        student.page.locator("input[type=file]").set_input_files(file)
        student.page.wait_for_url("**data=upload*")
        assert "60,000 rows" in student.settle().go_to("Fit a line").caption
        student.page.reload()
        expect(student.page.locator(".stage .caption")).to_contain_text("60,000 rows")
        student.page.close()
        if len(served) == len(replicas):
            break
    assert len(served) == len(replicas)


def test_it_works_in_a_frame_behind_a_proxy_that_strips_a_prefix(new_student, server, tmp_path):
    """Community Cloud shows an app in a frame under /~/+/."""
    port = free_port()
    site = f"""server {{
        listen 127.0.0.1:{port};
        location = / {{
            default_type text/html;
            return 200 '<iframe src="/~/+/fit?weight=2" width="1200" height="700"></iframe>';
        }}
        location /~/+/ {{
            proxy_pass {server.url}/;
            proxy_http_version 1.1;
            proxy_set_header Upgrade $http_upgrade;
            proxy_set_header Connection upgrade;
            proxy_set_header Host $http_host;
        }}
    }}"""
    with nginx(tmp_path, site, f"http://127.0.0.1:{port}/~/+"):
        page = new_student().page
        page.goto(f"http://127.0.0.1:{port}/")
        app = page.frame_locator("iframe")
        expect(app.get_by_label("Type a value: weight")).to_have_value("2")
        app.get_by_role("link", name="Gradient descent").click()
        expect(app.get_by_role("slider", name="Learning rate")).to_be_visible()
        expect(app.locator(".figure .trace").first).to_be_attached()
