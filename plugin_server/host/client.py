"""CloudCLI's HTTP API, called with a person's token."""

import asyncio
import json
from collections.abc import Callable
from typing import Any
from urllib.parse import quote

import aiohttp
import msgspec

from plugin_server.errors import Refusal, cause_of

_SESSIONS = "/api/providers/sessions"
_TIMEOUT = aiohttp.ClientTimeout(total=60)  # a rescan of thousands of sessions takes seconds


class NotSignedIn(Refusal):
    pass


class HostClient:
    def __init__(
        self, http: aiohttp.ClientSession, url: str, token: str, on_rejection: Callable[[], None] = lambda: None
    ) -> None:
        self._http, self._url, self._on_rejection = http, url, on_rejection
        self.token = token

    async def _fetch(self, method: str, path: str, body: object = None, **query: str) -> str:
        headers = {"Authorization": f"Bearer {self.token}"}
        try:
            async with self._http.request(
                method,
                self._url + path,
                json=body,
                params=query,
                headers=headers,
                timeout=_TIMEOUT,
                allow_redirects=False,
            ) as response:
                text = await response.text()
        except (aiohttp.ClientError, TimeoutError) as error:
            raise Refusal(f"CloudCLI did not answer: {cause_of(error)}") from error
        if response.status in (401, 403):
            raise self._rejected()
        if response.status >= 300:
            raise Refusal(f"CloudCLI refused: {_error_text(text) or response.reason}")
        return text

    def _rejected(self) -> NotSignedIn:
        self._on_rejection()
        return NotSignedIn("Your CloudCLI sign-in is not valid. Sign in again.")

    async def connect(self, path: str) -> aiohttp.ClientWebSocketResponse:
        headers, closing = {"Authorization": f"Bearer {self.token}"}, aiohttp.ClientWSTimeout(ws_close=0.5)
        try:
            async with asyncio.timeout(_TIMEOUT.total):
                return await self._http.ws_connect(self._url + path, headers=headers, timeout=closing, max_msg_size=0)
        except (aiohttp.ClientError, TimeoutError) as error:
            if isinstance(error, aiohttp.WSServerHandshakeError) and error.status in (401, 403):
                raise self._rejected() from None
            raise Refusal(f"CloudCLI did not answer: {cause_of(error)}") from None

    async def _call(self, method: str, path: str, body: object = None, **query: str) -> Any:
        try:
            answer = json.loads(await self._fetch(method, path, body, **query))
        except ValueError as error:
            raise Refusal(f"CloudCLI's answer to {path} is not JSON.") from error
        return answer.get("data", answer) if isinstance(answer, dict) else answer

    async def check_token(self) -> None:
        await self._call("GET", "/api/auth/user")

    async def renew_token(self) -> str:
        return str((await self._call("POST", "/api/auth/refresh"))["token"])

    async def tool_lists(self) -> tuple[list[str], list[str]]:
        """What the person allows and denies in CloudCLI's settings. It forgets both unless a message carries them."""
        try:
            chosen = (await self._call("GET", "/api/user/preferences"))["preferences"].get("claudePermissions") or {}
            lists = [chosen.get("allowedTools") or [], chosen.get("disallowedTools") or []]
            return msgspec.convert(lists, tuple[list[str], list[str]])
        except (KeyError, TypeError, AttributeError, msgspec.ValidationError) as error:
            raise Refusal("Your allowed and denied tools cannot be read from CloudCLI's settings.") from error

    async def pushed_events(self) -> set[str]:
        """The kinds of event for which the host sends a push of its own."""
        chosen = (await self._call("GET", "/api/settings/notification-preferences")).get("preferences", {})
        return {name for name, is_on in chosen.get("events", {}).items() if is_on and chosen["channels"].get("webPush")}

    def link_to(self, host_id: str) -> str:
        return f"{self._url}/session/{quote(host_id, safe='')}"

    async def unqueue(self, host_id: str, content: str) -> None:
        """Take this message out of the host's queue, and leave the draft that is stored with it."""
        for draft in (await self._call("GET", "/api/user/drafts"))["drafts"]:
            if draft["scope"] == host_id and (draft["queuedMessage"] or {}).get("content") == content:
                await self._call("PUT", "/api/user/drafts", draft | {"queuedMessage": None})

    async def create_session(self, folder: str, name: str) -> str:
        wanted = {"provider": "claude", "projectPath": folder, "initialMessage": name}
        return str((await self._call("POST", _SESSIONS, wanted))["sessionId"])

    async def delete_project(self, project_id: str) -> None:
        await self._call("DELETE", f"/api/projects/{quote(project_id, safe='')}", force="true")

    async def rescan(self) -> None:
        """Left alone, the host finds a new transcript within 6 s."""
        await self._fetch("GET", "/api/projects")

    async def rename(self, host_id: str, name: str) -> None:
        await self._call("PUT", _session(host_id), {"summary": name})

    async def archive(self, host_id: str) -> None:
        await self._call("DELETE", _session(host_id))

    async def restore(self, host_id: str) -> None:
        await self._call("POST", f"{_session(host_id)}/restore")

    async def restore_project(self, project_id: str) -> None:
        await self._call("POST", f"/api/projects/{quote(project_id, safe='')}/restore")

    async def delete(self, host_id: str) -> None:
        await self._call("DELETE", _session(host_id), force="true")

    async def fork(self, host_id: str, name: str) -> str:
        return str((await self._call("POST", f"{_session(host_id)}/fork", {"title": name}))["sessionId"])

    async def search(self, query: str) -> dict[str, str]:
        """Sessions whose conversation has these words: the host's id, and a passage."""
        found: dict[str, str] = {}
        for line in (await self._fetch("GET", "/api/providers/search/sessions", q=query, limit="200")).split("\n"):
            if line == "event: error":
                raise Refusal("CloudCLI's search failed.")
            if line.startswith("data: ") and (project := json.loads(line[6:]).get("projectResult")):
                found |= {each["sessionId"]: each["matches"][0]["snippet"] for each in project["sessions"]}
        return found


def _session(host_id: str) -> str:
    return f"{_SESSIONS}/{quote(host_id, safe='')}"


def _error_text(body: str) -> str:
    try:
        error = json.loads(body)["error"]
        return str(error["message"] if isinstance(error, dict) else error)
    except (ValueError, KeyError, TypeError):
        return ""
