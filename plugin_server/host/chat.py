"""CloudCLI's chat socket, which alone starts runs and answers prompts."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable
from datetime import datetime
from typing import Any

import aiohttp
from msgspec import Raw, Struct

from plugin_server.errors import Refusal
from plugin_server.host.client import HostClient
from plugin_server.records.rows import NOTHING, decode

ANSWER_WITHIN = 30  # seconds; a rescan can keep the host busy
NO_REPLAY = 2**31
DEFAULT_PROMPT_TIMEOUT = 55


class Pending(Struct, rename="camel"):
    """A prompt that the host holds open."""

    request_id: str
    tool_name: str
    received_at: datetime
    input: Raw = NOTHING


class Frame(Struct, rename="camel"):
    kind: str = ""
    session_id: str | None = None
    request_id: str | None = None
    is_processing: bool = False
    pending_permissions: list[Pending] = []
    code: str | None = None
    error: str | None = None
    role: str | None = None
    content: Raw = NOTHING


class Chat:
    """One conversation with the host at a time. A subscription cannot be ended, except by closing."""

    def __init__(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        self._socket = socket

    async def next(self) -> Frame:
        while (message := await self._socket.receive()).type == aiohttp.WSMsgType.TEXT:
            if frame := decode(message.data.encode(), Frame):
                return frame
        raise Refusal("CloudCLI closed the connection.")

    async def _send(self, kind: str, **fields: Any) -> None:
        try:
            await self._socket.send_json({"type": kind, **fields})
        except ConnectionError as error:
            raise Refusal("CloudCLI closed the connection.") from error

    async def look(self, host_id: str, meanwhile: Callable[[Frame], None] = lambda _: None) -> Frame:
        """A session's run and prompts. The host answers in order, so all that was sent before has been taken in."""
        await self._send("chat.subscribe", sessions=[{"sessionId": host_id, "lastSeq": NO_REPLAY}])
        try:
            async with asyncio.timeout(ANSWER_WITHIN):
                while (frame := await self.next()).kind != "chat_subscribed" or frame.session_id != host_id:
                    meanwhile(frame)
        except TimeoutError as error:
            raise Refusal("CloudCLI did not answer.") from error
        return frame

    async def send(self, host_id: str, text: str, options: dict[str, Any]) -> None:
        await self._send("chat.send", sessionId=host_id, content=text, options=options)

    async def refusal_of_send(self, host_id: str) -> Frame | None:
        heard: list[Frame] = []
        await self.look(host_id, heard.append)
        return next((frame for frame in heard if frame.kind == "protocol_error"), None)

    async def answer(self, host_id: str, request_id: str, decision: dict[str, Any]) -> bool:
        """Says whether it came in time. The host ignores a late answer without a word."""
        heard: list[Frame] = []
        await self._send("chat.permission-response", requestId=request_id, **decision)
        await self.look(host_id, heard.append)
        return not any(each.kind == "permission_cancelled" and each.request_id == request_id for each in heard)

    async def abort(self, host_id: str) -> None:
        await self._send("chat.abort", sessionId=host_id)


@contextlib.asynccontextmanager
async def open_chat(host: HostClient) -> AsyncIterator[Chat]:
    socket = await host.connect("/ws")
    try:
        yield Chat(socket)
    finally:
        await socket.close()


def prompt_timeout(pid: int) -> float:
    """The host can take this setting from a file of its own, but its Claude Code processes inherit the result."""
    import psutil

    with contextlib.suppress(psutil.Error, KeyError, ValueError):
        return int(psutil.Process(pid).environ()["CLAUDE_TOOL_APPROVAL_TIMEOUT_MS"]) / 1000 or DEFAULT_PROMPT_TIMEOUT
    return DEFAULT_PROMPT_TIMEOUT
