"""deploy/nginx.conf in a real nginx before two replicas, and a proxy that strips a prefix."""

from contextlib import ExitStack
from urllib.request import Request, urlopen

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.driver import free_port, serve
from tests.browser.test_classroom import bar, follow, join, start_class
from tests.browser.test_socket import opened
from tests.hosting.proxy import deployed_site, nginx


@pytest.fixture(scope="module")
def replicas():
    with ExitStack() as stack:
        yield [stack.enter_context(serve(base_path="linreg")) for _ in range(2)]


@pytest.fixture(scope="module")
def proxy(replicas, tmp_path_factory):
    port = free_port()
    site = deployed_site(f"listen 127.0.0.1:{port};", replicas)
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
    served, student = set(), new_student(proxy)
    for _ in range(20):
        student.open("data")
        served |= {replica.url for replica in replicas if has_a_student(replica)}
        student.page.locator("input[type=file]").set_input_files(file)
        student.page.wait_for_url("**data=upload*")
        assert "60,000 rows" in student.settle().go_to("Fit a line").caption
        student.page.reload()
        expect(student.page.locator(".stage .caption")).to_contain_text("60,000 rows")
        student.page.evaluate("sessionStorage.clear()")
        student.page.goto("about:blank")
        student.page.context.clear_cookies()
        if len(served) == len(replicas):
            break
    assert len(served) == len(replicas)


def test_gestures_pass_by_their_own_socket(new_student, proxy):
    student = new_student(proxy)
    sent = opened(student, "descent")
    reruns = len(sent["stream"])
    assert student.type("Learning rate", 0.03).verdict.startswith("Diverged")
    assert len(sent["stream"]) == reruns


@pytest.fixture(scope="module")
def digits_of_each_replica(replicas, tmp_path_factory):
    """A cookie that leads to each, as told by an nginx that names the replica that answered."""
    port = free_port()
    site = deployed_site(f"listen 127.0.0.1:{port};", replicas)
    site = site.replace("proxy_pass", "add_header Replica $upstream_addr; proxy_pass")
    found = {}
    with nginx(tmp_path_factory.mktemp("nginx"), site, f"http://127.0.0.1:{port}/linreg") as url:
        for digits in map("{:02}".format, range(100)):
            cookie = {"Cookie": f"linreg_replica={digits}"}
            with urlopen(Request(f"{url}/_stcore/health", headers=cookie), timeout=30) as answer:
                found[answer.headers["Replica"]] = digits
    return list(found.values())


@pytest.mark.parametrize("by", ["link", "typed code"])
def test_a_student_of_the_other_replica_joins_the_teachers_class(
    new_student, proxy, digits_of_each_replica, by
):
    teacher, student = new_student(proxy), new_student(proxy)
    for person, digits in zip((teacher, student), digits_of_each_replica, strict=True):
        cookie = {"name": "linreg_replica", "value": digits}
        person.page.context.add_cookies([cookie | {"domain": "127.0.0.1", "path": "/linreg"}])
    address = start_class(teacher.open("lasso"))
    code = address.rpartition("=")[2]
    assert code.startswith(digits_of_each_replica[0])
    if by == "link":
        join(student, address)
    else:
        student.open().press("Share").page.get_by_label("Joining a class?").fill(code)
        student.page.get_by_role("button", name="Join").click()
    expect(bar(teacher)).to_contain_text("1 student here")
    teacher.press("Send this page")
    assert follow(student).verdict == teacher.verdict


@pytest.fixture(scope="module")
def stripping_proxy(server, tmp_path_factory):
    """As JupyterHub's does, it answers without the final slash too, and does not redirect."""
    port = free_port()
    site = f"""server {{
        listen 127.0.0.1:{port};
        location = / {{
            default_type text/html;
            return 200 '<iframe src="/~/+/fit?weight=2" width="1200" height="700"></iframe>';
        }}
        location /~/+ {{
            rewrite ^/~/[+]/?(.*) /$1 break;
            proxy_pass {server.url};
            proxy_http_version 1.1;
            proxy_set_header Upgrade $http_upgrade;
            proxy_set_header Connection upgrade;
            proxy_set_header Host $http_host;
        }}
    }}"""
    with nginx(tmp_path_factory.mktemp("nginx"), site, f"http://127.0.0.1:{port}/~/+") as url:
        yield url


def test_it_works_in_a_frame_behind_a_proxy_that_strips_a_prefix(student, stripping_proxy):
    """Community Cloud shows an app in a frame under /~/+/."""
    student.page.goto(stripping_proxy.removesuffix("~/+"))
    app = student.page.frame_locator("iframe")
    expect(app.get_by_label("Type a value: weight")).to_have_value("2")
    app.get_by_role("link", name="Gradient descent").click()
    expect(app.get_by_role("slider", name="Learning rate")).to_be_visible()
    expect(app.locator(".figure .trace").first).to_be_attached()


def test_the_landing_pages_shared_link_opens_behind_a_stripped_prefix(new_student, stripping_proxy):
    student, other = new_student(stripping_proxy), new_student(stripping_proxy)
    drawn = student.open("descent").go_to("Fit a line").type("Weight", 2).drawing
    other.page.goto(link := shared_link(student))
    assert link == f"{stripping_proxy}/?weight=2"
    assert other.settle().drawing == drawn
