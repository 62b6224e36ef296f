"""What the commands print for people. All text goes in as `Text`, so that none is read as markup."""

import time
from typing import Literal, NamedTuple

from rich.console import Console
from rich.table import Table
from rich.text import Text

from plugin_server.board.board import Source
from plugin_server.records.markup import printable
from plugin_server.rules.names import join
from plugin_server.rules.verdict import STATE_LABELS, State, Verdict, counted

_COLOURS: dict[State, str] = {
    "needs_you": "bold yellow",
    "working": "blue",
    "unknown": "dim",
    "loose_ends": "red",
    "ready": "",
}
_RESULTS = {"ok": "green", "note": "yellow", "fail": "bold red"}
_AGES = ((86400, "d"), (3600, "h"), (60, "m"))
_PIPED_WIDTH = 200


class Check(NamedTuple):
    result: Literal["ok", "note", "fail"]
    link: str
    detail: str


def _plain(text: str, style: str = "") -> Text:
    return Text(printable(text), style)


def _console() -> Console:
    console = Console()
    return console if console.is_terminal else Console(width=_PIPED_WIDTH)


def _age(moment: float) -> str:
    seconds = time.time() - moment
    return next((f"{seconds // unit:.0f}{name}" for unit, name in _AGES if seconds >= unit), "now") if moment else ""


def print_status(sessions: list[Verdict], sources: list[Source], everything: bool) -> None:
    console = _console()
    shown = [each for each in sessions if everything or not (each.earlier or each.archived)]
    table = Table(box=None, pad_edge=False, header_style="dim")
    for heading in ("ID", "State", "Session", "Why", "Steps", "Age"):
        is_prose = heading in ("Session", "Why")
        table.add_column(heading, no_wrap=True, max_width=max(12, (console.width - 39) // 2) if is_prose else None)
    for each in shown:
        table.add_row(
            _plain(each.id[:8], "dim"),
            Text(STATE_LABELS[each.state], _COLOURS[each.state]),
            _plain(join(each.topic, each.title), "bold" if each.unread else ""),
            _plain("" if each.state == "ready" else each.decision.text),
            f"{each.steps.done}/{each.steps.total}" if each.steps.total else "",
            _age(each.modified),
        )
    console.print(table if shown else "No current sessions." if sessions else "No sessions yet.")
    if folded := len(sessions) - len(shown):
        console.print(Text(f"{counted(folded, 'more session')} under Earlier or archived; --all lists them.", "dim"))
    _print_problems(console, sources)


def print_explanation(verdict: Verdict, sources: list[Source]) -> None:
    console, decision = _console(), verdict.decision
    lines = [
        ("Session", f"{join(verdict.topic, verdict.title)} ({verdict.id})"),
        ("State", f"{verdict.state} (turn: {verdict.turn})"),
        ("Rule", f"{decision.rule}: {decision.text}"),
        ("Record", str(decision.evidence)),
        *(("Reason", f"{each.kind}: {each.text} ({each.evidence})") for each in verdict.reasons),
        *(("Loose end", f"{each.kind}: {each.text} ({each.evidence})") for each in verdict.loose_ends),
        *(
            (job.kind.capitalize(), f"{job.status}: {job.label} ({job.evidence})")
            for job in (*verdict.jobs, *verdict.agents)
            if job.status != "completed"
        ),
    ]
    if verdict.archived or verdict.earlier:
        lines.append(("Folded", "archived" if verdict.archived else "under Earlier"))
    for label, text in lines:
        console.print(Text(f"{label:<10}", "dim"), _plain(text), soft_wrap=True)
    _print_problems(console, sources)


def _print_problems(console: Console, sources: list[Source]) -> None:
    for source in sources:
        if not source.ok:
            console.print(_plain(f"{source.name}: {source.detail}", "red"), soft_wrap=True)


def print_checks(checks: list[Check]) -> None:
    console = _console()
    for result, link, detail in checks:
        console.print(
            Text(f"{result:<4}", _RESULTS[result]), Text(f"{link:<9}", "bold"), _plain(detail), soft_wrap=True
        )
