"""Which folder on this machine is a clone of which repository, and a pull request's worktree in it."""

import contextlib
import os
import re
from collections.abc import Iterable

from yarl import URL

from plugin_server.dispatch import worktrees
from plugin_server.errors import Refusal
from plugin_server.records.git import git
from plugin_server.records.pulls import Pull
from plugin_server.records.repos import repo_of
from plugin_server.rules.entries import Worktree

FETCH_TAKES = 120  # seconds, at most
_REMOTE = re.compile(
    r"(?:\w+://)?(?:[^@/]*@)?(?P<host>[^:/]+)(?::\d+(?=/))?[:/](?:.*/)?(?P<repo>[^/]+/[^/]+?)(?:\.git)?/?"
)
Clones = dict[tuple[str, str], tuple[str, str]]  # a host and a repository, to a folder and its remote's name


def clones_among(folders: Iterable[str]) -> Clones:
    clones: Clones = {}
    for folder in folders:
        with contextlib.suppress(Refusal):
            listed = (
                git(folder, "config", "--get-regexp", r"^remote\..*\.url$") if os.path.exists(f"{folder}/.git") else ""
            )
            for key, _, url in (line.partition(" ") for line in listed.splitlines()):
                if remote := _REMOTE.fullmatch(url):
                    place = remote["host"].casefold(), remote["repo"].casefold()
                    clones.setdefault(place, (folder, key.removeprefix("remote.").removesuffix(".url")))
    return clones


def place(pull: Pull, site: str, clones: Clones) -> None:
    hosts = [URL(url).host or "" for url in (site, pull.url)]
    found = (clones.get((host, repo.casefold())) for repo in (pull.head_repo, pull.repo) for host in hosts)
    pull.folder, pull.remote = next(filter(None, found), ("", ""))


def pull_of_branch(pulls: list[Pull], folder: str, branch: str) -> Pull | None:
    own = [each for each in pulls if folder and each.branch == branch and each.folder == repo_of(folder, "")]
    return max(own, key=lambda each: (each.state == "open", each.number), default=None)


def worktree_of(pull: Pull) -> tuple[str, Worktree | None]:
    """The folder that has its branch checked out, and the worktree if one was made for that."""
    repo, branch = pull.folder, pull.branch
    if not repo:
        raise Refusal(f"No project here is a clone of {pull.repo}. Clone it, and add it to CloudCLI.")
    worktrees.check_branch_name(repo, branch)
    for entry in git(repo, "worktree", "list", "--porcelain").split("\n\n"):
        lines = entry.splitlines()
        if f"branch refs/heads/{branch}" in lines and os.path.isdir(folder := lines[0].removeprefix("worktree ")):
            return folder, None
    if not git(repo, "for-each-ref", f"refs/heads/{branch}"):
        _fetch(pull)
    worktrees.create(tree := Worktree(repo, f"{repo}/{worktrees.FOLDER}/{branch}", branch))
    return tree.path, tree


def _fetch(pull: Pull) -> None:
    repo, branch, tracked = pull.folder, pull.branch, f"refs/remotes/{pull.remote}/{pull.branch}"
    remote = _REMOTE.fullmatch(git(repo, "config", f"remote.{pull.remote}.url").strip())
    if remote and remote["repo"].casefold() == pull.head_repo.casefold():
        git(repo, "fetch", "--", pull.remote, f"+refs/heads/{branch}:{tracked}", timeout=FETCH_TAKES)
        git(repo, "branch", "--track", branch, tracked)
    else:  # a fork's branch, which the base repository has under this name
        git(repo, "fetch", "--", pull.remote, f"refs/pull/{pull.number}/head:refs/heads/{branch}", timeout=FETCH_TAKES)
