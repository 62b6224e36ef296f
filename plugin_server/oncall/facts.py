"""What a pager says, in one shape for all pagers. All of its text is strangers'."""

from collections import Counter
from typing import Literal

from msgspec import Struct

Health = Literal["critical", "warning", "unknown", "fine"]
URGENT = 1  # the last rank that counts as critical


class Alert(Struct):
    source: str
    id: str
    title: str
    area: str
    priority: str
    rank: int  # 0 is the most urgent
    status: Literal["triggered", "acknowledged", "silenced"]
    since: float
    url: str
    action: Literal["acknowledge", "silence"]
    details: dict[str, str] = {}
    labels: dict[str, str] = {}


class Holder(Struct):
    who: str
    policy: str
    until: float | None


class Area(Struct):
    name: str
    health: Health
    alerts: int


class Pager(Struct):
    alerts: list[Alert] = []
    holders: list[Holder] = []
    quiet_areas: dict[str, Health] = {}  # as the service rates them, whatever their alerts


class OnCall(Struct):
    holders: list[Holder]
    areas: list[Area]
    alerts: list[Alert]


def overview(pagers: list[Pager]) -> OnCall:
    alerts = [alert for pager in pagers for alert in pager.alerts]
    alerts.sort(key=lambda each: (each.status != "triggered", each.rank, -each.since, each.id))
    order: list[Health] = ["critical", "warning", "unknown", "fine"]
    health = {name: rating for pager in pagers for name, rating in pager.quiet_areas.items()}
    live = [alert for alert in alerts if alert.status != "silenced"]
    for alert in live:
        own: Health = "critical" if alert.rank <= URGENT else "warning"
        health[alert.area] = min(own, health.get(alert.area, own), key=order.index)
    counts = Counter(alert.area for alert in live)
    areas = sorted(
        (Area(name, rating, counts[name]) for name, rating in health.items()),
        key=lambda e: (order.index(e.health), -e.alerts, e.name),
    )
    return OnCall([holder for pager in pagers for holder in pager.holders], areas, alerts)
