"""Sends the outbox's messages, each once, with no more reach than the session had."""

import asyncio
import sqlite3
import time
from typing import Any

from plugin_server.board import outbox
from plugin_server.errors import Refusal
from plugin_server.host.chat import Chat, open_chat
from plugin_server.host.client import HostClient
from plugin_server.host.database import read_model_choice
from plugin_server.rules.entries import Message
from plugin_server.rules.reach import options_for
from plugin_server.steering.duty import RETRY_AFTER, Duty
from plugin_server.steering.listing import is_homeless, listing_of

LOOK_EVERY = 1  # seconds, while a message waits on something that causes no event
ARRIVES_WITHIN = 3


class Courier(Duty):
    def concerns(self, session: str) -> bool:
        return any(message.is_under_way for message in self.live.board.store.messages.of(session))

    def _due(self) -> tuple[list[Message], bool]:
        board = self.live.board
        sessions = {message.session for message in board.store.messages.all() if message.is_under_way}
        return [
            message
            for each in sessions
            if not is_homeless(board, each) and (message := outbox.next_message(board, each))
        ], bool(sessions)

    async def attend(self) -> float | None:
        due, any_waits = await self.live.call(self._due)
        went_well = await asyncio.gather(*map(self._try, due))
        return LOOK_EVERY if due and all(went_well) else RETRY_AFTER if any_waits else None

    async def _try(self, message: Message) -> bool:
        try:
            host = self.login.client()
            host_id = (await listing_of(self.live, host, message.session)).host_id
            if message.state == "sending" and time.time() < message.sent_at + ARRIVES_WITHIN:
                return True
            options = await self._options(host, host_id, message) if message.state == "held" else {}
            async with open_chat(host) as chat:
                if (await chat.look(host_id)).is_processing:
                    return True
                if message.state == "held":
                    await self._send(chat, host_id, message, options)
                    return True
            await self.live.afresh(message.session, lambda b: outbox.give_up_waiting(b, message.id, message.session))
            await asyncio.sleep(LOOK_EVERY)  # that look wakes this duty again
        except Refusal as refusal:
            await self._change(message, cause=str(refusal))
            return False
        return True

    async def _send(self, chat: Chat, host_id: str, message: Message, options: dict[str, Any]) -> None:
        claimed = await self.live.afresh(
            message.session, lambda board: outbox.claim(board, message.id, message.session)
        )
        if claimed is None:
            return
        await chat.send(host_id, claimed.text, options)
        refusal = await chat.refusal_of_send(host_id)
        if refusal is None:
            await self._change(message, accepted=True)
        elif refusal.code == "RUN_IN_PROGRESS":
            await self._change(message, state="held")
        else:
            await self._change(message, state="failed", cause=f"CloudCLI refused: {refusal.error}")

    async def _change(self, message: Message, **changes: Any) -> None:
        await self.live.call(lambda: outbox.change(self.live.board, message.id, **changes))

    async def _options(self, host: HostClient, host_id: str, message: Message) -> dict[str, Any]:
        board = self.live.board
        situation = (await self.live.call(lambda: board.standing(message.session))).situation
        try:
            chosen = await asyncio.to_thread(read_model_choice, board.database, host_id)
        except sqlite3.Error as error:
            raise Refusal(f"Cannot read the session's model: {error}") from error
        return options_for(situation, message, chosen, *await host.tool_lists())
