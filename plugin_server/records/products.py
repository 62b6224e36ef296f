"""What a session has made, from its tools' results: a plan, edits, commits, pushes and pull requests."""

import re

from msgspec import Struct

from plugin_server.records.calls import PLAN_TOOL, input_of
from plugin_server.records.facts import Call, CommitCall, Mark, PullRequest, Push, Transcript
from plugin_server.records.markup import one_line
from plugin_server.records.rows import Block, Row, decode, texts_of

EDIT_TOOLS = frozenset({"Edit", "Write", "MultiEdit", "NotebookEdit"})
TOOLS = EDIT_TOOLS | {"Bash", PLAN_TOOL}
KEPT_EDITS = 2000
KEPT_COMMITS = 200
_RUNS_GIT = re.compile(rb"g(?:it|h) ").search
_COMMITTING = re.compile(rb"git [^|;&]{0,200}?\b(?:commit|cherry-pick|revert)\b")
_COMMIT_LINE = re.compile(r"^\[[^\]\n]{1,200} ([0-9a-f]{7,64})\] (.*)", re.MULTILINE)  # as git prints it
_PR_STATES = {"created": "open", "reopened": "open", "merged": "merged", "closed": "closed"}


class _Commit(Struct):
    sha: str = ""


class _Pushed(Struct):
    branch: str = ""


class _Pr(Struct):
    number: int
    action: str = ""
    url: str = ""


class _GitOperation(Struct):
    commit: _Commit | None = None
    push: _Pushed | None = None
    pr: _Pr | None = None


class _Result(Struct, rename="camel"):
    git_operation: _GitOperation | None = None


def apply(facts: Transcript, call: Call, row: Row, block: Block, mark: Mark) -> None:
    if call.tool == "Bash":
        if _RUNS_GIT(call.input):
            _git_command(facts, call, row, block, mark)  # a command can commit and then fail
    elif block.is_error:
        return
    elif call.tool == PLAN_TOOL:
        facts.made.planned = mark
        if facts.mode == "plan":
            facts.mode = "default"
    else:
        _edit(facts, call, mark)


def _edit(facts: Transcript, call: Call, mark: Mark) -> None:
    asked, edits = input_of(call), facts.made.edits
    path = asked.file_path or asked.notebook_path or ""
    path = path if path.startswith("/") else f"{facts.cwd}/{path}"
    if "/.claude/plans/" in path:
        facts.made.planned = mark
    elif "/.claude/projects/" not in path and not path.endswith("/"):  # not Claude Code's own memory
        edits.pop(path, None)
        edits[path] = mark
        if len(edits) > KEPT_EDITS:
            del edits[next(iter(edits))]


def _git_command(facts: Transcript, call: Call, row: Row, block: Block, mark: Mark) -> None:
    made = facts.made
    result = decode(row.tool_use_result, _Result)
    done = (result and result.git_operation) or _GitOperation()
    if done.commit or (_COMMITTING.search(call.input) and not row.tool_denial_kind):
        printed = _COMMIT_LINE.search("\n".join(texts_of(block.content)))
        sha, subject = printed.groups() if printed else (done.commit.sha if done.commit else "", "")
        made.commits.append(CommitCall(call.mark.at, mark, row.cwd or facts.cwd, sha, one_line(subject)))
        del made.commits[:-KEPT_COMMITS]
    if done.push:
        made.push = Push(done.push.branch, mark)
    if done.pr:
        made.prs.setdefault(done.pr.number, PullRequest(done.pr.number, "", done.pr.action, mark))
        note_pull_request(facts, done.pr.number, done.pr.url, mark, _PR_STATES.get(done.pr.action, ""))


def note_pull_request(facts: Transcript, number: int, url: str, mark: Mark, state: str = "") -> None:
    """A link row repeats, and says nothing about the state."""
    known = facts.made.prs.setdefault(number, PullRequest(number, url, "open", mark))
    known.url = known.url or url
    if state:
        known.state, known.mark = state, mark
