"""A throwaway conversation with no tools: one question of Ask, or one round of the review gate."""

import asyncio
import os
import shutil

from plugin_server.board.live import Live
from plugin_server.errors import Refusal
from plugin_server.host.chat import Chat, open_chat
from plugin_server.host.client import HostClient
from plugin_server.host.login import Login
from plugin_server.records.rows import texts_of
from plugin_server.steering.duty import Duty

ANSWER_WITHIN = 120  # seconds
EXIT_TAKES = 0.1
_NO_TOOLS = {"permissionMode": "default", "toolsSettings": {"allowedTools": [], "disallowedTools": ["*"]}}


class Asides(Duty):
    """Its duty is to remove each aside from CloudCLI and from the disk, also one left by a crash."""

    def __init__(self, live: Live, login: Login) -> None:
        super().__init__(live, login)
        self._folder = os.path.realpath(live.places.asides)
        self._open = 0
        self._sweeping = asyncio.Lock()

    def concerns(self, session: str) -> bool:
        listing = self.live.board.listings.get(session)
        return listing is not None and listing.folder == self._folder

    async def ask(self, host: HostClient, text: str, options: dict[str, str], within: float = ANSWER_WITHIN) -> str:
        async with self._sweeping:
            self._open += 1
        try:
            await asyncio.to_thread(os.makedirs, self._folder, exist_ok=True)
            host_id = await host.create_session(self._folder, "Aside")
            await host.archive(host_id)  # so that it is announced to no page
            async with open_chat(host) as chat:
                await chat.send(host_id, text, _NO_TOOLS | options)
                return await _reply(chat, host_id, within)
        finally:
            self._open -= 1
            self.woken.set()

    async def attend(self) -> float | None:
        async with self._sweeping:
            if self._open:
                return None
            if await self.live.call(self._has_process):  # it would write its transcript again
                return EXIT_TAKES
            await self.forget_project(self._folder)
            for folder in await self.live.call(self._transcript_folders):
                await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)
        return None

    def _has_process(self) -> bool:
        return any(each.alive and each.cwd == self._folder for each in self.live.board.registry.processes.values())

    def _transcript_folders(self) -> set[str]:
        own = (
            each.path
            for each in self.live.board.library.sessions.unpacked.values()
            if each.transcript.cwd == self._folder
        )
        return {folder for path in own if (folder := os.path.dirname(path)).endswith("cloudcli-cockpit-asides")}


async def _reply(chat: Chat, host_id: str, within: float) -> str:
    texts = []
    try:
        async with asyncio.timeout(within):
            while (frame := await chat.next()).kind != "complete":
                if frame.kind in ("error", "protocol_error"):
                    raise Refusal(f"The model failed: {frame.error or ''.join(texts_of(frame.content))}")
                if frame.kind == "text" and frame.role == "assistant":
                    texts += texts_of(frame.content)
    except TimeoutError as error:
        await chat.abort(host_id)
        raise Refusal(f"The model gave no answer in {within} s.") from error
    if not texts:
        raise Refusal("The model ended without an answer.")
    return "\n\n".join(texts)
