"""Entries of one kind, by session: held in memory and written through."""

import sqlite3
from collections.abc import Callable
from contextlib import AbstractContextManager, closing
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from plugin_server.errors import Refusal
from plugin_server.rules.entries import Entry

E = TypeVar("E", bound=Entry)
Writing = Callable[[], AbstractContextManager[sqlite3.Connection]]


class Ledger(Generic[E]):
    def __init__(self, kind: str, shape: type[E], writing: Writing, changed: Callable[[str], None]) -> None:
        self._kind, self._shape, self._writing, self._changed = kind, shape, writing, changed
        self._by_session: dict[str, dict[str, E]] = {}

    def load(self, db: sqlite3.Connection) -> None:
        self._by_session = {}
        for (body,) in db.execute("SELECT body FROM entries WHERE kind = ? ORDER BY rowid", (self._kind,)):
            self._keep(msgspec.json.decode(body, type=self._shape))

    def _keep(self, entry: E) -> None:
        self._by_session.setdefault(entry.session, {})[entry.id] = entry

    def of(self, session: str) -> list[E]:
        """Oldest first."""
        return list(self._by_session[session].values()) if session in self._by_session else []

    def first(self, session: str) -> E | None:
        return next(iter(self.of(session)), None)

    def all(self) -> list[E]:
        return [entry for entries in self._by_session.values() for entry in entries.values()]

    def sessions(self) -> list[str]:
        return list(self._by_session)

    def get(self, entry_id: str) -> E | None:
        return next((entries[entry_id] for entries in self._by_session.values() if entry_id in entries), None)

    def put(self, entry: E) -> None:
        with self._writing() as db:
            db.execute(
                "INSERT INTO entries VALUES (?, ?, ?) ON CONFLICT (kind, id) DO UPDATE SET body = excluded.body",
                (self._kind, entry.id, msgspec.json.encode(entry).decode()),
            )
        self._keep(entry)
        self._changed(entry.session)

    def remove(self, *entries: E) -> None:
        if not entries:
            return
        with self._writing() as db:
            db.executemany("DELETE FROM entries WHERE kind = ? AND id = ?", ((self._kind, each.id) for each in entries))
        for entry in entries:
            self._changed(entry.session)
            self._by_session.get(entry.session, {}).pop(entry.id, None)
            if not self._by_session.get(entry.session):
                self._by_session.pop(entry.session, None)


def peek(store: Path, kind: str, shape: type[E], entry_id: str) -> E | None:
    """One entry as it is on the disk now, for a process that is not the store's owner."""
    try:
        with closing(sqlite3.connect(f"{store.as_uri()}?mode=ro", uri=True)) as db:
            row = db.execute("SELECT body FROM entries WHERE kind = ? AND id = ?", (kind, entry_id)).fetchone()
    except sqlite3.Error as error:
        raise Refusal(f"Cannot read {store}: {error}") from error
    return msgspec.json.decode(row[0], type=shape) if row else None
