"""Started by the launcher: `python -m plugin_server.web PORT PLUGIN_FOLDER HOST_MARKER`."""

import asyncio
import sys
from pathlib import Path

import msgspec

from plugin_server.host.location import Host
from plugin_server.places import Places
from plugin_server.web.server import serve

port, folder, marker = sys.argv[1:]
sys.exit(asyncio.run(serve(Places(), int(port), Path(folder), msgspec.json.decode(marker, type=Host))))
