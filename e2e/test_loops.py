"""Sessions that run on a schedule."""

import json
import signal
import sqlite3
from contextlib import closing

from playwright.sync_api import expect

from e2e.rig.background import until
from e2e.rig.browser import PHONE
from e2e.rig.model import bash, fail, say

GOAL = "Watch the feed"
PROPOSE = bash(f"cockpit loop create watch --here --goal '{GOAL}' --every 2h --budget 3")


def create(lab, *replies, options=()):
    lab.model.on(f"Goal: {GOAL}", *replies)
    lab.sign_in_cockpit().cockpit("loop", "create", "watch", "--goal", GOAL, "--every", "1h", *options, cwd=lab.repo())
    return lab.loop_session("watch")


def outcomes(lab):
    return [run["outcome"] for run in lab.loop("watch")["runs"]]


def custody(lab):
    return lab.loop("watch")["custody"]


def while_down(lab, **changes):
    """Change the stored loop, as time would, and start again."""
    lab.stop(signal.SIGTERM)
    with closing(sqlite3.connect(lab.home / ".cloudcli-cockpit/store.db")) as db, db:
        db.execute("UPDATE entries SET body = json_patch(body, ?) WHERE kind = 'loop'", (json.dumps(changes),))
    lab.start().await_plugin()


def test_missed_runs_collapse_into_one_with_no_page_and_read_as_a_thread(lab, visit):
    create(lab, bash("./job.sh"), say("All quiet."), options=("--model", "haiku"))
    assert not lab.model.requests
    while_down(lab, next_at=1)
    until(lambda: outcomes(lab) == ["done"])
    assert "haiku" in lab.model.requests[0]["model"]

    session = lab.loop_session("watch")
    screen = visit(PHONE, session).shows(session, "ready")
    expect(screen.page.locator("[data-cockpit-end^='Run 1: done · 2 turns · $0.']")).to_be_attached()
    screen.composer.fill(lab.model.on("Look closer", bash("./job.sh look"), say("Still quiet.")))
    screen.press(screen.page.locator("[data-slot=prompt-input-footer] button").last)
    screen.shows(session, "working")
    expect(screen.page.locator(".cp-loop-bar")).to_contain_text("Run 2")
    screen.press(screen.page.get_by_role("button", name="Stop").first)
    until(lambda: outcomes(lab) == ["done", "stopped"])
    assert session.recap()["prompts"] == ["Look closer"]
    screen.shows(session, "ready")


def test_a_loops_question_outlasts_its_next_run_and_is_answered_from_the_inbox(lab, visit):
    create(lab, bash("cockpit ask 'Raise the limit?' --option Yes"), say("Asked."))
    lab.run_loop("watch")
    lab.model.on(f"Goal: {GOAL}", say("Nothing new."))
    session = lab.run_loop("watch")
    screen = visit().shows(session, "needs_you", "Raise the limit?")
    screen.button("Yes", screen.item("watch"))
    until(lambda: outcomes(lab) == ["done"] * 3)
    assert lab.model.heard("My answer: Yes")
    expect(screen.section("Loops")).to_contain_text("↻ watch")


def test_a_spent_budget_stops_runs_until_it_is_raised(lab, visit):
    create(lab, say("Done."), options=("--budget", "0.005"))
    session = lab.run_loop("watch")
    assert "budget" in lab.cockpit("loop", "run", "watch", check=False).stderr
    while_down(lab, next_at=1)
    screen = visit().shows(session, "needs_you", "Budget spent")
    assert outcomes(lab) == ["done"]
    screen.button("Raise budget", screen.item("watch"))
    until(lambda: outcomes(lab) == ["done", "done"])


def test_failures_are_one_item_a_killed_run_is_estimated_and_a_hung_one_is_stopped(lab, visit):
    create(lab, fail("bad request"))
    lab.run_loop("watch")
    lab.model.on(f"Goal: {GOAL}", bash("./job.sh never"))
    lab.cockpit("loop", "run", "watch")
    session = lab.loop_session("watch").wrote("job.sh never")
    session.kill()
    screen = visit().shows(session, "needs_you", "2 runs in a row")
    expect(screen.inbox.get_by_role("article")).to_have_count(1)
    assert "about $0.0" in lab.loop("watch")["runs"][-1]["summary"]

    screen.page.close()
    while_down(lab, limit=1)
    lab.run_loop("watch")
    assert "time limit" in lab.loop("watch")["runs"][-1]["summary"]


def test_two_round_trips_one_with_the_loop_off(lab, visit):
    lab.api("PATCH", "/api/user/preferences", {"claudePermissions": {"allowedTools": ["Bash(cockpit loop:*)"]}})
    lab.model.on("Draft a loop that carries", PROPOSE, say("Drafted."))
    lab.model.on(f"Goal: {GOAL}", say("Quiet."))
    session = lab.chat("The feed is at /feed", say("Noted."), name="[ops] feed").done()
    screen = visit(session=session)
    screen.button("Make it a loop")
    screen.choose("Draft it")
    screen.button("Approve", screen.item("feed"))
    until(lambda: custody(lab) == "loop")
    lab.run_loop("watch")
    assert lab.model.requests[-1] in lab.model.heard("The feed is at /feed")
    spent = lab.loop("watch")["today"]
    assert spent == "$0.01 of $3.00"  # one reply, and none of the three before it

    screen.composer.fill("/takeover ")
    screen.composer.press("Enter")
    until(lambda: custody(lab) == "person")
    suggest = bash("cockpit loop suggest --every 5m"), bash("cockpit loop edit watch --budget 99"), say("Suggested.")
    screen.composer.fill(lab.model.on("Should it run more often", *suggest))
    screen.composer.press("Enter")
    session.wrote("Suggested.")
    screen.button("Hand back", screen.sidecar)
    screen.sheet.get_by_label("Suggested").check()
    screen.choose("Hand back")
    until(lambda: custody(lab) == "loop")
    assert (lab.loop("watch")["schedule"], lab.loop("watch")["today"]) == ("5m", spent)

    screen.button("Pause")
    screen.button("Take over", screen.sidecar)
    screen.choose("Take over")
    until(lambda: custody(lab) == "person")
    screen.button("Archive", screen.sidecar)
    screen.choose("Hand back to its loop instead")
    screen.choose("Hand back")
    expect(screen.page.locator(".cp-loop-footer")).to_contain_text("Paused")
    lab.run_loop("watch")
    assert (lab.loop("watch")["today"], screen.page.url.endswith(session.host_id)) == ("$0.01 of $3.00", True)


def test_a_kill_at_each_step_of_a_handover_leaves_one_owner(lab):
    def crash():
        pid = lab.server().pid
        lab.server().kill()
        until(lambda: lab.server().pid != pid)

    lab.model.on(f"Goal: {GOAL}", bash("./job.sh run"), say("Quiet."))
    terminal = lab.sign_in_cockpit().terminal().send("Keep busy", bash("./job.sh busy"), say("Free."))
    terminal.wrote("job.sh busy")
    lab.cockpit(
        "loop", "create", "watch", "--here", "--goal", GOAL, "--every", "2h", CLAUDE_CODE_SESSION_ID=terminal.id
    )
    crash()
    assert custody(lab) == "proposed"
    lab.page_command(do="loop", fields={"action": "approve", "name": "watch"})
    crash()
    assert (custody(lab), terminal.status()) == ("arriving", "busy")
    assert lab.cockpit("loop", "run", "watch", check=False).returncode

    lab.open_gate("busy")
    until(lambda: not terminal.processes())
    crash()
    until(lambda: custody(lab) == "loop")
    lab.cockpit("loop", "run", "watch")
    crash()
    terminal.wrote("job.sh run")
    lab.cockpit("loop", "takeover", "watch")
    crash()
    assert (custody(lab), len(terminal.processes())) == ("leaving", 1)
    lab.open_gate("run")
    until(lambda: custody(lab) == "person")
    assert outcomes(lab) == ["done"]
