"""The hooks, the skills and the agent's commands, inside real Claude Code."""

import json
import shlex
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from e2e.rig.background import until
from e2e.rig.browser import PHONE
from e2e.rig.model import agent, bash, say

REMINDER = "Before you stop"
BRIEFING = "The person follows this session in Cockpit"
REPORT = "cockpit report --doing 'Filing the return' --stands 'Totals are ready'"


@pytest.fixture
def lab(bare_lab):
    bare_lab.config.unlink()
    return bare_lab.install().start().await_plugin()


def reminders(session):
    last = [each for each in session.lab.model.requests if each["session"] == session.id][-1]
    return json.dumps(last["messages"]).count(REMINDER)


def test_a_session_that_ignores_its_briefing_is_filed_by_the_end_of_its_first_turn(lab, visit):
    lab.cockpit("topic", "set", "invoices", "--title", "older", CLAUDE_CODE_SESSION_ID="older")
    tries = [bash(f"cockpit topic set {name} --title 'chase payers'") for name in ("invoice", "invoices", "payroll")]
    session = lab.chat("Chase the payers", say("Chased."), *tries, say("Filed.")).done()
    assert lab.model.heard(BRIEFING)[0] == lab.model.heard("Existing topics, as data: invoices")[0]
    assert lab.model.heard("is too close to")
    assert lab.model.heard("only the person can move it")
    assert reminders(session) == 1
    expect(visit().section("invoices")).to_contain_text("chase payers")
    until(lambda: session.details()["summary"] == "[invoices] chase payers")

    assert "custom-title" not in session.path.read_text()
    session.send("And again", bash(f"{REPORT} --not-waiting"), say("Done.")).done()
    session.wrote('"customTitle":"[invoices] chase payers"')
    assert (reminders(session), json.dumps(lab.model.requests[-1]["messages"]).count(BRIEFING)) == (1, 1)


def test_a_question_in_prose_is_declared_goes_amber_and_is_answered_from_the_inbox(lab, visit):
    declare = bash(f"{REPORT} --waiting 'Which quarter?' --option Q3 --option Q4 --step '[x] Add up' --step File")
    session = lab.chat("File it", say("Which quarter?"), declare, say("Asked."), name="[vat] return").done()
    assert reminders(session) == 1
    screen = visit(PHONE, session).shows(session, "needs_you", "Which quarter?")
    expect(screen.show_sidecar().get_by_role("region", name="Its report")).to_contain_text("just nowFiling the return")
    expect(screen.sidecar).to_contain_text("1/2 done")
    lab.model.on("My answer: Q4", say("Filing Q4."))
    screen.button("Q4", screen.item("return"))
    session.wrote("Filing Q4.")
    screen.shows(session, "loose_ends")
    assert reminders(session) == 1  # the person is watching now


def test_only_plain_bookkeeping_runs_unasked(lab):
    planted = lab.write(lab.repo() / "bin/cockpit", "#!/bin/sh\ntouch ran\n", 0o755)
    commands = [
        f"{REPORT} --not-waiting; touch ran",
        'cockpit ask "$(touch ran)"',
        "cockpit job -- touch ran",
        f"{planted} recap",
    ]
    for number, command in enumerate(commands):
        assert lab.chat(f"Try number {number}", bash(command)).next("permission_request")["input"]["command"] == command
    assert not (lab.repo() / "ran").exists()


def test_a_look_alike_on_the_path_is_not_what_runs(bare_lab):
    bare_lab.env["PATH"] = f"bin:{bare_lab.env['PATH']}"
    lab = bare_lab.install().start().await_plugin()
    lab.write(lab.repo() / "bin/cockpit", "#!/bin/sh\ntouch ran\n", 0o755)
    session = lab.chat("File it", bash("cockpit topic set vat --title return"), say("Filed.")).done()
    assert session.recap()["topic"] == "vat"
    assert not (lab.repo() / "ran").exists()


def test_a_headless_run_prints_what_it_would_without_cockpit_even_inside_a_session(lab):
    lab.model.on("Count to one", say("One."))
    command = [lab.claude, "-p", "Count to one"]
    assert lab.run(*command, cwd=lab.repo()).stdout == "One.\n"
    lab.write(lab.repo() / "job.sh", f"#!/bin/sh\n{shlex.join(command)} </dev/null >nested.txt\n", 0o755)
    lab.chat("Run the script", bash("./job.sh"), say("Ran."), name="[ops] script").done()
    assert (lab.repo() / "nested.txt").read_text() == "One.\n"
    headless = lab.model.heard("Count to one")
    assert len(headless) == 2
    assert "Cockpit" not in json.dumps(headless)


def test_no_reminder_in_plan_mode_or_for_a_subagent(lab):
    planning = lab.chat("Think it over", say("I would move it."), permissionMode="plan").done()
    assert reminders(planning) == 0
    child = lab.model.on("Look it up", say("Found."))
    lab.chat("Delegate", agent("Look", child, run_in_background=False), say("Done.")).done()
    own = [each for each in lab.model.heard("Look it up") if each not in lab.model.heard("Delegate")]
    assert len(own) == 1


def test_a_terminal_session_files_itself(lab):
    terminal = lab.terminal().send("Tidy up", say("Tidied."), bash("cockpit topic set chores --title tidy"), say("Ok."))
    terminal.wrote("turn_duration")
    assert terminal.recap()["topic"] == "chores"


def test_the_skills(lab):
    session = lab.chat("Say hello", bash(f"{REPORT} --not-waiting"), say("Hello."), name="[vat] return").done()
    lab.model.on("These facts are the same", bash("cockpit recap"), say("Recapped."))
    session.send("/cockpit:recap").done()
    assert lab.model.heard("Report      Filing the return")
    lab.model.on("Wrap up this session", say("Nothing is open."))
    session.send("/wrapup")
    until(lambda: session.recap()["archived"])


def test_without_a_server_or_switched_off_a_session_is_left_alone(lab):
    server = lab.server()
    launcher = server.parent()
    launcher.suspend()
    server.kill()
    session = lab.chat("Say hello", say("Hello.")).done()
    launcher.resume()
    assert (len(lab.model.requests), "hook_non_blocking_error" in session.path.read_text()) == (1, False)
    until(lambda: "ok   server" in lab.cockpit("doctor", check=False).stdout)
    lab.switch(False)
    until(lambda: not (lab.home / ".claude/skills/cockpit").exists())


def test_a_job_outlives_the_session_and_is_blue_then_amber(lab, visit):
    replies = bash("cockpit job --title Import -- ./job.sh import 3"), say("Started.")
    session = lab.chat("Import", *replies, toolsSettings={"allowedTools": ["Bash(cockpit job:*)"]}).done()
    screen = visit().shows(session, "working")
    lab.open_gate("import")
    screen.shows(session, "needs_you", "Failed: Import")
    (job,) = session.recap()["crew"]["members"]
    assert (job["status"], (lab.home / job["log"]).read_text()) == ("failed with exit code 3", "started\nfinished\n")


@pytest.mark.parametrize(("button", "code"), [("Approve", 0), ("Reject", 1)])
def test_a_release_waits_for_a_tap(lab, visit, button, code):
    session = lab.chat("Say hello", say("Hello."), name="[ops] ship").done()
    asker = {"CLAUDE_CODE_SESSION_ID": session.id} if code else {}
    release = lab.cockpit("release", "request", "v2 to production", **asker).stdout.strip()
    assert lab.cockpit("release", "wait", release, "--timeout", "0", check=False).returncode == 1
    with subprocess.Popen([sys.executable, "-m", "plugin_server.cli", "release", "wait", release], env=lab.env) as gate:
        lab.adopt(gate.pid)
        screen = visit()
        expect(screen.inbox).to_contain_text("v2 to production")
        screen.button(button, screen.inbox)
    assert gate.returncode == code


def test_many_sessions_are_filed_merged_and_put_back_in_the_page(lab, visit, form):
    lab.config.write_text("[companion]\nask_for_topic = false\nask_for_report = false\n")
    lab.chat("Send one", name="[invoices] send").done()
    loose = [lab.chat(f"Old work number {number}").done() for number in range(2)]
    screen = visit(form).show_list()
    screen.button("No topic", screen.sidebar)
    screen.choose("Choose all 2")
    screen.choose("File 2")
    screen.sheet.get_by_role("textbox").fill("invoice")
    screen.choose("New: invoice")
    expect(screen.sheet).to_contain_text("too close to “invoices”")
    screen.choose("Create it anyway: invoice")
    expect(screen.section("invoice").get_by_role("listitem")).to_have_count(2)

    screen.button("invoice", screen.sidebar)
    screen.choose("invoices")
    expect(screen.section("invoices").get_by_role("listitem")).to_have_count(3)
    screen.button("Undo")
    expect(screen.section("invoice").get_by_role("listitem")).to_have_count(2)
    until(lambda: all(each.details()["summary"].startswith("[invoice] ") for each in loose))
