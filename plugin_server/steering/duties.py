"""All the duties, started and ended together."""

import asyncio
import contextlib
from collections.abc import AsyncIterator
from dataclasses import dataclass

from plugin_server.board.live import Live
from plugin_server.host.login import Login
from plugin_server.steering.asides import Asides
from plugin_server.steering.courier import Courier
from plugin_server.steering.host_queue import HostQueue
from plugin_server.steering.namer import Namer
from plugin_server.steering.prompts import Prompts
from plugin_server.steering.wrap_up import WrapUp


@dataclass(frozen=True)
class Steering:
    """The parts that a page's commands call."""

    login: Login
    prompts: Prompts
    asides: Asides
    namer: Namer


@contextlib.asynccontextmanager
async def steer(live: Live, login: Login) -> AsyncIterator[Steering]:
    prompts, asides, namer = Prompts(live, login), Asides(live, login), Namer(live, login)
    duties = [prompts, asides, namer, Courier(live, login), HostQueue(live, login), WrapUp(live, login)]
    tasks = [asyncio.create_task(work) for work in (login.keep_fresh(), *(duty.run() for duty in duties))]
    try:
        yield Steering(login, prompts, asides, namer)
    finally:
        live.listeners.clear()
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks, timeout=0.5)
