"""Browser tabs that are wiped and lent again. A used one opens a page in a quarter of the time.

The clipboard and the browser's cache are not wiped, so a test may block a script but not alter one.
"""

from collections import defaultdict
from contextlib import ExitStack, contextmanager
from unittest.mock import patch


@contextmanager
def _undoing_alterations(tab):
    """Takes away a test's listeners, routes and scripts. A routed socket is there for good."""
    listen, add_script = tab.on, tab.add_init_script

    def on(event, listener):
        listen(event, listener)
        undo.callback(tab.remove_listener, event, listener)

    def add_init_script(script):
        undo.enter_context(add_script(script))

    with ExitStack() as undo, patch.multiple(tab, on=on, add_init_script=add_init_script):
        undo.callback(tab.unroute_all)
        with patch.object(tab, "route_web_socket", wraps=tab.route_web_socket) as lasting:
            yield
    if lasting.called:
        tab.close()


class Tabs:
    """Each is in a profile of its own, beside one that keeps the profile's process alive."""

    def __init__(self, browser, url):
        self.browser, self.url, self.idle = browser, url, defaultdict(list)

    @contextmanager
    def borrow(self, url, has_touch):
        idle = self.idle[has_touch]
        tab = idle.pop() if idle else self._first_tab(has_touch)
        # Storage can only be wiped from a page of its server, and the others stop with their test.
        if url != self.url:
            _wipe(tab, url)
        with _undoing_alterations(tab):
            yield tab
        idle.append(_wipe(tab.context.new_page() if tab.is_closed() else tab, self.url))

    def _first_tab(self, has_touch):
        profile = self.browser.new_context(has_touch=has_touch, is_mobile=has_touch)
        _wipe(profile.new_page(), self.url)
        return _wipe(profile.new_page(), self.url)


def _wipe(tab, url):
    profile = tab.context
    for other in set(profile.pages[1:]) - {tab}:
        other.close()
    profile.set_offline(False)
    profile.unroute_all()
    tab.goto(f"{url}/_stcore/health")
    tab.evaluate("sessionStorage.clear(); localStorage.clear(); window.name = ''")
    tab.mouse.up()
    session = profile.new_cdp_session(tab)
    session.send("Page.resetNavigationHistory")
    session.detach()
    profile.clear_cookies()
    profile.clear_permissions()
    return tab
