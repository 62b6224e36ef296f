"""The last thing that each source said, with its age and why it has said nothing since."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Generic, TypeVar

from msgspec import Struct

from plugin_server.errors import Refusal

T = TypeVar("T")


class SourceState(Struct):
    name: str
    ok: bool
    detail: str
    at: float | None  # of its data


class Readings(Generic[T]):
    def __init__(self) -> None:
        self.data: dict[str, T] = {}
        self.states: dict[str, SourceState] = {}
        self._asking = asyncio.Lock()

    async def refresh(
        self, readers: dict[str, Callable[[], Awaitable[T]]], told: Callable[[], None] = lambda: None
    ) -> None:
        """`told` is called as each answers, so that a slow source holds up no other."""

        async def read(name: str) -> None:
            try:
                self.data[name] = await readers[name]()
                self.states[name] = SourceState(name, True, "", time.time())
            except Refusal as refusal:
                self.states[name] = SourceState(name, False, str(refusal), self.states[name].at)
            told()

        async with self._asking:
            self.data = {name: data for name, data in self.data.items() if name in readers}
            self.states = {name: self.states.get(name) or SourceState(name, False, "Asking…", None) for name in readers}
            await asyncio.gather(*map(read, readers))

    def sources(self, stale_after: float = float("inf")) -> list[SourceState]:
        since = time.time() - stale_after
        return [
            SourceState(each.name, False, "Asking…", each.at) if each.ok and each.at and each.at < since else each
            for each in self.states.values()
        ]
