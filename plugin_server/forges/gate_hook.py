"""The review gate's place among a repository's hooks. Any pre-push hook that is there still runs, and runs first."""

import contextlib
import os
import shlex
import shutil
import sys
from pathlib import Path

from plugin_server.errors import Refusal, cause_of
from plugin_server.places import replace_file
from plugin_server.records.git import git

BLOCKS = 10  # the one exit code of the gate that stops a push, so that no failure of it does
_MARK = "# Cockpit's review gate; `cockpit review off` takes it out."
_OWN_FOLDER = "cockpit-hooks"
_SET_ASIDE = "pre-push.before-cockpit"


def _folders(folder: str) -> tuple[Path, Path]:
    """The repository's git folder, and where it looks for hooks."""
    shared, hooks = git(folder, "rev-parse", "--git-common-dir", "--git-path", "hooks").splitlines()
    return Path(folder, shared).resolve(), Path(folder, hooks).resolve()


def is_on(folder: str) -> bool:
    with contextlib.suppress(OSError, Refusal):
        return _MARK.encode() in (_folders(folder)[1] / "pre-push").read_bytes()
    return False


def _script(earlier: str) -> bytes:
    return f"""#!/bin/sh
{_MARK}
refs=$(cat)
if [ -x {earlier} ]; then printf '%s' "${{refs:+$refs
}}" | {earlier} "$@" || exit; fi
printf '%s\\n' "$refs" | {shlex.quote(sys.executable)} -E -P -m plugin_server.cli review gate
case $? in 0) ;; {BLOCKS}) exit 1 ;; *) echo "Cockpit's review gate could not run. The push goes ahead." >&2 ;; esac
""".encode()


def turn_on(folder: str) -> None:
    shared, hooks = _folders(folder)
    try:
        if is_on(folder):
            return
        if hooks == shared / "hooks":
            hooks.mkdir(exist_ok=True)
            if os.path.lexists(hooks / "pre-push"):
                if os.path.lexists(hooks / _SET_ASIDE):
                    raise Refusal(f"{hooks / _SET_ASIDE} is in the way. Move it, or merge it into pre-push.")
                (hooks / "pre-push").rename(hooks / _SET_ASIDE)
            replace_file(hooks / "pre-push", _script(f'"$(dirname "$0")/{_SET_ASIDE}"'), 0o755)
        else:
            _stand_before(folder, shared / _OWN_FOLDER, hooks)
    except OSError as error:
        raise Refusal(f"Cannot write the hook in {hooks}: {cause_of(error)}") from error


def _stand_before(folder: str, own: Path, hooks: Path) -> None:
    """A folder named by `core.hooksPath` is tracked, or shared with other repositories, and so is left as it is."""
    theirs = git(folder, "config", "--type=path", "core.hooksPath").strip()
    own.mkdir(exist_ok=True)
    (own / "previous").write_text(git(folder, "config", "--local", "--default=", "core.hooksPath").strip())
    for hook in (path.name for path in hooks.glob("*") if path.is_file() and "." not in path.name):
        path = shlex.quote(f"{theirs}/{hook}")
        replace_file(own / hook, f'#!/bin/sh\n[ ! -x {path} ] || exec {path} "$@"\n'.encode(), 0o755)
    replace_file(own / "pre-push", _script(shlex.quote(f"{theirs}/pre-push")), 0o755)
    git(folder, "config", "--local", "core.hooksPath", str(own))


def turn_off(folder: str) -> None:
    if not is_on(folder):
        return
    _, hooks = _folders(folder)
    try:
        if hooks.name == _OWN_FOLDER:
            previous = (hooks / "previous").read_text()
            git(
                folder,
                "config",
                "--local",
                *(("core.hooksPath", previous) if previous else ("--unset", "core.hooksPath")),
            )
            shutil.rmtree(hooks)
        elif os.path.lexists(hooks / _SET_ASIDE):
            (hooks / _SET_ASIDE).replace(hooks / "pre-push")
        else:
            (hooks / "pre-push").unlink()
    except OSError as error:
        raise Refusal(f"Cannot take the hook out of {hooks}: {cause_of(error)}") from error
