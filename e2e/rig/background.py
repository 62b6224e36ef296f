"""An event loop on a thread, for the servers and sockets that synchronous tests need."""

import asyncio
import os
import threading
import time

PATIENCE = int(os.environ.get("PATIENCE", 60))  # seconds; only a failing test waits this long

_loop = asyncio.new_event_loop()
threading.Thread(target=_loop.run_forever, daemon=True).start()


def run(coroutine):
    return asyncio.run_coroutine_threadsafe(coroutine, _loop).result(PATIENCE * 3)


def until(check, patience=PATIENCE):
    """The first true value of `check`."""
    deadline = time.monotonic() + patience
    while not (value := check()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{check.__code__.co_filename}:{check.__code__.co_firstlineno} never came true")
        time.sleep(0.05)
    return value
