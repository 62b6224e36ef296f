"""Archives a session that was asked to wrap up, once nothing is left open."""

import contextlib
import time
from functools import partial

from plugin_server.board import news
from plugin_server.host.client import NotSignedIn
from plugin_server.steering.duty import Duty
from plugin_server.steering.listing import listing_of


class WrapUp(Duty):
    def concerns(self, session: str) -> bool:
        board = self.live.board
        verdict = board.verdicts.get(session)
        situation = (
            board.situation(session)
            if verdict and verdict.state == "ready" and not (verdict.earlier or verdict.archived)
            else None
        )
        if situation is None or not situation.is_wrapping_up or situation.messages:
            return False
        standing = board.standing(session)
        return standing.turn.name == "ended" and standing.git.is_current

    async def attend(self) -> None:
        for session in await self.live.call(lambda: list(filter(self.concerns, self.live.board.verdicts))):
            with contextlib.suppress(NotSignedIn):  # then only CloudCLI's own list still shows it
                host = self.login.client()
                await host.archive((await listing_of(self.live, host, session)).host_id)
            await self.live.call(partial(self._record, session))

    def _record(self, session: str) -> None:
        self.live.board.store.note(session, archived_at=time.time(), wrap_up_ended_at=time.time())
        news.tell(self.live.board.store, session, "Wrapped up and archived")
