"""Web push, for amber alone: one alert for each item."""

import asyncio
import json
import time
from functools import partial
from typing import Any

import aiohttp

from plugin_server.board.inbox import Item
from plugin_server.board.live import Live
from plugin_server.errors import Refusal, cause_of
from plugin_server.host.login import Login
from plugin_server.places import Places, replace_file
from plugin_server.records.markup import one_line
from plugin_server.rules.entries import NO_SESSION, Alerted, Device
from plugin_server.steering.duty import RETRY_AFTER, Duty

KEPT_BY_THE_SERVICE = 3600  # seconds
GIVE_UP_AFTER = 600
_CONTACT = "https://github.com"  # push services want one, and there is no server of Cockpit's to name
_HOST_EVENTS = {"permission": "actionRequired", "question": "actionRequired", "plan": "actionRequired"}
_HOST_EVENTS |= {"api_error": "error", "died": "error", "job_finished": "stop"}


def vapid_key(places: Places) -> Any:
    from py_vapid import Vapid  # with its cryptography, too large for a server that sends no alerts

    if not places.push_key.exists():
        key = Vapid()
        key.generate_keys()
        replace_file(places.push_key, key.private_pem())
    return Vapid.from_pem(places.push_key.read_bytes())


def public_key(places: Places) -> list[int]:
    from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

    return list(vapid_key(places).public_key.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint))


class Alerts(Duty):
    def __init__(self, live: Live, login: Login, http: aiohttp.ClientSession) -> None:
        super().__init__(live, login)
        self._http = http

    def concerns(self, session: str) -> bool:
        store = self.live.board.store
        return bool(store.devices.of(NO_SESSION)) and bool(
            self.live.pages.inbox.of(session) or store.alerted.of(session)
        )

    def _due(self) -> list[tuple[Item, Device, bool]]:
        """Each with whether CloudCLI runs that session, and so may have sent an alert of its own."""
        board, items, watched = self.live.board, self.live.pages.inbox.all(), self.live.pages.watched()
        store, due = board.store, []
        # A reason's item can be absent for a moment, while the host is asked or the board loads.
        store.alerted.remove(
            *(
                e
                for e in store.alerted.all()
                if (e.session in board.verdicts and not board.verdicts[e.session].reasons)
                or (e.id.endswith(":sign-in") and not self.live.pages.inbox.lapse)
            )
        )
        for item, device in ((item, device) for item in items for device in store.devices.all()):
            is_new = not any(each.id == _id(item, device) for each in store.alerted.of(item.session))
            if is_new and (item.session in watched or item.at < device.at):
                self._record(item, device)
            elif is_new:
                records = board.library.sessions.get(item.session)
                due.append((item, device, records is not None and records.transcript.entrypoint == "sdk-ts"))
        return due

    def _record(self, item: Item, device: Device) -> None:
        self.live.board.store.alerted.put(Alerted(id=_id(item, device), session=item.session, at=time.time()))

    async def attend(self) -> float | None:
        due = await self.live.call(self._due)
        hosts_own = (
            await self.login.client().pushed_events() if any(e[1].has_hosts_push and e[2] for e in due) else set()
        )
        problem = ""
        for item, device, by_host in due:
            is_double = by_host and device.has_hosts_push and _hosts_event(item) in hosts_own
            try:
                if not is_double:
                    await self._push(item, device)
            except Refusal as refusal:
                problem = str(refusal)
                if time.time() < item.at + GIVE_UP_AFTER:
                    continue
            await self.live.call(partial(self._record, item, device))
        if due:
            await self.live.call(lambda: self.live.troubles.update(alerts=problem))
        return RETRY_AFTER * 6 if problem else None

    async def _push(self, item: Item, device: Device) -> None:
        key, send, failure = await asyncio.to_thread(_load, self.live.places)
        alert = {
            "title": one_line(item.title, 80),
            "body": one_line(item.text, 200),
            "item": item.id,
            "hostId": item.host_id,
        }
        try:
            await send(
                {"endpoint": device.id, "keys": device.keys},
                json.dumps(alert),
                key,
                {"sub": _CONTACT},
                timeout=10,
                ttl=KEPT_BY_THE_SERVICE,
                headers={"Urgency": "high"},
                aiohttp_session=self._http,
            )
        except failure as error:
            status = getattr(error.response, "status", None)
            if status not in (404, 410):  # which say that the subscription has ended
                raise Refusal(f"An alert was not sent: the push service answered {status}.") from None
            await self.live.call(lambda: self.live.board.store.devices.remove(device))
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            raise Refusal(f"An alert was not sent: {cause_of(error)}") from None


def _hosts_event(item: Item) -> str | None:
    return None if item.key.startswith("detached:") else _HOST_EVENTS.get(item.kind)  # it knows no `cockpit job`


def _load(places: Places) -> tuple[Any, Any, Any]:
    from pywebpush import WebPushException, webpush_async

    return vapid_key(places), webpush_async, WebPushException


def _id(item: Item, device: Device) -> str:
    return f"{device.at}:{item.id}"
