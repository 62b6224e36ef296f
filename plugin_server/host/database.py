"""CloudCLI's list of sessions. Read-only and brief: its journal makes a writer wait for readers."""

import sqlite3
from contextlib import closing
from pathlib import Path

from plugin_server.rules.situation import Listing

_SESSIONS = """
    SELECT coalesce(s.provider_session_id, s.session_id), s.session_id, s.provider, coalesce(s.custom_name, ''),
           coalesce(s.project_path, ''), s.jsonl_path IS NOT NULL,
           coalesce(round((julianday(s.updated_at) - 2440587.5) * 86400, 3), 0), s.isArchived,
           CASE WHEN p.isArchived THEN p.project_id ELSE '' END, s.provider_session_id IS NOT NULL
    FROM sessions s LEFT JOIN projects p USING (project_path)
"""
_QUEUE = "SELECT draft_scope, queued_message FROM session_drafts WHERE queued_message IS NOT NULL"


def _open(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, timeout=1)


def read_listings(path: Path) -> dict[str, Listing]:
    """By the provider's session id. Empty before CloudCLI has ever started."""
    if not path.exists():
        return {}
    with closing(_open(path)) as db:
        rows = db.execute(_SESSIONS).fetchall()
        has_queue = db.execute("SELECT 1 FROM sqlite_master WHERE name = 'session_drafts'").fetchone()
        queue = dict(db.execute(_QUEUE)) if has_queue else {}
    return {
        session: Listing(
            host_id,
            provider,
            name,
            folder,
            bool(indexed),
            updated,
            bool(archived),
            project,
            bool(resumed),
            queue.get(host_id, ""),
        )
        for session, host_id, provider, name, folder, indexed, updated, archived, project, resumed in rows
    }


def read_model_choice(path: Path, host_id: str) -> dict[str, str]:
    """The model and the effort that the session last ran with in CloudCLI, as options for a message."""
    with closing(_open(path)) as db:
        db.row_factory = sqlite3.Row
        row = dict(db.execute("SELECT * FROM sessions WHERE session_id = ?", (host_id,)).fetchone() or {})
    return {name: row[name] for name in ("model", "effort") if row.get(name)}


def read_project_id(path: Path, folder: str) -> str | None:
    with closing(_open(path)) as db:
        row = db.execute("SELECT project_id FROM projects WHERE project_path = ?", (folder,)).fetchone()
    return str(row[0]) if row else None


def read_project_folders(path: Path) -> list[str]:
    with closing(_open(path)) as db:
        return [folder for (folder,) in db.execute("SELECT project_path FROM projects")]
