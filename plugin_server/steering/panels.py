"""Polls the forges and the pagers: often while a page looks at them, and slowly otherwise."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Awaitable, Callable

import aiohttp

from plugin_server.board.live import Live
from plugin_server.forges.reader import Forges, Wanted
from plugin_server.oncall.reader import Pagers

LOOKED_AT_FOR = 45  # seconds after a page last asked
UNWATCHED = 600

log = logging.getLogger(__name__)


class Poller:
    def __init__(self, read: Callable[[], Awaitable[None]], every: float) -> None:
        self._read, self.every = read, every
        self._looked_at = self._read_at = 0.0
        self._woken = asyncio.Event()
        self.has_begun = False

    def look(self) -> None:
        self._looked_at = time.time()
        self._woken.set()

    def hurry(self) -> None:
        self._read_at = 0
        self._woken.set()

    async def run(self) -> None:
        while True:
            self._woken.clear()
            pause = self.every if time.time() < self._looked_at + LOOKED_AT_FOR else UNWATCHED
            if 0 <= (since := time.time() - self._read_at) < pause:
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(self._woken.wait(), pause - since)
                continue
            self._read_at = time.time()
            try:
                await self._read()
            except Exception:
                log.exception("A panel's source could not be read")
            self.has_begun = True


class Panels:
    def __init__(self, live: Live, http: aiohttp.ClientSession) -> None:
        self._live, self._loop = live, asyncio.get_running_loop()
        self.forges, self.pagers = Forges(live.places, http), Pagers(http)
        self.forge_poller, self.pager_poller = Poller(self.read_forges, 60), Poller(self.read_pagers, 20)
        self._pushes: dict[str, object] = {}
        live.listeners.append(self._notice)
        live.settings.listeners.append(self._hurry)

    def _hurry(self) -> None:
        for poller in (self.forge_poller, self.pager_poller):
            self._loop.call_soon_threadsafe(poller.hurry)

    def _notice(self, sessions: set[str]) -> None:
        """A push or a new pull request changes what the forge would say."""
        board = self._live.board
        for session in (each for each in sessions if board.has_live_process(each) and each in board.library.sessions):
            made = board.library.sessions[session].transcript.made
            latest = made.push, [(pr.number, pr.state) for pr in made.prs.values()]
            if self._pushes.get(session, (None, [])) != latest:
                self._pushes[session] = latest
                self._loop.call_soon_threadsafe(self.forge_poller.hurry)

    def _wanted(self) -> Wanted:
        board = self._live.board
        self.forges.known = {pull.url: pull for pull in board.pulls.all}
        current = [each for each in board.verdicts.values() if not each.earlier and not each.archived]
        records = [board.library.sessions[each.id] for each in current if each.id in board.library.sessions]
        urls = {pr.url for each in records for made in each.all_made() for pr in made.prs.values()}
        return Wanted(board.project_folders(), urls, {each.repo for each in current})

    async def read_forges(self) -> None:
        await self._live.loaded()
        await self.forges.refresh(self._live.settings.current, await self._live.call(self._wanted), self._tell)
        self._tell()

    async def read_pagers(self) -> None:
        await self.pagers.refresh(self._live.settings.current.oncall, self._tell_pages)
        self._tell_pages()

    def _tell(self) -> None:
        states, forges = self.forges.readings.states, self.forges
        # What an earlier run learnt stands until its forge has answered.
        pulls = [
            *forges.pulls(),
            *(e for e in forges.known.values() if e.forge in states and states[e.forge].at is None),
        ]
        deployments = forges.deployments()
        self._live.submit(lambda: self._live.take_pulls(pulls, deployments))
        self._tell_pages()

    def _tell_pages(self) -> None:
        self._live.submit(lambda: self._live.pages.announce_panels())
