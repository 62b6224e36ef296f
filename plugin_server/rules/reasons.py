"""Why a session needs the person. One function for each kind; a reason clears by no longer being found."""

from collections.abc import Iterator

from msgspec import Struct

from plugin_server.records.calls import PLAN_TOOL, QUESTION_TOOL
from plugin_server.records.facts import Work
from plugin_server.rules.jobs import CLOCK_SLACK, Jobs
from plugin_server.rules.prompts import OpenPrompt, describe
from plugin_server.rules.situation import Situation
from plugin_server.rules.turn import Turn
from plugin_server.rules.verdict import Evidence, Finding, key_of


class Standing(Struct):
    """A situation, with what has been settled about it so far."""

    situation: Situation
    jobs: Jobs
    prompt: OpenPrompt | None
    turn: Turn

    @property
    def at_rest(self) -> bool:
        return self.turn.name not in ("running", "waiting") and not self.jobs.running_in_background()


def waiting(standing: Standing) -> Iterator[Finding]:
    if prompt := standing.prompt:
        yield Finding(prompt.kind, prompt.text, "", prompt.at, prompt.evidence)


def missed_prompt(standing: Standing) -> Iterator[Finding]:
    records = standing.situation.records
    missed = [(records.path, call) for call in records.transcript.missed]
    for agent in records.agents.values():
        if agent.transcript and agent.transcript.missed:
            missed += [
                (agent.path, call) for call in agent.transcript.missed if call.mark.at > records.transcript.asked.at
            ]
    for path, call in missed:
        text = f"Missed: {describe(call, records.transcript.cwd)}"
        yield Finding("missed_prompt", text, f"missed_prompt:{call.id}", call.mark.at, Evidence(path, call.mark.line))


def api_error(standing: Standing) -> Iterator[Finding]:
    transcript = standing.situation.records.transcript
    if standing.turn.name == "failed":
        key = key_of("api_error", transcript.last)
        yield Finding("api_error", transcript.error or "API error", key, transcript.last.at, standing.turn.evidence)


def died(standing: Standing) -> Iterator[Finding]:
    situation = standing.situation
    transcript = situation.records.transcript
    if standing.turn.name == "dead":
        asking = any(call.tool in (QUESTION_TOOL, PLAN_TOOL) for call in transcript.calls.values())
        waited = asking or any(process.status == "waiting" for process in situation.processes)
        text = "Died while waiting for you" if waited else "Died in mid-turn"
        yield Finding("died", text, key_of("died", transcript.last), transcript.last.at, standing.turn.evidence)
        return
    lost = [each for each in standing.jobs.launches if each.vanished and _outlived_last_message(situation, each.work)]
    if lost and standing.turn.name != "running":
        last = lost[-1]
        yield Finding(
            "died",
            f"Died with work running: {last.job.label}",
            key_of("died", last.work.began),
            transcript.last.at,
            last.job.evidence,
        )


def _outlived_last_message(situation: Situation, work: Work) -> bool:
    """Whether the work's process died after the person last wrote, rather than before."""
    asked = situation.records.transcript.asked
    return work.began.line > asked.line or any(
        not process.alive and process.started <= work.began.at + CLOCK_SLACK and process.since >= asked.at - CLOCK_SLACK
        for process in situation.processes
    )


def job_finished(standing: Standing) -> Iterator[Finding]:
    situation = standing.situation
    if not standing.at_rest:
        return
    for launch in standing.jobs.launches:
        work, job = launch.work, launch.job
        if work.kind not in ("command", "workflow") or job.status not in ("completed", "failed"):
            continue
        if work.ended is None or not work.outlived_turn or work.ended.line < situation.records.transcript.asked.line:
            continue
        if situation.notes.seen_at <= work.ended.at and not situation.exited_after(work.ended.at):
            text = f"{'Finished' if job.status == 'completed' else 'Failed'}: {job.label}"
            yield Finding("job_finished", text, key_of("job_finished", work.ended), work.ended.at, job.evidence)


# Most pressing first.
REASONS = (waiting, missed_prompt, api_error, died, job_finished)
