"""Fold a transcript's rows, in file order, into facts about its turns."""

import re

from plugin_server.records import markup, products, steps, work
from plugin_server.records.facts import Call, Mark, Phase, Transcript
from plugin_server.records.files import UNDECODABLE, Lines
from plugin_server.records.rows import Block, Row, decode_leniently, decode_sound_row, texts_of
from plugin_server.records.turns import PROMPT_LIMIT, add_prompt, move, open_turn, pass_over_damage

KEPT_ANCHORS = 8
ROOT = ""  # the parent of a first row
# A line's first type, captured where it is of a row that no reader wants. Such rows make up much of a transcript.
# Inside a string these quotes would be escaped, and no object that opens earlier has one of these types.
PASSED_OVER = re.compile(rb'"type":"(progress"|api-request|file-history-snapshot")?')
_IN_BACKGROUND = re.compile(rb"backgroundTaskId").search
PERSON = (None, "sdk", "human")
_AFTER_REPLY: dict[str | None, Phase] = {
    "end_turn": "ended",
    "stop_sequence": "ended",
    "refusal": "ended",
    "max_tokens": "closing",
    None: "closing",
}


def add_session_lines(facts: Transcript, lines: Lines) -> bool:
    return _add_lines(facts, lines, sidechain=False)


def add_agent_lines(facts: Transcript, lines: Lines) -> bool:
    return _add_lines(facts, lines, sidechain=True)


def _add_lines(facts: Transcript, lines: Lines, sidechain: bool) -> bool:
    """Every row of every transcript passes through this loop, which is why it calls so little."""
    reader_of, first_type = _READERS.get, PASSED_OVER.search
    for line, number in lines:
        if (found := first_type(line, 0, 800)) and found.lastindex and line[-1] == 10:
            continue
        row: Row | None
        try:
            row = decode_sound_row(line)
        except UNDECODABLE:
            if (row := decode_leniently(line, Row)) is None:
                if not pass_over_damage(facts, line, number):
                    return False
                continue
        if row.is_sidechain and not sidechain:
            continue
        if not facts.cwd:
            facts.cwd = row.cwd or ""
        kind = row.type
        # The chain of rows back to the last reply: an edited prompt forks from one of them.
        if uuid := row.uuid:
            lineage = facts.lineage
            if kind == "assistant" or row.subtype == "compact_boundary":
                facts.lineage = [uuid]
            elif not lineage or lineage[-1] != row.parent_uuid:
                facts.lineage = [row.parent_uuid or ROOT, uuid]
            elif len(lineage) < KEPT_ANCHORS:
                lineage.append(uuid)
            else:
                lineage[-1] = uuid
        if reader := reader_of(kind):
            reader(facts, row, number)
    return True


def _person_speaks(facts: Transcript, row: Row, text: str, mark: Mark) -> None:
    work.close_foreground(facts, mark, "lost")
    add_prompt(facts, text, mark, facts.lineage[:-1] if row.uuid else [])
    del facts.lineage[:-1]
    open_turn(facts, mark)


def _user(facts: Transcript, row: Row, number: int) -> None:
    if row.message is None or row.is_compact_summary:
        return
    mark, content = Mark(number, row.timestamp), row.message.content
    results = 0
    for block in () if isinstance(content, str) else content:
        if block.type == "tool_result":
            _tool_result(facts, row, block, mark)
            results += 1
    if results:
        if results < len(content) and any(text.startswith(markup.INTERRUPT) for text in texts_of(content)):
            move(facts, "interrupted", mark)
        return
    facts.mode, facts.entrypoint = row.permission_mode or facts.mode, row.entrypoint or facts.entrypoint
    text = markup.typed_text(texts_of(content))
    automatic = row.turn_origin not in PERSON or (row.origin is not None and row.origin.kind != "human")
    if text.startswith(markup.NOTIFICATION):
        work.notify(facts, text, mark)
        automatic = True
    if row.queue_transcript_only:
        return
    if automatic:
        open_turn(facts, mark)
    elif row.is_meta:
        if text.startswith(markup.STOP_HOOK):
            move(facts, "open", mark)
    elif text.startswith(markup.INTERRUPT) and not row.turn_origin:
        move(facts, "interrupted", mark)
    elif text.startswith(markup.COMMAND):
        _command(facts, row, text, mark)
    elif row.turn_origin or not text.startswith(markup.NOT_TYPED):
        _person_speaks(facts, row, text or "(attachment)", mark)


def _command(facts: Transcript, row: Row, text: str, mark: Mark) -> None:
    line = markup.command_line(text)
    if row.turn_origin or text.startswith("<command-message>"):
        _person_speaks(facts, row, line, mark)
    elif line in markup.EXIT_COMMANDS:
        facts.exited = mark
    else:
        facts.command, facts.command_mark = markup.clip(line, PROMPT_LIMIT), mark  # built in, unless a reply follows


def _tool_result(facts: Transcript, row: Row, block: Block, mark: Mark) -> None:
    if call := facts.calls.pop(block.tool_use_id, None):
        if block.is_error and texts_of(block.content) == [markup.TIMED_OUT]:
            facts.missed.append(Call(call.id, call.tool, call.input, mark))
        elif call.tool in steps.TOOLS and not block.is_error:
            steps.apply(facts, call, row, mark)
        elif call.tool in products.TOOLS:
            products.apply(facts, call, row, block, mark)
    # Bash's is the commonest result by far, and matters there only if the command went to the background.
    if call is None or (_IN_BACKGROUND(row.tool_use_result) if call.tool == "Bash" else call.tool in work.TOOLS):
        work.apply_result(facts, call, row, block, mark)
    if row.tool_ends_turn:
        move(facts, "ended", mark)
    elif facts.phase in ("none", "open", "closing") and row.tool_call_ended != "end_unknown":
        facts.phase, facts.last, facts.exited = "open", mark, None


def _assistant(facts: Transcript, row: Row, number: int) -> None:
    message = row.message
    if message is None:
        return
    mark = Mark(number, row.timestamp)
    if row.is_api_error_message:
        facts.error = markup.one_line(" ".join(texts_of(message.content)))
        move(facts, "failed", mark)
        return
    if message.model == "<synthetic>":
        return
    facts.model = message.model or facts.model
    if facts.command and facts.phase not in ("open", "closing"):
        add_prompt(facts, facts.command, mark, [])
        open_turn(facts, mark)
    phase = _AFTER_REPLY.get(message.stop_reason, "open")
    for block in () if isinstance(message.content, str) else message.content:
        if block.type == "tool_use":
            call = facts.calls[block.id] = Call(block.id, block.name, bytes(block.input), mark)
            if block.id in facts.early_starts:
                facts.early_starts.remove(block.id)
                call.started = True
            if block.name in work.AGENT_TOOLS:
                work.launch_agent(facts, call)
            phase = "open"
        elif block.type != "text" and phase == "closing":
            phase = "open"
    if phase == "open" or (facts.calls and phase == "closing"):
        facts.phase, facts.last, facts.exited = "open", mark, None
    else:
        move(facts, phase, mark)


def _system(facts: Transcript, row: Row, number: int) -> None:
    if row.subtype == "compact_boundary":
        facts.compactions += 1
    elif row.subtype == "turn_duration" and facts.phase in ("open", "closing"):
        move(facts, "ended", Mark(number, row.timestamp))
    elif row.subtype == "stop_hook_summary" and facts.phase == "closing":
        facts.phase = "ended"
    elif row.subtype == "away_summary" or (row.command_run and row.command_run.command == "recap"):
        text = "".join(texts_of(row.content)).removesuffix(markup.RECAP_HINT)
        facts.recap = markup.one_line(markup.tag(text, "local-command-stdout") or text, PROMPT_LIMIT)
    elif row.subtype == "local_command" and markup.command_line("".join(texts_of(row.content))) in markup.EXIT_COMMANDS:
        facts.exited = Mark(number, row.timestamp)


def _attachment(facts: Transcript, row: Row, number: int) -> None:
    queued = row.attachment
    if queued is None or queued.type != "queued_command":
        return
    text = markup.typed_text(texts_of(queued.prompt))
    from_person = queued.command_mode in (None, "prompt") and (queued.origin is None or queued.origin.kind == "human")
    if text.startswith(markup.NOTIFICATION):
        work.notify(facts, text, Mark(number, row.timestamp))
    elif from_person and text and not queued.is_meta:
        add_prompt(facts, text, Mark(number, row.timestamp), [])


def _queue_operation(facts: Transcript, row: Row, number: int) -> None:
    if row.operation == "enqueue" and (text := "".join(texts_of(row.content))).startswith(markup.NOTIFICATION):
        work.notify(facts, text, Mark(number, row.timestamp))


def _call_started(facts: Transcript, row: Row, _number: int) -> None:
    if call := facts.calls.get(row.tool_use_id or ""):
        call.started = True
    elif row.tool_use_id:  # a tool can start while the reply that calls it still streams
        facts.early_starts = [*facts.early_starts[-31:], row.tool_use_id]


def _title(facts: Transcript, row: Row, _number: int) -> None:
    if row.custom_title is not None:
        facts.custom_title = markup.one_line(row.custom_title, 500)
    if row.ai_title:
        facts.ai_title = markup.one_line(row.ai_title)


def _permission_mode(facts: Transcript, row: Row, _number: int) -> None:
    facts.mode = row.permission_mode or facts.mode


def _cost(facts: Transcript, row: Row, number: int) -> None:
    if row.total_cost is not None:
        facts.cost, facts.cost_line = row.total_cost, number


def _pr_link(facts: Transcript, row: Row, number: int) -> None:
    if row.pr_number:
        products.note_pull_request(facts, row.pr_number, row.pr_url or "", Mark(number, row.timestamp))


_READERS = {
    "user": _user,
    "assistant": _assistant,
    "system": _system,
    "attachment": _attachment,
    "queue-operation": _queue_operation,
    "call-started": _call_started,
    "custom-title": _title,
    "ai-title": _title,
    "permission-mode": _permission_mode,
    "cost-state": _cost,
    "pr-link": _pr_link,
}
