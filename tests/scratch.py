"""Write Claude Code's records into a scratch HOME, row by row."""

import itertools
import json
import os
import shutil
import subprocess
import time
from datetime import UTC, datetime
from pathlib import Path

from click.testing import CliRunner

from plugin_server.board.board import Board
from plugin_server.cli.main import main
from plugin_server.places import Places

RECORDINGS = Path(__file__).parent / "recordings"
CASES = sorted(str(path.parent.relative_to(RECORDINGS)) for path in RECORDINGS.glob("*/*/expected.json"))
DAY = 86400
_ids = itertools.count(1)


class Home:
    def __init__(self, path):
        self.places = Places(path)
        self.stand_ins = []

    def close(self):
        for process in self.stand_ins:
            process.kill()
            process.wait()

    def session(self, session_id="s1", **options):
        return Log(self, self.places.projects / "-work-shop" / f"{session_id}.jsonl", session_id, **options)

    def process(self, session_id, status, alive=True, **fields):
        """A status file, with a `sleep` standing in for Claude Code."""
        process = subprocess.Popen(["sleep", "600"])
        self.stand_ins.append(process)
        process.path = self.places.status_files / f"{process.pid}.json"
        row = {"sessionId": session_id, "status": status, "entrypoint": "sdk-ts", "startedAt": 1}
        process.row = row | {"statusUpdatedAt": time.time() * 1000} | fields | {"pid": process.pid}
        process.row["procStart"] = Path(f"/proc/{process.pid}/stat").read_text().split()[21]
        write(process.path, process.row)
        if not alive:
            process.kill()
            process.wait()
        return process

    def stage(self, case):
        """Copy a recording in. Gives its expected.json."""
        expected = json.loads((RECORDINGS / case / "expected.json").read_text())
        shutil.copytree(RECORDINGS / case, self.places.claude, dirs_exist_ok=True, copy_function=shutil.copyfile)
        for pid in expected["live_pids"]:
            recorded = self.places.status_files / f"{pid}.json"
            row = json.loads(recorded.read_text())
            recorded.unlink()
            self.process(row["sessionId"], row.pop("status"), **row)
        return expected

    def board(self):
        return Board.read_once(self.places)

    def verdict(self, session_id="s1"):
        return self.board().verdicts[session_id]


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content))


def cockpit(*arguments, agent=None, code=0):
    result = CliRunner().invoke(main, arguments, env={"CLAUDE_CODE_SESSION_ID": agent}, catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


def sh(folder, command):
    identity = 'git() { command git -c user.name=A -c user.email=a@example.com "$@"; }; '
    return subprocess.run(identity + command, shell=True, cwd=folder, check=True, capture_output=True, text=True).stdout


def kinds(findings):
    return [finding.kind for finding in findings]


class Log:
    """A transcript. Each method appends rows and returns it."""

    def __init__(self, home, path, session_id, at=None, **common):
        self.home, self.path, self.id = home, path, session_id
        self.at = at or time.time() - 3600
        self.common = {"sessionId": session_id, "cwd": "/work/shop", "version": "2.1.358"} | common
        self.tip = self.call_id = None
        path.parent.mkdir(parents=True, exist_ok=True)

    def raw(self, data):
        with self.path.open("ab") as file:
            file.write(data)
        return self

    def plain(self, kind, **fields):
        self.at += 1
        stamp = datetime.fromtimestamp(self.at, UTC).isoformat()
        return self.raw(json.dumps({"type": kind, "timestamp": stamp} | self.common | fields).encode() + b"\n")

    def row(self, kind, **fields):
        parent, self.tip = self.tip, f"u{next(_ids)}"
        return self.plain(kind, **{"uuid": self.tip, "parentUuid": parent} | fields)

    def user(self, content, **fields):
        return self.row("user", message={"role": "user", "content": content}, **fields)

    def prompt(self, text="Do it", **fields):
        return self.user(text, turnOrigin="sdk", **fields)

    def reply(self, text="Done.", stop="end_turn", **fields):
        return self.row(
            "assistant", message={"content": [{"type": "text", "text": text}], "stop_reason": stop}, **fields
        )

    def turn(self, text="Do it"):
        return self.prompt(text).reply()

    def error(self):
        return self.reply("API Error: 500", "stop_sequence", isApiErrorMessage=True)

    def call(self, tool, **tool_input):
        self.call_id = f"call{next(_ids)}"
        block = {"type": "tool_use", "id": self.call_id, "name": tool, "input": tool_input}
        return self.row("assistant", message={"content": [block], "stop_reason": "tool_use"})

    def result(self, outcome=None, text="ok", error=False, **fields):
        block = {"type": "tool_result", "tool_use_id": self.call_id, "content": text, "is_error": error}
        return self.user([block], toolUseResult=outcome, **fields)

    def time_out(self):
        return self.call("Bash", command="./deploy.sh").result(text="Permission request timed out", error=True)

    def command(self, task_id="b1"):
        return self.call("Bash", command="make", description="Build").result({"backgroundTaskId": task_id})

    def agent(self, agent_id="a1"):
        return self.call("Agent", description="Audit").result({"status": "async_launched", "agentId": agent_id})

    def notice(self, task_id, status, output=""):
        text = f"<task-notification><task-id>{task_id}</task-id><status>{status}</status><summary>x</summary>{output}"
        return self.plain("queue-operation", operation="enqueue", content=text + "</task-notification>")

    def todos(self, *statuses):
        items = [{"content": f"Step {number}", "status": status} for number, status in enumerate(statuses)]
        return self.call("TodoWrite", todos=items).result({"newTodos": items})

    def subagent(self, agent_id="a1", **meta):
        path = self.path.with_suffix("") / "subagents" / f"agent-{agent_id}.jsonl"
        write(path.with_suffix(".meta.json"), {"description": "Audit"} | meta)
        return Log(self.home, path, self.id, at=self.at, isSidechain=True).user("Audit it")

    def edit(self, path):
        return self.call("Write", file_path=str(path)).result()

    def quiet_for(self, seconds):
        os.utime(self.path, (time.time() - seconds,) * 2)
        return self

    def verdict(self):
        return self.home.verdict(self.id)

    def recap(self):
        return self.home.board().recap(self.id)
