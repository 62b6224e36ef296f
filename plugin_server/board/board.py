"""Every session's verdict, and the inputs behind them. Commands read it once; the server keeps it current."""

import contextlib
import os
import sqlite3
import time
from collections import Counter, defaultdict
from collections.abc import Iterable

from msgspec import Struct
from msgspec.structs import replace

from plugin_server.board.checkouts import Checkouts
from plugin_server.board.library import Library
from plugin_server.board.pull_index import PullIndex
from plugin_server.errors import Refusal, cause_of
from plugin_server.host.database import read_listings, read_project_folders
from plugin_server.host.location import database_path, what_the_host_lacks
from plugin_server.places import Places
from plugin_server.records import codex
from plugin_server.records.detached import read_detached
from plugin_server.records.facts import Agent, AgentMeta, Detached, Process, SessionRecords, Transcript
from plugin_server.records.processes import Registry, is_alive, read_registry
from plugin_server.records.repos import repo_of
from plugin_server.rules.judge import judge
from plugin_server.rules.recap import Recap, Related, recap_of
from plugin_server.rules.situation import Listing, Situation
from plugin_server.rules.standing import Standing, standing_of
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
    def __init__(self, places: Places, recover_store: bool = False) -> None:
        self.places = places
        self.store = Store(places, recover_store)
        self.host_lacks = what_the_host_lacks(places)
        self._subagents: dict[str, set[str]] = defaultdict(set)  # Codex's, by parent
        self.library = Library(places)
        self.checkouts = Checkouts(places.home)
        self.pulls = PullIndex(places.cache.with_name("pulls"))
        self.database = database_path(places)
        self.registry = Registry()
        self.listings: dict[str, Listing] = {}
        self.verdicts: dict[str, Verdict] = {}
        self._processes: dict[str, list[Process]] = {}
        self.asides = os.path.realpath(places.asides)
        self.deliveries = Counter[str]()  # by the outbox, so that an open chat knows when to look again
        self.names_told: dict[str, str] = {}  # to CloudCLI, so that they are not taken for the person's
        self.detached: dict[str, Detached] = {}
        self._detached_of: dict[str, list[Detached]] = {}
        self.by_host_id: dict[str, str] = {}
        self.listings_problem = ""

    @classmethod
    def read_once(cls, places: Places) -> "Board":
        board = cls(places)
        sessions, _ = board.library.discover()
        board.read_listings()
        board.read_detached()
        board.read_processes()
        board.library.read_all(sessions)
        for session in board.read_processes():  # one may have started or finished during a long read
            board.library.read(session)
        board.checkouts.note(board.library.sessions.values())
        board.read_git()
        board.judge({*sessions, *board.listed_only(), *board.store.loops.sessions(), *board.store.messages.sessions()})
        board.library.save()
        return board

    def read_git(self) -> None:
        """Wait for it. The server has its readings made on another thread instead."""
        if readings := self.checkouts.due():
            from concurrent.futures import ThreadPoolExecutor

            with ThreadPoolExecutor() as pool:
                for root, reading in zip(readings, pool.map(lambda read: read(), readings.values()), strict=True):
                    self.checkouts.accept(root, reading)

    def read_processes(self) -> set[str]:
        """Gives the sessions that this changes."""
        before, self.registry = self.registry, read_registry(self.places.status_files, self.registry)
        self._processes = defaultdict(list)
        for process in self.registry.processes.values():
            self._processes[process.session_id].append(process)
        changed = set(before.processes.values()) ^ set(self.registry.processes.values())
        everyone = self.verdicts.keys() if before.problem != self.registry.problem else ()
        return {process.session_id for process in changed}.union(everyone)

    def read_detached(self) -> set[str]:
        """Gives the sessions that this changes."""
        before, self.detached = self.detached, read_detached(self.places.jobs, self.detached)
        self._detached_of = defaultdict(list)
        for job in sorted(self.detached.values(), key=lambda job: job.at):
            self._detached_of[job.session].append(job)
        return {job.session for job in set(before.values()) ^ set(self.detached.values())}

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
        self.by_host_id = {listing.host_id: session for session, listing in self.listings.items()}
        return {each for each in before.keys() | self.listings.keys() if before.get(each) != self.listings.get(each)}

    def listed_only(self) -> list[str]:
        """Other agents' sessions, of which only CloudCLI's listing is known."""
        return [session for session, listing in self.listings.items() if listing.provider != "claude"]

    def situation(self, session: str) -> Situation | None:
        records, listing = self.library.sessions.get(session), self.listings.get(session)
        processes = self._processes.get(session, [])
        if records and records.provider == "codex" and records.has_conversation:
            if records.transcript.parent:
                return None
            records, processes = self._with_subagents(records)
        elif listing and listing.provider != "claude":
            repo = repo_of(listing.folder, str(self.places.home))
            records = SessionRecords(
                session, str(self.database), Transcript(), repo, modified=listing.updated, provider=listing.provider
            )
        elif records is None or not records.has_conversation:
            records = self._before_its_transcript(session)
        if records is None or records.transcript.cwd == self.asides:
            return None
        return Situation(
            records,
            now=time.time(),
            first_run=self.store.first_run,
            processes=processes,
            registry_problem=self.registry.problem,
            notes=self.store.notes(session),
            listing=listing,
            trees=self.checkouts.trees(session),
            messages=self.store.messages.of(session),
            report=self.store.reports.first(session),
            declared=self.store.declared.of(session),
            releases=self.store.releases.of(session),
            detached=self._detached_of.get(session, []),
            origin=(origin := self.store.origins.first(session)),
            pulls=self.pulls.near(records, origin),
            loop=self.store.loops.first(session),
            runs=self.store.runs.of(session),
            not_the_persons=frozenset(each.line for each in self.store.voiced.of(session)),
        )

    def _with_subagents(self, records: SessionRecords) -> tuple[SessionRecords, list[Process]]:
        own = [
            self.library.sessions[each]
            for each in sorted(self._subagents.get(records.id, ()))
            if each in self.library.sessions
        ]
        agents = {
            e.id: Agent(
                e.path, e.transcript, AgentMeta(e.transcript.prompts[-1].text[:160] if e.transcript.prompts else "")
            )
            for e in own
        }
        writers = (codex.writer_of(each.path) for each in (records, *own) if each.transcript.phase == "open")
        return replace(records, agents=agents), [
            Process(pid, records.id, status="busy", alive=True) for pid in writers if pid
        ]

    def _before_its_transcript(self, session: str) -> SessionRecords | None:
        loop, listing = self.store.loops.first(session), self.listings.get(session)
        folder = loop.folder if loop else listing.folder if listing and self.store.origins.of(session) else None
        if folder is None:
            return None
        since = loop.at if loop else self.store.origins.of(session)[0].at
        return SessionRecords(
            session, "", Transcript(cwd=folder), repo_of(folder, str(self.places.home)), modified=since
        )

    def standing(self, session: str) -> Standing:
        situation = self.situation(session)
        if situation is None:
            raise Refusal("That session no longer exists.")
        return standing_of(situation)

    def recap(self, session: str) -> Recap:
        return recap_of(self.standing(session), self.verdicts[session], self._related(session))

    def _related(self, session: str) -> list[Related]:
        ties = [("From", each.parent) for each in self.store.origins.of(session)]
        ties += [("Task", each.session) for each in self.store.origins.all() if each.parent == session]
        return [
            Related(role, other, self.host_id_of(other), verdict.title, verdict.state)
            for role, other in ties
            if (verdict := self.verdicts.get(other))
        ]

    def project_folders(self) -> list[str]:
        """Those that sessions have used, the latest first, and then the rest of CloudCLI's."""
        used = [each.repo for each in sorted(self.verdicts.values(), key=lambda each: -each.modified)]
        with contextlib.suppress(OSError, sqlite3.Error):
            used += [repo_of(folder, str(self.places.home)) for folder in read_project_folders(self.database)]
        return list(dict.fromkeys(used))

    def require_current_host(self) -> None:
        if self.host_lacks:
            raise Refusal(self.host_lacks)

    def host_id_of(self, session: str) -> str | None:
        return self.listings[session].host_id if session in self.listings else None

    def follow_new_ids(self) -> None:
        for origin in self.store.origins.all():
            if origin.session == origin.id and (lasting := self.by_host_id.get(origin.id, origin.id)) != origin.id:
                with contextlib.suppress(Refusal):  # the store's failure is shown as a source
                    self.store.rekey(origin.id, lasting)

    def judge(self, sessions: Iterable[str]) -> set[str]:
        """Gives those that it judged, which include the parents of any subagents among them."""
        judged = set(sessions)
        for session in list(judged):
            if (records := self.library.sessions.get(session)) and (parent := records.transcript.parent):
                self._subagents[parent].add(session)
                judged.add(parent)
        for session in judged:
            if situation := self.situation(session):
                self.verdicts[session] = judge(situation)
            else:
                self.verdicts.pop(session, None)
                self.checkouts.forget(session)
        return judged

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
