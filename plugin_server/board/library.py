"""Every session's records, kept in step with the disk."""

import os
from collections.abc import Iterable, Iterator
from functools import partial

from plugin_server.board.cache import Cache
from plugin_server.board.forks import read_in_forks
from plugin_server.board.packing import PackedRecords
from plugin_server.errors import cause_of
from plugin_server.places import Places
from plugin_server.records import codex
from plugin_server.records import session as reader
from plugin_server.records.facts import SessionRecords, Transcript

PARALLEL_FROM = 32 * 2**20  # unread bytes at which more processes pay for their start


class Library:
    def __init__(self, places: Places) -> None:
        self._places = places
        self._cache = Cache(places)
        self._unsaved: set[str] = set()
        self._sizes: dict[str, int] = {}
        self._modified: dict[str, float] = {}
        self.sessions = PackedRecords(self._cache.load())
        self._unchecked = set(self.sessions)
        self.problem = ""

    def is_checked(self, session: str) -> bool:
        """False while all that is known of a session comes from the cache."""
        return session not in self._unchecked

    def discover(self) -> tuple[list[str], set[str]]:
        """The sessions to read, newest first, and those that are gone from it."""
        found: dict[str, tuple[float, str]] = {}
        self.problem = ""
        for session, entry in self._transcripts():
            try:
                modified, self._sizes[session] = entry.stat().st_mtime, entry.stat().st_size
            except OSError:
                modified = 0  # reading it reports the cause
            # A session that moved to another folder can leave a copy behind.
            found[session] = max((modified, entry.path), found.get(session, (0, "")))
        gone = self.sessions.paths.keys() - found.keys()
        for session in gone:
            self._drop(session)
        for session, (_, path) in found.items():
            self._adopt(session, path)
        # A packed session has long been quiet. If its transcript is as it was, so is the rest.
        packed = self.sessions.paths.keys() - self.sessions.unpacked.keys() - self._unchecked
        due = [each for each in found if each not in packed or found[each][0] != self._modified.get(each)]
        self._modified = {session: modified for session, (modified, _) in found.items()}
        return sorted(due, key=found.__getitem__, reverse=True), gone

    def _transcripts(self) -> Iterator[tuple[str, os.DirEntry[str]]]:
        for project in self._entries(str(self._places.projects)):
            yield from ((name, each) for each in self._entries(project.path) if (name := _session_named(each.name)))
        entries = self._entries(str(self._places.codex))
        for _ in ("year", "month", "day", "rollout"):
            yield from ((name, each) for each in entries if (name := codex.session_named(each.name)))
            entries = [inner for each in entries if each.name.isdecimal() for inner in self._entries(each.path)]

    def _entries(self, folder: str) -> list[os.DirEntry[str]]:
        try:
            return list(os.scandir(folder))
        except (FileNotFoundError, NotADirectoryError):
            return []
        except OSError as error:
            self.problem = f"Cannot read {folder}: {cause_of(error)}"
            return []

    def _adopt(self, session: str, path: str) -> None:
        if self.sessions.paths.get(session) != path:
            self.sessions[session] = SessionRecords(
                session, path, Transcript(), provider="codex" if path.startswith(f"{self._places.codex}/") else "claude"
            )

    def _drop(self, session: str) -> None:
        del self.sessions[session]
        self._unchecked.discard(session)
        self._unsaved.add(session)

    def read(self, session: str, paths: Iterable[str] | None = None) -> bool:
        """Read what is new in some of a session's files, or in all. Says whether anything changed."""
        records = self.sessions.get(session)
        if records is None:
            return False
        if paths is None or session in self._unchecked or not records.cursors:
            paths = reader.files_of(records, self._places)
            self._unchecked.discard(session)
        changed = reader.refresh(records, paths, self._places)
        if changed:
            self._unsaved.add(session)
        if records.path not in records.cursors and records.path not in records.problems:
            self._drop(session)
            return True
        return changed

    def read_all(self, sessions: list[str]) -> None:
        """For a process without threads: a large backlog is shared among forks."""
        unread = [self.sessions[each] for each in sessions if not self.sessions[each].cursors]
        done: set[str] = set()
        if sum(self._sizes.get(each.id, 0) for each in unread) > PARALLEL_FROM:
            unread.sort(key=lambda each: -self._sizes.get(each.id, 0))
            for records in read_in_forks(partial(_read_whole, self._places), unread):
                self.sessions[records.id] = records
                done.add(records.id)
            self._unsaved |= done
        for session in sessions:
            if session not in done:
                self.read(session)

    def notice(self, paths: Iterable[str]) -> set[str]:
        """Read the files behind these events. Gives the sessions that changed."""
        files: dict[str, set[str]] = {}
        rescan = set()
        for path in paths:
            session, is_file = self._owner(path)
            if session is None:
                continue
            if is_file and session in self.sessions:
                files.setdefault(session, set()).add(path)
            else:
                rescan.add(session)
        return {each for each in rescan | files.keys() if self.read(each, None if each in rescan else files[each])}

    def paths_of(self, session: str) -> list[str]:
        """Where the transcript of a session that no event has announced yet may be."""
        paths = (f"{project.path}/{session}.jsonl" for project in self._entries(str(self._places.projects)))
        return [path for path in paths if "/" not in session and os.path.exists(path)] if session else []

    def _owner(self, path: str) -> tuple[str | None, bool]:
        """The session that a path belongs to, and whether the path is one of its files."""
        is_file = path.endswith(reader.SUFFIXES)
        if (inside := path.removeprefix(f"{self._places.tasks}/")) != path:
            return inside.partition("/")[0], is_file
        parts = path.removeprefix(f"{self._places.projects}/").split("/")
        is_rollout = path.startswith(f"{self._places.codex}/")
        if session := codex.session_named(parts[-1]) if is_rollout else len(parts) == 2 and _session_named(parts[1]):
            if os.path.lexists(path):
                self._adopt(session, path)
            return session, session in self.sessions and self.sessions[session].path == path
        if len(parts) < 2 or parts[1] not in self.sessions:
            return None, False
        return parts[1], is_file and path.startswith(reader.folder_of(self.sessions[parts[1]].path))

    def save(self) -> None:
        if self._unsaved:
            changed = (
                (each, self.sessions.paths[each], self.sessions.blob(each))
                for each in self._unsaved
                if each in self.sessions
            )
            self._cache.save(changed, self._unsaved - self.sessions.keys())
            self._unsaved = set()


def _session_named(file_name: str) -> str | None:
    """Version 2.0 keeps subagents' files beside the sessions'."""
    is_session = file_name.endswith(".jsonl") and not file_name.startswith(("agent-", "."))
    return file_name.removesuffix(".jsonl") if is_session and file_name.isprintable() else None


def _read_whole(places: Places, records: SessionRecords) -> None:
    reader.refresh(records, reader.files_of(records, places), places)
