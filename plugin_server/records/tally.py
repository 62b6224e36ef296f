"""What a stretch of a transcript used and cost. Only loops ask, so no other reading pays for it."""

import re
from collections.abc import Iterator

from msgspec import Struct, field

from plugin_server.records.files import MAX_FILE, MAX_LINE, Unreadable, open_record
from plugin_server.records.rows import decode_leniently

_PRICED = re.compile(rb'"type": ?"(assistant|cost-state)"')


class Usage(Struct, frozen=True):
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_input_tokens: int | None = 0
    cache_creation_input_tokens: int | None = 0

    @property
    def weight(self) -> float:
        """In input tokens, by the proportions that Anthropic's prices keep across models."""
        cached = 0.1 * (self.cache_read_input_tokens or 0) + 1.25 * (self.cache_creation_input_tokens or 0)
        return self.input_tokens + 5 * self.output_tokens + cached


class _ModelUsage(Usage, frozen=True, rename="camel"):
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_input_tokens: int | None = 0
    cache_creation_input_tokens: int | None = 0
    cost: float = field(default=0, name="costUSD")


class _Message(Struct):
    id: str = ""
    model: str = ""
    usage: Usage | None = None


class _Row(Struct, rename="camel"):
    type: str = ""
    timestamp: str = ""
    message: _Message | None = None
    total: float | None = field(default=None, name="totalCostUSD")
    model_usage: dict[str, _ModelUsage] = {}
    has_unknown_model_cost: bool = False


class Tally(Struct):
    end: int  # the offset that it reaches
    turns: int = 0
    replies: dict[str, tuple[str, Usage | None]] = {}  # by id, each with its model; those since the last total
    total: float | None = None  # Claude Code's own, for the whole session
    is_guess: bool = False  # it did not know a model's price
    rates: dict[str, float] = {}  # dollars for one unit of weight, by model, as that total implies


def tally_of(transcript: str, start: int, agents: list[str], since: str) -> Tally:
    """From an offset on, with what these subagents wrote since a timestamp."""
    tally, own, totalled_at = Tally(start), set(), since
    latest = since
    for row, tally.end in _rows(transcript, start):
        latest = row.timestamp or latest
        if row.type == "cost-state" and row.total is not None:
            tally.total, tally.is_guess, tally.replies, totalled_at = row.total, row.has_unknown_model_cost, {}, latest
            tally.rates = {model: each.cost / each.weight for model, each in row.model_usage.items() if each.weight}
        elif reply := _reply(row):
            own.add(reply.id)
            tally.replies[reply.id] = reply.model, reply.usage
    for row, _ in (found for path in agents for found in _rows(path, 0)):
        if row.timestamp > totalled_at and (reply := _reply(row)):
            tally.replies[reply.id] = reply.model, reply.usage
    tally.turns = len(own)
    return tally


def _reply(row: _Row) -> _Message | None:
    return row.message if row.type == "assistant" and row.message and row.message.model != "<synthetic>" else None


def _rows(path: str, offset: int) -> Iterator[tuple[_Row, int]]:
    file, found = open_record(path, MAX_FILE)
    with file:
        if found.st_size < offset:
            raise Unreadable("it is shorter than it was")
        file.seek(offset)
        while (line := file.readline(MAX_LINE)).endswith(b"\n"):
            offset += len(line)
            row = decode_leniently(line, _Row)
            if row is None and _PRICED.search(line):
                raise Unreadable("a row with its usage is damaged")
            yield row or _Row(), offset
