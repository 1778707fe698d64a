"""What the web server does beside running the pages."""

import asyncio
import gc
import gzip
import hashlib
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import cache
from importlib.resources import files
from threading import Lock

import streamlit as st
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from linreg_app.paths import PACKAGE

SCRIPTS = {path.name: path for path in sorted((PACKAGE / "browser").glob("*.js"))} | {
    "plotly.js": files("plotly") / "package_data" / "plotly.min.js"
}
SECONDS_BETWEEN_COLLECTIONS = 20
_compressing = Lock()


@cache
def assets_folder() -> str:
    """The scripts' address. It changes when they do, so a browser may keep them for good."""
    contents = b"".join(script.read_bytes() for script in SCRIPTS.values())
    return f"assets/{hashlib.sha256(contents).hexdigest()[:12]}"


def _compressed(name: str) -> bytes:
    with _compressing:
        return _compress(name)


@cache
def _compress(name: str) -> bytes:
    # Streamlit's own route would compress plotly.js anew for each student.
    return gzip.compress(SCRIPTS[name].read_bytes(), compresslevel=5)


def _serve_script(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in SCRIPTS:
        return Response(status_code=404)
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return Response(SCRIPTS[name].read_bytes(), 200, headers, "text/javascript")
    headers["Content-Encoding"] = "gzip"
    return Response(_compressed(name), 200, headers, "text/javascript")


def _to_landing_page(request: Request) -> Response:
    return RedirectResponse(f"./?{request.url.query}".rstrip("?"))


def routes(landing_page: str) -> list[Route]:
    """Streamlit knows the landing page only as /, so its file name leads there."""
    base = f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")
    return [
        Route(base + "/assets/{version}/{name}", _serve_script),
        Route(f"{base}/{landing_page}", _to_landing_page),
    ]


async def _collect_garbage() -> None:
    """Streamlit's collection after every rerun is off, so this frees what ended sessions held."""
    await asyncio.to_thread(_compressed, "plotly.js")
    while True:
        await asyncio.sleep(SECONDS_BETWEEN_COLLECTIONS)
        gc.collect()


@asynccontextmanager
async def lifespan(_: st.App) -> AsyncIterator[None]:
    # Imported modules never become garbage, and looking them over is most of a collection.
    gc.freeze()
    collector = asyncio.create_task(_collect_garbage())
    yield
    collector.cancel()
