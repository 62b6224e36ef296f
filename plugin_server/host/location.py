"""Where CloudCLI and its plugins are."""

import contextlib
import re
from pathlib import Path

import msgspec

from plugin_server.places import Places, replace_file
from plugin_server.records.files import read_document

PLUGIN = "cockpit"
NEEDED = (1, 37, 3)
_REGISTRY = "dist-server/server/modules/plugins/plugin-registry.service.js"
BUILT = Path(__file__).parent / "built"


class Host(msgspec.Struct, rename="camel", frozen=True):
    """A CloudCLI that is or was running, in the shape of its own marker file."""

    pid: int
    port: int
    app_root: str
    host: str = "127.0.0.1"
    database: str = ""

    @property
    def loads_plugin_scripts(self) -> bool:
        """Whether it runs a manifest's `scripts` itself. Its version does not say, since that may come as a patch."""
        with contextlib.suppress(OSError):
            return b"manifest.scripts" in Path(self.app_root, _REGISTRY).read_bytes()
        return False

    @property
    def url(self) -> str:
        address = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        return f"http://[{address}]:{self.port}" if ":" in address else f"http://{address}:{self.port}"

    @property
    def page(self) -> Path:
        return Path(self.app_root, "dist", "index.html")


class _Manifest(msgspec.Struct):
    name: str = ""
    version: str = ""


class _Switch(msgspec.Struct):
    enabled: bool = True


def marked_host(places: Places) -> Host | None:
    """The host that last started under this HOME. A killed one leaves its marker behind."""
    with contextlib.suppress(OSError):
        return read_document(str(places.home / ".cloudcli" / "local-server.json"), Host)
    return None


def known_hosts(places: Places) -> list[Host]:
    """Each install that Cockpit has run in, the latest last. They outlast the marker, for `cockpit uninstall`."""
    with contextlib.suppress(OSError):
        return read_document(str(places.state / "hosts.json"), list[Host])
    return []


def remember(places: Places, host: Host) -> None:
    others = [known for known in known_hosts(places) if known.app_root != host.app_root]
    places.make_state()
    replace_file(places.state / "hosts.json", msgspec.json.encode([*others, host]))


def with_database(host: Host) -> Host:
    """DATABASE_PATH can move the database and plugins are not told, but the host holds it open."""
    import psutil  # only the server pays for this import

    with contextlib.suppress(psutil.Error):
        process = psutil.Process(host.pid)
        for file in process.open_files():
            with contextlib.suppress(OSError), open(file.path, "rb") as opened:
                if opened.read(16) == b"SQLite format 3\0":
                    return msgspec.structs.replace(host, database=file.path)
    return host


def what_the_host_lacks(places: Places) -> str:
    """Older ones cannot share a run between two sockets, and keep the person's tool lists in the browser."""
    for host in known_hosts(places)[-1:]:
        with contextlib.suppress(OSError):
            version = read_document(f"{host.app_root}/package.json", _Manifest).version
            if () < tuple(map(int, re.findall(r"\d+", version)[:3])) < NEEDED:
                return f"Sending and answering from Cockpit needs CloudCLI 1.37.3, and this is {version}. Use the chat."
    return ""


def database_path(places: Places) -> Path:
    latest = known_hosts(places)[-1:]
    return Path(latest[0].database) if latest and latest[0].database else places.home / ".cloudcli" / "auth.db"


def plugins_folder(places: Places) -> Path:
    return places.home / ".claude-code-ui" / "plugins"


def installed_plugin(places: Places) -> Path | None:
    """A pasted URL names the folder after the repository, so it is found by its manifest."""
    for manifest in sorted(plugins_folder(places).glob("*/manifest.json")):
        with contextlib.suppress(OSError):
            if not manifest.parent.name.startswith(".tmp-") and read_document(str(manifest), _Manifest).name == PLUGIN:
                return manifest.parent
    return None


def is_enabled(places: Places) -> bool:
    with contextlib.suppress(OSError):
        switches = read_document(str(plugins_folder(places).with_suffix(".json")), dict[str, _Switch])
        return switches.get(PLUGIN, _Switch()).enabled
    return True
