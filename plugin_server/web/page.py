"""A page's socket. CloudCLI's proxy strips all proof from it, so the page's first frame must carry its token."""

import asyncio
import contextlib
import logging
import time
from typing import Annotated, Any

import aiohttp
import msgspec
from aiohttp import WSMsgType, web
from pydantic import BaseModel, StringConstraints, ValidationError

from plugin_server.board.live import Live
from plugin_server.board.pages import Viewer
from plugin_server.errors import Refusal
from plugin_server.host.client import HostClient, NotSignedIn
from plugin_server.steering.duties import Steering
from plugin_server.web.caller import Caller
from plugin_server.web.commands import Request

MAX_FRAME = 2**20
MAX_QUEUED_FRAMES = 256  # a page further behind than this is dropped, and starts again from a snapshot
MAX_OPEN_REQUESTS = 32
PROOF_WITHIN = 10  # seconds
PROOF_LASTS = 60
SILENCE = 180  # a hidden tab's timers fire once a minute

log = logging.getLogger(__name__)


class Proof(BaseModel):
    """Sent on connecting and with every heartbeat, since the token rotates and lapses."""

    token: Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9._~+/=-]{1,4096}$")]


class PageDoor:
    def __init__(self, live: Live, steering: Steering, http: aiohttp.ClientSession, host_url: str, build: str) -> None:
        self._live, self._http, self._host_url, self._build = live, http, host_url, build
        self._steering = steering
        self._sockets: set[web.WebSocketResponse] = set()

    async def close_all(self, _app: web.Application) -> None:
        await asyncio.gather(*(socket.close() for socket in self._sockets))

    async def handle(self, request: web.Request) -> web.StreamResponse:
        if "Origin" in request.headers:  # the proxy sends none, so this is some site in a local browser
            raise web.HTTPForbidden(text="Connect through CloudCLI.")
        socket = web.WebSocketResponse(max_msg_size=MAX_FRAME, compress=False, timeout=0.5)
        await socket.prepare(request)
        self._sockets.add(socket)
        try:
            # The proxy loses frames that a page sends before the server has spoken.
            await socket.send_json({"type": "hello", "build": self._build})
            token = Proof.model_validate_json(await socket.receive_str(timeout=PROOF_WITHIN)).token
            await _Page(socket, self._live, self._steering, HostClient(self._http, self._host_url, token)).run()
        except (Refusal, ValidationError) as error:
            cause = str(error) if isinstance(error, Refusal) else "Send your CloudCLI token first."
            with contextlib.suppress(ConnectionError):
                await socket.send_json({"type": "refused", "cause": cause})
        except (TimeoutError, TypeError, ConnectionError):  # TypeError: it closed, or sent bytes
            pass
        finally:
            self._sockets.discard(socket)
            await socket.close()
        return socket


class _Page:
    def __init__(self, socket: web.WebSocketResponse, live: Live, steering: Steering, host: HostClient) -> None:
        self._socket = socket
        self._loop = asyncio.get_running_loop()
        self._frames: asyncio.Queue[bytes] = asyncio.Queue(MAX_QUEUED_FRAMES)
        self._requests: set[asyncio.Task[None]] = set()
        self._caller = Caller(live, host, Viewer(self._send_from_board), steering)
        self._proved_at = 0.0
        self._writing: asyncio.Task[None] | None = None

    async def run(self) -> None:
        live, viewer = self._caller.live, self._caller.viewer
        await self._prove()
        self._writing = asyncio.create_task(self._write())
        reading = asyncio.create_task(self._read())
        live.submit(lambda: live.join(viewer))
        try:
            await asyncio.wait([reading, self._writing], return_when=asyncio.FIRST_COMPLETED)
            if reading.done():
                reading.result()
        finally:
            live.submit(lambda: live.pages.viewers.discard(viewer))
            reading.cancel()
            self._writing.cancel()

    async def _prove(self) -> None:
        await self._caller.host.check_token()
        self._caller.steering.login.offer(self._caller.host.token)
        self._proved_at = time.monotonic()

    async def _read(self) -> None:
        while (frame := await self._socket.receive(timeout=SILENCE)).type == WSMsgType.TEXT:
            try:
                request = Request.model_validate_json(frame.data)
            except ValidationError:
                self._reply(0, error="That is not a request.")
                continue
            if request.token and request.token != self._caller.host.token:
                self._caller.host.token, self._proved_at = Proof(token=request.token).token, -PROOF_LASTS
            if time.monotonic() > self._proved_at + PROOF_LASTS:
                await self._prove()
            if len(self._requests) >= MAX_OPEN_REQUESTS:
                self._reply(request.id, error="Too many requests at once.")
                continue
            task = asyncio.create_task(self._answer(request))  # it finishes even if the page goes
            self._requests.add(task)
            task.add_done_callback(self._requests.discard)

    async def _answer(self, request: Request) -> None:
        try:
            self._reply(request.id, result=await request.parsed().run(self._caller))
        except Refusal as refusal:
            self._reply(request.id, error=str(refusal))
            if isinstance(refusal, NotSignedIn):
                self._proved_at = -PROOF_LASTS
        except Exception:
            log.exception("%s failed", request.command.get("do"))
            self._reply(request.id, error="Cockpit failed; CloudCLI's log has the details.")

    def _reply(self, request_id: int, **outcome: Any) -> None:
        self._send(msgspec.json.encode({"type": "reply", "id": request_id, **outcome}))

    def _send_from_board(self, frame: bytes) -> None:
        self._loop.call_soon_threadsafe(self._send, frame)

    def _send(self, frame: bytes) -> None:
        if not self._frames.full():
            self._frames.put_nowait(frame)
        elif self._writing:
            self._writing.cancel()

    async def _write(self) -> None:
        with contextlib.suppress(ConnectionError):
            while True:
                await self._socket.send_frame(await self._frames.get(), WSMsgType.TEXT)
