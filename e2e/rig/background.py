"""An event loop on a thread, for the servers and sockets that synchronous tests need."""

import asyncio
import contextlib
import os
import threading
import time

from aiohttp import web

PATIENCE = int(os.environ.get("PATIENCE", 60))  # seconds; only a failing test waits this long

_loop = asyncio.new_event_loop()
threading.Thread(target=_loop.run_forever, daemon=True).start()


def run(coroutine):
    return asyncio.run_coroutine_threadsafe(coroutine, _loop).result(PATIENCE * 3)


@contextlib.contextmanager
def serving(*routes):
    """A server on loopback. Gives its URL."""

    async def start():
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()

    app = web.Application(client_max_size=64 * 2**20)
    app.add_routes(routes)
    runner = web.AppRunner(app, shutdown_timeout=0.1, access_log=None)
    run(start())
    try:
        yield f"http://127.0.0.1:{runner.addresses[0][1]}"
    finally:
        run(runner.cleanup())


def until(check, patience=PATIENCE):
    """The first true value of `check`."""
    deadline = time.monotonic() + patience
    while not (value := check()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{check.__code__.co_filename}:{check.__code__.co_firstlineno} never came true")
        time.sleep(0.05)
    return value
