"""Passing a session between the person and its loop.

A handover is decided in one write, and completed in another once the holder's process has gone. Whenever it is cut
short, `Loop.custody` names one owner, and the next look carries on.
"""

import contextlib
import os
import signal
import time

from msgspec.structs import replace

from plugin_server.board import news
from plugin_server.board.board import Board
from plugin_server.errors import Refusal
from plugin_server.loops import runs
from plugin_server.loops.schedule import next_after
from plugin_server.records.facts import Process
from plugin_server.records.processes import is_alive
from plugin_server.rules.loop_entries import Loop
from plugin_server.rules.loops import MOST_TRIES, summary_of

TRY_EVERY = 10  # seconds


def give_to_loop(board: Board, loop: Loop, accept_suggestion: bool = False) -> None:
    """Its settings, "off" included, are as they were saved."""
    if loop.has_the_session or loop.custody == "arriving":
        raise Refusal(f"“{loop.name}” has the session already.")
    if accept_suggestion and (suggested := loop.suggestion):
        loop = replace(loop, goal=suggested.goal or loop.goal, schedule=suggested.schedule or loop.schedule)
    with board.store.together():
        board.store.loops.put(replace(loop, custody="arriving", suggestion=None, tries=0, tried_at=0))
        board.store.note(loop.session, archived_at=0, wrap_up_ended_at=time.time())


def give_to_person(board: Board, loop: Loop) -> None:
    if loop.custody not in ("loop", "arriving"):
        raise Refusal(f"“{loop.name}” does not have the session.")
    with board.store.together():
        runs.unqueue(board, loop)
        board.store.loops.put(replace(loop, custody="leaving" if loop.custody == "loop" else "person"))


def carry_on(board: Board, loop: Loop) -> None:
    """Call it with the session's processes and transcript just read, in that order."""
    standing = board.standing(loop.session)
    situation = standing.situation
    if loop.custody == "leaving":
        runs.unqueue(board, loop)
        if not runs.is_busy(board, loop):
            _hand_to_person(board, loop)
    elif situation.registry_problem or any(each.state == "sending" for each in situation.messages):
        return
    elif not situation.live:
        # The process that went may be writing its last rows, with the person's spend in them.
        if time.time() > max(loop.tried_at, situation.records.modified) + 1:
            next_at = next_after(loop.schedule, time.time())
            board.store.loops.put(
                replace(runs.open_account(board, loop), custody="loop", next_at=next_at, missed=[], trouble="")
            )
    elif loop.tries < MOST_TRIES and time.time() >= loop.tried_at + TRY_EVERY:
        is_idle = standing.at_rest and all(process.status == "idle" for process in situation.live)
        if situation.in_terminal or is_idle:  # a turn under CloudCLI ends by itself
            board.store.loops.put(replace(loop, tries=loop.tries + 1, tried_at=time.time()))
        if is_idle:
            end(situation.live)


def _hand_to_person(board: Board, loop: Loop) -> None:
    """Its waiting messages and open questions are the session's, and so are the person's from here on."""
    last = [summary_of(run) for run in board.store.runs.of(loop.session)[-1:]]
    said = [" ".join((report.doing, report.stands)) for report in board.store.reports.of(loop.session)]
    with board.store.together():
        board.store.loops.put(replace(loop, custody="person", missed=[]))
        news.tell(board.store, loop.session, ". ".join([f"Taken over from “{loop.name}”", *last, *said]))


def end(processes: list[Process]) -> None:
    for process in filter(is_alive, processes):
        with contextlib.suppress(OSError):
            os.kill(process.pid, signal.SIGTERM)
