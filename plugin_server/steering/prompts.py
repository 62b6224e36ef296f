"""The prompts that CloudCLI holds open. The records say that a session waits; only the host can take the answer."""

import asyncio
import contextlib
from collections import deque
from typing import Any

from plugin_server.board.inbox import HostPrompt, HostPrompts
from plugin_server.board.live import Live
from plugin_server.errors import Refusal
from plugin_server.host.chat import Chat, Pending, open_chat, prompt_timeout
from plugin_server.host.client import HostClient
from plugin_server.host.login import Login
from plugin_server.records.facts import Call, Mark
from plugin_server.records.rows import decode
from plugin_server.rules.prompts import kind_of
from plugin_server.steering.duty import Duty

# Seconds between looks after a change. The status file says "waiting" just before the host hears of the prompt.
PAUSES = (0.02, 0.05, 0.1, 0.3, 1)
# An answer given elsewhere to one of a background agent's prompts causes no event.
LATER_PAUSE = 5
TOO_LATE = "Too late: this prompt timed out or was answered elsewhere. Your answer was not used."


class Prompts(Duty):
    def __init__(self, live: Live, login: Login) -> None:
        super().__init__(live, login)
        self._answered: deque[str] = deque(maxlen=200)
        self._answering = asyncio.Lock()
        self._followed: set[str] = set()

    def concerns(self, session: str) -> bool:
        verdict = self.live.board.verdicts.get(session)
        return session in self._followed or (verdict is not None and verdict.turn == "waiting")

    def _waiting(self) -> dict[str, tuple[str, int]]:
        """Each session's id in the host and its process, unless it waits in a terminal."""
        board, found = self.live.board, {}
        for process in board.registry.processes.values():
            session, listing = process.session_id, board.listings.get(process.session_id)
            waits = session in board.verdicts and board.verdicts[session].turn == "waiting"
            if waits and process.alive and not process.in_terminal:
                found[session] = listing.host_id if listing else session, process.pid
        self._followed = set(found)
        return found

    async def attend(self) -> None:
        waiting = await self.live.call(self._waiting)
        if not waiting:
            return
        if self.live.board.host_lacks:  # where a second subscriber takes the stream from the page
            await self._publish(dict.fromkeys(waiting, HostPrompts(problem=self.live.board.host_lacks)))
            return
        try:
            async with open_chat(self.login.client()) as chat:
                await self._follow(chat, waiting)
        except Refusal as refusal:
            await self._publish(dict.fromkeys(waiting, HostPrompts(problem=str(refusal))))
            raise
        self.woken.set()

    async def _follow(self, chat: Chat, waiting: dict[str, tuple[str, int]]) -> None:
        """Until one of them goes on: its whole stream would then come to this socket."""
        timeouts: dict[int, float] = {}
        looks = 0
        while (latest := await self.live.call(self._waiting)).keys() >= waiting.keys():
            waiting, found = latest, {}
            for session, (host_id, pid) in waiting.items():
                if pid not in timeouts:
                    timeouts[pid] = await asyncio.to_thread(prompt_timeout, pid)
                pending = (await chat.look(host_id)).pending_permissions
                if pending or looks >= len(PAUSES) - 1:
                    found[session] = HostPrompts([_prompt(each, timeouts[pid]) for each in pending])
            await self._publish(found)
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self.woken.wait(), PAUSES[looks] if looks < len(PAUSES) else LATER_PAUSE)
            looks = 0 if self.woken.is_set() else looks + 1
            self.woken.clear()

    async def _publish(self, found: dict[str, HostPrompts]) -> None:
        def publish() -> None:
            known = self.live.pages.inbox.host_prompts
            changed = {session: prompts for session, prompts in found.items() if known.get(session) != prompts}
            known.update(changed)
            self.live.touch(changed)

        await self.live.call(publish)

    async def answer(
        self, host: HostClient, host_id: str, request_id: str, decision: dict[str, Any], answers: dict[str, str] | None
    ) -> None:
        async with self._answering, open_chat(host) as chat:
            if request_id in self._answered:
                raise Refusal("You have already answered this. The second answer was not used.")
            pending = (await chat.look(host_id)).pending_permissions
            prompt = next((each for each in pending if each.request_id == request_id), None)
            if prompt and answers is not None:
                decision = decision | {
                    "updatedInput": (decode(prompt.input, dict[str, Any]) or {}) | {"answers": answers}
                }
            in_time = prompt is not None and await chat.answer(host_id, request_id, decision)
            self.woken.set()
            if not in_time:
                raise Refusal(TOO_LATE)
            self._answered.append(request_id)


def _prompt(pending: Pending, timeout: float) -> HostPrompt:
    at = pending.received_at.timestamp()
    call = Call(pending.request_id, pending.tool_name, bytes(pending.input), Mark(0, pending.received_at.isoformat()))
    return HostPrompt(call, at + timeout if kind_of(call.tool) == "permission" else None)
