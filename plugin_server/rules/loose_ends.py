"""What a session has left undone. One function for each kind."""

import zlib
from collections.abc import Iterator

from plugin_server.records.facts import SessionRecords, Step
from plugin_server.records.markup import one_line
from plugin_server.rules.jobs import Launch
from plugin_server.rules.pulls import pull_request
from plugin_server.rules.situation import Situation
from plugin_server.rules.standing import Standing
from plugin_server.rules.verdict import Evidence, Finding, counted, key_of

QUIET_BEFORE_GIT_COUNTS = 2 * 3600
REPORTED = Evidence("cockpit report")
EXIT_TAKES = 5  # seconds
_HOW_IT_ENDED = {"failed": "failed", "killed": "was cut off", "lost": "was cut off"}


def steps_of(situation: Situation) -> tuple[list[Step], Evidence]:
    report, records = situation.report, situation.records
    steps, evidence = _steps_from_tools(records)
    if report and report.steps and (not steps or report.at > records.transcript.steps_mark.at):
        return report.steps, REPORTED
    return steps, evidence


def _steps_from_tools(records: SessionRecords) -> tuple[list[Step], Evidence]:
    """The newer of the task files and the transcript's list: others can change the files, and they get deleted."""
    transcript = records.transcript
    newest = max(records.task_files, key=lambda path: records.cursors[path].modified, default=None)
    if newest is None or records.cursors[newest].modified < transcript.steps_mark.at:
        return transcript.steps, Evidence(records.path, transcript.steps_mark.line)
    listed = (step for step in records.task_files.values() if step.status != "deleted")
    return sorted(listed, key=lambda step: (len(step.id), step.id)), Evidence(newest)


def unfinished_steps(standing: Standing) -> Iterator[Finding]:
    records = standing.situation.records
    steps, evidence = steps_of(standing.situation)
    if left := [step for step in steps if step.status != "completed"]:
        key = f"steps:{zlib.crc32(repr([(step.text, step.status) for step in left]).encode())}"
        yield Finding("steps", f"{counted(len(left), 'step')} left", key, records.transcript.steps_mark.at, evidence)


def failed_work(standing: Standing) -> Iterator[Finding]:
    transcript = standing.situation.records.transcript
    for launch in standing.jobs.launches:
        work, job = launch.work, launch.job
        is_recent = work.message >= transcript.messages if work.ended else work.began.line > transcript.asked.line
        if not is_recent or work.on_purpose or work.status == "refused" or _left_by_person(standing, launch):
            continue
        mark = work.ended or work.began
        if job.status in _HOW_IT_ENDED:
            text = f"{work.kind.capitalize()} {_HOW_IT_ENDED[job.status]}: {job.label}"
            kind = "job" if work.kind in ("command", "monitor") else work.kind
            yield Finding(kind, text, key_of(f"{job.id}", work.began), mark.at, job.evidence)
        elif work.kind == "workflow":
            yield from _failed_phases(launch, mark.at)


def _left_by_person(standing: Standing, launch: Launch) -> bool:
    """A terminal that is closed records the jobs that it kills only if it has the time."""
    ended, exited_at = launch.work.ended, standing.situation.notes.exited_at
    return launch.job.status == "killed" and (ended is None or abs(ended.at - exited_at) < EXIT_TAKES)


def _failed_phases(launch: Launch, at: float) -> Iterator[Finding]:
    failed = [member for member in launch.members if member.status == "failed"]
    for phase, member in {member.phase: member for member in failed}.items():
        names = ", ".join(each.label for each in failed if each.phase == phase)
        yield Finding(
            "phase", f"{phase or launch.job.label} failed: {names}", f"phase:{member.id}", at, member.evidence
        )
    if launch.work.failed_agents and not launch.members:
        text = f"{counted(launch.work.failed_agents, 'agent')} failed: {launch.job.label}"
        yield Finding("phase", text, f"phase:{launch.job.id}", at, launch.job.evidence)


def failed_jobs(standing: Standing) -> Iterator[Finding]:
    for job in standing.jobs.detached:
        if job.status in ("failed", "lost") and job.ended > standing.situation.records.transcript.asked.at:
            how = "failed" if job.status == "failed" else "was lost"
            yield Finding("job", f"Job {how}: {job.label}", f"job:{job.id}", job.ended, job.evidence)


def reported(standing: Standing) -> Iterator[Finding]:
    if report := standing.situation.report:
        for text in report.loose_ends:
            yield Finding("reported", text, f"reported:{zlib.crc32(text.encode())}", report.at, REPORTED)


def uncommitted(standing: Standing) -> Iterator[Finding]:
    if files := standing.git.uncommitted:
        text, at = f"{counted(len(files), 'file')} not committed: {', '.join(files)}", max(files.values())
        yield Finding("uncommitted", one_line(text), f"uncommitted:{at:.3f}", at, Evidence(standing.git.root))


def unpushed(standing: Standing) -> Iterator[Finding]:
    if commits := [commit for commit in standing.git.commits if commit.fate == "unpushed"]:
        last = commits[-1]
        text = f"{counted(len(commits), 'commit')} not pushed: {last.subject}"
        yield Finding("unpushed", text, f"unpushed:{last.sha}", last.at, Evidence(standing.git.root))


def git_counts_from(standing: Standing) -> float:
    """Work that is not in git yet is normal in mid-conversation."""
    situation = standing.situation
    return 0 if situation.is_wrapping_up else situation.records.modified + QUIET_BEFORE_GIT_COUNTS


LOOSE_ENDS = (unfinished_steps, failed_work, failed_jobs, reported, pull_request)  # once the session has stopped
GIT_LOOSE_ENDS = (uncommitted, unpushed)
GIT_KINDS = tuple(rule.__name__ for rule in GIT_LOOSE_ENDS)
