"""Whether a turn is open, from the transcript and the processes together."""

from msgspec import Struct

from plugin_server.records.codex import QUESTION_TOOL as CODEX_QUESTION
from plugin_server.records.facts import Process
from plugin_server.rules.jobs import CLOCK_SLACK, Jobs
from plugin_server.rules.prompts import OpenPrompt
from plugin_server.rules.situation import Situation
from plugin_server.rules.verdict import Evidence, TurnName

STATUS_LAG = 5  # seconds for which a status file may trail its transcript
CLOSING_PAUSE = 30  # seconds after which a last text with no stop reason is taken as the end


class Turn(Struct, frozen=True):
    name: TurnName
    text: str
    evidence: Evidence
    recheck_at: float | None = None


_SETTLED: dict[str, tuple[TurnName, str]] = {
    "ended": ("ended", "The turn ended"),
    "failed": ("failed", "The turn ended on an API error"),
    "interrupted": ("interrupted", "You stopped the turn"),
}


def turn_of(situation: Situation, jobs: Jobs, prompt: OpenPrompt | None) -> Turn:
    transcript = situation.records.transcript
    row = Evidence(situation.records.path, transcript.last.line)
    if prompt:
        return Turn("waiting", prompt.text, prompt.evidence)
    if situation.provider == "codex":
        return _of_codex(situation, row)
    busy = next((process for process in situation.live if process.status == "busy"), None)
    if busy and _is_in_a_turn(situation, jobs, busy):
        return Turn("running", "A live process has a turn open", Evidence(busy.path))
    if transcript.phase in _SETTLED:
        return Turn(*_SETTLED[transcript.phase], row)
    if transcript.phase == "none":
        return Turn("unknown", "No turn can be read", row) if row.file else Turn("ended", "It has not started", row)
    # A process that started after the last row has resumed the session; the turn is not its own.
    owners = [each for each in situation.live if not each.status or each.started <= transcript.last.at + CLOCK_SLACK]
    if owners:
        return _with_owner(situation, max(owners, key=lambda process: process.started), row)
    return _without_owner(situation, row)


def _of_codex(situation: Situation, row: Evidence) -> Turn:
    """It records neither a prompt for approval nor its own exit, and its end causes no event."""
    transcript = situation.records.transcript
    again = situation.now + STATUS_LAG if situation.live else None
    if transcript.phase in _SETTLED:
        return Turn(*_SETTLED[transcript.phase], row, again)
    if not situation.live:
        return Turn("unknown", "No end of its turn is recorded, and no Codex process has it open", row)
    if any(call.tool == CODEX_QUESTION for call in transcript.calls.values()):
        return Turn("waiting", "Has a question", row, again)
    if transcript.calls and transcript.mode != "never":
        return Turn("unknown", "A call is running, or waits for your approval", row, again)
    return Turn("running", "A live process has a turn open", row, again)


def _is_in_a_turn(situation: Situation, jobs: Jobs, busy: Process) -> bool:
    transcript = situation.records.transcript
    if transcript.phase not in _SETTLED:
        return True
    if any(job.kind in ("agent", "workflow") for job in jobs.running_in_background()):
        return False  # they keep the process busy after the turn
    # Otherwise Stop hooks are running, or the next message is not written yet.
    return transcript.phase == "ended" or busy.since > transcript.last.at


def _with_owner(situation: Situation, owner: Process, row: Evidence) -> Turn:
    transcript = situation.records.transcript
    if owner.status not in ("idle", "shell"):
        if transcript.phase == "closing" and situation.now > transcript.last.at + CLOSING_PAUSE and not owner.status:
            return Turn(*_SETTLED["ended"], row)
        return Turn("running", "A live process has a turn open", row, _closing_deadline(situation))
    if owner.since >= transcript.last.at:
        return Turn("ended", "Its process is idle", Evidence(owner.path))
    deadline = max(transcript.last.at, situation.records.modified) + STATUS_LAG
    if situation.now < deadline:
        return Turn("running", "A turn has just opened", row, deadline)
    if any(not other.alive and other.started > owner.started for other in situation.processes):
        return _without_owner(situation, row)  # the idle one only holds older background work
    return Turn("unknown", "A turn is open, but its process says that it is idle", row)


def _without_owner(situation: Situation, row: Evidence) -> Turn:
    transcript = situation.records.transcript
    if transcript.phase == "closing":
        if deadline := _closing_deadline(situation):
            return Turn("unknown", "This version does not record whether its last text ends the turn", row, deadline)
        return Turn(*_SETTLED["ended"], row)
    if transcript.exited or situation.exited_after(transcript.last.at):
        return Turn("interrupted", "You left its terminal", row)
    if situation.registry_problem:
        return Turn("unknown", situation.registry_problem, row)
    return Turn("dead", "The turn is open and its process is gone", row)


def _closing_deadline(situation: Situation) -> float | None:
    transcript = situation.records.transcript
    deadline = transcript.last.at + CLOSING_PAUSE
    return deadline if transcript.phase == "closing" and situation.now < deadline and not transcript.exited else None
