"""One browser tab, as the server sees it: the same requests and messages, with nothing drawn."""

import asyncio
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from time import perf_counter
from typing import Any
from urllib.parse import urlsplit

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed

CONNECTIONS_PER_HOST = 6
PATIENCE_SECONDS = 120
# As in browser/outbox.js.
REFRESH_SECONDS = 0.2

type Message = dict[str, Any]


class PageError(Exception):
    """The server answered, but not with what the student asked for."""


class Tab:
    """With `by_socket` off, it is behind a host that does not pass the gesture socket."""

    def __init__(self, url: str, by_socket: bool = True) -> None:
        self.url, self.by_socket = url, by_socket
        self.stage: Message = {}
        self.on_stage: Callable[[], object] = bool
        self.alerts: list[str] = []
        self._page = self._page_hash = self._query = self._session = ""
        self._page_hashes: dict[str, str] = {}
        self._widgets: dict[str, WidgetState] = {}
        self._ids: dict[str, str] = {}
        self._fragment = ""
        self._buttons: dict[str, tuple[str, str]] = {}
        self._gestures = 0
        self._streamlit: ClientConnection | None = None
        self._socket: ClientConnection | None = None
        self._replies: asyncio.Queue[Message] = asyncio.Queue()
        self._outbox, self._woken = asyncio.Lock(), asyncio.Event()
        self._background: list[asyncio.Task[None]] = []
        self._is_asked_who_it_is = False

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

    async def _connect(self, path: str, **options: Any) -> ClientConnection:
        return await connect(
            f"{self.url.replace('http', 'ws', 1)}/{path}",
            origin=self.url,
            proxy=None,
            max_size=None,
            open_timeout=PATIENCE_SECONDS,
            ping_interval=None,
            **options,
        )

    async def open(self, link: str) -> None:
        self._page, _, self._query = link.partition("?")
        self._streamlit = await self._connect("_stcore/stream", subprotocols=["streamlit"])
        await self._rerun()

    async def close(self) -> None:
        for task in self._background:
            task.cancel()
        await asyncio.gather(*(each.close() for each in (self._streamlit, self._socket) if each))

    async def go_to(self, page: str) -> None:
        self._page, self._page_hash, self._query = page, self._page_hashes[page], ""
        self._widgets, self.stage = {}, {}
        await self._rerun()
        await self.finish()

    def extra(self, name: str) -> Message:
        return {each["name"]: each["message"] for each in self.stage["extras"]}[name]

    async def gesture(self, **gesture: Any) -> None:
        """Send what browser/outbox.js would, and wait until the page has all of its answer."""
        async with self._outbox:
            await self._send(gesture)
            await self.finish(gesture.get("held", False))

    async def finish(self, held: bool = False) -> None:
        """Ask for each slice of long work, and then for what stands outside the stage."""
        async with asyncio.timeout(5 * PATIENCE_SECONDS):
            while self.stage.get("unfinished"):
                await self._send({"kind": "continue", "held": held})
        if self.stage.get("catch_up") and not held:
            await self._send({"kind": "catch up"})

    async def _send(self, gesture: Message) -> None:
        self._gestures += 1
        gesture = gesture | {"number": self._gestures, "page": self.stage["page"]}
        if gesture["kind"] == "catch up" or not await self._send_by_socket(gesture):
            trigger = WidgetState(
                id=f"$$STREAMLIT_INTERNAL_KEY_{self._ids['stage']}__events",
                json_trigger_value=json.dumps([{"event": "gesture", "value": gesture}]),
            )
            await self._rerun(trigger, fragment=self._fragment)
        if self.stage["answers"] != self._gestures:
            raise PageError(f"{gesture} got no answer")
        if notice := self.stage.get("notice"):
            raise PageError(f"{gesture} was refused: {notice}")

    async def _send_by_socket(self, gesture: Message) -> bool:
        """False if the gesture has to go through Streamlit."""
        if self._socket is None:
            return False
        await self._socket.send(json.dumps(gesture))
        async with asyncio.timeout(PATIENCE_SECONDS):
            while True:
                reply = await self._replies.get()
                if reply.get("handed_back") == gesture:
                    return False
                if reply.get("answers") == gesture["number"]:
                    self._query = reply["query"]
                    self._show(reply)
                    return True

    def _show(self, stage: Message) -> None:
        self.stage = stage
        self.on_stage()

    async def _open_socket(self) -> None:
        self._socket = await self._connect("gestures")
        await self._socket.send(self.stage["desk"])
        self._background = [asyncio.create_task(job) for job in (self._listen(), self._refresh())]

    async def _listen(self) -> None:
        with suppress(ConnectionClosed):
            async for text in self._socket:
                reply = json.loads(text)
                self._woken.set() if "wake" in reply else self._replies.put_nowait(reply)

    async def _refresh(self) -> None:
        while await self._woken.wait():
            self._woken.clear()
            earliest = perf_counter() + REFRESH_SECONDS
            await self.gesture(kind="refresh", held=self.stage["dragging"])
            await asyncio.sleep(earliest - perf_counter())

    async def click(self, label: str) -> None:
        """Press one of Streamlit's own buttons."""
        button, fragment = self._buttons[label]
        await self._rerun(WidgetState(id=button, trigger_value=True), fragment=fragment)

    async def move_slider(self, value: float) -> None:
        """Release the page's st.slider at this value."""
        self._widgets[self._ids["slider"]].double_array_value.data[:] = [value]
        await self._rerun()

    async def upload(self, name: str, content: bytes) -> None:
        request = BackMsg()
        request.file_urls_request.session_id = self._session
        request.file_urls_request.file_names.append(name)
        await self._streamlit.send(request.SerializeToString())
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
        await self._streamlit.send(request.SerializeToString())
        async with asyncio.timeout(PATIENCE_SECONDS):
            while True:
                message = await self._receive()
                finished = message.HasField("script_finished")
                if finished and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                    break
        if self._is_asked_who_it_is:
            self._is_asked_who_it_is = False
            await self._rerun()
        if self.by_socket and self.stage and self._socket is None:
            await self._open_socket()

    async def _receive(self) -> ForwardMsg:
        message = ForwardMsg.FromString(await self._streamlit.recv())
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
        if kind == "button":
            self._buttons[body.label] = body.id, fragment
        if kind == "bidi_component":
            self._note_component(body, fragment)
        elif widget := getattr(body, "id", ""):
            self._ids[kind] = widget
            if widget not in self._widgets and (value := _starting_value(kind, body)):
                self._widgets[widget] = WidgetState(id=widget, **value)

    def _note_component(self, body: Any, fragment: str) -> None:
        if body.component_name == "stage":
            self._ids["stage"], self._fragment = body.id, fragment
            self._show(json.loads(body.bytes))
        elif body.component_name == "tab" and (asked := json.loads(body.json))["mustAnswer"]:
            # As browser/inline/tab.js answers in a new tab.
            answer = {"answer": {"to": asked["token"], "earlier": "", "note": ""}}
            self._widgets[body.id] = WidgetState(id=body.id, json_value=json.dumps(answer))
            self._is_asked_who_it_is = True


def _starting_value(kind: str, widget: Any) -> dict[str, Any]:
    """A browser sends the value of every widget along with each gesture."""
    match kind:
        case "checkbox":
            return {"bool_value": widget.value if widget.set_value else widget.default}
        case "radio" | "selectbox" if widget.raw_value or widget.HasField("default"):
            return {"string_value": widget.raw_value or widget.options[widget.default]}
        case "slider":
            return {"double_array_value": {"data": list(widget.value or widget.default)}}
        case "number_input":
            return {"double_value": widget.value if widget.set_value else widget.default}
    return {}
