"""The token with which the server acts while no page is open."""

import asyncio
import contextlib
from collections.abc import Callable

import aiohttp

from plugin_server.errors import Refusal
from plugin_server.host.client import HostClient, NotSignedIn
from plugin_server.places import Places, replace_file

LAPSED = "Cockpit's sign-in to CloudCLI has lapsed, so nothing is sent. Open CloudCLI to renew it."
RENEW_EVERY = 6 * 3600  # seconds; a token lasts a week


class Login:
    def __init__(self, places: Places, http: aiohttp.ClientSession, url: str, tell: Callable[[str], None]) -> None:
        self._tell = tell
        self._path, self._http, self._url = places.token, http, url
        self._token = ""
        self._has_lapsed = True  # until it is renewed, any page's token is better
        self._offered = asyncio.Event()
        self.listeners: list[Callable[[], None]] = []
        with contextlib.suppress(OSError, ValueError):
            self._token = self._path.read_text().strip()

    def client(self) -> HostClient:
        if not self._token:
            raise NotSignedIn("Open CloudCLI and sign in, so that Cockpit can act for you.")
        return HostClient(self._http, self._url, self._token, on_rejection=self._lapse)

    def _lapse(self) -> None:
        self._has_lapsed = True
        self._tell(LAPSED)

    def offer(self, token: str) -> None:
        """One that the host has just accepted from a page."""
        if self._has_lapsed:
            self._token, self._has_lapsed = token, False
            self._tell("")
            self._offered.set()
            for listener in self.listeners:
                listener()

    async def keep_fresh(self) -> None:
        while True:
            self._offered.clear()
            with contextlib.suppress(Refusal, OSError):
                self._token, self._has_lapsed = await self.client().renew_token(), False
                await asyncio.to_thread(replace_file, self._path, self._token.encode())
            with contextlib.suppress(TimeoutError):
                await asyncio.wait_for(self._offered.wait(), RENEW_EVERY)
