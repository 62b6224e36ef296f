"""Which repository a folder belongs to, from git's own files."""

import contextlib
import os
from pathlib import Path

from plugin_server.records.files import open_record

_WORKTREE_FOLDERS = ("/.worktrees/", "/.claude/worktrees/")


def repo_of(cwd: str, home: str) -> str:
    """The main checkout behind `cwd`, or the folder itself outside git."""
    if not os.path.isabs(cwd):
        return cwd
    root = checkout_of(os.path.normpath(cwd))
    if root and root != home:  # dotfiles kept in git do not make every folder one project
        return root if os.path.isdir(f"{root}/.git") else _main_checkout(Path(root))
    for marker in _WORKTREE_FOLDERS:
        cwd = cwd.partition(marker)[0]
    return cwd


def checkout_of(folder: str) -> str | None:
    """The root of the working tree that holds `folder`."""
    while not os.path.exists(f"{folder}/.git"):
        folder, below = os.path.dirname(folder), folder
        if folder == below or not folder:
            return None
    return folder


def git_folders(root: Path) -> tuple[Path, Path]:
    """A working tree's own git folder, and the one that it shares with the repository's other trees."""
    own = shared = root / ".git"
    with contextlib.suppress(OSError, ValueError):
        own = shared = root / _first_line(own).removeprefix("gitdir: ")
        shared = Path(os.path.normpath(own / _first_line(own / "commondir")))
    return own, shared


def _main_checkout(worktree: Path) -> str:
    own, shared = git_folders(worktree)
    if own == shared:
        return str(worktree)  # a submodule, which is a repository of its own
    return str(shared.parent if shared.name.startswith(".") else shared)


def _first_line(path: Path) -> str:
    file, _ = open_record(str(path), 2**20)
    with file:
        return os.fsdecode(file.readline()).strip()
