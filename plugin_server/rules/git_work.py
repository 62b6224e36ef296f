"""Which of a checkout's changed files and commits are this session's."""

from msgspec import Struct
from msgspec.structs import replace

from plugin_server.records.facts import Commit, CommitCall
from plugin_server.rules.situation import Situation


class GitWork(Struct):
    uncommitted: dict[str, float] = {}  # by path in its checkout, with the time of the edit
    commits: list[Commit] = []
    root: str = ""  # of the last checkout that had either
    problem: str = ""
    is_current: bool = True


def git_work_of(situation: Situation) -> GitWork:
    work, push = GitWork(), situation.records.transcript.made.push
    for tree in situation.trees:
        checkout, claim = tree.checkout, tree.claim
        edits = {
            path: claim.edits[path]
            for path in sorted(checkout.uncommitted & claim.edits.keys())
            if claim.edits[path] >= tree.last_edits.get(path, 0)
        }
        own = {commit for call in claim.commits for commit in _made_by(call, checkout.commits)}
        commits = [each for each in checkout.commits if each in own]
        work.uncommitted |= edits
        # A branch that was pushed, squashed into the trunk and deleted looks to git like one never pushed.
        work.commits += [
            replace(each, fate="pushed")
            if each.fate == "unpushed" and push and push.branch == each.branch and push.mark.at > each.at
            else each
            for each in commits
        ]
        work.root = tree.root if edits or commits else work.root
        work.problem = work.problem or checkout.problem
        work.is_current &= tree.is_current
    return work


def _made_by(call: CommitCall, commits: list[Commit]) -> list[Commit]:
    """Git's times are whole seconds, so a commit from the second in which the call began may be someone else's."""
    surely = [each for each in commits if call.began <= each.at <= call.mark.at or _is_named(call, each)]
    return surely or [each for each in commits if each.at == int(call.began) and not call.sha][-1:]


def _is_named(call: CommitCall, commit: Commit) -> bool:
    return bool(call.sha) and commit.sha.startswith(call.sha)
