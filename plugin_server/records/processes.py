"""Claude Code's live status files, and whether the process behind each still exists."""

import os
import sys
import time
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from plugin_server.errors import cause_of
from plugin_server.records.facts import Process
from plugin_server.records.files import read_document

START_SLACK = 5  # seconds by which the system's and a process's own idea of its start may differ


class Registry(Struct):
    processes: dict[str, Process] = {}  # by path
    problem: str = ""  # why a live process might be missing from the above


def read_registry(folder: Path, before: Registry) -> Registry:
    registry = Registry()
    try:
        names = os.listdir(folder)
    except FileNotFoundError:
        return registry
    except OSError as error:
        return Registry(problem=f"Cannot read {folder}: {cause_of(error)}")
    for name in names:
        pid, _, extension = name.partition(".")
        if extension != "json" or not pid.isdecimal():
            continue
        path = f"{folder}/{name}"
        try:
            process = read_document(path, Process)
        except FileNotFoundError:
            continue
        except OSError as error:
            if path not in before.processes:
                if is_alive(Process(int(pid), "")):
                    registry.problem = f"Cannot read {path}: {cause_of(error)}"
                continue
            process = before.processes[path]
        registry.processes[path] = replace(process, path=path, alive=is_alive(process))
    return registry


def is_alive(process: Process) -> bool:
    """Whether this very process runs. A killed one leaves its file, and its number gets reused."""
    return _alive_on_linux(process) if sys.platform == "linux" else alive_by_start_time(process)


def identity_of(pid: int) -> Process:
    """Of a process that has just started."""
    return Process(pid, "", _start_tick(pid), started_at=time.time() * 1000)


def _start_tick(pid: int) -> str | None:
    try:
        with open(f"/proc/{pid}/stat", "rb") as file:
            fields = file.read().rpartition(b")")[2].decode().split()
    except OSError:
        return None
    return fields[19] if len(fields) > 19 and fields[0] not in "ZX" else None


def _alive_on_linux(process: Process) -> bool:
    tick = _start_tick(process.pid)
    return tick is not None and str(process.proc_start or tick) == tick


def alive_by_start_time(process: Process) -> bool:
    import psutil  # slow to import, and Linux has the exact start tick instead

    try:
        found = psutil.Process(process.pid)
        reused = process.started and found.create_time() > process.started + START_SLACK
        return not reused and found.status() != psutil.STATUS_ZOMBIE
    except (psutil.Error, ValueError, OverflowError):
        return False
