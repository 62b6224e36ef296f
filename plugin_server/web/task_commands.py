"""What a page can do about tasks, loops and alerts."""

import asyncio
import time
from typing import Annotated, Any, Literal

from pydantic import Field

from plugin_server.board import outbox
from plugin_server.board.board import Board
from plugin_server.desk.requests import answer
from plugin_server.dispatch import worktrees
from plugin_server.errors import Refusal, cause_of
from plugin_server.host import injection, location
from plugin_server.rules.entries import NO_SESSION, Device, Worktree
from plugin_server.rules.outbox import spinoff_text
from plugin_server.steering.alerts import public_key
from plugin_server.steering.dispatcher import Started, Task
from plugin_server.web.caller import Caller, Command

MOST_DEVICES = 20


class NewTask(Command):
    do: Literal["dispatch"]
    title: str = Field(max_length=500)
    brief: str = Field(max_length=100_000)
    repo: str

    async def run(self, caller: Caller) -> Started:
        return await caller.steering.dispatcher.dispatch(Task(self.title, self.brief, self.repo))


class RunSkill(Command):
    """What the person would have typed."""

    do: Literal["skill"]
    session: str
    loose_end: str | None = None  # its key, to spin it off; otherwise the session is to become a loop

    async def run(self, caller: Caller) -> None:
        await caller.live.afresh(self.session, self._post)

    def _post(self, board: Board) -> None:
        texts = {each.key: spinoff_text(each.text) for each in board.recap(self.session).loose_ends}
        text = texts.get(self.loose_end) if self.loose_end else "/cockpit:to-loop"
        if text is None:
            raise Refusal("That loose end has been closed in the meantime.")
        outbox.post(board, f"skill:{self.session}:{self.loose_end}", self.session, text)


class RemoveWorktree(Command):
    """With `ask`, only says whether that would lose nothing."""

    do: Literal["worktree"]
    session: str
    ask: bool

    async def run(self, caller: Caller) -> Worktree | None:
        tree = await caller.live.afresh(self.session, self._unused)
        if self.ask:
            is_spare: bool = tree is not None and await asyncio.to_thread(worktrees.loses_nothing, tree)
            return tree if is_spare else None
        if tree is None:
            raise Refusal("Something is still running in the worktree, so it stays.")
        await asyncio.to_thread(worktrees.remove, tree)
        return tree

    def _unused(self, board: Board) -> Worktree | None:
        standing = board.standing(self.session)
        tree = standing.situation.origin and standing.situation.origin.worktree
        if not tree or not standing.at_rest or standing.jobs.awaited():
            return None
        others = (e for e in board.registry.processes.values() if e.alive and e.session_id != self.session)
        folders = [*(each.cwd for each in others), *(e.folder for e in board.store.loops.all() if e.has_the_session)]
        return None if any(f"{folder}/".startswith(f"{tree.path}/") for folder in folders) else tree


class AskDesk(Command):
    """A loop request, as `cockpit loop` sends it from a person's shell."""

    do: Literal["loop", "loop_create", "loop_edit"]
    fields: dict[str, Any]

    async def run(self, caller: Caller) -> Any:
        return await caller.live.call(lambda: answer(caller.live.board, self.fields | {"do": self.do, "agent": ""}))


class PrepareAlerts(Command):
    do: Literal["prepare_alerts"]

    async def run(self, caller: Caller) -> list[int]:
        def prepare() -> list[int]:
            injection.add_worker(location.known_hosts(caller.live.places)[-1].page)
            return public_key(caller.live.places)

        try:
            return await asyncio.to_thread(prepare)
        except OSError as error:
            raise Refusal(f"Alerts cannot be set up: {cause_of(error)}") from error


class SetAlerts(Command):
    """Without keys, this device gets no more."""

    do: Literal["alerts"]
    endpoint: str = Field(pattern=r"^(https://|http://127\.0\.0\.1[:/])\S+$", max_length=2000)
    keys: dict[Literal["p256dh", "auth"], Annotated[str, Field(pattern=r"^[\w=-]{16,100}$")]] | None = None
    has_hosts_push: bool = False

    async def run(self, caller: Caller) -> None:
        def record() -> None:
            devices = caller.live.board.store.devices
            known = devices.get(self.endpoint)
            if self.keys:
                keys = {str(name): value for name, value in self.keys.items()}
                at = known.at if known else time.time()
                devices.put(
                    Device(id=self.endpoint, session=NO_SESSION, at=at, keys=keys, has_hosts_push=self.has_hosts_push)
                )
            devices.remove(*devices.all()[:-MOST_DEVICES], *([known] if known and not self.keys else []))

        await caller.live.call(record)
