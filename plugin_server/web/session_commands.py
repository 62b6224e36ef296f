"""What a page can do to a session."""

import asyncio
import os
import time
from typing import Annotated, Literal

from pydantic import Field

from plugin_server.desk.loops import archive as archive_loop
from plugin_server.dispatch import worktrees
from plugin_server.errors import Refusal
from plugin_server.loops import handover
from plugin_server.rules import names
from plugin_server.rules.standing import standing_of
from plugin_server.web.caller import Caller, Command


class Locate(Command):
    do: Literal["locate"]
    session: str

    async def run(self, caller: Caller) -> str:
        return (await caller.listing(self.session)).host_id


class Archive(Command):
    do: Literal["archive"]
    session: str

    async def run(self, caller: Caller) -> None:
        listing, loop = await caller.listing(self.session), (await caller.situation(self.session)).loop
        if loop and loop.has_the_session:
            await caller.live.call(lambda: archive_loop(caller.live.board, loop))
        await caller.host.archive(listing.host_id)
        await caller.note(self.session, archived_at=time.time(), wrap_up_ended_at=time.time())


class Restore(Command):
    do: Literal["restore"]
    session: str

    async def run(self, caller: Caller) -> None:
        listing = await caller.listing(self.session)
        if listing.archived_project:
            await caller.host.restore_project(listing.archived_project)
        situation = await caller.situation(self.session)
        if (tree := situation.origin and situation.origin.worktree) and not await asyncio.to_thread(
            os.path.exists, tree.path
        ):
            await asyncio.to_thread(worktrees.create, tree)
        if (loop := situation.loop) and loop.custody == "archived":
            await caller.live.call(lambda: handover.give_to_loop(caller.live.board, loop))
        await caller.host.restore(listing.host_id)
        await caller.note(self.session, archived_at=0)


class Delete(Command):
    do: Literal["delete"]
    session: str

    async def run(self, caller: Caller) -> None:
        listing = await caller.listing(self.session)
        situation = await caller.situation(self.session)
        # Its process would write the transcript again, without its beginning.
        if situation.in_terminal:
            raise Refusal("This session is open in a terminal. Exit there first.")
        if not await caller.live.call(lambda: standing_of(situation).at_rest):
            raise Refusal("This session is still running. Stop it first.")
        await caller.live.call(lambda: caller.live.board.store.forget(self.session))  # first, so that no loop runs on
        await caller.host.delete(listing.host_id)


class Fork(Command):
    do: Literal["fork"]
    session: str

    async def run(self, caller: Caller) -> str:
        topic, title = names.split(names.name_of(await caller.situation(self.session)))
        name = names.join(topic, f"{title[:200]} (fork)")
        return await caller.host.fork((await caller.listing(self.session)).host_id, name)


class Dismiss(Command):
    """By key, so that only what the person was looking at is dismissed."""

    do: Literal["dismiss"]
    session: str
    keys: list[Annotated[str, Field(min_length=1, max_length=200)]] = Field(max_length=2000)
    undo: bool = False

    async def run(self, caller: Caller) -> None:
        await caller.situation(self.session)

        await caller.live.call(lambda: caller.live.board.store.set_dismissed(self.session, self.keys, not self.undo))
