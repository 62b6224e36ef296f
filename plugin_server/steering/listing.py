"""CloudCLI acts only on sessions that it has listed."""

from plugin_server.board.live import Live
from plugin_server.errors import Refusal
from plugin_server.host.client import HostClient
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
