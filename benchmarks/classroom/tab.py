"""One browser tab, as the server sees it: the same requests and messages, with nothing drawn."""

import asyncio
import json
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import urlsplit

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

CONNECTIONS_PER_HOST = 6
PATIENCE_SECONDS = 120


class PageError(Exception):
    """The server answered, but not with what the student asked for."""


class Tab:
    def __init__(self, url: str) -> None:
        self.url = url
        self.stage: dict[str, Any] = {}
        self.alerts: list[str] = []
        self._page = self._page_hash = self._query = self._session = ""
        self._page_hashes: dict[str, str] = {}
        self._widgets: dict[str, WidgetState] = {}
        self._ids: dict[str, str] = {}
        self._fragment = ""
        self._gestures = 0

    async def fetch(self, paths: Sequence[str]) -> None:
        """Download a page's files, with nothing in the cache."""
        waiting = iter(paths)
        async with asyncio.timeout(PATIENCE_SECONDS):
            await asyncio.gather(*(self._download(waiting) for _ in range(CONNECTIONS_PER_HOST)))

    async def _download(self, paths: Iterator[str]) -> None:
        # A full HTTP client would take more of the shared processor than the server does.
        address = urlsplit(self.url)
        reader, writer = await asyncio.open_connection(address.hostname, address.port, limit=2**22)
        try:
            for path in paths:
                request = f"GET {path} HTTP/1.1\r\nHost: {address.netloc}\r\nAccept-Encoding: gzip"
                writer.write(f"{request}\r\n\r\n".encode())
                head = (await reader.readuntil(b"\r\n\r\n")).lower()
                if not head.startswith(b"http/1.1 200"):
                    raise PageError(f"{path}: {head.splitlines()[0].decode()}")
                await reader.readexactly(int(head.split(b"content-length:")[1].split()[0]))
        finally:
            writer.close()

    async def open(self, link: str) -> None:
        self._page, _, self._query = link.partition("?")
        self._socket = await connect(
            f"{self.url.replace('http', 'ws', 1)}/_stcore/stream",
            subprotocols=["streamlit"],
            origin=self.url,
            proxy=None,
            max_size=None,
            open_timeout=PATIENCE_SECONDS,
            ping_interval=None,
        )
        await self._rerun()

    async def close(self) -> None:
        if hasattr(self, "_socket"):
            await self._socket.close()

    async def go_to(self, page: str) -> None:
        self._page, self._page_hash, self._query = page, self._page_hashes[page], ""
        self._widgets, self.stage = {}, {}
        await self._rerun()
        await self._finish()

    async def _finish(self) -> None:
        """Long work comes in slices, and the browser asks for each."""
        async with asyncio.timeout(5 * PATIENCE_SECONDS):
            while self.stage.get("unfinished"):
                await self._send({"kind": "continue"})

    async def gesture(self, **gesture: Any) -> None:
        """Send what browser/stage.js would, and wait for the stage that answers it."""
        await self._send(gesture)
        await self._finish()

    async def _send(self, gesture: dict[str, Any]) -> None:
        self._gestures += 1
        stamp = {"number": self._gestures, "page": self.stage["page"]}
        event = {"event": "gesture", "value": gesture | stamp}
        trigger = WidgetState(
            id=f"$$STREAMLIT_INTERNAL_KEY_{self._ids['bidi_component']}__events",
            json_trigger_value=json.dumps([event]),
        )
        await self._rerun(trigger, fragment=self._fragment)
        if self.stage["answers"] != self._gestures:
            raise PageError(f"{gesture} got no answer")
        if gesture["kind"] == "type":
            shown = {slider["label"]: slider["text"] for slider in self.stage["sliders"]}
            if float(shown[gesture["target"]]) != float(gesture["text"]):
                raise PageError(f"{gesture} was not taken")

    async def move_slider(self, value: float) -> None:
        """Release the page's st.slider at this value."""
        self._widgets[self._ids["slider"]].double_array_value.data[:] = [value]
        await self._rerun()

    async def upload(self, name: str, content: bytes) -> None:
        request = BackMsg()
        request.file_urls_request.session_id = self._session
        request.file_urls_request.file_names.append(name)
        await self._socket.send(request.SerializeToString())
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not (reply := await self._receive()).HasField("file_urls_response"):
                pass
        urls = reply.file_urls_response.file_urls[0]
        await asyncio.to_thread(self._put, urls.upload_url, name, content)
        state = self._widgets[self._ids["file_uploader"]] = WidgetState(
            id=self._ids["file_uploader"]
        )
        state.file_uploader_state_value.uploaded_file_info.add(
            name=name, size=len(content), file_id=urls.file_id, file_urls=urls
        )
        await self._rerun()

    def _put(self, path: str, name: str, content: bytes) -> None:
        with requests.Session() as http:
            http.trust_env = False
            token = http.get(f"{self.url}/_stcore/health").cookies["_streamlit_xsrf"]
            http.put(
                self.url + path,
                files={"file": (name, content)},
                headers={"X-Xsrftoken": token},
                timeout=PATIENCE_SECONDS,
            ).raise_for_status()

    async def _rerun(self, *triggers: WidgetState, fragment: str = "") -> None:
        request = BackMsg()
        state = request.rerun_script
        state.query_string, state.fragment_id = self._query, fragment
        state.page_name, state.page_script_hash = self._page, self._page_hash
        state.context_info.url = f"{self.url}/{self._page}"
        state.widget_states.widgets.extend([*self._widgets.values(), *triggers])
        self.alerts = []
        await self._socket.send(request.SerializeToString())
        async with asyncio.timeout(PATIENCE_SECONDS):
            while True:
                message = await self._receive()
                finished = message.HasField("script_finished")
                if finished and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                    return

    async def _receive(self) -> ForwardMsg:
        message = ForwardMsg.FromString(await self._socket.recv())
        match message.WhichOneof("type"):
            case "new_session":
                self._session = message.new_session.initialize.session_id
            case "navigation":
                self._page_hash = message.navigation.page_script_hash
                pages = message.navigation.app_pages
                self._page_hashes = {page.url_pathname: page.page_script_hash for page in pages}
            case "page_info_changed":
                self._query = message.page_info_changed.query_string
            case "page_not_found":
                raise PageError(f"there is no page {self._page}")
            case "delta" if message.delta.HasField("new_element"):
                self._note(message.delta.new_element, message.delta.fragment_id)
        return message

    def _note(self, element: Element, fragment: str) -> None:
        kind = element.WhichOneof("type")
        body = getattr(element, kind)
        if kind == "exception":
            raise PageError(f"{body.type}: {body.message}")
        if kind == "alert":
            self.alerts.append(body.body)
        if kind == "bidi_component":
            if body.component_name != "stage":
                return
            self.stage, self._fragment = json.loads(body.bytes), fragment
        if widget := getattr(body, "id", ""):
            self._ids[kind] = widget
            if widget not in self._widgets and (value := _starting_value(kind, body)):
                self._widgets[widget] = WidgetState(id=widget, **value)


def _starting_value(kind: str, widget: Any) -> dict[str, Any]:
    """A browser sends the value of every widget along with each gesture."""
    match kind:
        case "checkbox":
            return {"bool_value": widget.value if widget.set_value else widget.default}
        case "radio" | "selectbox" if widget.options:
            return {"string_value": widget.raw_value or widget.options[widget.default]}
        case "slider":
            return {"double_array_value": {"data": list(widget.value or widget.default)}}
        case "number_input":
            return {"double_value": widget.value if widget.set_value else widget.default}
    return {}
