"""What a page can put in the outbox, and do to what waits there."""

import time
from typing import Annotated, Any, Literal

from pydantic import Field

from plugin_server.board import outbox
from plugin_server.board.board import Board
from plugin_server.companion import files
from plugin_server.errors import Refusal
from plugin_server.loops import handover
from plugin_server.loops.runs import TAKEOVER_SKILL
from plugin_server.rules.outbox import wrap_up_text
from plugin_server.web.caller import Caller, Command, Text


class Hold(Command):
    """A message from CloudCLI's composer that would have stopped the session's agents, or that is for a loop."""

    do: Literal["hold"]
    id: str = Field(min_length=1, max_length=100)
    session: str
    text: Text
    options: dict[str, Any]

    async def run(self, caller: Caller) -> None:
        await caller.live.afresh(self.session, self._post)

    def _post(self, board: Board) -> None:
        loop = board.standing(self.session).situation.loop
        if loop and loop.custody == "loop" and self.text in ("/takeover", TAKEOVER_SKILL):
            handover.give_to_person(board, loop)  # which takes no run
        else:
            outbox.post(board, self.id, self.session, self.text, options=self.options)


class WrapUp(Command):
    do: Literal["wrap_up"]
    session: str
    undo: bool = False

    async def run(self, caller: Caller) -> None:
        await caller.live.afresh(self.session, self._call_off if self.undo else self._post)

    def _post(self, board: Board) -> None:
        text = wrap_up_text(board.recap(self.session).loose_ends, files.is_installed(board.places))
        outbox.post(board, f"wrap_up:{self.session}", self.session, text, kind="wrap_up")

    def _call_off(self, board: Board) -> None:
        board.store.note(self.session, wrap_up_ended_at=time.time())
        message = board.store.messages.get(f"wrap_up:{self.session}")
        if message and message.state == "sending":
            raise Refusal("The request is on its way to the session. Press again in a moment.")
        if message:
            board.store.messages.remove(message)


class ChangeMessage(Command):
    do: Literal["message"]
    id: str
    session: str
    change: Literal["edit", "cancel", "hurry", "send_again"]
    text: Annotated[Text, Field(min_length=1)] | None = None

    async def run(self, caller: Caller) -> None:
        await caller.live.afresh(self.session, self._apply)

    def _apply(self, board: Board) -> None:
        message = outbox.unsent(board, self.id)
        match self.change:
            case "cancel":
                board.store.messages.remove(message)
            case "hurry":
                outbox.change(board, self.id, at_once=True)
            case "send_again":
                outbox.send_again(board, self.id)
            case "edit" if self.text:
                outbox.change(board, self.id, text=self.text)
            case _:
                raise Refusal("A message needs some text.")
