"""Where things live under a HOME, which is all that CloudCLI tells a plugin."""

import os
from pathlib import Path


class Places:
    def __init__(self, home: Path | None = None) -> None:
        self.home = home or Path.home()
        self.claude = self.home / ".claude"
        self.projects = self.claude / "projects"
        self.status_files = self.claude / "sessions"
        self.tasks = self.claude / "tasks"
        self.codex = self.home / ".codex" / "sessions"
        self.companion = self.claude / "skills" / "cockpit"
        self.state = self.home / ".cloudcli-cockpit"
        self.store = self.state / "store.db"
        self.cache = self.state / "cache" / "records.db"
        self.config = self.state / "config.toml"
        self.jobs = self.state / "jobs"
        self.job_logs = self.state / "job-logs"  # apart, so that a job's output causes no events
        self.push_key = self.state / "push-key.pem"
        self.token = self.state / "token"
        self.asides = self.state / "asides"  # the working directory by which an aside is known
        self.socket = self.state / "server.sock"

    def make_state(self) -> None:
        """Create the state folder. It holds prompts, so it is the owner's alone."""
        self.state.mkdir(mode=0o700, exist_ok=True)


def replace_file(path: Path, content: bytes, mode: int = 0o600) -> None:
    """Write so that a reader sees the old content or the new, never a part."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
            file.write(content)
            file.flush()
            os.fchmod(file.fileno(), mode)
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
