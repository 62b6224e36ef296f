"""Launches and ends of agents, workflows, background commands and monitors, as the parent's transcript has them."""

import re

from msgspec import Struct

from plugin_server.records import markup
from plugin_server.records.calls import input_of
from plugin_server.records.facts import Call, Mark, Transcript, Work, WorkKind, WorkStatus
from plugin_server.records.rows import Block, Row, decode, texts_of

AGENT_TOOLS = frozenset({"Agent", "Task"})
_STOP_TOOLS = frozenset({"TaskStop", "KillShell", "KillBash"})
_POLL_TOOLS = frozenset({"TaskOutput", "BashOutput"})
TOOLS = AGENT_TOOLS | _STOP_TOOLS | _POLL_TOOLS | {"Bash", "PowerShell", "Workflow", "Monitor", "SendMessage"}
_ENDS: dict[str | None, WorkStatus] = {
    "completed": "completed",
    "failed": "failed",
    "killed": "killed",
    "stopped": "stopped",
}
_SILENT_SHELL_VERSIONS = ("0.", "1.", "2.0.")
_NEVER_RAN = ("<tool_use_error>", "InputValidationError", "User denied tool use", markup.TIMED_OUT)
_FAILED_AGENTS = re.compile(r"<agents_error>(\d{1,6})</agents_error>")


class _Polled(Struct):
    task_id: str = ""
    status: str | None = None


class _Result(Struct, rename="camel"):
    status: str | None = None
    agent_id: str | None = None
    resumed_agent_id: str | None = None
    resolved_model: str | None = None
    task_id: str | None = None
    run_id: str | None = None
    summary: str | None = None
    workflow_name: str | None = None
    background_task_id: str | None = None
    shell_id: str | None = None
    task: _Polled | None = None


def launch_agent(facts: Transcript, call: Call) -> None:
    asked = input_of(call)
    label = markup.one_line(asked.description or asked.prompt or "Agent")
    facts.work[call.id] = Work("agent", call.id, label, call.mark, facts.turns, model=asked.model or "")


def apply_result(facts: Transcript, call: Call | None, row: Row, block: Block, mark: Mark) -> None:
    agent = facts.work.get(block.tool_use_id)
    if block.is_error:
        if agent:
            _agent_error(facts, agent, row, block, mark)
        return
    result = decode(row.tool_use_result, _Result) or _Result()
    if agent:
        _agent_result(facts, block.tool_use_id, agent, result, mark)
    elif result.background_task_id:
        command = _launch(facts, "command", result.background_task_id, call, block, mark)
        command.reports_end = not (row.version or "").startswith(_SILENT_SHELL_VERSIONS)
    elif result.task_id and result.run_id:
        facts.work = {key: work for key, work in facts.work.items() if work.run_id != result.run_id}  # a resumed run
        workflow = _launch(facts, "workflow", result.task_id, call, block, mark)
        workflow.run_id = result.run_id
        workflow.label = markup.one_line(result.summary or result.workflow_name or "Workflow")
    elif revived := _find(facts, result.resumed_agent_id):
        revived.status, revived.ended, revived.on_purpose = "running", None, False
        revived.began, revived.turn, revived.background = mark, facts.turns, True
    elif call:
        _follow_up(facts, call, result, block, mark)


def _follow_up(facts: Transcript, call: Call, result: _Result, block: Block, mark: Mark) -> None:
    if call.tool == "Monitor" and result.task_id:
        _launch(facts, "monitor", result.task_id, call, block, mark)
    elif call.tool in _STOP_TOOLS:
        asked = input_of(call)
        if (stopped := _find(facts, asked.task_id or asked.shell_id)) and stopped.status != "completed":
            stopped.on_purpose = True
            _end(facts, stopped, "killed", mark)
    elif call.tool in _POLL_TOOLS:
        polled = result.task or _Polled(result.shell_id or "", result.status)
        if (work := _find(facts, polled.task_id)) and (status := _ENDS.get(polled.status)):
            _end(facts, work, status, mark)


def _agent_result(facts: Transcript, call_id: str, agent: Work, result: _Result, mark: Mark) -> None:
    agent.id = result.agent_id or agent.id
    agent.model = result.resolved_model or agent.model
    facts.launches[agent.id] = call_id
    if result.status != "async_launched":
        _end(facts, agent, "completed", mark)
    elif not agent.background:
        agent.background, agent.status, agent.ended = True, "running", None


def _agent_error(facts: Transcript, agent: Work, row: Row, block: Block, mark: Mark) -> None:
    text = "".join(texts_of(block.content))
    rejected = row.tool_denial_kind == "user-rejected" or decode(row.tool_use_result, str) == "User rejected tool use"
    if row.tool_call_ended == "end_unknown":
        _end(facts, agent, "lost", mark)
    elif rejected or text.startswith(markup.INTERRUPT):
        agent.on_purpose = True
        _end(facts, agent, "killed", mark)
    else:
        _end(facts, agent, "refused" if row.tool_denial_kind or text.startswith(_NEVER_RAN) else "failed", mark)


def _launch(facts: Transcript, kind: WorkKind, task_id: str, call: Call | None, block: Block, mark: Mark) -> Work:
    asked = input_of(call) if call else None
    label = markup.one_line((asked and (asked.description or asked.command)) or task_id)
    work = facts.work[block.tool_use_id] = Work(kind, task_id, label, mark, facts.turns, background=True)
    facts.launches[task_id] = block.tool_use_id
    if early := facts.early_ends.pop(task_id, None):
        _end(facts, work, early, mark)
    return work


def notify(facts: Transcript, notice: str, mark: Mark) -> None:
    # What follows the summary is the task's own output, which may quote anything.
    head = notice.partition("<summary>")[0]
    status, task_id = _ENDS.get(markup.tag(head, "status")), markup.tag(head, "task-id")
    if status is None:
        return
    if work := _find(facts, task_id) or facts.work.get(markup.tag(head, "tool-use-id")):
        work.background = True
        _end(facts, work, status, mark)
        if failed := _FAILED_AGENTS.search(notice.rpartition("<usage>")[2]):
            work.failed_agents = int(failed[1])
    else:  # a quick command can end before the row that launches it is written
        facts.early_ends = dict([*list(facts.early_ends.items())[-31:], (task_id, status)])


def close_foreground(facts: Transcript, mark: Mark, status: WorkStatus) -> None:
    """End the agents that the turn was still waiting for."""
    for call_id in facts.calls:
        if (agent := facts.work.get(call_id)) and agent.status == "running":
            agent.on_purpose = status == "killed"
            _end(facts, agent, status, mark)


def _find(facts: Transcript, task_id: str | None) -> Work | None:
    return facts.work.get(facts.launches.get(task_id or "", ""))


def _end(facts: Transcript, work: Work, status: WorkStatus, mark: Mark) -> None:
    if work.status == status:
        return  # one end is written up to three times, and the first says when it happened
    work.status, work.ended = status, mark
    work.outlived_turn = facts.turns > work.turn or facts.phase not in ("open", "closing")
    # A resume writes `stopped` just before the message that caused it.
    work.message = facts.messages + (status == "stopped")
