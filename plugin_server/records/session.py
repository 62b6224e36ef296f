"""Bring one session's records up to date with its files."""

import os
import re
from collections.abc import Iterable, Iterator

from plugin_server.errors import cause_of
from plugin_server.places import Places
from plugin_server.records import codex, steps, workflows
from plugin_server.records.facts import Agent, AgentMeta, Journal, Run, SessionRecords, Transcript
from plugin_server.records.files import Cursor, Unreadable, follow, read_document
from plugin_server.records.repos import repo_of
from plugin_server.records.transcript import add_agent_lines, add_session_lines

SUFFIXES = (".jsonl", ".json", ".js")
_FOLDS = {"claude": add_session_lines, "codex": codex.add_rollout_lines}
_SIDE_FILE = re.compile(
    r"""(?: subagents/(?:workflows/[^/]+/)?agent-(?!acompact-|aprompt_suggestion-)(?P<agent>[^/.]+)
              (?: \.jsonl | (?P<meta>\.meta\.json) )
          | subagents/workflows/(?P<journal>[^/]+)/journal\.jsonl
          | workflows/(?P<summary>[^/]+)\.json
          | workflows/scripts/[^/]*(?P<script>wf_[^/]+)\.js
        )\Z""",
    re.VERBOSE,
)


def folder_of(transcript: str) -> str:
    return transcript.removesuffix(".jsonl") + "/"


def files_of(records: SessionRecords, places: Places) -> set[str]:
    """Every file that the session has or had."""
    found = {records.path, *records.cursors, *records.problems}
    for folder in (folder_of(records.path), f"{places.tasks}/{records.id}/"):
        found.update(_walk(folder, depth=3))
    return found


def _walk(folder: str, depth: int) -> Iterator[str]:
    try:
        entries = list(os.scandir(folder))
    except (FileNotFoundError, NotADirectoryError):
        return
    except OSError:
        yield folder  # reading it reports the cause
        return
    for entry in entries:
        if entry.name.endswith(SUFFIXES):
            yield entry.path
        elif depth and entry.name not in ("tool-results", "model-calls") and entry.is_dir(follow_symlinks=False):
            yield from _walk(entry.path + "/", depth - 1)


def refresh(records: SessionRecords, paths: Iterable[str], places: Places) -> bool:
    """Read what is new in these files. Says whether anything changed."""
    changed = False
    for path in paths:
        if not _is_record(records, path):
            continue
        had_problem = records.problems.pop(path, None)
        cursor = records.cursors.get(path) or Cursor()
        try:
            if path.endswith("/"):
                os.listdir(path)
            elif not cursor.is_current(found := os.stat(path)):
                records.modified = max(records.modified, found.st_mtime)
                _read(records, path, cursor, found)
                records.cursors[path] = cursor
                changed = True
        except OSError as error:
            changed |= records.cursors.pop(path, None) is not None
            _forget(records, path)
            if not isinstance(error, FileNotFoundError) or os.path.islink(path):
                records.problems[path] = cause_of(error)
        changed |= had_problem != records.problems.get(path)
    if changed:
        _summarise(records, places)
    return changed


def _summarise(records: SessionRecords, places: Places) -> None:
    if records.path in records.cursors:
        logs = (cursor for path, cursor in records.cursors.items() if path.endswith(".jsonl"))
        records.modified = max(cursor.modified for cursor in logs)
    if records.transcript.cwd and not records.repo:
        records.repo = repo_of(records.transcript.cwd, str(places.home))


def _side_file(records: SessionRecords, path: str) -> re.Match[str] | None:
    return _SIDE_FILE.match(path, len(folder_of(records.path)))


def _is_task_file(records: SessionRecords, path: str) -> bool:
    return path.endswith(".json") and not path.startswith(folder_of(records.path))


def _is_record(records: SessionRecords, path: str) -> bool:
    return path == records.path or path.endswith("/") or _is_task_file(records, path) or bool(_side_file(records, path))


def _read(records: SessionRecords, path: str, cursor: Cursor, found: os.stat_result) -> None:
    if path == records.path:
        records.transcript = follow(path, cursor, records.transcript, _FOLDS[records.provider])
        if records.transcript.broken and records.transcript.phase == "none":
            raise Unreadable("no readable conversation")
        return
    side = _side_file(records, path)
    if side is None or _is_task_file(records, path):
        records.task_files[path] = steps.read_task_file(path)
    elif side["meta"]:
        records.agents.setdefault(side["agent"], Agent()).meta = read_document(path, AgentMeta)
    elif side["agent"]:
        agent = records.agents.setdefault(side["agent"], Agent())
        agent.path, agent.transcript = path, follow(path, cursor, agent.transcript or Transcript(), add_agent_lines)
    elif side["journal"]:
        run = records.runs.setdefault(side["journal"], Run())
        run.journal_path, run.journal = (
            path,
            follow(path, cursor, run.journal or Journal(), workflows.add_journal_lines),
        )
    elif side["script"]:
        records.runs.setdefault(side["script"], Run()).phases = workflows.read_phases(path)
    else:
        records.runs.setdefault(side["summary"], Run()).status = workflows.read_run_status(path)
    if not path.endswith(".jsonl"):
        cursor.stamp(found)


def _forget(records: SessionRecords, path: str) -> None:
    records.task_files.pop(path, None)
    if path == records.path:
        records.transcript = Transcript(cwd=records.transcript.cwd)
    elif (side := _side_file(records, path)) and side["agent"] and not side["meta"]:
        records.agents.pop(side["agent"], None)
