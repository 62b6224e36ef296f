"""The State table: the first that applies wins."""

from collections.abc import Callable, Iterable
from datetime import datetime

from plugin_server.rules import names, shelves
from plugin_server.rules.loose_ends import GIT_LOOSE_ENDS, LOOSE_ENDS, git_counts_from, steps_of
from plugin_server.rules.reasons import HELD_TOO_LONG, LOOP_REASONS, REASONS
from plugin_server.rules.situation import Situation
from plugin_server.rules.standing import Standing, standing_of
from plugin_server.rules.verdict import Decision, Evidence, Finding, Progress, State, Verdict

SHOWN_PROMPTS = 5


def judge(situation: Situation) -> Verdict:
    records, transcript = situation.records, situation.records.transcript
    standing = standing_of(situation)
    reasons = _found(LOOP_REASONS if situation.is_loop else REASONS, standing)
    loose_ends = _found(LOOSE_ENDS, standing) if standing.at_rest and not situation.is_loop else []
    in_git, git_from = _found(GIT_LOOSE_ENDS, standing), git_counts_from(standing)
    git_counts = situation.now >= git_from and not situation.is_loop
    state, decision = _decide(standing, reasons, loose_ends + in_git if git_counts else loose_ends)
    if state == "ready" and git_counts and standing.git.problem:
        state, decision = "unknown", Decision("unreadable", standing.git.problem, standing.turn.evidence)
    topic, title = names.split(names.name_of(situation))
    earlier_from = shelves.earlier_from(situation, state)
    moments = [earlier_from, standing.turn.recheck_at, git_from if in_git or standing.git.problem else None]
    moments += [message.at + HELD_TOO_LONG for message in situation.messages]
    moments += [_midnight_after(situation.now)] if situation.loop else []
    deadlines = [each for each in moments if each and each > situation.now]
    return Verdict(
        id=records.id,
        provider=situation.provider,
        title=title,
        topic=topic,
        state=state,
        turn=standing.turn.name,
        earlier=earlier_from is not None and earlier_from <= situation.now,
        archived=shelves.is_archived(situation, reasons),
        unread=_is_unread(situation) and not situation.is_loop,
        is_loop=situation.is_loop,
        has_begun=bool(records.path),
        reasons=reasons,
        loose_ends=loose_ends + in_git,
        steps=Progress.of(steps_of(situation)[0]),
        prompts=[prompt.text for prompt in transcript.prompts if prompt.mark.line not in situation.not_the_persons][
            -SHOWN_PROMPTS:
        ],
        agents=[job for job in standing.jobs.all if job.kind == "agent"],
        jobs=[job for job in standing.jobs.all if job.kind != "agent"],
        decision=decision,
        repo=records.repo or (situation.listing.folder if situation.listing else ""),
        modified=records.modified,
        turn_began=transcript.opened.at or records.modified,
        recheck_at=min(deadlines, default=None),
    )


def _found(rules: Iterable[Callable[[Standing], Iterable[Finding]]], standing: Standing) -> list[Finding]:
    dismissed = standing.situation.notes.dismissed
    return [finding for rule in rules for finding in rule(standing) if finding.key not in dismissed]


def _decide(standing: Standing, reasons: list[Finding], loose_ends: list[Finding]) -> tuple[State, Decision]:
    situation, turn = standing.situation, standing.turn
    if reasons:
        return "needs_you", Decision(reasons[0].kind, reasons[0].text, reasons[0].evidence)
    if turn.name == "running":
        return "working", Decision("turn_open", turn.text, turn.evidence)
    for job in standing.jobs.awaited():
        return "working", Decision("background_work", f"{job.kind.capitalize()} running: {job.label}", job.evidence)
    for process in situation.live:
        if process.status == "shell":
            return "working", Decision("background_work", "A background command is running", Evidence(process.path))
    if doubt := doubt_of(standing):
        return "unknown", doubt
    if loose_ends:
        return "loose_ends", Decision(loose_ends[0].kind, loose_ends[0].text, loose_ends[0].evidence)
    return "ready", Decision("at_rest", turn.text, turn.evidence)


def doubt_of(standing: Standing) -> Decision | None:
    situation, turn = standing.situation, standing.turn
    if (
        situation.provider != "claude"
        and situation.records.transcript.phase == "none"
        and not situation.records.problems
    ):
        return Decision("no_reader", f"{situation.provider.capitalize()} records are not read", turn.evidence)
    for path, cause in situation.records.problems.items():
        what = "its transcript" if path == situation.records.path else path.rstrip("/").rpartition("/")[2]
        return Decision("unreadable", f"Cannot read {what}: {cause}", Evidence(path))
    if turn.name == "unknown":
        return Decision("unsettled", turn.text, turn.evidence)
    for job in standing.jobs.all if situation.provider == "codex" else ():
        if job.status in ("running", "unknown"):
            return Decision("unsettled", f"No end is recorded for its subagent: {job.label}", job.evidence)
    for launch in standing.jobs.launches:
        if launch.job.status == "unknown" and launch.work.reports_end:
            return Decision("unsettled", situation.registry_problem, launch.job.evidence)
    return None


def _midnight_after(moment: float) -> float:
    return datetime.fromordinal(datetime.fromtimestamp(moment).toordinal() + 1).timestamp()


def _is_unread(situation: Situation) -> bool:
    active = situation.records.transcript.last.at
    return active > max(situation.notes.seen_at, situation.first_run) and not situation.exited_after(active)
