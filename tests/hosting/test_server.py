"""The routes, options and process settings that the server adds to Streamlit's."""

import asyncio
import gzip
import re
import resource
import socket
import tomllib
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import psutil
import pytest
from streamlit import config, net_util
from streamlit.web.server.server_util import is_url_from_allowed_origins

from benchmarks.classroom.students import seated
from linreg_app.server import assets, internals
from tests.browser.driver import ROOT, run, serve

OPTIONS = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text(encoding="utf-8"))


def get(server, path, **headers):
    connection = HTTPConnection(urlsplit(server.url).netloc, timeout=30)
    connection.request("GET", path, headers=headers)
    with connection.getresponse() as response:
        return response.status, response.headers, response.read()


def names(table, prefix=""):
    for key, value in table.items():
        yield from names(value, f"{prefix}{key}.") if isinstance(value, dict) else [prefix + key]


@pytest.mark.parametrize("name", list(names(OPTIONS)))
def test_streamlit_still_has_each_option_that_we_set(name):
    assert not config.get_config_options()[name].deprecated


def test_streamlit_still_obeys_the_hidden_option_that_stops_a_collection_after_each_rerun():
    runner = Path(config.__file__).parent / "runtime" / "scriptrunner" / "script_runner.py"
    guarded = r'if config\.get_option\("runner\.postScriptGC"\):\s+gc\.collect'
    assert re.search(guarded, runner.read_text(encoding="utf-8"))
    assert OPTIONS["runner"]["postScriptGC"] is False


def test_another_site_is_refused_without_a_look_up_of_this_machines_address(monkeypatch):
    attempts = []
    # With these in place nothing can leave the process, even if the test fails.
    monkeypatch.setattr(socket, "socket", lambda *_: attempts.append("socket"))
    monkeypatch.setattr(net_util, "_make_blocking_http_get", lambda url, **_: attempts.append(url))
    internals.forgo_address_lookups()
    assert not is_url_from_allowed_origins("https://elsewhere.invalid")
    assert attempts == []


def test_every_file_that_the_page_names_is_served_compressed_and_for_keeps(server):
    _, headers, page = get(server, "/descent")
    assert headers["Cache-Control"] == "no-cache"
    paths = set(re.findall(r'"\.(/(?:assets|static)/[^"]+)"', page.decode()))
    assert any("/js/index." in path for path in paths)
    for path in [*paths, f"/{assets.assets_folder()}/plotly.js"]:
        status, headers, body = get(server, path, **{"Accept-Encoding": "gzip"})
        assert status == 200 and "immutable" in headers["Cache-Control"]
        assert gzip.decompress(body) == get(server, path)[2]


@pytest.mark.parametrize("name", ["missing.js", "../message.py", "..%2Fmessage.py", "js"])
def test_no_other_file_is_served(server, name):
    assert get(server, f"/{assets.assets_folder()}/{name}")[0] in (400, 404)


def test_a_class_fits_although_the_server_starts_with_few_open_files():
    async def stages(url):
        async with seated(url, ["fit"], 80) as students:
            return [student.tab.stage for student in students]

    usual = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (256, usual[1]))
    try:
        with serve() as server:
            resource.setrlimit(resource.RLIMIT_NOFILE, usual)
            assert all(run(stages(server.url)))
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, usual)


def test_the_last_sessions_to_leave_are_freed_with_nobody_coming_after_them():
    """Each session holds open files, so their count shows from outside when it is gone."""

    async def visit(url, process):
        async with seated(url, ["fit"], 10):
            pass
        held = process.num_fds()
        async with asyncio.timeout(90):
            while process.num_fds() > held - 30:
                await asyncio.sleep(0.2)
        return held - process.num_fds()

    with serve("--server.disconnectedSessionTTL=3") as server:
        assert run(visit(server.url, psutil.Process(server.process.pid))) >= 30
