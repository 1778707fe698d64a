"""Settings of the Python process that let it hold a whole class."""

import asyncio
import ctypes
import gc
import platform
import socket
import sys
from contextlib import suppress

from threadpoolctl import threadpool_limits

from linreg_app.server import internals, tabs

# macOS refuses more, whatever its hard limit says.
OPEN_FILES = 10_240
SECONDS_BETWEEN_COLLECTIONS = 20
GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
M_ARENA_MAX = -8


def prepare_process() -> None:
    allow_more_open_files()
    send_without_delay()
    # Students already run side by side. On matrices this small, the idle threads of the linear
    # algebra library spin for longer than the work takes.
    threadpool_limits(1, user_api="blas")
    # glibc gives threads heaps of their own, so that what one student frees no other can use.
    if GLIBC:
        GLIBC.mallopt(M_ARENA_MAX, 1)
    # Imported modules never become garbage, and looking them over is most of a collection.
    gc.freeze()


def send_without_delay() -> None:
    """Turn off Nagle's algorithm, under which an answer waits 40 ms for an acknowledgement.

    asyncio would, but it does not know Streamlit's socket for a TCP one, and nothing hands that
    socket to an app. Connections inherit the option from it.
    """
    for found in gc.get_objects():
        if type(found) is socket.socket:
            with suppress(OSError):
                found.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def allow_more_open_files() -> None:
    """A student takes four, and six more while the page loads. The usual limit is 256 or 1,024."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = OPEN_FILES if hard == resource.RLIM_INFINITY else min(OPEN_FILES, hard)
        if 0 <= soft < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


async def keep_freeing_memory() -> None:
    """Streamlit's collection after every rerun is off, so this frees what ended sessions held."""
    while True:
        await asyncio.sleep(SECONDS_BETWEEN_COLLECTIONS)
        internals.end_expired_sessions()
        tabs.forget_the_long_absent()
        gc.collect()
        if GLIBC:
            GLIBC.malloc_trim(0)
