"""What the rules conclude. Every surface displays these, and `cockpit status --json` prints them."""

from typing import Literal

from msgspec import Struct

from plugin_server.records.facts import Mark, Step, WorkKind

State = Literal["needs_you", "working", "unknown", "loose_ends", "ready"]
TurnName = Literal["running", "waiting", "ended", "failed", "interrupted", "dead", "unknown"]
JobStatus = Literal["queued", "running", "completed", "failed", "killed", "lost", "unknown"]

# Most urgent first, each with the words that stand in for its colour.
STATE_LABELS: dict[State, str] = {
    "needs_you": "Needs you",
    "working": "Working",
    "unknown": "Unknown",
    "loose_ends": "Loose ends",
    "ready": "Ready",
}
URGENCY = {state: rank for rank, state in enumerate(STATE_LABELS)}


class Evidence(Struct, frozen=True, gc=False):
    file: str
    line: int = 0  # 0 for a file that is one record

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class Finding(Struct, frozen=True, gc=False):
    """A reason or a loose end."""

    kind: str
    text: str
    key: str  # changes when its record does, which ends a dismissal; empty if it cannot be dismissed
    at: float
    evidence: Evidence


class Job(Struct, gc=False):
    id: str
    label: str
    status: JobStatus
    kind: WorkKind
    evidence: Evidence
    model: str = ""
    began: float = 0
    ended: float = 0
    workflow: str = ""
    phase: str = ""
    exit_code: int | None = None


class Progress(Struct, frozen=True, gc=False):
    done: int
    total: int

    @classmethod
    def of(cls, steps: list[Step]) -> "Progress":
        return cls(sum(step.status == "completed" for step in steps), len(steps))


class Decision(Struct, frozen=True, gc=False):
    """The rule that set the state."""

    rule: str
    text: str
    evidence: Evidence


class Verdict(Struct):
    id: str
    provider: str
    title: str
    topic: str | None
    state: State
    turn: TurnName
    earlier: bool
    archived: bool
    unread: bool
    is_loop: bool
    has_begun: bool  # a loop or a task is listed before it has a transcript
    reasons: list[Finding]
    loose_ends: list[Finding]
    steps: Progress
    prompts: list[str]
    agents: list[Job]
    jobs: list[Job]  # workflows, commands, monitors and those of `cockpit job`
    decision: Decision
    repo: str
    modified: float
    turn_began: float
    recheck_at: float | None  # when the clock alone will change this verdict


def key_of(kind: str, mark: Mark) -> str:
    return f"{kind}:{mark.line}:{mark.at:.3f}"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
