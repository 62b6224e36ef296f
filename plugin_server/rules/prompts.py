"""Which prompt a live process waits on. The status file says that one is open; the transcripts say which."""

from msgspec import Struct

from plugin_server.records.calls import PLAN_TOOL, QUESTION_TOOL, input_of
from plugin_server.records.facts import Call, Process
from plugin_server.records.markup import one_line
from plugin_server.records.work import AGENT_TOOLS
from plugin_server.rules.jobs import Jobs
from plugin_server.rules.situation import Situation
from plugin_server.rules.verdict import Evidence

_KIND_OF_TOOL = {QUESTION_TOOL: "question", PLAN_TOOL: "plan"}
_UNNAMED = {"permission": "Asks for permission", "question": "Has a question", "plan": "Approve the plan"}
_VERBS = {"WebFetch": "Fetch", "WebSearch": "Search", "MultiEdit": "Edit", "NotebookEdit": "Edit", "Bash": "Run"}
# They ask only outside the project, and never record that they started.
_RARELY_ASK = frozenset({"Read", "Glob", "Grep", "ToolSearch", *AGENT_TOOLS})


class OpenPrompt(Struct):
    kind: str
    text: str
    at: float
    evidence: Evidence
    call: Call | None
    asker: str  # the transcript that has the call


def kind_of(tool: str) -> str:
    return _KIND_OF_TOOL.get(tool, "permission")


def describe(call: Call, cwd: str) -> str:
    """A call in a few words."""
    asked = input_of(call)
    if call.tool == QUESTION_TOOL:
        return one_line(asked.questions[0].question if asked.questions else "") or _UNNAMED["question"]
    if call.tool == PLAN_TOOL:
        return _UNNAMED["plan"]
    path = (asked.file_path or asked.notebook_path or "").removeprefix(cwd + "/")
    subject = asked.command or path or asked.url or asked.query or asked.pattern or asked.skill or asked.description
    tool = call.tool.removeprefix("mcp__").replace("__", " ")
    return one_line(f"{_VERBS.get(tool, tool)} {subject}" if subject else f"Use {tool}")


def open_prompt(situation: Situation, jobs: Jobs) -> OpenPrompt | None:
    live = situation.live
    if not live:
        return None
    calls = _unstarted_calls(situation, jobs)
    for process in live:
        if process.status == "waiting" and process.waiting_for != "dialog open":
            return _named_by_status(situation, process, calls)
    # Some versions and modes do not flag a question, but only a person can answer these calls.
    for path, call in calls:
        if call.tool in _KIND_OF_TOOL and any(_could_hold(process, call) for process in live):
            text = describe(call, situation.records.transcript.cwd)
            return OpenPrompt(_KIND_OF_TOOL[call.tool], text, call.mark.at, Evidence(path, call.mark.line), call, path)
    return None


def _could_hold(process: Process, call: Call) -> bool:
    answered_since = process.status in ("busy", "idle", "shell") and process.since > call.mark.at
    return process.started <= call.mark.at and process.status != "idle" and not answered_since


def _named_by_status(situation: Situation, process: Process, calls: list[tuple[str, Call]]) -> OpenPrompt:
    is_question = process.waiting_for == "input needed"
    fitting = [(path, call) for path, call in calls if call.tool == QUESTION_TOOL or not is_question]
    # The calls of one reply ask in order, so each file offers its first.
    firsts: dict[str, Call] = {}
    for path, each in sorted(fitting, key=lambda pair: pair[1].tool in _RARELY_ASK):
        firsts.setdefault(path, each)
    # A subagent's calls never record their start, so the one nearest to the change of status is the best guess.
    call = min(firsts.values(), key=lambda c: (c.tool in _RARELY_ASK, abs(process.since - c.mark.at)), default=None)
    kind = "question" if is_question else kind_of(call.tool if call else "")
    text = describe(call, situation.records.transcript.cwd) if call else _UNNAMED[kind]
    asker = next((path for path, each in firsts.items() if each is call), "")
    return OpenPrompt(kind, text, process.since, Evidence(process.path), call, asker)


def _unstarted_calls(situation: Situation, jobs: Jobs) -> list[tuple[str, Call]]:
    records = situation.records
    calls = [(records.path, call) for call in records.transcript.calls.values() if not call.started]
    for job in jobs.all:
        if job.status == "running" and (agent := records.agents.get(job.id)) and agent.transcript:
            calls += [(agent.path, call) for call in agent.transcript.calls.values()]
    return calls
