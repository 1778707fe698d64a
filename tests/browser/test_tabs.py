"""The other browser tests rely on these."""

import pytest

from tests.browser import fixtures
from tests.browser.driver import serve

STATE = "[document.cookie, localStorage.length, sessionStorage.length, history.length, window.left]"
LEAVE_TRACES = """document.cookie = localStorage.a = sessionStorage.a = window.left = 'a=1';
    history.pushState({}, '', '?a=1')"""
WIPED = ["", 0, 0, 1, None]


def test_a_tab_that_is_lent_again_holds_nothing_of_its_last_student(tabs, server):
    with serve() as other:
        for url in server.url, other.url:
            with tabs.borrow(url, False) as tab:
                tab.evaluate(LEAVE_TRACES)
            with tabs.borrow(url, False) as again:
                assert again is tab and again.url.startswith(url) and again.evaluate(STATE) == WIPED


@pytest.mark.parametrize("routes_a_socket", [False, True])
def test_what_a_test_did_to_its_tab_is_undone(tabs, server, routes_a_socket):
    heard = []
    with tabs.borrow(server.url, False) as tab:
        tab.add_init_script("window.left = 1")
        tab.on("request", heard.append)
        tab.route("**/health", lambda route: route.abort())
        if routes_a_socket:
            tab.route_web_socket("**/gestures", heard.append)
    with tabs.borrow(server.url, False) as again:
        again.reload()
        assert again.evaluate("window.left") is None and heard == []
        assert again.evaluate("WebSocket.toString()").endswith("{ [native code] }")


def test_a_script_error_is_a_fault(student):
    with student.page.context.expect_event("weberror"):
        student.page.evaluate("setTimeout(() => { throw Error('Broken'); })")
    assert student.faults.pop() == "Broken"


def test_a_script_error_after_the_last_step_fails_the_test(tabs, server):
    fixture = fixtures.new_student.__wrapped__(tabs, server)
    next(fixture)().page.evaluate("setTimeout(() => { throw Error('Late'); })")
    with pytest.raises(AssertionError, match="Late"):
        next(fixture)
