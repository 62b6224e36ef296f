"""The Unix socket on which commands and hooks reach the server."""

import asyncio
import contextlib
import logging
import os
from collections.abc import AsyncIterator
from typing import Any

import msgspec

from plugin_server.board.board import Board
from plugin_server.board.live import Live
from plugin_server.companion.audience import audience_of
from plugin_server.companion.hooks import Hook, HookInput
from plugin_server.desk.requests import answer, parse
from plugin_server.errors import Refusal
from plugin_server.local_socket import sole_writer
from plugin_server.places import Places
from plugin_server.records.rows import decode_leniently
from plugin_server.steering import reviewer
from plugin_server.steering.dispatcher import Task
from plugin_server.steering.duties import Steering

LARGEST = 16 * 2**20  # a hook's input holds the whole prompt

log = logging.getLogger(__name__)


class LocalDoor:
    def __init__(self, live: Live, steering: Steering, host_pid: int) -> None:
        self._live, self._steering, self._host_pid = live, steering, host_pid
        self.closed = asyncio.Event()

    async def handle(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer), contextlib.suppress(ConnectionError):
            try:
                request = decode_leniently(await reader.readline(), dict[str, Any]) or {}
            except ValueError:
                return
            if reply := await self._reply(request):
                writer.write(msgspec.json.encode(reply) + b"\n")
                await writer.drain()

    async def _reply(self, request: dict[str, Any]) -> dict[str, Any]:
        try:
            match request.get("do"):
                case "health":
                    return await self._live.call(self._health)
                case "wait_for_exit":
                    await self.closed.wait()
                    return {}
                case "hook":
                    return await self._hook(request)
                case "dispatch":
                    return {"result": await self._steering.dispatcher.dispatch(parse(request, Task))}
                case "review_gate":
                    return {
                        "result": await reviewer.review(
                            self._live, self._steering.asides, parse(request, reviewer.Push)
                        )
                    }
                case "recap":
                    await self._live.catch_up_with_git(str(request.get("session") or request.get("agent")))
            await self._live.call(self._live.finish_loading)  # or a topic could be missed
            return {"result": await self._live.afresh(str(request.get("agent", "")), lambda b: answer(b, request))}
        except Refusal as refusal:
            cause = str(refusal)
        except Exception:
            log.exception("%s failed", request.get("do"))
            cause = "Cockpit failed; CloudCLI's log has the details."
        return {} if request.get("do") == "hook" else {"error": cause}

    def _health(self) -> dict[str, Any]:
        live = self._live
        return {
            "pid": os.getpid(),
            "sessions": len(live.board.verdicts),
            "is_loading": live.is_loading,
            "problems": live.problems(),
            "pages": len(live.pages.viewers),
            "missing_anchors": sorted({anchor for viewer in live.pages.viewers for anchor in viewer.missing_anchors}),
        }

    async def _hook(self, request: dict[str, Any]) -> dict[str, Any]:
        try:
            event, pid = msgspec.convert(request["input"], HookInput), int(request["pid"])
            search_path = os.fsdecode(bytes.fromhex(request["path"]))
        except (KeyError, ValueError, TypeError):
            return {}

        def respond(board: Board) -> dict[str, Any]:
            audience = audience_of(pid, board.registry, self._host_pid)
            if audience is None or event.cwd == board.asides:
                return {}
            is_watched = event.session_id in self._live.pages.watched()
            return Hook(
                board, event, pid, audience, search_path, self._live.settings.current.companion, is_watched
            ).answer()

        return await self._live.afresh(event.session_id, respond, event.transcript_path)


@contextlib.asynccontextmanager
async def local_server(places: Places, host_pid: int, live: Live, steering: Steering) -> AsyncIterator[None]:
    """The board opens the store only once commands come here, and any that was writing by itself has finished."""

    def pass_through() -> None:
        with sole_writer(places):
            live.start()

    door = LocalDoor(live, steering, host_pid)
    os.chdir(places.state)  # a socket's path may have about 100 characters
    server = await asyncio.start_unix_server(door.handle, places.socket.name, limit=LARGEST)
    try:
        places.socket.chmod(0o600)
        await asyncio.to_thread(pass_through)
        yield
    finally:
        server.close()
        places.socket.unlink(missing_ok=True)
        door.closed.set()
