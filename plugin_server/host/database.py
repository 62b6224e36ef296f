"""CloudCLI's list of sessions. Read-only and brief: its journal makes a writer wait for readers."""

import sqlite3
from contextlib import closing
from pathlib import Path

from plugin_server.rules.situation import Listing

_SESSIONS = """
    SELECT coalesce(s.provider_session_id, s.session_id), s.session_id, s.provider, coalesce(s.custom_name, ''),
           coalesce(s.project_path, ''), s.jsonl_path IS NOT NULL,
           coalesce(round((julianday(s.updated_at) - 2440587.5) * 86400, 3), 0), s.isArchived,
           CASE WHEN p.isArchived THEN p.project_id ELSE '' END
    FROM sessions s LEFT JOIN projects p USING (project_path)
"""


def read_listings(path: Path) -> dict[str, Listing]:
    """By the provider's session id. Empty before CloudCLI has ever started."""
    if not path.exists():
        return {}
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True, timeout=1)) as db:
        rows = db.execute(_SESSIONS).fetchall()
    return {
        session: Listing(host_id, provider, name, folder, bool(indexed), updated, bool(archived), project)
        for session, host_id, provider, name, folder, indexed, updated, archived, project in rows
    }
