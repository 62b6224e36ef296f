"""One outside service. No error from here holds a secret, and no call is made while the service says to wait."""

import contextlib
import time
from collections.abc import Mapping
from typing import Any, TypeVar

import aiohttp
import msgspec
from yarl import URL

from plugin_server.errors import Refusal, cause_of
from plugin_server.records.markup import one_line
from plugin_server.records.rows import decode

LARGEST = 64 * 2**20
MOST_PAGES = 200
UNSTATED_WAIT = 60  # seconds
_TIMEOUT = aiohttp.ClientTimeout(total=30)

T = TypeVar("T")
Query = Mapping[str, Any]


class NotAllowed(Refusal):
    """The service works, and this one thing is not there for this token."""


class Service:
    def __init__(self, http: aiohttp.ClientSession, url: str, headers: dict[str, str], secret: str = "") -> None:
        given = URL(url)
        self._http, self._url, self._headers = http, str(given).rstrip("/"), headers
        self._secrets = [each for each in (secret, given.password) if each]
        self.address = str(given.with_user(None)).rstrip("/")
        self.limited_until = 0.0

    async def call(self, method: str, path: str, shape: type[T], query: Query | None = None, body: object = None) -> T:
        return (await self.exchange(method, path, shape, query, body))[0]

    async def exchange(
        self, method: str, path: str, shape: type[T], query: Query | None = None, body: object = None
    ) -> tuple[T, Mapping[str, str]]:
        self._obey_limit()
        try:
            # A redirect could carry the token elsewhere.
            options: dict[str, Any] = {"headers": self._headers, "timeout": _TIMEOUT, "allow_redirects": False}
            async with self._http.request(method, self._url + path, params=query, json=body, **options) as response:
                content = bytearray()
                async for part in response.content.iter_any():
                    content += part
                    if len(content) > LARGEST:
                        raise Refusal(f"{self.address} sent more than {LARGEST // 2**20} MB")
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            raise Refusal(f"{self.address} did not answer: {self.redacted(cause_of(error))}") from None
        self._check(response, bytes(content))
        try:
            return msgspec.json.decode(content or b"null", type=shape), response.headers
        except (msgspec.DecodeError, RecursionError) as error:
            raise Refusal(f"{self.address} sent something unexpected: {self.redacted(str(error))}") from None

    def _check(self, response: aiohttp.ClientResponse, content: bytes) -> None:
        status, headers = response.status, response.headers
        says_limit = "Retry-After" in headers or headers.get("X-RateLimit-Remaining") == "0"
        if status == 429 or (status == 403 and (says_limit or b"rate limit" in content.lower())):
            self.back_off(headers)
        if status >= 300:
            said = decode(content, dict[str, Any]) or {}
            cause = said.get("message") or said.get("error") or response.reason
            verb = "refused the token" if status == 401 else "refused"
            raise (NotAllowed if status in (403, 404) else Refusal)(
                f"{self.address} {verb} ({status}): {self.redacted(str(cause))}"
            )

    def back_off(self, headers: Mapping[str, str]) -> None:
        wait = UNSTATED_WAIT * 1.0
        with contextlib.suppress(ValueError):
            if stated := headers.get("Retry-After") or headers.get("RateLimit-Reset"):
                wait = float(stated)
            elif headers.get("X-RateLimit-Remaining") == "0":
                wait = float(headers.get("X-RateLimit-Reset", "")) - time.time()
        self.limited_until = time.time() + min(max(wait, 1), 86400)
        self._obey_limit()

    def _obey_limit(self) -> None:
        if time.time() < self.limited_until:
            until = time.strftime("%H:%M:%S", time.localtime(self.limited_until))
            raise Refusal(f"{self.address} is rate-limiting until {until}")

    def redacted(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "…")
        return one_line(text, 300)


def web_link(url: str | None) -> str:
    """Only what is safe to put in a link, without any sign-in that it carries."""
    with contextlib.suppress(ValueError):
        if (parsed := URL(url or "")).scheme in ("http", "https") and parsed.host:
            return str(parsed.with_user(None))
    return ""


def too_many_pages(service: Service) -> Refusal:
    return Refusal(f"{service.address} has more than {MOST_PAGES} pages of one list")
