"""All the duties, started and ended together."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass

import aiohttp

from plugin_server.board.live import Live
from plugin_server.host.login import Login
from plugin_server.steering.alerts import Alerts
from plugin_server.steering.asides import Asides
from plugin_server.steering.courier import Courier
from plugin_server.steering.dispatcher import Dispatcher
from plugin_server.steering.host_queue import HostQueue
from plugin_server.steering.namer import Namer
from plugin_server.steering.panels import Panels
from plugin_server.steering.prompts import Prompts
from plugin_server.steering.scheduler import Scheduler, review_loop
from plugin_server.steering.wrap_up import WrapUp


@dataclass(frozen=True)
class Steering:
    """The parts that a page's commands call."""

    login: Login
    prompts: Prompts
    asides: Asides
    namer: Namer
    dispatcher: Dispatcher
    panels: Panels


@contextlib.asynccontextmanager
async def steer(live: Live, login: Login, http: aiohttp.ClientSession) -> AsyncIterator[Steering]:
    prompts, asides, namer = Prompts(live, login), Asides(live, login), Namer(live, login)
    dispatcher = Dispatcher(live, login)
    panels = Panels(live, http)
    live.reviews.append(review_loop)
    duties = [
        dispatcher,
        Scheduler(live, login),
        Alerts(live, login, http),
        prompts,
        asides,
        namer,
        Courier(live, login),
        HostQueue(live, login),
        WrapUp(live, login),
    ]
    tasks = [
        asyncio.create_task(work)
        for work in (
            login.keep_fresh(),
            panels.forge_poller.run(),
            panels.pager_poller.run(),
            *(duty.run() for duty in duties),
        )
    ]
    try:
        yield Steering(login, prompts, asides, namer, dispatcher, panels)
    finally:
        live.listeners.clear()
        live.settings.listeners.clear()
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks, timeout=0.5)
