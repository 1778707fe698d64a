"""A websocket that takes gestures straight to the open lesson, with no Streamlit rerun.

Whatever it cannot answer it hands back, and the browser then sends that through Streamlit.
"""

import asyncio
import json
import logging
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from typing import NamedTuple
from urllib.parse import urlsplit

from starlette.websockets import WebSocket, WebSocketDisconnect

from linreg_app.server.desk import DESKS, FIRST_SLICE_SECONDS, LONG_WORK, Answer, Desk
from linreg_app.stage.extras import Gesture

MOST_BYTES = 20_000
SECONDS_TO_NAME_A_DESK = 10
# An answer, and the later slice that it has overtaken.
MOST_AT_ONCE = 2
# Enough that a few students with large data cannot keep the others waiting for a thread.
QUICK_WORK = ThreadPoolExecutor(64, "gesture")
# The queue has a thread, because Streamlit's reruns can make each round of the event loop slow.
TURNS = ThreadPoolExecutor(1, "turns")
# An answer that takes longer carries on beside the next ones.
TURN_SECONDS = 0.01
# A change made during long work mostly begins more of it, which must not jump the queue.
BRIEF_SLICE_SECONDS = 0.002


class Reply(NamedTuple):
    message: bytes
    causes_rerun: bool


async def serve(socket: WebSocket) -> None:
    """The first message is a desk's token, and each later one a gesture at that desk."""
    if urlsplit(socket.headers.get("origin", "")).netloc != socket.headers.get("host"):
        await socket.close(1008)
        return
    await socket.accept()
    # Starlette raises RuntimeError once an answer has found the tab closed.
    with suppress(WebSocketDisconnect, RuntimeError, TimeoutError, KeyError, ValueError):
        token = await asyncio.wait_for(socket.receive_text(), SECONDS_TO_NAME_A_DESK)
        with _ringing(socket, token):
            await _answer_each(socket, token)
    with suppress(RuntimeError, WebSocketDisconnect):
        await socket.close(1008)


@contextmanager
def _ringing(socket: WebSocket, token: str) -> Iterator[None]:
    """The socket holds only the token, so that it never keeps an ended session's data alive."""
    loop = asyncio.get_running_loop()

    def ring() -> None:
        asyncio.run_coroutine_threadsafe(_send(socket, b'{"wake":true}'), loop)

    DESKS[token].ring = ring
    try:
        yield
    finally:
        if DESKS[token].ring is ring:
            DESKS[token].ring = None


async def _answer_each(socket: WebSocket, token: str) -> None:
    answering: list[asyncio.Task[None]] = []
    try:
        while len(text := await socket.receive_text()) <= MOST_BYTES:
            gesture = json.loads(text)
            answering = [task for task in answering if not task.done()]
            if len(answering) >= MOST_AT_ONCE:
                await asyncio.wait(answering, return_when=asyncio.FIRST_COMPLETED)
            answering.append(asyncio.create_task(_answer(socket, token, gesture)))
    finally:
        for task in answering:
            task.cancel()


async def _send(socket: WebSocket, reply: bytes) -> None:
    with suppress(RuntimeError, WebSocketDisconnect):
        await socket.send_bytes(reply)


async def _answer(socket: WebSocket, token: str, gesture: Gesture) -> None:
    loop, reply = asyncio.get_running_loop(), None
    try:
        if desk := DESKS.get(token):
            # A drag through long work takes its turn too, or every move would get a first slice.
            if gesture["kind"] == "continue" or (gesture.get("held") and desk.is_unfinished):
                await loop.run_in_executor(QUICK_WORK, desk.take, gesture)
                reply = await loop.run_in_executor(LONG_WORK, _carry_on, desk, desk.version)
            else:
                reply = await answer_in_turn(desk, gesture)
    except Exception as error:
        # Streamlit will meet the same error, and show and log it as it does any other.
        logging.getLogger(__name__).debug("A gesture failed with %s", type(error).__name__)
    await _send(socket, reply.message if reply else json.dumps({"handed_back": gesture}).encode())


async def answer_in_turn(desk: Desk, gesture: Gesture) -> Reply | None:
    """Threads that run together fight for Python's lock, which slows a busy server further."""

    def take_turn() -> Future[Reply | None]:
        work = QUICK_WORK.submit(_respond, desk, gesture)
        wait([work], TURN_SECONDS)
        return work

    loop = asyncio.get_running_loop()
    reply = await asyncio.wrap_future(await loop.run_in_executor(TURNS, take_turn))
    if reply and reply.causes_rerun:
        # Those who wait go first. At a teacher's reveal, the first reruns would slow the rest.
        await loop.run_in_executor(TURNS, lambda: None)
    return reply


def _respond(desk: Desk, gesture: Gesture) -> Reply | None:
    if (make := desk.make) is None:
        return None
    desk.take(gesture)
    seconds = BRIEF_SLICE_SECONDS if desk.is_unfinished else FIRST_SLICE_SECONDS
    return _reply(desk, desk.answer(make, seconds))


def _carry_on(desk: Desk, version: int) -> Reply | None:
    answer = desk.carry_on(make, version) if (make := desk.make) else None
    return _reply(desk, answer) if answer else None


def _reply(desk: Desk, answer: Answer) -> Reply:
    catch_up = answer.outside != desk.drawn_outside
    return Reply(answer.encoded(catch_up=catch_up), catch_up and not desk.is_held)
