"""A real Alertmanager on loopback, and a stand-in for PagerDuty."""

import contextlib
import subprocess
from datetime import UTC, datetime, timedelta

from aiohttp import web

from e2e.rig.background import until
from e2e.rig.lab import call_api, free_port, program


class Alertmanager:
    def __init__(self, lab):
        address, root = f"127.0.0.1:{free_port()}", lab.root / "alertmanager"
        settings = lab.write(root / "config.yml", "route: {receiver: nobody}\nreceivers: [{name: nobody}]\n")
        options = (f"--config.file={settings}", f"--storage.path={root}", f"--web.listen-address={address}")
        command = [program("prometheus-alertmanager", "alertmanager"), *options, "--cluster.listen-address="]
        self.process = subprocess.Popen(command, env=lab.env, stderr=subprocess.DEVNULL)
        lab.adopt(self.process.pid)
        self.url = f"http://{address}"
        self.settings = f'[oncall.alertmanager]\nurl = "{self.url}"\n'
        until(self._answers)

    def _answers(self):
        with contextlib.suppress(OSError):
            return call_api("GET", f"{self.url}/api/v2/status")
        return None

    def fire(self, *alerts):
        """Each is a name, a severity, a service and a summary."""
        ends = (datetime.now(UTC) + timedelta(days=1)).isoformat()
        posted = [
            {
                "labels": {"alertname": name, "severity": severity, "service": service},
                "annotations": {"summary": summary},
                "startsAt": datetime.now(UTC).isoformat(),
                "endsAt": ends,
            }
            for name, severity, service, summary in alerts
        ]
        call_api("POST", f"{self.url}/api/v2/alerts", posted)


def _reference(kind, summary):
    return {"id": f"P{abs(hash(summary)) % 10**6}", "type": f"{kind}_reference", "summary": summary}


class PagerDuty:
    """The calls that Cockpit makes, with the documented paging and defaults. Serve its `routes`."""

    TOKEN = "made-up-pagerduty-key"

    def __init__(self):
        self.incidents, self.requests, self.limited = [], [], False
        self.oncalls = [
            {
                "user": _reference("user", who),
                "escalation_policy": _reference("escalation_policy", "Shop"),
                "escalation_level": level,
            }
            for level, who in enumerate(("Primary", "Secondary"), 1)
        ]
        self.services = [
            {
                "id": name,
                "type": "service",
                "name": name,
                "status": "active",
                "escalation_policy": _reference("escalation_policy", "Shop"),
            }
            for name in ("checkout", "search")
        ]
        self.routes = [web.route("*", "/{kind}", self._handle), web.get("/{kind}/{id}", self._handle)]

    def trigger(self, title, priority=None, days_ago=0):
        incident = {
            "id": f"Q{len(self.incidents)}",
            "type": "incident",
            "title": title,
            "status": "triggered",
            "urgency": "high",
        }
        incident |= {
            "created_at": f"{datetime.now(UTC) - timedelta(days_ago):%Y-%m-%dT%H:%M:%SZ}",
            "service": _reference("service", "checkout"),
        }
        self.incidents.append(
            incident | ({"priority": {"id": priority, "type": "priority", "summary": priority}} if priority else {})
        )

    async def _handle(self, request):
        body = await request.json() if request.can_read_body else None
        self.requests.append((request.method, request.path, request.query, request.headers, body))
        if request.headers.get("Authorization") != f"Token token={self.TOKEN}":
            return web.Response(status=401)
        if self.limited:
            return web.json_response({"error": {"code": 2020}}, status=429, headers={"ratelimit-reset": "30"})
        kind, by_id = request.match_info["kind"], {each["id"]: each for each in self.incidents}
        if "id" in request.match_info:
            return web.json_response({"incident": by_id[request.match_info["id"]]})
        if body:
            for change in body["incidents"]:
                by_id[change["id"]]["status"] = change["status"]
            return web.json_response({"incidents": [by_id[change["id"]] for change in body["incidents"]]})
        listed, query = getattr(self, kind), request.query
        if kind == "incidents":
            since = "" if query.get("date_range") == "all" else (datetime.now(UTC) - timedelta(30)).isoformat()
            listed = [e for e in listed if e["status"] in query.getall("statuses[]") and e["created_at"] > since]
        offset, limit = int(query.get("offset", 0)), min(int(query.get("limit", 25)), 100)
        page = {"offset": offset, "limit": limit, "more": offset + limit < len(listed)}
        return web.json_response({kind: listed[offset : offset + limit]} | page)
