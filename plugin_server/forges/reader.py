"""The forges that are set up, and what they say."""

import asyncio
import contextlib
import re
import shutil
import subprocess
from collections.abc import Awaitable, Callable, Iterable
from functools import partial

import aiohttp
from msgspec import Struct
from yarl import URL

from plugin_server.config import Config, Forge
from plugin_server.errors import Refusal, cause_of
from plugin_server.forges import clones
from plugin_server.forges.gitea import Gitea
from plugin_server.forges.github import GitHub
from plugin_server.places import Places
from plugin_server.records.pulls import Deployment, Pull
from plugin_server.services.http import NotAllowed, Service
from plugin_server.services.readings import Readings

HOW_TO_ADD = 'Sign in with `gh auth login`, or add to config.toml:\n\n[forges.gitea]\nurl = "https://…"\ntoken = "…"'
KEPT_OTHERS = 200
_PULL_PATH = re.compile(r"/([\w.-]+/[\w.-]+)/pulls?/(\d{1,9})")
Client = GitHub | Gitea


class Wanted(Struct):
    """What sessions make worth asking about, besides the person's open pull requests."""

    folders: list[str] = []
    urls: set[str] = set()
    active_folders: set[str] = set()  # where deployments are looked for
    with_deployments: bool = True


class Found(Struct):
    pulls: list[Pull]
    deployments: list[Deployment]


class Forges:
    def __init__(self, places: Places, http: aiohttp.ClientSession) -> None:
        self._places, self._http = places, http
        self._clients: dict[str, tuple[object, Client]] = {}
        self.readings = Readings[Found]()
        self.known: dict[str, Pull] = {}  # from an earlier run, by URL

    def pulls(self) -> list[Pull]:
        return [pull for found in self.readings.data.values() for pull in found.pulls]

    def deployments(self) -> list[Deployment]:
        return [each for found in self.readings.data.values() for each in found.deployments]

    def client(self, name: str) -> Client:
        return self._clients[name][1]

    async def refresh(self, config: Config, wanted: Wanted, told: Callable[[], None] = lambda: None) -> None:
        chosen = {URL(each.url).host for each in config.forges.values()}
        hosts = await asyncio.to_thread(self._gh_hosts)
        logins = {host: Forge(kind="github", url=f"https://{host}") for host in hosts if host not in chosen}
        forges = logins | config.forges
        local = await asyncio.to_thread(clones.clones_among, wanted.folders if forges else ())
        readers: dict[str, Callable[[], Awaitable[Found]]]
        readers = {name: partial(self._read, name, forge, wanted, local) for name, forge in forges.items()}
        await self.readings.refresh(readers, told)

    def _gh_hosts(self) -> list[str]:
        with contextlib.suppress(OSError, ValueError):
            return re.findall(r"(?m)^([\w.-]+):", (self._places.home / ".config/gh/hosts.yml").read_text())
        return []

    async def _connect(self, name: str, forge: Forge) -> Client:
        """Kept while its settings are the same, since it remembers a rate limit."""
        site = URL(forge.url)
        token = await asyncio.to_thread(
            lambda: forge.secret() or (_gh_token(site.host or "") if forge.kind == "github" else "")
        )
        if not token:
            raise Refusal(f"It needs `token` or `token_file` under [forges.{name}].")
        if self._clients.get(name, (None,))[0] != (forge, token):
            address = str(site.with_user(None)).rstrip("/")
            if forge.kind == "github":
                is_hosted = site.host == "github.com" or (site.host or "").endswith(".ghe.com")
                api = f"https://api.{site.host}" if is_hosted else f"{address}/api"
                client: Client = GitHub(
                    name, address, Service(self._http, api, {"Authorization": f"Bearer {token}"}, token)
                )
            else:
                client = Gitea(
                    name, address, Service(self._http, f"{address}/api/v1", {"Authorization": f"token {token}"}, token)
                )
            self._clients[name] = (forge, token), client
        return self.client(name)

    async def _read(self, name: str, forge: Forge, wanted: Wanted, local: clones.Clones) -> Found:
        client, before = await self._connect(name, forge), self.readings.data.get(name)
        try:
            pulls = await client.mine()
            earlier = {e.url: e for e in (before.pulls if before else self.known.values()) if e.forge == name}
            pulls += await _others(
                client, (earlier.keys() | wanted.urls) - {each.url for each in pulls}, earlier, wanted
            )
            host = URL(client.site).host
            repos = {
                repo for (at, repo), (folder, _) in local.items() if at == host and folder in wanted.active_folders
            }
            deployments = []
            for repo in (
                sorted(repos | {each.repo.casefold() for each in pulls if each.state == "open"})
                * wanted.with_deployments
            ):
                with contextlib.suppress(NotAllowed):  # a token need not be allowed to see deployments
                    deployments += await client.deployments(repo)
        except (KeyError, TypeError, AttributeError, ValueError) as error:
            raise Refusal(f"{client.site} sent something unexpected ({cause_of(error)})") from error
        for pull in pulls:
            clones.place(pull, client.site, local)
        return Found(pulls, deployments)


async def _others(client: Client, urls: Iterable[str], earlier: dict[str, Pull], wanted: Wanted) -> list[Pull]:
    """Those that have left the open list, and other people's that sessions acted on. A closed one is read once."""
    pulls = [pull for pull in earlier.values() if pull.url in urls and pull.state != "open"][-KEPT_OTHERS:]
    for url in urls:
        path, known = _PULL_PATH.fullmatch(url.removeprefix(client.site)), earlier.get(url)
        if (
            path
            and (url in wanted.urls if known is None or not known.is_mine else True)
            and (not known or known.state == "open")
        ):
            with contextlib.suppress(NotAllowed):  # it may be deleted, or in a repository that the token cannot see
                pulls.append(await client.one(path[1], int(path[2])))
    return pulls


def _gh_token(host: str) -> str:
    if not shutil.which("gh"):
        raise Refusal("`gh` is not on CloudCLI's PATH. Put it there, or give a token in config.toml.")
    try:
        command = ["gh", "auth", "token", "--hostname", host]
        done = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL, timeout=10)
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Refusal(f"`gh auth token` failed: {cause_of(error)}") from error
    if done.returncode:
        raise Refusal(f"`gh` is not signed in to {host}. Run `gh auth login`.")
    return done.stdout.strip()
