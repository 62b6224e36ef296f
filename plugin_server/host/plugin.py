"""Install the plugin from a Python package, and remove it however it came."""

import shutil
import sys
import tempfile
from pathlib import Path

from plugin_server.errors import Refusal, cause_of
from plugin_server.host import injection, location
from plugin_server.local_socket import ask_server
from plugin_server.places import Places

_HERE = Path(__file__).parent


def install(places: Places) -> str:
    target = location.plugins_folder(places) / location.PLUGIN
    existing = location.installed_plugin(places)
    if existing and not (existing / "interpreter").exists():
        raise Refusal(f"Cockpit is already installed from a git URL in {existing}. Run `cockpit uninstall` first.")
    if target.exists() and existing != target:
        raise Refusal(f"{target} holds something other than Cockpit. Move it away first.")
    if not (location.BUILT / "manifest.json").exists():
        raise Refusal("The browser code is not built. Run `make build` in the checkout.")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        if existing:
            _copy_into(target)
        else:
            with tempfile.TemporaryDirectory(prefix=".tmp-", dir=target.parent) as draft:  # the host skips these
                _copy_into(Path(draft, location.PLUGIN))
                Path(draft, location.PLUGIN).rename(target)
    except OSError as error:
        raise Refusal(f"Cannot write {target}: {cause_of(error)}") from error
    return f"Installed in {target}.\n{_next_step(places, is_upgrade=bool(existing))}"


def _copy_into(folder: Path) -> None:
    """Copies, since the host ignores links. The server itself runs from the package."""
    inside = folder / "plugin_server" / "host"
    shutil.copytree(_HERE / "launcher", inside / "launcher", dirs_exist_ok=True)
    (inside / "built").mkdir(exist_ok=True)
    for name in ("start.js", "tab.js"):
        shutil.copyfile(location.BUILT / name, inside / "built" / name)
    shutil.copyfile(location.BUILT / "manifest.json", folder / "manifest.json")
    (folder / "interpreter").write_text(sys.executable)


def _next_step(places: Places, is_upgrade: bool) -> str:
    if not location.is_enabled(places):
        return "It is switched off: switch it on in CloudCLI under Settings, Plugins, then reload."
    if is_upgrade and ask_server(places, {"do": "health"}):
        return "The running server is changing to this version."
    if location.marked_host(places):
        return "Restart CloudCLI, or switch Cockpit off and on under Settings, Plugins. Then reload."
    return "Start CloudCLI and open it."


def uninstall(places: Places, purge: bool) -> str:
    done = []
    try:
        if folder := location.installed_plugin(places):
            shutil.rmtree(folder)  # a running launcher sees this and stops
            done.append(f"Removed {folder}.")
        hosts = [*location.known_hosts(places), location.marked_host(places)]
        done += [f"Restored {host.page}." for host in hosts if host and injection.restore(host.page)]
        _await_server_exit(places)
        places.token.unlink(missing_ok=True)
        for leftover in [places.state] if purge else [places.state / "venv", places.cache.parent]:
            if leftover.exists():
                shutil.rmtree(leftover)
    except OSError as error:
        raise Refusal(f"Cannot remove {error.filename}: {cause_of(error)}") from error
    data = f"Deleted {places.state}." if purge else f"Your data stays in {places.state}; --purge deletes it."
    return "\n".join([*(done or ["Cockpit was not installed."]), data])


def _await_server_exit(places: Places) -> None:
    """It would write its cache back."""
    ask_server(places, {"do": "wait_for_exit"})
