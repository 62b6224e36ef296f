"""What Review, My PRs and On call ask for and do."""

import asyncio
from collections import Counter
from typing import Any, Literal

from pydantic import Field

from plugin_server.errors import Refusal
from plugin_server.forges import clones, gate, gate_hook, reader, views
from plugin_server.oncall import reader as oncall
from plugin_server.records.pulls import Pull
from plugin_server.rules.pulls import GROUPS, pulls_of
from plugin_server.services.readings import Readings
from plugin_server.steering import briefs
from plugin_server.steering.panels import Poller
from plugin_server.web.caller import Caller, Command

MOST_AREAS = 12
STALE_AFTER_POLLS = 3


def _sources(poller: Poller, readings: Readings[Any], how_to_add: str) -> dict[str, Any]:
    poller.look()
    sources = readings.sources(poller.every * STALE_AFTER_POLLS)
    return {"sources": sources, "setUp": how_to_add if poller.has_begun and not sources else ""}


def _forge_sources(caller: Caller) -> dict[str, Any]:
    panels = caller.steering.panels
    return _sources(panels.forge_poller, panels.forges.readings, reader.HOW_TO_ADD)


def _pull_at(caller: Caller, url: str) -> Pull:
    for pull in caller.steering.panels.forges.pulls():
        if pull.url == url:
            return pull
    raise Refusal("That pull request is no longer listed.")


class ShowPulls(Command):
    do: Literal["prs"]
    limit: int = Field(ge=1)  # for each group

    async def run(self, caller: Caller) -> dict[str, Any]:
        rows = views.my_rows(caller.steering.panels.forges.pulls())
        own = {group: [row for row in rows if row.group == group] for group in GROUPS}
        groups = [{"name": GROUPS[group], "total": len(e), "rows": e[: self.limit]} for group, e in own.items() if e]
        return {"groups": groups} | _forge_sources(caller)


class ShowReview(Command):
    """Of the pull request at `url`, or else of the session's worktree."""

    do: Literal["review"]
    session: str | None = None
    url: str | None = None

    async def run(self, caller: Caller) -> dict[str, Any]:
        live, pulls = caller.live, caller.steering.panels.forges.pulls()
        pull, folder, branch = _pull_at(caller, self.url) if self.url else None, "", ""
        if pull:
            folder, branch = pull.folder, pull.branch
        elif session := self.session:
            standing = await live.call(lambda: live.board.standing(session))
            folder = standing.git.root or standing.situation.records.transcript.cwd
            folder, branch = await asyncio.to_thread(gate.checkout_and_branch, folder)
            pull = await asyncio.to_thread(clones.pull_of_branch, pulls, folder, branch)
            pull = pull or next(reversed(await live.call(lambda: pulls_of(standing))), None)
        local = None
        if folder:
            key, is_on = await asyncio.to_thread(lambda: (gate.branch_key(folder, branch), gate_hook.is_on(folder)))
            local = views.local_of(
                folder, branch, is_on, await live.call(lambda: live.board.store.rounds.of(key)), pull
            )
        return {"local": local, "remote": pull and views.remote_of(pull)} | _forge_sources(caller)


class SwitchGate(Command):
    do: Literal["gate"]
    folder: str
    on: bool

    async def run(self, caller: Caller) -> None:
        await asyncio.to_thread(gate_hook.turn_on if self.on else gate_hook.turn_off, self.folder)
        await caller.live.call(caller.live.pages.announce_panels)


class Merge(Command):
    do: Literal["merge"]
    url: str
    head: str = Field(pattern=r"^[0-9a-f]{40,64}$")  # as the person saw it; the forge refuses any other

    async def run(self, caller: Caller) -> None:
        panels, pull = caller.steering.panels, _pull_at(caller, self.url)
        try:
            await panels.forges.client(pull.forge).merge(pull, self.head)
        finally:
            panels.forge_poller.hurry()


class Address(Command):
    do: Literal["address"]
    url: str

    async def run(self, caller: Caller) -> str:
        pull = _pull_at(caller, self.url)
        title, text = f"PR {pull.number}: {pull.title}", briefs.address(pull)
        return await caller.steering.dispatcher.session_for(
            pull.url, lambda: clones.worktree_of(pull), title, text, None
        )


class ShowOnCall(Command):
    do: Literal["oncall"]
    limit: int = Field(ge=1)

    async def run(self, caller: Caller) -> dict[str, Any]:
        panels = caller.steering.panels
        view = panels.pagers.overview()
        shown = {
            "holders": view.holders[: self.limit],
            "areas": view.areas[:MOST_AREAS],
            "alerts": view.alerts[: self.limit],
        }
        counts = {"counts": Counter(alert.status for alert in view.alerts), "moreAreas": len(view.areas[MOST_AREAS:])}
        return shown | counts | _sources(panels.pager_poller, panels.pagers.readings, oncall.HOW_TO_ADD)


class SettleAlert(Command):
    do: Literal["settle_alert"]
    source: str
    alert: str

    async def run(self, caller: Caller) -> None:
        panels = caller.steering.panels
        await panels.pagers.settle(panels.pagers.find(self.source, self.alert))
        panels.pager_poller.hurry()


class StartOnCallWork(Command):
    do: Literal["investigate", "sweep", "handoff"]
    source: str = ""
    alert: str = ""
    folder: str = ""  # the page's guess, where the settings name none

    async def run(self, caller: Caller) -> str:
        pagers, subject = caller.steering.panels.pagers, ""
        view, folder = pagers.overview(), caller.live.settings.current.oncall.folder or self.folder
        if not folder:
            raise Refusal("There is no project to work in. Add one to CloudCLI, or set `folder` under [oncall].")
        if self.do == "investigate":
            alert = pagers.find(self.source, self.alert)
            title, text, subject = (
                alert.title,
                briefs.investigate(alert, view),
                f"{alert.source}:{alert.id}:{alert.since}",
            )
        else:
            title, write = ("Health sweep", briefs.sweep) if self.do == "sweep" else ("Shift handoff", briefs.handoff)
            text = write(view, pagers.readings.sources())
        return await caller.steering.dispatcher.session_for(subject, lambda: (folder, None), title, text, "on-call")
