"""What goes under Updates."""

import time
import uuid

from plugin_server.rules.entries import News
from plugin_server.store.store import Store

KEPT = 200


def tell(store: Store, session: str, text: str) -> None:
    store.news.put(News(id=uuid.uuid4().hex, session=session, at=time.time(), text=text))
    if dated := sorted(store.news.all(), key=lambda each: each.at)[:-KEPT]:
        store.news.remove(*dated)
