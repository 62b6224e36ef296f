"""The pagers that are set up, and what they say."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

import aiohttp

from plugin_server import config
from plugin_server.errors import Refusal
from plugin_server.oncall.alertmanager import Alertmanager
from plugin_server.oncall.facts import Alert, OnCall, Pager, overview
from plugin_server.oncall.pagerduty import PagerDuty, headers_for
from plugin_server.services.http import Service
from plugin_server.services.readings import Readings

HOW_TO_ADD = 'Add to config.toml:\n\n[oncall.alertmanager]\nurl = "http://…:9093"\n\n[oncall.pagerduty]\ntoken = "…"'


class Pagers:
    def __init__(self, http: aiohttp.ClientSession) -> None:
        self._http = http
        self._clients: dict[str, tuple[object, Alertmanager | PagerDuty]] = {}
        self.readings = Readings[Pager]()

    def overview(self) -> OnCall:
        return overview(list(self.readings.data.values()))

    def find(self, source: str, alert_id: str) -> Alert:
        for alert in self.readings.data.get(source, Pager()).alerts:
            if alert.id == alert_id:
                return alert
        raise Refusal("That alert has ended in the meantime.")

    async def settle(self, alert: Alert) -> None:
        await self._clients[alert.source][1].settle(alert)

    async def refresh(self, settings: config.OnCall, told: Callable[[], None] = lambda: None) -> None:
        chosen = {"alertmanager": settings.alertmanager, "pagerduty": settings.pagerduty}
        readers: dict[str, Callable[[], Awaitable[Pager]]]
        readers = {name: partial(self._read, name, own) for name, own in chosen.items() if own}
        await self.readings.refresh(readers, told)

    async def _read(self, name: str, settings: config.Endpoint) -> Pager:
        token = await asyncio.to_thread(settings.secret)
        if self._clients.get(name, (None,))[0] != (settings, token):  # it remembers a rate limit
            self._clients[name] = (settings, token), self._connect(name, settings, token)
        return await self._clients[name][1].read()

    def _connect(self, name: str, settings: config.Endpoint, token: str) -> Alertmanager | PagerDuty:
        if isinstance(settings, config.PagerDuty):
            return PagerDuty(
                name, Service(self._http, settings.url, headers_for(token, settings.email), token), settings.teams
            )
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return Alertmanager(name, Service(self._http, settings.url, headers, token))
