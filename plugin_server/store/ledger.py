"""Entries of one kind, by session: held in memory and written through."""

import sqlite3
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Generic, TypeVar

import msgspec

from plugin_server.rules.entries import Entry

E = TypeVar("E", bound=Entry)
Writing = Callable[[], AbstractContextManager[sqlite3.Connection]]


class Ledger(Generic[E]):
    def __init__(self, kind: str, shape: type[E], writing: Writing) -> None:
        self._kind, self._shape, self._writing = kind, shape, writing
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

    def all(self) -> list[E]:
        return [entry for entries in self._by_session.values() for entry in entries.values()]

    def get(self, entry_id: str) -> E | None:
        return next((entries[entry_id] for entries in self._by_session.values() if entry_id in entries), None)

    def put(self, entry: E) -> None:
        with self._writing() as db:
            db.execute(
                "INSERT INTO entries VALUES (?, ?, ?) ON CONFLICT (kind, id) DO UPDATE SET body = excluded.body",
                (self._kind, entry.id, msgspec.json.encode(entry).decode()),
            )
        self._keep(entry)

    def remove(self, *entries: E) -> None:
        with self._writing() as db:
            db.executemany("DELETE FROM entries WHERE kind = ? AND id = ?", ((self._kind, each.id) for each in entries))
        for entry in entries:
            self._by_session.get(entry.session, {}).pop(entry.id, None)
            if not self._by_session.get(entry.session):
                self._by_session.pop(entry.session, None)
