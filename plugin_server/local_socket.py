"""How commands reach the server: one JSON line each way, over a socket that only its owner can open."""

import contextlib
import json
import socket
from typing import Any

from plugin_server.places import Places


def ask_server(places: Places, request: dict[str, Any], timeout: float = 5) -> dict[str, Any] | None:
    """Its answer, or None if there is no server."""
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(timeout)
            with contextlib.chdir(places.state):  # a socket's path may have about 100 characters
                connection.connect(places.socket.name)
            connection.sendall(json.dumps(request).encode() + b"\n")
            answer: dict[str, Any] = json.loads(connection.makefile("rb").readline())
            return answer
    except (OSError, ValueError):
        return None
