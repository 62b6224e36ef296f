"""What all requests have in common."""

import re
from typing import Annotated, Any

from msgspec import Meta, Struct

from plugin_server.board.board import Board
from plugin_server.errors import Refusal

# Room for a paragraph. Anything longer belongs in the conversation.
Line = Annotated[str, Meta(max_length=500)]
_SESSION_ID = re.compile(r"[\w-]{1,100}", re.ASCII)


class Request(Struct, tag_field="do", kw_only=True, forbid_unknown_fields=True):
    agent: str = ""  # the session that the command runs in; a person's shell has none

    def run(self, board: Board) -> Any:
        raise NotImplementedError

    def own_session(self) -> str:
        if not _SESSION_ID.fullmatch(self.agent):
            raise Refusal("This is for use inside a Claude Code session, which sets CLAUDE_CODE_SESSION_ID.")
        return self.agent

    def require_person(self, what: str) -> None:
        if self.agent:
            raise Refusal(f"Only the person can {what}. Tell them, and they can do it in the page or their own shell.")
