"""The open pages. What is the same for all is serialised once; each also gets the recap of the session it shows."""

import time
from collections.abc import Callable
from typing import Any

import msgspec

from plugin_server.board.board import Board
from plugin_server.board.inbox import Inbox
from plugin_server.board.sidebar import Sidebar
from plugin_server.rules.entries import Reach


class Viewer:
    def __init__(self, send: Callable[[bytes], None]) -> None:
        self.send = send
        self.showing = ""  # the host's id of its open session
        self.shown = b""
        self.watching = ""  # the same, while the person has it in front of them
        self.watching_until = 0.0
        self.missing_anchors: list[str] = []


class Pages:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._health: dict[str, Any] = {}
        self.viewers: set[Viewer] = set()
        self.sidebar = Sidebar(board)
        self.inbox = Inbox(board)

    def join(self, viewer: Viewer) -> None:
        parts = {**self.sidebar.snapshot(), **self.inbox.snapshot(), **self._health}
        viewer.send(msgspec.json.encode({"type": "snapshot", "now": time.time(), **parts}))
        self.viewers.add(viewer)

    def publish(self, sessions: set[str], regroup: bool, health: dict[str, Any]) -> None:
        changes = self.sidebar.update(sessions, regroup) | self.inbox.update(sessions)
        pinned = (
            self._pinned()
            if any(self._board.store.origins.of(each) for each in sessions)
            else self._health.get("pinned", {})
        )
        if (health := health | {"pinned": pinned}) != self._health:
            changes |= {name: value for name, value in health.items() if value != self._health.get(name, ())}
            self._health = health
        frame = msgspec.json.encode({"type": "changes", **changes})
        for viewer in self.viewers:
            if changes:
                viewer.send(frame)
            showing = self._board.by_host_id.get(viewer.showing)
            if showing in sessions or any(
                e.parent == showing for each in sessions for e in self._board.store.origins.of(each)
            ):
                self.show(viewer, viewer.showing)

    def _pinned(self) -> dict[str, Reach]:
        """By the host's id: the composer would give these sessions the browser's last mode instead of their own."""
        return {
            origin.id: origin.reach
            for origin in self._board.store.origins.all()
            if origin.session in self._board.verdicts
        }

    def announce_panels(self) -> None:
        """Pages ask again for the panel that they show."""
        frame = msgspec.json.encode({"type": "changes", "panels": time.time()})
        for viewer in self.viewers:
            viewer.send(frame)

    def show(self, viewer: Viewer, host_id: str) -> None:
        board, session = self._board, self._board.by_host_id.get(host_id, "")
        recap = board.recap(session) if session in board.verdicts else None
        shown = {"hostId": host_id, "recap": recap, "deliveries": board.deliveries[session]}
        viewer.showing, frame = host_id, msgspec.json.encode({"type": "changes", "shown": shown})
        if frame != viewer.shown:
            viewer.shown = frame
            viewer.send(frame)

    def shown(self) -> set[str]:
        return self._sessions([viewer.showing for viewer in self.viewers])

    def watched(self) -> set[str]:
        now = time.monotonic()
        return self._sessions([viewer.watching for viewer in self.viewers if viewer.watching_until > now])

    def _sessions(self, host_ids: list[str]) -> set[str]:
        return {self._board.by_host_id[each] for each in host_ids if each in self._board.by_host_id}
