"""Put the plugin where Claude Code loads it with no edit to the person's settings, and take it away."""

import json
import shlex
import shutil
import sys
from pathlib import Path

from plugin_server.errors import Refusal, cause_of
from plugin_server.places import Places, replace_file

_SOURCE = Path(__file__).parent / "plugin"
_OWNER = "installed-by-cockpit"
HOOK_TIMEOUT = 5  # seconds


def _contents(places: Places) -> dict[str, bytes]:
    # Whatever goes wrong, even this folder's removal under a running session, the hook ends quietly with 0.
    relay = shlex.join([sys.executable, "-I", "-S", str(places.companion / "hooks/relay.py"), str(places.state)])
    hook = {"type": "command", "command": f"{relay} 2>/dev/null || true", "timeout": HOOK_TIMEOUT}
    hooks = {
        "UserPromptSubmit": [{"hooks": [hook]}],
        "PreToolUse": [{"matcher": "Bash", "hooks": [hook | {"if": "Bash(cockpit *)"}]}],
        "Stop": [{"hooks": [hook]}],
    }
    made = {
        _OWNER: "Cockpit rewrites this folder at each start, and removes it when it is switched off.\n",
        "bin/cockpit": f'#!/bin/sh\nexec {shlex.quote(sys.executable)} -E -P -m plugin_server.cli "$@"\n',
        "hooks/hooks.json": json.dumps({"hooks": hooks}, indent=1),
        ".claude-plugin/plugin.json": json.dumps({"name": "cockpit", "description": "Keeps Cockpit's records"}),
    }
    kept = (path for pattern in ("hooks/*.py", "skills/*/*.md") for path in _SOURCE.glob(pattern))
    return {name: text.encode() for name, text in made.items()} | {
        str(path.relative_to(_SOURCE)): path.read_bytes() for path in kept
    }


def is_installed(places: Places) -> bool:
    return (places.companion / _OWNER).exists()


def install(places: Places) -> None:
    folder = places.companion
    try:
        if folder.exists() and not is_installed(places) and any(folder.iterdir()):
            raise Refusal(f"{folder} holds something other than Cockpit's companion. Move it away.")
        for name, content in _contents(places).items():
            path = folder / name
            if not path.exists() or path.read_bytes() != content:
                path.parent.mkdir(parents=True, exist_ok=True)
                replace_file(path, content, 0o755 if name.startswith("bin/") else 0o644)
    except OSError as error:
        raise Refusal(f"Cannot write {folder}: {cause_of(error)}") from error


def remove(places: Places) -> None:
    if is_installed(places):
        shutil.rmtree(places.companion, ignore_errors=True)
