"""What a page's command can reach."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from plugin_server.board.live import Live, Viewer
from plugin_server.errors import Refusal
from plugin_server.host.client import HostClient
from plugin_server.rules.situation import Listing, Situation

T = TypeVar("T")


@dataclass(frozen=True)
class Caller:
    live: Live
    host: HostClient
    viewer: Viewer

    async def on_board(self, work: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self.live.submit(work))

    async def situation(self, session: str) -> Situation:
        situation = await self.on_board(lambda: self.live.board.situation(session))
        if situation is None:
            raise Refusal("That session no longer exists.")
        return situation

    async def listing(self, session: str) -> Listing:
        """The host's entry for a session, after a rescan if it has not found the transcript yet."""
        listing = (await self.situation(session)).listing
        if listing is None or not listing.indexed:
            await self.host.rescan()
            await self.on_board(self.live.read_listings)
            listing = (await self.situation(session)).listing
        if listing is None:
            raise Refusal("CloudCLI has not listed this session. Its transcript may be unreadable.")
        return listing

    async def note(self, session: str, **changes: float | str) -> None:
        def write() -> None:
            self.live.read_listings()
            self.live.board.store.note(session, **changes)
            self.live.touch([session])

        await self.on_board(write)


class Command(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, extra="forbid", str_strip_whitespace=True)

    async def run(self, caller: Caller) -> Any:
        raise NotImplementedError
