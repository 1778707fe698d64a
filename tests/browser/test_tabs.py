"""The other browser tests rely on these."""

import pytest

STATE = "[document.cookie, localStorage.length, sessionStorage.length, history.length, window.left]"


@pytest.mark.parametrize("is_altered", [False, True])
def test_a_tab_that_is_lent_again_holds_nothing_of_its_last_student(tabs, server, is_altered):
    with tabs.borrow(server.url, False) as tab:
        if is_altered:
            tab.add_init_script("window.left = 1")
        tab.evaluate("document.cookie = localStorage.a = sessionStorage.a = window.left = 'a=1'")
        tab.evaluate("history.pushState({}, '', '?a=1')")
    with tabs.borrow(server.url, False) as again:
        assert again.context is tab.context and again.evaluate(STATE) == ["", 0, 0, 1, None]


def test_a_script_error_is_a_fault(student):
    with student.page.context.expect_event("weberror"):
        student.page.evaluate("setTimeout(() => { throw Error('Broken'); })")
    assert student.faults.pop() == "Broken"
