"""What a page can do to names and topics."""

from collections.abc import Callable
from typing import Any, Literal

from pydantic import Field

from plugin_server.board.board import Board
from plugin_server.rules import names
from plugin_server.rules.entries import Refiling
from plugin_server.topics import filing
from plugin_server.web.caller import Caller, Command

TOLD_AT_ONCE = 5  # so that the host's header is right when the page looks; the rest follow


async def _refile(caller: Caller, work: Callable[[Board], Refiling]) -> dict[str, Any]:
    """A near miss is an answer and not an error, since the person can overrule it."""
    try:
        await caller.live.call(caller.live.finish_loading)
        refiling = await caller.live.call(lambda: work(caller.live.board))
    except filing.NearMiss as near_miss:
        return {"nearMiss": str(near_miss).partition(" Use that")[0]}
    for session in list(refiling.before)[:TOLD_AT_ONCE]:
        await caller.steering.namer.tell_host(caller.host, session)
    return {"undo": refiling.id, "moved": len(refiling.before)}


class ListTopics(Command):
    do: Literal["topics"]

    async def run(self, caller: Caller) -> list[str]:
        return await caller.live.call(lambda: list(filing.topics_of(caller.live.board)))


class Rename(Command):
    """The topic stays, unless the new name has a bracket of its own."""

    do: Literal["rename"]
    session: str
    name: str = Field(min_length=1, max_length=filing.NAME_LIMIT)

    async def run(self, caller: Caller) -> None:
        await caller.listing(self.session)
        topic, title = names.split(self.name)
        await caller.live.afresh(
            self.session, lambda b: filing.set_name(b, self.session, topic or filing.name_of(b, self.session)[0], title)
        )
        await caller.steering.namer.tell_host(caller.host, self.session)


class Move(Command):
    do: Literal["move"]
    sessions: list[str] = Field(min_length=1, max_length=10_000)
    topic: str | None
    force: bool = False

    async def run(self, caller: Caller) -> dict[str, Any]:
        def move(board: Board) -> Refiling:
            topic = None if self.topic is None else filing.checked_topic(board, self.topic, self.force)
            return filing.move(board, self.sessions, topic)

        return await _refile(caller, move)


class RenameTopic(Command):
    """To a topic that exists, this is a merge."""

    do: Literal["rename_topic"]
    old: str
    topic: str
    force: bool = False

    async def run(self, caller: Caller) -> dict[str, Any]:
        def rename(board: Board) -> Refiling:
            if self.topic in filing.topics_of(board):
                return filing.merge(board, self.old, self.topic)
            return filing.rename(board, self.old, self.topic, self.force)

        return await _refile(caller, rename)


class UndoRefiling(Command):
    do: Literal["undo_refiling"]
    id: str = Field(min_length=1)

    async def run(self, caller: Caller) -> None:
        await caller.live.call(lambda: filing.undo(caller.live.board, self.id))
