"""The records of `cockpit job`: one file from its start, and one with its exit status."""

import contextlib
import os
from pathlib import Path

from msgspec.structs import replace

from plugin_server.records.facts import Detached
from plugin_server.records.files import read_document
from plugin_server.records.processes import is_alive

NO_STATUS = -1


def read_detached(folder: Path, before: dict[str, Detached]) -> dict[str, Detached]:
    jobs = {}
    for path in folder.glob("*.json"):
        known = before.get(path.stem)
        with contextlib.suppress(OSError):
            jobs[path.stem] = (
                known if known and known.ended else _with_end(known or read_document(str(path), Detached), path)
            )
    return jobs


def _with_end(job: Detached, record: Path) -> Detached:
    ending, is_running = record.with_suffix(".exit"), is_alive(job.process)
    if not ending.exists():
        if is_running:
            return job
        # Nothing else will say when it was lost, and "not seen since" needs that moment.
        with contextlib.suppress(OSError), ending.open("x") as file:
            file.write(str(NO_STATUS))
    try:
        return replace(job, ended=os.stat(ending).st_mtime, status=read_document(str(ending), int))
    except OSError:
        return replace(job, ended=job.at, status=NO_STATUS)
