"""A workflow's journal, which is its live record, and the summary written at its end."""

from msgspec import Struct

from plugin_server.records.facts import Journal, RunAgent
from plugin_server.records.files import read_document
from plugin_server.records.markup import one_line
from plugin_server.records.rows import decode


class _Entry(Struct, rename="camel"):
    type: str = ""
    key: str = ""
    agent_id: str = ""
    label: str | None = None
    phase: str | None = None


class _Summary(Struct):
    status: str = ""


def add_journal_line(journal: Journal, line: bytes, number: int) -> bool:
    entry = decode(line, _Entry)
    if entry is None:
        return False
    key = entry.key or entry.agent_id
    if entry.type == "started":
        journal.agents[key] = RunAgent(entry.agent_id, one_line(entry.label or ""), one_line(entry.phase or ""), number)
    elif entry.type in ("result", "failed") and (agent := journal.agents.get(key)):
        agent.status, agent.line = "completed" if entry.type == "result" else "failed", number
    return True


def read_run_status(path: str) -> str:
    return read_document(path, _Summary).status
