"""A real Gitea on loopback, with two accounts."""

import base64
import contextlib
import subprocess

from e2e.rig.background import until
from e2e.rig.lab import call_api, free_port, program

SETTINGS = """RUN_USER = {user}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = true
WORK_PATH = {root}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
DISABLE_SSH = true
OFFLINE_MODE = true
[database]
DB_TYPE = sqlite3
PATH = {root}/gitea.db
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[api]
MAX_RESPONSE_ITEMS = {page}
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
"""


class Gitea:
    """`author` opens pull requests, and `reviewer` reviews them."""

    def __init__(self, lab, page=50):
        self.lab, port, root = lab, free_port(), lab.root / "gitea"
        self.url = f"http://127.0.0.1:{port}"
        user = lab.run("id", "-un").stdout.strip()
        settings = lab.write(root / "app.ini", SETTINGS.format(root=root, port=port, user=user, page=page))
        command, env = [program("gitea"), "--config", settings], {"HOME": str(root), "USER": user}
        lab.run(*command, "migrate", **env)
        self.tokens = {}
        for name in ("author", "reviewer"):
            account = ("--username", name, "--email", f"{name}@example.com", "--random-password", "--admin")
            made = lab.run(
                *command, "admin", "user", "create", *account, "--access-token", "--must-change-password=false", **env
            )
            self.tokens[name] = next(line for line in made.stdout.splitlines() if "token" in line).split()[-1]
        self.process = subprocess.Popen([*command, "web"], env=lab.env | env, stdout=subprocess.DEVNULL)
        lab.adopt(self.process.pid)
        until(self._answers)
        self.settings = f'[forges.gitea]\nurl = "{self.url}"\ntoken = "{self.tokens["author"]}"\n'

    def _answers(self):
        with contextlib.suppress(OSError):
            return self.api("GET", "/version")
        return None

    def api(self, method, path, body=None, who="author"):
        return call_api(method, f"{self.url}/api/v1{path}", body, f"token {self.tokens[who]}")

    def publish(self, name):
        """Put one of the lab's repositories here, as its origin."""
        self.name, folder = name, self.lab.repo(name)
        self.root = f"/repos/author/{name}"
        self.api("POST", "/user/repos", {"name": name})
        remote = self.url.replace("//", f"//author:{self.tokens['author']}@") + f"/author/{name}.git"
        self.lab.run("sh", "-c", f"git remote add origin {remote} && git push -qu origin main", cwd=folder)
        until(lambda: not self.api("GET", self.root)["empty"])
        return self

    def commit(self, path, text, branch="main", new_branch=None):
        change = {"content": base64.b64encode(text.encode()).decode(), "branch": branch, "new_branch": new_branch or ""}
        return self.api("POST", f"{self.root}/contents/{path}", change)["commit"]["sha"]

    def open_pull(self, title, branch, path, body=""):
        self.commit(path, f"{title}\n", new_branch=branch)
        return self.api("POST", f"{self.root}/pulls", {"title": title, "head": branch, "base": "main", "body": body})

    def review(self, pull, event, text="", **remarks):
        comments = [{"path": path, "body": body, "new_position": 1} for path, body in remarks.items()]
        review = {"event": event, "body": text, "comments": comments}
        self.api("POST", f"{self.root}/pulls/{pull['number']}/reviews", review, "reviewer")

    def check(self, pull, name, state):
        self.api("POST", f"{self.root}/statuses/{pull['head']['sha']}", {"context": name, "state": state})
