"""The server's life: inject, listen, report ready, and end with the launcher."""

import asyncio
import contextlib
import fcntl
import gzip
import json
import os
import signal
import sys
import time
from pathlib import Path

import aiohttp
from aiohttp import web

from plugin_server.board.live import Live
from plugin_server.companion import files
from plugin_server.errors import Refusal
from plugin_server.host import injection, location
from plugin_server.host.location import BUILT, Host
from plugin_server.host.login import Login
from plugin_server.places import Places
from plugin_server.steering.duties import Steering, steer
from plugin_server.web import farewell
from plugin_server.web.local import local_server
from plugin_server.web.page import PageDoor

REINJECT_EVERY = 10  # seconds; an update replaces index.html under a host that is still running


async def serve(places: Places, port: int, folder: Path, host: Host) -> int:
    loop = asyncio.get_running_loop()
    ending: asyncio.Queue[int] = asyncio.Queue()
    for ending_signal in (signal.SIGTERM, signal.SIGINT):
        loop.add_signal_handler(ending_signal, ending.put_nowait, 0)

    def launcher_gone() -> None:  # nothing is ever written to stdin, so it is readable only at its end
        loop.remove_reader(sys.stdin)
        ending.put_nowait(0)

    def board_failed() -> None:
        loop.call_soon_threadsafe(ending.put_nowait, 1)

    loop.add_reader(sys.stdin, launcher_gone)
    _become_the_only_server(places)
    location.remember(places, location.with_database(host))
    live = Live(places, board_failed)
    try:
        files.install(places)
    except Refusal as refusal:
        live.troubles["companion"] = str(refusal)
    async with (
        aiohttp.ClientSession() as http,
        steer(live, Login(places, http, host.url, live.take_sign_in), http) as steering,
        local_server(places, host.pid, live, steering),
    ):
        runner = web.AppRunner(make_app(live, steering, http, host), access_log=None, shutdown_timeout=0.2)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", port).start()
        injecting = asyncio.create_task(_keep_injected(folder, host))
        code = await ending.get()
        injecting.cancel()
        await runner.cleanup()
        live.stop()
    _take_leave(places, folder, host, was_told_to=code == 0)
    return code


def _become_the_only_server(places: Places) -> None:
    """The lock lasts as long as this process. One that is on its way out gets a moment to go."""
    places.make_state()
    lock = os.open(places.state / "server.lock", os.O_CREAT | os.O_RDWR, 0o600)
    for _ in range(30):
        with contextlib.suppress(BlockingIOError):
            return fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        time.sleep(0.1)
    sys.exit("Another CloudCLI uses this HOME, and Cockpit runs in that one. Stop one of the two.")


def _take_leave(places: Places, folder: Path, host: Host, was_told_to: bool) -> None:
    if not location.is_enabled(places) or not folder.exists():
        farewell.withdraw(places)
    elif was_told_to:
        with contextlib.suppress(OSError):
            farewell.start(folder, host)


def make_app(live: Live, steering: Steering, http: aiohttp.ClientSession, host: Host) -> web.Application:
    build, script = (BUILT / "build-id").read_text(), gzip.compress((BUILT / "app.js").read_bytes())

    async def app_script(request: web.Request) -> web.Response:
        """The product's own code, the same for everyone. All else goes over the socket, behind a token."""
        keep = "private, max-age=31536000, immutable" if request.query.get("build") == build else "no-store"
        headers = {"Content-Encoding": "gzip", "Cache-Control": keep}
        return web.Response(body=script, content_type="text/javascript", headers=headers)

    door = PageDoor(live, steering, http, host.url, build)
    app = web.Application()
    app.add_routes([web.get("/app.js", app_script), web.get("/ws", door.handle)])
    app.on_shutdown.append(door.close_all)
    return app


async def _keep_injected(folder: Path, host: Host) -> None:
    """Tells the launcher each time the outcome changes. The first time is its signal to report ready."""

    def inject() -> str:
        try:
            if host.loads_plugin_scripts:
                injection.remove_loader(host.page)
            elif folder.exists():  # `cockpit uninstall` removes the folder first
                injection.inject(host.page)
        except Refusal as refusal:
            return str(refusal)
        return ""

    told = None
    while True:
        if (problem := await asyncio.to_thread(inject)) != told:
            print(json.dumps({"problem": problem}), flush=True)
            told = problem
        await asyncio.sleep(REINJECT_EVERY)
