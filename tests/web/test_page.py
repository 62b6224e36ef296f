import asyncio
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import AsyncMock, Mock

from plugin_server.web.page import MAX_QUEUED_FRAMES, _Page


def test_a_page_that_takes_no_frames_is_dropped():
    async def never(*_, **__):
        await asyncio.Event().wait()

    async def flood():
        live = Mock(submit=lambda work: work())
        live.join = lambda viewer: [viewer.send(b"{}") for _ in range(MAX_QUEUED_FRAMES + 2)]
        page = _Page(Mock(receive=never, send_frame=never), live, Mock(), AsyncMock())
        await asyncio.wait_for(page.run(), 30)
        return live.pages.viewers.discard.call_count

    with ThreadPoolExecutor() as apart:  # Playwright may hold this thread's event loop
        assert apart.submit(asyncio.run, flood()).result() == 1
