"""What a page can do to a session."""

import time
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from plugin_server.errors import Refusal
from plugin_server.rules import names
from plugin_server.rules.standing import standing_of
from plugin_server.web.caller import Caller, Command

NAME_LIMIT = 500  # the host's


def _topic(text: str) -> str:
    topic, title = names.split(f"[{text.removeprefix('[').removesuffix(']')}]")
    if topic is None or title != topic:  # a bracket inside it would leave a title over
        raise ValueError(f"use up to {names.TOPIC_LIMIT} characters, without brackets or #")
    return topic


async def _set_name(caller: Caller, session: str, topic: str | None, title: str) -> None:
    name = names.join(topic, title)
    if len(name.encode("utf-16-le")) > 2 * NAME_LIMIT:
        raise Refusal(f"A name, with its topic, can have {NAME_LIMIT} characters at most.")
    listing = await caller.listing(session)
    await caller.host.rename(listing.host_id, name)
    title_now = (await caller.situation(session)).records.transcript.custom_title
    await caller.note(session, name=name, name_over_title=title_now, name_over_listing=name)


class Locate(Command):
    do: Literal["locate"]
    session: str

    async def run(self, caller: Caller) -> str:
        return (await caller.listing(self.session)).host_id


class Rename(Command):
    """The topic stays, unless the new name has a bracket of its own."""

    do: Literal["rename"]
    session: str
    name: str = Field(min_length=1, max_length=NAME_LIMIT)

    async def run(self, caller: Caller) -> None:
        topic_before, _ = names.split(names.name_of(await caller.situation(self.session)))
        topic, title = names.split(self.name)
        await _set_name(caller, self.session, topic or topic_before, title)


class Move(Command):
    do: Literal["move"]
    session: str
    topic: Annotated[str, AfterValidator(_topic)] | None

    async def run(self, caller: Caller) -> None:
        _, title = names.split(names.name_of(await caller.situation(self.session)))
        await _set_name(caller, self.session, self.topic, title)


class Archive(Command):
    do: Literal["archive"]
    session: str

    async def run(self, caller: Caller) -> None:
        await caller.host.archive((await caller.listing(self.session)).host_id)
        await caller.note(self.session, archived_at=time.time(), wrap_up_at=0)


class Restore(Command):
    do: Literal["restore"]
    session: str

    async def run(self, caller: Caller) -> None:
        listing = await caller.listing(self.session)
        if listing.archived_project:
            await caller.host.restore_project(listing.archived_project)
        await caller.host.restore(listing.host_id)
        await caller.note(self.session, archived_at=0)


class Delete(Command):
    do: Literal["delete"]
    session: str

    async def run(self, caller: Caller) -> None:
        listing = await caller.listing(self.session)
        situation = await caller.situation(self.session)
        # Its process would write the transcript again, without its beginning.
        if any(process.in_terminal for process in situation.live):
            raise Refusal("This session is open in a terminal. Exit there first.")
        if not await caller.live.call(lambda: standing_of(situation).at_rest):
            raise Refusal("This session is still running. Stop it first.")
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

        def dismiss() -> None:
            caller.live.board.store.set_dismissed(self.session, self.keys, not self.undo)
            caller.live.touch([self.session])

        await caller.live.call(dismiss)
