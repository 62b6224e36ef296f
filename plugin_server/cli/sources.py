"""One reading of the forges or the pagers, for a command."""

import asyncio

import aiohttp
import msgspec

from plugin_server.cli import door
from plugin_server.config import read_config
from plugin_server.forges import clones, gate, gate_hook, views
from plugin_server.forges.reader import Forges, Wanted
from plugin_server.oncall.facts import OnCall
from plugin_server.oncall.reader import Pagers
from plugin_server.places import Places
from plugin_server.records.pulls import Pull
from plugin_server.records.repos import repo_of
from plugin_server.rules.entries import Round
from plugin_server.services.readings import SourceState


def read_forges(folders: list[str]) -> tuple[list[Pull], list[SourceState]]:
    async def read() -> Forges:
        async with aiohttp.ClientSession() as http:
            await (forges := Forges(places, http)).refresh(config, Wanted(folders, with_deployments=False))
            return forges

    config = read_config((places := Places()).config)
    forges = asyncio.run(read())
    return forges.pulls(), forges.readings.sources()


def read_pagers() -> tuple[OnCall, list[SourceState]]:
    async def read() -> Pagers:
        async with aiohttp.ClientSession() as http:
            await (pagers := Pagers(http)).refresh(config.oncall)
            return pagers

    config = read_config(Places().config)
    pagers = asyncio.run(read())
    return pagers.overview(), pagers.readings.sources()


def read_review(folder: str, branch: str) -> tuple[views.Local, views.Remote | None, list[SourceState]]:
    pulls, sources = read_forges([repo_of(folder, "")])
    pull = clones.pull_of_branch(pulls, folder, branch)
    rounds = msgspec.convert(door.ask("review_rounds", branch_key=gate.branch_key(folder, branch)), list[Round])
    return (
        views.local_of(folder, branch, gate_hook.is_on(folder), rounds, pull),
        views.remote_of(pull) if pull else None,
        sources,
    )
