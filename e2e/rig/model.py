"""A scripted Anthropic Messages server.

A script is a list of replies under a phrase. The newest user text that holds a known phrase picks the script, and the
number of assistant messages since picks the reply. A subagent's prompt is its phrase.
"""

import asyncio
import contextlib
import json
import re
import threading
import uuid
from dataclasses import dataclass, field

from aiohttp import web

from e2e.rig.background import serving

CHUNK_PAUSE = 0.02


@dataclass
class Reply:
    blocks: list = field(default_factory=list)
    until: threading.Event | None = None  # the last block keeps streaming until this is set
    status: int = 200
    error: dict | None = None

    def __add__(self, other):
        return Reply(self.blocks + other.blocks, other.until)


def say(text, until=None):
    return Reply([{"type": "text", "text": text}], until)


def call(tool, /, **tool_input):
    return Reply([{"type": "tool_use", "name": tool, "input": tool_input}])


def bash(command, description="Run a script", **extra):
    return call("Bash", command=command, description=description, **extra)


def agent(description, prompt, **extra):
    return call("Agent", description=description, prompt=prompt, subagent_type="general-purpose", **extra)


def fail(message, status=400, kind="invalid_request_error"):
    return Reply(status=status, error={"type": kind, "message": message})


def plan(text):
    """The replies that write a plan and ask for its approval."""

    def write(body):
        path = re.findall(r"/[\w/.-]+/plans/[\w-]+\.md", json.dumps(body["messages"]))[-1]
        return call("Write", file_path=path, content=text)

    return write, call("ExitPlanMode")


def steps(done, *subjects):
    """The replies that list steps, finish the first `done` and start the next."""
    created = [call("TaskCreate", subject=each, description=each, activeForm=each) for each in subjects]
    statuses = ["completed"] * done + ["in_progress"] * (done < len(subjects))
    updated = [call("TaskUpdate", taskId=str(number), status=status) for number, status in enumerate(statuses, 1)]
    return call("ToolSearch", query="select:TaskCreate,TaskUpdate"), sum(created, Reply()), sum(updated, Reply())


def workflow(model, gate):
    """The call that runs three phases. One agent of the first fails, and the second waits at `gate`."""
    script = """export const meta = {name: 'month-end', description: 'Close the month',
      phases: [{title: 'Gather', detail: 'two sources'}, {title: 'Check'}, {title: 'Report'}]}
    const schema = {type: 'object', properties: {total: {type: 'number'}}, required: ['total']}
    phase('Gather')
    await parallel([
      () => agent('Add up the bank feed', {label: 'Bank feed', model: 'haiku', schema}),
      () => agent('Add up the card feed', {label: 'Card feed'})])
    phase('Check')
    await agent('Compare the totals', {label: 'Compare totals'})
    phase('Report')
    return await agent('Write the summary', {label: 'Summary'})
    """
    model.on("Add up the bank feed", call("StructuredOutput", total=42))
    model.on("Add up the card feed", fail("bad request"))
    model.on("Compare the totals", bash(f"./job.sh {gate}"), say("They agree."))
    return call("Workflow", script=script)


def question(text, *options, several=False):
    choices = [{"label": label, "description": description} for label, description in options]
    return {"question": text, "header": "Choice", "multiSelect": several, "options": choices}


WITH_WORKFLOWS = {"effort": "ultracode", "toolsSettings": {"allowedTools": ["Workflow"]}}


def texts(message):
    content = message["content"]
    return [content] if isinstance(content, str) else [block["text"] for block in content if block["type"] == "text"]


def _new_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:24]}"


class Model:
    def __init__(self):
        self.scripts = {}
        self.requests = []
        self._server = contextlib.ExitStack()
        self.url = self._server.enter_context(serving(web.post("/v1/messages", self._handle)))

    def on(self, phrase, *replies):
        """Script a phrase. A reply may be a function of the request's body."""
        self.scripts[phrase] = replies
        return phrase

    def heard(self, text):
        """The requests whose conversation has this text."""
        return [each for each in self.requests if json.dumps(text)[1:-1] in json.dumps(each["messages"])]

    def stop(self):
        self._server.close()

    def _choose(self, body):
        if not body.get("tools") and "title" in json.dumps(body.get("output_config", {})):
            return say('{"title": "Scripted title"}')
        step = 0
        for message in reversed(body["messages"]):
            step += message["role"] == "assistant"
            for text in reversed(texts(message) if message["role"] == "user" else []):
                phrases = [] if "<task-notification>" in text else [each for each in self.scripts if each in text]
                if phrases:
                    replies = self.scripts[max(phrases, key=len)]
                    reply = replies[step] if step < len(replies) else say("Noted.")
                    return reply(body) if callable(reply) else reply
        return say("Noted.")

    async def _handle(self, request):
        body = await request.json()
        self.requests.append(body | {"session": request.headers.get("x-claude-code-session-id")})
        reply = self._choose(body)
        if reply.error:
            return web.json_response({"type": "error", "error": reply.error}, status=reply.status)
        response = web.StreamResponse(headers={"request-id": _new_id("req"), "content-type": "text/event-stream"})
        await response.prepare(request)
        try:
            async for kind, data in _events(body["model"], reply):
                await response.write(f"event: {kind}\ndata: {json.dumps({'type': kind} | data)}\n\n".encode())
        except ConnectionError:  # the turn was stopped
            pass
        return response


async def _events(model, reply):
    usage = {
        "input_tokens": 1000,
        "output_tokens": 1,
        "cache_creation_input_tokens": 200,
        "cache_read_input_tokens": 3000,
    }
    message = {"id": _new_id("msg"), "type": "message", "role": "assistant", "model": model, "content": []}
    yield "message_start", {"message": message | {"stop_reason": None, "stop_sequence": None, "usage": usage}}
    for index, block in enumerate(reply.blocks):
        if block["type"] == "text":
            start, delta = block | {"text": ""}, {"type": "text_delta", "text": block["text"]}
        else:
            start = block | {"id": _new_id("toolu"), "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        yield "content_block_start", {"index": index, "content_block": start}
        yield "content_block_delta", {"index": index, "delta": delta}
        await asyncio.sleep(CHUNK_PAUSE)
        while block is reply.blocks[-1] and reply.until and not reply.until.is_set():
            yield "content_block_delta", {"index": index, "delta": {"type": "text_delta", "text": " "}}
            await asyncio.sleep(CHUNK_PAUSE * 10)
        yield "content_block_stop", {"index": index}
    stop = "tool_use" if any(block["type"] == "tool_use" for block in reply.blocks) else "end_turn"
    yield "message_delta", {"delta": {"stop_reason": stop, "stop_sequence": None}, "usage": {"output_tokens": 50}}
    yield "message_stop", {}
