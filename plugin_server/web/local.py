"""The Unix socket on which commands reach the server."""

import asyncio
import contextlib
import json
import os
from collections.abc import AsyncIterator
from typing import Any

from plugin_server.board.live import Live
from plugin_server.places import Places


@contextlib.asynccontextmanager
async def local_server(places: Places, live: Live) -> AsyncIterator[None]:
    closed = asyncio.Event()

    def health() -> dict[str, Any]:
        return {
            "pid": os.getpid(),
            "sessions": len(live.board.verdicts),
            "problems": live.problems(),
            "pages": len(live.pages.viewers),
            "missing_anchors": sorted({anchor for viewer in live.pages.viewers for anchor in viewer.missing_anchors}),
        }

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer), contextlib.suppress(ValueError, ConnectionError):
            match json.loads(await reader.readline()):
                case {"do": "health"}:
                    writer.write(json.dumps(await live.call(health)).encode() + b"\n")
                case {"do": "wait_for_exit"}:
                    await closed.wait()

    os.chdir(places.state)  # a socket's path may have about 100 characters
    server = await asyncio.start_unix_server(answer, places.socket.name)
    try:
        places.socket.chmod(0o600)
        yield
    finally:
        server.close()
        places.socket.unlink(missing_ok=True)
        closed.set()
