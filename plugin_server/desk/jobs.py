"""Start a command that outlives whatever started it."""

import contextlib
import os
import shlex
import shutil
import subprocess
import time
import uuid

import msgspec

from plugin_server.desk.request import Request
from plugin_server.errors import Refusal, cause_of
from plugin_server.places import Places, replace_file
from plugin_server.records.detached import read_detached
from plugin_server.records.facts import Detached
from plugin_server.records.markup import one_line
from plugin_server.records.processes import identity_of

KEPT_FOR = 30 * 86400
# It waits for its record, so that nothing runs that Cockpit does not know of.
_KEEPER = 'read go || exit; end=$1; shift; "$@" </dev/null; echo $? >"$end.new" && mv "$end.new" "$end"'


def start(places: Places, agent: str, command: list[str], title: str | None) -> Detached:
    session, job_id = Request(agent=agent).own_session(), uuid.uuid4().hex[:12]
    if not shutil.which(command[0]):
        raise Refusal(f"There is no command “{one_line(command[0])}”. For a shell line, use: cockpit job -- sh -c '…'")
    record, log = places.jobs / f"{job_id}.json", places.job_logs / f"{job_id}.log"
    label = one_line(os.fsencode(title or shlex.join(command)).decode(errors="replace"))
    try:
        places.make_state()
        for folder in (places.jobs, places.job_logs):
            folder.mkdir(exist_ok=True)
        with log.open("wb") as output:
            arguments = ["/bin/sh", "-c", _KEEPER, "cockpit-job", str(record.with_suffix(".exit")), *command]
            keeper = subprocess.Popen(
                arguments, stdin=subprocess.PIPE, stdout=output, stderr=output, start_new_session=True
            )
        assert keeper.stdin is not None
        with keeper.stdin:
            job = Detached(job_id, session, label, time.time(), identity_of(keeper.pid), str(log))
            replace_file(record, msgspec.json.encode(job))
            keeper.stdin.write(b"\n")
    except OSError as error:
        raise Refusal(f"The job was not started: {cause_of(error)}") from error
    _forget_old(places)
    return job


def _forget_old(places: Places) -> None:
    for job in read_detached(places.jobs, {}).values():
        if job.ended and job.ended < time.time() - KEPT_FOR:
            for path in (*places.jobs.glob(f"{job.id}.*"), places.job_logs / f"{job.id}.log"):
                with contextlib.suppress(OSError):
                    path.unlink()
