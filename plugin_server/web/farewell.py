"""Clean up after CloudCLI's own Uninstall, which looks like a shutdown until the plugin's folder goes.

Run as a detached process, with all imports done before that folder, which may hold this code, is deleted.
"""

import subprocess
import sys
import time
from pathlib import Path

import psutil

from plugin_server.companion import files
from plugin_server.host import injection
from plugin_server.host.location import Host
from plugin_server.places import Places

CHECKS = 30
PAUSE = 0.1


def withdraw(places: Places) -> None:
    """Take away all with which Cockpit acts."""
    places.token.unlink(missing_ok=True)
    files.remove(places)


def start(folder: Path, host: Host) -> None:
    command = [sys.executable, "-P", "-m", __name__, str(folder), str(host.page), str(host.pid)]
    pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
    check = subprocess.Popen(command, stdin=nowhere, stdout=pipe, stderr=nowhere, start_new_session=True)
    assert check.stdout is not None
    check.stdout.readline()


def _watch(folder: Path, page: Path, host_pid: int) -> None:
    print(flush=True)
    for _ in range(CHECKS):
        if not (folder / "manifest.json").exists():
            withdraw(Places())
            injection.restore(page)
            return
        if not psutil.pid_exists(host_pid):
            return
        time.sleep(PAUSE)


if __name__ == "__main__":
    _watch(Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]))
