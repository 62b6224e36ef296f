"""What a child session may do: no more than its parent."""

import contextlib
import re

import psutil
from msgspec import Struct

from plugin_server.errors import Refusal, cause_of
from plugin_server.records.files import read_document
from plugin_server.rules.entries import Reach
from plugin_server.rules.reach import SKIPS_PROMPTS
from plugin_server.rules.situation import Situation

_RULE = re.compile(r"(?:[^\s,(]|\([^)]*\))+")


class _Permissions(Struct):
    deny: list[str] = []


class _Settings(Struct):
    permissions: _Permissions | None = None


def inherited_from(parent: Situation, repo: str) -> Reach:
    mode = parent.records.transcript.mode or "default"
    if mode in SKIPS_PROMPTS:
        mode = "acceptEdits"
    if mode == "acceptEdits" and repo != parent.records.repo:  # the parent edits freely in its own folder alone
        mode = "default"
    arguments: list[str] = []
    for process in parent.live[-1:]:
        with contextlib.suppress(psutil.Error):
            arguments = psutil.Process(process.pid).cmdline()
    denied = _listed(arguments, "disallowed") + _denied_in(parent.records.transcript.cwd)
    return Reach(mode, _listed(arguments, "allowed"), list(dict.fromkeys(denied)))


def _listed(arguments: list[str], which: str) -> list[str]:
    """A process's tool lists show nowhere but in its command line."""
    rules, is_wanted = [], False
    for argument in arguments:
        if argument.startswith("-"):
            option, _, argument = argument.partition("=")
            is_wanted = option in (f"--{which}Tools", f"--{which}-tools")
        rules += _RULE.findall(argument) if is_wanted else []
    return rules


def _denied_in(folder: str) -> list[str]:
    """A worktree lacks the parent's untracked settings, and another repository has its own."""
    rules = []
    for name in ("settings.json", "settings.local.json"):
        try:
            rules += (read_document(f"{folder}/.claude/{name}", _Settings).permissions or _Permissions()).deny
        except (FileNotFoundError, NotADirectoryError):
            continue
        except OSError as error:
            raise Refusal(f"Cannot read what {folder}/.claude/{name} denies: {cause_of(error)}") from error
    return rules
