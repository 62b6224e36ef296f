"""What a page's command can reach."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from plugin_server.board.live import Live
from plugin_server.board.pages import Viewer
from plugin_server.host.client import HostClient
from plugin_server.rules.situation import Listing, Situation
from plugin_server.steering.duties import Steering
from plugin_server.steering.listing import listing_of

TEXT_LIMIT = 200_000
Text = Annotated[str, Field(max_length=TEXT_LIMIT)]


@dataclass(frozen=True)
class Caller:
    live: Live
    host: HostClient
    viewer: Viewer
    steering: Steering

    async def situation(self, session: str) -> Situation:
        return await self.live.call(lambda: self.live.board.standing(session).situation)

    async def listing(self, session: str) -> Listing:
        return await listing_of(self.live, self.host, session, indexed=True)

    async def note(self, session: str, **changes: float | str) -> None:
        def write() -> None:
            self.live.read_listings()
            self.live.board.store.note(session, **changes)

        await self.live.call(write)


class Command(BaseModel):
    # Each schema is built on its first use; all of them would take 10 MB.
    model_config = ConfigDict(defer_build=True, alias_generator=to_camel, extra="forbid", str_strip_whitespace=True)

    async def run(self, caller: Caller) -> Any:
        raise NotImplementedError
