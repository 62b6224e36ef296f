"""CloudCLI's HTTP API, called with a person's token."""

import json
from typing import Any
from urllib.parse import quote

import aiohttp

from plugin_server.errors import Refusal, cause_of

_SESSIONS = "/api/providers/sessions"
_TIMEOUT = aiohttp.ClientTimeout(total=60)  # a rescan of thousands of sessions takes seconds


class NotSignedIn(Refusal):
    pass


class HostClient:
    def __init__(self, http: aiohttp.ClientSession, url: str, token: str) -> None:
        self._http, self._url = http, url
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
            raise NotSignedIn("Your CloudCLI sign-in is not valid. Sign in again.")
        if response.status >= 300:
            raise Refusal(f"CloudCLI refused: {_error_text(text) or response.reason}")
        return text

    async def _call(self, method: str, path: str, body: object = None, **query: str) -> Any:
        try:
            answer = json.loads(await self._fetch(method, path, body, **query))
        except ValueError as error:
            raise Refusal(f"CloudCLI's answer to {path} is not JSON.") from error
        return answer.get("data", answer) if isinstance(answer, dict) else answer

    async def check_token(self) -> None:
        await self._call("GET", "/api/auth/user")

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
