"""Every session's verdict, and the inputs behind them. Commands read it once; the server keeps it current."""

import sqlite3
import time
from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from plugin_server.board.library import Library
from plugin_server.errors import Refusal, cause_of
from plugin_server.host.database import read_listings
from plugin_server.host.location import database_path
from plugin_server.places import Places
from plugin_server.records.facts import Process, SessionRecords, Transcript
from plugin_server.records.processes import Registry, is_alive, read_registry
from plugin_server.records.repos import repo_of
from plugin_server.rules.judge import judge
from plugin_server.rules.situation import Listing, Situation
from plugin_server.rules.verdict import Verdict
from plugin_server.store.store import Store


class Source(Struct, frozen=True):
    name: str
    ok: bool
    detail: str

    @classmethod
    def of(cls, name: str, problem: str) -> "Source":
        return cls(name, not problem, problem)


class Board:
    def __init__(self, places: Places) -> None:
        self.places = places
        self.store = Store(places)
        self.library = Library(places)
        self.database = database_path(places)
        self.registry = Registry()
        self.listings: dict[str, Listing] = {}
        self.verdicts: dict[str, Verdict] = {}
        self._processes: dict[str, list[Process]] = {}
        self.listings_problem = ""

    @classmethod
    def read_once(cls, places: Places) -> "Board":
        board = cls(places)
        sessions, _ = board.library.discover()
        board.read_listings()
        board.read_processes()
        board.library.read_all(sessions)
        for session in board.read_processes():  # one may have started or finished during a long read
            board.library.read(session)
        board.judge([*sessions, *board.listed_only()])
        board.library.save()
        return board

    def read_processes(self) -> set[str]:
        """Gives the sessions that this changes."""
        before, self.registry = self.registry, read_registry(self.places.status_files, self.registry)
        self._processes = defaultdict(list)
        for process in self.registry.processes.values():
            self._processes[process.session_id].append(process)
        changed = set(before.processes.values()) ^ set(self.registry.processes.values())
        everyone = self.verdicts.keys() if before.problem != self.registry.problem else ()
        return {process.session_id for process in changed}.union(everyone)

    def has_live_process(self, session: str) -> bool:
        return any(process.alive for process in self._processes.get(session, ()))

    def has_lost_a_process(self) -> bool:
        return any(process.alive and not is_alive(process) for process in self.registry.processes.values())

    def read_listings(self) -> set[str]:
        """Gives the sessions that this changes."""
        before = self.listings
        try:
            self.listings, self.listings_problem = read_listings(self.database), ""
        except (OSError, sqlite3.Error) as error:
            self.listings_problem = f"Cannot read {self.database}: {cause_of(error)}"
        return {each for each in before.keys() | self.listings.keys() if before.get(each) != self.listings.get(each)}

    def listed_only(self) -> list[str]:
        """Other agents' sessions, of which only CloudCLI's listing is known."""
        return [session for session, listing in self.listings.items() if listing.provider != "claude"]

    def situation(self, session: str) -> Situation | None:
        records, listing = self.library.sessions.get(session), self.listings.get(session)
        if listing and listing.provider != "claude":
            repo = repo_of(listing.folder, str(self.places.home))
            records = SessionRecords(session, str(self.database), Transcript(), repo, modified=listing.updated)
        elif records is None or not records.has_conversation:
            return None
        processes, notes = self._processes.get(session, []), self.store.notes(session)
        return Situation(records, time.time(), self.store.first_run, processes, self.registry.problem, notes, listing)

    def judge(self, sessions: Iterable[str]) -> None:
        for session in sessions:
            if situation := self.situation(session):
                self.verdicts[session] = judge(situation)
            else:
                self.verdicts.pop(session, None)

    def find(self, wanted: str) -> Verdict:
        """The session with this id, CloudCLI id, start of an id, or title."""
        if wanted in self.verdicts:
            return self.verdicts[wanted]
        found = [
            verdict
            for session, verdict in self.verdicts.items()
            if session.startswith(wanted)
            or verdict.title.casefold() == wanted.casefold()
            or (session in self.listings and self.listings[session].host_id == wanted)
        ]
        if len(found) > 1:
            raise Refusal(f"{wanted!r} fits {len(found)} sessions. Give more of the id.")
        if not found:
            raise Refusal(f"No session {wanted!r}. `cockpit status` lists them.")
        return found[0]

    def sources(self) -> list[Source]:
        return [
            Source.of("claude", self.library.problem or self.registry.problem),
            Source.of("cloudcli", self.listings_problem),
            Source.of("store", self.store.problem),
        ]
