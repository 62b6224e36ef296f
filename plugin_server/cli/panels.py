"""`cockpit prs`, `cockpit oncall` and `cockpit review`. Each asks its sources afresh, and needs no server."""

import os
import sys
from collections.abc import Iterable
from typing import Any, BinaryIO

import click

from plugin_server.cli import door
from plugin_server.errors import Refusal
from plugin_server.records.markup import one_line, printable

_json = click.option("--json", "as_json", is_flag=True, help="Print the same facts as JSON.")


def _print(as_json: bool, facts: dict[str, Any], lines: Iterable[str], how_to_add: str) -> None:
    import msgspec

    if as_json:
        click.echo(msgspec.json.encode(facts))
        return
    troubles = (f"{each.name}: {each.detail}" for each in facts["sources"] if not each.ok)
    for line in (*lines, *troubles, *([] if facts["sources"] else how_to_add.splitlines())):
        click.echo(printable(line))


def _is_sure(facts: dict[str, Any]) -> bool:
    return bool(facts["sources"]) and all(each.ok for each in facts["sources"])


@click.command()
@_json
def prs(as_json: bool) -> None:
    """List your open pull requests by what each needs next."""
    from plugin_server.cli.sources import read_forges
    from plugin_server.forges.reader import HOW_TO_ADD
    from plugin_server.forges.views import my_rows
    from plugin_server.rules.pulls import GROUPS

    pulls, sources = read_forges([])
    facts = {"prs": (rows := my_rows(pulls)), "sources": sources}
    lines = ["No open pull requests."] * (_is_sure(facts) and not rows)
    for group, name in GROUPS.items():
        own = [
            f"  {row.repo}#{row.number}  {one_line(row.title, 70)} ({row.why})" for row in rows if row.group == group
        ]
        lines += [name, *own] if own else []
    _print(as_json, facts, lines, HOW_TO_ADD)


@click.command()
@_json
def oncall(as_json: bool) -> None:
    """Say who holds the pager, how each area is, and what has triggered."""
    from plugin_server.cli.sources import read_pagers
    from plugin_server.oncall.reader import HOW_TO_ADD

    view, sources = read_pagers()
    facts = {"holders": view.holders, "areas": view.areas, "alerts": view.alerts, "sources": sources}
    lines = [f"On call: {each.who} ({each.policy})" for each in view.holders]
    lines += [f"{each.health:<9} {each.name} ({each.alerts})" for each in view.areas]
    lines += [f"{each.priority:<9} {each.status:<13} {one_line(each.title)} [{each.area}]" for each in view.alerts]
    _print(as_json, facts, lines + ["No alerts."] * (_is_sure(facts) and not view.alerts), HOW_TO_ADD)


@click.group(invoke_without_command=True)
@_json
@click.pass_context
def review(context: click.Context, as_json: bool) -> None:
    """Show this branch's local review rounds beside its pull request's reviews."""
    if context.invoked_subcommand:
        return
    from plugin_server.cli.sources import read_review
    from plugin_server.forges.reader import HOW_TO_ADD

    local, remote, sources = read_review(*_here())
    lines = [f"Local: the gate is {'on' if local.gate_is_on else 'off (`cockpit review on`)'}"]
    lines += [f"  Round {each.number} at {each.commit}, by {each.by}: {each.summary}" for each in local.rounds]
    lines += [f"  {each.place}  {each.text} ({each.how})" for each in local.warnings]
    facts = {"local": local, "remote": remote, "sources": sources}
    if remote:
        lines += [
            f"Remote: {remote.pull.url} ({remote.pull.why})",
            *(f"  {e.who}: {e.verdict}" for e in remote.reviews),
        ]
        lines += [f"  {each.name}: {each.state}" for each in remote.checks]
        lines += [f"  {e.place}  {said.who}: {one_line(said.text)}" for e in remote.threads for said in e.comments]
        lines += [f"  {e.place}  suggests: {one_line(code)}" for e in remote.threads for code in e.suggestions]
        lines += [f"  Screenshot: {url}" for url in remote.screenshots]
    _print(
        as_json,
        facts,
        lines + ["Remote: this branch has no pull request"] * (_is_sure(facts) and not remote),
        HOW_TO_ADD,
    )


def _here() -> tuple[str, str]:
    from plugin_server.forges.gate import checkout_and_branch

    folder, branch = checkout_and_branch(os.getcwd())
    if not folder:
        raise Refusal(f"{os.getcwd()} is not in a git repository.")
    return folder, branch


@review.command()
def on() -> None:
    """Run the gate before each push from this repository."""
    from plugin_server.forges import gate_hook

    gate_hook.turn_on(_here()[0])
    click.echo("The review gate runs before each push from this repository.")


@review.command()
def off() -> None:
    """Take the gate out, and leave the hooks as they were."""
    from plugin_server.forges import gate_hook

    gate_hook.turn_off(_here()[0])
    click.echo("The review gate is off.")


@review.command()
@click.argument("file", type=click.File("rb"))
@click.option("--by", default="outside", help="The gate's name.")
def record(file: BinaryIO, by: str) -> None:
    """Record a round of another gate for the commit at HEAD. FILE is JSON; - is standard input."""
    import msgspec

    from plugin_server.forges import gate
    from plugin_server.records.git import git

    (folder, branch), answer = _here(), gate.read_answer(file.read(2**20).decode("utf-8-sig", errors="replace"))
    found = {
        "findings": msgspec.to_builtins(answer.findings),
        "confidence": str(answer.confidence),
        "effort": answer.effort,
    }
    commit = git(folder, "rev-parse", "HEAD").strip()
    round_ = door.ask("review_record", branch_key=gate.branch_key(folder, branch), commit=commit, by=by, **found)
    click.echo(f"Recorded as round {round_['number']}.")


@review.command()
def gate() -> None:
    """What the pre-push hook runs, with git's list of refs on standard input."""
    from plugin_server.forges.gate_hook import BLOCKS

    is_blocked = False
    for _, commit, ref, before in (line.rsplit(maxsplit=3) for line in sys.stdin if line.strip()):
        if commit.strip("0") and ref.startswith("refs/heads/"):
            push = {"folder": os.getcwd(), "branch": ref.removeprefix("refs/heads/"), "commit": commit}
            round_ = door.ask("review_gate", **push, pushed_before=before) or {"failure": "", "findings": []}
            if round_["failure"]:
                raise Refusal(round_["failure"])
            for each in round_["findings"]:
                click.echo(printable("{severity}: {path}:{line}: {text}".format_map(each)), err=True)
                is_blocked |= each["severity"] == "blocker"
    if is_blocked:
        click.echo("The review gate stopped this push. Fix the blockers, or push the same commit again.", err=True)
        raise SystemExit(BLOCKS)
