"""The pull requests that the forges last gave. They are cached, so that commands judge sessions as the server does."""

import contextlib
from collections import defaultdict
from pathlib import Path

import msgspec

from plugin_server.places import replace_file
from plugin_server.records.facts import SessionRecords
from plugin_server.records.pulls import Deployment, Pull
from plugin_server.rules.entries import Origin


class PullIndex:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.all: list[Pull] = []
        self.deployments: list[Deployment] = []
        with contextlib.suppress(OSError, msgspec.DecodeError):
            self.all = msgspec.msgpack.decode(path.read_bytes(), type=list[Pull])
        self._index()

    def _index(self) -> None:
        self._by_url = {pull.url: pull for pull in self.all}
        self._by_folder: dict[str, list[Pull]] = defaultdict(list)
        for pull in self.all:
            self._by_folder[pull.folder or "none"].append(pull)

    def replace(self, pulls: list[Pull]) -> bool:
        """Says whether anything changed."""
        if pulls == self.all:
            return False
        self.all = pulls
        self._index()
        with contextlib.suppress(OSError):
            replace_file(self._path, msgspec.msgpack.encode(pulls))
        return True

    def near(self, records: SessionRecords, origin: Origin | None) -> list[Pull]:
        """Those that may be the session's."""
        if not self.all:
            return []
        urls = [pr.url for made in records.all_made() for pr in made.prs.values()] + [origin.subject if origin else ""]
        named = (self._by_url[url] for url in urls if url in self._by_url)
        return list({pull.url: pull for pull in (*named, *self._by_folder.get(records.repo, ()))}.values())
