"""Work that a change of the board calls for, and that must wait on CloudCLI."""

import asyncio
import contextlib
import logging
import sqlite3

from plugin_server.board.live import Live
from plugin_server.errors import Refusal
from plugin_server.host.database import read_project_id
from plugin_server.host.login import Login

RETRY_AFTER = 5  # seconds

log = logging.getLogger(__name__)


class Duty:
    """It keeps no list of its own: each round looks at the board afresh, so a restart loses nothing."""

    def __init__(self, live: Live, login: Login) -> None:
        self.live, self.login = live, login
        self.woken = asyncio.Event()
        self._loop = asyncio.get_running_loop()
        live.listeners.append(self._notice)
        login.listeners.append(self.woken.set)

    def concerns(self, session: str) -> bool:
        """Called on the board's thread for each session that was judged."""
        raise NotImplementedError

    async def attend(self) -> float | None:
        """One round. Gives the seconds until the next, if that should come even without a change."""
        raise NotImplementedError

    async def forget_project(self, folder: str) -> None:
        """CloudCLI lists the folder of each session as a project, until it is told otherwise."""
        with contextlib.suppress(sqlite3.Error):
            if project := await asyncio.to_thread(read_project_id, self.live.board.database, folder):
                await self.login.client().delete_project(project)

    def _notice(self, sessions: set[str]) -> None:
        if any(map(self.concerns, sessions)):
            self._loop.call_soon_threadsafe(self.woken.set)

    async def run(self) -> None:
        while True:
            self.woken.clear()
            try:
                pause = await self.attend()
            except Exception as error:
                if not isinstance(error, Refusal):
                    log.exception("%s failed", type(self).__name__)
                pause = RETRY_AFTER
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self.woken.wait(), pause)
