"""Fold a Codex rollout into the same facts as a Claude Code transcript."""

import os
import re
import time
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Raw, Struct

from plugin_server.records import markup, turns
from plugin_server.records.facts import Call, Mark, Step, Transcript
from plugin_server.records.files import Lines
from plugin_server.records.rows import NOTHING, decode, decode_leniently

QUESTION_TOOL = "request_user_input"
_FILE = re.compile(r"rollout-.*?([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\.jsonl")
_CONTEXT = ("<", "# AGENTS.md")  # how the messages begin that Codex itself adds in the person's role


class _Text(Struct):
    text: str = ""


class _Spawn(Struct):
    parent_thread_id: str = ""


class _Subagent(Struct):
    thread_spawn: _Spawn | None = None


class _Source(Struct):
    subagent: _Subagent | str | None = None


class _Item(Struct):
    type: str = ""
    content: Raw = NOTHING


class _Payload(Struct):
    type: str = ""
    id: str | None = None
    cwd: str | None = None
    source: _Source | str | None = None
    approval_policy: Raw = NOTHING
    message: Raw = NOTHING
    error: Raw = NOTHING
    item: _Item | None = None
    role: str = ""
    content: Raw = NOTHING
    name: str = ""
    call_id: str | None = None
    arguments: Raw = NOTHING
    thread_name: str | None = None
    success: bool | None = None
    changes: dict[str, Raw] | None = None


class _Line(Struct):
    type: str = ""
    timestamp: str | None = None
    payload: _Payload | None = None


class _Planned(Struct):
    step: str
    status: str


class _Plan(Struct):
    plan: list[_Planned]


class _Error(Struct):
    message: str = ""


def session_named(file_name: str) -> str | None:
    named = _FILE.fullmatch(file_name)
    return (
        named[1] if named else file_name.removesuffix(".jsonl") if re.fullmatch(r"[\w.-]+\.jsonl", file_name) else None
    )


def add_rollout_lines(facts: Transcript, lines: Lines) -> bool:
    for line, number in lines:
        row = decode_leniently(line, _Line)
        if row is None:
            if not turns.pass_over_damage(facts, line, number):
                return False
        elif row.payload:
            _READERS.get(row.type, _ignore)(facts, row.payload, Mark(number, row.timestamp))
        elif bare := decode_leniently(line, _Payload):
            _bare_item(facts, bare, Mark(number))
    return True


def _ignore(_facts: Transcript, _payload: _Payload, _mark: Mark) -> None:
    pass


def _meta(facts: Transcript, meta: _Payload, _mark: Mark) -> None:
    if facts.entrypoint:
        return  # a fork repeats its parent's after its own
    facts.entrypoint, facts.cwd = "codex", meta.cwd or ""
    if isinstance(meta.source, _Source) and (subagent := meta.source.subagent):
        spawn = subagent.thread_spawn if isinstance(subagent, _Subagent) else None
        facts.parent = spawn.parent_thread_id if spawn else "unknown"


def _context(facts: Transcript, context: _Payload, _mark: Mark) -> None:
    facts.mode = decode(context.approval_policy, str) or ""


def _event(facts: Transcript, event: _Payload, mark: Mark) -> None:
    item = event.item or _Item()
    match event.type:
        case "task_started":
            turns.open_turn(facts, mark)
            facts.proposed = None
        case "task_complete" if bytes(event.error) != b"null":
            said = decode(event.error, str) or (decode(event.error, _Error) or _Error()).message
            facts.error = markup.one_line(said)
            turns.move(facts, "failed", mark)
        case "task_complete" | "turn_aborted":
            turns.move(facts, "ended" if event.type == "task_complete" else "interrupted", mark)
        case "user_message":
            _prompt(facts, decode(event.message, str) or "", mark)
        case "item_completed" if item.type == "UserMessage":
            _prompt(facts, _text_of(item.content), mark)
        case "item_completed" if item.type == "Plan":
            facts.proposed = facts.made.planned = mark
        case "thread_name_updated":
            facts.custom_title = markup.one_line(event.thread_name or "", 500)
        case "patch_apply_end" if event.success:
            facts.made.edits |= dict.fromkeys(event.changes or (), mark)


def _prompt(facts: Transcript, text: str, mark: Mark) -> None:
    turns.add_prompt(facts, text.strip() or "(attachment)", mark, [])
    if facts.phase != "open":  # versions before turn events
        turns.open_turn(facts, mark)


def _text_of(content: Raw) -> str:
    return "\n".join(part.text for part in decode(content, list[_Text]) or ())


def _response(facts: Transcript, item: _Payload, mark: Mark) -> None:
    if item.call_id and item.type.endswith("_output"):
        facts.calls.pop(item.call_id, None)
    elif item.call_id and item.type.endswith("_call"):
        arguments = (decode(item.arguments, str) or "{}").encode()
        facts.calls[item.call_id] = Call(item.call_id, item.name, arguments, mark)
        if item.name == "update_plan" and (planned := decode(arguments, _Plan)):
            facts.steps = [Step("", markup.one_line(each.step), each.status) for each in planned.plan]
            facts.steps_mark = mark
    if facts.phase == "open":
        facts.last = mark


def _bare_item(facts: Transcript, item: _Payload, mark: Mark) -> None:
    """The oldest form has no events, so nothing in it says that a turn has ended."""
    if item.type == "message" and item.role == "user":
        text = _text_of(item.content)
        facts.cwd = facts.cwd or markup.tag(text, "cwd")
        if not text.startswith(_CONTEXT):
            _prompt(facts, text, mark)
    else:
        _response(facts, item, mark)


_READERS = {"session_meta": _meta, "turn_context": _context, "event_msg": _event, "response_item": _response}


def writer_of(rollout: str) -> int | None:
    """Codex keeps no status file, but its process holds the rollout open."""
    return _open_rollouts(int(time.monotonic())).get(os.path.realpath(rollout))


@lru_cache(maxsize=1)
def _open_rollouts(_second: int) -> dict[str, int]:
    return dict(_held())


def _held() -> Iterator[tuple[str, int]]:
    import psutil

    for process in psutil.process_iter():
        try:
            if "codex" in process.name().casefold():
                yield from ((file.path, process.pid) for file in process.open_files())
        except psutil.Error:
            continue
