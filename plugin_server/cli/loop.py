"""`cockpit loop`."""

import json
import os
import time
from collections.abc import Callable
from typing import Any

import click

from plugin_server.cli.door import ask
from plugin_server.records.markup import printable

_MODES = ("default", "plan", "acceptEdits", "auto", "bypassPermissions")
_SUGGESTED = (
    click.option("--goal", help="What it is for."),
    click.option("--every", help="The time between runs, such as 30m, 2h or 1d."),
    click.option("--cron", help="Five cron fields, in local time, instead."),
)
_SETTINGS = (
    *_SUGGESTED,
    click.option("--instructions", help="What to do in each run."),
    click.option("--dir", "folder", type=click.Path(resolve_path=True), help="Its working directory."),
    click.option("--model", help="Such as haiku; otherwise CloudCLI's default."),
    click.option("--permissions", type=click.Choice(_MODES), help="Its permission mode."),
    click.option("--budget", help="Dollars a day; 2 unless given."),
    click.option("--limit", help="How long one run may take; 1h unless given."),
)
_ACTIONS = {
    "run": "Queue one run, and return.",
    "pause": "Start no more runs.",
    "resume": "Go on with a paused or archived loop.",
    "archive": "End a loop, and keep its settings and its conversation.",
    "takeover": "Make its session yours again.",
}


def _with(options: tuple[Callable[[Any], Any], ...]) -> Callable[[Any], Any]:
    def decorate(command: Any) -> Any:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


@click.group()
def loop() -> None:
    """Run a session on a schedule."""


@loop.command()
@click.argument("name")
@_with(_SETTINGS)
@click.option("--topic", help="The topic to list it under.")
@click.option("--here", is_flag=True, help="Go on with this session's conversation, as /to-loop does.")
def create(folder: str | None, **fields: Any) -> None:
    """Create a loop. It starts no run. One that an agent creates waits for the person's approval."""
    click.echo(ask("loop_create", folder=folder or os.getcwd(), **fields))


@loop.command()
@click.argument("name")
@_with(_SETTINGS)
@click.option("--rename", help="A new name.")
def edit(**fields: Any) -> None:
    """Change the settings that are given."""
    click.echo(ask("loop_edit", **fields))


@loop.command()
@_with(_SUGGESTED)
def suggest(**fields: Any) -> None:
    """From a taken-over session, suggest a goal or a schedule for when it is handed back."""
    click.echo(ask("loop_suggest", **fields))


@loop.command()
@click.argument("name")
@click.option("--accept", is_flag=True, help="Take the session's suggested goal and schedule.")
def handback(**fields: Any) -> None:
    """Give a taken-over session back to its loop, exactly as that was."""
    click.echo(ask("loop", action="handback", **fields))


@loop.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print their settings and runs as JSON.")
def list_loops(as_json: bool) -> None:
    """List the loops."""
    loops = ask("loop_list")
    click.echo(json.dumps({"loops": loops}) if as_json else "\n".join(map(_line, loops)) or "No loops yet.")


def _line(view: dict[str, Any]) -> str:
    coming = time.strftime("next %a %H:%M", time.localtime(view["next_at"])) if view["next_at"] else ""
    return printable(
        f"{view['name']:<24} {view['state']:<14} {view['schedule']:<12} {coming:<15} {view['today']} today"
    )


def _add_action(action: str, about: str) -> None:
    @loop.command(action, help=about)
    @click.argument("name")
    def drive(name: str) -> None:
        click.echo(ask("loop", action=action, name=name))


for _action, _about in _ACTIONS.items():
    _add_action(_action, _about)
