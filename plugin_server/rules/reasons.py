"""Why a session needs the person. One function for each kind; a reason clears by no longer being found."""

from collections.abc import Iterator

from plugin_server.records.calls import PLAN_TOOL, QUESTION_TOOL
from plugin_server.records.facts import Call, Work
from plugin_server.records.markup import one_line
from plugin_server.rules.jobs import CLOCK_SLACK
from plugin_server.rules.loops import budget, handover, loop_failed, proposal
from plugin_server.rules.outbox import IN_TERMINAL, hold_of
from plugin_server.rules.prompts import describe
from plugin_server.rules.situation import Situation
from plugin_server.rules.standing import Standing
from plugin_server.rules.verdict import Evidence, Finding, key_of

HELD_TOO_LONG = 300  # seconds


def waiting(standing: Standing) -> Iterator[Finding]:
    if prompt := standing.prompt:
        yield Finding(prompt.kind, prompt.text, "", prompt.at, prompt.evidence)
    elif standing.turn.name == "waiting":  # these two are Codex's
        yield Finding(
            "question", standing.turn.text, "", standing.situation.records.transcript.last.at, standing.turn.evidence
        )
    elif standing.turn.name == "ended" and (plan := standing.situation.records.transcript.proposed):
        yield Finding("plan", "Approve the plan", key_of("plan", plan), plan.at, standing.turn.evidence)


def missed_calls(situation: Situation) -> dict[str, tuple[str, Call]]:
    """By the key of its reason, each with its transcript."""
    records, of_earlier_runs = situation.records, situation.loop.missed if situation.loop else []
    again = {(call.tool, call.input) for call in of_earlier_runs}
    missed = [(records.path, call) for call in of_earlier_runs]
    missed += [(records.path, call) for call in records.transcript.missed if (call.tool, call.input) not in again]
    for agent in records.agents.values():
        if agent.transcript and agent.transcript.missed:
            missed += [
                (agent.path, call) for call in agent.transcript.missed if call.mark.at > records.transcript.asked.at
            ]
    return {f"missed_prompt:{call.id}": (path, call) for path, call in missed}


def missed_prompt(standing: Standing) -> Iterator[Finding]:
    records = standing.situation.records
    for key, (path, call) in missed_calls(standing.situation).items():
        text = f"Missed: {describe(call, records.transcript.cwd)}"
        yield Finding("missed_prompt", text, key, call.mark.at, Evidence(path, call.mark.line))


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
    transcript = situation.records.transcript
    ended = [(job, f"detached:{job.id}") for job in standing.jobs.detached if job.ended > transcript.asked.at]
    for launch in standing.jobs.launches:
        work, job = launch.work, launch.job
        if work.kind not in ("command", "workflow") or job.status not in ("completed", "failed"):
            continue
        if work.ended and work.outlived_turn and work.ended.line >= transcript.asked.line:
            ended.append((job, key_of("job_finished", work.ended)))
    for job, key in ended:
        if situation.notes.seen_at <= job.ended and not situation.exited_after(job.ended):
            text = f"{'Finished' if job.status == 'completed' else job.status.capitalize()}: {job.label}"
            yield Finding("job_finished", text, key, job.ended, job.evidence)


def declared(standing: Standing) -> Iterator[Finding]:
    situation = standing.situation
    answered = {message.id for message in situation.messages}
    for each in situation.declared:
        if each.open_since >= situation.records.transcript.asked.at and each.key not in answered:
            record = Evidence("cockpit report" if each.by_report else "cockpit ask")
            yield Finding("declared", one_line(each.question), each.key, each.at, record)


def release(standing: Standing) -> Iterator[Finding]:
    for each in standing.situation.releases:
        if each.state == "pending":
            yield Finding("release", one_line(f"Release: {each.text}"), "", each.at, Evidence(f"release:{each.id}"))


def held(standing: Standing) -> Iterator[Finding]:
    situation = standing.situation
    for message in situation.messages:
        evidence, due = Evidence(f"outbox:{message.id}"), message.at + HELD_TOO_LONG
        if message.kind == "run":
            is_stuck = not situation.records.path or hold_of(standing, message) == IN_TERMINAL
            if situation.now >= due and (message.cause or is_stuck):
                why = hold_of(standing, message) or message.cause or "CloudCLI has not taken it"
                yield Finding("loop_failed", f"A run cannot start. {why}", "", due, evidence)
        elif message.state == "failed":
            yield Finding("held", f"Not sent: {message.cause}", "", max(message.at, message.sent_at), evidence)
        elif message.is_under_way and situation.now >= due:
            why = hold_of(standing, message) or message.cause or "It has not arrived"
            yield Finding("held", f"Your message waits. {why}", "", due, evidence)


_EITHER = (waiting, release, declared, missed_prompt)
REASONS = (*_EITHER, api_error, died, proposal, handover, held, job_finished)
LOOP_REASONS = (*_EITHER, loop_failed, budget, held)  # an error or a death is a failed run, and a run's end is no news
MOST_PRESSING_FIRST = ("permission", "question", "plan", *(rule.__name__ for rule in (*LOOP_REASONS[:-1], *REASONS)))
