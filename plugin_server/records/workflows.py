"""A workflow's journal, which is its live record; its script; and the summary written at its end."""

import re

from msgspec import Struct

from plugin_server.records.facts import Journal, RunAgent
from plugin_server.records.files import MAX_DOCUMENT, Lines, open_record, read_document
from plugin_server.records.markup import one_line
from plugin_server.records.rows import decode

MOST_PHASES = 100
# A script's `meta` must be a plain literal, so its strings, words and brackets are all that there is to read.
_TOKEN = re.compile(r"""//.*|/\*(?s:.*?)(?:\*/|\Z)|(['"`])((?:\\.|(?!\1)[^\\])*+)\1?|\w+|[\[\]{}:]""")
_META = re.compile(r"\bconst\s+meta\s*=")


class _Entry(Struct, rename="camel"):
    type: str = ""
    key: str = ""
    agent_id: str = ""
    label: str | None = None
    phase: str | None = None


class _Summary(Struct):
    status: str = ""


def add_journal_lines(journal: Journal, lines: Lines) -> bool:
    entry = None
    for line, number in lines:
        if entry := decode(line, _Entry):
            _add_entry(journal, entry, number)
    return entry is not None


def _add_entry(journal: Journal, entry: _Entry, number: int) -> None:
    key = entry.key or entry.agent_id
    if entry.type == "started":
        journal.agents[key] = RunAgent(entry.agent_id, one_line(entry.label or ""), one_line(entry.phase or ""), number)
    elif entry.type in ("result", "failed") and (agent := journal.agents.get(key)):
        agent.status, agent.line = "completed" if entry.type == "result" else "failed", number


def read_run_status(path: str) -> str:
    return read_document(path, _Summary).status


def read_phases(path: str) -> list[str]:
    file, _ = open_record(path, MAX_DOCUMENT)
    with file:
        return phases_in(file.read(2**16).decode(errors="replace"))


def phases_in(script: str) -> list[str]:
    """The titles in `meta.phases`, which is the only record of the phases that have not begun."""
    meta = _META.search(script)
    titles, keys, last, before_last = [], [""], "", ""
    for token in _TOKEN.finditer(script, meta.end()) if meta else ():
        if token[0].startswith("/"):
            continue
        text = re.sub(r"\\(.)", r"\1", token[2]) if token[1] else token[0]
        key = before_last if last == ":" else ""
        if token[1] and (keys[2:], key) == (["phases", ""], "title"):
            titles.append(one_line(text))
        elif token[0] in ("{", "["):
            keys.append(key)
        elif token[0] in ("}", "]"):
            keys.pop()
            if len(keys) <= 1:
                break
        before_last, last = last, text
    return titles[:MOST_PHASES]
