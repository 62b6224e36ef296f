"""Have a request answered: by the server, or with none running, here."""

import os
from typing import Any

from plugin_server.errors import Refusal, cause_of
from plugin_server.local_socket import connect, exchange, sole_writer
from plugin_server.places import Places

ANSWER_WITHIN = 330  # seconds


def own_session() -> str:
    return os.environ.get("CLAUDE_CODE_SESSION_ID", "")


def ask(do: str, **fields: Any) -> Any:
    places, request = Places(), {"do": do, "agent": own_session(), **_as_text(fields)}
    if (connection := connect(places)) is None:
        try:
            with sole_writer(places):
                if (connection := connect(places)) is None:
                    return _answer_here(places, request)
        except OSError as error:
            raise Refusal(f"Cannot use {places.state}: {cause_of(error)}") from error
    reply = exchange(connection, request, ANSWER_WITHIN)
    if reply is None:
        raise Refusal("Cockpit's server did not answer, so this may not have happened. `cockpit doctor` says why.")
    if "error" in reply:
        raise Refusal(reply["error"])
    return reply["result"]


def _as_text(value: Any) -> Any:
    """Arguments that were not valid UTF-8 arrive with characters that cannot be stored."""
    if isinstance(value, dict):
        return {name: _as_text(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return [_as_text(each) for each in value]
    return os.fsencode(value).decode(errors="replace") if isinstance(value, str) else value


def _answer_here(places: Places, request: dict[str, Any]) -> Any:
    if request["do"] in ("dispatch", "review_gate"):
        raise Refusal("CloudCLI is not running with Cockpit, so nothing was started. `cockpit doctor` says why.")
    from plugin_server.board.board import Board
    from plugin_server.desk.requests import answer

    return answer(Board.read_once(places), request)
