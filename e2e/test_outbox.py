"""Messages that would kill running agents."""

import signal
import threading

from playwright.sync_api import expect

from e2e.rig.background import until
from e2e.rig.model import agent, bash, say


def delegate(lab, then=None):
    child = lab.model.on("Audit the books", bash("./job.sh audit"), say("The audit is complete."))
    return lab.chat("Delegate", agent("Audit", child), then or say("Started."))


def write(screen, text):
    expect(screen.badge).to_have_attribute("data-running", "1")
    screen.composer.fill(text)
    screen.press(screen.page.locator("[data-slot=prompt-input-footer] button").last)


def sent(session):
    return session.recap()["prompts"][1:]


def test_a_held_message_waits_for_the_agents_with_its_attachment_and_goes_once(lab, visit, form):
    session = delegate(lab)
    session.next("complete")
    screen = visit(form, session)
    screen.page.locator("form[data-slot=prompt-input] input[type=file]").set_input_files(lab.write("notes.txt", "n"))
    write(screen, "And the payroll")
    screen.choose("Send when they finish")
    screen.press(screen.page.get_by_role("button", name="Your message waits"))
    screen.choose("Edit")
    screen.sheet.get_by_label("Message").fill("And the pensions")
    screen.choose("Save")
    expect(screen.sheet).to_contain_text("1 agent still running · 1 attached")

    screen.page.close()
    lab.server().kill()
    lab.open_gate("audit")
    until(lambda: lab.model.heard("And the pensions"))
    until(lambda: not session.recap()["messages"])
    assert sent(session) == ["And the pensions"]
    assert lab.model.heard("notes.txt")
    assert [member["status"] for member in session.recap()["crew"]["members"]] == ["done"]


def test_send_now_stops_them_and_a_held_message_can_be_cancelled(lab, visit):
    session = delegate(lab)
    session.next("complete")
    screen = visit(session=session)
    write(screen, "Never mind this")
    screen.choose("Send when they finish")
    screen.button("Cancel", screen.sidecar)
    expect(screen.page.locator("[data-cockpit-message]")).to_have_count(0)
    write(screen, "Stop and do this")
    screen.choose("Send now and stop them")
    expect(screen.badge).to_have_attribute("data-running", "0")
    assert until(lambda: sent(session)) == ["Stop and do this"]


def test_a_message_queued_before_the_agents_started_is_taken_over(lab, visit):
    thinking, ending = threading.Event(), threading.Event()
    child = lab.model.on("Audit the books", bash("./job.sh audit"), say("The audit is complete."))
    first = bash("./job.sh") + say("Thinking", until=thinking)
    session = lab.chat("Delegate", first, agent("Audit", child), say("Started", until=ending))
    screen = visit(session=session).shows(session, "working")
    expect(screen.page.get_by_role("button", name="Stop").first).to_be_visible()
    screen.composer.fill("And the payroll")
    screen.composer.press("Enter")

    def queued():
        return [each for each in lab.api("GET", "/api/user/drafts")["drafts"] if each["queuedMessage"]]

    until(queued)
    thinking.set()
    expect(screen.sidecar.locator("[data-cockpit-message]")).to_contain_text("And the payroll")
    until(lambda: not queued())
    ending.set()
    expect(screen.sidecar).to_contain_text("1 agent still running")
    lab.open_gate("audit")
    assert until(lambda: sent(session)) == ["And the payroll"]
    assert [member["status"] for member in session.recap()["crew"]["members"]] == ["done"]


def test_with_cockpit_down_the_composer_works_as_ever_and_the_badge_is_a_question_mark(lab, visit):
    session = delegate(lab)
    session.next("complete")
    screen = visit(session=session)
    expect(screen.badge).to_have_attribute("data-running", "1")
    server = lab.server()
    server.parent().suspend()
    server.kill()
    expect(screen.badge).to_have_text("?")
    assert screen.badge.get_attribute("data-running") is None
    screen.composer.fill("Straight through")
    screen.composer.press("Enter")
    session.wrote("Straight through")


def test_the_kept_token_is_private_outlasts_a_restart_and_goes_with_the_switch(lab, visit):
    token = lab.home / ".cloudcli-cockpit/token"
    screen = visit()
    until(token.exists)
    assert token.stat().st_mode & 0o777 == 0o600
    screen.page.close()
    lab.stop(signal.SIGTERM)
    assert token.exists()
    lab.start().await_plugin().switch(False)
    until(lambda: not token.exists())
