"""Tells CloudCLI the names that sessions were given in Cockpit."""

from functools import partial

from plugin_server.host.client import HostClient
from plugin_server.rules import names
from plugin_server.steering.duty import Duty


class Namer(Duty):
    def concerns(self, session: str) -> bool:
        board = self.live.board
        name, listing, verdict = (
            board.store.notes(session).name,
            board.listings.get(session),
            board.verdicts.get(session),
        )
        if not name or listing is None or listing.name == name:
            return False
        return verdict is not None and (verdict.topic, verdict.title) == names.split(name)

    async def attend(self) -> None:
        for session in await self.live.call(lambda: list(filter(self.concerns, self.live.board.verdicts))):
            await self.tell_host(self.login.client(), session)

    async def tell_host(self, host: HostClient, session: str) -> None:
        if due := await self.live.call(partial(self._begin, session)):
            await host.rename(*due)
            await self.live.call(partial(self._record, session, due[1]))

    def _begin(self, session: str) -> tuple[str, str] | None:
        board = self.live.board
        if not self.concerns(session):
            return None
        board.names_told[session] = name = board.store.notes(session).name
        return board.listings[session].host_id, name

    def _record(self, session: str, name: str) -> None:
        self.live.board.store.note(session, name_over_listing=name)
