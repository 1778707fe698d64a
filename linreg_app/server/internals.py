"""Everything that the app takes from Streamlit beyond its public interface.

Any release may rename these. Each function then logs what is lost, once, and the pages carry on.
Imports stand inside the functions, so that a module that has moved costs no more than that.
"""

import logging
from collections.abc import Callable
from functools import cache, lru_cache, wraps
from importlib.resources import files
from pathlib import Path
from typing import Any

import streamlit as st


@cache
def _report(loss: str, cause: str) -> None:
    logging.getLogger(__name__).warning(
        "Streamlit %s lacks something that this app uses (%s), so %s. Install the version that "
        "requirements.txt names.",
        st.__version__,
        cause,
        loss,
    )


def _if_missing[**P, T](
    loss: str, instead: Any = None
) -> Callable[[Callable[P, T]], Callable[P, T]]:
    def guard(use: Callable[P, T]) -> Callable[P, T]:
        @wraps(use)
        def guarded(*args: P.args, **kwargs: P.kwargs) -> T:
            try:
                return use(*args, **kwargs)
            except (AttributeError, ImportError, TypeError, FileNotFoundError) as error:
                _report(loss, str(error))
                fallback: T = instead
                return fallback

        return guarded

    return guard


def _this_run() -> Any:
    from streamlit.runtime.scriptrunner import get_script_run_ctx

    return get_script_run_ctx()


def _runtime() -> Any:
    from streamlit.runtime import Runtime

    return Runtime.instance()


@_if_missing("the browser's Back button does not restore settings", False)
def is_history_navigation() -> bool:
    """Whether the Back or Forward button started this run."""
    return bool(_this_run().is_history_navigation)


@_if_missing("an idle tab counts as closed", "")
def session_id() -> str:
    return str(_this_run().session_id)


@_if_missing("an idle tab counts as closed")
def is_connected(session: str) -> bool | None:
    """None if there is no telling."""
    return bool(_runtime().is_active_session(session)) if session else None


@_if_missing("a second copy of each upload stays until its session ends")
def release_file(file_id: str) -> None:
    """Streamlit would keep every file that a session sends."""
    run = _this_run()
    run.uploaded_file_mgr.remove_file(run.session_id, file_id)


@_if_missing("a replaced upload may stay in memory until its session ends")
def forget_old_widgets() -> None:
    """Streamlit keeps the callback of every widget that it ever drew, with its data."""
    run = _this_run()
    widgets = run.session_state._state._new_widget_state
    drawn = run.shared.widget_ids_this_run.snapshot()
    for old in widgets.widget_metadata.keys() - widgets.states.keys():
        # A component's events have an id of their own, with the component's inside it.
        if not any(widget in old for widget in drawn):
            widgets.widget_metadata.pop(old, None)


def _empty(session: Any) -> None:
    session.session_state.clear()
    session.session_state._new_widget_state.widget_metadata.clear()
    session._fragment_storage.clear()


@_if_missing("the memory of closed tabs is freed late")
def empty_closed_session(session: str) -> None:
    """Let go of what its last page showed. Streamlit would hold that for two more minutes."""
    sessions = _runtime()._session_mgr
    with sessions._storage_lock:
        if closed := sessions._session_storage.get(session):
            _empty(closed.session)


@_if_missing("the memory of closed tabs is freed late")
def end_expired_sessions() -> None:
    """Streamlit drops them only when another student leaves, so the last ones would stay."""
    sessions = _runtime()._session_mgr
    with sessions._storage_lock:
        expired = sessions._session_storage._cache.expire()
    for _, ended in expired:
        ended.session.shutdown()
        # Streamlit's main loop still refers to the last one that it served.
        _empty(ended.session)


@_if_missing("it may ask an outside service for this machine's address")
def forgo_address_lookups() -> None:
    """Before it refuses another site's websocket, Streamlit asks outside for its own address.

    No option turns that off without also letting such websockets in.
    """
    from streamlit import net_util

    for name in "get_external_ip", "get_internal_ip":
        getattr(net_util, name)  # Replacing a name that it no longer has would do nothing.
        setattr(net_util, name, lambda: None)


@_if_missing("no browser opens when the server starts")
def own_url() -> str | None:
    from streamlit.web.server.server_util import get_display_address, get_url

    return get_url(get_display_address(st.get_option("server.address") or "localhost"))


@_if_missing("pages load more slowly")
def front_end() -> tuple[str, Path] | None:
    """Streamlit's own page, and the folder of the files that it names."""
    folder = Path(str(files("streamlit"))) / "static"
    return (folder / "index.html").read_text(encoding="utf-8"), folder / "static"


@_if_missing("components are registered anew for each run")
def _registry() -> object:
    return _runtime().bidi_component_registry


@lru_cache(maxsize=16)
def _registered(registry: object, name: str, js: str, css: str | None) -> Callable[..., Any]:
    return st.components.v2.component(name, js=js, css=css, isolate_styles=False)


def component(name: str, js: str, css: str | None = None) -> Callable[..., Any]:
    """A component with no shadow root, registered once for each runtime. Tests start many."""
    return _registered(_registry() or object(), name, js, css)
