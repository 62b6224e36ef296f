"""How commands reach the server: one JSON line each way, over a socket that only its owner can open."""

import contextlib
import fcntl
import json
import os
import socket
from collections.abc import Iterator
from typing import Any

from plugin_server.places import Places


def connect(places: Places) -> socket.socket | None:
    connection = socket.socket(socket.AF_UNIX)
    try:
        with contextlib.chdir(places.state):  # a socket's path may have about 100 characters
            connection.connect(places.socket.name)
    except OSError:
        connection.close()
        return None
    return connection


def exchange(connection: socket.socket, request: dict[str, Any], timeout: float) -> dict[str, Any] | None:
    with connection, contextlib.suppress(OSError, ValueError):
        connection.settimeout(timeout)
        connection.sendall(json.dumps(request).encode() + b"\n")
        answer: dict[str, Any] = json.loads(connection.makefile("rb").readline())
        return answer
    return None


def ask_server(places: Places, request: dict[str, Any], timeout: float = 5) -> dict[str, Any] | None:
    """Its answer, or None if there is none."""
    connection = connect(places)
    return exchange(connection, request, timeout) if connection else None


@contextlib.contextmanager
def sole_writer(places: Places) -> Iterator[None]:
    """Held by a command that writes with no server, and passed through by a server that has begun to listen."""
    places.make_state()
    folder = os.open(places.state, os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        yield
    finally:
        os.close(folder)
