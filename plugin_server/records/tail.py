"""The end of a session's last turn, read when someone asks. It is shown or quoted, and never decides anything."""

from plugin_server.records.facts import Mark
from plugin_server.records.files import MAX_FILE, open_record
from plugin_server.records.rows import decode_row, texts_of

LOOKED_AT = 4 * 2**20
KEPT = 6000


def last_words(transcript: str, since: float) -> str:
    file, found = open_record(transcript, MAX_FILE)
    with file:
        file.seek(max(0, found.st_size - LOOKED_AT))
        rows = filter(None, map(decode_row, file.read(LOOKED_AT).splitlines()))
    replies = (
        row for row in rows if row.type == "assistant" and not row.is_sidechain and Mark(0, row.timestamp).at >= since
    )
    return "\n\n".join(text for row in replies if row.message for text in texts_of(row.message.content))[-KEPT:]
