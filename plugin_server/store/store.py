"""The one owner of writes to the store."""

import sqlite3
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from msgspec import DecodeError
from msgspec.structs import replace

from plugin_server.errors import Refusal, cause_of
from plugin_server.places import Places
from plugin_server.rules.entries import (
    Alerted,
    Declared,
    Device,
    Message,
    News,
    Origin,
    Refiling,
    Release,
    Report,
    Round,
    Voiced,
)
from plugin_server.rules.loop_entries import Loop, Run
from plugin_server.rules.situation import Notes
from plugin_server.store.ledger import E, Ledger
from plugin_server.store.schema import migrate

_COLUMNS = [name for name in Notes.__struct_fields__ if name != "dismissed"]
_NO_NOTES = Notes()


class Store:
    """Held in memory and written through. One that cannot be opened is left alone: it is empty and refuses writes.

    With `recover`, which is for the server, a damaged one is set aside instead.
    """

    def __init__(self, places: Places, recover: bool = False) -> None:
        self._path = places.store
        self._db: sqlite3.Connection | None = None
        self._notes: dict[str, Notes] = {}
        self.groups: dict[str, str] = {}
        self.changed: set[str] = set()  # the sessions written to, for whoever keeps verdicts
        self._ledgers: list[Ledger[Any]] = []
        self._is_writing = False
        self.messages = self._ledger("message", Message)
        self.news = self._ledger("news", News)
        self.reports = self._ledger("report", Report)
        self.declared = self._ledger("declared", Declared)
        self.releases = self._ledger("release", Release)
        self.refilings = self._ledger("refiling", Refiling)
        self.voiced = self._ledger("voiced", Voiced)
        self.origins = self._ledger("origin", Origin)
        self.loops = self._ledger("loop", Loop)
        self.runs = self._ledger("run", Run)
        self.rounds = self._ledger("round", Round)
        self.devices = self._ledger("device", Device)
        self.alerted = self._ledger("alerted", Alerted)
        self.first_run = time.time()
        self.problem = ""
        self._standing_problem = ""
        try:
            places.make_state()
            self._open(recover)
        except (OSError, sqlite3.Error, DecodeError, Refusal) as error:
            self.problem = f"Cannot open {self._path}: {cause_of(error)}"
        for aside in places.state.glob(f"{self._path.name}.damaged-*"):
            self._standing_problem = f"The store was damaged, and is kept as {aside}. Remove that to clear this notice."
        self.problem = self.problem or self._standing_problem

    def _open(self, recover: bool) -> None:
        db = sqlite3.connect(self._path, check_same_thread=False)
        try:
            migrate(db)
            self._load(db)
        except (sqlite3.DatabaseError, DecodeError) as error:
            db.close()
            if not recover or isinstance(error, sqlite3.OperationalError):  # locked or full, which is no damage
                raise
            self._path.rename(f"{self._path}.damaged-{time.time_ns()}")
            self._open(recover=False)
        else:
            self._db = db

    def _ledger(self, kind: str, shape: type[E]) -> Ledger[E]:
        self._ledgers.append(ledger := Ledger(kind, shape, self.together, self.changed.add))
        return ledger

    def _load(self, db: sqlite3.Connection) -> None:
        (self.first_run,) = db.execute("SELECT value FROM facts WHERE name = 'first_run'").fetchone()
        self.groups = dict(db.execute("SELECT repo, name FROM repo_groups"))
        self._notes = {
            row[0]: Notes(*row[1:]) for row in db.execute(f"SELECT session, {', '.join(_COLUMNS)} FROM notes")
        }
        for ledger in self._ledgers:
            ledger.load(db)
        dismissed = defaultdict(set)
        for session, key in db.execute("SELECT session, key FROM dismissals"):
            dismissed[session].add(key)
        for session, keys in dismissed.items():
            self._notes[session] = replace(self.notes(session), dismissed=frozenset(keys))

    @contextmanager
    def together(self) -> Iterator[sqlite3.Connection]:
        """All that is written inside is kept, or none of it, in memory too."""
        if self._db is None:
            raise Refusal(self.problem)
        if self._is_writing:
            yield self._db
            return
        self._is_writing, written = True, self._db.total_changes
        try:
            with self._db:
                yield self._db
        except Exception as error:
            if self._db.total_changes != written or isinstance(error, sqlite3.Error):
                with suppress(sqlite3.Error):
                    self._load(self._db)
            if not isinstance(error, sqlite3.Error):
                raise
            self.problem = f"Cannot write {self._path}: {error}"
            raise Refusal(self.problem) from error
        finally:
            self._is_writing = False
        self.problem = self._standing_problem

    def rekey(self, old: str, new: str) -> None:
        """A session that Cockpit creates gets its id from CloudCLI, and then its lasting one from Claude Code."""
        with self.together() as db:
            for ledger in self._ledgers:
                for entry in ledger.of(old):
                    ledger.remove(entry)
                    ledger.put(replace(entry, session=new))
            if (notes := self._notes.pop(old, None)) and notes.name:
                self.note(new, name=notes.name, named_at=notes.named_at, name_over_listing=notes.name_over_listing)
            db.execute("DELETE FROM notes WHERE session = ?", (old,))

    def forget(self, session: str) -> None:
        with self.together():
            for ledger in self._ledgers:
                ledger.remove(*ledger.of(session))

    def all_notes(self) -> Iterable[tuple[str, Notes]]:
        return self._notes.items()

    def notes(self, session: str) -> Notes:
        return self._notes.get(session, _NO_NOTES)

    def note(self, session: str, **changes: float | str) -> None:
        notes = replace(self.notes(session), **changes)
        with self.together() as db:
            db.execute("INSERT OR IGNORE INTO notes (session) VALUES (?)", (session,))
            assignments = ", ".join(f"{column} = ?" for column in changes)
            db.execute(f"UPDATE notes SET {assignments} WHERE session = ?", (*changes.values(), session))
        self._notes[session] = notes
        self.changed.add(session)

    def set_dismissed(self, session: str, keys: Iterable[str], dismissed: bool) -> None:
        chosen, notes = frozenset(keys), self.notes(session)
        add, remove = (
            "INSERT OR IGNORE INTO dismissals VALUES (?, ?)",
            "DELETE FROM dismissals WHERE session = ? AND key = ?",
        )
        with self.together() as db:
            db.executemany(add if dismissed else remove, ((session, key) for key in chosen))
        self.changed.add(session)
        self._notes[session] = replace(
            notes, dismissed=notes.dismissed | chosen if dismissed else notes.dismissed - chosen
        )

    def group(self, repo: str, name: str | None) -> None:
        """Put a repository in a group, or with None on its own."""
        with self.together() as db:
            db.execute("DELETE FROM repo_groups WHERE repo = ?", (repo,))
            if name:
                db.execute("INSERT INTO repo_groups VALUES (?, ?)", (repo, name))
        self.groups = {key: value for key, value in (self.groups | {repo: name}).items() if value}

    def close(self) -> None:
        if self._db:
            self._db.close()
