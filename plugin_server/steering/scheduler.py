"""Keeps the loops going: their sessions, their schedules, their time limits and their handovers."""

import contextlib
import time

from msgspec.structs import replace

from plugin_server.board.board import Board
from plugin_server.errors import Refusal
from plugin_server.host.chat import open_chat
from plugin_server.loops import handover, runs
from plugin_server.rules.loop_entries import Loop
from plugin_server.steering.duty import RETRY_AFTER, Duty
from plugin_server.steering.listing import house, is_homeless

LONGEST_SLEEP = 30  # seconds; the clock can jump, and a day's budget can begin
WHILE_BUSY = 1
STOP_TAKES = 10


def review_loop(board: Board, session: str) -> None:
    """Before each verdict, so that a failed run is never drawn as a session's own error."""
    for loop in board.store.loops.of(session):
        if loop.has_the_session:
            with contextlib.suppress(Refusal):  # the store's failure is shown as a source
                runs.review(board, loop)


class Scheduler(Duty):
    def concerns(self, session: str) -> bool:
        return bool(self.live.board.store.loops.of(session)) or is_homeless(self.live.board, session)

    async def attend(self) -> float | None:
        await self.live.loaded()
        pause, homeless, overdue = await self.live.call(self._round)
        try:
            for session in homeless:
                await house(self.live, self.login.client(), session)
            for host_id in overdue:
                async with open_chat(self.login.client()) as chat:
                    await chat.abort(host_id)
                    await chat.look(host_id)
        except Refusal:
            return RETRY_AFTER
        return pause

    def _round(self) -> tuple[float | None, list[str], list[str]]:
        board, now = self.live.board, time.time()
        pauses, overdue = [], []
        for known in board.store.loops.all():
            if known.custody in ("proposed", "person", "archived"):
                continue
            if known.custody != "loop" or runs.is_busy(board, known):
                self.live.read_now(known.session)
                review_loop(board, known.session)
                pauses.append(float(WHILE_BUSY))
            loop, listing = board.store.loops.get(known.id) or known, board.listings.get(known.session)
            if loop.custody != "loop":
                handover.carry_on(board, loop)
            elif loop.is_on:
                runs.queue_if_due(board, loop, now)
                pauses.append(min(loop.next_at - now, LONGEST_SLEEP) if loop.next_at > now else LONGEST_SLEEP)
            if self._stop_if_overdue(loop, now) and listing:
                overdue.append(listing.host_id)
        waiting = {e.session for e in board.store.loops.all() if e.custody in ("arriving", "loop")}
        homeless = [each for each in waiting.union(board.store.messages.sessions()) if is_homeless(board, each)]
        return min(pauses, default=None), homeless, overdue

    def _stop_if_overdue(self, loop: Loop, now: float) -> bool:
        """First as the Stop button does; then, since that leaves background work, by ending its process."""
        board = self.live.board
        for run in board.store.runs.of(loop.session)[-1:]:
            if run.outcome == "running" and now > run.at + loop.limit:
                if not run.detail:
                    board.store.runs.put(replace(run, detail=runs.TOO_LONG, ended=now))
                    return True
                if now > run.ended + STOP_TAKES:
                    handover.end([each for each in board.standing(loop.session).situation.live if not each.in_terminal])
        return False
