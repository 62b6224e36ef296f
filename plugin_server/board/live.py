"""One thread owns the board. Events and requests queue for it, so no disk read holds up the event loop."""

import asyncio
import contextlib
import logging
import math
import queue
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import TypeVar

from plugin_server.board import outbox, witness
from plugin_server.board.board import Board
from plugin_server.board.checkouts import Reading
from plugin_server.board.pages import Pages, Viewer
from plugin_server.board.watcher import Watcher
from plugin_server.config import Settings
from plugin_server.places import Places
from plugin_server.records.processes import is_alive
from plugin_server.records.pulls import Deployment, Pull
from plugin_server.rules.entries import NO_SESSION
from plugin_server.rules.loose_ends import GIT_KINDS

T = TypeVar("T")

TICK = 2  # seconds; a killed process causes no file event
GIT_EVERY = 4  # while a page is open, for the checkouts with something outstanding
GIT_PATIENCE = 5
SAVE_EVERY = 30
RESCAN_EVERY = 300  # in case an event was lost unannounced
SLICE = 0.05  # of a long read, between looks at the queue

log = logging.getLogger(__name__)


class Live:
    """Only `start`, `submit`, `stop` and the coroutines may be called from another thread."""

    board: Board
    pages: Pages

    def __init__(self, places: Places, on_failure: Callable[[], None]) -> None:
        self.listeners: list[Callable[[set[str]], None]] = []  # told which sessions were judged
        self.reviews: list[Callable[[Board, str], None]] = [outbox.review]  # run before a session is judged
        self.settings = Settings(places.config)
        self.troubles: dict[str, str] = {}  # of other parts, by part
        self._git = ThreadPoolExecutor(2, "git")
        self.places, self._on_failure = places, on_failure
        self._inbox: queue.SimpleQueue[str | Callable[[], None]] = queue.SimpleQueue()
        self._stale: set[str] = set()  # sessions to judge again
        self._backlog: deque[str] = deque()  # sessions to read in full
        self._open_in_git: set[str] = set()
        self._first_backlog = 0
        self._regroup = self._stopping = False
        self._tick_at = self._git_at = self._save_at = self._rescan_at = 0.0
        self._recheck_at = math.inf
        self._thread = threading.Thread(target=self._run, name="board", daemon=True)

    def start(self) -> None:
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

    async def call(self, work: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self.submit(work))

    async def afresh(self, session: str, work: Callable[[Board], T], transcript: str = "") -> T:
        """Act on a session as it is on the disk now, whatever events are still on their way."""

        def act() -> T:
            self.read_now(session, transcript)
            self.touch([session, *self.board.read_detached()])
            self._publish()
            return work(self.board)

        return await self.call(act)

    async def loaded(self) -> None:
        while await self.call(lambda: self._first_backlog):  # noqa: ASYNC110
            await asyncio.sleep(0.1)

    async def catch_up_with_git(self, session: str) -> None:
        await self.afresh(session, lambda board: board.checkouts.look_again({session} | self._open_in_git))
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(GIT_PATIENCE):
                while not await self.call(lambda: self.board.checkouts.is_current):  # noqa: ASYNC110
                    await asyncio.sleep(0.005)

    def stop(self) -> None:
        self._stopping = True
        self._inbox.put(lambda: None)
        self._thread.join(timeout=2)

    def touch(self, sessions: Iterable[str] = (), regroup: bool = False) -> None:
        self._stale.update(sessions)
        self._regroup |= regroup

    def join(self, viewer: Viewer) -> None:
        self._publish()
        self.pages.join(viewer)

    def watch(self, viewer: Viewer, host_id: str, seconds: float) -> None:
        viewer.watching, viewer.watching_until = host_id, time.monotonic() + seconds
        self.touch(self.pages.watched())

    def read_now(self, session: str, transcript: str = "") -> None:
        library = self.board.library
        self._read_processes()
        if session not in library.sessions:
            self.touch(library.notice([transcript] if transcript else library.paths_of(session)))
        if library.read(session):
            self.touch([session])

    def take_sign_in(self, problem: str) -> None:
        """From any thread."""

        def take() -> None:
            self.troubles["sign-in"] = self.pages.inbox.lapse = problem
            self.touch([NO_SESSION])

        self.submit(take)

    def take_pulls(self, pulls: list[Pull], deployments: list[Deployment]) -> None:
        board, known = self.board, {each.key: each for each in self.board.pulls.deployments}
        board.pulls.deployments = [known.get(each.key, each) for each in deployments]
        folders = {pull.folder for pull in (*pulls, *board.pulls.all)}
        if board.pulls.replace(pulls):
            self.touch(e.id for e in board.verdicts.values() if not e.earlier or e.repo in folders)
        self.touch([NO_SESSION])

    def finish_loading(self) -> None:
        while self._first_backlog:
            self._read_backlog()

    def read_listings(self) -> None:
        before = self.board.listings
        changed = self.board.read_listings()
        self.board.follow_new_ids()
        witness.host_edits(self.board, before, changed)
        self.touch(changed)

    @property
    def is_loading(self) -> bool:
        return self._first_backlog > 0

    def problems(self) -> list[str]:
        found = [source.detail for source in self.board.sources() if not source.ok]
        return [*found, *filter(None, (self._watcher.problem, self.settings.problem, *self.troubles.values()))]

    def _run(self) -> None:
        try:
            self._open()
            while not self._stopping:
                self._serve(self._take())
            self._watcher.stop()
            self._git.shutdown(wait=False, cancel_futures=True)
            self.board.library.save()
        except Exception:
            log.exception("The board failed")
            self._on_failure()

    def _open(self) -> None:
        places = self.places
        self.board = Board(places, recover_store=True)
        self.pages = Pages(self.board)
        folders = {places.projects: True, places.tasks: True, places.codex: True, places.status_files: False}
        folders |= {places.state: False, places.jobs: False}
        with contextlib.suppress(OSError):
            places.jobs.mkdir(exist_ok=True)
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
        statuses = {path for path in paths if path.startswith(f"{self.places.status_files}/")}
        listings = {path for path in paths if path.startswith(str(self.board.database))}
        own = {path for path in paths if path.startswith(f"{self.places.state}/")}
        if str(self.places.config) in own:
            self.settings.reload()
        if any(path.startswith(f"{self.places.jobs}/") for path in own):
            self.touch(self.board.read_detached())
        changed = self.board.library.notice(paths - statuses - listings - own)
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
            if any(not job.ended and not is_alive(job.process) for job in self.board.detached.values()):
                self.touch(self.board.read_detached())
            if self.board.listings_problem:
                self.read_listings()
        if now >= self._git_at and self.pages.viewers:
            self._git_at = now + GIT_EVERY
            self.board.checkouts.look_again(self.pages.shown() | self._open_in_git)
        if now >= self._rescan_at and not self._backlog:
            self._rescan()
        if now >= self._save_at and not self._backlog:
            self._save_at = now + SAVE_EVERY
            self.board.library.save()
            self._pack(list(self.board.library.sessions.unpacked))
        if (clock := time.time()) >= self._recheck_at:
            deadlines = {each.id: each.recheck_at for each in self.board.verdicts.values() if each.recheck_at}
            self.touch(session for session, deadline in deadlines.items() if deadline <= clock)
            self._recheck_at = min((deadline for deadline in deadlines.values() if deadline > clock), default=math.inf)

    def _rescan(self) -> None:
        self._rescan_at = time.monotonic() + RESCAN_EVERY
        sessions, gone = self.board.library.discover()
        self._read_processes()
        self.read_listings()
        self.board.checkouts.retry_failures()
        self._backlog = deque(sessions)
        self.settings.reload()
        store = self.board.store
        self.touch(
            gone | self.board.read_detached() | {NO_SESSION, *store.loops.sessions(), *store.messages.sessions()}
        )

    def _read_backlog(self) -> None:
        deadline = time.monotonic() + SLICE
        while self._backlog and time.monotonic() < deadline:
            session = self._backlog.popleft()
            if self.board.library.read(session) or session not in self.board.verdicts:
                self._stale.add(session)
            else:
                self._pack([session])
        if not self._backlog:
            self._first_backlog = 0

    def _publish(self) -> None:
        stale, self._stale = self._stale | self.board.store.changed, set()
        if self._first_backlog:  # the cache may be behind for those not yet compared with the disk
            stale = {session for session in stale if self.board.library.is_checked(session)}
        self._judge(stale)
        witness.sightings(self.board, stale & self.pages.watched())
        self.board.store.changed -= stale
        loading = 1 - len(self._backlog) / self._first_backlog if self._first_backlog else None
        self.pages.publish(stale, self._regroup, {"problems": self.problems(), "loading": loading})
        self._regroup = False
        for listener in self.listeners if stale else ():
            listener(stale)
        self._pack(stale)

    def _pack(self, sessions: Iterable[str]) -> None:
        for session in sessions:
            if (verdict := self.board.verdicts.get(session)) and (verdict.earlier or verdict.archived):
                self.board.library.sessions.pack(session)

    def _judge(self, sessions: set[str]) -> None:
        board = self.board
        board.checkouts.note(board.library.sessions[each] for each in sessions if each in board.library.sessions)
        for session in sessions:
            for review in self.reviews:
                review(board, session)
        sessions |= board.judge(sessions)
        self._open_in_git -= sessions
        for verdict in (board.verdicts[each] for each in sessions if each in board.verdicts):
            self._recheck_at = min(self._recheck_at, verdict.recheck_at or math.inf)
            if not verdict.earlier and any(each.kind in GIT_KINDS for each in verdict.loose_ends):
                self._open_in_git.add(verdict.id)
        board.checkouts.look_again(
            each for each in sessions & self._open_in_git if board.verdicts[each].turn == "ended"
        )
        for root, read in board.checkouts.due().items():
            self._git.submit(read).add_done_callback(partial(self._git_answered, root))

    def _git_answered(self, root: str, reading: Future[Reading]) -> None:
        if not reading.cancelled():
            self._inbox.put(lambda: self._accept(root, reading))

    def _accept(self, root: str, reading: Future[Reading]) -> None:
        self.touch(self.board.checkouts.accept(root, reading.result()))
        self._publish()
