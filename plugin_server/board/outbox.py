"""The outbox's durable steps. Each runs on the board's thread, against records that were read just before."""

import contextlib
import time
from typing import Any

from msgspec.structs import replace

from plugin_server.board.board import Board
from plugin_server.errors import Refusal
from plugin_server.records.facts import Prompt
from plugin_server.records.turns import KEPT_PROMPTS
from plugin_server.rules import outbox as rules
from plugin_server.rules.entries import Message, Voiced
from plugin_server.rules.situation import Situation

MOST_PER_SESSION = 50


def post(board: Board, message_id: str, session: str, text: str, **details: Any) -> None:
    """Posting the same id again changes nothing, so that a caller who is unsure can repeat itself."""
    situation, known = board.standing(session).situation, board.store.messages.get(message_id)
    board.require_current_host()
    if situation.provider != "claude":
        raise Refusal("Cockpit can write only to Claude Code sessions.")
    if known and known.is_under_way:
        return
    if len(situation.messages) >= MOST_PER_SESSION:
        raise Refusal(f"{MOST_PER_SESSION} messages already wait for this session.")
    after = situation.records.transcript.asked.line
    board.store.messages.put(
        Message(id=message_id, session=session, at=time.time(), text=text, after_line=after, **details)
    )


def change(board: Board, message_id: str, **changes: Any) -> None:
    message = board.store.messages.get(message_id)
    if message and (changed := replace(message, **changes)) != message:
        board.store.messages.put(changed)


def unsent(board: Board, message_id: str) -> Message:
    message = board.store.messages.get(message_id)
    if message is None or message.state == "sending":
        raise Refusal("That message has already gone.")
    return message


def send_again(board: Board, message_id: str) -> None:
    message = unsent(board, message_id)
    after = board.standing(message.session).situation.records.transcript.asked.line
    # What a retry allowed was for the moment that has passed.
    allow = "" if message.state == "withdrawn" else message.allow
    change(board, message_id, state="held", cause="", at=time.time(), after_line=after, allow=allow)


def review(board: Board, session: str) -> None:
    """Take out what has arrived, and withdraw what the person has overtaken."""
    for message in board.store.messages.of(session):
        situation = board.situation(session)
        if situation is None:
            return
        transcript = situation.records.transcript
        message = board.store.messages.get(message.id) or message
        with contextlib.suppress(Refusal), board.store.together():  # the store's failure is shown as a source
            if message.state != "withdrawn" and (prompt := rules.arrival(message, transcript)):
                _confirm(board, situation, message, prompt)
            elif message.state == "held" and rules.is_overtaken(message, transcript):
                change(board, message.id, state="withdrawn", cause="You wrote to the session first")


def _confirm(board: Board, situation: Situation, message: Message, prompt: Prompt) -> None:
    before = [each for each in situation.records.transcript.prompts if each.mark.line < prompt.mark.line][-1:]
    if message.kind == "wrap_up" or (message.kind == "answer" and any(map(situation.wrapped_up_by, before))):
        board.store.note(message.session, wrap_up_at=prompt.mark.at)
    for other in situation.messages:
        # This arrival is no other message's, and overtakes none but those that were written before it.
        if other.id != message.id and (other.kind == "message" or message.kind != "message" or other.at > message.at):
            change(board, other.id, after_line=prompt.mark.line)
    if not message.is_the_persons:
        voiced, line = board.store.voiced, prompt.mark.line
        voiced.put(Voiced(id=f"{message.session}:{line}", session=message.session, at=prompt.mark.at, line=line))
        voiced.remove(*voiced.of(message.session)[:-KEPT_PROMPTS])
    ledger = board.store.declared
    for question in situation.declared:
        if question.key == message.id:
            ledger.remove(question)
        elif message.kind in ("answer", "run") and all(
            question.open_since >= e.mark.at for e in before
        ):  # it answers no other
            ledger.put(replace(question, open_since=max(question.open_since, prompt.mark.at)))
    board.store.messages.remove(message)
    board.deliveries[message.session] += 1


def next_message(board: Board, session: str) -> Message | None:
    """The one that is being sent, or else the first that nothing holds."""
    under_way = [each for each in board.store.messages.of(session) if each.is_under_way]
    if not under_way or session not in board.verdicts:
        return None
    if sending := next((each for each in under_way if each.state == "sending"), None):
        return sending
    first = min(under_way, key=lambda each: (not (each.at_once or each.past_budget), not each.is_the_persons))
    return None if rules.hold_of(board.standing(session), first) else first


def claim(board: Board, message_id: str, session: str) -> Message | None:
    """Record that it is about to go, if it still may."""
    review(board, session)
    message = next_message(board, session)
    if message is None or message.id != message_id or message.state != "held":
        return None
    change(
        board,
        message_id,
        state="sending",
        cause="",
        sent_at=time.time(),
        size_before=_size(board, session),
        accepted=False,
    )
    return message


def give_up_waiting(board: Board, message_id: str, session: str) -> None:
    """For a message that is being sent while CloudCLI runs nothing. It goes again only if it surely never went."""
    review(board, session)
    message = board.store.messages.get(message_id)
    if message is None or message.session != session:
        return
    # One that began for this message can have ended its turn with its rows still in a buffer.
    if any(each.status != "idle" or each.started >= message.sent_at for each in board.standing(session).situation.live):
        return
    if not message.accepted and message.size_before == _size(board, session):
        change(board, message_id, state="held")
    else:
        change(board, message_id, state="failed", cause="CloudCLI took it, but the transcript does not show it")


def _size(board: Board, session: str) -> int:
    records = board.library.sessions.get(session)
    return records.cursors[records.path].size if records and records.path in records.cursors else 0
