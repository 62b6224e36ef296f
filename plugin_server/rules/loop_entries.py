"""A loop and its runs, as the store keeps them."""

from datetime import date
from typing import Literal

from msgspec import Struct

from plugin_server.records.facts import Call
from plugin_server.rules.entries import Entry

# The one field that says who has the session. `arriving` and `leaving` are handovers that have been decided, and
# wait for the present owner's process to go.
Custody = Literal["proposed", "arriving", "loop", "leaving", "person", "archived"]
Outcome = Literal["running", "done", "stopped", "failed"]


class Schedule(Struct, frozen=True):
    every: int = 0  # seconds
    cron: str = ""

    def __str__(self) -> str:
        size, unit = next(each for each in ((86400, "d"), (3600, "h"), (60, "m"), (1, "s")) if not self.every % each[0])
        return self.cron or f"{self.every // size}{unit}"


class Suggestion(Struct, frozen=True):
    goal: str = ""
    schedule: Schedule | None = None


class Loop(Entry, frozen=True, kw_only=True):
    name: str
    goal: str
    instructions: str = ""
    schedule: Schedule
    folder: str
    model: str = ""
    mode: str = "default"
    budget: float = 2  # dollars a day
    limit: int = 3600  # seconds for one run
    is_on: bool = True
    custody: Custody
    suggestion: Suggestion | None = None
    next_at: float = 0
    failures: int = 0  # in a row
    trouble: str = ""  # the cause of the last, until the person acts or a run succeeds
    trouble_at: float = 0
    tries: int = 0  # to get the session from a terminal
    tried_at: float = 0
    # Where its account stands in the transcript.
    runs: int = 0
    last_line: int = 0  # of the last message that was counted as a run
    read_to: int = 0
    cost_seen: float = 0
    rates: dict[str, float] = {}
    days: dict[str, float] = {}  # the spend of runs that are no longer kept
    missed: list[Call] = []  # prompts of earlier runs that nobody answered

    @property
    def has_the_session(self) -> bool:
        return self.custody in ("loop", "leaving")


class Run(Entry, frozen=True, kw_only=True):
    number: int
    by_person: bool
    outcome: Outcome = "running"
    ended: float = 0
    detail: str = ""
    turns: int = 0
    cost: float = 0
    is_estimate: bool = False
    is_known: bool = True  # its cost
    # So that a total that comes late can take an estimate's place.
    offset: int = 0
    cost_before: float = 0


def day_of(moment: float) -> str:
    return date.fromtimestamp(moment).isoformat()


def spend_on(day: str, loop: Loop, runs: list[Run]) -> float:
    return loop.days.get(day, 0) + sum(run.cost for run in runs if day_of(run.at) == day)
