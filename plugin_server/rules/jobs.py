"""Settle the status of background work: its records say how it ended, and only liveness says that it still runs."""

from msgspec import Struct

from plugin_server.records.facts import Agent, Detached, Process, Run, Work
from plugin_server.rules.situation import Situation
from plugin_server.rules.verdict import Evidence, Job, JobStatus

CLOCK_SLACK = 1
_KILLED_BY_A_SIGNAL = range(129, 160)
_BY_OWN_ENDING: dict[str, JobStatus] = {"ended": "completed", "failed": "failed", "interrupted": "killed"}
_RECORDED: dict[str, JobStatus] = {
    "completed": "completed",
    "failed": "failed",
    "refused": "failed",
    "killed": "killed",
    "stopped": "killed",
    "lost": "lost",
}


class Launch(Struct):
    """Work that the session itself launched, with a workflow's agents."""

    work: Work
    job: Job
    members: list[Job]

    @property
    def vanished(self) -> bool:
        """Its process is gone and nothing has recorded an end."""
        return self.job.status == "lost" and self.work.ended is None


class Jobs(Struct):
    launches: list[Launch]
    all: list[Job]
    detached: list[Job]  # those of `cockpit job`, which no message and no exit stops

    def running_in_background(self) -> list[Job]:
        return [each.job for each in self.launches if each.job.status == "running" and each.work.background]

    def awaited(self) -> list[Job]:
        """All that still runs for the session outside its turn."""
        return self.running_in_background() + [job for job in self.detached if not job.ended]


def jobs_of(situation: Situation) -> Jobs:
    records, live = situation.records, situation.live
    by_call = {agent.meta.tool_use_id: key for key, agent in records.agents.items() if agent.meta}
    launches = [
        _launch(situation, live, work, by_call.get(call_id, work.id))
        for call_id, work in records.transcript.work.items()
    ]
    listed = [job for launch in launches for job in (launch.job, *launch.members)]
    claimed = {job.id for job in listed}
    active = any(process.status != "idle" for process in live)
    others = [
        _unlaunched(key, agent, active)
        for key, agent in records.agents.items()
        if key not in claimed and _is_nested_work(agent)
    ]
    detached = [_detached(each) for each in situation.detached]
    return Jobs(launches, listed + others + detached, detached)


def _detached(job: Detached) -> Job:
    was_killed = job.status < 0 or job.status in _KILLED_BY_A_SIGNAL
    ending: JobStatus = "lost" if was_killed else "failed" if job.status else "completed"
    code = job.status if job.ended and not was_killed else None
    return Job(
        job.id,
        job.label,
        ending if job.ended else "running",
        "job",
        Evidence(job.log),
        "",
        job.at,
        job.ended,
        exit_code=code,
    )


def _launch(situation: Situation, live: list[Process], work: Work, job_id: str) -> Launch:
    records = situation.records
    agent, run = records.agents.get(job_id), records.runs.get(work.run_id)
    status = _status(situation, live, work, agent, run)
    evidence = Evidence(records.path, (work.ended or work.began).line)
    model = work.model or _model(agent)
    job = Job(job_id, work.label, status, work.kind, evidence, model, work.began.at, work.ended.at if work.ended else 0)
    return Launch(work, job, _members(situation, job, run) if run else [])


def _status(situation: Situation, live: list[Process], work: Work, agent: Agent | None, run: Run | None) -> JobStatus:
    launcher_lives = any(process.started <= work.began.at + CLOCK_SLACK for process in live)
    if work.status == "stopped" and work.kind in ("command", "monitor") and launcher_lives:
        return "running"  # a second process wrote that; the first still runs it
    if work.status != "running":
        return _RECORDED[work.status]
    if not work.reports_end:
        return "unknown"
    is_recent = work.began.line > situation.records.transcript.asked.line
    if launcher_lives or (is_recent and any(process.status != "idle" for process in live)):
        return "running"
    if ending := _own_ending(agent, work.began.at) or (run and _RECORDED.get(run.status)):
        return ending
    if situation.exited_after(work.began.at):
        return "killed"
    return "unknown" if situation.registry_problem else "lost"


def _own_ending(agent: Agent | None, since: float = 0) -> JobStatus | None:
    if agent is None or agent.transcript is None or agent.transcript.last.at < since:
        return None
    return _BY_OWN_ENDING.get(agent.transcript.phase) or ("completed" if agent.meta and agent.meta.finished else None)


def _members(situation: Situation, workflow: Job, run: Run) -> list[Job]:
    members = []
    for entry in run.journal.agents.values() if run.journal else ():
        agent = situation.records.agents.get(entry.id) or Agent()
        status: JobStatus = entry.status
        if status == "running" and workflow.status != "running":
            status = workflow.status if workflow.status in ("lost", "unknown") else "killed"
        member = _from_own_files(entry.id, agent, status, Evidence(run.journal_path, entry.line))
        member.label, member.phase, member.workflow = (
            entry.label or member.label,
            entry.phase or member.phase,
            workflow.id,
        )
        members.append(member)
    return members


def _is_nested_work(agent: Agent) -> bool:
    """A subagent's own subagent, or a forked skill. Files with no meta are warm-ups or belong to a launch."""
    return agent.meta is not None and agent.meta.workflow_phase is None and "/workflows/" not in agent.path


def _unlaunched(agent_id: str, agent: Agent, active: bool) -> Job:
    status = _own_ending(agent) or ("running" if active else "unknown")
    return _from_own_files(agent_id, agent, status, Evidence(agent.path))


def _from_own_files(agent_id: str, agent: Agent, status: JobStatus, evidence: Evidence) -> Job:
    job = Job(agent_id, "Agent", status, "agent", evidence, _model(agent))
    if agent.transcript:
        job.began = agent.transcript.opened.at
        job.ended = 0 if status == "running" else agent.transcript.last.at
    if agent.meta:
        job.label = agent.meta.description or agent.meta.agent_type or job.label
        job.phase = agent.meta.workflow_phase or ""
    return job


def _model(agent: Agent | None) -> str:
    return (agent.meta.model if agent and agent.meta else None) or ""
