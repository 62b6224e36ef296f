"""Drive Claude Code sessions the ways a person does: through CloudCLI's chat socket, or in a terminal."""

import asyncio
import contextlib
import json
import os
import shlex
import signal
import sqlite3
import uuid

import aiohttp

from e2e.rig.background import run, until


class ChatSocket:
    def __init__(self, lab):
        self.frames = []
        run(self._connect(f"{lab.url}/ws?token={lab.token}"))

    async def _connect(self, url):
        self._http = aiohttp.ClientSession()
        self._socket = await self._http.ws_connect(url, max_msg_size=0)
        self._listening = asyncio.create_task(self._listen())

    async def _listen(self):
        async for message in self._socket:
            if message.type == aiohttp.WSMsgType.TEXT:
                self.frames.append(message.json())

    def send(self, kind, **fields):
        run(self._socket.send_json({"type": kind} | fields))

    def close(self):
        run(self._http.close())


class Session:
    def __init__(self, lab, folder, session_id):
        self.lab, self.folder, self.id = lab, folder, session_id

    @property
    def path(self):
        return until(lambda: next(self.lab.home.glob(f".claude/projects/*/{self.id}.jsonl"), None))

    def processes(self):
        found = []
        for path in self.lab.home.glob(".claude/sessions/*.json"):
            with contextlib.suppress(ValueError, FileNotFoundError):  # caught in mid-write
                found.append(json.loads(path.read_text()))
        return [each for each in found if each["sessionId"] == self.id]

    def status(self):
        return next((each.get("status") for each in self.processes()), None)

    def recap(self):
        return json.loads(self.lab.cockpit("recap", self.id, "--json").stdout)

    def wrote(self, text, times=1):
        def rows():  # a call's start is written at once, ahead of the rows that lead to it
            return [
                row for row in self.path.read_text(errors="replace").split("\n") if '"call-started"' not in row[:30]
            ]

        until(lambda: sum(row.count(text) for row in rows()) >= times)
        return self

    def kill(self):
        for process in until(self.processes):  # a scratch HOME lists only processes that its lab started
            self.lab.adopt(process["pid"])
            os.kill(process["pid"], signal.SIGKILL)


class Chat(Session):
    def __init__(self, lab, folder, prompt, name, options):
        super().__init__(lab, folder, None)
        self._options, self._taken = options, set()
        created = {"provider": "claude", "projectPath": str(folder), "initialMessage": prompt}
        self.host_id = lab.api("POST", "/api/providers/sessions", created)["sessionId"]
        if name:
            lab.api("PUT", f"/api/providers/sessions/{self.host_id}", {"summary": name})
        self.send(prompt)
        self.id = until(self._provider_id)

    def _provider_id(self):
        """From the host's database, since older versions have no route for it."""
        path = self.lab.env.get("DATABASE_PATH", self.lab.home / ".cloudcli/auth.db")
        with contextlib.closing(sqlite3.connect(f"file:{path}?mode=ro", uri=True)) as db:
            return db.execute(
                "SELECT provider_session_id FROM sessions WHERE session_id = ?", (self.host_id,)
            ).fetchone()[0]

    def send(self, prompt, *replies):
        if replies:
            self.lab.model.on(prompt, *replies)
        self.lab.socket.send("chat.send", sessionId=self.host_id, content=prompt, options=self._options)
        return self

    def next(self, kind):
        """The first frame of this kind for this session that has not been taken yet."""

        def untaken():
            frames = (each for each in self.lab.socket.frames if each.get("sessionId") == self.host_id)
            return next((each for each in frames if each.get("kind") == kind and id(each) not in self._taken), None)

        frame = until(untaken)
        self._taken.add(id(frame))
        return frame

    def done(self):
        """Wait for the end of the turn and of its process."""
        self.next("complete")
        until(lambda: not self.processes())
        return self

    def details(self):
        return self.lab.api("GET", f"/api/providers/sessions/{self.host_id}")


class Terminal(Session):
    def __init__(self, lab, folder):
        super().__init__(lab, folder, str(uuid.uuid4()))
        command = shlex.join([lab.claude, "--session-id", self.id])
        server = self._tmux("new-session", "-dP", "-F", "#{pid}", "-x", "120", "-y", "45", "-c", folder, command)
        lab.adopt(int(server))
        until(self._is_ready)

    def _tmux(self, *args):
        return self.lab.run("tmux", "-S", self.lab.root / f"{self.id[:8]}.sock", *args).stdout

    def _is_ready(self):
        return self.status() == "idle" and "❯" in self.screen()  # noqa: RUF001

    def screen(self):
        return self._tmux("capture-pane", "-p")

    def allow(self):
        """A dialog ignores keys for its first moments."""
        until(lambda: self.press("Enter") or self.status() != "waiting")

    def hang_up(self):
        """Close the terminal's window."""
        self._tmux("kill-session")

    def press(self, *keys):
        self._tmux("send-keys", *keys)

    def send(self, prompt, *replies):
        if replies:
            self.lab.model.on(prompt, *replies)
        self.press("-l", prompt)
        until(lambda: prompt in self.screen())
        self.press("Enter")
        return self
