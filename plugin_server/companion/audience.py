"""Whether a person is at the other end of a Claude Code process. A script's output must stay as it is."""

import contextlib
import os
import re
import time
from typing import Literal

import psutil

from plugin_server.records.processes import Registry

Audience = Literal["cloudcli", "terminal", "editor"]
TYPED_WITHIN = 60  # seconds
_PRINT = re.compile(r"--print|-[a-z]*p[a-z]*")
_BY_ENTRYPOINT: dict[str | None, Audience] = {"cli": "terminal", "claude-vscode": "editor", "claude-desktop": "editor"}


def audience_of(pid: int, registry: Registry, host_pid: int) -> Audience | None:
    """The entrypoint alone does not say, since a process inherits it from the session that started it."""
    known = {each.pid: each for each in registry.processes.values() if each.alive}
    try:
        process = psutil.Process(pid)
        if any(map(_PRINT.fullmatch, process.cmdline())):
            return None
        parent = process.parent()
        if parent and parent.pid != host_pid and parent.pid not in known and "--input-format" in parent.cmdline():
            parent = parent.parent()  # a wrapper script around Claude Code
        if parent and parent.pid == host_pid and not process.terminal():
            return "cloudcli"
        if pid not in known or any(each.pid in known for each in process.parents()):
            return None
    except psutil.Error:
        return None
    return _BY_ENTRYPOINT.get(known[pid].entrypoint)


def is_at_the_keyboard(pid: int) -> bool:
    with contextlib.suppress(psutil.Error, OSError):
        if terminal := psutil.Process(pid).terminal():
            return time.time() - os.stat(terminal).st_atime < TYPED_WITHIN
    return False
