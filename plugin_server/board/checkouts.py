"""The working trees that sessions have changed, and when git must be asked about one again."""

import contextlib
import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from msgspec import Struct, field

from plugin_server.records.facts import Checkout, SessionRecords
from plugin_server.records.git import read_checkout
from plugin_server.records.repos import checkout_of, git_folders
from plugin_server.rules.situation import Claim, Tree

Reading = tuple[Checkout, list[int]]


class _Root(Struct):
    claims: dict[str, Claim] = {}
    last_edits: dict[str, float] = {}
    checkout: Checkout = field(default_factory=Checkout)
    fingerprint: list[int] = []


class Checkouts:
    def __init__(self, home: Path) -> None:
        self._home = os.path.realpath(home)
        self._roots: dict[str, _Root] = {}
        self._known: dict[str, tuple[list[object], list[str]]] = {}  # a session's last changes, and their roots
        self._stale: set[str] = set()
        self._being_read: set[str] = set()

    def note(self, sessions: Iterable[SessionRecords]) -> None:
        folders: dict[str, tuple[str, str] | None] = {}
        for records in sessions:
            latest: list[object] = [
                (next(reversed(made.edits.values()), None), made.commits[-1:], made.push)
                for made in records.all_made()
                if made.edits or made.commits
            ]
            if latest != self._known.get(records.id, ([], []))[0]:
                self.forget(records.id)
                claims = self._claims(records, folders)
                self._known[records.id] = latest, list(claims)
                for root, claim in claims.items():
                    self._roots.setdefault(root, _Root()).claims[records.id] = claim
                self._stale.update(claims)

    def forget(self, session: str) -> None:
        for root in self._known.pop(session, ([], []))[1]:
            del self._roots[root].claims[session]

    def _claims(self, records: SessionRecords, folders: dict[str, tuple[str, str] | None]) -> dict[str, Claim]:
        def place(folder: str) -> tuple[str, str] | None:
            if folder not in folders:
                folders[folder] = self._place(folder)
            return folders[folder]

        claims: dict[str, Claim] = {}
        calls = [call for made in records.all_made() for call in made.commits]
        for made in records.all_made():
            for path, mark in made.edits.items():
                folder, _, name = path.rpartition("/")
                if found := place(folder):
                    edits = claims.setdefault(found[0], Claim({}, calls)).edits
                    edits[found[1] + name] = max(mark.at, edits.get(found[1] + name, 0))
        for call in calls:
            if found := place(call.cwd):
                claims.setdefault(found[0], Claim({}, calls))
        return claims

    def _place(self, folder: str) -> tuple[str, str] | None:
        """The folder's checkout, and its path in that. Dotfiles kept in git do not make HOME a project."""
        if not folder.startswith("/") or not folder.isprintable() or checkout_of(folder) is None:
            return None
        real = os.path.realpath(folder)
        root = checkout_of(real)
        return (root, f"{real}/"[len(root) + 1 :]) if root and root != self._home else None

    def trees(self, session: str) -> list[Tree]:
        return [
            Tree(path, root.checkout, root.claims[session], root.last_edits, self._is_read(path))
            for path in (self._known[session][1] if session in self._known else ())
            if (root := self._roots[path])
        ]

    def _is_read(self, path: str) -> bool:
        return path not in self._stale and path not in self._being_read

    def due(self) -> dict[str, Callable[[], Reading]]:
        """The readings to make, on any thread. Each goes to `accept`."""
        readings: dict[str, Callable[[], Reading]] = {}
        for path in self._stale - self._being_read:
            root = self._roots[path]
            edits = (edit for claim in root.claims.values() for edit in claim.edits.items())
            root.last_edits = dict(sorted(edits, key=lambda edit: edit[1]))
            since = min((call.began for claim in root.claims.values() for call in claim.commits), default=None)
            readings[path] = partial(_read, path, root.last_edits, since)
        self._stale -= readings.keys()
        self._being_read |= readings.keys()
        return readings

    def accept(self, path: str, reading: Reading) -> list[str]:
        """Gives the sessions that this may change."""
        root = self._roots[path]
        root.checkout, root.fingerprint = reading
        self._being_read.discard(path)
        return list(root.claims)

    @property
    def is_current(self) -> bool:
        return not self._stale and not self._being_read

    def retry_failures(self) -> None:
        self._stale.update(path for path, root in self._roots.items() if root.checkout.problem)

    def look_again(self, sessions: Iterable[str]) -> None:
        """Commits, pushes and reverts made by hand cause no event, but they touch a few known files."""
        for path in {path for session in sessions if session in self._known for path in self._known[session][1]}:
            root = self._roots[path]
            if path not in self._stale and root.fingerprint != _fingerprint(path, root.checkout.uncommitted):
                self._stale.add(path)


def _read(root: str, edits: dict[str, float], since: float | None) -> Reading:
    before = _fingerprint(root, ())
    checkout = read_checkout(root, edits, since) if os.path.exists(f"{root}/.git") else Checkout()
    return checkout, before + _fingerprint(root, checkout.uncommitted)[len(before) :]


def _fingerprint(root: str, files: Iterable[str]) -> list[int]:
    own, shared = git_folders(Path(root))
    refs = [folder for folder, _, _ in os.walk(shared / "refs")]
    times = []
    for path in (f"{own}/index", f"{own}/HEAD", f"{shared}/packed-refs", *refs, *(f"{root}/{each}" for each in files)):
        times.append(0)
        with contextlib.suppress(OSError):
            times[-1] = os.lstat(path).st_ctime_ns
    return times
