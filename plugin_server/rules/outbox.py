"""When a message may go, whether it has arrived, and what Cockpit's buttons say."""

import re
from collections.abc import Iterable

from plugin_server.records.calls import input_of
from plugin_server.records.facts import Call, Prompt, Transcript
from plugin_server.records.markup import one_line, typed_text, without_mentions
from plugin_server.rules.entries import Message
from plugin_server.rules.prompts import describe
from plugin_server.rules.situation import WRAP_UP_SKILL
from plugin_server.rules.standing import Standing
from plugin_server.rules.verdict import Finding, Job, counted

NOTICE_TAKES = 5  # seconds in which a job's end starts a turn
IN_TERMINAL = "It is open in a terminal"
SPINOFF_SKILL = "/cockpit:spinoff"
GO_ON = "Your last turn was cut short. Go on from where it stopped."
# Nothing that a permission rule, the list that carries it, or a shell reads as more than a word.
_ONE_PLAIN_COMMAND = re.compile(r"[\w./-]+( [\w./@%+=:-]+)*", re.ASCII)


def hold_of(standing: Standing, message: Message) -> str:
    """Why the message must wait, or nothing."""
    situation, turn = standing.situation, standing.turn.name
    transcript, live = situation.records.transcript, situation.live
    if situation.in_terminal:
        return IN_TERMINAL
    if situation.registry_problem or situation.records.path in situation.records.problems:
        return "Its records cannot be read"
    if turn in ("running", "waiting") or (live and turn == "unknown") or any(not each.status for each in live):
        return "Its turn has not ended"
    if any(process.entrypoint == "sdk-cli" for process in live):
        return "Another program is running it"
    if situation.loop and situation.loop.custody == "leaving":
        return "It is being handed over"
    if situation.is_loop and situation.runs and situation.runs[-1].outcome == "running" and not message.at_once:
        return "It waits for this run to end"
    if situation.is_loop and situation.budget_is_spent and not (message.past_budget or message.at_once):
        return "Today's budget is spent"
    if message.at_once:
        return ""
    if running := standing.jobs.running_in_background():
        return f"{_in_words(running)} still running"
    last_end = max((job.ended for job in standing.jobs.all if job.kind != "job"), default=0)
    if live and last_end > max(transcript.last.at, situation.now - NOTICE_TAKES):
        return "It is taking in the end of a job"
    return "Its turn has not ended" if any(process.status != "idle" for process in live) else ""


def stopped_by_a_message(standing: Standing) -> str:
    """What CloudCLI would kill if it were sent a message now, or nothing."""
    doomed = [job for job in standing.jobs.running_in_background() if job.kind in ("agent", "workflow")]
    return _in_words(doomed) if doomed and not standing.situation.in_terminal else ""


def _in_words(jobs: list[Job]) -> str:
    kinds: list[str] = [job.kind for job in jobs]
    return " and ".join(counted(kinds.count(kind), kind) for kind in dict.fromkeys(kinds))


def arrival(message: Message, transcript: Transcript) -> Prompt | None:
    wanted = _gist(typed_text([message.text]) or "(attachment)")
    since = [prompt for prompt in transcript.prompts if prompt.mark.line > message.after_line]
    if transcript.command and transcript.command_mark.at >= message.at:
        since.append(Prompt(transcript.command, transcript.asked, [], []))
    return next((prompt for prompt in since if _gist(prompt.text) == wanted), None)


def _gist(text: str) -> str:
    """Claude Code records a plugin's skill with the plugin's name in front, and only the start of a prompt is kept."""
    return one_line(re.sub(r"\A/[\w-]+:", "/", text)[:500], 400)


def is_overtaken(message: Message, transcript: Transcript) -> bool:
    return message.kind in ("answer", "wrap_up") and transcript.asked.line > message.after_line


def exact_rule(call: Call) -> str:
    """The permission rule that allows this call and no other, if there is one."""
    asked = input_of(call)
    is_plain = call.tool == "Bash" and _ONE_PLAIN_COMMAND.fullmatch(asked.command or "")
    return f"Bash({asked.command})" if is_plain and not asked.dangerously_disable_sandbox else ""


def retry_text(call: Call, cwd: str) -> str:
    return without_mentions(f"I missed your permission prompt ({describe(call, cwd)}). Make the same call again.")


def spinoff_text(loose_end: str) -> str:
    return f"{SPINOFF_SKILL} {without_mentions(loose_end)}"


def answer_text(question: str, answer: str) -> str:
    return f"{without_mentions(f'You asked: {one_line(question, 300)}')}\nMy answer: {answer}"


def wrap_up_text(loose_ends: Iterable[Finding], has_skill: bool) -> str:
    listed = "".join(f"\n- {each.text}" for each in loose_ends)
    ask = "Wrap up this session: close its loose ends, start nothing new, and tell me of any that you cannot close."
    return (WRAP_UP_SKILL + " Open now:" * bool(listed) if has_skill else ask) + without_mentions(listed)
