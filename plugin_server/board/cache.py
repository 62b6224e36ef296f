"""Records already read, so that the next run reads only what was appended. Losing this costs only time."""

import contextlib
import sqlite3
import zlib
from collections.abc import Iterable
from pathlib import Path

import msgspec

from plugin_server import records
from plugin_server.places import Places
from plugin_server.records.facts import SessionRecords

_decode = msgspec.msgpack.Decoder(SessionRecords).decode
_encode = msgspec.msgpack.Encoder().encode


def _reader_version() -> int:
    """Any change to the readers voids the cache, with no number for anyone to forget."""
    return zlib.crc32(b"".join(path.read_bytes() for path in sorted(Path(records.__path__[0]).glob("*.py")))) >> 1


class Cache:
    """Opened afresh for each use, so that it can be deleted at any time."""

    def __init__(self, places: Places) -> None:
        self._places = places
        self._version = _reader_version()

    def load(self) -> dict[str, SessionRecords]:
        try:
            with contextlib.closing(self._open()) as db:
                rows = db.execute("SELECT id, records FROM sessions WHERE version = ?", (self._version,))
                return {session: _decode(blob) for session, blob in rows}
        except (OSError, sqlite3.OperationalError):
            return {}
        except (sqlite3.DatabaseError, msgspec.DecodeError, UnicodeDecodeError, TypeError):
            self._discard()
            return {}

    def save(self, changed: Iterable[SessionRecords], gone: Iterable[str]) -> None:
        try:
            with contextlib.closing(self._open()) as db, db:
                db.execute("DELETE FROM sessions WHERE version != ?", (self._version,))
                db.executemany("DELETE FROM sessions WHERE id = ?", ((session,) for session in gone))
                rows = ((each.id, self._version, _encode(each)) for each in changed)
                db.executemany("REPLACE INTO sessions VALUES (?, ?, ?)", rows)
        except (OSError, sqlite3.OperationalError):
            pass
        except sqlite3.DatabaseError:
            self._discard()

    def _open(self) -> sqlite3.Connection:
        self._places.make_state()
        self._places.cache.parent.mkdir(exist_ok=True)
        db = sqlite3.connect(self._places.cache, timeout=0.2)
        db.execute("PRAGMA synchronous = OFF")
        db.execute("CREATE TABLE IF NOT EXISTS sessions (id TEXT PRIMARY KEY, version INTEGER, records BLOB)")
        return db

    def _discard(self) -> None:
        with contextlib.suppress(OSError):
            self._places.cache.unlink()
