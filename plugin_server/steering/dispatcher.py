"""Starts a session on a brief, and tells of its end."""

import asyncio
import contextlib
import time
from collections.abc import Callable
from functools import partial
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from plugin_server.board import news, outbox
from plugin_server.board.live import Live
from plugin_server.dispatch import brief, worktrees
from plugin_server.dispatch.reach import inherited_from
from plugin_server.errors import Refusal
from plugin_server.host.client import HostClient
from plugin_server.host.login import Login
from plugin_server.records.markup import one_line
from plugin_server.rules.entries import MessageKind, Origin, Reach, Worktree
from plugin_server.rules.loose_ends import GIT_LOOSE_ENDS, LOOSE_ENDS
from plugin_server.rules.outbox import SPINOFF_SKILL, spinoff_text
from plugin_server.steering.duty import Duty
from plugin_server.topics import filing

ARRIVES_WITHIN = 60  # seconds


class Task(Struct):
    title: Annotated[str, Meta(max_length=500)]
    brief: Annotated[str, Meta(max_length=100_000)]
    repo: str
    agent: str = ""
    base: str | None = None
    branch: str | None = None


class Started(Struct):
    session: str
    host_id: str
    link: str
    title: str
    folder: str
    branch: str


class Dispatcher(Duty):
    def __init__(self, live: Live, login: Login) -> None:
        super().__init__(live, login)
        self._briefing = asyncio.Lock()

    async def dispatch(self, task: Task) -> Started:
        await self.live.call(lambda: self.live.board.require_current_host())
        title = brief.checked_title(task.title, bool(task.agent))
        text, host = brief.first_message(title, task.brief, bool(task.agent)), self.login.client()
        tree, start = await asyncio.to_thread(
            worktrees.plan, task.repo, task.branch or worktrees.branch_for(title), task.base
        )
        reach = Reach()
        if task.agent:
            reach = await self.live.afresh(
                task.agent, lambda b: inherited_from(b.standing(task.agent).situation, tree.repo)
            )
        await host.tool_lists()  # so that a host out of reach is known before anything is made
        await asyncio.to_thread(worktrees.create, tree, start)
        origin = Origin(id="", session="", at=time.time(), parent=task.agent, reach=reach, worktree=tree)
        try:
            started = await self.start(host, origin, tree.path, title, text, None, "brief" if task.agent else "message")
        except Refusal:
            await self.live.call(self.live.read_listings)
            if not await self.live.call(lambda: any(e.worktree == tree for e in self.live.board.store.origins.all())):
                await asyncio.to_thread(worktrees.take_back, tree)
                with contextlib.suppress(Refusal):
                    await self.forget_project(tree.path)
            raise
        await self.live.call(partial(self._clear_spun_off, task.agent))
        return started

    async def session_for(
        self, subject: str, prepare: Callable[[], tuple[str, Worktree | None]], title: str, text: str, topic: str | None
    ) -> str:
        """The host's id of the session that a panel started for this subject, after starting one if there is none."""

        def known() -> str | None:
            verdicts, origins = self.live.board.verdicts, self.live.board.store.origins.all()
            own = (e for e in origins if subject and e.subject == subject and e.session in verdicts)
            return next((each.id for each in own if not verdicts[each.session].archived), None)

        async with self._briefing:
            self.live.board.require_current_host()
            if host_id := await self.live.call(known):
                return host_id
            host, (folder, tree) = self.login.client(), await asyncio.to_thread(prepare)
            origin = Origin(id="", session="", at=time.time(), worktree=tree, subject=subject)
            return (await self.start(host, origin, folder, one_line(title, 60), text, topic, "brief")).host_id

    async def start(
        self, host: HostClient, origin: Origin, folder: str, title: str, text: str, topic: str | None, kind: MessageKind
    ) -> Started:
        """Returns once the transcript shows the text. If that surely never will, nothing is left of the session."""
        host_id = await host.create_session(folder, title)
        try:
            await self.live.call(
                partial(self._record, replace(origin, id=host_id, session=host_id), title, text, topic, kind)
            )
            session = await self._arrival(host_id)
        except Refusal:
            if await self.live.call(lambda: self.live.board.store.origins.get(host_id)) is None:
                with contextlib.suppress(Refusal):
                    await host.delete(host_id)
            raise
        return Started(
            session, host_id, host.link_to(host_id), title, folder, origin.worktree.branch if origin.worktree else ""
        )

    def _record(self, origin: Origin, title: str, text: str, topic: str | None, kind: MessageKind) -> None:
        board = self.live.board
        self.live.read_listings()
        with board.store.together():
            board.store.origins.put(origin)
            filing.set_name(board, origin.session, topic or filing.name_of(board, origin.parent)[0], title)
            outbox.post(board, f"brief:{origin.id}", origin.session, text, kind=kind)

    async def _arrival(self, host_id: str) -> str:
        def look() -> str | None:
            store = self.live.board.store
            message, origin = store.messages.get(f"brief:{host_id}"), store.origins.get(host_id)
            if (
                message
                and origin
                and message.state == "failed"
                and origin.session not in self.live.board.library.sessions
            ):
                store.messages.remove(message)
                store.origins.remove(origin)
                raise Refusal(f"The session did not start. {message.cause}.")
            return origin.session if origin and message is None else None

        deadline = time.monotonic() + ARRIVES_WITHIN
        while not (session := await self.live.call(look)):
            if time.monotonic() > deadline:
                raise Refusal(
                    "The brief has not arrived yet. It waits in the new session's outbox; do not send it again."
                )
            await asyncio.sleep(0.03)
        return session

    def _clear_spun_off(self, parent: str) -> None:
        board = self.live.board
        standing = board.standing(parent) if parent in board.verdicts else None
        for prompt in standing.situation.records.transcript.prompts[-1:] if standing else ():
            if standing and prompt.text.startswith(SPINOFF_SKILL):
                found = (each for rule in (*LOOSE_ENDS, *GIT_LOOSE_ENDS) for each in rule(standing))
                keys = [each.key for each in found if one_line(spinoff_text(each.text)) == one_line(prompt.text)]
                board.store.set_dismissed(parent, keys, True)

    def concerns(self, session: str) -> bool:
        board = self.live.board
        verdict = board.verdicts.get(session)
        if verdict is None or not any(not each.is_announced for each in board.store.origins.of(session)):
            return False
        has_begun = session in board.library.sessions and not board.store.messages.of(session)
        return has_begun and verdict.turn == "ended" and verdict.state in ("ready", "loose_ends")

    async def attend(self) -> None:
        await self.live.call(self._announce)

    def _announce(self) -> None:
        board = self.live.board
        for origin in (each for each in board.store.origins.all() if self.concerns(each.session)):
            recap = board.recap(origin.session)
            said = f". {recap.report.doing} {recap.report.stands}" if recap.report else ""
            with board.store.together():
                board.store.origins.put(replace(origin, is_announced=True))
                news.tell(board.store, origin.session, f"The task ended. {recap.stands}{said}")
