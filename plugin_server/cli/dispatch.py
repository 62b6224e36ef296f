"""`cockpit dispatch`."""

import os
from typing import BinaryIO

import click

from plugin_server.cli.door import ask
from plugin_server.errors import Refusal

LONGEST_BRIEF = 100_000  # bytes


@click.command()
@click.option("--title", required=True, help="Noun first, 12 characters at most.")
@click.option("--brief", type=click.File("rb"), required=True, help="A file with the task; - for standard input.")
@click.option("--repo", type=click.Path(resolve_path=True), help="A folder in the repository; otherwise this one.")
@click.option("--base", help="What to branch from; otherwise the trunk.")
@click.option("--branch", help="The new branch; otherwise it is made from the title.")
def dispatch(title: str, brief: BinaryIO, repo: str | None, base: str | None, branch: str | None) -> None:
    """Hand a task to a new session, in a worktree of its own."""
    if len(content := brief.read(LONGEST_BRIEF + 1)) > LONGEST_BRIEF:
        raise Refusal(
            f"A brief has {LONGEST_BRIEF // 1000} kB at most. Name files in it, and leave their contents out."
        )
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise Refusal(f"{brief.name} is not UTF-8 text. Save it as UTF-8.") from error
    started = ask("dispatch", title=title, brief=text, repo=repo or os.getcwd(), base=base, branch=branch)
    click.echo(
        f"Started “{started['title']}” on the branch {started['branch']}, in {started['folder']}.\n"
        f"{started['link']}\nCheck on it with: cockpit recap {started['session']}"
    )
