"""Records already read, so that the next run reads only what was appended. Losing this costs only time."""

import contextlib
import sqlite3
import zlib
from collections.abc import Iterable
from pathlib import Path

from plugin_server import records
from plugin_server.places import Places


def _reader_version() -> int:
    """Any change to the readers voids the cache, with no number for anyone to forget."""
    return zlib.crc32(b"".join(path.read_bytes() for path in sorted(Path(records.__path__[0]).glob("*.py")))) >> 1


class Cache:
    """Opened afresh for each use, so that it can be deleted at any time."""

    def __init__(self, places: Places) -> None:
        self._places = places
        self._version = _reader_version()

    def load(self) -> dict[str, tuple[str, bytes]]:
        """Each session's path and packed records."""
        try:
            with contextlib.closing(self._open()) as db:
                rows = db.execute("SELECT id, path, records, sum FROM packed WHERE version = ?", (self._version,))
                return {session: (path, blob) for session, path, blob, own in rows if zlib.crc32(blob) == own}
        except (OSError, sqlite3.OperationalError):
            return {}
        except (sqlite3.DatabaseError, TypeError):
            self._discard()
            return {}

    def save(self, changed: Iterable[tuple[str, str, bytes]], gone: Iterable[str]) -> None:
        try:
            with contextlib.closing(self._open()) as db, db:
                db.execute("DELETE FROM packed WHERE version != ?", (self._version,))
                db.executemany("DELETE FROM packed WHERE id = ?", ((session,) for session in gone))
                rows = ((session, self._version, path, blob, zlib.crc32(blob)) for session, path, blob in changed)
                db.executemany("REPLACE INTO packed VALUES (?, ?, ?, ?, ?)", rows)
        except (OSError, sqlite3.OperationalError):
            pass
        except sqlite3.DatabaseError:
            self._discard()

    def _open(self) -> sqlite3.Connection:
        self._places.make_state()
        self._places.cache.parent.mkdir(exist_ok=True)
        db = sqlite3.connect(self._places.cache, timeout=0.2)
        db.execute("PRAGMA synchronous = OFF")
        db.execute("CREATE TABLE IF NOT EXISTS packed (id TEXT PRIMARY KEY, version, path, records, sum)")
        return db

    def _discard(self) -> None:
        with contextlib.suppress(OSError):
            self._places.cache.unlink()
