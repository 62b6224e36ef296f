"""PagerDuty's REST API, version 2. Calls are made one at a time, as it asks."""

from datetime import datetime
from typing import Any, TypeVar
from urllib.parse import quote

import msgspec
from msgspec import Struct

from plugin_server.errors import Refusal
from plugin_server.oncall.facts import Alert, Health, Holder, Pager
from plugin_server.services.http import Service, web_link

PAGE = 100
LAST_OFFSET = 10_000
_HEALTH: dict[str, Health] = {"active": "fine", "warning": "warning", "critical": "critical"}

T = TypeVar("T")


class _Named(Struct):
    summary: str | None = None


class _Incident(Struct):
    id: str
    title: str
    status: str
    created_at: datetime
    service: _Named
    urgency: str = "high"
    priority: _Named | None = None
    html_url: str | None = None


class _OnCall(Struct):
    user: _Named
    escalation_policy: _Named
    escalation_level: int
    end: datetime | None = None


class _Service(Struct):
    name: str
    status: str


def headers_for(token: str, email: str) -> dict[str, str]:
    accepted = {"Accept": "application/vnd.pagerduty+json;version=2", "Content-Type": "application/json"}
    return accepted | {"Authorization": f"Token token={token}"} | ({"From": email} if email else {})


class PagerDuty:
    def __init__(self, name: str, service: Service, teams: list[str]) -> None:
        self._name, self._service, self._teams = name, service, teams

    async def _all(self, kind: str, shape: type[T], query: dict[str, Any]) -> list[T]:
        found: list[T] = []
        while len(found) + PAGE <= LAST_OFFSET:
            page = await self._service.call(
                "GET", f"/{kind}", dict[str, Any], query | {"limit": PAGE, "offset": len(found)}
            )
            try:
                found += msgspec.convert(page.get(kind), list[shape])  # type: ignore[valid-type]
            except msgspec.ValidationError as error:
                raise Refusal(f"PagerDuty sent unexpected {kind}: {error}") from None
            if not page.get("more") or not page[kind]:
                return found
        raise Refusal(f"PagerDuty lists no more than {LAST_OFFSET:,} {kind}. Narrow it with `teams`.")

    async def read(self) -> Pager:
        teams = {"team_ids[]": self._teams}
        # Without `date_range` it leaves out what is older than a month.
        incidents = await self._all(
            "incidents", _Incident, teams | {"statuses[]": ["triggered", "acknowledged"], "date_range": "all"}
        )
        shifts = [each for each in await self._all("oncalls", _OnCall, {}) if each.escalation_level == 1]
        services = [each for each in await self._all("services", _Service, teams) if each.status != "disabled"]
        return Pager(
            list({each.id: self._alert(each) for each in incidents}.values()),  # pages shift as incidents come
            [
                Holder(e.user.summary or "", e.escalation_policy.summary or "", e.end.timestamp() if e.end else None)
                for e in shifts
            ],
            {each.name: _HEALTH.get(each.status, "unknown") for each in services},
        )

    def _alert(self, found: _Incident) -> Alert:
        priority = (found.priority and found.priority.summary) or found.urgency
        number = next((int(character) for character in priority if character in "0123456789"), None)
        return Alert(
            source=self._name,
            id=found.id,
            title=found.title,
            area=found.service.summary or "other",
            priority=priority,
            rank=max(number - 1, 0) if number is not None else 1 if found.urgency == "high" else 3,
            status="acknowledged" if found.status == "acknowledged" else "triggered",
            since=found.created_at.timestamp(),
            url=web_link(found.html_url),
            action="acknowledge",
        )

    async def settle(self, alert: Alert) -> None:
        now = await self._service.call("GET", f"/incidents/{quote(alert.id, safe='')}", dict[str, Any])
        if now.get("incident", {}).get("status") == "resolved":  # acknowledging would open it again
            raise Refusal("It has been resolved in the meantime.")
        change = {"id": alert.id, "type": "incident_reference", "status": "acknowledged"}
        await self._service.call("PUT", "/incidents", object, body={"incidents": [change]})
