"""Settling what waits, from the inbox."""

import re

from playwright.sync_api import expect

from e2e.rig.background import until
from e2e.rig.browser import PHONE
from e2e.rig.model import agent, bash, call, fail, plan, question, say

NASTY = '<img src=x onerror="window.hit=1"> [a link](https://example.com) ' + "x" * 400
QUARTER = question("Which quarter?", ("Q3", "Summer"), ("Q4", "Autumn"))


def test_two_taps_allow_a_prompt_from_another_session_and_keep_its_draft(lab, visit, form):
    screen = visit(form, lab.chat("Say hello", say("Hello.")).done())
    screen.composer.fill("half a thought")
    session = lab.chat("Ship it", bash("./deploy.sh"), say("Shipped."), name="ship")
    card = screen.item("ship")
    expect(card.locator("pre")).to_have_text("./deploy.sh")
    expect(card.get_by_role("timer")).to_have_text(re.compile(r"5\dm \d+s left|1h 0m left"))
    expect(card.get_by_role("button", name="Allow")).to_be_in_viewport()
    screen.button("Allow", card)
    session.wrote("Shipped.").wrote("user_temporary")
    expect(screen.composer).to_have_value("half a thought")


def test_an_edit_is_shown_whole_and_can_be_denied(lab, visit):
    path = str(lab.repo() / "job.sh")
    edit = call("Edit", file_path=path, old_string="echo started", new_string="echo begun")
    session = lab.chat("Reword", call("Read", file_path=path), edit, say("Left alone."), name="reword")
    screen = visit()
    expect(screen.item("reword").locator("pre span")).to_have_text(["-echo started", "+echo begun"])
    screen.button("Deny", screen.item("reword"))
    session.wrote("User denied tool use")
    assert "begun" not in (lab.repo() / "job.sh").read_text()


def test_a_background_agents_prompt(lab, visit):
    child = lab.model.on("Deploy it yourself", bash("./deploy.sh"), say("The agent deployed."))
    session = lab.chat("Delegate", agent("Deploy", child), say("Started."), name="delegate")
    session.next("complete")
    screen = visit()
    screen.button("Allow", screen.item("delegate"))
    session.wrote("The agent deployed.")


def test_questions_take_one_tap_several_choices_or_free_text(lab, visit):
    screen = visit(PHONE)
    one = lab.chat("File it", call("AskUserQuestion", questions=[QUARTER]), name="one")
    screen.button("Q4 Autumn", screen.item("one"))
    one.wrote('"Which quarter?":"Q4"')

    forms = question("Which forms?", ("A", "First"), ("B", "Second"), ("C", "Third"), several=True)
    two = lab.chat("File more", call("AskUserQuestion", questions=[forms, QUARTER]), name="two")
    card = screen.item("two")
    for name in ("A First", "C Third", "Write an answer"):
        screen.button(name, card)
    expect(card.get_by_role("button", name="Send")).to_be_disabled()
    card.get_by_label("Your answer").nth(1).fill("Both of them")
    screen.button("Send", card)
    two.wrote('"Which forms?":"A, C","Which quarter?":"Both of them"')


def test_a_plan_is_rendered_sent_back_and_approved(lab, visit):
    replies = *plan(f"# The move\n\n1. Pack\n\n{NASTY}"), call("ExitPlanMode"), say("Moving.")
    session = lab.chat("Plan the move", *replies, name="move", permissionMode="plan")
    screen = visit()
    card = screen.item("move")
    expect(card.get_by_role("heading", name="The move")).to_be_visible()
    expect(card).to_contain_text(NASTY)
    expect(card.locator("a, img")).to_have_count(0)
    screen.button("Send back", card)
    card.get_by_label("What should change?").fill("Label the boxes")
    screen.button("Send back", card)
    session.wrote("Label the boxes")
    screen.button("Approve", screen.inbox.locator("article:not([data-settled])"))
    session.wrote("Moving.")


def test_retry_after_an_error_streams_in_the_open_chat_with_the_sessions_own_settings(lab, visit):
    lists = {"allowedTools": [], "disallowedTools": ["WebFetch"], "skipPermissions": True}
    session = lab.chat("Break", fail("bad request"), name="broken", model="haiku", permissionMode="acceptEdits").done()
    lab.api("PATCH", "/api/user/preferences", {"claudePermissions": lists})
    lab.model.on("Go on from where it stopped", bash("./deploy.sh"), say("Back again."))
    screen = visit(session=session)
    screen.button("Retry", screen.item("broken"))
    screen.button("Allow once")  # the host's own banner
    expect(screen.page.get_by_text("Back again.").first).to_be_visible()
    request = lab.model.heard("Go on from where it stopped")[0]
    assert "haiku" in request["model"]
    assert "WebFetch" not in str(request["tools"])
    assert set(re.findall(r'"permissionMode":"(\w+)"', session.path.read_text())) == {"acceptEdits"}


def test_a_death_is_retried_and_a_finished_job_dismissed(lab, visit):
    killed = lab.chat("Import", bash("./job.sh never"), name="import").wrote("job.sh never")
    built = lab.chat("Build", bash("./job.sh build", "Build", run_in_background=True), say("Building."), name="build")
    built.next("complete")
    killed.kill()
    screen = visit()
    screen.button("Retry", screen.item("import"))
    screen.shows(killed, "ready")
    lab.open_gate("build")
    expect(screen.item("build")).to_contain_text("Finished: Build")
    screen.button("Dismiss", screen.item("build"))
    screen.shows(built, "ready")


def test_retrying_a_missed_prompt_allows_that_call_for_that_run_only(bare_lab, visit):
    bare_lab.env["CLAUDE_TOOL_APPROVAL_TIMEOUT_MS"] = "100"
    lab = bare_lab.install().start().await_plugin()
    session = lab.chat("Deploy", bash("./deploy.sh '' 0"), say("No."), name="quoted").done()
    plain = lab.chat("Deploy plainly", bash("./deploy.sh open"), say("No."), name="plain").done()
    lab.open_gate("open")
    lab.model.on("I missed your permission prompt", bash("./deploy.sh open"), bash("./deploy.sh open 0"), say("Tried."))
    screen = visit()
    expect(screen.item("quoted")).to_contain_text("On a retry it asks again")
    screen.button("Allow and retry", screen.item("plain"))
    plain.wrote("Tried.")
    assert plain.recap()["left_open"][0] == "Missed: Run ./deploy.sh open 0"
    assert lab.model.heard("started\nfinished")

    until(lambda: not plain.processes())
    plain.send("Once more", bash("./deploy.sh open"), say("Not now.")).wrote("Not now.")
    screen.shows(plain, "needs_you").shows(session, "needs_you")
    assert plain.recap()["left_open"][0] == "Missed: Run ./deploy.sh open"


def test_a_terminals_prompt_is_answered_there(lab, visit):
    lab.terminal().send("Ship from here", bash("./deploy.sh"))
    card = visit().inbox.get_by_role("article")
    expect(card).to_contain_text("Answer it there")
    expect(card).to_contain_text("./deploy.sh")
    expect(card.get_by_role("button", name="Allow")).to_have_count(0)


def test_an_answer_that_is_late_or_cannot_be_sent_says_so_and_keeps_its_text(lab, visit):
    session = lab.chat("File it", call("AskUserQuestion", questions=[QUARTER]), name="file")
    request = session.next("permission_request")
    screen = visit()
    card = screen.item("file")
    screen.button("Write an answer", card)
    card.get_by_label("Your answer").fill("The last one")

    server = lab.server()
    launcher = server.parent()
    launcher.suspend()  # so that it does not bring the server back yet
    server.kill()
    screen.shows(session, "unknown").button("Send", card)
    expect(card.get_by_role("alert")).to_have_text("Not connected, so nothing was done.")
    launcher.resume()
    screen.shows(session, "needs_you")

    lab.socket.send("chat.permission-response", requestId=request["requestId"], allow=False)
    screen.shows(session, "ready").button("Send", card)
    expect(card.get_by_role("alert")).to_contain_text("Too late")
    expect(card.get_by_label("Your answer")).to_have_value("The last one")


def test_an_aside_has_no_tools_takes_follow_ups_and_leaves_nothing(lab, visit):
    secret = lab.write("secret.txt", "the contents of a private file")
    words = say(f"The rates are ready, see @{secret} now.")
    session = lab.chat("Roll out the rates", words + bash("./deploy.sh"), name="rates")
    lab.model.on("A person supervises", say("It deploys to staging."))
    screen = visit(session=session)
    card = screen.item("rates")
    screen.button("Ask", card)
    screen.button("Explain", card)
    expect(card).to_contain_text("It deploys to staging.")
    lab.model.on("A person supervises", say("Yes, it can be undone."))
    card.get_by_label("Ask more").fill("Is it reversible?")
    card.get_by_label("Ask more").press("Escape")
    screen.button("Send", card)
    expect(card).to_contain_text("Yes, it can be undone.")

    (follow_up,) = lab.model.heard("Is it reversible?")
    assert not follow_up.get("tools")
    for seen in ("Roll out the rates", "The rates are ready", "./deploy.sh", "It deploys to staging."):
        assert follow_up in lab.model.heard(seen)
    assert not lab.model.heard("the contents of a private file")
    expect(screen.rows).to_have_count(1)
    until(lambda: len(lab.api("GET", "/api/projects")) == len(list(lab.home.glob(".claude/projects/*"))) == 1)
    assert "reversible" not in session.path.read_text()
    assert session.status() == "waiting"  # Escape did not stop it

    screen.press(card.get_by_role("button", name="Put in my answer").last)
    screen.button("Deny", card)
    session.wrote("Yes, it can be undone.")


def test_markup_and_long_lines_stay_text_and_inside_the_screen(lab, visit, form):
    command = f"./deploy.sh '{NASTY}' \u202e" + "\n" * 30 + "rm -rf important"
    session = lab.chat(NASTY, bash(command, NASTY), name=f"A {NASTY[:300]}")
    screen = visit(form, session)
    card = screen.item(f"A {NASTY[:300]}")
    expect(card.locator("pre")).to_contain_text(f"{NASTY}' <U+202E>")
    expect(card.get_by_role("button", name="Allow")).to_be_in_viewport()
    screen.button("Show all", card)
    assert card.locator(".cp-clamp").evaluate("(node) => node.scrollHeight <= node.clientHeight + 1")
    overflows = """(dock) => [dock, ...dock.querySelectorAll('.cp-cards, .cp-sidecar-body')]
        .some((each) => each.scrollWidth > each.clientWidth)"""
    assert not screen.page.locator(".cp-dock").evaluate(overflows)
    expect(screen.show_sidecar()).to_contain_text("<img src=x")
    assert not screen.page.locator(".cp-dock").evaluate(overflows)
    expect(screen.page.locator(".cp-dock :is(img, a)")).to_have_count(0)


def test_a_settled_card_keeps_its_place_under_the_pointer(lab, visit):
    first = lab.chat("Ship one", bash("./deploy.sh"), say("Shipped."), name="first")
    first.next("permission_request")
    lab.chat("Ship two", bash("./deploy.sh never"), name="second").next("permission_request")
    screen = visit()
    place = screen.item("second").bounding_box()
    screen.button("Allow", screen.item("first"))
    screen.shows(first, "ready")
    expect(screen.item("first").get_by_role("status")).to_have_text("Allowed")
    assert screen.item("second").bounding_box() == place
    screen.page.mouse.move(700, 400)
    expect(screen.item("first")).to_have_count(0)
