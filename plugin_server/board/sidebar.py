"""What the sidebar draws: rows, their order and the tabs. A page is sent only what changed."""

import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from operator import attrgetter
from pathlib import PurePath
from typing import Any, Literal

from msgspec import Struct

from plugin_server.board.board import Board
from plugin_server.rules.verdict import STATE_LABELS, URGENCY, State, Verdict

Shelf = Literal["current", "earlier", "archived"]
_COUNTED: dict[State, str] = {
    "needs_you": "waiting for you",
    "working": "working",
    "unknown": "unknown",
    "loose_ends": "with loose ends",
    "ready": "ready",
}


class Row(Struct, rename="camel", frozen=True, gc=False, omit_defaults=True):
    id: str
    host_id: str | None
    title: str
    topic: str | None
    state: State
    why: str
    unread: bool
    done: int
    total: int
    repo: str
    minute: int  # of the last activity; coarse, so that a streaming session sends no frames
    shelf: Shelf
    dismissible: tuple[str, ...]
    loop: bool = False
    passage: str = ""  # of the conversation, in search results


class Tab(Struct):
    group: str | None  # None for All
    state: State
    counts: str
    earlier: int
    archived: int


class Repo(Struct):
    name: str
    initials: str
    hue: int
    group: str


class Section(Struct, omit_defaults=True):
    topic: str | None
    ids: list[str]
    loops: bool = False  # the idle ones, of any topic


class Sidebar:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._rows: dict[str, Row] = {}
        self._places: dict[str, float] = {}  # a current row's place among those as urgent as it
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)  # of rows, by repository and kind
        self._layout: dict[str, Any] = {}
        self._revision = 0  # of all rows, so that a page knows when to ask again for a shelf or a search

    def snapshot(self) -> dict[str, Any]:
        rows = [self._rows[session] for session in self._places]
        return {"rows": rows, "labels": STATE_LABELS, **self._layout}

    def update(self, sessions: Iterable[str], regroup: bool = False) -> dict[str, Any]:
        """Take in these sessions' verdicts. Gives the difference for pages, empty if they would draw the same."""
        shown, gone = [], []
        for session in sessions:
            verdict = self._board.verdicts.get(session)
            row, old = self._row(verdict) if verdict else None, self._rows.pop(session, None)
            place = self._places.pop(session, None)
            if verdict and row:
                self._rows[session] = row
                if row.shelf == "current":
                    self._places[session] = verdict.turn_began
            regroup |= row != old or place != self._places.get(session)
            if row == old:
                continue
            self._count(row, +1)
            self._count(old, -1)
            if row and row.shelf == "current":
                shown.append(row)
            elif place is not None:
                gone.append(session)
            self._revision += any(each and each.shelf != "current" for each in (row, old))
        if self._layout and not regroup:
            return {}
        before, self._layout = self._layout, self._lay_out()
        changes = {key: value for key, value in self._layout.items() if before.get(key) != value}
        return changes | {key: value for key, value in (("rows", shown), ("gone", gone)) if value}

    def _row(self, verdict: Verdict) -> Row:
        listing = self._board.listings.get(verdict.id)
        return Row(
            id=verdict.id,
            host_id=listing.host_id if listing else None,
            title=verdict.title,
            topic=verdict.topic,
            state=verdict.state,
            why="" if verdict.state in ("ready", "working") else verdict.decision.text,
            unread=verdict.unread,
            done=verdict.steps.done,
            total=verdict.steps.total,
            repo=verdict.repo,
            minute=int(verdict.modified // 60),
            shelf="archived" if verdict.archived else "earlier" if verdict.earlier else "current",
            loop=verdict.is_loop,
            dismissible=tuple(each.key for each in (*verdict.reasons, *verdict.loose_ends) if each.key),
        )

    def _count(self, row: Row | None, change: int) -> None:
        if row:
            self._counts[row.repo] += Counter({row.state if row.shelf == "current" else row.shelf: change})
            if not self._counts[row.repo]:
                del self._counts[row.repo]

    def _lay_out(self) -> dict[str, Any]:
        repos, everything = self._repos(self._counts), Counter[str]()
        by_group: dict[str, Counter[str]] = defaultdict(Counter)
        for path, counts in self._counts.items():
            by_group[repos[path].group].update(counts)
            everything.update(counts)
        chosen = set(self._board.store.groups.values())
        tabs = [
            _tab(group, by_group[group])
            for group in sorted(by_group, key=str.casefold)
            if group in chosen or by_group[group].keys() & URGENCY.keys()
        ]
        return {
            "tabs": [_tab(None, everything), *tabs],
            "repos": repos,
            "sections": self._sections(),
            "needsYou": everything["needs_you"],
            "revision": self._revision,
        }

    def _repos(self, paths: Iterable[str]) -> dict[str, Repo]:
        """Two repositories of one name are told apart by the folder above."""
        folders = {path: PurePath(path) for path in paths}
        uses = Counter(folder.name for folder in folders.values())
        repos = {}
        for path, folder in folders.items():
            name = (folder.name if uses[folder.name] == 1 else f"{folder.parent.name}/{folder.name}") or "No folder"
            group = self._board.store.groups.get(path, name)
            repos[path] = Repo(name, _initials(folder.name), zlib.crc32(name.encode()) % 360, group)
        return repos

    def _sections(self) -> list[Section]:
        """Amber first, then the latest turn. Other changes of colour leave a row where it is."""
        rows = sorted(
            (self._rows[session] for session in self._places),
            key=lambda row: (row.state != "needs_you", row.loop, -self._places[row.id], row.id),
        )
        sections: dict[str | None, Section] = {}
        idle = Section(None, [], loops=True)
        for row in rows:
            if row.loop and row.state == "ready":
                idle.ids.append(row.id)
            else:
                sections.setdefault(row.topic and row.topic.casefold(), Section(row.topic, [])).ids.append(row.id)
        ordered = sorted(
            sections.values(), key=lambda each: (self._rows[each.ids[0]].state != "needs_you", each.topic is None)
        )
        return [*ordered, idle] if idle.ids else ordered

    def shelf(self, shelf: Shelf, group: str | None) -> list[Row]:
        repos = self._layout["repos"]
        return _newest_first(
            row for row in self._rows.values() if row.shelf == shelf and group in (None, repos[row.repo].group)
        )

    def search(self, query: str) -> Iterator[Row]:
        """Rows of any shelf with all these words in their name, repository, id or last prompts."""
        words, repos = query.casefold().split(), self._layout["repos"]

        def matches(row: Row) -> bool:
            prompts = self._board.verdicts[row.id].prompts
            text = "\n".join((row.title, row.topic or "", repos[row.repo].name, *prompts)).casefold()
            return all(word in text or (len(word) >= 8 and row.id.startswith(word)) for word in words)

        return filter(matches, _newest_first(self._rows.values()))

    def by_host_id(self, host_ids: Iterable[str]) -> list[Row]:
        wanted = set(host_ids)
        return _newest_first(row for row in self._rows.values() if row.host_id in wanted)

    def unfiled(self, query: str) -> list[Row]:
        return [row for row in self.search(query) if row.topic is None]


def _newest_first(rows: Iterable[Row]) -> list[Row]:
    return sorted(rows, key=attrgetter("minute", "id"), reverse=True)


def _tab(group: str | None, counts: Counter[str]) -> Tab:
    present = [state for state in URGENCY if counts[state]]
    words = ", ".join(f"{counts[state]} {_COUNTED[state]}" for state in present) or "No current sessions"
    return Tab(group, present[0] if present else "ready", words, counts["earlier"], counts["archived"])


def _initials(name: str) -> str:
    words: list[str] = re.findall(r"[^\W\d_]+|\d+", name) or ["?"]
    return (words[0][0] + words[-1][0]).upper() if len(words) > 1 else words[0][:2].capitalize()
