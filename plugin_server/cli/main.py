"""The `cockpit` command. Each subcommand imports what it needs when it runs, so that none pays for another."""

from importlib import import_module
from typing import Any

import click

from plugin_server.errors import Refusal
from plugin_server.places import Places

_ELSEWHERE = {"topic": "topic", "dispatch": "dispatch", "loop": "loop"}
_ELSEWHERE |= dict.fromkeys(("report", "ask", "recap", "job", "release"), "tracker")
_ELSEWHERE |= dict.fromkeys(("prs", "review", "oncall"), "panels")


class _Cockpit(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted([*self.commands, *_ELSEWHERE])

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _ELSEWHERE:
            return self.commands.get(cmd_name)
        command: click.Command = getattr(import_module(f"plugin_server.cli.{_ELSEWHERE[cmd_name]}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Refusal as refusal:
            raise click.ClickException(str(refusal)) from refusal


@click.group(cls=_Cockpit, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="cloudcli-cockpit")
def main() -> None:
    """See what your Claude Code sessions need, in CloudCLI and here."""


@main.command()
@click.option("--json", "as_json", is_flag=True, help="Print every session as JSON.")
@click.option("--all", "everything", is_flag=True, help="Include Earlier and archived sessions in the table.")
def status(as_json: bool, everything: bool) -> None:
    """List the sessions, the most urgent first."""
    import msgspec

    from plugin_server.board.board import Board
    from plugin_server.rules.verdict import URGENCY

    board = Board.read_once(Places())
    sessions = sorted(
        (each for each in board.verdicts.values() if each.has_begun or each.reasons),
        key=lambda each: (URGENCY[each.state], -each.modified, each.id),
    )
    if as_json:
        click.echo(msgspec.json.encode({"sessions": sessions, "sources": board.sources()}))
    else:
        from plugin_server.cli.tables import print_status

        print_status(sessions, board.sources(), everything)


@main.command()
@click.argument("session")
def explain(session: str) -> None:
    """Name the rule and the record behind a session's colour.

    SESSION is its id, the start of that, its id in CloudCLI, or its title.
    """
    from plugin_server.board.board import Board
    from plugin_server.cli.tables import print_explanation

    board = Board.read_once(Places())
    print_explanation(board.find(session), board.sources())


@main.command()
def install() -> None:
    """Add the plugin to CloudCLI, or bring it up to date."""
    from plugin_server.companion import files
    from plugin_server.host import location, plugin

    click.echo(plugin.install(Places()))
    if location.is_enabled(Places()):
        files.install(Places())


@main.command()
@click.option("--purge", is_flag=True, help="Also delete your names, reports, settings and all other data.")
def uninstall(purge: bool) -> None:
    """Remove the plugin and restore CloudCLI's page."""
    from plugin_server.companion import files
    from plugin_server.host import plugin

    click.echo(plugin.uninstall(Places(), purge))
    files.remove(Places())


@main.command()
def doctor() -> None:
    """Check each link from the records to the page."""
    from plugin_server.cli.doctor import examine
    from plugin_server.cli.tables import print_checks

    checks = list(examine(Places()))
    print_checks(checks)
    raise SystemExit(any(check.result == "fail" for check in checks))
