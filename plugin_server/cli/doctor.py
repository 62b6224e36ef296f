"""Check each link from the records to the page, in that order."""

import json
import os
import urllib.request
from collections.abc import Iterator
from pathlib import Path

import psutil
from msgspec import Struct

from plugin_server.board.board import Board
from plugin_server.cli.tables import Check
from plugin_server.companion import files
from plugin_server.config import Settings
from plugin_server.errors import cause_of
from plugin_server.host import injection, location
from plugin_server.host.location import Host
from plugin_server.local_socket import ask_server
from plugin_server.places import Places
from plugin_server.records.files import read_document
from plugin_server.rules.verdict import counted

_RESTART = "Switch Cockpit off and on in CloudCLI under Settings, Plugins."


class _LauncherStatus(Struct):
    phase: str = ""
    detail: str = ""


def examine(places: Places) -> Iterator[Check]:
    yield from _records(Board.read_once(places))
    folder = location.installed_plugin(places)
    yield _plugin(places, folder)
    yield _settings(places)
    if folder and location.is_enabled(places):
        yield _companion(places)
    host = location.marked_host(places)
    yield (host_check := _host(host))
    if folder is None or host is None or host_check.result != "ok":
        return
    status = _launcher_status(folder)
    if lacks := location.what_the_host_lacks(places):
        yield Check("note", "host", lacks)
    yield from _server(places, status)
    yield _loader(host, status)


def _records(board: Board) -> Iterator[Check]:
    live = sum(process.alive for process in board.registry.processes.values())
    summaries = {
        "claude": f"{counted(len(board.verdicts), 'session')}, {live} live, in {board.places.claude}",
        "cloudcli": f"{counted(len(board.listings), 'session')} listed in {board.database}",
        "store": str(board.places.store),
    }
    for source in board.sources():
        yield Check("ok" if source.ok else "fail", source.name, source.detail or summaries[source.name])
    for records in board.library.sessions.values():
        for path, cause in records.problems.items():
            yield Check("fail", "record", f"Cannot read {path}: {cause}")


def _plugin(places: Places, folder: Path | None) -> Check:
    if folder is None:
        return Check("fail", "plugin", "Not installed. Run `cockpit install`.")
    if not location.is_enabled(places):
        return Check("fail", "plugin", "Switched off. Switch it on in CloudCLI under Settings, Plugins.")
    return Check("ok", "plugin", str(folder))


def _settings(places: Places) -> Check:
    problem = Settings(places.config).problem
    return Check("fail" if problem else "ok", "settings", problem or str(places.config))


def _companion(places: Places) -> Check:
    if files.is_installed(places):
        return Check("ok", "companion", str(places.companion))
    return Check("fail", "companion", f"Not in {places.companion}. {_RESTART}")


def _host(host: Host | None) -> Check:
    if host is None or not psutil.pid_exists(host.pid):
        return Check("fail", "host", "CloudCLI is not running under this HOME. Start it.")
    try:
        version = json.loads(_get(f"{host.url}/health"))["version"]
    except (OSError, ValueError, KeyError) as error:
        return Check("fail", "host", f"CloudCLI does not answer at {host.url}: {cause_of(error)}")
    return Check("ok", "host", f"CloudCLI {version} at {host.url}")


def _launcher_status(folder: Path) -> _LauncherStatus:
    try:
        return read_document(str(folder / "launcher-status.json"), _LauncherStatus)
    except OSError:
        return _LauncherStatus()


def _server(places: Places, status: _LauncherStatus) -> Iterator[Check]:
    health = ask_server(places, {"do": "health"})
    if health is None:
        causes = {"setup": f"Still setting up: {status.detail}", "failed": status.detail}
        yield Check("fail", "server", causes.get(status.phase, f"Not running. {_RESTART}"))
        return
    yield Check("ok", "server", f"Process {health['pid']} follows {counted(health['sessions'], 'session')}")
    yield from (Check("fail", "server", problem) for problem in health["problems"])
    if missing := health["missing_anchors"]:
        yield Check("fail", "page", f"CloudCLI's page lacks: {', '.join(missing)}. This version may not be supported.")
    elif health["pages"]:
        yield Check("ok", "page", f"{counted(health['pages'], 'page')} connected")
    else:
        yield Check("note", "page", "No page is connected. Open or reload CloudCLI and sign in.")


def _loader(host: Host, status: _LauncherStatus) -> Check:
    if host.loads_plugin_scripts:
        return Check("ok", "loader", "Not needed: this CloudCLI loads plugins' scripts itself")
    try:
        served = _get(f"{host.url}/")
        if injection.is_injected(served):
            return Check("ok", "loader", f"In {host.page}, and served")
    except OSError as error:
        return Check("fail", "loader", f"Cannot fetch {host.url}: {cause_of(error)}")
    if status.phase == "blocked":
        return Check("fail", "loader", status.detail)
    fix = _RESTART if os.access(host.page.parent, os.W_OK) else injection.how_to_allow(host.page)
    return Check("fail", "loader", f"Not in the page that CloudCLI serves. {fix}")


def _get(url: str) -> bytes:
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=5) as response:
        return bytes(response.read())
