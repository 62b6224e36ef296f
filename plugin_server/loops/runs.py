"""A loop's runs: queued by its schedule, and opened and closed by what its transcript shows."""

import time

from msgspec.structs import replace

from plugin_server.board import outbox
from plugin_server.board.board import Board
from plugin_server.errors import Refusal
from plugin_server.loops.schedule import next_after
from plugin_server.loops.spend import settle
from plugin_server.records.markup import without_mentions
from plugin_server.rules.loop_entries import Loop, Outcome, Run, day_of
from plugin_server.rules.reasons import missed_calls
from plugin_server.rules.standing import Standing

KEPT_RUNS = 200
KEPT_DAYS = 31
KEPT_MISSED = 5
EXIT_TAKES = 3  # seconds after a turn, past which an idle process is taken to be staying
TAKEOVER_SKILL = "/cockpit:takeover"
TOO_LONG = "it passed its time limit"


def queue(board: Board, loop: Loop, past_budget: bool = False) -> None:
    """One at most waits, and the outbox holds it while another runs."""
    outbox.post(board, f"run:{loop.id}", loop.session, _next_prompt(loop), kind="run")
    if past_budget:
        outbox.change(board, f"run:{loop.id}", past_budget=True)


def _next_prompt(loop: Loop) -> str:
    paragraphs = (
        f"↻ Run {loop.runs + 1} of the loop “{loop.name}”. Goal: {loop.goal}",
        loop.instructions,
        "Nobody is watching. If you need the person, use `cockpit ask` and end your turn.",
    )
    return without_mentions("\n\n".join(filter(None, paragraphs)))


def unqueue(board: Board, loop: Loop) -> None:
    if (message := board.store.messages.get(f"run:{loop.id}")) and message.state != "sending":
        board.store.messages.remove(message)


def is_busy(board: Board, loop: Loop) -> bool:
    runs, message = board.store.runs.of(loop.session), board.store.messages.get(f"run:{loop.id}")
    return message is not None or (bool(runs) and runs[-1].outcome == "running")


def queue_if_due(board: Board, loop: Loop, now: float) -> None:
    latest = next_after(loop.schedule, now, loop.failures)
    if loop.next_at > latest + 1:  # the clock was set back
        board.store.loops.put(replace(loop, next_at=latest))
    elif (
        loop.next_at <= now and not is_busy(board, loop) and not board.standing(loop.session).situation.budget_is_spent
    ):
        with board.store.together():
            queue(board, loop)
            board.store.loops.put(replace(loop, next_at=next_after(loop.schedule, now)))


def review(board: Board, loop: Loop) -> None:
    """Bring the account up to date with the records. It can be repeated at any point."""
    outbox.review(board, loop.session)
    store, standing = board.store, board.standing(loop.session)
    situation, before = standing.situation, loop
    transcript, run = situation.records.transcript, next(reversed(situation.runs), None)
    with store.together():
        if (message := store.messages.get(f"run:{loop.id}")) and message.state == "failed":
            store.messages.remove(message)
            loop = _fail(loop, f"A run did not start. {message.cause}")
        if transcript.asked.line > loop.last_line and transcript.prompts[-1].text.startswith(TAKEOVER_SKILL):
            loop = replace(loop, custody="leaving", last_line=transcript.asked.line)
        elif transcript.asked.line != loop.last_line:
            by_person = transcript.asked.line not in situation.not_the_persons
            loop = replace(loop, last_line=transcript.asked.line, missed=[] if by_person else loop.missed)
            if transcript.prompts and (run is None or run.outcome != "running"):
                loop = replace(loop, runs=loop.runs + 1)
                store.runs.put(run := _opened(loop, transcript.asked.at, by_person))
        if run and run.outcome == "running" and _has_ended(standing):
            loop = _close(board, standing, loop, run)
        elif (
            run
            and run.is_estimate
            and run.ended
            and transcript.cost not in (None, loop.cost_seen)
            and loop.custody == "loop"
        ):
            loop = _book(board, standing, loop, run)
        if loop != before:
            store.loops.put(loop)
        if message and message.state == "held":  # another run, or an edit, may have come since it was queued
            outbox.change(board, message.id, text=_next_prompt(loop))


def _opened(loop: Loop, at: float, by_person: bool) -> Run:
    return Run(
        id=f"{loop.id}:{loop.runs}",
        session=loop.session,
        at=at,
        number=loop.runs,
        by_person=by_person,
        offset=loop.read_to,
        cost_before=loop.cost_seen,
    )


def _has_ended(standing: Standing) -> bool:
    situation = standing.situation
    lingers = situation.now > situation.records.modified + EXIT_TAKES
    return standing.at_rest and (not situation.live or (lingers and all(e.status == "idle" for e in situation.live)))


def _close(board: Board, standing: Standing, loop: Loop, run: Run) -> Loop:
    records, turn = standing.situation.records, standing.turn
    outcome: Outcome = "done" if turn.name == "ended" else "stopped" if turn.name == "interrupted" else "failed"
    detail = records.transcript.error if turn.name == "failed" else turn.text if outcome == "failed" else ""
    if run.detail or any(launch.vanished and launch.job.began >= run.at for launch in standing.jobs.launches):
        outcome, detail = "failed", run.detail or "its process died with work running"
    # One call that times out in every run is one item.
    missed = {(call.tool, call.input): call for _, call in missed_calls(standing.situation).values()}
    loop = replace(loop, missed=list(missed.values())[-KEPT_MISSED:])
    if outcome == "failed":
        loop = _fail(loop, f"Run {run.number} failed: {detail}")
    elif outcome == "done":
        loop = replace(loop, failures=0, trouble="")
    ended = max(run.at, records.transcript.last.at)
    return _forget_old(board, _book(board, standing, loop, replace(run, outcome=outcome, detail=detail, ended=ended)))


def _fail(loop: Loop, cause: str) -> Loop:
    now, failures = time.time(), loop.failures + 1
    next_at = max(loop.next_at, next_after(loop.schedule, now, failures)) if failures > 1 else loop.next_at
    return replace(loop, failures=failures, trouble=cause, trouble_at=now, next_at=next_at)


def _book(board: Board, standing: Standing, loop: Loop, run: Run) -> Loop:
    try:
        loop, run = settle(loop, run, standing.situation.records)
    except Refusal as refusal:
        trouble = f"Paused, since the spend of run {run.number} is not known: {refusal}"
        loop = replace(open_account(board, loop), is_on=False, trouble=trouble, trouble_at=time.time())
        run = replace(run, is_known=False, is_estimate=False)
        unqueue(board, loop)
    board.store.runs.put(run)
    return loop


def open_account(board: Board, loop: Loop) -> Loop:
    """All that the transcript holds so far is someone else's spend."""
    records = board.standing(loop.session).situation.records
    read_to = records.cursors[records.path].offset if records.path in records.cursors else 0
    return replace(
        loop, last_line=records.transcript.asked.line, read_to=read_to, cost_seen=records.transcript.cost or 0
    )


def _forget_old(board: Board, loop: Loop) -> Loop:
    old, days = board.store.runs.of(loop.session)[:-KEPT_RUNS], dict(loop.days)
    for run in old:
        days[day_of(run.at)] = days.get(day_of(run.at), 0) + run.cost
    board.store.runs.remove(*old)
    return replace(loop, days=dict(sorted(days.items())[-KEPT_DAYS:]))
