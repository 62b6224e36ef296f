"""Every other feature, at a size and at ten times that."""

import json
import time

from e2e.bench import clocks
from e2e.bench.clocks import COCKPIT, seconds
from e2e.bench.corpus import Probe
from e2e.rig.background import serving, until
from e2e.rig.github import GitHub, check_run, said
from e2e.rig.model import bash
from e2e.rig.pagers import Alertmanager


def _ms(lab, *arguments, **options):
    return f"{seconds(lab, [COCKPIT, *arguments], **options) * 1000:.0f} ms"


def hooks(lab, session):
    """Through the very command that Claude Code runs."""
    listed = json.loads((lab.home / ".claude/skills/cockpit/hooks/hooks.json").read_text())["hooks"]
    command = {"tool_name": "Bash", "tool_input": {"command": "cockpit report --doing 'a b' --not-waiting"}}
    pid = str(until(session.processes)[0]["pid"])
    for event, (entry,) in listed.items():
        given = json.dumps({"hook_event_name": event, "session_id": session.id} | command).encode()
        yield event, seconds(lab, ["sh", "-c", entry["hooks"][0]["command"]], 19, stdin=given, CLAUDE_PID=pid)


def agent_side(lab, topics):
    for number in range(topics):
        Probe(lab, f"[subject-{'abcdefghij'[number % 10] * 4}{number}] one")
    session = lab.chat("Keep busy", bash("./job.sh never")).wrote("job.sh never")
    until(lambda: len(lab.cockpit("topic", "list").stdout.splitlines()) == topics)
    time.sleep(15)  # CloudCLI takes a core while it indexes them
    yield f"Hooks, {topics} topics", ", ".join(f"{event} {taken * 1000:.0f} ms" for event, taken in hooks(lab, session))
    own = {"CLAUDE_CODE_SESSION_ID": session.id}
    commands = {
        "topic set": ("topic", "set", "payroll", "--title", "a"),
        "topic list": ("topic", "list"),
        "report": ("report", "--doing", "a", "--not-waiting"),
        "recap": ("recap",),
    }
    yield (
        f"Agent's commands, {topics} topics",
        ", ".join(f"{name} {_ms(lab, *line, **own)}" for name, line in commands.items()),
    )


def inbox(lab, page, items):
    for number in range(items):
        Probe(lab, f"failed {number}", fails=True)
    page.wait_for_function("(count) => document.title.includes(`(${count})`)", arg=items)
    yield f"Record to row, {items} items in the inbox", clocks.record_to_row(page, Probe(lab, "probe"), 20)
    session = lab.chat("Ask", bash("./job.sh ask"), bash("./deploy.sh")).wrote("job.sh ask")
    page.wait_for_selector('[data-cockpit-item="permission"]', state="detached")
    lab.open_gate("ask")
    session.next("permission_request")
    page.wait_for_selector('[data-cockpit-item="permission"]')
    began = time.time()
    page.get_by_role("button", name="Allow", exact=True).click()
    page.wait_for_selector("[data-settled] [role=status]:text('Allowed')")
    yield f"Allow to confirmed, {items} items", f"{(time.time() - began) * 1000:.0f} ms"
    page.mouse.move(600, 400)


def loops(lab, count):
    for number in range(count):
        fields = {"name": f"loop {number}", "goal": "Watch", "every": "1d", "folder": str(lab.repo())}
        lab.page_command(do="loop_create", fields=fields)
    lab.loop_session(f"loop {count - 1}")
    yield f"loop list, {count} loops", _ms(lab, "loop", "list")


def repository(lab, files):
    repo = lab.repo("large")
    for number in range(files):
        lab.write(repo / f"d{number // 100}/{number}", str(number))
    lab.run("sh", "-c", "git add . && git -c gc.auto=0 commit -qm Fill", cwd=repo)
    probe = Probe(lab, "in a large repository")

    def edit():
        (repo / "d0/0").write_text(str(time.time()))
        probe.call("Write", {}, file_path=str(repo / "d0/0"))

    yield f"recap after an edit, {files:,} files", _ms(lab, "recap", probe.id, runs=5, before=edit)
    assert "not committed" in lab.cockpit("recap", probe.id).stdout


def panels(lab, page, pulls, alerts):
    github, alertmanager = GitHub(), Alertmanager(lab)
    alertmanager.fire(
        *((f"Alert{number}", "warning", f"service{number % 40}", "It is slow") for number in range(alerts))
    )
    with serving(*github.routes) as github.url:
        for _ in range(pulls):
            github.open_pull("A change", [check_run("unit", "SUCCESS")], [github.thread(said("reviewer", "Why?"))])
        lab.config.write_text(lab.config.read_text() + github.settings + alertmanager.settings)
        yield f"prs, {pulls} PRs; oncall, {alerts} alerts", f"{_ms(lab, 'prs', runs=3)}; {_ms(lab, 'oncall', runs=3)}"
        page.get_by_role("button", name="Sidecar").click()
        page.wait_for_selector(".cp-entries")
        clocks.slow_down(page)
        tabs = {"On call": (4, ".cp-areas ~ section li"), "My PRs": (3, '[aria-label="My PRs"] li')}
        taken = {
            name: clocks.tap(page, f".cp-dock-tabs > :nth-child({place})", drawn)
            for name, (place, drawn) in tabs.items()
        }
        yield "  their tabs, CPU slowed 4x", ", ".join(f"{name} {ms:.0f} ms" for name, ms in taken.items())


def measure(lab, scale):
    lab.install().start().await_plugin()
    with clocks.chromium() as chromium:
        page = clocks.open_page(chromium, lab)
        yield from agent_side(lab, 50 * scale)
        yield from inbox(lab, page, 20 * scale)
        yield from loops(lab, 10 * scale)
        yield from repository(lab, 10_000 * scale)
        yield from panels(lab, page, 20 * scale, 200 * scale)
    yield "The server's memory after all that", f"{lab.server().memory_info().rss / 1e6:.0f} MB"
