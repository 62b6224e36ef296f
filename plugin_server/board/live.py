"""One thread owns the board. Events and requests queue for it, so no disk read holds up the event loop."""

import logging
import math
import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from typing import Any, TypeVar

import msgspec

from plugin_server.board import witness
from plugin_server.board.board import Board
from plugin_server.board.sidebar import Sidebar
from plugin_server.board.watcher import Watcher
from plugin_server.places import Places

T = TypeVar("T")
Send = Callable[[bytes], None]

TICK = 2  # seconds; a killed process causes no file event
SAVE_EVERY = 30
RESCAN_EVERY = 300  # in case an event was lost unannounced
SLICE = 0.05  # of a long read, between looks at the queue

log = logging.getLogger(__name__)


class Viewer:
    """An open page."""

    def __init__(self, send: Send) -> None:
        self.send = send
        self.watching = ""  # the host's id of the session in front of the person
        self.watching_until = 0.0
        self.missing_anchors: list[str] = []


class Live:
    """Only `submit` and `stop` may be called from another thread."""

    board: Board
    sidebar: Sidebar

    def __init__(self, places: Places, on_failure: Callable[[], None]) -> None:
        self.viewers: set[Viewer] = set()
        self._places, self._on_failure = places, on_failure
        self._inbox: queue.SimpleQueue[str | Callable[[], None]] = queue.SimpleQueue()
        self._stale: set[str] = set()  # sessions to judge again
        self._backlog: deque[str] = deque()  # sessions to read in full
        self._first_backlog = 0
        self._health: dict[str, Any] = {}
        self._regroup = self._stopping = False
        self._tick_at = self._save_at = self._rescan_at = 0.0
        self._recheck_at = math.inf
        self._thread = threading.Thread(target=self._run, name="board", daemon=True)
        self._thread.start()

    def submit(self, work: Callable[[], T]) -> Future[T]:
        """Run `work` on the board's thread. What it changed is published before its result is given."""
        future: Future[T] = Future()

        def run() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    result = work()
                    self._publish()
                    future.set_result(result)
                except Exception as error:
                    future.set_exception(error)

        self._inbox.put(run)
        return future

    def stop(self) -> None:
        self._stopping = True
        self._inbox.put(lambda: None)
        self._thread.join(timeout=2)

    def touch(self, sessions: Iterable[str] = (), regroup: bool = False) -> None:
        self._stale.update(sessions)
        self._regroup |= regroup

    def join(self, viewer: Viewer) -> None:
        self._publish()
        viewer.send(msgspec.json.encode({"type": "snapshot", **self.sidebar.snapshot(), **self._health}))
        self.viewers.add(viewer)

    def watch(self, viewer: Viewer, host_id: str, seconds: float) -> None:
        viewer.watching, viewer.watching_until = host_id, time.monotonic() + seconds
        self.touch(row.id for row in self.sidebar.by_host_id([host_id]))

    def read_listings(self) -> None:
        before = self.board.listings
        changed = self.board.read_listings()
        witness.host_edits(self.board, before, changed)
        self.touch(changed)

    def problems(self) -> list[str]:
        found = [source.detail for source in self.board.sources() if not source.ok]
        return [*found, self._watcher.problem] if self._watcher.problem else found

    def _run(self) -> None:
        try:
            self._open()
            while not self._stopping:
                self._serve(self._take())
            self._watcher.stop()
            self.board.library.save()
        except Exception:
            log.exception("The board failed")
            self._on_failure()

    def _open(self) -> None:
        places = self._places
        self.board = Board(places)
        self.sidebar = Sidebar(self.board)
        folders = {places.projects: True, places.tasks: True, places.status_files: False}
        self._watcher = Watcher({self.board.database.parent: False} | folders, self._inbox.put, self._events_lost)
        self._watcher.attach()
        self._rescan()
        self._first_backlog = len(self._backlog)

    def _events_lost(self) -> None:
        self._rescan_at = 0
        self._inbox.put(lambda: None)

    def _take(self) -> list[str | Callable[[], None]]:
        items = []
        try:
            items.append(self._inbox.get(timeout=0 if self._backlog else max(0, self._tick_at - time.monotonic())))
            for _ in range(self._inbox.qsize()):
                items.append(self._inbox.get_nowait())
        except queue.Empty:
            pass
        return items

    def _serve(self, items: list[str | Callable[[], None]]) -> None:
        if paths := {item for item in items if isinstance(item, str)}:
            self._notice(paths)
        self._keep_time()
        self._read_backlog()
        self._publish()
        for item in items:
            if not isinstance(item, str):
                item()

    def _notice(self, paths: set[str]) -> None:
        statuses = {path for path in paths if path.startswith(f"{self._places.status_files}/")}
        listings = {path for path in paths if path.startswith(str(self.board.database))}
        changed = self.board.library.notice(paths - statuses - listings)
        self.touch(changed)
        # A session that writes must have a process; its status file's event may still be on the way.
        if statuses or any(not self.board.has_live_process(session) for session in changed):
            self._read_processes()
        if listings:
            self.read_listings()

    def _read_processes(self) -> None:
        before = self.board.registry
        changed = self.board.read_processes()
        witness.terminal_exits(self.board, before)
        for session in changed:  # its last rows may be written, with their event still on the way
            if records := self.board.library.sessions.get(session):
                self.board.library.read(session, [records.path])
        self.touch(changed)

    def _keep_time(self) -> None:
        now = time.monotonic()
        if now >= self._tick_at:
            self._tick_at = now + TICK
            if self._watcher.attach() or self._watcher.problem:
                self._rescan_at = 0
            if self.board.registry.problem or self.board.has_lost_a_process():
                self._read_processes()
            if self.board.listings_problem:
                self.read_listings()
        if now >= self._rescan_at and not self._backlog:
            self._rescan()
        if now >= self._save_at and not self._backlog:
            self._save_at = now + SAVE_EVERY
            self.board.library.save()
        if (clock := time.time()) >= self._recheck_at:
            deadlines = {each.id: each.recheck_at for each in self.board.verdicts.values() if each.recheck_at}
            self.touch(session for session, deadline in deadlines.items() if deadline <= clock)
            self._recheck_at = min((deadline for deadline in deadlines.values() if deadline > clock), default=math.inf)

    def _rescan(self) -> None:
        self._rescan_at = time.monotonic() + RESCAN_EVERY
        sessions, gone = self.board.library.discover()
        self._read_processes()
        self.read_listings()
        self._backlog = deque(sessions)
        self.touch(gone)

    def _read_backlog(self) -> None:
        deadline = time.monotonic() + SLICE
        while self._backlog and time.monotonic() < deadline:
            session = self._backlog.popleft()
            if self.board.library.read(session) or session not in self.board.verdicts:
                self._stale.add(session)
        if not self._backlog:
            self._first_backlog = 0

    def _publish(self) -> None:
        stale, self._stale = self._stale, set()
        if self._first_backlog:  # the cache may be behind for those not yet compared with the disk
            stale = {session for session in stale if self.board.library.is_checked(session)}
        self.board.judge(stale)
        witness.sightings(self.board, self._watched(stale))
        for session in stale:
            if (verdict := self.board.verdicts.get(session)) and verdict.recheck_at:
                self._recheck_at = min(self._recheck_at, verdict.recheck_at)
        changes, self._regroup = self.sidebar.update(stale, self._regroup), False
        loading = 1 - len(self._backlog) / self._first_backlog if self._first_backlog else None
        health = {"problems": self.problems(), "loading": loading}
        if health != self._health:
            changes |= health
            self._health = health
        if changes:
            frame = msgspec.json.encode({"type": "changes", **changes})
            for viewer in self.viewers:
                viewer.send(frame)

    def _watched(self, among: set[str]) -> list[str]:
        now, listings = time.monotonic(), self.board.listings
        host_ids = {viewer.watching for viewer in self.viewers if viewer.watching_until > now}
        return [session for session in among if session in listings and listings[session].host_id in host_ids]
