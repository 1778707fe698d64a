"""What the web server does beside running the pages."""

import asyncio
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from threading import Thread

import streamlit as st
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import BaseRoute, Route, WebSocketRoute

from linreg_app.paths import ROOT
from linreg_app.server import assets, gesture_socket, internals, tuning
from linreg_app.server.assets import assets_folder

__all__ = ["assets_folder", "lifespan", "routes"]


async def _to_landing_page(request: Request) -> Response:
    return RedirectResponse(f"./?{request.url.query}".rstrip("?"))


def routes(landing_page: str) -> list[BaseRoute]:
    """Streamlit knows the landing page only as /, so its file name leads there."""
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    pages = ["", *(script.stem for script in (ROOT / "pages").glob("*.py"))]
    return [
        Route(base + "/assets/{version}/{name:path}", assets.serve_file),
        WebSocketRoute(f"{base}/gestures", gesture_socket.serve),
        Route(f"{base}/{landing_page}", _to_landing_page),
        *(Route(f"{base}/{page}", assets.serve_page) for page in pages if assets.FRONT_END),
    ]


def _open_browser() -> None:
    """`streamlit run` does this for a plain script, but not for an st.App."""
    if url := internals.own_url():
        Thread(target=webbrowser.open, args=[url], daemon=True).start()


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    internals.forgo_address_lookups()
    tuning.prepare_process()
    assets.compressed("plotly.js")
    if not st.get_option("server.headless"):
        _open_browser()
    housekeeping = asyncio.create_task(tuning.keep_freeing_memory())
    yield
    housekeeping.cancel()
