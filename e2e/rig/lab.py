"""A scratch HOME with a private copy of CloudCLI. Nothing in it inherits this machine's environment."""

import contextlib
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import urllib.error
import urllib.request
from pathlib import Path

import aiohttp
import psutil

from e2e.rig.background import run, until
from e2e.rig.model import Model
from e2e.rig.sessions import Chat, ChatSocket, Session, Terminal
from plugin_server.local_socket import ask_server
from plugin_server.places import Places

CHECKOUT = Path(__file__).resolve().parents[2]
MODULES = CHECKOUT / "e2e/host/node_modules"
OLDER_HOSTS = {version: CHECKOUT / f"e2e/host/tools/cloudcli-{version}" for version in ("1.36.3", "1.37.2")}
API_KEY = "made-up-key-for-the-scripted-model"
ACCOUNT = {"username": "demo", "password": "scratch-password"}
# `./job.sh GATE [CODE]` ends when the test opens that gate.
SCRIPT = """#!/bin/sh
echo started
while [ -n "$1" ] && [ ! -e "$HOME/gates/$1" ] && [ -d "$HOME" ]; do sleep 0.1; done
echo finished
exit "${2:-0}"
"""
NO_REMINDERS = "[companion]\nask_for_topic = false\nask_for_report = false\n"
_direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def program(*names):
    folders = f"{CHECKOUT}/e2e/host/tools/bin:{os.environ['PATH']}"
    if found := next(filter(None, (shutil.which(name, path=folders) for name in names)), None):
        return found
    raise FileNotFoundError(f"There is no {names[0]}. `make services` installs it.")


def call_api(method, url, body=None, authorization=""):
    headers = {"Authorization": authorization, "Content-Type": "application/json"}
    data = None if method == "GET" else json.dumps(body or {}).encode()
    with _direct.open(urllib.request.Request(url, data, headers, method=method)) as response:
        return json.loads(response.read() or "null")


class Lab:
    """`with Lab() as lab:` then `lab.install()` and `lab.start()`."""

    def __init__(self, port=None, version=None, **env):
        # Short, because Claude Code and tmux keep sockets in it.
        self.root = Path(tempfile.mkdtemp(prefix="lab-", dir="/tmp")).resolve()
        self.home = self.root / "home"
        self.app = self.root / "cloudcli"
        self.page = self.app / "dist/index.html"
        self.claude = str(sorted(MODULES.glob("@anthropic-ai/claude-agent-sdk-*/claude"))[0])
        self.port = port or free_port()
        self.model = Model()
        self.host = self.socket = None
        self.token = ""
        self._started = []
        tools = dict.fromkeys([str(Path(shutil.which("node")).parent), "/usr/local/bin", "/usr/bin", "/bin"])
        self.env = {
            "HOME": str(self.home),
            "TMPDIR": str(self.home / "tmp"),
            "PATH": ":".join(tools),
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
            "TERM": "xterm-256color",
            "ANTHROPIC_BASE_URL": self.model.url,
            "ANTHROPIC_API_KEY": API_KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_ENABLE_TODO_TOOLS": "1",
            "CLAUDE_TOOL_APPROVAL_TIMEOUT_MS": "3600000",
            "BASH_DEFAULT_TIMEOUT_MS": "3600000",
            "DISABLE_AUTOUPDATER": "1",
        } | env
        shutil.copytree(OLDER_HOSTS[version] if version else MODULES / "@cloudcli-ai/cloudcli", self.app)
        (self.root / "node_modules").symlink_to(MODULES)
        (self.home / "tmp").mkdir(parents=True)
        self.write(".gitconfig", "[user]\nname = Demo\nemail = demo@example.com\n[init]\ndefaultBranch = main\n")
        self.write(".claude/settings.json", {"permissions": {"allow": ["Bash(./job.sh:*)"], "defaultMode": "default"}})
        # Otherwise every scripted turn would get one more reply.
        self.config = self.write(".cloudcli-cockpit/config.toml", NO_REMINDERS)
        self.config.parent.chmod(0o700)

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.socket:
            self.socket.close()
        for process in self._family():
            with contextlib.suppress(psutil.Error):
                process.kill()
        if self.host:
            self.host.wait()
        self.model.stop()
        shutil.rmtree(self.root, ignore_errors=True)

    def _family(self):
        """The processes that this lab started, and theirs."""
        for process in list(self._started):
            with contextlib.suppress(psutil.Error):
                self._started += [child for child in process.children(recursive=True) if child not in self._started]
        return self._started

    def adopt(self, pid):
        self._started.append(psutil.Process(pid))

    def write(self, name, content, mode=0o644):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content if isinstance(content, str) else json.dumps(content))
        path.chmod(mode)
        return path

    def run(self, *command, cwd=None, check=True, **env):
        options = {"cwd": cwd or self.home, "env": self.env | env, "stdin": subprocess.DEVNULL}
        done = subprocess.run([*map(str, command)], capture_output=True, text=True, **options)
        assert not (check and done.returncode), done.stdout + done.stderr
        return done

    def cockpit(self, *args, **options):
        return self.run(sys.executable, "-m", "plugin_server.cli", *args, **options)

    def install(self):
        self.cockpit("install")
        return self

    def repo(self, name="shop"):
        """A repository with `job.sh`, which is allowed, and `deploy.sh`, which asks."""
        folder = self.home / "work" / name
        if not folder.exists():
            for script in ("job.sh", "deploy.sh"):
                self.write(folder / script, SCRIPT, 0o755)
            self.run("sh", "-c", "git init -q && git add . && git commit -qm 'Add the scripts'", cwd=folder)
        return folder

    def open_gate(self, name):
        self.write(f"gates/{name}", "")

    def start(self, prefix=()):
        env = self.env | {"HOST": "127.0.0.1", "SERVER_PORT": str(self.port), "CLAUDE_CLI_PATH": self.claude}
        with (self.root / "host.log").open("a") as log:
            command = [*prefix, "node", "dist-server/server/index.js"]
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            self.host = subprocess.Popen(command, cwd=self.app, env=env, start_new_session=True, **streams)
        self.adopt(self.host.pid)
        until(self._answers)
        if not self.token:
            self.token = self.api("POST", "/api/auth/register", ACCOUNT)["token"]
            self.api("POST", "/api/user/complete-onboarding")
        if self.socket:
            self.socket.close()
        self.socket = ChatSocket(self)
        return self

    def _answers(self):
        assert self.host.poll() is None, self.log()
        with contextlib.suppress(OSError):
            return self.api("GET", "/health")
        return None

    def stop(self, signal):
        self._family()
        self.host.send_signal(signal)
        self.host.wait()

    def log(self):
        return (self.root / "host.log").read_text()

    def await_plugin(self):
        until(lambda: any(each["serverRunning"] for each in self.api("GET", "/api/plugins")["plugins"]))
        return self

    def page_command(self, **command):
        """Send one command as a page does. Gives its result."""

        async def converse():
            async with aiohttp.ClientSession() as http, http.ws_connect(url, max_msg_size=0) as page:
                await page.receive()
                await page.send_json({"token": self.token})
                await page.send_json({"id": 1, "command": command})
                while (frame := await page.receive_json())["type"] != "reply":
                    pass
                return frame

        url = f"{self.url}/plugin-ws/cockpit?token={self.token}"
        until(lambda: ask_server(Places(self.home), {"do": "health"}))
        until(lambda: self.server().net_connections("inet"))
        reply = run(converse())
        assert "error" not in reply, reply
        return reply["result"]

    def sign_in_cockpit(self):
        """Give it a token to keep, as the first page does."""
        self.page_command(do="heartbeat")
        until((self.home / ".cloudcli-cockpit/token").exists)
        return self

    def session(self, session_id):
        session = Session(self, None, session_id)
        session.host_id = self.page_command(do="locate", session=session_id)
        return session

    def loop(self, name):
        return next(e for e in json.loads(self.cockpit("loop", "list", "--json").stdout)["loops"] if e["name"] == name)

    def loop_session(self, name):
        return self.session(until(lambda: (found := self.loop(name))["host_id"] and found)["session"])

    def run_loop(self, name):
        """Gives its session once the run has ended."""
        before = len(self.loop(name)["runs"])
        self.cockpit("loop", "run", name)
        until(lambda: [run for run in self.loop(name)["runs"][before:] if run["outcome"] != "running"])
        return self.loop_session(name)

    def switch(self, enabled):
        self.api("PUT", "/api/plugins/cockpit/enable", {"enabled": enabled})

    def process(self, part):
        """The host's descendant with `part` in its command line."""
        for child in psutil.Process(self.host.pid).children(recursive=True):
            with contextlib.suppress(psutil.Error):
                if part in " ".join(child.cmdline()):
                    return child
        return None

    def server(self):
        return until(lambda: self.process("plugin_server.web"))

    def api(self, method, path, body=None):
        answer = call_api(method, self.url + path, body, f"Bearer {self.token}")
        return answer.get("data", answer) if isinstance(answer, dict) else answer

    def chat(self, prompt, *replies, name=None, repo="shop", **options):
        """Start a session through CloudCLI, with the model's replies to its prompt."""
        if replies:
            self.model.on(prompt, *replies)
        folder = repo if isinstance(repo, Path) else self.repo(repo)
        return Chat(self, folder, prompt, name, options)

    def terminal(self, repo="shop"):
        folder = self.repo(repo)
        settings = {
            "hasCompletedOnboarding": True,
            "hasSeenAutoDefaultNudge": True,
            "customApiKeyResponses": {"approved": [API_KEY[-20:]], "rejected": []},
            "projects": {str(folder): {"hasTrustDialogAccepted": True}},
        }
        self.write(".claude.json", settings)
        return Terminal(self, folder)

    def allow_packages(self):
        """Give the scratch HOME this machine's way to npm and PyPI, and a Python to install with."""

        def setting(*command):
            return subprocess.run(command, capture_output=True, text=True, cwd="/").stdout.strip()

        npm = {key: setting("npm", "config", "get", key) for key in ("registry", "cafile", "cache")}
        self.write(".npmrc", "".join(f"{key}={value}\n" for key, value in npm.items() if value != "null"))
        pip = {
            key: setting(sys.executable, "-m", "pip", "config", "get", f"global.{key}") for key in ("index-url", "cert")
        }
        pip["cache-dir"] = setting(sys.executable, "-m", "pip", "cache", "dir")
        self.write(".config/pip/pip.conf", "[global]\n" + "".join(f"{k} = {v}\n" for k, v in pip.items() if v))
        (self.root / "bin").mkdir()
        (self.root / "bin/python3").symlink_to(os.path.realpath(sys.executable))
        self.env["PATH"] = f"{self.root}/bin:{self.env['PATH']}"
