"""What a page can ask about the board, and say about itself."""

from itertools import islice
from typing import Any, Literal

from msgspec.structs import replace
from pydantic import Field

from plugin_server.board.sidebar import Row
from plugin_server.records.markup import one_line
from plugin_server.web.caller import Caller, Command

SEEN_FOR = 60  # seconds after the person's last input


def _page_of(rows: list[Row], limit: int) -> dict[str, Any]:
    return {"rows": rows[:limit], "total": len(rows)}


class Heartbeat(Command):
    """Answered by the board's own thread, so that a stuck board is as silent as a dead socket."""

    do: Literal["heartbeat"]
    missing_anchors: list[str] = Field(default=[], max_length=50)

    async def run(self, caller: Caller) -> None:
        await caller.live.call(lambda: setattr(caller.viewer, "missing_anchors", self.missing_anchors))


class Watch(Command):
    do: Literal["watch"]
    host_id: str
    idle: float = Field(ge=0)  # seconds since the person's last input

    async def run(self, caller: Caller) -> None:
        await caller.live.call(lambda: caller.live.watch(caller.viewer, self.host_id, SEEN_FOR - self.idle))


class Show(Command):
    do: Literal["show"]
    host_id: str = Field(max_length=200)

    async def run(self, caller: Caller) -> None:
        def show() -> None:
            caller.live.pages.show(caller.viewer, self.host_id)
            caller.live.board.checkouts.look_again(caller.live.pages.shown())

        await caller.live.call(show)


class ListShelf(Command):
    do: Literal["shelf"]
    shelf: Literal["earlier", "archived"]
    group: str | None
    limit: int = Field(ge=1)

    async def run(self, caller: Caller) -> dict[str, Any]:
        return _page_of(
            await caller.live.call(lambda: caller.live.pages.sidebar.shelf(self.shelf, self.group)), self.limit
        )


class Search(Command):
    do: Literal["search"]
    query: str = Field(min_length=1, max_length=200)
    limit: int = Field(ge=1, le=10**6)

    async def run(self, caller: Caller) -> dict[str, Any]:
        def enough() -> list[Row]:  # one past the limit shows that there are more
            return list(islice(caller.live.pages.sidebar.search(self.query), self.limit + 1))

        return _page_of(await caller.live.call(enough), self.limit)


class SearchConversations(Command):
    do: Literal["search_conversations"]
    query: str = Field(min_length=2, max_length=200)

    async def run(self, caller: Caller) -> dict[str, Any]:
        passages = await caller.host.search(self.query)
        rows = await caller.live.call(lambda: caller.live.pages.sidebar.by_host_id(passages))
        return _page_of([replace(row, passage=one_line(passages[row.host_id or ""])) for row in rows], len(rows))


class ListUnfiled(Command):
    do: Literal["unfiled"]
    query: str = Field(max_length=200)
    limit: int = Field(ge=1)

    async def run(self, caller: Caller) -> dict[str, Any]:
        rows = await caller.live.call(lambda: caller.live.pages.sidebar.unfiled(self.query))
        return _page_of(rows, self.limit) | {"ids": [row.id for row in rows]}


class GroupRepo(Command):
    do: Literal["group"]
    repo: str = Field(max_length=4096)
    group: str | None = Field(min_length=1, max_length=40)

    async def run(self, caller: Caller) -> None:
        def regroup() -> None:
            caller.live.board.store.group(self.repo, self.group and one_line(self.group))
            caller.live.touch(regroup=True)

        await caller.live.call(regroup)
