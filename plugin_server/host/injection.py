"""Put one loader into CloudCLI's index.html, and take it out again without a trace."""

import re
import shlex
import shutil
import stat
from pathlib import Path

from plugin_server.errors import Refusal, cause_of
from plugin_server.host.location import BUILT
from plugin_server.places import replace_file

_WORKER_FOLDER = "cockpit"
_OPENING = b"<script data-cockpit-loader>"
_LOADER = re.compile(re.escape(_OPENING) + rb".*?</script>", re.DOTALL)


def loader() -> bytes:
    """Inline and classic: the host takes its router's base path from the first module script."""
    return _OPENING + (BUILT / "loader.js").read_bytes().strip() + b"</script>"


def with_loader(html: bytes, script: bytes) -> bytes:
    from bs4 import BeautifulSoup, Tag  # most starts find the loader in place

    html = _LOADER.sub(b"", html)
    # Latin-1 makes the parser's positions equal to byte offsets, whatever the real encoding.
    soup = BeautifulSoup(html.decode("latin-1"), "html.parser")
    # Ahead of the stylesheets, for which an inline script would wait.
    first = soup.find(["link", "script", "body"])
    if not isinstance(first, Tag) or first.sourceline is None or first.sourcepos is None:
        raise Refusal("it is not the page that was expected")
    offset = sum(len(line) + 1 for line in html.split(b"\n")[: first.sourceline - 1]) + first.sourcepos
    return html[:offset] + script + html[offset:]


def is_injected(html: bytes) -> bool:
    return _OPENING in html


def inject(page: Path) -> None:
    try:
        html, script = page.read_bytes(), loader()
        if _LOADER.findall(html) != [script]:
            _rewrite(page, with_loader(html, script))
    except (OSError, Refusal) as error:
        raise Refusal(f"Cannot add the loader to {page}: {cause_of(error)}. {_fix(page, error)}") from error


def add_worker(page: Path) -> None:
    """For alerts. In a folder of its own, so that the host's service worker stays in control of the page."""
    (page.parent / _WORKER_FOLDER).mkdir(exist_ok=True)
    replace_file(page.parent / _WORKER_FOLDER / "sw.js", (BUILT / "sw.js").read_bytes(), 0o644)


def restore(page: Path) -> bool:
    shutil.rmtree(page.parent / _WORKER_FOLDER, ignore_errors=True)
    return remove_loader(page)


def remove_loader(page: Path) -> bool:
    """Says whether there was one."""
    try:
        html, found = _LOADER.subn(b"", page.read_bytes())
        if found:
            _rewrite(page, html)
    except FileNotFoundError:
        return False
    except OSError as error:
        raise Refusal(f"Cannot take the loader out of {page}: {cause_of(error)}. {_fix(page, error)}") from error
    return bool(found)


def _rewrite(page: Path, html: bytes) -> None:
    replace_file(page.resolve(), html, stat.S_IMODE(page.stat().st_mode))


def _fix(page: Path, error: Exception) -> str:
    if isinstance(error, FileNotFoundError | Refusal):
        return "Reinstall CloudCLI, or in a checkout of it run `npm run build`."
    return how_to_allow(page)


def how_to_allow(page: Path) -> str:
    return (
        f'Make its folder writable: `sudo chown "$USER" {shlex.quote(str(page.parent))}`, '
        "or install CloudCLI in a folder of your own. Cockpit then appears after a reload."
    )
