"""The store's format. Its version is the number of steps applied; a released step never changes."""

import sqlite3

from plugin_server.errors import Refusal

MIGRATIONS = (
    """
    CREATE TABLE facts (name TEXT PRIMARY KEY, value) WITHOUT ROWID;
    INSERT INTO facts VALUES ('first_run', (julianday('now') - 2440587.5) * 86400);
    CREATE TABLE notes (
        session TEXT PRIMARY KEY,
        seen_at REAL NOT NULL DEFAULT 0,
        exited_at REAL NOT NULL DEFAULT 0,
        archived_at REAL NOT NULL DEFAULT 0,
        name TEXT NOT NULL DEFAULT '',
        name_over_title TEXT NOT NULL DEFAULT '',
        name_over_listing TEXT NOT NULL DEFAULT ''
    ) WITHOUT ROWID;
    CREATE TABLE dismissals (session TEXT, key TEXT, PRIMARY KEY (session, key)) WITHOUT ROWID;
    CREATE TABLE repo_groups (repo TEXT PRIMARY KEY, name TEXT NOT NULL) WITHOUT ROWID
    """,
    """
    ALTER TABLE notes ADD COLUMN wrap_up_at REAL NOT NULL DEFAULT 0;
    CREATE TABLE entries (kind TEXT, id TEXT, body TEXT NOT NULL, UNIQUE (kind, id))
    """,
    """
    ALTER TABLE notes ADD COLUMN wrap_up_ended_at REAL NOT NULL DEFAULT 0;
    ALTER TABLE notes ADD COLUMN named_at REAL NOT NULL DEFAULT 0;
    ALTER TABLE notes ADD COLUMN briefed INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE notes ADD COLUMN reminded_at REAL NOT NULL DEFAULT 0;
    ALTER TABLE notes ADD COLUMN asked_to_file INTEGER NOT NULL DEFAULT 0
    """,
)


def migrate(db: sqlite3.Connection) -> None:
    if _version(db) == len(MIGRATIONS):
        return
    with db:
        db.execute("BEGIN IMMEDIATE")  # a command and the server may both get here
        version = _version(db)
        if version > len(MIGRATIONS):
            raise Refusal(f"its format is {version} and this Cockpit knows {len(MIGRATIONS)}; upgrade Cockpit")
        for migration in MIGRATIONS[version:]:
            for statement in migration.split(";"):
                db.execute(statement)
        db.execute(f"PRAGMA user_version = {len(MIGRATIONS)}")


def _version(db: sqlite3.Connection) -> int:
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    return version
