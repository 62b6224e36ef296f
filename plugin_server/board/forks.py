"""Share reading among the cores, in a process without threads. A pool would take longer to start than this to run."""

import contextlib
import os
from collections.abc import Callable

import msgspec

from plugin_server.records.facts import SessionRecords

MOST_FORKS = 8
BATCH = 8


def read_in_forks(read: Callable[[SessionRecords], object], unread: list[SessionRecords]) -> list[SessionRecords]:
    """Give the largest first. What a fork fails to return is left out, for the caller to read."""
    batches = [unread[start : start + BATCH] for start in range(0, len(unread), BATCH)][:4096]
    tickets, dispenser = os.pipe()  # they fit its buffer, and each read takes one whole
    os.write(dispenser, b"".join(number.to_bytes(2) for number in range(len(batches))))
    os.close(dispenser)

    def work() -> list[SessionRecords]:
        done: list[SessionRecords] = []
        while ticket := os.read(tickets, 2):
            for records in batches[int.from_bytes(ticket)]:
                read(records)
                done.append(records)
        return done

    forks = [_fork(work) for _ in range(min(os.cpu_count() or 1, MOST_FORKS) - 1)]
    done = work()
    os.close(tickets)
    for pid, results in forks:
        with open(results, "rb") as pipe, contextlib.suppress(msgspec.DecodeError):
            done += msgspec.msgpack.decode(pipe.read(), type=list[SessionRecords])
        os.waitpid(pid, 0)
    return done


def _fork(work: Callable[[], list[SessionRecords]]) -> tuple[int, int]:
    results, writing = os.pipe()
    if pid := os.fork():
        os.close(writing)
        return pid, results
    try:
        with open(writing, "wb") as pipe:
            pipe.write(msgspec.msgpack.encode(work()))
        os._exit(0)
    finally:
        os._exit(1)
