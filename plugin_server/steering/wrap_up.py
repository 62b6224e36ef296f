"""Archives a session that was asked to wrap up, once nothing is left open."""

import time
from functools import partial

from plugin_server.board import news
from plugin_server.steering.duty import Duty
from plugin_server.steering.listing import listing_of


class WrapUp(Duty):
    def concerns(self, session: str) -> bool:
        board = self.live.board
        verdict = board.verdicts.get(session)
        if not board.store.notes(session).wrap_up_at or verdict is None or verdict.state != "ready":
            return False
        standing = board.standing(session)
        situation = standing.situation
        return (
            situation.is_wrapping_up and verdict.turn == "ended" and standing.git.is_current and not situation.messages
        )

    async def attend(self) -> None:
        for session in await self.live.call(lambda: list(filter(self.concerns, self.live.board.verdicts))):
            host = self.login.client()
            await host.archive((await listing_of(self.live, host, session)).host_id)
            await self.live.call(partial(self._record, session))

    def _record(self, session: str) -> None:
        self.live.board.store.note(session, archived_at=time.time(), wrap_up_at=0)
        news.tell(self.live.board.store, session, "Wrapped up and archived")
        self.live.touch([session])
