"""Browser tabs that are wiped and lent again. A used one opens a page in a quarter of the time."""

from collections import defaultdict
from contextlib import ExitStack, contextmanager
from unittest.mock import patch

# What these do to a tab cannot all be undone, so it is then replaced.
ALTERATIONS = ("add_init_script", "on", "route", "route_web_socket")


class Tabs:
    """Each is in a profile of its own, beside one that keeps the profile's process alive."""

    def __init__(self, browser, url):
        self.browser, self.url, self.idle = browser, url, defaultdict(list)
        self.plain_page = f"{url}/_stcore/health"

    @contextmanager
    def borrow(self, url, has_touch):
        idle = self.idle[has_touch]
        tab = idle.pop() if idle else self._first_tab(has_touch)
        with ExitStack() as stack:
            spies = [
                stack.enter_context(patch.object(tab, name, wraps=getattr(tab, name)))
                for name in ALTERATIONS
            ]
            yield tab
        # Only the usual server's session storage is wiped.
        is_spoilt = url != self.url or tab.is_closed() or any(spy.called for spy in spies)
        idle.append(self._wiped(tab.context.new_page() if is_spoilt else tab, url))

    def _first_tab(self, has_touch):
        profile = self.browser.new_context(has_touch=has_touch, is_mobile=has_touch)
        profile.new_page().goto(self.plain_page)
        return self._wiped(profile.new_page(), self.url)

    def _wiped(self, tab, url):
        profile = tab.context
        for other in set(profile.pages[1:]) - {tab}:
            other.close()
        profile.set_offline(False)
        tab.goto(self.plain_page)
        tab.evaluate("sessionStorage.clear()")
        session = profile.new_cdp_session(tab)
        session.send("Page.resetNavigationHistory")
        session.send("Storage.clearDataForOrigin", {"origin": url, "storageTypes": "local_storage"})
        session.detach()
        profile.clear_cookies()
        profile.clear_permissions()
        return tab
