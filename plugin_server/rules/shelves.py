"""Which sessions fold away. Neither shelf changes a state or a reason."""

from plugin_server.rules.situation import Situation
from plugin_server.rules.verdict import Finding, State

DAY = 86400
QUIET_AT_FIRST_RUN = 3 * DAY
QUIET = 7 * DAY


def earlier_from(situation: Situation, state: State) -> float | None:
    """When the session belongs under Earlier if nothing more happens; None for never."""
    modified = situation.records.modified
    if state == "working" or (state == "needs_you" and situation.live) or not modified or situation.is_loop:
        return None
    if modified < situation.first_run - QUIET_AT_FIRST_RUN:
        return 0
    return None if state == "needs_you" else modified + QUIET


def is_archived(situation: Situation, reasons: list[Finding]) -> bool:
    """The host unarchives on any append, so the time of archiving is what counts here."""
    if situation.is_loop:
        return False
    listing, since = situation.listing, situation.notes.archived_at
    if not since and listing and (listing.archived or listing.archived_project):
        since = listing.updated if listing.archived else max(listing.updated, situation.records.modified)
    newest = max([situation.records.transcript.opened.at, *(reason.at for reason in reasons)])
    return since > 0 and newest <= since
