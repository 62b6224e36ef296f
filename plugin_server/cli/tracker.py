"""The commands with which an agent keeps its session's record."""

import json
import time
from typing import Any

import click

from plugin_server.cli import door
from plugin_server.errors import Refusal
from plugin_server.places import Places

LOOK_EVERY = 0.25  # seconds
_option = click.option("--option", multiple=True, help="An answer that takes one tap. Repeat it for more.")


@click.command()
@click.option("--doing", default="", help="What the session is doing, in one line.")
@click.option("--stands", default="", help="Where it stands, in one line.")
@click.option("--blocked", default="", help="What blocks it.")
@click.option("--waiting", metavar="QUESTION", help="The turn ends waiting on the person, for this.")
@click.option("--not-waiting", is_flag=True, help="It does not. One of the two is required.")
@_option
@click.option("--step", multiple=True, help="'[x] done', '[>] in progress' or 'to do'. Repeat it, in order.")
@click.option("--loose-end", multiple=True, help="Something left undone. Repeat it for more.")
@click.option("--page", multiple=True, metavar="URL", help="A page that the session published.")
@click.option("--news", multiple=True, help="Something worth knowing that blocks nothing, for Updates.")
def report(**fields: Any) -> None:
    """Record where this session stands. A report replaces the one before; only its pages are kept."""
    click.echo(door.ask("report", **fields))


@click.command()
@click.argument("question")
@_option
def ask(**fields: Any) -> None:
    """Put a question in the person's inbox. The answer comes as a message."""
    click.echo(door.ask("ask", **fields))


@click.command()
@click.argument("session", required=False)
@click.option("--json", "as_json", is_flag=True, help="Print the same facts as JSON.")
def recap(session: str | None, as_json: bool) -> None:
    """Say where a session has got to, as its sidecar does. Inside a session, SESSION can be left out."""
    from plugin_server.cli.recap import lines_of

    facts = door.ask("recap", session=session)
    click.echo(json.dumps(facts) if as_json else "\n".join(lines_of(facts)))


@click.command(context_settings={"allow_interspersed_args": False})
@click.option("--title", help="How it is listed; otherwise by its command.")
@click.argument("command", nargs=-1, required=True)
def job(title: str | None, command: tuple[str, ...]) -> None:
    """Start something long that outlives the turn and CloudCLI: cockpit job -- COMMAND."""
    from plugin_server.desk.jobs import start

    started = start(Places(), door.own_session(), list(command), title)
    click.echo(f"Started job {started.id}. Its output goes to {started.log}; `cockpit recap` shows how it ends.")


@click.group()
def release() -> None:
    """Have the person approve a release, in the inbox."""


@release.command()
@click.argument("text")
def request(text: str) -> None:
    """Ask for approval, and print the request's id."""
    release_id = door.ask("release_request", text=text)
    click.echo(release_id)
    click.echo(f"`cockpit release wait {release_id}` exits 0 once the person approves.", err=True)


@release.command()
@click.argument("release_id", metavar="ID")
@click.option("--timeout", type=click.FloatRange(min=0), help="Give up after this many seconds.")
def wait(release_id: str, timeout: float | None) -> None:
    """Wait for the decision. Exits 0 only on approval."""
    from plugin_server.rules.entries import Release
    from plugin_server.store.ledger import peek

    began = time.monotonic()
    while (found := peek(Places().store, "release", Release, release_id)) and found.state == "pending":
        if timeout is not None and time.monotonic() - began >= timeout:
            raise Refusal("It is not approved yet. Do not release; wait again later.")
        time.sleep(LOOK_EVERY)
    if found is None:
        raise Refusal("There is no such release. `cockpit release request` prints the id.")
    if found.state != "approved":
        raise Refusal("The person rejected it. Do not release; ask them what should change.")
    click.echo("Approved.")
