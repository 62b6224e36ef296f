"""`cockpit loop`. The page sends the same requests."""

import os
import re
import time
import uuid
from typing import Annotated, Any, Literal

from msgspec import Meta
from msgspec.structs import replace

from plugin_server.board.board import Board
from plugin_server.desk.request import Line, Request
from plugin_server.errors import Refusal
from plugin_server.loops import handover, runs
from plugin_server.loops.schedule import next_after, schedule_from, seconds_in
from plugin_server.records.markup import one_line
from plugin_server.rules.loop_entries import Loop, Suggestion, day_of, spend_on
from plugin_server.rules.loops import LoopView, view_of
from plugin_server.rules.reach import SKIPS_PROMPTS
from plugin_server.topics import filing

NAME_LIMIT = 60
Mode = Literal["default", "plan", "acceptEdits", "auto", "bypassPermissions"]


def find(board: Board, wanted: str | None, agent: str = "") -> Loop:
    loops = board.store.loops.all()
    found = [e for e in loops if (wanted.casefold() in (e.id, e.name.casefold()) if wanted else e.session == agent)]
    if not found:
        raise Refusal(f"There is no such loop. Loops: {filing.listed(each.name for each in loops)}.")
    return found[0]


class _Settings(Request, kw_only=True):
    goal: Annotated[str, Meta(max_length=2000)] | None = None
    instructions: Annotated[str, Meta(max_length=20_000)] | None = None
    every: Line | None = None
    cron: Line | None = None
    schedule: Line | None = None  # either of the two, as the page has one field
    model: Annotated[str, Meta(pattern=r"^(\w[\w.:@/\[\]-]{0,200})?\Z")] | None = None
    permissions: Mode | None = None
    budget: Line | None = None
    limit: Line | None = None

    def changes(self) -> dict[str, Any]:
        if self.goal is not None and not self.goal.strip():
            raise Refusal("A loop needs a goal.")
        is_cron = len((self.schedule or "").split()) >= 5
        every, cron = (None, self.schedule) if is_cron else (self.schedule or self.every, self.cron)
        given = {
            "goal": self.goal and self.goal.strip(),
            "instructions": self.instructions and self.instructions.strip(),
            "schedule": schedule_from(every, cron),
            "model": self.model,
            "mode": self.permissions,
            "budget": None if self.budget is None else _dollars(self.budget),
            "limit": seconds_in(self.limit) if self.limit else None,
        }
        return {name: value for name, value in given.items() if value is not None}


def _dollars(text: str) -> float:
    amount = re.fullmatch(r"\$?\s*(\d{0,5}(?:\.\d+|,\d\d?)?)\s*\$?", text.strip())
    if not amount or not (dollars := float(amount[1].replace(",", ".") or 0)):
        raise Refusal(f"“{one_line(text, 20)}” is not a budget. Give dollars a day, above zero, such as 2.50.")
    return dollars


def _checked_name(board: Board, wanted: str, own: str = "") -> str:
    name = one_line(wanted, NAME_LIMIT + 1)
    if not 0 < len(name) <= NAME_LIMIT or not name.isprintable():
        raise Refusal(f"A loop's name has 1 to {NAME_LIMIT} printable characters.")
    if any(each.name.casefold() == name.casefold() and each.id != own for each in board.store.loops.all()):
        raise Refusal(f"There is a loop called “{name}”. Choose another name, or edit that one.")
    return name


def _checked_folder(folder: str) -> str:
    if not os.path.isabs(folder) or not os.path.isdir(folder):
        raise Refusal(f"{folder} is not a folder.")
    return os.path.realpath(folder)


class CreateLoop(_Settings, tag="loop_create", kw_only=True):
    name: Line
    folder: str
    topic: Line | None = None
    here: bool = False

    def run(self, board: Board) -> str:
        board.require_current_host()
        settings, store = self.changes(), board.store
        if not {"goal", "schedule"} <= settings.keys():
            raise Refusal("A loop needs --goal, and --every or --cron.")
        if self.permissions in SKIPS_PROMPTS:
            self.require_person("let a loop skip permission prompts")
        loop_id = uuid.uuid4().hex[:12]
        session = board.find(self.own_session()).id if self.here else f"loop-{loop_id}"
        with store.together():
            for other in store.loops.of(session):
                if other.custody != "proposed":
                    raise Refusal(f"This session has the loop “{other.name}”. `cockpit loop suggest` proposes changes.")
                store.loops.remove(other)
            folder = _checked_folder(board.library.sessions[session].transcript.cwd if self.here else self.folder)
            name, now = _checked_name(board, self.name), time.time()
            loop = Loop(id=loop_id, session=session, at=now, name=name, folder=folder, custody="proposed", **settings)
            if not self.agent:
                loop = replace(loop, custody="loop", next_at=next_after(loop.schedule, now))
            store.loops.put(loop)
            if not self.here:
                topic = filing.checked_topic(board, self.topic) if self.topic else filing.name_of(board, self.agent)[0]
                filing.set_name(board, session, topic, name)
        if self.agent:
            return f"Proposed “{name}”. It waits for the person's approval in their inbox; end your turn."
        return f"Created “{name}”. Its first run is at {time.strftime('%a %H:%M', time.localtime(loop.next_at))}."


class EditLoop(_Settings, tag="loop_edit", kw_only=True):
    name: Line
    rename: Line | None = None
    folder: str | None = None

    def run(self, board: Board) -> str:
        self.require_person("edit a loop (`cockpit loop suggest` proposes a goal or a schedule)")
        before, changes = find(board, self.name), self.changes()
        loop = replace(before, **changes, name=_checked_name(board, self.rename or before.name, before.id))
        if loop.schedule != before.schedule:
            loop = replace(loop, next_at=next_after(loop.schedule, time.time()))
        if self.folder and (folder := _checked_folder(self.folder)) != loop.folder:
            if loop.session in board.library.sessions:
                raise Refusal("A conversation stays in the folder where it began. Create another loop for that one.")
            loop = replace(loop, folder=folder)
        with board.store.together():
            board.store.loops.put(loop)
            topic, title = filing.name_of(board, loop.session)
            if title == before.name != loop.name:
                filing.set_name(board, loop.session, topic, loop.name)
        return f"Saved “{loop.name}”."


class SuggestChange(Request, tag="loop_suggest"):
    goal: Annotated[str, Meta(max_length=2000)] | None = None
    every: Line | None = None
    cron: Line | None = None

    def run(self, board: Board) -> str:
        loop = find(board, None, self.own_session())
        suggestion = Suggestion((self.goal or "").strip(), schedule_from(self.every, self.cron))
        if loop.custody != "person" or suggestion == Suggestion():
            raise Refusal("A taken-over session can suggest --goal, --every or --cron. Otherwise use `cockpit ask`.")
        board.store.loops.put(replace(loop, suggestion=suggestion))
        return "The person sees it beside the saved settings when they hand the session back."


class ListLoops(Request, tag="loop_list"):
    def run(self, board: Board) -> list[LoopView]:
        return [view for loop in board.store.loops.all() if (view := view_of(board.standing(loop.session)))]


Action = Literal[
    "run", "run_again", "pause", "resume", "raise_budget", "archive", "approve", "reject", "takeover", "handback"
]


class DriveLoop(Request, tag="loop"):
    action: Action
    name: Line | None
    accept: bool = False  # the session's suggestion, when it is handed back

    def run(self, board: Board) -> str:
        if self.action not in ("run", "pause"):
            self.require_person(f"{self.action.replace('_', ' ')} a loop")
        loop = find(board, self.name, self.agent)
        with board.store.together():
            if self.action in ("approve", "reject", "takeover", "handback", "archive"):
                return self._pass_on(board, loop)
            if loop.custody == "archived" and self.action == "resume":
                handover.give_to_loop(board, replace(loop, is_on=True))
                return f"“{loop.name}” is back."
            if loop.custody != "loop":
                raise Refusal(f"“{loop.name}” does not have its session now. `cockpit loop list` says why.")
            return self._steer(board, loop if self.agent else replace(loop, trouble=""))

    def _steer(self, board: Board, loop: Loop) -> str:
        situation, now = board.standing(loop.session).situation, time.time()
        match self.action:
            case "pause":
                runs.unqueue(board, loop)
                loop = replace(loop, is_on=False)
            case "resume":
                loop = replace(loop, is_on=True, failures=0, next_at=next_after(loop.schedule, now))
            case "raise_budget":
                spent = spend_on(day_of(now), loop, situation.runs)
                loop = replace(loop, budget=round(max(spent, loop.budget) + loop.budget, 2))
            case "run" if situation.budget_is_spent or (self.agent and not loop.is_on):
                raise Refusal(
                    "It is paused, or its budget for today is spent. `cockpit loop edit --budget` raises that."
                )
            case _:
                runs.queue(board, loop, past_budget=self.action == "run_again")
        board.store.loops.put(loop)
        said = {"pause": "Paused.", "resume": "Resumed.", "raise_budget": f"Its budget is ${loop.budget:.2f} a day."}
        return said.get(self.action, "A run is queued.")

    def _pass_on(self, board: Board, loop: Loop) -> str:
        if (self.action in ("approve", "reject")) != (loop.custody == "proposed") and self.action != "archive":
            raise Refusal("It waits for approval." if loop.custody == "proposed" else "That has been settled already.")
        if self.action == "takeover":
            handover.give_to_person(board, loop)
            return "The session is yours, as soon as any run has ended."
        if self.action in ("approve", "handback"):
            handover.give_to_loop(board, loop, self.accept)
            return f"“{loop.name}” takes the session as soon as it is free."
        archive(board, loop)
        return f"Archived “{loop.name}”."


def archive(board: Board, loop: Loop) -> None:
    if loop.custody == "proposed":
        board.store.loops.remove(loop)
        return
    runs.unqueue(board, loop)
    if runs.is_busy(board, loop):
        raise Refusal("A run is in progress. Stop it, or pause the loop and wait.")
    board.store.loops.put(replace(loop, custody="archived"))
    if loop.has_the_session:
        board.store.note(loop.session, archived_at=time.time())
