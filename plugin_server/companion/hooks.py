"""The answers to the companion's hooks. Each runs on the board's thread, just after the session was read."""

import os
import shlex
import sys
import time
from dataclasses import dataclass
from typing import Any

from msgspec import Struct

from plugin_server.board.board import Board
from plugin_server.companion import words
from plugin_server.companion.audience import Audience, is_at_the_keyboard
from plugin_server.companion.shell import is_bookkeeping
from plugin_server.config import Companion
from plugin_server.records.facts import Transcript
from plugin_server.rules import names
from plugin_server.rules.outbox import stopped_by_a_message
from plugin_server.topics import filing

TOPICS_TOLD = 40


class HookInput(Struct):
    hook_event_name: str
    session_id: str
    transcript_path: str = ""
    cwd: str = ""
    permission_mode: str = ""
    agent_id: str | None = None
    stop_hook_active: bool = False
    tool_name: str = ""
    tool_input: dict[str, Any] = {}


@dataclass(frozen=True)
class Hook:
    board: Board
    event: HookInput
    pid: int
    audience: Audience
    search_path: str
    settings: Companion
    is_watched: bool  # in a page

    def answer(self) -> dict[str, Any]:
        answers = {"UserPromptSubmit": self._prompt, "PreToolUse": self._command, "Stop": self._stop}
        name = self.event.hook_event_name
        output = answers[name]() if name in answers else {}
        return {"hookSpecificOutput": {"hookEventName": name, **output}} if output else {}

    @property
    def _transcript(self) -> Transcript:
        records = self.board.library.sessions.get(self.event.session_id)
        return records.transcript if records else Transcript()

    def _filing_request(self) -> str:
        session = self.event.session_id
        topic, title = filing.name_of(self.board, session)
        if topic or self.board.store.loops.of(session) or self._may_be_cockpits_own():
            return ""
        listing, transcript = self.board.listings.get(session), self._transcript
        is_named = bool(transcript.custom_title or self.board.store.notes(session).name)
        is_named |= bool(listing and transcript.first_prompt and names.was_chosen(listing.name, transcript))
        return words.file_it(filing.listed(filing.topics_of(self.board), TOPICS_TOLD), title if is_named else "")

    def _may_be_cockpits_own(self) -> bool:
        """CloudCLI can learn a new session's id after its first hook has run."""
        waiting = (self.board.listings.get(e.session) for e in self.board.store.messages.all() if e.state == "sending")
        return any(listing and not listing.indexed and listing.folder == self.event.cwd for listing in waiting)

    def _prompt(self) -> dict[str, str]:
        session, output = self.event.session_id, {}
        notes, context = self.board.store.notes(session), self._transcript.compactions + 1
        is_current = names.split(notes.name) == filing.name_of(self.board, session)
        if notes.name and is_current and notes.name != self._transcript.custom_title:
            output["sessionTitle"] = notes.name
        if notes.briefed != context and self.event.permission_mode != "plan":  # where no command runs
            self.board.store.note(session, briefed=context)
            output["additionalContext"] = words.briefing(self._filing_request())
        return output

    def _command(self) -> dict[str, Any]:
        asked = self.event.tool_input
        command = asked.get("command")
        if self.event.tool_name != "Bash" or asked.get("dangerouslyDisableSandbox") or not isinstance(command, str):
            return {}
        if not is_bookkeeping(command):
            return {}
        own = str(self.board.places.companion / "bin/cockpit")
        allowed: dict[str, Any] = {"permissionDecision": "allow", "permissionDecisionReason": "Cockpit's bookkeeping"}
        if self._is_shadowed(own):
            allowed["updatedInput"] = asked | {"command": command.replace("cockpit", shlex.quote(own), 1)}
        return allowed

    def _is_shadowed(self, own: str) -> bool:
        """Whether the name could lead to another program, which must not run unasked."""
        ours = {os.path.realpath(each) for each in (own, os.path.join(os.path.dirname(sys.executable), "cockpit"))}
        found = (os.path.join(self.event.cwd, folder, "cockpit") for folder in self.search_path.split(os.pathsep))
        return any(os.path.isfile(path) and os.path.realpath(path) not in ours for path in found)

    def _stop(self) -> dict[str, str]:
        session, event = self.event.session_id, self.event
        if event.stop_hook_active or event.agent_id or event.permission_mode == "plan":
            return {}
        notes = self.board.store.notes(session)
        if notes.reminded_at > self._transcript.asked.at:
            return {}
        to_file = self._filing_request() if self.settings.ask_for_topic and not notes.asked_to_file else ""
        wants_report = self.settings.ask_for_report and self._lacks_report()
        if not to_file and not wants_report:
            return {}
        self.board.store.note(session, reminded_at=time.time(), asked_to_file=notes.asked_to_file or bool(to_file))
        return {"additionalContext": words.reminder(to_file, wants_report)}

    def _lacks_report(self) -> bool:
        session, store = self.event.session_id, self.board.store
        if self.is_watched or (self.audience == "terminal" and is_at_the_keyboard(self.pid)):
            return False
        if session in self.board.verdicts and stopped_by_a_message(self.board.standing(session)):
            return False  # its agents' end starts another turn, and that is the one to report
        records = (*store.reports.of(session), *store.declared.of(session))
        return all(each.at < self._transcript.opened.at for each in records)
