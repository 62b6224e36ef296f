"""CloudCLI sends its queued message as soon as the turn ends, which kills the turn's agents. Take it over first."""

import zlib
from typing import Any

from msgspec import Struct

from plugin_server.board import outbox
from plugin_server.records.rows import decode
from plugin_server.rules.outbox import stopped_by_a_message
from plugin_server.steering.duty import Duty


class _Queued(Struct):
    content: str = ""
    options: dict[str, Any] = {}
    attachments: list[Any] = []


class HostQueue(Duty):
    def concerns(self, session: str) -> bool:
        board = self.live.board
        listing = board.listings.get(session)
        if not (listing and listing.queued and session in board.verdicts):
            return False
        standing = board.standing(session)
        # It would also give a loop or a task the browser's permissions instead of its own.
        return bool(stopped_by_a_message(standing) or standing.situation.is_loop or standing.situation.origin)

    def _take(self) -> list[tuple[str, str]]:
        """Into the outbox before it leaves the host. If the host then sends it too, the outbox sees it arrive."""
        board, taken = self.live.board, []
        for session in filter(self.concerns, [each for each, listing in board.listings.items() if listing.queued]):
            listing = board.listings[session]
            if queued := decode(listing.queued.encode(), _Queued):
                message_id = f"queue:{session}:{zlib.crc32(listing.queued.encode())}"
                outbox.post(
                    board,
                    message_id,
                    session,
                    queued.content,
                    options=queued.options | {"attachments": queued.attachments},
                )
                taken.append((listing.host_id, queued.content))
        return taken

    async def attend(self) -> None:
        for host_id, content in await self.live.call(self._take):
            await self.login.client().unqueue(host_id, content)
