"""The files that a browser downloads: compressed once, and then served from memory.

Streamlit's own routes would compress plotly.js anew for each student, and read their own sixty
files from disk for each, uncompressed.
"""

import asyncio
import gzip
import hashlib
import mimetypes
from functools import cache
from importlib.resources import files
from pathlib import Path

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from linreg_app.paths import PACKAGE
from linreg_app.server import internals

MODULES = {path.name: path for path in sorted((PACKAGE / "browser").glob("*.js"))}
SCRIPTS = MODULES | {"plotly.js": Path(str(files("plotly"))) / "package_data" / "plotly.min.js"}
FRONT_END = internals.front_end()


@cache
def assets_folder() -> str:
    """The scripts' address. It changes when they do, so a browser may keep them for good."""
    contents = b"".join(script.read_bytes() for script in SCRIPTS.values())
    return f"assets/{hashlib.sha256(contents).hexdigest()[:12]}"


@cache
def _files() -> dict[str, Path]:
    """All that may be asked for. Streamlit's file names change with their contents already."""
    if FRONT_END is None:
        return SCRIPTS
    _, folder = FRONT_END
    return SCRIPTS | {path.relative_to(folder).as_posix(): path for path in folder.glob("*/*.*")}


@cache
def compressed(name: str) -> asyncio.Task[bytes]:
    """Students who ask at the same moment all wait for the one task."""
    path = _files()[name]
    return asyncio.create_task(asyncio.to_thread(lambda: gzip.compress(path.read_bytes(), 5)))


async def serve_file(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in _files():
        return Response(status_code=404)
    kind, _ = mimetypes.guess_type(name)
    headers = {"Cache-Control": "public, max-age=31536000, immutable", "Vary": "Accept-Encoding"}
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return Response(_files()[name].read_bytes(), 200, headers, kind)
    headers["Content-Encoding"] = "gzip"
    return Response(await asyncio.shield(compressed(name)), 200, headers, kind)


@cache
def _page() -> str:
    """Streamlit's page, which also loads the charts' code while its websocket connects."""
    assert FRONT_END, "without it, Streamlit serves its own page"
    page, _ = FRONT_END
    folder = f"./{assets_folder()}"
    early = [f'<link rel="modulepreload" href="{folder}/{name}">' for name in MODULES]
    # browser/mount.js looks for this. By the time it runs, Streamlit may have dropped the final
    # slash of a sub-path from the address, and with it the way to the scripts.
    early.append(f'<script>window.linregStage = import("{folder}/stage.js")</script>')
    page = page.replace('"./static/', '"./assets/streamlit/')
    return page.replace("</head>", "".join(early) + "</head>")


async def serve_page(_: Request) -> Response:
    return HTMLResponse(_page(), headers={"Cache-Control": "no-cache"})
