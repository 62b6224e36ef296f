"""The few fields of a transcript row that matter. Everything else is skipped without being built."""

import re
from functools import cache
from typing import TypeVar

import msgspec
from msgspec import Raw, Struct, field

from plugin_server.records.files import UNDECODABLE

T = TypeVar("T")
NOTHING = Raw(b"null")
# Claude Code cuts long texts by UTF-16 unit, which can leave half an emoji that strict JSON forbids.
_ESCAPE = re.compile(rb"\\(?:ud[89ab]..\\ud[c-f]..|(ud[89a-f]..)|.)", re.IGNORECASE)


class Block(Struct, gc=False):
    type: str = ""
    text: Raw = NOTHING
    id: str = ""
    name: str = ""
    input: Raw = NOTHING
    tool_use_id: str = ""
    is_error: bool | None = None
    content: Raw = NOTHING


class Message(Struct, gc=False):
    content: str | list[Block] = ""
    model: str | None = None
    stop_reason: str | None = None


class Origin(Struct, gc=False):
    kind: str = ""


class Attachment(Struct, rename="camel", gc=False):
    type: str = ""
    prompt: Raw = NOTHING
    command_mode: str | None = None
    origin: Origin | None = None
    is_meta: bool | None = None


class CommandRun(Struct, gc=False):
    command: str = ""


class Row(Struct, rename="camel", gc=False):
    # The commonest first and as they are written, which is the order that msgspec tries.
    parent_uuid: str | None = None
    is_sidechain: bool | None = None
    cwd: str | None = None
    version: str | None = None
    message: Message | None = None
    type: str = ""
    uuid: str | None = None
    timestamp: str | None = None
    tool_use_result: Raw = NOTHING
    entrypoint: str | None = None
    subtype: str | None = None
    is_meta: bool | None = None
    is_compact_summary: bool | None = None
    queue_transcript_only: bool | None = None
    is_api_error_message: bool | None = None
    turn_origin: str | None = None
    origin: Origin | None = None
    attachment: Attachment | None = None
    content: Raw = NOTHING
    operation: str | None = None
    tool_use_id: str | None = None
    tool_call_ended: str | None = None
    tool_denial_kind: str | None = None
    tool_ends_turn: bool | None = None
    custom_title: str | None = None
    ai_title: str | None = None
    permission_mode: str | None = None
    pr_number: int | None = None
    pr_url: str | None = None
    total_cost: float | None = field(default=None, name="totalCostUSD")
    command_run: CommandRun | None = None


decode_sound_row = msgspec.json.Decoder(Row).decode


def decode_row(line: bytes) -> Row | None:
    try:
        return decode_sound_row(line)
    except UNDECODABLE:
        return decode_leniently(line, Row)


def decode_leniently(line: bytes, shape: type[T]) -> T | None:
    return decode(line, shape) or decode(_ESCAPE.sub(lambda found: rb"\ufffd" if found[1] else found[0], line), shape)


_decoder_of = cache(msgspec.json.Decoder)


def decode(part: Raw | bytes, shape: type[T]) -> T | None:
    """A part of a row in the shape expected, or None where it has another."""
    try:
        return _decoder_of(shape).decode(part)  # type: ignore[arg-type, no-any-return]
    except UNDECODABLE:
        return None


def texts_of(content: str | list[Block] | Raw) -> list[str]:
    if isinstance(content, Raw):
        content = decode(content, str) or decode(content, list[Block]) or []
    if isinstance(content, str):
        return [content]
    return [decode(block.text, str) or "" for block in content if block.type == "text"]
