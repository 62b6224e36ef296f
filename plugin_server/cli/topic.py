"""`cockpit topic`."""

import json
from typing import Any

import click

from plugin_server.cli.door import ask

_force = click.option("--force", is_flag=True, help="Create the topic although it is close to another.")


@click.group()
def topic() -> None:
    """File sessions under topics."""


@topic.command("set")
@click.argument("topic", metavar="NAME")
@click.option("--title", help="What this session is about, in a few words.")
@click.option("--session", help="Which session, from a person's shell.")
@_force
def set_topic(**fields: Any) -> None:
    """File this session. An agent can choose its topic once."""
    click.echo(ask("topic_set", **fields))


@topic.command("list")
@click.option("--json", "as_json", is_flag=True, help="Print them as JSON.")
def list_topics(as_json: bool) -> None:
    """List the topics, the latest used first, each with its number of sessions."""
    topics = ask("topic_list")
    lines = "\n".join(f"{each['name']}\t{each['sessions']}" for each in topics) or "No topics yet."
    click.echo(
        json.dumps({"topics": topics}) if as_json else "".join(c for c in lines if c.isprintable() or c in "\t\n")
    )


@topic.command()
@click.argument("sessions", metavar="SESSION...", nargs=-1, required=True)
@click.argument("topic")
@_force
def move(**fields: Any) -> None:
    """Move sessions to a topic."""
    click.echo(ask("topic_move", **fields))


@topic.command()
@click.argument("old")
@click.argument("new")
@_force
def rename(**fields: Any) -> None:
    """Give a topic another name."""
    click.echo(ask("topic_rename", **fields))


@topic.command()
@click.argument("source")
@click.argument("target")
def merge(**fields: Any) -> None:
    """Move all of SOURCE's sessions to TARGET."""
    click.echo(ask("topic_merge", **fields))


@topic.command()
def undo() -> None:
    """Take back the latest move, rename or merge."""
    click.echo(ask("topic_undo"))
