"""What a pull request needs next, and which are a session's."""

import zlib
from collections.abc import Iterator
from typing import Literal

from plugin_server.records.git import TRUNKS
from plugin_server.records.pulls import Pull, Thread
from plugin_server.rules.standing import Standing
from plugin_server.rules.verdict import Evidence, Finding, counted

Group = Literal["needs_you", "ready", "waiting"]
GROUPS: dict[Group, str] = {"needs_you": "Needs you", "ready": "Ready, press merge", "waiting": "Waiting on review"}


def waiting_threads(pull: Pull) -> list[Thread]:
    return [e for e in pull.threads if not e.is_resolved and (not e.comments or e.comments[-1].who != pull.author)]


def troubles_of(pull: Pull) -> dict[str, str]:
    """What its author must do, each by a key that changes when its record does."""
    failed = [check.name for check in pull.checks if check.state == "failed"]
    threads = waiting_threads(pull)
    objectors = [review.who for review in pull.reviews if review.verdict == "changes requested"]
    troubles = {
        f"conflict:{pull.head}": "conflict" * (pull.mergeable == "conflict"),
        f"checks:{pull.head}:{failed}": f"{counted(len(failed), 'check')} failing" * bool(failed),
        f"threads:{[(e.id, len(e.comments)) for e in threads]}": counted(len(threads), "open thread") * bool(threads),
        f"changes:{objectors}": f"changes requested by {', '.join(objectors)}" * bool(objectors),
    }
    return {key: text for key, text in troubles.items() if text}


def obstacle_to_merging(pull: Pull) -> str:
    if pull.state != "open" or pull.is_draft:
        return "a draft" if pull.state == "open" else pull.state
    if pull.mergeable != "yes":
        return "conflict" if pull.mergeable == "conflict" else "mergeability not known yet"
    return "checks running" if any(check.state == "pending" for check in pull.checks) else pull.blocked


def standing_of_pull(pull: Pull) -> tuple[Group, str]:
    if troubles := troubles_of(pull):
        return "needs_you", ", ".join(troubles.values())
    if obstacle := obstacle_to_merging(pull):
        return "waiting", obstacle
    by_verdict = {
        verdict: [e.who for e in pull.reviews if e.verdict == verdict] for verdict in ("approved", "requested")
    }
    if by_verdict["approved"]:
        return "ready", f"approved by {', '.join(by_verdict['approved'])}"
    return "waiting", f"waits for {', '.join(by_verdict['requested'])}" if by_verdict["requested"] else "no review yet"


def pulls_of(standing: Standing) -> list[Pull]:
    """Those that its transcript names, that it was started for, or whose branch it worked on."""
    situation = standing.situation
    if not situation.pulls:
        return []
    named = {pr.url for made in situation.records.all_made() for pr in made.prs.values()}
    branches = {commit.branch for commit in standing.git.commits}
    branches |= {made.push.branch for made in situation.records.all_made() if made.push}
    if origin := situation.origin:
        named.add(origin.subject)
        branches |= {origin.worktree.branch} if origin.worktree else set()
    branches -= set(TRUNKS)
    return [
        e for e in situation.pulls if e.url in named or (e.folder == situation.records.repo and e.branch in branches)
    ]


def pull_request(standing: Standing) -> Iterator[Finding]:
    for pull in pulls_of(standing):
        for key, text in troubles_of(pull).items() if pull.is_mine and pull.state == "open" else ():
            yield Finding(
                "pr", f"PR #{pull.number}: {text}", f"pr:{zlib.crc32((pull.url + key).encode())}", 0, Evidence(pull.url)
            )
