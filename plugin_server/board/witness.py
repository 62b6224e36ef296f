"""Things that the person does which leave no record, and so count only if Cockpit sees them happen."""

import contextlib
import time
from collections.abc import Iterable

from plugin_server.board.board import Board
from plugin_server.errors import Refusal
from plugin_server.records.processes import Registry
from plugin_server.rules.names import was_chosen
from plugin_server.rules.situation import Listing


def _note(board: Board, session: str, **changes: float | str) -> None:
    with contextlib.suppress(Refusal):  # the store's failure is shown as a source
        board.store.note(session, **changes)


def terminal_exits(board: Board, before: Registry) -> None:
    """A terminal that is left removes its status file, or after /clear names another session. A killed one cannot."""
    for path, process in before.processes.items():
        now = board.registry.processes.get(path)
        left = now.session_id != process.session_id if now else not board.registry.problem
        if left and process.alive and process.in_terminal:
            _note(board, process.session_id, exited_at=time.time())


def host_edits(board: Board, before: dict[str, Listing], changed: Iterable[str]) -> None:
    """Renaming, archiving and restoring in CloudCLI's own list."""
    for session in changed:
        old, new, situation = before.get(session), board.listings.get(session), board.situation(session)
        if old is None or new is None or situation is None or old.host_id != new.host_id:
            continue
        transcript = situation.records.transcript
        if new.name not in (old.name, situation.notes.name, board.names_told.get(session)) and was_chosen(
            new.name, transcript
        ):
            _note(board, session, name=new.name, name_over_title=transcript.custom_title, name_over_listing=new.name)
        # When it is an append that unarchives, the host moves `updated` too.
        if new.archived != old.archived and (new.archived or new.updated == old.updated):
            _note(board, session, archived_at=time.time() if new.archived else 0)


def sightings(board: Board, sessions: Iterable[str]) -> None:
    """The person has these sessions in front of them."""
    for session in sessions:
        verdict, records = board.verdicts.get(session), board.library.sessions.get(session)
        if verdict is None or records is None:
            continue
        ends = [job.ended for job in verdict.jobs]
        latest = max([records.transcript.last.at, *ends])
        if board.store.notes(session).seen_at <= latest:
            _note(board, session, seen_at=max(time.time(), latest + 0.001))
            board.judge([session])
