"""What the inbox draws: every reason of every current session, with the buttons that settle it, and the news."""

import time
from collections.abc import Iterable, Iterator
from typing import Any

from msgspec import Struct, field

from plugin_server.board.board import Board
from plugin_server.board.prompt_view import Option, Part, Question, View, view_of, visible
from plugin_server.records.facts import Call
from plugin_server.rules.entries import NO_SESSION, Message, News, Release
from plugin_server.rules.loop_entries import Loop
from plugin_server.rules.outbox import exact_rule
from plugin_server.rules.prompts import describe, kind_of
from plugin_server.rules.reasons import MOST_PRESSING_FIRST, missed_calls
from plugin_server.rules.recap import Waiting, waiting_of
from plugin_server.rules.standing import Standing
from plugin_server.rules.verdict import Finding, Verdict

MOST_UPDATES = 50
IN_TERMINAL = "It is open in a terminal. Answer it there."
_ANSWERS = {"permission": ["allow", "deny"], "question": ["answer"], "plan": ["approve", "send_back"]}
_LOOP_ACTIONS = {
    "loop_failed": ["run_again", "raise_budget", "pause"],
    "budget": ["raise_budget", "run_again", "pause"],
    "proposal": ["approve_loop", "reject_loop"],
    "handover": ["keep_session"],
}
_RETRIED = ("missed_prompt", "api_error", "died")


class HostPrompt(Struct):
    call: Call  # its id is that of the host's request
    deadline: float | None


class HostPrompts(Struct):
    """What CloudCLI said of a session that waits."""

    open: list[HostPrompt] = []
    problem: str = ""


class Item(Struct, rename="camel"):
    id: str
    session: str
    host_id: str | None
    title: str
    topic: str | None
    kind: str
    text: str
    at: float
    key: str  # what its buttons name: a reason, or the host's request
    actions: list[str] = []
    note: str = ""
    deadline: float | None = None
    view: View = field(default_factory=View)
    message: Waiting | None = None


class Update(Struct, rename="camel"):
    id: str
    session: str
    host_id: str | None
    title: str
    text: str
    at: float
    message: Waiting | None = None


def retry_id(session: str, key: str) -> str:
    return f"retry:{session}:{key}"


class Inbox:
    def __init__(self, board: Board) -> None:
        self._board = board
        self._items: dict[str, list[Item]] = {}
        self._lists: dict[str, Any] = {"order": [], "updates": [], "unowned": 0}
        self.lapse = ""  # of the kept token
        self.host_prompts: dict[str, HostPrompts] = {}

    def all(self) -> list[Item]:
        return [item for items in self._items.values() for item in items]

    def of(self, session: str) -> list[Item]:
        return self._items.get(session, [])

    def snapshot(self) -> dict[str, Any]:
        return {"items": self.all(), **self._lists}

    def update(self, sessions: Iterable[str]) -> dict[str, Any]:
        """Take in these sessions' verdicts. Gives the difference for pages."""
        changed, reorder, touched = [], False, False
        for session in sessions:
            verdict, old = self._board.verdicts.get(session), self._items.pop(session, [])
            if verdict and verdict.reasons and not verdict.earlier and not verdict.archived:
                self._items[session] = list(self._items_of(verdict))
            elif session == NO_SESSION:
                self._items[session] = [_lone_release(each) for each in self._lone_releases()]
                if self.lapse:
                    since = next((each.at for each in old if each.kind == "sign_in"), time.time())
                    self._items[session].append(
                        Item("sign-in", session, None, "Cockpit", None, "sign_in", self.lapse, since, "")
                    )
            if not verdict or verdict.turn != "waiting":
                self.host_prompts.pop(session, None)
            new = self._items.get(session, [])
            changed += [item for item in new if item not in old]
            reorder, touched = reorder or new != old, True
        lists: dict[str, Any] = {"updates": self._updates()} if touched else {}
        if reorder:
            lists["order"] = [item.id for item in sorted(self.all(), key=_pressure)]
            lists["unowned"] = len(self._items.get(NO_SESSION, ()))
        changes = {name: value for name, value in lists.items() if value != self._lists[name]}
        self._lists |= changes
        return changes | ({"items": changed} if changed else {})

    def _lone_releases(self) -> list[Release]:
        requested = [each for each in self._board.store.releases.of(NO_SESSION) if each.state == "pending"]
        deployments = self._board.pulls.deployments
        return requested + [
            Release(id=e.key, session=NO_SESSION, at=e.at, text=f"Deploy {e.text}") for e in deployments
        ]

    def _items_of(self, verdict: Verdict) -> Iterator[Item]:
        standing = self._board.standing(verdict.id)
        for reason in verdict.reasons:
            if verdict.provider != "claude":
                item = self._item(verdict, reason, reason.key or reason.kind)
                item.actions, item.note = ["dismiss"] * bool(reason.key), "Answer it in the session."
                yield item
            elif reason.kind in _ANSWERS:
                yield from self._prompts(standing, verdict, reason)
            else:
                yield _settled_by_a_button(standing, self._item(verdict, reason, reason.key or reason.evidence.file))

    def _item(self, verdict: Verdict, reason: Finding, key: str) -> Item:
        about = (verdict.id, self._board.host_id_of(verdict.id), verdict.title, verdict.topic)
        return Item(f"{verdict.id}:{key}", *about, reason.kind, reason.text, reason.at, key)

    def _prompts(self, standing: Standing, verdict: Verdict, reason: Finding) -> Iterator[Item]:
        """Nothing for the moment in which the host is being asked, so that no item changes under a thumb."""
        situation, cwd = standing.situation, standing.situation.records.transcript.cwd
        held = self.host_prompts.get(verdict.id)
        for prompt in held.open if held else ():
            item, view = self._item(verdict, reason, prompt.call.id), view_of(prompt.call, cwd)
            item.kind, item.text, item.at = kind_of(prompt.call.tool), describe(prompt.call, cwd), prompt.call.mark.at
            item.deadline, item.view = prompt.deadline, view or View()
            item.actions = _ANSWERS[item.kind] if view else ["deny"]
            item.note = "" if view else "It cannot be shown in full here. Open the session to read it."
            yield item
        if (held and not held.open) or (situation.in_terminal and not held):
            item, call = self._item(verdict, reason, f"prompt:{reason.at}"), standing.prompt and standing.prompt.call
            item.view = (view_of(call, cwd) if call else None) or View()
            elsewhere = "CloudCLI does not hold this prompt. Answer it in the program that runs the session."
            item.note = IN_TERMINAL if situation.in_terminal else (held.problem if held else "") or elsewhere
            yield item

    def _updates(self) -> list[Update]:
        store, verdicts = self._board.store, self._board.verdicts
        entries: list[News | Message] = [
            *store.news.all(),
            *(each for each in store.messages.all() if each.state == "withdrawn"),
        ]
        updates = []
        for entry in sorted((e for e in entries if e.session in verdicts), key=lambda e: -e.at)[:MOST_UPDATES]:
            session = entry.session
            update = Update(
                entry.id, session, self._board.host_id_of(session), verdicts[session].title, entry.text, entry.at
            )
            if message := store.messages.get(entry.id):
                update.text, update.message = "Not sent", waiting_of(self._board.standing(session), message)
            updates.append(update)
        return updates


def _settled_by_a_button(standing: Standing, item: Item) -> Item:
    situation = standing.situation
    messages = {message.id: message for message in situation.messages}
    if item.kind == "held":
        item.message = waiting_of(standing, messages[item.key.removeprefix("outbox:")])
        return item
    if situation.loop and item.kind in _LOOP_ACTIONS:
        item.key, item.actions = situation.loop.id, _LOOP_ACTIONS[item.kind]
        item.view = _proposed(situation.loop) if item.kind == "proposal" else View()
        return item
    if item.kind == "release":
        return _with_release(item, next(each for each in situation.releases if item.key == f"release:{each.id}"))
    item.actions, retry = ["dismiss"], "retry"
    if item.kind == "declared":
        asked = next(each for each in situation.declared if each.key == item.key)
        item.view = View(questions=[Question(asked.question, [Option(each) for each in asked.options])])
        item.actions, item.note = (item.actions, IN_TERMINAL) if situation.in_terminal else (["reply", "dismiss"], "")
    if item.kind == "missed_prompt":
        _, call = missed_calls(situation)[item.key]
        view = view_of(call, situation.records.transcript.cwd)
        item.view = View(view.parts) if view else View()
        retry, item.note = ("allow_retry", "") if exact_rule(call) else ("retry", "On a retry it asks again.")
    if item.kind in _RETRIED:
        waiting = messages.get(retry_id(item.session, item.key))
        if situation.in_terminal:
            item.note = IN_TERMINAL
        elif waiting and waiting.is_under_way:
            item.message, item.actions = waiting_of(standing, waiting), []
        else:
            item.actions = [retry, "dismiss"]
    return item


def _proposed(loop: Loop) -> View:
    settings = f"{loop.schedule} · ${loop.budget:.2f} a day · {loop.mode} permissions · {loop.model or 'default model'}"
    parts = [Part("plain", f"Run “{loop.name}” as a loop? {settings} · {loop.folder}")]
    return View(
        parts
        + [
            Part("code", visible(text), label)
            for label, text in (("Goal", loop.goal), ("Instructions", loop.instructions))
            if text
        ]
    )


def _lone_release(release: Release) -> Item:
    key = f"release:{release.id}"
    return _with_release(
        Item(key, NO_SESSION, None, "A release", None, "release", release.text, release.at, key), release
    )


def _with_release(item: Item, release: Release) -> Item:
    item.key, item.actions = release.id, ["release", "reject"]
    item.view = View([Part("code", visible(release.text), "Approve this release?")])
    return item


def _pressure(item: Item) -> tuple[bool, float, int, float]:
    return item.deadline is None, item.deadline or 0, ("sign_in", *MOST_PRESSING_FIRST).index(item.kind), item.at
