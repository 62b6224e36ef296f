"""File events for the folders that hold records."""

import os
from collections.abc import Callable
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from plugin_server.errors import cause_of

# Not opens and closes, which Cockpit's own reading would cause.
_EVENTS: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileDeletedEvent,
    events.FileMovedEvent,
    events.DirCreatedEvent,
    events.DirDeletedEvent,
    events.DirMovedEvent,
    events.EventsLostEvent,
]


class Watcher(events.FileSystemEventHandler):
    """Calls `changed` with a path, or `lost` when only a rescan can tell what happened."""

    def __init__(self, folders: dict[Path, bool], changed: Callable[[str], None], lost: Callable[[], None]) -> None:
        self._folders = folders  # each with whether to watch inside its subfolders
        self._changed, self._lost = changed, lost
        self._watches: dict[Path, tuple[int, ObservedWatch | None]] = {}
        self._problems: dict[Path, str] = {}
        self._links: dict[str, str] = {}  # a folder kept elsewhere is watched there, and reported by its usual name
        self._observer = Observer()
        self._observer.start()

    @property
    def problem(self) -> str:
        return next(iter(self._problems.values()), "")

    def dispatch(self, event: events.FileSystemEvent) -> None:
        moved_away = event.is_directory and event.event_type in (events.EVENT_TYPE_DELETED, events.EVENT_TYPE_MOVED)
        if moved_away or isinstance(event, events.EventsLostEvent):
            self._lost()
            return
        for path in map(os.fsdecode, filter(None, (event.src_path, event.dest_path))):
            for real, named in self._links.items():
                if path.startswith(real):
                    path = named + path.removeprefix(real)
            self._changed(path)

    def attach(self) -> bool:
        """Watch the folders that have appeared or been replaced. Says whether any had."""
        attached = False
        for folder, recursive in self._folders.items():
            try:
                inode = os.stat(folder).st_ino
            except OSError:
                inode = 0
            known, watch = self._watches.get(folder, (0, None))
            if inode == known and (watch is None or self._is_running(watch)):
                continue
            if watch:
                self._observer.unschedule(watch)
            self._problems.pop(folder, None)
            self._watches[folder] = inode, self._schedule(folder, recursive) if inode else None
            attached = True
        return attached

    def _is_running(self, watch: ObservedWatch) -> bool:
        """A folder made again can have its old inode, but its watch has ended."""
        return any(emitter.watch == watch and emitter.is_alive() for emitter in self._observer.emitters)

    def _schedule(self, folder: Path, recursive: bool) -> ObservedWatch | None:
        real = folder.resolve()
        if real != folder:
            self._links = self._links | {f"{real}/": f"{folder}/"}
        try:
            return self._observer.schedule(self, str(real), recursive=recursive, event_filter=_EVENTS)
        except OSError as error:
            self._problems[folder] = f"Cannot watch {folder}: {cause_of(error)}. Looking every few seconds instead."
            return None

    def stop(self) -> None:
        self._observer.stop()
