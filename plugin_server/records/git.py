"""What git says about the files and commits that sessions made in one checkout."""

import os
import re
from collections.abc import Iterable

from plugin_server.errors import Refusal, cause_of
from plugin_server.records.facts import Checkout, Commit, Fate
from plugin_server.records.markup import one_line

TIMEOUT = 20  # seconds
MOST_PATHS = 500  # on a command line; with more, git is asked about the whole tree
MOST_COMMITS = 5000
TRUNKS = ("main", "master", "trunk")
# No lock that an agent's own git could trip over, and no helper that the repository names.
_OPTIONS = ("--no-optional-locks", "--literal-pathspecs", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false")
_MAKES_A_COMMIT = ("commit", "cherry-pick", "revert")
_SIGN_IN = re.compile(r"(?<=://)[^/\s]*@")
_SWITCH = "checkout: moving from "


def git(root: str, *arguments: str, timeout: float = TIMEOUT) -> str:
    import subprocess  # most runs of a command need no git

    command = ["git", "-C", root, *_OPTIONS, *arguments]
    env = {name: value for name, value in os.environ.items() if name not in ("GIT_DIR", "GIT_WORK_TREE")}
    env["GIT_TERMINAL_PROMPT"] = "0"
    try:
        done = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL, timeout=timeout, env=env)
    except subprocess.TimeoutExpired as error:
        raise Refusal(f"git {arguments[0]} took more than {timeout} s") from error
    except (OSError, ValueError) as error:
        raise Refusal(f"git cannot be run: {cause_of(error)}") from error
    if done.returncode:
        raise Refusal(
            f"git {arguments[0]} failed: {one_line(_SIGN_IN.sub('', done.stderr.decode(errors='replace')), 300)}"
        )
    return done.stdout.decode(errors="replace")


def read_checkout(root: str, edited: dict[str, float], commits_since: float | None) -> Checkout:
    """`edited` has paths below `root`, each with the time of its last edit."""
    try:
        uncommitted = _uncommitted(root, edited) if edited else []
        return Checkout(frozenset(uncommitted), [] if commits_since is None else _commits(root, commits_since))
    except (Refusal, ValueError) as error:
        return Checkout(problem=f"Cannot read git in {root}: {error}")


def _only(paths: Iterable[str]) -> list[str]:
    listed = list(paths)
    return ["--", *listed] if len(listed) <= MOST_PATHS else []


def _since(moment: float) -> str:
    return f"--max-age={max(0, int(moment))}"


def _uncommitted(root: str, edited: dict[str, float]) -> set[str]:
    """Changed in the tree, with no commit of them since the edit."""
    status = git(root, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", *_only(edited))
    changed = {entry[3:] for entry in status.split("\0")} & edited.keys()
    if not changed:
        return changed
    history = ("log", "-z", "--name-only", "--no-renames", "--format=%x01%at", "--ignore-missing", "HEAD")
    for commit in git(root, *history, _since(min(edited[path] for path in changed)), *_only(changed)).split("\1")[1:]:
        at, *paths = commit.replace("\0\n", "\0").split("\0")
        changed -= {path for path in changed.intersection(paths) if int(at) > edited[path]}
    return changed


def _commits(root: str, since: float) -> list[Commit]:
    """Those made in this checkout, which only its own reflog knows, oldest first."""
    limits = (f"-n{MOST_COMMITS}", _since(since), "--ignore-missing", "HEAD")
    reflog = git(root, "log", "-g", "--date=unix", "--format=%H%x00%gd%x00%at%x00%s%x00%gs", *limits)
    if not reflog:
        return []
    trunk, branch, has_remote = trunk_of(root), git(root, "branch", "--show-current").strip(), bool(git(root, "remote"))
    holders = _holders(root, trunk, limits)
    commits: dict[tuple[str, str], Commit] = {}
    for entry in reflog.removesuffix("\n").split("\n"):
        sha, selector, authored, subject, action = entry.split("\0")
        if action.startswith(_SWITCH):
            branch = action.removeprefix(_SWITCH).partition(" ")[0]
        elif action.startswith(_MAKES_A_COMMIT) and (held := holders.get((authored, subject))):
            fate = _fate(held, branch == trunk, has_remote)
            at = int(selector.rpartition("{")[2].rstrip("}"))
            commits.setdefault((authored, subject), Commit(sha, one_line(subject), at, branch, fate))
    return list(reversed(commits.values()))


def trunk_of(root: str) -> str:
    refs = ("refs/remotes/*/HEAD", *(f"refs/heads/{name}" for name in TRUNKS))
    found = git(root, "for-each-ref", "--sort=-symref", "--format=%(symref:lstrip=3) %(refname:lstrip=2)", *refs)
    return next(iter(found.split()), TRUNKS[0])


def _holders(root: str, trunk: str, limits: tuple[str, ...]) -> dict[tuple[str, str], set[str]]:
    """Which kinds of branch hold each commit. It goes by author time and subject, which a rebase keeps."""
    shape = ("--topo-order", "--decorate=full", "--format=%H%x00%P%x00%at%x00%s%x00%D")
    inherited: dict[str, set[str]] = {}
    holders: dict[tuple[str, str], set[str]] = {}
    for line in filter(None, git(root, "log", *shape, "--branches", "--remotes", *limits).split("\n")):
        sha, parents, authored, subject, refs = line.split("\0")
        kinds = inherited.pop(sha, set()) | {_kind_of_ref(ref, trunk) for ref in refs.split(", ")}
        holders.setdefault((authored, subject), set()).update(kinds)
        for parent in parents.split():
            inherited.setdefault(parent, set()).update(kinds)
    return holders


def _kind_of_ref(ref: str, trunk: str) -> str:
    if ref.startswith("refs/remotes/"):
        return "remote trunk" if ref.split("/", 3)[-1] == trunk else "remote"
    return "trunk" if ref.removeprefix("HEAD -> ") == f"refs/heads/{trunk}" else "local"


def _fate(held_by: set[str], made_on_trunk: bool, has_remote: bool) -> Fate:
    if "remote trunk" in held_by or ("trunk" in held_by and not made_on_trunk):
        return "merged"
    return "pushed" if "remote" in held_by else "unpushed" if has_remote else "committed"
