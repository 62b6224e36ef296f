"""A session's agents, workflows, commands and monitors, as the badge lists them."""

from typing import Literal

from msgspec import Struct

from plugin_server.rules.jobs import Launch
from plugin_server.rules.outbox import stopped_by_a_message
from plugin_server.rules.standing import Standing
from plugin_server.rules.verdict import Job, JobStatus, State

PhaseStatus = Literal["done", "running", "queued", "failed", "skipped"]
MOST_LISTED = 100
_LOOKS: dict[JobStatus, tuple[State, str]] = {
    "queued": ("ready", "queued"),
    "running": ("working", "running"),
    "completed": ("ready", "done"),
    "failed": ("loose_ends", "failed"),
    "killed": ("loose_ends", "cut off"),
    "lost": ("loose_ends", "lost"),
    "unknown": ("unknown", "unknown"),
}


class Phase(Struct, frozen=True):
    title: str
    status: PhaseStatus
    done: int
    total: int


class Member(Struct):
    id: str
    kind: str
    label: str
    state: State
    status: str
    model: str
    began: float
    ended: float
    phases: list[Phase] = []
    log: str = ""


class Crew(Struct):
    running: int | None  # agents; None when the records cannot say
    doubt: str
    members: list[Member]
    unlisted: int
    bar: list[Phase]  # of the workflow that is running
    at_risk: str  # what a message would stop


def crew_of(standing: Standing, doubt: str) -> Crew:
    jobs = standing.jobs
    launches = {launch.job.id: launch for launch in jobs.launches}
    ordered = sorted(jobs.all, key=lambda job: (job.kind != "workflow", job.status != "running", -job.began))
    members = [_member(standing, job, launches.get(job.id)) for job in ordered[:MOST_LISTED]]
    running = sum(job.kind == "agent" and job.status == "running" for job in jobs.all)
    bar = next((each.phases for each in members if each.phases and each.state == "working"), [])
    return Crew(
        None if doubt else running, doubt, members, len(ordered) - len(members), bar, stopped_by_a_message(standing)
    )


def _member(standing: Standing, job: Job, launch: Launch | None) -> Member:
    records = standing.situation.records
    state, status = _LOOKS[job.status]
    agent = records.agents.get(job.id)
    if job.status == "running" and agent and standing.prompt and standing.prompt.asker == agent.path:
        state, status = "needs_you", "waiting for you"
    elif launch and launch.work.on_purpose:
        state, status = "ready", "stopped"
    elif job.exit_code:
        status = f"failed with exit code {job.exit_code}"
    member = Member(job.id, job.kind, job.label, state, status, job.model, job.began, job.ended)
    member.log = job.evidence.file if job.kind == "job" else ""
    if launch and job.kind == "workflow":
        run = records.runs.get(launch.work.run_id)
        member.phases = phases_of(launch, run.phases if run else [])
        if state == "ready" and any(phase.status == "failed" for phase in member.phases):
            member.state = "loose_ends"
    return member


def phases_of(launch: Launch, planned: list[str]) -> list[Phase]:
    agents: dict[str, list[Job]] = {title: [] for title in planned}
    for member in launch.members:
        agents.setdefault(member.phase, []).append(member)
    if launch.members and not any(member.phase for member in launch.members):  # older versions name none
        agents = {"": launch.members}
    begun = max((index for index, members in enumerate(agents.values()) if members), default=-1)
    return [
        Phase(
            title or "Agents",
            _status(members, launch.job.status, is_passed=index < begun),
            sum(member.status == "completed" for member in members),
            len(members),
        )
        for index, (title, members) in enumerate(agents.items())
    ]


def _status(members: list[Job], workflow: JobStatus, is_passed: bool) -> PhaseStatus:
    statuses = {member.status for member in members}
    if "running" in statuses:
        return "running"
    if statuses:
        return "done" if statuses == {"completed"} else "failed"
    if is_passed or workflow == "completed":
        return "done"  # a phase need not start any agent
    return "queued" if workflow == "running" else "skipped"
