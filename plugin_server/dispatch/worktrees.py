"""A task's own working tree, under `.worktrees/` in its repository."""

import contextlib
import os
import re
import unicodedata
from pathlib import Path

from plugin_server.errors import Refusal, cause_of
from plugin_server.records.git import git, trunk_of
from plugin_server.records.repos import git_folders, repo_of
from plugin_server.rules.entries import Worktree

FOLDER = ".worktrees"
CHECKOUT_TAKES = 600  # seconds, at most


def _succeeds(root: str, *arguments: str) -> str | None:
    with contextlib.suppress(Refusal):
        return git(root, *arguments).strip()
    return None


def _commit(root: str, ref: str) -> str | None:
    return _succeeds(root, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{ref}^{{commit}}")


def branch_for(title: str) -> str:
    return "-".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", title.casefold())))[:50] or "task"


def check_branch_name(root: str, branch: str) -> None:
    if branch.startswith("-") or _succeeds(root, "check-ref-format", f"refs/heads/{branch}") is None:
        raise Refusal(f"“{branch}” cannot be a branch's name.")


def plan(folder: str, branch: str, base: str | None) -> tuple[Worktree, str]:
    """Where it would go, and the commit that it would start from. Nothing is made yet."""
    top = _succeeds(folder, "rev-parse", "--show-toplevel")
    if not top:
        raise Refusal(f"{folder} is not in a git repository. Name one with --repo.")
    if not _commit(top, "HEAD"):
        raise Refusal(f"{top} has no commits to branch from. Make one first.")
    bases = (base, f"origin/{base}") if base else (f"refs/heads/{trunk_of(top)}", "HEAD")
    start = next(filter(None, (_commit(top, ref) for ref in bases)), None)
    if start is None:
        raise Refusal(f"There is no “{base}” to branch from in {top}.")
    check_branch_name(top, branch)
    repo = repo_of(top, "")
    tree = Worktree(repo, f"{repo}/{FOLDER}/{branch}", branch)
    if _commit(top, f"refs/heads/{branch}") or os.path.lexists(tree.path):
        raise Refusal(f"The branch or the worktree “{branch}” exists. Choose another title, or give --branch.")
    return tree, start


def create(tree: Worktree, start: str | None = None) -> None:
    """On a new branch from `start`, or with none on its branch as that is."""
    exclude, pattern = git_folders(Path(tree.repo))[1] / "info" / "exclude", f"/{FOLDER}/".encode()
    try:
        exclude.parent.mkdir(exist_ok=True)
        if not exclude.exists() or pattern not in exclude.read_bytes().splitlines():
            with exclude.open("ab") as file:
                file.write(b"\n" + pattern + b"\n")
    except OSError as error:
        raise Refusal(f"Cannot write {exclude}: {cause_of(error)}") from error
    if start:
        git(tree.repo, "branch", "--no-track", tree.branch, start)
    try:
        git(tree.repo, "worktree", "add", tree.path, tree.branch, timeout=CHECKOUT_TAKES)
    except Refusal:
        if start:
            take_back(tree)
        raise


def take_back(tree: Worktree) -> None:
    """For one in which no agent has run."""
    _succeeds(tree.repo, "worktree", "remove", "--force", tree.path)
    _succeeds(tree.repo, "branch", "-D", tree.branch)
    with contextlib.suppress(OSError):
        os.rmdir(f"{tree.repo}/{FOLDER}")


def loses_nothing(tree: Worktree) -> bool:
    """Its commits stay on its branch. An ignored file, such as `.env`, may exist nowhere else."""
    changes = _succeeds(tree.path, "status", "--porcelain", "--ignored", "--untracked-files=normal")
    return changes == "" and _succeeds(tree.path, "branch", "--show-current") == tree.branch


def remove(tree: Worktree) -> None:
    if not loses_nothing(tree):
        raise Refusal("The worktree has files that are not in git, so it stays.")
    git(tree.repo, "worktree", "remove", tree.path, timeout=CHECKOUT_TAKES)
