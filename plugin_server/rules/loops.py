"""A loop's reasons, and what is shown of it."""

from collections.abc import Iterator
from datetime import date, timedelta

from msgspec import Struct

from plugin_server.rules.loop_entries import Custody, Loop, Outcome, Run, day_of, spend_on
from plugin_server.rules.standing import Standing
from plugin_server.rules.verdict import Evidence, Finding, counted

MOST_TRIES = 3
RUNS_SHOWN = 100
_STATES: dict[Custody, str] = {
    "proposed": "Waits for your approval",
    "arriving": "Taking the session",
    "leaving": "Yours once this run ends",
    "person": "Taken over",
    "archived": "Archived",
}


class RunView(Struct):
    number: int
    at: float
    ended: float
    outcome: Outcome
    summary: str
    by_person: bool


class LoopView(Struct):
    id: str
    session: str
    host_id: str | None
    name: str
    goal: str
    instructions: str
    schedule: str
    folder: str
    model: str
    mode: str
    budget: float
    limit: int  # minutes
    is_on: bool
    custody: Custody
    has_the_session: bool
    state: str
    next_at: float | None
    today: str
    week: list[tuple[str, float]]
    runs: list[RunView]
    suggested_goal: str
    suggested_schedule: str


def loop_failed(standing: Standing) -> Iterator[Finding]:
    loop = standing.situation.loop
    if loop and loop.custody == "loop" and loop.trouble:
        times = f" ({loop.failures} runs in a row)" if loop.failures > 1 else ""
        yield Finding("loop_failed", loop.trouble + times, "", loop.trouble_at, Evidence(f"loop_failed:{loop.id}"))


def budget(standing: Standing) -> Iterator[Finding]:
    situation, loop = standing.situation, standing.situation.loop
    if loop and loop.custody == "loop" and loop.is_on and situation.budget_is_spent:
        text = f"Budget spent: {spend_in_words(loop, situation.runs, situation.now)} today"
        yield Finding("budget", text, "", situation.runs[-1].at if situation.runs else 0, Evidence(f"budget:{loop.id}"))


def proposal(standing: Standing) -> Iterator[Finding]:
    loop = standing.situation.loop
    if loop and loop.custody == "proposed":
        yield Finding("proposal", f"Proposed loop: {loop.name}", "", loop.at, Evidence(f"proposal:{loop.id}"))


def handover(standing: Standing) -> Iterator[Finding]:
    loop = standing.situation.loop
    if loop and loop.custody == "arriving" and loop.tries >= MOST_TRIES:
        text = "Exit its terminal, so that the loop can take the session"
        yield Finding("handover", text, "", loop.tried_at, Evidence(f"handover:{loop.id}"))


def spend_in_words(loop: Loop, runs: list[Run], now: float) -> str:
    today = day_of(now)
    todays = [run for run in runs if day_of(run.at) == today]
    about = "at least " if not all(e.is_known for e in todays) else "about " * any(e.is_estimate for e in todays)
    return f"{about}${spend_on(today, loop, runs):.2f} of ${loop.budget:.2f}"


def summary_of(run: Run) -> str:
    if run.outcome == "running":
        return f"Run {run.number}: running"
    cost = f"{'about ' * run.is_estimate}${run.cost:.2f}" if run.is_known else "cost not known"
    return " · ".join(filter(None, (f"Run {run.number}: {run.outcome}", counted(run.turns, "turn"), cost, run.detail)))


def view_of(standing: Standing) -> LoopView | None:
    situation, loop, runs = standing.situation, standing.situation.loop, standing.situation.runs
    if loop is None:
        return None
    is_running, is_spent = bool(runs) and runs[-1].outcome == "running", situation.budget_is_spent
    own_state = "Running" if is_running else "Paused" if not loop.is_on else "Budget spent" if is_spent else "Idle"
    week = [(date.fromtimestamp(situation.now) - timedelta(days)).isoformat() for days in range(6, -1, -1)]
    return LoopView(
        id=loop.id,
        session=loop.session,
        host_id=situation.listing.host_id if situation.listing else None,
        name=loop.name,
        goal=loop.goal,
        instructions=loop.instructions,
        schedule=str(loop.schedule),
        folder=loop.folder,
        model=loop.model,
        mode=loop.mode,
        budget=loop.budget,
        limit=loop.limit // 60,
        is_on=loop.is_on,
        custody=loop.custody,
        has_the_session=loop.has_the_session,
        state=_STATES.get(loop.custody, own_state),
        next_at=loop.next_at if loop.custody == "loop" and loop.is_on and not is_spent else None,
        today=spend_in_words(loop, runs, situation.now),
        week=[(day, round(spend_on(day, loop, runs), 4)) for day in week],
        runs=[RunView(e.number, e.at, e.ended, e.outcome, summary_of(e), e.by_person) for e in runs[-RUNS_SHOWN:]],
        suggested_goal=loop.suggestion.goal if loop.suggestion else "",
        suggested_schedule=str(loop.suggestion.schedule or "") if loop.suggestion else "",
    )
