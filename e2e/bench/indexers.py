"""`cockpit status` beside two other programs that read the same files."""

import shutil
import statistics
import subprocess
import sys
from functools import partial

from e2e.bench.clocks import COCKPIT, seconds
from e2e.rig.lab import CHECKOUT

PEERS = CHECKOUT / "e2e/host/tools/peers"
CCUSAGE, AGENTSVIEW = PEERS / "node_modules/.bin/ccusage", PEERS / "venv/bin/agentsview"


def install_peers():
    if not CCUSAGE.exists():
        subprocess.run(["npm", "install", "--silent", "--prefix", PEERS, "ccusage@20.0.24"], check=True)
    if not AGENTSVIEW.exists():
        subprocess.run([sys.executable, "-m", "venv", PEERS / "venv"], check=True)
        subprocess.run([PEERS / "venv/bin/pip", "install", "--quiet", "agentsview==0.46.1"], check=True)


def measure(lab, with_agentsview):
    status, cache = [COCKPIT, "status", "--json"], lab.home / ".cloudcli-cockpit/cache"
    commands = status, [CCUSAGE, "claude", "session", "--offline", "--json"]
    forget = partial(shutil.rmtree, cache, ignore_errors=True)
    # By turns, so that a busy moment of the machine slows both.
    turns = [[seconds(lab, command, 1, forget) for command in commands] for _ in range(9)]
    cold, peer = map(statistics.median, zip(*turns, strict=True))
    yield "Cold status", f"{cold:.2f} s; ccusage {peer:.2f} s; {cold / peer:.2f}x"
    warm = seconds(lab, status)
    if with_agentsview:
        quiet = {
            "AGENTSVIEW_NO_DAEMON": "1",
            "AGENTSVIEW_TELEMETRY_ENABLED": "0",
            "AGENTSVIEW_DISABLE_UPDATE_CHECK": "1",
        }
        first, peer = (seconds(lab, [AGENTSVIEW, "sync"], runs, **quiet) for runs in (1, 5))
        yield "Warm status", f"{warm:.3f} s; agentsview {peer:.3f} s (its first: {first:.1f} s); {warm / peer:.2f}x"
    else:
        yield "Warm status", f"{warm:.3f} s"
    shutil.rmtree(cache)
