"""Alertmanager's API, version 2. It knows no pager holder and no acknowledgement, only silences."""

from datetime import UTC, datetime, timedelta

from msgspec import Struct, field

from plugin_server.oncall.facts import Alert, Pager
from plugin_server.services.http import Service, web_link

SILENCE_LASTS = timedelta(hours=1)
_AREA_LABELS = ("area", "service", "team", "namespace", "job")
_RANKS = {
    name: rank
    for rank, names in enumerate(("p1 critical page fatal", "p2 error high", "p3 warning", "p4 low", "p5 info none"))
    for name in names.split()
}


class _Status(Struct):
    state: str


class _Alert(Struct, rename="camel"):
    fingerprint: str
    starts_at: datetime
    status: _Status
    labels: dict[str, str] = {}
    annotations: dict[str, str] = {}
    generator: str = field(default="", name="generatorURL")


class Alertmanager:
    def __init__(self, name: str, service: Service) -> None:
        self._name, self._service = name, service

    async def read(self) -> Pager:
        return Pager([self._alert(each) for each in await self._service.call("GET", "/api/v2/alerts", list[_Alert])])

    def _alert(self, found: _Alert) -> Alert:
        labels, priority = found.labels, found.labels.get("severity") or found.labels.get("priority", "")
        return Alert(
            source=self._name,
            id=found.fingerprint,
            title=": ".join(filter(None, (labels.get("alertname"), found.annotations.get("summary")))) or "Alert",
            area=next(filter(None, map(labels.get, _AREA_LABELS)), "other"),
            priority=priority,
            rank=_RANKS.get(priority.casefold(), 2),
            status="silenced" if found.status.state == "suppressed" else "triggered",
            since=found.starts_at.timestamp(),
            url=web_link(found.generator),
            action="silence",
            details=found.annotations,
            labels=labels,
        )

    async def settle(self, alert: Alert) -> None:
        now = datetime.now(UTC)
        silence = {
            "matchers": [{"name": name, "value": value, "isRegex": False} for name, value in alert.labels.items()],
            "startsAt": now.isoformat(),
            "endsAt": (now + SILENCE_LASTS).isoformat(),
            "createdBy": "Cockpit",
            "comment": "Silenced from the On call panel",
        }
        await self._service.call("POST", "/api/v2/silences", object, body=silence)
