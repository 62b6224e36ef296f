"""CloudCLI acts only on sessions that it has listed."""

import contextlib
import time

from msgspec.structs import replace

from plugin_server.board.board import Board
from plugin_server.board.live import Live
from plugin_server.errors import Refusal
from plugin_server.host.client import HostClient
from plugin_server.rules import names
from plugin_server.rules.entries import Origin
from plugin_server.rules.situation import Listing


async def listing_of(live: Live, host: HostClient, session: str, indexed: bool = False) -> Listing:
    """The host's entry for a session, after a rescan if it has none or, with `indexed`, lacks the transcript."""

    def known() -> Listing | None:
        return live.board.standing(session).situation.listing

    listing = await live.call(known)
    if listing is None or (indexed and not listing.indexed):
        await host.rescan()
        await live.call(live.read_listings)
        listing = await live.call(known)
    if listing is None:
        raise Refusal("CloudCLI has not listed this session. Its transcript may be unreadable.")
    return listing


def is_homeless(board: Board, session: str) -> bool:
    """Whether a session with no transcript lacks an entry in which a conversation can begin.

    A restart of the host makes it take every entry for one that has a conversation to resume.
    """
    listing, verdict = board.listings.get(session), board.verdicts.get(session)
    if verdict is None or verdict.has_begun or (listing and not listing.is_resumed):
        return False
    is_starting = any(message.state == "sending" for message in board.store.messages.of(session))
    return not (is_starting or board.listings_problem or board.library.problem or board.library.paths_of(session))


async def house(live: Live, host: HostClient, session: str) -> None:
    situation = (await live.call(lambda: live.board.standing(session))).situation
    host_id = await host.create_session(situation.records.transcript.cwd, "New session")

    def move_in() -> None:
        store = live.board.store
        origin = situation.origin or Origin(id="", session="", at=time.time(), is_announced=True)
        name = names.name_of(situation)
        with store.together():
            store.origins.remove(*store.origins.of(session))
            store.rekey(session, host_id)
            store.note(host_id, name=name, name_over_listing="New session")
            store.origins.put(replace(origin, id=host_id, session=host_id))
            for loop in store.loops.of(host_id):
                store.loops.put(replace(loop, last_line=0, read_to=0, cost_seen=0))
            for message in store.messages.of(host_id):
                store.messages.put(replace(message, after_line=0))
        live.touch([session])
        live.read_listings()

    await live.call(move_in)
    if situation.listing:
        with contextlib.suppress(Refusal):
            await host.delete(situation.listing.host_id)
