"""HOMEs full of sessions."""

import json
import os
import random
import shutil
import time
import uuid
from datetime import UTC, datetime

from e2e.rig.lab import CHECKOUT

SPREAD = 120 * 86400


def fill(lab, source):
    """`source` is a HOME to take the transcripts of, or a number to make from the test recordings."""
    projects = lab.home / ".claude/projects"
    if source.isdecimal():
        _from_recordings(projects, int(source))
    else:  # linked, since no benchmark writes to them
        same_disk = os.stat(source).st_dev == lab.home.stat().st_dev
        shutil.copytree(f"{source}/.claude/projects", projects, copy_function=os.link if same_disk else shutil.copy2)
    sizes = [path.stat().st_size for path in projects.glob("*/*.jsonl")]
    return f"{len(sizes)} sessions, {sum(sizes) / 1e6:.0f} MB"


def _from_recordings(projects, sessions):
    samples, choose = sorted(CHECKOUT.glob("tests/recordings/*/*/projects/*/*.jsonl")), random.Random(1)
    for number in range(sessions):
        sample, session = choose.choice(samples), str(uuid.UUID(int=choose.getrandbits(128), version=4))
        path = projects / f"-home-dev-repo{number % 12}" / f"{session}.jsonl"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(sample.read_text().replace(sample.stem, session).replace("/shop", f"/repo{number % 12}"))
        os.utime(path, (time.time() - 900 - SPREAD * number / sessions,) * 2)


class Probe:
    """A transcript that the benchmark writes itself."""

    def __init__(self, lab, name, fails=False):
        self.id, self.cwd = str(uuid.uuid4()), str(lab.repo())
        self.path = lab.home / ".claude/projects/-probes" / f"{self.id}.jsonl"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.turn(fails)
        self.append({"type": "custom-title", "customTitle": name})

    def append(self, *rows, path=None):
        common = {"sessionId": self.id, "cwd": self.cwd, "timestamp": datetime.now(UTC).isoformat()}
        with (path or self.path).open("a") as file:
            file.write("".join(json.dumps(common | row) + "\n" for row in rows))

    def turn(self, fails=False, text="So.", path=None):
        reply = {"role": "assistant", "content": [{"type": "text", "text": text}], "stop_reason": "end_turn"}
        prompt = {"type": "user", "message": {"role": "user", "content": "Again"}}
        self.append(prompt, {"type": "assistant", "isApiErrorMessage": fails, "message": reply}, path=path)

    def call(self, tool, result, **fields):
        call = {"type": "tool_use", "id": uuid.uuid4().hex, "name": tool, "input": fields}
        done = {"type": "tool_result", "tool_use_id": call["id"], "content": "ok"}
        self.append(
            {"type": "assistant", "message": {"content": [call]}},
            {"type": "user", "toolUseResult": result, "message": {"content": [done]}},
        )

    def grow(self, megabytes):
        for _ in range(megabytes * 50):
            self.turn(text="word " * 4000)
        return self

    def delegate(self, agents):
        folder = self.path.with_suffix("") / "subagents"
        folder.mkdir(parents=True)
        for number in range(agents):
            (folder / f"agent-a{number}.meta.json").write_text('{"description": "Look", "finished": true}')
            self.turn(path=folder / f"agent-a{number}.jsonl")
            self.call("Agent", {"status": "completed", "agentId": f"a{number}"}, description="Look")
        self.turn()
        return self
