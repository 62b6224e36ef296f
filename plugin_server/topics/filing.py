"""Giving sessions names and topics. The store has each at once; CloudCLI and Claude Code are told later."""

import time
import uuid
from collections import Counter
from collections.abc import Iterable

from plugin_server.board.board import Board
from plugin_server.errors import Refusal
from plugin_server.records.markup import one_line
from plugin_server.rules import names
from plugin_server.rules.entries import Refiling

NAME_LIMIT = 500  # the host's, in UTF-16 units
KEPT_REFILINGS = 20
MOST_LISTED = 60
TRANSCRIPT_DUE = 86400  # seconds for which a name counts although its session has no transcript


class NearMiss(Refusal):
    pass


def _names(board: Board) -> dict[str, tuple[str | None, str]]:
    """Every session's topic and title, the latest active first."""
    since = time.time() - TRANSCRIPT_DUE
    early = {
        each: names.split(notes.name)
        for each, notes in board.store.all_notes()
        if notes.named_at > since and each not in board.verdicts
    }
    latest = sorted(board.verdicts.values(), key=lambda verdict: -verdict.modified)
    return early | {verdict.id: (verdict.topic, verdict.title) for verdict in latest}


def topics_of(board: Board) -> dict[str, int]:
    """Each with its number of sessions, the latest used first."""
    spellings: dict[str, str] = {}
    return Counter(spellings.setdefault(topic.casefold(), topic) for topic, _ in _names(board).values() if topic)


def listed(topics: Iterable[str], most: int = MOST_LISTED) -> str:
    every = list(topics)
    more = f" and {len(every) - most} more (`cockpit topic list`)" if len(every) > most else ""
    return (", ".join(every[:most]) or "none yet") + more


def name_of(board: Board, session: str) -> tuple[str | None, str]:
    verdict = board.verdicts.get(session)
    return (verdict.topic, verdict.title) if verdict else names.split(board.store.notes(session).name)


def checked_topic(board: Board, wanted: str, force: bool = False, besides: str = "") -> str:
    """The topic as it is already spelled, or as a new one."""
    from plugin_server.topics.near_miss import is_near_miss

    topic, title = names.split(f"[{wanted.strip().removeprefix('[').removesuffix(']')}]")
    if topic is None or title != topic or not topic.replace("\u200c", "").replace("\u200d", "").isprintable():
        raise Refusal(f"A topic has 1 to {names.TOPIC_LIMIT} printable characters, without brackets or #.")
    topics = [each for each in topics_of(board) if each.casefold() != besides.casefold()]
    if same := next((each for each in topics if each.casefold() == topic.casefold()), None):
        return same
    if not force and (twin := next((each for each in topics if is_near_miss(topic, each)), None)):
        raise NearMiss(
            f"“{topic}” is too close to “{twin}”. Use that, or a clearly different name. Topics: {listed(topics)}."
        )
    return topic


def set_name(board: Board, session: str, topic: str | None, title: str) -> str:
    name = names.join(topic, one_line(title, NAME_LIMIT + 1))
    if len(name.encode("utf-16-le")) > 2 * NAME_LIMIT:
        raise Refusal(f"A name, with its topic, can have {NAME_LIMIT} characters at most. Shorten the title.")
    records, listing = board.library.sessions.get(session), board.listings.get(session)
    board.store.note(
        session,
        name=name,
        named_at=time.time(),
        name_over_title=records.transcript.custom_title if records else "",
        name_over_listing=listing.name if listing else "",
    )
    return name


def move(board: Board, sessions: Iterable[str], topic: str | None) -> Refiling:
    before = {}
    with board.store.together():
        for session in sessions:
            old, title = name_of(board, session)
            if not title:
                raise Refusal("That session no longer exists.")
            before[session] = old
            set_name(board, session, topic, title)
        refiling = Refiling(id=uuid.uuid4().hex, session="", at=time.time(), before=before, topic=topic)
        board.store.refilings.put(refiling)
        board.store.refilings.remove(*board.store.refilings.all()[:-KEPT_REFILINGS])
    return refiling


def rename(board: Board, old: str, new: str, force: bool = False) -> Refiling:
    sessions, topic = _sessions_under(board, old), checked_topic(board, new, force, besides=old)
    if topic in topics_of(board) and topic.casefold() != old.casefold():
        raise Refusal(f"“{topic}” exists. Merge the two instead.")
    return move(board, sessions, topic)


def merge(board: Board, source: str, target: str) -> Refiling:
    return move(board, _sessions_under(board, source), name_of(board, _sessions_under(board, target)[0])[0])


def _sessions_under(board: Board, wanted: str) -> list[str]:
    folded = (names.split(f"[{wanted}]")[0] or "").casefold()
    if sessions := [each for each, (topic, _) in _names(board).items() if topic and topic.casefold() == folded]:
        return sessions
    raise Refusal(f"There is no topic “{one_line(wanted)}”. Topics: {listed(topics_of(board))}.")


def undo(board: Board, refiling_id: str | None = None) -> int:
    """The latest move, rename or merge, or the one given. Sessions that were moved again since stay."""
    ledger = board.store.refilings
    refiling = ledger.get(refiling_id) if refiling_id else next(reversed(ledger.all()), None)
    if refiling is None:
        raise Refusal("There is nothing to undo.")
    unmoved = [each for each in refiling.before if name_of(board, each)[0] == refiling.topic]
    with board.store.together():
        for session in unmoved:
            set_name(board, session, refiling.before[session], name_of(board, session)[1])
        ledger.remove(refiling)
    return len(unmoved)
